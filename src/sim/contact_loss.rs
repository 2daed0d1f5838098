//! The energy that a contact took in a tick, as both contact solvers report it.

use super::ObjectId;
use glam::DVec2;

#[derive(Clone, Copy, Debug)]
pub(crate) enum ContactSide {
    Terrain,
    Object(ObjectId),
    Tyre(ObjectId),
}

/// The energy that one contact turned into heat during a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactLoss {
    pub sides: [ContactSide; 2],
    pub position: DVec2,
    /// From the second side toward the first.
    pub normal: DVec2,
    /// m/s of each side, as a mean over the tick.
    pub velocities: [DVec2; 2],
    /// J.
    pub impact_energy: f64,
    pub friction_energy: f64,
}
