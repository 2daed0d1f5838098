//! The beams that other things collide with.
//!
//! A side of a beam is covered when a triangle of whole beams lies against it. The uncovered sides
//! are the outline, holes and tears included, for any graph and in any pose. They stop what comes
//! from outside only, so whatever did get in can always get out.

use super::Structure;
use crate::defs::Solid;
use crate::geom::{Rect, SweepList, triangle_contains};
use glam::DVec2;

/// m. A flatter triangle covers nothing, and a shorter beam is a point in side view.
pub(super) const THIN: f64 = 1e-3;

/// Which sides of an edge are solid, looking from its first end to its second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sides {
    pub left: bool,
    pub right: bool,
}

impl Sides {
    pub const LEFT: Self = Self { left: true, right: false };
    pub const BOTH: Self = Self { left: true, right: true };

    /// Takes away the side on which a triangle lies, unless it is under `thin` m high.
    pub(super) fn cover(&mut self, [from, to]: [DVec2; 2], apex: DVec2, thin: f64) {
        let height = (to - from).perp_dot(apex - from) / from.distance(to);
        self.left &= height < thin;
        self.right &= height > -thin;
    }
}

#[derive(Clone, Default)]
pub(super) struct Surface {
    beams: Vec<(usize, Sides)>,
    backstops: Vec<(usize, Sides)>,
    /// Of a soft body: whether anything can reach each node.
    bare: Vec<bool>,
    /// The age of the structure, in ticks, from which this is out of date.
    expires: u64,
}

impl Surface {
    /// Ticks. Even an undamaged structure can fold, but not quickly.
    const LIFE: u64 = 125;

    pub fn expire_by(&mut self, age: u64) {
        self.expires = self.expires.min(age);
    }
}

impl Structure {
    /// As of the last call to `renew_surface`, less what has broken since.
    pub fn surface(&self) -> impl Iterator<Item = (usize, Sides)> {
        self.surface
            .beams
            .iter()
            .copied()
            .filter(|&(edge, _)| self.beams.history.get(edge).is_none_or(|beam| !beam.broken))
    }

    /// The inner beams of a damaged structure, each solid on the side away from its middle. A post
    /// that has torn through the outline meets these, and they never hold it in.
    pub fn backstops(&self) -> impl Iterator<Item = (usize, Sides)> {
        self.surface.backstops.iter().copied().filter(|&(beam, _)| !self.is_broken(beam))
    }

    fn find_backstops(&self, outline: &[(usize, Sides)]) -> Vec<(usize, Sides)> {
        if !self.beams.history.iter().any(|beam| beam.broken || beam.travel > 0.0) {
            return Vec::new();
        }
        let mut sums = vec![(DVec2::ZERO, 0.0); self.piece_count];
        for (&piece, &position) in self.piece_of.iter().zip(&self.position) {
            let (sum, count) = &mut sums[piece as usize];
            (*sum, *count) = (*sum + position, *count + 1.0);
        }
        let of_faces = self.sides_of_faces();
        let is_inner = |&beam: &usize| {
            self.can_collide(beam)
                && of_faces.get(beam).is_none_or(Option::is_some)
                && outline.binary_search_by_key(&beam, |&(beam, _)| beam).is_err()
        };
        let facing_out = |beam: usize| {
            let ([from, to], (sum, count)) =
                (self.segment(beam), sums[self.piece_of[self.def.beams[beam].ends()[0]] as usize]);
            let left = (to - from).perp_dot(sum / count - from) < 0.0;
            (beam, Sides { left, right: !left })
        };
        (0..self.def.beams.len()).filter(is_inner).map(facing_out).collect()
    }

    pub fn renew_surface(&mut self) {
        if self.age < self.surface.expires {
            return;
        }
        let mut beams: Vec<_> = self.exposed_beams().collect();
        self.surface = if self.tissue.is_some() {
            // A soft body cannot fold, so its outline changes only when a beam breaks.
            let mut bare: Vec<bool> = (0..self.position.len()).map(|node| self.is_loose(node)).collect();
            beams.iter().flat_map(|&(beam, _)| self.def.beams[beam].ends()).for_each(|node| bare[node] = true);
            Surface { backstops: Vec::new(), beams, bare, expires: u64::MAX }
        } else {
            self.drop_buried(&mut beams);
            Surface {
                backstops: self.find_backstops(&beams),
                beams,
                bare: Vec::new(),
                expires: self.age + Surface::LIFE,
            }
        };
    }

