//! Fits Rapier's collision margins to the size of the bodies.
//!
//! Rapier pairs bodies that are within 10 cm of each other, and solves contacts that are within 2 cm. In a heap
//! of 5 mm chips, that pairs each with a hundred others. Both margins go with its `length_unit`, as does the
//! distance over which it reuses a contact.

use super::RigidWorld;
use rapier2d::prelude::IntegrationParameters;

/// So many bodies must be small before the margins shrink. Fewer make few pairs, however close they lie.
const CROWD: usize = 48;
/// The radius, in length units, under which a body is small.
const SMALL_RADIUS: f64 = 0.05;
/// m.
const MIN_LENGTH_UNIT: f64 = 1.0 / 16.0;
/// m/s under which a body may sleep. Rapier's own would stop a ball that is starting down a gentle slope.
const SLEEP_SPEED: f32 = 0.005;

/// Rapier's sleep threshold, which is in length units.
pub(crate) fn sleep_threshold(parameters: &IntegrationParameters) -> f32 {
    SLEEP_SPEED / parameters.length_unit
}

impl RigidWorld {
    /// Call when bodies have come or gone.
    pub fn fit_margins(&mut self) {
        let mut radii: Vec<f64> = self.physics.bodies.iter().map(|(handle, _)| self.radius(handle)).collect();
        // A power of two, so that the quantities that must not change are rescaled exactly.
        let mut unit = 1.0;
        if radii.len() >= CROWD {
            let radius = *radii.select_nth_unstable_by(CROWD - 1, f64::total_cmp).1;
            while unit > MIN_LENGTH_UNIT && radius < unit * SMALL_RADIUS {
                unit /= 2.0;
            }
        }
        let parameters = &mut self.physics.integration_parameters;
        let factor = parameters.length_unit / unit as f32;
        if factor == 1.0 {
            return;
        }
        parameters.length_unit = unit as f32;
        parameters.normalized_allowed_linear_error *= factor;
        parameters.normalized_max_corrective_velocity *= factor;
        parameters.normalized_max_linear_velocity *= factor;
        for (_, body) in self.physics.bodies.iter_mut() {
            // A negative threshold means that it never sleeps, and stays negative.
            body.activation_mut().normalized_linear_threshold *= factor;
        }
    }
}
