//! The motion of something as a whole.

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
    pub angular_velocity: f64,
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
            part.inertia * part.angular_velocity + part.mass * (part.center - center).perp_dot(part.velocity - velocity)
        });
        Self { mass, center, velocity, inertia, angular_velocity: momentum.sum::<f64>() / inertia.max(1e-12) }
    }

    /// J.
    pub fn kinetic_energy(&self) -> f64 {
        (self.mass * self.velocity.length_squared() + self.inertia * self.angular_velocity.powi(2)) / 2.0
    }

    pub fn velocity_at(&self, point: DVec2) -> DVec2 {
        self.velocity + (point - self.center).perp() * self.angular_velocity
    }
}
