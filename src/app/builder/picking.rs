//! Where the design's nodes are in the present view, and what is under the pointer.

use crate::defs::{ObjectDef, Scene, StructureDef};
use crate::geom::distance_to_segment;
use glam::{DVec2, DVec3};

/// The other two are for 3D files, and show one structure alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::app) enum View {
    #[default]
    Side,
    Top,
    Front,
}

impl View {
    /// The axes of a file that point right and up on the screen.
    fn axes(self) -> [DVec3; 2] {
        match self {
            Self::Side => [DVec3::X, DVec3::Y],
            Self::Top => [DVec3::X, DVec3::NEG_Z],
            Self::Front => [DVec3::NEG_Z, DVec3::Y],
        }
    }

    /// Where a point of an object's file is drawn.
    pub(super) fn project(self, object: &ObjectDef, local: DVec3) -> DVec2 {
        let flat = DVec2::from(self.axes().map(|axis| axis.dot(local)));
        if self == Self::Side { object.placement.to_world(flat) } else { object.placement.position + flat }
    }

    /// `local`, moved within the plane of the view so that it is drawn at `point`.
    pub(super) fn moved_to(self, object: &ObjectDef, local: DVec3, point: DVec2) -> DVec3 {
        let flat =
            if self == Self::Side { object.placement.to_local(point) } else { point - object.placement.position };
        let [right, up] = self.axes();
        local + right * (flat.x - right.dot(local)) + up * (flat.y - up.dot(local))
    }

    /// m toward the viewer.
    fn depth(self, local: DVec3) -> f64 {
        let [right, up] = self.axes();
        right.cross(up).dot(local)
    }
}

/// Objects are indices into the scene's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Target {
    Node(usize, usize),
    Beam(usize, usize),
    Object(usize),
    Hinge(DVec2),
    /// A terrain, and one of its points.
    Ground(usize, usize),
}

impl Target {
    pub fn object(self) -> Option<usize> {
        match self {
            Self::Node(object, _) | Self::Beam(object, _) | Self::Object(object) => Some(object),
            Self::Hinge(_) | Self::Ground(..) => None,
        }
    }
}

/// `None` unless its nodes and beams are rows of a file.
pub(super) fn editable(object: &ObjectDef) -> Option<&StructureDef> {
    object.structure().filter(|def| !def.part_tree.0.parts.is_empty()).map(|def| &**def)
}

/// The design as one view shows it.
#[derive(Clone, Copy)]
pub(super) struct Sheet<'a> {
    pub scene: &'a Scene,
    pub view: View,
    /// The object that is being worked on. It wins ties.
    pub focus: Option<usize>,
}

impl<'a> Sheet<'a> {
    pub fn structures(self) -> impl Iterator<Item = (usize, &'a StructureDef)> {
        let shown = self.scene.objects.iter().enumerate();
        let shown = shown.filter(move |(index, _)| self.view == View::Side || self.focus == Some(*index));
        shown.filter_map(|(index, object)| Some((index, editable(object)?)))
    }

    pub fn node(self, object: usize, node: usize) -> DVec2 {
        let object = &self.scene.objects[object];
        object.structure().map_or(DVec2::ZERO, |def| self.view.project(object, def.nodes[node].position))
    }

    pub fn beam(self, object: usize, beam: usize) -> [DVec2; 2] {
        let ends = self.scene.objects[object].structure().map(|def| def.beams[beam].ends());
        ends.map_or([DVec2::ZERO; 2], |ends| ends.map(|node| self.node(object, node)))
    }

    /// The nodes within `reach` m of a point, then the beams. Of each the nearest come first, then the frontmost.
    pub fn nodes_and_beams_at(self, point: DVec2, reach: f64) -> Vec<Target> {
        let mut found = Vec::new();
        for (object, def) in self.structures() {
            let mut add = |target: Target, distance: f64, local: DVec3| {
                let is_beam = matches!(target, Target::Beam(..));
                if distance < if is_beam { 0.6 * reach } else { reach } {
                    let (step, depth) = ((20.0 * distance / reach) as i64, (-1e3 * self.view.depth(local)) as i64);
                    found.push(((is_beam, step, self.focus != Some(object), depth), target));
                }
            };
            for node in 0..def.written_nodes {
                add(Target::Node(object, node), self.node(object, node).distance(point), def.nodes[node].position);
            }
            for beam in def.members() {
                let [a, b] = def.beams[beam].ends().map(|end| def.nodes[end].position);
                add(Target::Beam(object, beam), distance_to_segment(point, self.beam(object, beam)), a.midpoint(b));
            }
        }
        found.sort_by_key(|(order, _)| *order);
        found.into_iter().map(|(_, target)| target).collect()
    }

    /// The objects whose bounds hold a point, smallest first.
    pub fn objects_at(self, point: DVec2, reach: f64) -> Vec<Target> {
        let bounds = |object: usize| self.scene.objects[object].bounds().grown(reach);
        let is_hit = |&object: &usize| self.view == View::Side && bounds(object).contains(point);
        let mut found: Vec<usize> = (0..self.scene.objects.len()).filter(is_hit).collect();
        found.sort_by(|&a, &b| bounds(a).size().element_product().total_cmp(&bounds(b).size().element_product()));
        found.into_iter().map(Target::Object).collect()
    }

    pub fn hinge_at(self, point: DVec2, reach: f64) -> Option<Target> {
        let mut hinges = self.scene.hinges.iter().map(|hinge| hinge.position);
        hinges.find(|hinge| self.view == View::Side && hinge.distance(point) < reach).map(Target::Hinge)
    }

    pub fn ground_point_at(self, point: DVec2, reach: f64) -> Option<Target> {
        let terrains = self.scene.terrain.iter().enumerate().filter(|_| self.view == View::Side);
        let corners = terrains.flat_map(|(terrain, def)| {
            def.points
                .iter()
                .enumerate()
                .map(move |(index, corner)| (corner.distance(point), Target::Ground(terrain, index)))
        });
        corners.filter(|(distance, _)| *distance < reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, target)| target)
    }
}
