//! The beams that other things collide with.
//!
//! A side of a beam is covered when a triangle of whole beams lies against it. The uncovered sides
//! are the outline, holes and tears included, for any graph and in any pose.

use super::Structure;
use crate::defs::Solid;
use crate::sim::collision_mesh::Sides;

/// m. A flatter triangle covers nothing, and a shorter beam is a point in side view.
pub(super) const THIN: f64 = 1e-3;

impl Structure {
    pub(super) fn exposed_beams(&self) -> impl Iterator<Item = (usize, Sides)> {
        let of_faces = self.sides_of_faces();
        (0..self.def.beams.len().max(of_faces.len())).filter_map(move |edge| {
            let follows_faces = !of_faces.is_empty() && self.is_on_outline(edge);
            let is_exposed = |sides: &Sides| {
                let [from, to] = self.segment(edge);
                sides.any() && from.distance(to) >= THIN
            };
            Some((edge, if follows_faces { of_faces[edge].filter(is_exposed) } else { self.exposed_sides(edge) }?))
        })
    }

    /// Whether an edge collides only where it is outermost.
    pub(super) fn is_on_outline(&self, edge: usize) -> bool {
        self.def.beams.get(edge).is_none_or(|beam| beam.surface == Solid::OnOutline)
    }

    /// The beams that have an uncovered side right now.
    pub fn outline(&self) -> impl Iterator<Item = usize> {
        self.exposed_beams().map(|(beam, _)| beam)
    }

    /// m by which a node may reach past its place.
    pub fn padding(&self) -> f64 {
        self.tissue.as_ref().map_or(0.0, |tissue| tissue.padding())
    }

    #[inline]
    pub(super) fn can_collide(&self, beam: usize) -> bool {
        self.graph.is_solid[beam] && !self.is_broken(beam)
    }

    /// The triangles that count as solid: its whole faces if its file has any, and else those of surface beams.
    pub(super) fn solid_triangles(&self) -> Vec<[usize; 3]> {
        if !self.def.hull.faces.is_empty() {
            return self.faces().map(|face| face.nodes).collect();
        }
        let mut triangles = Vec::new();
        for beam in (0..self.def.beams.len()).filter(|&beam| self.can_collide(beam)) {
            let [a, b] = self.def.beams[beam].ends();
            let apexes = self.graph.apexes([a, b], |other| self.can_collide(other));
            triangles.extend(apexes.filter(|&apex| apex > a.max(b)).map(|apex| [a, b, apex]));
        }
        triangles
    }

    /// A soft body never stays folded, so its outline is judged as it was baked.
    fn exposed_sides(&self, index: usize) -> Option<Sides> {
        if !self.can_collide(index) {
            return None;
        }
        let thin = self.tissue.as_ref().map_or(THIN, |tissue| tissue.def.interval / 100.0);
        let place = |node: usize| if self.tissue.is_some() { self.rest_place(node) } else { self.position[node] };
        let beam = &self.def.beams[index];
        let [from, to] = beam.ends().map(place);
        if from.distance(to) < thin {
            return None;
        }
        let mut sides = Sides::BOTH;
        match beam.surface {
            Solid::Always => return Some(sides),
            Solid::Outward => return Some(Sides { left: self.handedness < 0.0, right: self.handedness > 0.0 }),
            Solid::OnOutline | Solid::Never => {}
        }
        for apex in self.graph.apexes(beam.ends(), |other| self.can_collide(other)) {
            sides.cover([from, to], place(apex), thin);
            if !sides.any() {
                return None;
            }
        }
        Some(sides)
    }
}
