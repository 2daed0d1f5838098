//! The recent force in the selected beam. Samples from before it was selected are backfilled by replaying the timeline.

use crate::defs::TICK_RATE;
use crate::sim::{ObjectId, World};
use crate::workbench::Timeline;
use std::collections::BTreeMap;

/// An object, and the index of one of its beams.
pub(super) type PlottedBeam = (ObjectId, usize);

#[derive(Default)]
pub(super) struct Trace {
    /// N at each tick.
    pub forces: BTreeMap<u64, f32>,
    pub beam: Option<PlottedBeam>,
    /// The first tick that `forces` covers without gaps, once `replay` has ended.
    since: u64,
    replay: Option<Timeline>,
}

impl Trace {
    pub const TICKS: u64 = 5 * TICK_RATE as u64;

    pub fn new(timeline: &Timeline, beam: Option<PlottedBeam>) -> Self {
        let since = timeline.world.tick.saturating_sub(Self::TICKS);
        let replay = if beam.is_some() { timeline.excerpt(since) } else { None };
        let mut trace = Self { forces: BTreeMap::new(), beam, since, replay };
        trace.forces.extend(trace.force_in(&timeline.world));
        trace
    }

    fn force_in(&self, world: &World) -> Option<(u64, f32)> {
        let (object, beam) = self.beam?;
        let structure = world.object(object)?.structure().filter(|structure| beam < structure.def.beams.len())?;
        Some((world.tick, structure.reading(beam).force))
    }

    /// Call after each tick.
    pub fn sample(&mut self, world: &World) {
        self.since = self.since.max(world.tick.saturating_sub(Self::TICKS));
        self.forces.split_off(&world.tick);
        self.forces = self.forces.split_off(&self.since);
        self.forces.extend(self.force_in(world));
    }

    /// Restarts the trace if a seek has left the sampled range.
    pub fn fill_gap(&mut self, timeline: &Timeline) {
        let world = &timeline.world;
        if !self.is_replaying() && !self.forces.contains_key(&world.tick) && self.force_in(world).is_some() {
            *self = Self::new(timeline, self.beam);
        }
    }

    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// Backfills one more tick, if any is left.
    pub fn replay_tick(&mut self) {
        if let Some(mut replay) = self.replay.take().filter(|replay| replay.world.tick < replay.end) {
            replay.step();
            self.forces.extend(self.force_in(&replay.world));
            self.replay = Some(replay);
        }
    }
}
