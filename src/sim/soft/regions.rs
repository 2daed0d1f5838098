//! The angles of a pin or spring body's regions. During a tick they are degrees of freedom, after the nodes.

use super::Tissue;
use crate::defs::JointType;
use crate::sim::Structure;
use crate::sim::simd::Motion;
use glam::Vec2;
use std::f32::consts::{PI, TAU};

impl Tissue {
    /// Sets the angles' inertia for a tick. A spring cannot turn its regions, which would roll like wheels and
    /// never grip, so they follow the material around them until they come loose.
    pub fn begin_turning(&mut self, structure: &Structure) {
        let is_pinned = self.def.settings.joint_type == JointType::Pin;
        let inertia_per_mass = self.def.inertia_per_mass() as f32;
        self.inverse_inertia.clear();
        for node in 0..self.turn.len() {
            let is_free = (is_pinned || self.loose[node]) && !structure.is_fixed(node);
            self.inverse_inertia.push(if is_free { structure.inverse_mass[node] / inertia_per_mass } else { 0.0 });
            if !is_free {
                self.spin[node] = 0.0;
            }
            if !is_pinned && !self.loose[node] {
                self.turn[node] = self.material_turn(structure, node);
            }
        }
    }

    pub fn end_turning(&mut self, angles: &[Motion]) {
        for ((turn, spin), angle) in self.turn.iter_mut().zip(&mut self.spin).zip(angles) {
            (*turn, *spin) = ((*turn + angle[0] + PI).rem_euclid(TAU) - PI, angle[2]);
        }
    }

    /// Radians by which the joints around a region have turned.
    fn material_turn(&self, structure: &Structure, node: usize) -> f32 {
        let turn = |other: usize| {
            let rest = structure.rest_place(other) - structure.rest_place(node);
            let now = structure.position[other] - structure.position[node];
            Vec2::new(rest.dot(now) as f32, rest.perp_dot(now) as f32)
        };
        self.joined(structure, node).map(turn).sum::<Vec2>().to_angle()
    }
}