    fn exposed_beams(&self) -> impl Iterator<Item = (usize, Sides)> {
        let of_faces = self.sides_of_faces();
        (0..self.def.beams.len().max(of_faces.len())).filter_map(move |edge| {
            let follows_faces = !of_faces.is_empty() && self.is_on_outline(edge);
            let is_exposed = |sides: &Sides| {
                (sides.left || sides.right) && {
                    let [from, to] = self.segment(edge);
                    from.distance(to) >= THIN
                }
            };
            Some((edge, if follows_faces { of_faces[edge].filter(is_exposed) } else { self.exposed_sides(edge) }?))
        })
    }

    /// Whether an edge collides only where it is outermost.
    fn is_on_outline(&self, edge: usize) -> bool {
        self.def.beams.get(edge).is_none_or(|beam| beam.surface == Solid::OnOutline)
    }

    /// The beams that have an uncovered side right now.
    pub fn outline(&self) -> impl Iterator<Item = usize> {
        self.exposed_beams().map(|(beam, _)| beam)
    }

    /// As of the last call to `renew_surface`.
    pub fn node_collides(&self, node: usize) -> bool {
        self.surface.bare.get(node) != Some(&false) && self.def.nodes[node].collision
    }

    /// m by which a node may reach past its place.
    pub fn padding(&self) -> f64 {
        self.tissue.as_ref().map_or(0.0, |tissue| tissue.padding())
    }

    /// Where a structure is folded or seen through its depth, a side can lie within triangles that
    /// it is no part of. It would trap whatever came in during a crash.
    fn drop_buried(&self, beams: &mut Vec<(usize, Sides)>) {
        /// m in front of a side at which it is tested.
        const PROBE: f64 = 0.002;
        let mut triangles: Vec<[usize; 3]> = self.faces().map(|face| face.nodes).collect();
        for beam in (0..self.def.beams.len()).filter(|&beam| self.def.hull.faces.is_empty() && self.can_collide(beam)) {
            let [a, b] = self.def.beams[beam].ends();
            let apexes = self.graph.apexes([a, b], |other| self.can_collide(other));
            triangles.extend(apexes.filter(|&apex| apex > a.max(b)).map(|apex| [a, b, apex]));
        }
        let corners = |triangle: [usize; 3]| triangle.map(|node| self.position[node]);
        let mut sweep = SweepList::default();
        sweep.refill(triangles.iter().map(|&triangle| Rect::around(corners(triangle))).enumerate());
        beams.retain_mut(|(beam, sides)| {
            let (can_be_buried, [from, to]) = (self.is_on_outline(*beam), self.segment(*beam));
            let piece = self.piece_of[self.def.edge_ends(*beam)[0]];
            let holds = |triangle: [usize; 3], point| {
                self.piece_of[triangle[0]] == piece && triangle_contains(corners(triangle), point)
            };
            let is_inside =
                |point: DVec2| sweep.overlapping(Rect::around([point])).any(|index| holds(triangles[index], point));
            let is_buried = |offset: DVec2| {
                can_be_buried && [0.5, 0.1, 0.9].into_iter().all(|share| is_inside(from.lerp(to, share) + offset))
            };
            let left = (to - from).normalize_or_zero().perp() * PROBE;
            sides.left = sides.left && !is_buried(left);
            sides.right = sides.right && !is_buried(-left);
            sides.left || sides.right
        });
    }

    #[inline]
    fn can_collide(&self, index: usize) -> bool {
        self.graph.is_solid[index] && !self.is_broken(index)
    }

    /// The far ends of the colliding beams at a node.
    pub fn solid_neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        self.graph
            .links_of(node)
            .iter()
            .filter(|link| self.can_collide(link.beam as usize))
            .map(|link| link.node as usize)
    }

    fn exposed_sides(&self, index: usize) -> Option<Sides> {
        let thin = self.tissue.as_ref().map_or(THIN, |tissue| tissue.def.interval / 100.0);
        let place = |node: usize| if self.tissue.is_some() { self.rest_place(node) } else { self.position[node] };
        let beam = &self.def.beams[index];
        let [from, to] = beam.ends().map(place);
        let length = from.distance(to);
        if !self.can_collide(index) || length < thin {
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
            if !sides.left && !sides.right {
                return None;
            }
        }
        Some(sides)
    }
}
