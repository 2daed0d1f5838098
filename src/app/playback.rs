//! A run, with the ghost, particles and force trace that advance with it. The stepping thread owns it.

use super::clock::Clock;
use super::playback_command::{Definitions, PlaybackCommand};
use super::snapshot::{Ghost, Snapshot};
use super::trace::Trace;
use crate::defs::Command;
use crate::draw::Effects;
use crate::sim::Phase;
use crate::workbench::Timeline;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum RerunError {
    #[error("There is nothing to rerun yet")]
    NothingPlayed,
    #[error("This run is too long to rerun; press R and start again")]
    TooLong,
}

/// What the window needs besides a snapshot, accumulated since it was last taken.
#[derive(Default)]
pub(super) struct Progress {
    /// Ticks run in real-time play, without single steps and seeks.
    pub ticks: u32,
    /// Time spent in each phase, in the order of [`Phase::ALL`].
    pub spent: [Duration; Phase::ALL.len()],
    /// Whether a seek or a rerun moved the world in time. The camera then snaps instead of easing.
    pub has_jumped: bool,
    /// Why a rerun did not start.
    pub problem: Option<RerunError>,
}

impl Progress {
    pub fn add(&mut self, later: Self) {
        self.ticks += later.ticks;
        self.spent.iter_mut().zip(later.spent).for_each(|(sum, spent)| *sum += spent);
        self.has_jumped |= later.has_jumped;
        self.problem = later.problem.or(self.problem);
    }
}

pub(super) struct Playback {
    pub timeline: Timeline,
    pub clock: Clock,
    /// The previous run, for comparison. It is kept at the same tick as this one, until it ends.
    ghost: Option<Timeline>,
    definitions: Definitions,
    effects: Effects,
    plot: Trace,
    /// The target of a pending seek. Seeks are slow, so consecutive ones are coalesced.
    pending_seek: Option<u64>,
    progress: Progress,
}

impl Playback {
    pub fn new(definitions: Definitions, paused: bool) -> Self {
        let mut clock = Clock::default();
        clock.set_paused(paused);
        Self {
            timeline: Timeline::new(definitions.scene.clone(), Timeline::BUDGET),
            clock,
            ghost: None,
            definitions,
            effects: Effects::default(),
            plot: Trace::default(),
            pending_seek: None,
            progress: Progress::default(),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            world: self.timeline.world.clone(),
            ghost: self.ghost.as_ref().map(|ghost| Ghost { world: ghost.world.clone(), end: ghost.end }),
            effects: self.effects.clone(),
            clock: self.clock,
            is_seeking: self.pending_seek.is_some(),
            start: self.timeline.start(),
            end: self.timeline.end,
            marks: self.timeline.marks.clone(),
            plotted: self.plot.beam,
            forces: self.plot.forces.clone(),
        }
    }

    pub fn take_progress(&mut self) -> Progress {
        Progress { spent: std::mem::take(&mut self.timeline.phase_timer.spent), ..std::mem::take(&mut self.progress) }
    }

    pub fn execute(&mut self, command: PlaybackCommand) {
        if !matches!(command, PlaybackCommand::Seek(_) | PlaybackCommand::Rewind(_)) {
            self.finish_seeking();
        }
        match command {
            PlaybackCommand::Apply(command) => {
                self.reload();
                self.timeline.apply(command);
                self.effects.emit_for_events(&self.timeline.world);
            }
            PlaybackCommand::Redefine(definitions) => {
                self.definitions = definitions;
                if self.timeline.world.tick == self.timeline.end {
                    self.reload();
                }
            }
            PlaybackCommand::Reload => self.reload(),
            PlaybackCommand::SetPaused(paused) => self.clock.set_paused(paused),
            PlaybackCommand::Step => {
                self.clock.set_paused(true);
                self.tick();
            }
            PlaybackCommand::Seek(tick) => self.start_seeking(tick),
            PlaybackCommand::Rewind(ticks) => {
                self.start_seeking(self.pending_seek.unwrap_or(self.timeline.world.tick).saturating_sub(ticks))
            }
            PlaybackCommand::Rerun => self.progress.problem = self.rerun().err(),
            PlaybackCommand::ClearGhost => self.ghost = None,
            PlaybackCommand::Plot(beam) => self.plot = Trace::new(&self.timeline, beam),
        }
    }

    /// Whether no seek is pending and no tick is due.
    pub fn is_caught_up(&self) -> bool {
        self.pending_seek.is_none() && !self.clock.is_tick_due()
    }

    pub fn has_work(&self) -> bool {
        !self.is_caught_up() || self.plot.is_replaying()
    }

    /// Does one small unit of work, a seek or a tick, so that the thread stays responsive.
    pub fn work(&mut self) {
        // Backfill the trace in idle time. Under overload there is none, so interleave it with the ticks.
        if self.is_caught_up() || self.clock.overload().is_some() {
            self.plot.replay_tick();
        }
        self.finish_seeking();
        if self.clock.is_tick_due() {
            self.clock.count_tick();
            self.progress.ticks += 1;
            self.tick();
        }
        self.plot.fill_gap(&self.timeline);
    }

    fn start_seeking(&mut self, tick: u64) {
        self.pending_seek = Some(tick.min(self.timeline.end));
        self.clock.set_paused(true);
    }

    pub fn finish_seeking(&mut self) {
        if let Some(tick) = self.pending_seek.take() {
            self.timeline.seek(tick);
            self.after_jump();
            self.plot.fill_gap(&self.timeline);
        }
    }

    fn after_jump(&mut self) {
        (self.effects, self.progress.has_jumped) = (Effects::starting_at(&self.timeline.world), true);
        self.seek_ghost();
    }

    fn seek_ghost(&mut self) {
        if let Some(ghost) = &mut self.ghost {
            ghost.seek(self.timeline.world.tick);
        }
    }

    fn rerun(&mut self) -> Result<(), RerunError> {
        if self.timeline.world.tick == 0 && self.ghost.is_none() {
            return Err(RerunError::NothingPlayed);
        }
        self.timeline.branch();
        let rerun = self
            .timeline
            .for_rerun(self.definitions.scene.clone(), &self.definitions.copies)
            .ok_or(RerunError::TooLong)?;
        // If a rerun is interrupted by another, keep the complete run as the ghost.
        let is_unfinished = self.ghost.is_some() && self.timeline.replaying;
        let old = std::mem::replace(&mut self.timeline, rerun);
        if !is_unfinished {
            self.ghost = Some(old);
        }
        self.clock = Clock::default();
        self.plot = Trace::new(&self.timeline, self.plot.beam);
        self.after_jump();
        Ok(())
    }

    /// Gives the world the latest definitions. After a rewind past a reload, it has old ones.
    fn reload(&mut self) {
        if !Arc::ptr_eq(&self.timeline.world.scene, &self.definitions.scene) {
            let Definitions { scene, copies } = self.definitions.clone();
            self.timeline.apply(Command::Reload { scene, copies });
        }
    }

    fn tick(&mut self) {
        self.reload();
        if self.timeline.world.tick < self.timeline.end {
            self.timeline.branch();
        }
        self.timeline.step();
        self.effects.step(&self.timeline.world);
        self.plot.sample(&self.timeline.world);
        self.seek_ghost();
        if self.timeline.replaying && self.ghost.as_ref().is_none_or(|ghost| self.timeline.end >= ghost.end) {
            self.timeline.replaying = false;
            if self.ghost.is_some() {
                self.clock.set_paused(true);
            }
        }
    }
}
