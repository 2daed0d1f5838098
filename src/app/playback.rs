//! A run and all that steps with it: its ghost, its particles and its plot. The stepping thread owns it.

use super::clock::Clock;
use super::snapshot::{Ghost, Snapshot};
use super::trace::{PlottedBeam, Trace};
use crate::defs::{Command, ObjectDef, Scene};
use crate::draw::Effects;
use crate::sim::Phase;
use crate::workbench::Timeline;
use std::sync::Arc;
use std::time::Duration;

/// What the files say now, with the unsaved tuning.
#[derive(Clone)]
pub(super) struct Definitions {
    pub scene: Arc<Scene>,
    pub copies: Vec<ObjectDef>,
}

/// What the window asks of a playback.
#[derive(Clone)]
pub(super) enum Order {
    Apply(Command),
    /// While looking at the past, the world waits to take them.
    Redefine(Definitions),
    /// Has the world take the latest definitions, even in the past.
    Reload,
    SetPaused(bool),
    /// One tick on. This and the next two also pause.
    Step,
    Seek(u64),
    /// By so many ticks.
    Rewind(u64),
    /// Plays what has been done so far again with the present values, beside the old run.
    Rerun,
    ClearGhost,
    Plot(Option<PlottedBeam>),
}

/// What has happened since it was last taken, and no snapshot shows.
#[derive(Default)]
pub(super) struct Progress {
    /// Those that the clock asked for.
    pub ticks: u32,
    /// In the order of [`Phase::ALL`].
    pub spent: [Duration; Phase::ALL.len()],
    /// Whether the world has gone to another time, so that the camera should not ease after it.
    pub has_jumped: bool,
    /// Why an order was not carried out.
    pub problem: Option<&'static str>,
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
    /// The run before, while it is being compared. It keeps step, up to its own end.
    ghost: Option<Timeline>,
    definitions: Definitions,
    effects: Effects,
    plot: Trace,
    /// A tick that is still to be sought. A seek is slow, so of several in a row only the last is made.
    destination: Option<u64>,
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
            destination: None,
            progress: Progress::default(),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            world: self.timeline.world.clone(),
            ghost: self.ghost.as_ref().map(|ghost| Ghost { world: ghost.world.clone(), end: ghost.end }),
            effects: self.effects.clone(),
            clock: self.clock,
            start: self.timeline.start(),
            end: self.timeline.end,
            marks: self.timeline.marks.clone(),
            plotted: self.plot.beam,
            forces: self.plot.forces.clone(),
        }
    }

    pub fn take_progress(&mut self) -> Progress {
        Progress { spent: std::mem::take(&mut self.timeline.meter.spent), ..std::mem::take(&mut self.progress) }
    }

    pub fn carry_out(&mut self, order: Order) {
        if !matches!(order, Order::Seek(_) | Order::Rewind(_)) {
            self.finish_seeking();
        }
        match order {
            Order::Apply(command) => {
                self.reload();
                self.timeline.apply(command);
                self.effects.collect(&self.timeline.world);
            }
            Order::Redefine(definitions) => {
                self.definitions = definitions;
                if self.timeline.world.tick == self.timeline.end {
                    self.reload();
                }
            }
            Order::Reload => self.reload(),
            Order::SetPaused(paused) => self.clock.set_paused(paused),
            Order::Step => {
                self.clock.set_paused(true);
                self.tick();
            }
            Order::Seek(tick) => self.start_seeking(tick),
            Order::Rewind(ticks) => {
                self.start_seeking(self.destination.unwrap_or(self.timeline.world.tick).saturating_sub(ticks))
            }
            Order::Rerun => self.progress.problem = self.rerun().err(),
            Order::ClearGhost => self.ghost = None,
            Order::Plot(beam) => self.plot = Trace::new(&self.timeline, beam),
        }
    }

    /// Whether the world is at the time that it should show.
    pub fn is_on_time(&self) -> bool {
        self.destination.is_none() && !self.clock.is_tick_due()
    }

    pub fn has_work(&self) -> bool {
        !self.is_on_time() || self.plot.is_replaying()
    }

    /// Does the least that can be done at a time: a seek or a tick.
    pub fn work(&mut self) {
        // The plot gets the time that is left over. Under overload there is none, so it takes turns.
        if self.is_on_time() || self.clock.overload().is_some() {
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
        self.destination = Some(tick.min(self.timeline.end));
        self.clock.set_paused(true);
    }

    pub fn finish_seeking(&mut self) {
        if let Some(tick) = self.destination.take() {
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

    fn rerun(&mut self) -> Result<(), &'static str> {
        if self.timeline.world.tick == 0 && self.ghost.is_none() {
            return Err("There is nothing to rerun yet");
        }
        self.timeline.branch();
        let again = self
            .timeline
            .again(self.definitions.scene.clone(), &self.definitions.copies)
            .ok_or("This run is too long to rerun; press R and start again")?;
        // A rerun that is cut short is no run to compare with.
        let is_unfinished = self.ghost.is_some() && self.timeline.replaying;
        let old = std::mem::replace(&mut self.timeline, again);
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
        self.effects.follow(&self.timeline.world);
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
