//! The connected pieces of a structure: which they are, where they are, and whether they meet each other.

use super::Structure;
use crate::geom::{DisjointSets, Rect};

impl Structure {
    pub(super) fn find_pieces(&mut self) {
        self.check_rails();
        let mut sets = DisjointSets::new(self.position.len());
        for beam in self.whole_beams() {
            let [a, b] = self.def.beams[beam].ends();
            sets.join(a, b);
        }
        for (slide, _) in self.def.machinery.slides.iter().zip(&self.machinery.slides_held).filter(|(_, held)| **held) {
            sets.join(slide.node, slide.rail[0]);
        }
        self.join_mounted_wheels(&mut sets);
        (self.piece_of, self.piece_count) = sets.into_labels();
        self.check_self_collision();
        self.check_wheels();
        self.check_faces();
        self.update_bounds();
    }

    /// Call when nodes have moved.
    pub fn update_bounds(&mut self) {
        self.set_bounds(Rect::around(self.position.iter().copied()));
    }

    /// The same, given the bounds of the nodes themselves.
    pub(super) fn set_bounds(&mut self, of_nodes: Rect) {
        let margin = self.padding().max(self.stubs.longest());
        self.piece_bounds.clear();
        self.piece_bounds.resize(self.piece_count, Rect::EMPTY);
        if let [bounds] = &mut self.piece_bounds[..] {
            *bounds = of_nodes;
        } else {
            for (&piece, &place) in self.piece_of.iter().zip(&self.position) {
                self.piece_bounds[piece as usize].include(place);
            }
        }
        // A face may span fixed nodes that no beam joins.
        for (face, _) in self.def.hull.faces.iter().zip(&self.whole_faces).filter(|(_, whole)| **whole) {
            let bounds = &mut self.piece_bounds[self.piece_of[face.nodes[0]] as usize];
            face.nodes.iter().for_each(|&node| bounds.include(self.position[node]));
        }
        self.piece_bounds.iter_mut().for_each(|bounds| *bounds = bounds.grown(margin));
        self.bounds = self.piece_bounds.iter().copied().fold(Rect::EMPTY, Rect::union);
    }

    /// Whether the bounds of any piece overlap an area.
    pub fn is_near(&self, area: Rect) -> bool {
        self.bounds.overlaps(&area) && self.piece_bounds.iter().any(|bounds| bounds.overlaps(&area))
    }

    /// Whether a node collides with its own structure. Where its file does not say, those of a damaged vehicle do.
    pub(super) fn meets_itself(&self, node: usize) -> bool {
        let is_wreck = self.is_damaged && !self.def.machinery.wheels.is_empty();
        // Seen from the side, a sound 3D vehicle's suspension passes through its body.
        let is_allowed = is_wreck || self.piece_count > 1 || !self.def.is_3d_vehicle();
        is_allowed && self.def.nodes[node].self_collision.unwrap_or(is_wreck)
    }

    pub(super) fn check_self_collision(&mut self) {
        self.collides_with_itself =
            (0..self.position.len()).any(|node| self.def.nodes[node].collision && self.meets_itself(node));
        self.mesh.expire_by(0);
    }

    /// The nodes that are joined to this one, itself included.
    pub fn piece_with(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.position.len()).filter(move |&other| self.piece_of[other] == self.piece_of[node])
    }
}
