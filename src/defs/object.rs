//! One object of a scene: what it is, and where it starts.

use super::{IgnoredInEq, SourceJson, SpriteDef, StructureDef};
use crate::geom::Rect;
use glam::DVec2;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ObjectDef {
    pub name: String,
    pub shape: Shape,
    pub placement: Placement,
    pub source_json: IgnoredInEq<Option<Arc<SourceJson>>>,
}

impl ObjectDef {
    pub fn structure(&self) -> Option<&Arc<StructureDef>> {
        if let Shape::Structure(def) = &self.shape { Some(def) } else { None }
    }

    /// In the world, as placed.
    pub fn bounds(&self) -> Rect {
        let place = |local| self.placement.to_world(local);
        match &self.shape {
            Shape::Structure(def) => match &def.soft_body {
                Some(soft_body) => Rect::around(soft_body.silhouette.corners().map(place)),
                None => Rect::around(def.nodes.iter().map(|node| place(node.position.truncate()))),
            },
            Shape::Sprite(def) => Rect::around(
                def.silhouette.corners().map(|corner| Placement { mirrored: false, ..self.placement }.to_world(corner)),
            ),
            Shape::Rigid(def) => match def.shape {
                RigidShape::Box { size } => {
                    Rect::around(Rect { min: -size / 2.0, max: size / 2.0 }.corners().map(place))
                }
                RigidShape::Circle { radius } => Rect::around([self.placement.position]).grown(radius),
            },
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Placement {
    pub position: DVec2,
    /// Radians, counter-clockwise.
    pub rotation: f64,
    pub velocity: DVec2,
    /// Radians per second about the centre of mass.
    pub spin: f64,
    /// Whether left and right are swapped.
    pub mirrored: bool,
}

impl Placement {
    pub fn to_world(self, local: DVec2) -> DVec2 {
        let facing = DVec2::new(if self.mirrored { -local.x } else { local.x }, local.y);
        self.position + DVec2::from_angle(self.rotation).rotate(facing)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Structure(Arc<StructureDef>),
    Rigid(RigidDef),
    /// Its picture is mirrored already if its placement is.
    Sprite(Arc<SpriteDef>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RigidDef {
    pub shape: RigidShape,
    /// kg.
    pub mass: f64,
    pub friction: f32,
    pub fixed: bool,
}

impl RigidDef {
    pub fn new(shape: RigidShape) -> Self {
        Self { shape, mass: 25.0, friction: 0.6, fixed: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RigidShape {
    Box { size: DVec2 },
    Circle { radius: f64 },
}
