//! The window's copy of a playback, which it can draw and pick from while the next ticks are stepped.

use super::clock::Clock;
use super::playback::Order;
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
    /// The first and the last tick that can be sought.
    pub start: u64,
    pub end: u64,
    /// Ticks at which something yielded, or broke if it says `true`.
    pub marks: Vec<(u64, bool)>,
    pub plotted: Option<PlottedBeam>,
    /// N in that beam at each tick.
    pub forces: BTreeMap<u64, f32>,
}

impl Snapshot {
    /// Shows what an order will do, as far as that takes no stepping. So a tool answers at once, however long the
    /// present tick takes. Nothing of this reaches the run: the next snapshot replaces it.
    pub fn predict(&mut self, order: &Order) {
        match order {
            Order::Apply(command) => self.world.apply(command),
            &Order::SetPaused(paused) => self.clock.set_paused(paused),
            Order::Step | Order::Seek(_) | Order::Rewind(_) => self.clock.set_paused(true),
            Order::ClearGhost => self.ghost = None,
            &Order::Plot(beam) => (self.plotted, self.forces) = (beam, BTreeMap::new()),
            Order::Redefine(_) | Order::Reload | Order::Rerun => {}
        }
    }
}
