//! A structure's own rate, and the limits on slack dampers that it relies on.

use super::Structure;
use crate::analysis::stability::{DamperLimit, Rate};
use crate::defs::limits;
use crate::sim::{Object, World};

#[derive(Clone, Default)]
pub(crate) struct SubstepRate {
    /// In a tick, for it to be stable.
    pub substeps_needed: u32,
    damper_limits: Vec<DamperLimit>,
}

impl Structure {
    /// Call when its values or its fixed nodes have changed.
    pub(super) fn choose_rate(&mut self) {
        let rate = Rate::of(&self.def, |node| self.nodes.is_fixed(node));
        self.rate.substeps_needed = rate.substeps.min(limits::SUBSTEPS);
        for old in std::mem::replace(&mut self.rate.damper_limits, rate.damper_limits) {
            self.beams.set_max_damp(old.beam, f32::MAX);
        }
    }
}

impl World {
    /// Call before each tick. At a fixed rate, dampers act as written, as they do in BeamNG.
    pub fn limit_dampers(&mut self) {
        let is_limited = self.scene.settings.fixed_substeps.is_none();
        for structure in self.objects.iter_mut().filter_map(Object::structure_mut) {
            for limit in &structure.rate.damper_limits {
                structure.beams.set_max_damp(limit.beam, if is_limited { limit.max_damp } else { f32::MAX });
            }
        }
    }
}
