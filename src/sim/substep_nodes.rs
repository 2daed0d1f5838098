//! A structure's nodes during a substep, as what adds forces to them sees them.

use super::simd::Motion;
use glam::Vec3;

/// Displacement and velocity along z.
pub(crate) type DepthMotion = [f32; 2];

pub(crate) struct Nodes<'a> {
    pub motion: &'a [Motion],
    pub force: &'a mut [[f32; 2]],
    /// Both empty for a 2D structure.
    pub depth_motion: &'a [DepthMotion],
    pub depth_force: &'a mut [f32],
}

impl Nodes<'_> {
    pub fn add_force(&mut self, node: usize, force: Vec3) {
        self.force[node] = [self.force[node][0] + force.x, self.force[node][1] + force.y];
        if let Some(depth_force) = self.depth_force.get_mut(node) {
            *depth_force += force.z;
        }
    }
}
