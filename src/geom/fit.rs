use glam::{DMat2, DVec2};

/// The linear map that takes each arm from its spawn to its present state, as nearly as it can.
/// Where the arms say little, as when they lie along one line, it falls back on a plain turn.
pub(crate) fn fit_linear_map(arms: impl Iterator<Item = (DVec2, DVec2)>, handedness: f64) -> DMat2 {
    const TRUST_IN_TURN: f64 = 0.25;
    let outer = |a: DVec2, b: DVec2| DMat2::from_cols(a * b.x, a * b.y);
    let mirror = DMat2::from_diagonal(DVec2::new(handedness, 1.0));
    let (mut spread, mut moved) = (DMat2::ZERO, DMat2::ZERO);
    for (rest, now) in arms {
        let (rest, now) = (mirror * rest / rest.length(), now / rest.length());
        spread += outer(rest, rest);
        moved += outer(now, rest);
    }
    let turn = DMat2::from_angle((moved.x_axis.y - moved.y_axis.x).atan2(moved.x_axis.x + moved.y_axis.y));
    (moved + turn * TRUST_IN_TURN) * (spread + DMat2::IDENTITY * TRUST_IN_TURN).inverse() * mirror
}
