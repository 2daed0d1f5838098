//! The solid part of a picture, in m from the picture's centre, with y up.

use super::Picture;
use crate::geom::clip::GRID;
use crate::geom::{DisjointSets, Polygon, Rect, Ring, SweepList, closest_on_segment, edges_of, shared_corners};
use glam::{DVec2, Vec2};
use std::sync::Arc;

pub(crate) struct Silhouette {
    pub picture: Arc<Picture>,
    /// Of the whole picture, in m.
    pub size: DVec2,
    pub islands: Vec<Polygon>,
    /// Islands that touch at a corner count as one.
    pub piece_count: usize,
    /// Where the outline touches itself, as it does between pixels that share only a corner. Sorted by x, then y.
    pinch_points: Vec<[f64; 2]>,
    rim: Vec<RimEdge>,
    sweep: SweepList,
}

/// An edge of the outline, with a mitred offset from each end to the outer edge of the fringe.
struct RimEdge {
    ends: [DVec2; 2],
    outward: [DVec2; 2],
}

impl Silhouette {
    /// `fringe` is how far the art may reach past the simplified outline, in m.
    pub fn new(picture: Arc<Picture>, size: DVec2, islands: Vec<Polygon>, fringe: f64) -> Self {
        let mut rim = Vec::new();
        for ring in islands.iter().flat_map(|island| &island.0) {
            let normals: Vec<DVec2> = edges_of(ring).map(|[from, to]| (from - to).normalize_or_zero().perp()).collect();
            let mitre = |corner: usize| {
                let (before, after) = (normals[(corner + ring.len() - 1) % ring.len()], normals[corner % ring.len()]);
                (before + after) / (1.0 + before.dot(after)).max(0.25) * fringe
            };
            let edge = |(index, ends)| RimEdge { ends, outward: [mitre(index), mitre(index + 1)] };
            rim.extend(edges_of(ring).enumerate().map(edge));
        }
        let (mut pieces, mut pinch_points) = (DisjointSets::new(islands.len()), Vec::new());
        for (corner, [a, b]) in shared_corners(&islands, |_| true) {
            pieces.join(a, b);
            pinch_points.push(corner.to_array());
        }
        let sweep = SweepList::of(rim.iter().map(|edge| Rect::around(edge.ends)));
        Self { picture, size, islands, piece_count: pieces.into_labels().1, pinch_points, sweep, rim }
    }

    pub fn has_pinch_points(&self) -> bool {
        !self.pinch_points.is_empty()
    }

    pub fn is_pinch_point(&self, corner: DVec2) -> bool {
        let corner = corner.to_array();
        self.pinch_points.get(self.pinch_points.partition_point(|point| *point < corner)) == Some(&corner)
    }

    /// m².
    pub fn area(&self) -> f64 {
        self.islands.iter().map(Polygon::area).sum()
    }

    pub fn bounds(&self) -> Rect {
        self.islands.iter().map(Polygon::bounds).fold(Rect::EMPTY, Rect::union)
    }

    /// m across a pixel of the picture, in its narrower direction.
    pub fn pixel(&self) -> f64 {
        (self.size / self.picture.size().as_dvec2()).min_element()
    }

    /// The outer corners of its islands.
    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.islands.iter().flat_map(|island| &island.0[0]).copied()
    }

    pub fn uv(&self, place: DVec2) -> Vec2 {
        (place * DVec2::new(1.0, -1.0) / self.size + 0.5).as_vec2()
    }

    fn rim_near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = &RimEdge> {
        self.sweep.overlapping(Rect::around([point]).grown(reach)).map(|index| &self.rim[index])
    }

    /// The nearest point of the outline, if there is one within `reach`.
    pub fn nearest_on_outline(&self, point: DVec2, reach: f64) -> Option<DVec2> {
        let candidates = self.rim_near(point, reach).map(|edge| closest_on_segment(point, edge.ends));
        let nearest = candidates.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        nearest.filter(|nearest| nearest.distance(point) <= reach)
    }

    fn rim_under(&self, ends: [DVec2; 2]) -> Option<&RimEdge> {
        /// m. Each cut may round a corner by a step of the grid.
        const ON_EDGE: f64 = 8.0 * GRID;
        let holds =
            |edge: &&RimEdge| ends.iter().all(|&end| end.distance(closest_on_segment(end, edge.ends)) < ON_EDGE);
        self.rim_near(ends[0].midpoint(ends[1]), ON_EDGE).find(holds)
    }

    pub fn is_on_outline(&self, ends: [DVec2; 2]) -> bool {
        self.rim_under(ends).is_some()
    }

    /// The strip of picture just outside an edge of the outline. It holds the soft edge of the art,
    /// and whatever simplifying has shaved off. It is drawn, but has no mass.
    pub fn fringe_of(&self, ends: [DVec2; 2]) -> Option<Ring> {
        let edge = self.rim_under(ends)?;
        let [from, to] = ends.map(|end| {
            let share = end.distance(edge.ends[0]) / edge.ends[0].distance(edge.ends[1]);
            let outside = end + edge.outward[0].lerp(edge.outward[1], share);
            outside.clamp(end.min(-self.size / 2.0), end.max(self.size / 2.0))
        });
        let strip = vec![ends[1], ends[0], from, to];
        (crate::geom::ring_area(&strip).abs() > ends[0].distance(ends[1]) * 8.0 * GRID).then_some(strip)
    }
}

impl PartialEq for Silhouette {
    fn eq(&self, other: &Self) -> bool {
        (&self.picture, self.size, &self.islands) == (&other.picture, other.size, &other.islands)
    }
}

impl std::fmt::Debug for Silhouette {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Silhouette({:?})", self.picture)
    }
}
