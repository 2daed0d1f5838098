//! A vehicle's drag, and the control of its pitch in mid-air.

use super::Structure;
use crate::defs::TICK;
use glam::Vec2;

/// kg/m³.
const AIR_DENSITY: f64 = 1.2;
/// rad/s. Tilting does not speed up a spin beyond this.
const MAX_TILT_RATE: f64 = 5.0;

impl Structure {
    /// From -1 to 1. While the throttle is open and the tilt control is left alone, `airLevelling` works it.
    fn tilt_input(&self) -> f64 {
        /// Full tilt for this many radians off level, judged this many s ahead.
        const FULL_AT: f64 = 0.15;
        const LOOK_AHEAD: f64 = 0.4;
        let (inputs, levelling) = (&self.machinery.inputs, self.def.machinery.handling.air_levelling);
        if inputs.tilt != 0.0 || inputs.throttle == 0.0 || levelling == 0.0 {
            return inputs.tilt.into();
        }
        let pitch = self.pitch();
        // Past the vertical it is in a flip, or on its roof.
        if pitch.abs() > std::f64::consts::FRAC_PI_2 {
            return 0.0;
        }
        -((pitch + self.nodes.rigid_motion(self.chassis()).angular_velocity * LOOK_AHEAD) / FULL_AT).clamp(-1.0, 1.0)
            * f64::from(levelling)
    }

    /// Adds drag and tilt to the coming tick's external acceleration.
    pub(super) fn apply_drag_and_tilt(&mut self) {
        let handling = &self.def.machinery.handling;
        let tilt = if self.machinery.is_airborne() { self.tilt_input() * f64::from(handling.air_tilt) } else { 0.0 };
        self.machinery.wheels.iter_mut().for_each(|wheel| wheel.touching = false);
        if handling.drag_area == 0.0 && tilt == 0.0 {
            return;
        }
        let nodes: Vec<usize> =
            self.pieces.nodes_with(self.main_node()).filter(|&node| !self.nodes.is_fixed(node)).collect();
        let motion = self.nodes.rigid_motion(nodes.iter().copied());
        let braking = 0.5 * AIR_DENSITY * f64::from(handling.drag_area) * motion.velocity.length() / motion.mass;
        let drag = -motion.velocity * braking.min(1.0 / TICK);
        let tilt = if motion.angular_velocity * tilt.signum() > MAX_TILT_RATE { 0.0 } else { tilt };
        self.nodes.external_acceleration.resize(self.nodes.count(), Vec2::ZERO);
        for node in nodes {
            self.nodes.external_acceleration[node] +=
                (drag + (self.nodes.position[node] - motion.center).perp() * tilt).as_vec2();
        }
    }
}
