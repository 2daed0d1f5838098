//! Rolling resistance for a vehicle that has overturned.
//!
//! A real car that goes end over end ploughs the ground, and soon spills its spin into yaw and roll.
//! The side view allows neither, so a car would cartwheel on like a wheel with no rim.

use super::Structure;
use crate::defs::TICK;
use glam::{DVec2, Vec2};

/// rad/s. Slower turning is a topple, and is left alone.
const LEAST_SPIN: f64 = 1.0;
/// Cosines: of the ground's slope, under which it is a wall; and of the vehicle's tilt from it, over which it is upright.
const FLOOR: f32 = 0.7;
const UPRIGHT: f64 = 0.7;
/// s over which a landing's angular impulse is spread, so that it strains nothing.
const SPREAD: f64 = 0.05;

impl Structure {
    /// Takes note of N·s that terrain has given a node along its normal.
    pub fn note_landing(&mut self, node: usize, impulse: Vec2) {
        if !self.def.machinery.wheels.is_empty() && impulse.y > FLOOR * impulse.length() {
            self.landings.push((self.piece_of[node], impulse));
        }
    }

    /// Adds the resisting torque to the coming tick's pull.
    pub(super) fn resist_tumbling(&mut self) {
        if self.landings.is_empty() && self.tumble_impulse == 0.0 {
            return;
        }
        let main = self.main_node();
        let (bulk, up) = (self.bulk(self.piece_with(main)), DVec2::from_angle(self.pitch()).perp());
        let landings = self.landings.drain(..).filter(|&(piece, _)| piece == self.piece_of[main]);
        let landing: DVec2 = landings.map(|(_, impulse)| impulse.as_dvec2()).sum();
        if up.dot(landing) < UPRIGHT * landing.length() {
            let lever = f64::from(self.def.machinery.handling.tumble_resistance) * (bulk.inertia / bulk.mass).sqrt();
            self.tumble_impulse += lever * landing.length();
        }
        let spare = (bulk.spin.abs() - LEAST_SPIN) * bulk.inertia;
        let applied = (self.tumble_impulse * TICK / SPREAD).min(spare);
        // Under a thousandth of a radian a second, nothing is left of it.
        if applied < 1e-3 * bulk.inertia || self.piece_with(main).any(|node| self.is_fixed(node)) {
            self.tumble_impulse = 0.0;
            return;
        }
        self.tumble_impulse -= applied;
        let acceleration = -applied.copysign(bulk.spin) / bulk.inertia / TICK;
        self.pull.resize(self.position.len(), Vec2::ZERO);
        for node in (0..self.position.len()).filter(|&node| self.piece_of[node] == self.piece_of[main]) {
            self.pull[node] += ((self.position[node] - bulk.center).perp() * acceleration).as_vec2();
        }
    }
}
