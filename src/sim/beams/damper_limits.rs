//! A structure's own rate, and the limits on slack dampers that it relies on.

use super::Structure;
use crate::defs::limits;
use crate::defs::stability::Rate;
use crate::sim::{Object, World};

impl Structure {
    /// Call when its values or its fixed nodes have changed.
    pub(super) fn choose_rate(&mut self) {
        let rate = Rate::of(&self.def, |node| self.is_fixed(node));
        self.substeps_needed = rate.substeps.min(limits::SUBSTEPS);
        for old in std::mem::replace(&mut self.damper_limits, rate.damper_limits) {
            self.beams.set_max_damp(old.beam, f32::MAX);
        }
    }
}

impl World {
    /// Call before each tick. At a fixed rate, dampers act as written, as they do in BeamNG.
    pub fn limit_dampers(&mut self) {
        let is_limited = self.scene.settings.fixed_substeps.is_none();
        for structure in self.objects.iter_mut().filter_map(Object::structure_mut) {
            for limit in &structure.damper_limits {
                structure.beams.set_max_damp(limit.beam, if is_limited { limit.max_damp } else { f32::MAX });
            }
        }
    }
}
