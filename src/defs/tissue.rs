//! What makes a structure a soft body. Its nodes are the regions of a picture, and its beams their
//! joints, whether Rapier or the beam kernel carries them.

use super::{Silhouette, SoftSettings};
use crate::geom::Ring;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TissueDef {
    pub settings: SoftSettings,
    pub silhouette: Arc<Silhouette>,
    /// m between regions.
    pub interval: f64,
    /// One for each node.
    pub regions: Vec<RegionDef>,
    /// For each beam, how many borders between regions it spans.
    pub hops: Vec<u32>,
    /// Those that neighbours' joints form.
    pub triangles: Vec<Triangle>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RegionDef {
    pub patches: Arc<[Patch]>,
    /// m across its collision shape.
    pub width: f64,
    pub touches_outline: bool,
}

/// A convex piece of the picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Patch {
    pub corners: Ring,
    /// False for the fringe.
    pub solid: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Triangle {
    /// Counter-clockwise.
    pub nodes: [u32; 3],
    pub beams: [u32; 3],
    /// m², as baked.
    pub area: f32,
}

impl TissueDef {
    /// Whether `other` differs in values only.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.settings.joint_type == other.settings.joint_type
            && self.settings.draw_regions == other.settings.draw_regions
            && self.regions.iter().map(|region| &region.patches).eq(other.regions.iter().map(|region| &region.patches))
    }
}
