//! Nodes taken together as one rigid body, in side view.

use super::node_state::NodeState;
use super::pieces::Pieces;
use crate::sim::rigid_motion::RigidMotion;
use glam::DVec2;

/// Mass, and its moments about the place and the velocity of one of the nodes, which keeps them exact anywhere.
#[derive(Clone, Copy, Default)]
struct Moments {
    mass: f64,
    first: DVec2,
    momentum: DVec2,
    second: f64,
    angular_momentum: f64,
}

impl NodeState {
    pub fn rigid_motion(&self, mut nodes: impl Iterator<Item = usize>) -> RigidMotion {
        let Some(origin) = nodes.next() else { return RigidMotion::default() };
        let own = Moments { mass: self.mass_of(origin), ..Moments::default() };
        self.motion_from_moments(nodes.fold(own, |sums, node| self.add_moments(sums, origin, node)), origin)
    }

    /// One for each piece.
    pub fn piece_motions(&self, pieces: &Pieces) -> Vec<RigidMotion> {
        if pieces.count == 1 {
            return vec![self.rigid_motion(0..self.count())];
        }
        let mut moments = vec![(None, Moments::default()); pieces.count];
        for (node, &piece) in pieces.of_node.iter().enumerate() {
            let (origin, sums) = &mut moments[piece as usize];
            *sums = self.add_moments(*sums, *origin.get_or_insert(node), node);
        }
        moments.into_iter().map(|(origin, sums)| self.motion_from_moments(sums, origin.unwrap_or(0))).collect()
    }

    #[inline]
    fn add_moments(&self, sums: Moments, origin: usize, node: usize) -> Moments {
        let (mass, arm) = (self.mass_of(node), self.position[node] - self.position[origin]);
        let momentum = (self.velocity[node].as_dvec2() - self.velocity[origin].as_dvec2()) * mass;
        Moments {
            mass: sums.mass + mass,
            first: sums.first + arm * mass,
            momentum: sums.momentum + momentum,
            second: sums.second + arm.length_squared() * mass,
            angular_momentum: sums.angular_momentum + arm.perp_dot(momentum),
        }
    }

    /// By the parallel axis theorem.
    fn motion_from_moments(&self, sums: Moments, origin: usize) -> RigidMotion {
        let mass = sums.mass.max(f64::MIN_POSITIVE);
        let arm = sums.first / mass;
        let inertia = (sums.second - arm.dot(sums.first)).max(0.0);
        RigidMotion {
            mass: sums.mass,
            center: self.position[origin] + arm,
            velocity: self.velocity[origin].as_dvec2() + sums.momentum / mass,
            inertia,
            angular_velocity: (sums.angular_momentum - arm.perp_dot(sums.momentum)) / inertia.max(1e-12),
        }
    }
}
