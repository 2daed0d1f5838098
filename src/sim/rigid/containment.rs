//! Keeps rigid bodies on their own side of terrain and of fixed bodies.
//!
//! Rapier's contacts are soft, so a light body that a heavy one hits at speed can be driven into a
//! wall. Once its centre is past the face, the nearest way out may be the far side.

use super::{BodyState, RigidWorld};
use crate::geom::{Rect, segments_cross};
use crate::sim::filter::Filter;
use crate::sim::terrain::Ground;
use glam::{DVec2, Vec2};
use rapier2d::prelude::{Ray, RigidBodyHandle};

impl RigidWorld {
    /// Moves a body by so many m, and takes away its velocity against a unit normal.
    fn push_out(&mut self, handle: RigidBodyHandle, shift: Vec2, normal: Vec2) {
        let mut state = BodyState::of(self.body(handle));
        state.pose.translation += shift;
        state.velocity -= normal * normal.dot(state.velocity).min(0.0);
        self.set_state(handle, state);
    }

    /// Rapier's terrain is a hollow line, which a body whose centre is under it would fall away from.
    pub fn lift_out_of_terrain(&mut self, grounds: &[Ground]) {
        /// m. A centre right on the line has no side either.
        const ON_THE_LINE: f64 = -1e-4;
        let awake = self.physics.bodies.iter().filter(|(_, body)| body.is_dynamic() && !body.is_sleeping());
        for handle in awake.map(|(handle, _)| handle).collect::<Vec<_>>() {
            let center = self.rigid_motion(handle).center;
            if let Some([from, to]) =
                grounds.iter().find_map(|ground| Some(ground.edge(ground.nearest_exit_edge(center, ON_THE_LINE)?)))
                && self.may_touch(handle, Filter::GROUND)
            {
                let outward = (to - from).normalize().perp();
                let half_extent = outward.abs().dot(self.bounds(handle).size()) / 2.0;
                self.push_out(
                    handle,
                    (outward * (outward.dot(from - center) + half_extent)).as_vec2(),
                    outward.as_vec2(),
                );
            }
        }
    }

    /// Call when a tick's bodies have moved. Each whose centre has passed into something immovable goes back in front of it.
    pub fn undo_tunnelling(&mut self, grounds: &[Ground]) {
        /// m in front of the face.
        const CLEARANCE: f64 = 0.002;
        let has_fixed = self.physics.bodies.iter().any(|(handle, body)| !body.is_dynamic() && self.is_solid(handle));
        for handle in self.moving_bodies() {
            let from = (self.state_before(handle).pose * self.body(handle).local_center_of_mass()).as_dvec2();
            let to = self.rigid_motion(handle).center;
            if let Some((at, normal)) = self.first_obstacle(handle, [from, to], grounds, has_fixed) {
                self.push_out(handle, (normal * (normal.dot(at - to) + CLEARANCE)).as_vec2(), normal.as_vec2());
            }
        }
    }

    /// Where a path first enters terrain or a fixed body, and the normal there. Without `has_fixed`, no body is searched for.
    fn first_obstacle(
        &self,
        handle: RigidBodyHandle,
        path: [DVec2; 2],
        grounds: &[Ground],
        has_fixed: bool,
    ) -> Option<(DVec2, DVec2)> {
        let (area, travel) = (Rect::around(path), path[1] - path[0]);
        let edges = grounds.iter().flat_map(|ground| ground.edges_under(area).map(|edge| ground.edge(edge)));
        let of_terrain = edges.filter_map(|edge| {
            let normal = (edge[1] - edge[0]).perp();
            let at = segments_cross(edge, path)?;
            (normal.dot(travel) < 0.0 && self.may_touch(handle, Filter::GROUND)).then(|| (at, normal.normalize()))
        });
        let near = has_fixed.then(|| self.bodies_near(area)).into_iter().flatten();
        let fixed = near.filter(|&other| !self.body(other).is_dynamic());
        let of_bodies = fixed.flat_map(|other| self.colliders_of(other)).filter_map(|collider| {
            let ray = Ray::new(path[0].as_vec2(), travel.as_vec2());
            let hit = collider.shape().cast_ray_and_get_normal(collider.position(), &ray, 1.0, true)?;
            (hit.time_of_impact > 0.0 && self.may_touch(handle, Filter::of(collider)))
                .then(|| (path[0] + travel * f64::from(hit.time_of_impact), hit.normal.as_dvec2()))
        });
        of_terrain
            .chain(of_bodies)
            .min_by(|a, b| a.0.distance_squared(path[0]).total_cmp(&b.0.distance_squared(path[0])))
    }
}
