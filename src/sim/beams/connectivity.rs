//! Finds a structure's pieces and their bounds, and decides whether they collide with each other.

use super::Structure;
use crate::geom::{DisjointSets, Rect};

impl Structure {
    pub(super) fn find_pieces(&mut self) {
        self.break_parted_rails();
        let mut sets = DisjointSets::new(self.nodes.count());
        for beam in self.intact_beams() {
            let [a, b] = self.def.beams[beam].ends();
            sets.join(a, b);
        }
        for (slide, _) in self.def.machinery.slides.iter().zip(&self.machinery.slides_held).filter(|(_, held)| **held) {
            sets.join(slide.node, slide.rail[0]);
        }
        self.join_mounted_wheels(&mut sets);
        (self.pieces.of_node, self.pieces.count) = sets.into_labels();
        self.update_self_collision();
        self.update_wheel_damage();
        self.update_faces();
        self.update_bounds();
    }

    /// Call when nodes have moved.
    pub fn update_bounds(&mut self) {
        self.set_bounds(Rect::around(self.nodes.position.iter().copied()));
    }

    /// The same, given the bounds of the nodes themselves.
    pub(super) fn set_bounds(&mut self, of_nodes: Rect) {
        let margin = self.padding().max(self.damage.stubs.longest());
        self.pieces.bounds.clear();
        self.pieces.bounds.resize(self.pieces.count, Rect::EMPTY);
        if let [bounds] = &mut self.pieces.bounds[..] {
            *bounds = of_nodes;
        } else {
            for (&piece, &position) in self.pieces.of_node.iter().zip(&self.nodes.position) {
                self.pieces.bounds[piece as usize].include(position);
            }
        }
        // A face may span fixed nodes that no beam joins.
        for (face, _) in self.def.hull.faces.iter().zip(&self.damage.intact_faces).filter(|(_, whole)| **whole) {
            let bounds = &mut self.pieces.bounds[self.pieces.of_node[face.nodes[0]] as usize];
            face.nodes.iter().for_each(|&node| bounds.include(self.nodes.position[node]));
        }
        self.pieces.bounds.iter_mut().for_each(|bounds| *bounds = bounds.grown(margin));
        self.bounds = self.pieces.bounds.iter().copied().fold(Rect::EMPTY, Rect::union);
    }

    /// Whether the bounds of any piece overlap an area.
    pub fn is_near(&self, area: Rect) -> bool {
        self.bounds.overlaps(&area) && self.pieces.bounds.iter().any(|bounds| bounds.overlaps(&area))
    }

    /// Whether a node collides with its own structure. Where its file does not say, those of a damaged vehicle do.
    pub(super) fn has_self_collision(&self, node: usize) -> bool {
        let is_wreck = self.damage.has_occurred && !self.def.machinery.wheels.is_empty();
        // Seen from the side, a sound 3D vehicle's suspension passes through its body.
        let is_allowed = is_wreck || self.pieces.count > 1 || !self.def.is_3d_vehicle();
        is_allowed && self.def.nodes[node].self_collision.unwrap_or(is_wreck)
    }

    pub(super) fn update_self_collision(&mut self) {
        self.collision.with_itself =
            (0..self.nodes.count()).any(|node| self.def.nodes[node].collision && self.has_self_collision(node));
        self.collision.mesh.expire_by(0);
    }
}
