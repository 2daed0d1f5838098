//! Lets a loaded beam take on a stiffer spring without a kick. Its rest length first moves so that
//! its force stays what it was, and then returns.

use super::Structure;
use crate::defs::StructureDef;
use std::collections::BTreeMap;

/// Ticks that the return takes.
const DURATION: u64 = 125;

#[derive(Clone, Default)]
pub(super) struct StiffnessRamp {
    /// m added to each beam's rest length at first.
    offsets: BTreeMap<usize, f32>,
    /// The structure's age in ticks by which all have returned.
    until: u64,
}

impl StiffnessRamp {
    pub fn offset(&self, beam: usize, age: u64) -> f32 {
        let left = self.until.saturating_sub(age) as f32 / DURATION as f32;
        self.offsets.get(&beam).map_or(0.0, |offset| offset * left * left * (3.0 - 2.0 * left))
    }

    /// Those that move during the tick that begins at `age`.
    pub fn beams(&self, age: u64) -> impl Iterator<Item = &usize> {
        self.offsets.keys().take(if age < self.until { usize::MAX } else { 0 })
    }
}

impl Structure {
    /// Call before it takes on `def`.
    pub(super) fn begin_stiffness_ramp(&mut self, def: &StructureDef) {
        let stiffened = |beam: usize| def.beams[beam].spring > self.def.beams[beam].spring;
        if self.age == 0 || !(0..def.beams.len()).any(stiffened) {
            return;
        }
        let offset = |beam: usize| {
            let (reading, present) = (self.reading(beam), self.actuation.stiffness_ramp.offset(beam, self.age));
            // A beam that is slack, as a stop within its travel is, has no force to keep.
            let stretch = if reading.force == 0.0 { 0.0 } else { self.length(beam) as f32 - reading.rest_length };
            let kept = if stiffened(beam) { self.def.beams[beam].spring / def.beams[beam].spring } else { 1.0 };
            (beam, present + stretch * (1.0 - kept))
        };
        let offsets = self.intact_beams().map(offset).filter(|&(_, offset)| offset != 0.0).collect();
        self.actuation.stiffness_ramp = StiffnessRamp { offsets, until: self.age + DURATION };
    }
}
