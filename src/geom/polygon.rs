//! Rings, and polygons with holes.

use super::Rect;
use super::segment::closest_on_segment;
use glam::DVec2;

/// A closed path. Material is on its left, so an outer ring runs counter-clockwise and a hole clockwise.
pub(crate) type Ring = Vec<DVec2>;

/// One connected piece: its outer ring, then its holes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Polygon(pub Vec<Ring>);

pub(crate) fn edges_of(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The signed area, by the shoelace formula. It is negative for a clockwise ring.
pub(crate) fn ring_area(ring: &[DVec2]) -> f64 {
    edges_of(ring).map(|[from, to]| (from - ring[0]).perp_dot(to - ring[0])).sum::<f64>() / 2.0
}

/// The centroid of some rings, holes included.
pub(crate) fn centroid<'a>(rings: impl IntoIterator<Item = &'a Ring>) -> DVec2 {
    let (mut moment, mut area, mut origin) = (DVec2::ZERO, 0.0, None);
    for [from, to] in rings.into_iter().flat_map(|ring| edges_of(ring)) {
        let origin = *origin.get_or_insert(from);
        let part = (from - origin).perp_dot(to - origin);
        moment += (from + to - 2.0 * origin) * part / 3.0;
        area += part;
    }
    origin.unwrap_or_default() + if area == 0.0 { DVec2::ZERO } else { moment / area }
}

/// Point in polygon, by ray casting with the even-odd rule.
pub(crate) fn ring_contains(ring: &[DVec2], point: DVec2) -> bool {
    let is_crossed = |&[from, to]: &[DVec2; 2]| {
        (from.y > point.y) != (to.y > point.y) && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
    };
    edges_of(ring).filter(is_crossed).count() % 2 == 1
}

pub(crate) fn is_convex(ring: &[DVec2]) -> bool {
    edges_of(ring).zip(ring.iter().cycle().skip(2)).all(|([a, b], &c)| (b - a).perp_dot(c - b) >= 0.0)
}

/// One Sutherland-Hodgman step: keeps the part of a convex ring that is behind the line, against `normal`.
pub(crate) fn clip_to_half_plane(ring: &[DVec2], through: DVec2, normal: DVec2) -> Ring {
    let mut kept = Vec::with_capacity(ring.len() + 1);
    for [from, to] in edges_of(ring) {
        let [before, after] = [from, to].map(|corner| normal.dot(corner - through));
        if before <= 0.0 {
            kept.push(from);
        }
        if before * after < 0.0 {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
    kept
}

/// The indices of the corners that keep a ring within `tolerance` of its course (Douglas-Peucker).
pub(crate) fn douglas_peucker(ring: &[DVec2], tolerance: f64) -> Vec<usize> {
    let furthest = |from: DVec2| {
        (0..ring.len()).max_by(|&a, &b| ring[a].distance_squared(from).total_cmp(&ring[b].distance_squared(from)))
    };
    // The ends of a long diagonal are true corners, which the ring's own first point need not be.
    let Some(first) = ring.first().and_then(|&start| furthest(start)) else { return Vec::new() };
    let second = furthest(ring[first]).unwrap_or(first);
    let (first, second) = (first.min(second), first.max(second));
    let at = |index: usize| ring[index % ring.len()];
    let (mut kept, mut spans) = (vec![first, second], vec![(first, second), (second, first + ring.len())]);
    while let Some((from, to)) = spans.pop() {
        let offset = |index: usize| (at(index).distance(closest_on_segment(at(index), [at(from), at(to)])), index);
        let worst = (from + 1..to).map(offset).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, index)) = worst.filter(|&(distance, _)| distance > tolerance) {
            kept.push(index % ring.len());
            spans.extend([(from, index), (index, to)]);
        }
    }
    kept.sort_unstable();
    kept
}

/// The corners that `counts` accepts and that occur more than once, each with two polygons that have it.
/// They are sorted by x, then y.
pub(crate) fn shared_corners(polygons: &[Polygon], counts: impl Fn(DVec2) -> bool) -> Vec<(DVec2, [usize; 2])> {
    let mut corners = Vec::new();
    for (index, polygon) in polygons.iter().enumerate() {
        // Adding zero turns -0 into 0, which `total_cmp` would tell apart.
        corners
            .extend(polygon.0.iter().flatten().filter(|&&corner| counts(corner)).map(|&corner| (corner + 0.0, index)));
    }
    corners.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    corners.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| (pair[0].0, [pair[0].1, pair[1].1])).collect()
}

impl Polygon {
    pub fn area(&self) -> f64 {
        self.0.iter().map(|ring| ring_area(ring)).sum()
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.0[0].iter().copied())
    }

    pub fn centroid(&self) -> DVec2 {
        centroid(&self.0)
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        self.0.iter().flat_map(|ring| edges_of(ring))
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.0.iter().filter(|ring| ring_contains(ring, point)).count() % 2 == 1
    }

    /// 0 inside it.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let to_edges = self.edges().map(|edge| point.distance(closest_on_segment(point, edge)));
        if self.contains(point) { 0.0 } else { to_edges.fold(f64::INFINITY, f64::min) }
    }
}
