//! The seam between the two ways in which a soft body is simulated: as a lattice of nodes and beams, or as
//! rigid regions on pins or springs. Nothing else in the world, or in its drawing, asks which it is.

use super::SoftBody;
use crate::sim::Structure;
use crate::sim::simd::Motion;

/// The shape by which a region collides, apart from the body's outline.
#[derive(Clone, Copy)]
pub(crate) struct RegionCollider {
    /// m from its centre to its side.
    pub radius: f64,
    pub is_square: bool,
    /// Whether contacts can turn it.
    pub can_rotate: bool,
}

/// The bounds that the contact solver keeps each joint within.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct JointLimits {
    /// Whether the two regions of a joint may not overlap.
    pub keeps_regions_apart: bool,
    /// Times its spawn length.
    pub max_length_ratio: Option<f32>,
    /// Radians between its regions, as the settings give them.
    pub angles: Option<[f32; 2]>,
}

pub(crate) trait Backend: Sync {
    /// rad/s of the regions whose angles are degrees of freedom: all or none. Their slots follow those of the nodes.
    fn angular_velocities<'a>(&self, body: &'a SoftBody) -> &'a [f32];

    /// Call before the substeps of a tick, and after them with the slots of the angles.
    fn begin_tick(&self, _body: &mut SoftBody, _structure: &Structure) {}
    fn end_tick(&self, _body: &mut SoftBody, _structure: &mut Structure, _angles: &[Motion]) {}

    /// The fewest substeps that it may take, even at a fixed `beam_rate`. It is stable at `needed`.
    fn min_substeps(&self, body: &SoftBody, needed: u32) -> u32;

    /// m that a node keeps others away.
    fn node_radius(&self, body: &SoftBody, node: usize) -> f64;

    /// m. No region reaches further from its node.
    fn max_region_radius(&self, body: &SoftBody) -> f64;

    /// `None` while a region collides only as part of the outline.
    fn region_collider(&self, body: &SoftBody, node: usize) -> Option<RegionCollider>;

    fn restitution(&self, body: &SoftBody) -> f32;

    fn joint_limits(&self, body: &SoftBody) -> JointLimits;

    /// 1/s on the spin of a loose region, besides `angular_damp`.
    fn loose_angular_damping(&self) -> f64;

    /// Call once a tick, for the loose regions that the substeps do not turn.
    fn rotate_loose_regions(&self, _body: &mut SoftBody) {}

    /// Call when a region has lost its last joint.
    fn detach_region(&self, _body: &mut SoftBody, _structure: &Structure, _node: usize) {}
}
