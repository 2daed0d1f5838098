//! What every structure in an island shares during a substep.

use crate::sim::simd::Kernel;
use crate::sim::threads::Threads;
use glam::Vec2;

/// m/s. No crash changes a node's velocity by this much in one tick; only instability does.
pub(crate) const MAX_VELOCITY_CHANGE: f32 = 2_000.0;

#[derive(Clone, Copy)]
pub(crate) struct Substep {
    pub kernel: Kernel,
    pub threads: Threads,
    pub gravity: Vec2,
    /// s.
    pub h: f32,
    /// Share of the tick that is over when this substep ends.
    pub progress: f32,
}
