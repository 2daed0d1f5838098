//! What makes a structure a soft body. Its nodes are the regions of a picture, and its beams their
//! joints, of whatever type.

use super::{Silhouette, SoftSettings};
use crate::geom::Ring;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SoftBodyDef {
    pub settings: SoftSettings,
    pub silhouette: Arc<Silhouette>,
    /// m between regions.
    pub interval: f64,
    /// One for each node.
    pub regions: Vec<RegionDef>,
    /// For each beam, how many borders between regions it spans.
    pub hops: Vec<u32>,
    /// For each region, the grain that it is in. Tears run between grains.
    pub grain_of: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RegionDef {
    pub patches: Arc<[SkinPatch]>,
    /// m across its collision shape.
    pub width: f64,
    pub touches_outline: bool,
}

/// A convex piece of the picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkinPatch {
    pub corners: Ring,
    /// False for the fringe.
    pub solid: bool,
}

impl SoftBodyDef {
    /// m²: a region's moment of inertia over its mass, however small its shape had to be.
    pub fn inertia_per_mass(&self) -> f64 {
        self.interval.min(self.silhouette.size.max_element()).powi(2) / 4.0
    }

    /// Whether `other` differs in values only.
    pub fn has_same_topology(&self, other: &Self) -> bool {
        self.settings.joint_type == other.settings.joint_type
            && self.settings.draw_regions == other.settings.draw_regions
            && self.regions.iter().map(|region| &region.patches).eq(other.regions.iter().map(|region| &region.patches))
    }
}
