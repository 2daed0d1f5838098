//! The window's copy of a playback, which it can draw and pick from while the next ticks are stepped.

use super::clock::Clock;
use super::playback_command::PlaybackCommand;
use super::trace::PlottedBeam;
use crate::draw::Effects;
use crate::sim::World;
use std::collections::BTreeMap;

pub(super) struct Ghost {
    pub world: World,
    /// The tick at which its run ended.
    pub end: u64,
}

pub(super) struct Snapshot {
    pub world: World,
    pub ghost: Option<Ghost>,
    pub effects: Effects,
    pub clock: Clock,
    /// Whether a seek is still being replayed, so that `world` is not yet at the time that was asked for.
    pub is_seeking: bool,
    /// The range of ticks that a seek can reach.
    pub start: u64,
    pub end: u64,
    /// Each is a tick, with `true` for a break and `false` for a yield.
    pub marks: Vec<(u64, bool)>,
    pub plotted: Option<PlottedBeam>,
    /// The plotted beam's force in N, by tick.
    pub forces: BTreeMap<u64, f32>,
}

impl Snapshot {
    /// Client-side prediction: applies a command to this copy, as far as that needs no stepping. A tool then responds
    /// at once, however long the current tick takes. The next snapshot replaces the result.
    pub fn predict(&mut self, command: &PlaybackCommand) {
        match command {
            PlaybackCommand::Apply(command) => self.world.apply(command),
            &PlaybackCommand::SetPaused(paused) => self.clock.set_paused(paused),
            PlaybackCommand::Step => self.clock.set_paused(true),
            PlaybackCommand::Seek(_) | PlaybackCommand::Rewind(_) => {
                self.clock.set_paused(true);
                self.is_seeking = true;
            }
            PlaybackCommand::ClearGhost => self.ghost = None,
            &PlaybackCommand::Plot(beam) => (self.plotted, self.forces) = (beam, BTreeMap::new()),
            PlaybackCommand::Redefine(_) | PlaybackCommand::Reload | PlaybackCommand::Rerun => {}
        }
    }
}
