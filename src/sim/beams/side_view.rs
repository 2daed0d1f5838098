//! Keeps a 3D structure upright and in its lane, so that a side view can stand for it.
//!
//! Each free piece loses its net sideways motion, roll and yaw. Motion within a piece is left
//! alone, so links that work across a vehicle still move.

use super::Structure;
use crate::sim::simd::Motion;
use glam::{DMat3, DVec3};

/// Mass-weighted sums over a piece, about the structure's middle.
#[derive(Clone)]
struct Sums {
    anchored: bool,
    mass: f64,
    moment: DVec3,
    inertia: DMat3,
    /// Linear and angular, of the displacement and then of the velocity.
    momenta: [(DVec3, DVec3); 2],
}

fn point_inertia(arm: DVec3) -> DMat3 {
    DMat3::from_diagonal(DVec3::splat(arm.length_squared())) - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
}

impl Sums {
    /// The centre, then for displacement and velocity the shift and the turn to add.
    fn correction(&self) -> (DVec3, [(DVec3, DVec3); 2]) {
        let center = self.moment / self.mass;
        let inertia = self.inertia - point_inertia(center) * self.mass;
        // A line of nodes has no inertia about itself.
        let padding = (inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z) * 1e-7 + self.mass * 1e-9;
        let inertia = inertia + DMat3::from_diagonal(DVec3::splat(padding));
        let inverse = inertia.inverse();
        let cancel = |(linear, angular): (DVec3, DVec3)| {
            let angular = angular - center.cross(linear);
            // Only torques about x and y are applied, so the momentum of pitch is kept.
            let pitch_alone = DVec3::Z * (angular.z / inertia.z_axis.z);
            (DVec3::Z * (-linear.z / self.mass), pitch_alone - inverse * angular)
        };
        (center, self.momenta.map(cancel))
    }
}

impl Structure {
    pub(super) fn hold_in_side_view(&mut self, motion: &mut [Motion]) {
        let midpoint = self.bounds.center();
        let fields = |side: &Motion, depth: &[f32; 2]| {
            [[side[0], side[1], depth[0]], [side[2], side[3], depth[1]]].map(|field| DVec3::from(field.map(f64::from)))
        };
        let empty =
            Sums { anchored: false, mass: 0.0, moment: DVec3::ZERO, inertia: DMat3::ZERO, momenta: Default::default() };
        let mut pieces = vec![empty; self.pieces.count];
        let mut arms = Vec::with_capacity(motion.len());
        let mut wheels = self.def.machinery.wheels.iter().peekable();
        for (node, side) in motion.iter().enumerate() {
            let (sums, mass) = (&mut pieces[self.pieces.of_node[node] as usize], self.nodes.mass_of(node));
            let fields = fields(side, &self.nodes.depth_motion[node]);
            // About the halfway pose, a finite turn is exactly a linear field.
            let own = (self.nodes.position[node] - midpoint).extend(self.nodes.depth[node]) + fields[0] / 2.0;
            // A wheel cannot tilt, so it counts as a point at its centre, which comes before it.
            while wheels.next_if(|wheel| wheel.nodes().end <= node).is_some() {}
            let arm = wheels.peek().filter(|wheel| wheel.nodes().contains(&node)).map_or(own, |wheel| arms[wheel.axle]);
            arms.push(arm);
            sums.anchored |= self.nodes.is_fixed(node);
            sums.mass += mass;
            sums.moment += arm * mass;
            sums.inertia += point_inertia(arm) * mass;
            for ((linear, angular), field) in sums.momenta.iter_mut().zip(fields) {
                *linear += field * mass;
                *angular += arm.cross(field) * mass;
            }
        }
        let corrections: Vec<_> = pieces.iter().map(|sums| (!sums.anchored).then(|| sums.correction())).collect();
        for (node, side) in motion.iter_mut().enumerate() {
            let Some((center, changes)) = corrections[self.pieces.of_node[node] as usize] else { continue };
            for (field, (shift, angle)) in changes.into_iter().enumerate() {
                let change = (shift + angle.cross(arms[node] - center)).as_vec3();
                side[field * 2] += change.x;
                side[field * 2 + 1] += change.y;
                self.nodes.depth_motion[node][field] += change.z;
            }
        }
    }
}
