//! Frees a rigid body that is inside a concave one.
//!
//! A concave body is a set of convex parts, each of which pushes the intruder into the next. So while
//! their pushes disagree, the two bodies' contact is switched off and they are moved apart as wholes.

use super::{RigidWorld, index_of};
use crate::defs::TICK;
use glam::DVec2;
use rapier2d::prelude::{Collider, ContactPair, PairFilterContext, PhysicsHooks, RigidBodyHandle, SolverFlags};
use std::collections::HashSet;

/// m of overlap from which a body counts as trapped, and under which it is free again.
const TRAPPED_DEPTH: f32 = 0.015;
const FREE_DEPTH: f32 = 0.003;
/// m/s at which they part, and the m/s² at which they gain that.
const SEPARATING_SPEED: f64 = 0.5;
const SEPARATING_ACCELERATION: f64 = 30.0;

/// Each pair has its lower index first. The set is only for look-up.
#[derive(Clone, Default)]
pub(crate) struct TrappedPairs(HashSet<[RigidBodyHandle; 2]>);

fn in_order([a, b]: [RigidBodyHandle; 2]) -> [RigidBodyHandle; 2] {
    if index_of(a) < index_of(b) { [a, b] } else { [b, a] }
}

impl PhysicsHooks for TrappedPairs {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let is_trapped = pair.rigid_body1.zip(pair.rigid_body2).is_some_and(|(a, b)| self.contains([a, b]));
        Some(if is_trapped { SolverFlags::empty() } else { SolverFlags::COMPUTE_RIGID_IMPULSES })
    }
}

impl TrappedPairs {
    pub fn contains(&self, bodies: [RigidBodyHandle; 2]) -> bool {
        self.0.contains(&in_order(bodies))
    }
}

impl RigidWorld {
    /// Rapier's pairs that have a concave body, each once. Those are the bodies that ask for the hook.
    pub fn concave_pairs(&self) -> impl Iterator<Item = &ContactPair> {
        let is_concave = |collider: &Collider| !collider.active_hooks().is_empty();
        let concave = self.physics.colliders.iter().filter(move |(_, collider)| is_concave(collider));
        concave.flat_map(move |(handle, _)| {
            let is_first = move |pair: &&ContactPair| {
                pair.collider1 == handle || !self.physics.colliders.get(pair.collider1).is_some_and(is_concave)
            };
            self.physics.narrow_phase.contact_pairs_with(handle).filter(is_first)
        })
    }

    fn trapped_bodies(&self, pair: &ContactPair) -> Option<[RigidBodyHandle; 2]> {
        /// Cosine between two parts' pushes under which they disagree.
        const OPPOSED: f32 = -0.3;
        // Most pairs are only near each other, so this comes before any look-up.
        if !pair.manifolds().iter().any(|manifold| manifold.points.iter().any(|point| point.dist < -FREE_DEPTH)) {
            return None;
        }
        let [a, b] = [pair.collider1, pair.collider2].map(|collider| self.physics.colliders.get(collider)?.parent());
        let bodies = in_order([a?, b?]);
        let normals = |depth: f32| {
            let deep =
                pair.manifolds().iter().filter(move |manifold| manifold.points.iter().any(|point| point.dist < -depth));
            deep.map(|manifold| manifold.local_n1)
        };
        let is_trapped = self.trapped.contains(bodies)
            || normals(TRAPPED_DEPTH).any(|first| normals(FREE_DEPTH).any(|second| first.dot(second) < OPPOSED));
        is_trapped.then_some(bodies)
    }

    /// Call before a step.
    pub fn free_trapped_bodies(&mut self) {
        let pairs: Vec<_> = self.concave_pairs().filter_map(|pair| self.trapped_bodies(pair)).collect();
        self.trapped = TrappedPairs(pairs.iter().copied().collect());
        for [a, b] in pairs {
            let [first, second] = [a, b].map(|body| self.rigid_motion(body));
            let [first_inverse_mass, second_inverse_mass] =
                [a, b].map(|body| f64::from(self.body(body).is_dynamic()) / self.rigid_motion(body).mass);
            let mut direction = (first.center - second.center).normalize_or(DVec2::X);
            // The lighter is not sent down, where the ground may be in its way.
            let down = self.physics.gravity.as_dvec2().normalize_or_zero()
                * (first_inverse_mass - second_inverse_mass).signum();
            direction = (direction - down * down.dot(direction).max(0.0)).normalize_or(down.perp());
            let speed = direction.dot(first.velocity - second.velocity);
            let change = (speed.max(0.0) + SEPARATING_ACCELERATION * TICK).min(SEPARATING_SPEED) - speed;
            if change > 0.0 && first_inverse_mass + second_inverse_mass > 0.0 {
                let impulse = direction * change / (first_inverse_mass + second_inverse_mass);
                self.add_velocity(a, impulse * first_inverse_mass, 0.0);
                self.add_velocity(b, -impulse * second_inverse_mass, 0.0);
            }
        }
    }
}
