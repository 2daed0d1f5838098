//! Rest lengths that are driven: by precompression, by a hydro, or by a stiffness ramp.

use super::Structure;
use super::stiffness_ramp::StiffnessRamp;
use crate::defs::TICK;

#[derive(Clone, Default)]
pub(super) struct Actuation {
    /// Rest lengths that move during this tick.
    pub ramps: Vec<LengthRamp>,
    /// Beams whose precompression is still building up.
    precompressing: Vec<usize>,
    pub stiffness_ramp: StiffnessRamp,
}

/// A beam whose driven length, in m, moves evenly through the tick.
#[derive(Clone)]
pub(super) struct LengthRamp {
    pub beam: usize,
    pub from: f32,
    pub to: f32,
}

impl Structure {
    /// What precompression, a hydro and a stiffness ramp add to a beam's length after `age` ticks, in m.
    fn driven_length(&self, beam: usize, age: u64) -> f32 {
        let (def, spawn_length) = (&self.def.beams[beam], self.beams.history[beam].spawn_length);
        let elapsed = (age as f64 * TICK) as f32;
        let share = if elapsed >= def.precompression_time { 1.0 } else { elapsed / def.precompression_time };
        let preload = (def.precompression.rest_length(spawn_length) - spawn_length) * share;
        // Hydros follow the written beams, in order.
        let ratio = beam.checked_sub(self.def.written_beams).and_then(|hydro| self.machinery.hydro_ratios.get(hydro));
        self.actuation.stiffness_ramp.offset(beam, age)
            + preload
            + ratio.map_or(0.0, |ratio| (spawn_length + preload) * (ratio - 1.0))
    }

    pub(super) fn restart_precompression(&mut self) {
        for beam in 0..self.def.beams.len() {
            self.beams.set_driven(beam, self.driven_length(beam, self.age));
        }
        self.actuation.precompressing =
            (0..self.def.beams.len()).filter(|&beam| self.def.beams[beam].precompression_time > 0.0).collect();
    }

    /// For the coming tick. `moved_hydros` are beams.
    pub(super) fn plan_length_ramps(&mut self, moved_hydros: &[usize]) {
        let ramp = |&beam: &usize| LengthRamp {
            beam,
            from: self.beams.history[beam].driven_offset,
            to: self.driven_length(beam, self.age + 1),
        };
        let Actuation { precompressing, stiffness_ramp, .. } = &self.actuation;
        let beams = precompressing.iter().chain(moved_hydros).chain(stiffness_ramp.beams(self.age));
        self.actuation.ramps = beams.map(ramp).collect();
        let elapsed = (self.age + 1) as f64 * TICK;
        self.actuation.precompressing.retain(|&beam| elapsed < f64::from(self.def.beams[beam].precompression_time));
    }
}
