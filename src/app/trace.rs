//! The recent force in the selected beam. What came before it was selected is played again from the timeline.

use crate::defs::TICK_RATE;
use crate::sim::{ObjectId, World};
use crate::workbench::{Selection, Timeline};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

#[derive(Default)]
pub(super) struct Trace {
    /// N at each tick.
    pub forces: BTreeMap<u64, f32>,
    beam: Option<(ObjectId, usize)>,
    /// The tick from which `forces` is whole, or will be once `replay` ends.
    since: u64,
    replay: Option<Timeline>,
}

impl Trace {
    pub const TICKS: u64 = 5 * TICK_RATE as u64;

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

    /// Call once a frame while it shows.
    pub fn keep_up(&mut self, timeline: &Timeline, selection: Option<&Selection>) {
        /// Of a frame, for playing the past again.
        const BUDGET: Duration = Duration::from_millis(12);
        let (beam, now) =
            (selection.and_then(|selection| Some((selection.object, *selection.beams.first()?))), timeline.world.tick);
        let since = now.saturating_sub(Self::TICKS);
        let has_gap = self.replay.is_none()
            && now > 0
            && !self.forces.contains_key(&now)
            && self.force_in(&timeline.world).is_some();
        if beam != self.beam || has_gap {
            *self = Self { forces: BTreeMap::new(), beam, since, replay: beam.and_then(|_| timeline.excerpt(since)) };
            self.forces.extend(self.force_in(&timeline.world));
        }
        let start = Instant::now();
        while let Some(mut replay) = self.replay.take().filter(|replay| replay.world.tick < replay.end) {
            replay.step();
            self.forces.extend(self.force_in(&replay.world));
            self.replay = Some(replay);
            if start.elapsed() > BUDGET {
                break;
            }
        }
    }
}
