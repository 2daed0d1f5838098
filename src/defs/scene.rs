//! A whole world before it runs.

use super::{
    Command, Cutter, FragmentManager, Friction, IgnoredInEq, Mask, NonNegative, Point, Positive, SettingsLayer,
    SourceJson, Span, SpriteDef, StructureDef,
};
use crate::geom::Rect;
use glam::DVec2;
use serde::Deserialize;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Scene {
    pub title: Option<String>,
    pub settings: Settings,
    pub terrain: Vec<TerrainDef>,
    pub objects: Vec<ObjectDef>,
    /// In order of time.
    pub script: Vec<ScriptEntry>,
    /// For every sprite, under its own settings.
    pub cutter: SettingsLayer<Cutter>,
    pub masks: Vec<Mask>,
    pub fragments: FragmentManager,
    pub labels: Vec<Label>,
    /// What the camera shows at first; `None` fits the objects.
    pub view: Option<Rect>,
    /// The object that the camera follows from the start.
    pub follow: Option<String>,
    pub written: Option<Arc<SourceJson>>,
}

impl Scene {
    /// The objects present at the start, then those that the script spawns.
    pub fn all_objects(&self) -> impl Iterator<Item = &ObjectDef> {
        self.objects.iter().chain(self.script.iter().filter_map(|entry| match &entry.command {
            Command::Spawn(object) => Some(&**object),
            _ => None,
        }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    /// m/s².
    pub gravity: DVec2,
    pub seed: u64,
    /// Beam substeps in a tick; `None` gives each structure as many as it needs.
    pub fixed_substeps: Option<u32>,
    pub sleep: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { gravity: DVec2::new(0.0, -9.81), seed: 0, fixed_substeps: None, sleep: true }
    }
}

impl Settings {
    pub fn substeps(&self, needed: u32) -> u32 {
        self.fixed_substeps.unwrap_or(needed)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TerrainDef {
    /// At least two, from left to right, none repeated. Solid below.
    pub points: Vec<DVec2>,
    pub friction: Friction,
    pub look: GroundLook,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum GroundLook {
    #[default]
    Grass,
    Concrete,
    Ice,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ObjectDef {
    pub name: String,
    pub shape: Shape,
    pub placement: Placement,
    pub written: IgnoredInEq<Option<Arc<SourceJson>>>,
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
            Shape::Rigid(def) => match def.form {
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
    pub form: RigidShape,
    /// kg.
    pub mass: f64,
    pub friction: f32,
    pub fixed: bool,
}

impl RigidDef {
    pub fn new(form: RigidShape) -> Self {
        Self { form, mass: 25.0, friction: 0.6, fixed: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RigidShape {
    Box { size: DVec2 },
    Circle { radius: f64 },
}

#[derive(Clone, Debug)]
pub(crate) struct ScriptEntry {
    pub tick: u64,
    pub command: Command,
    pub origin: Span,
}

/// Text that stands in the world.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Label {
    pub text: String,
    /// Its centre.
    pub position: Point,
    /// Line height in m.
    #[serde(default = "Label::default_size")]
    pub size: Positive,
}

impl Label {
    fn default_size() -> Positive {
        Positive(0.35)
    }
}

/// How far from a point a tool still finds something, in m.
pub(crate) fn default_reach() -> NonNegative {
    NonNegative(0.25)
}
