//! Nodes taken together as one rigid body, in side view.

use super::node_state::NodeState;
use super::pieces::Pieces;
use glam::DVec2;

/// The mass properties and the velocity of something as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RigidMotion {
    /// kg.
    pub mass: f64,
    pub center: DVec2,
    pub velocity: DVec2,
    /// kg·m² about `center`.
    pub inertia: f64,
    /// rad/s, counter-clockwise.
    pub spin: f64,
}

impl RigidMotion {
    /// Several as one. There must be some mass.
    pub fn combined(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let mass: f64 = parts.clone().map(|part| part.mass).sum();
        let center = parts.clone().map(|part| part.center * part.mass).sum::<DVec2>() / mass;
        let velocity = parts.clone().map(|part| part.velocity * part.mass).sum::<DVec2>() / mass;
        let inertia: f64 =
            parts.clone().map(|part| part.inertia + part.mass * part.center.distance_squared(center)).sum();
        let momentum = parts.map(|part| {
            part.inertia * part.spin + part.mass * (part.center - center).perp_dot(part.velocity - velocity)
        });
        Self { mass, center, velocity, inertia, spin: momentum.sum::<f64>() / inertia.max(1e-12) }
    }

    /// J.
    pub fn kinetic_energy(&self) -> f64 {
        (self.mass * self.velocity.length_squared() + self.inertia * self.spin.powi(2)) / 2.0
    }

    pub fn velocity_at(&self, point: DVec2) -> DVec2 {
        self.velocity + (point - self.center).perp() * self.spin
    }
}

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
            return vec![self.rigid_motion(0..self.position.len())];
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
            spin: (sums.angular_momentum - arm.perp_dot(sums.momentum)) / inertia.max(1e-12),
        }
    }
}
