//! Strain limiting: keeps a skin from being drawn inside out, or stretched into slivers.
//!
//! Limits are on the principal stretches, the singular values of the deformation gradient. The lesser one is signed,
//! and is negative where the skin is inverted.

use glam::{DMat2, DVec2};

/// A signed 2x2 SVD: the singular values, greater first, each with its outer product u vᵀ. That product is the value's
/// derivative by the matrix, and the matrix is the sum of each value times its product.
fn principal_stretches(map: DMat2) -> [(f64, DMat2); 2] {
    // Any 2 by 2 matrix is a scaled rotation plus a scaled reflection.
    let rotation = (map.x_axis - map.y_axis.perp()) / 2.0;
    let reflection = (map.x_axis + map.y_axis.perp()) / 2.0;
    let [(rotation, mean), (reflection, spread)] = [rotation, reflection].map(|part| {
        let length = part.length();
        (if length > 1e-12 { part / length } else { DVec2::X }, length)
    });
    let (rotation, reflection) =
        (DMat2::from_cols(rotation, rotation.perp()), DMat2::from_cols(reflection, -reflection.perp()));
    [(mean + spread, (rotation + reflection) * 0.5), (mean - spread, (rotation - reflection) * 0.5)]
}

fn mirror(handedness: f64) -> DMat2 {
    DMat2::from_diagonal(DVec2::new(handedness, 1.0))
}

/// The nearest map whose principal stretches are within limits. `handedness` is -1 if it should mirror.
pub(super) fn limit_stretch(map: DMat2, handedness: f64, [least, most]: [f64; 2]) -> DMat2 {
    debug_assert!(least <= most && handedness.abs() == 1.0);
    let [greater, lesser] =
        principal_stretches(map * mirror(handedness)).map(|(stretch, axis)| axis * stretch.clamp(least, most));
    (greater + lesser) * mirror(handedness)
}

/// A triangle's rest shape, as the gradients of its barycentric coordinates in 1/m.
#[derive(Clone, Copy)]
pub(super) struct RestTriangle([DVec2; 3]);

impl RestTriangle {
    pub fn new([a, b, c]: [DVec2; 3]) -> Self {
        let twice_area = (b - a).perp_dot(c - a);
        Self([c - b, a - c, b - a].map(|opposite| opposite.perp() / twice_area))
    }

    /// The deformation gradient that puts its corners at these positions.
    pub fn deformation(&self, [a, b, c]: [DVec2; 3]) -> DMat2 {
        let [_, to_b, to_c] = self.0;
        DMat2::from_cols((b - a) * to_b.x + (c - a) * to_c.x, (b - a) * to_b.y + (c - a) * to_c.y)
    }

    /// One projection of position-based dynamics: the least move of the corners that brings the worse
    /// stretch to its limit. Returns the size of that move in m.
    pub fn project(&self, corners: &mut [DVec2; 3], handedness: f64, [least, most]: [f64; 2]) -> f64 {
        let [greater, lesser] = principal_stretches(self.deformation(*corners) * mirror(handedness));
        let (over, under) = (greater.0 - most, least - lesser.0);
        if over <= 0.0 && under <= 0.0 {
            return 0.0;
        }
        let (error, axis) = if over > under { (over, greater.1) } else { (-under, lesser.1) };
        let gradients = self.0.map(|gradient| axis * (mirror(handedness) * gradient));
        let norm: f64 = gradients.iter().map(|gradient| gradient.length_squared()).sum();
        for (corner, gradient) in corners.iter_mut().zip(gradients) {
            *corner -= gradient * (error / norm);
        }
        error.abs() / norm.sqrt()
    }
}
