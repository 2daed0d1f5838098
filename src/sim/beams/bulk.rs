//! Nodes taken together as one rigid body, in side view.

use super::Structure;
use glam::DVec2;

/// The motion of something as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bulk {
    /// kg.
    pub mass: f64,
    pub center: DVec2,
    pub velocity: DVec2,
    /// kg·m² about `center`.
    pub inertia: f64,
    /// rad/s, counter-clockwise.
    pub spin: f64,
}

impl Bulk {
    /// Several as one. There must be some mass.
    pub fn together(parts: impl Iterator<Item = Self> + Clone) -> Self {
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

impl Structure {
    pub fn bulk(&self, nodes: impl Iterator<Item = usize> + Clone) -> Bulk {
        self.bulks(nodes.map(|node| (node, 0)), 1)[0]
    }

    /// One for each piece.
    pub fn piece_bulks(&self) -> Vec<Bulk> {
        self.bulks(self.piece_of.iter().map(|&piece| piece as usize).enumerate(), self.piece_count)
    }

    /// `members` gives each node with the index of its bulk.
    fn bulks(&self, members: impl Iterator<Item = (usize, usize)> + Clone, count: usize) -> Vec<Bulk> {
        let mut bulks = vec![Bulk::default(); count];
        for (node, index) in members.clone() {
            let bulk = &mut bulks[index];
            bulk.mass += self.mass_of(node);
            bulk.center += self.position[node] * self.mass_of(node);
            bulk.velocity += self.velocity[node].as_dvec2() * self.mass_of(node);
        }
        for bulk in &mut bulks {
            bulk.center /= bulk.mass.max(f64::MIN_POSITIVE);
            bulk.velocity /= bulk.mass.max(f64::MIN_POSITIVE);
        }
        for (node, index) in members {
            let bulk = &mut bulks[index];
            let arm = self.position[node] - bulk.center;
            bulk.inertia += self.mass_of(node) * arm.length_squared();
            bulk.spin += self.mass_of(node) * arm.perp_dot(self.velocity[node].as_dvec2() - bulk.velocity);
        }
        bulks.iter_mut().for_each(|bulk| bulk.spin /= bulk.inertia.max(1e-12));
        bulks
    }
}
