//! How a rigid body moves and collides, under Godot's names.

use super::{Coordinate, Factor, NonNegative, Share};
use serde::{Deserialize, Serialize};

/// Godot's PhysicsMaterial.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct PhysicsMaterial {
    pub friction: Factor,
    pub bounce: Share,
}

impl Default for PhysicsMaterial {
    fn default() -> Self {
        Self { friction: Factor(1.0), bounce: Share(0.0) }
    }
}

/// How a sprite or a fragment moves and collides.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct BodyPhysics {
    pub gravity_scale: Coordinate,
    pub collision_layer: u32,
    pub collision_mask: u32,
    /// 1/s.
    pub linear_damp: NonNegative,
    pub angular_damp: NonNegative,
    pub physics_material: PhysicsMaterial,
    pub lock_rotation: bool,
}

impl Default for BodyPhysics {
    fn default() -> Self {
        Self {
            gravity_scale: Coordinate(1.0),
            collision_layer: 1,
            collision_mask: 1,
            linear_damp: NonNegative(0.0),
            angular_damp: NonNegative(0.0),
            physics_material: PhysicsMaterial { friction: Factor(0.7), bounce: Share(0.0) },
            lock_rotation: false,
        }
    }
}
