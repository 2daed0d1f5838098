//! The ground, as nodes see it. Rapier has a collider of the same outline for its own bodies.

use crate::defs::{Friction, TerrainDef};
use crate::geom::{Rect, distance_to_segment};
use glam::DVec2;
use std::ops::Range;

/// m that a ground's two ends reach down below its lowest point.
const DEPTH: f64 = 1_000.0;

pub(crate) struct Ground {
    /// Up its left end, along its top and down its right end, so that air is on the left.
    pub outline: Vec<DVec2>,
    pub friction: Friction,
}

impl Ground {
    pub fn new(def: &TerrainDef) -> Self {
        let bounds = Rect::around(def.points.iter().copied());
        let foot = |x| DVec2::new(x, bounds.min.y - DEPTH);
        let outline =
            [foot(bounds.min.x)].into_iter().chain(def.points.iter().copied()).chain([foot(bounds.max.x)]).collect();
        Self { outline, friction: def.friction }
    }

    pub fn edge(&self, index: usize) -> [DVec2; 2] {
        [self.outline[index], self.outline[index + 1]]
    }

    /// Positive at a hollow, negative at a peak.
    pub fn concavity_at(&self, vertex: usize) -> f64 {
        match self.outline.get(vertex.wrapping_sub(1)..vertex + 2) {
            Some(&[before, at, after]) => (at - before).perp_dot(after - at),
            _ => 0.0,
        }
    }

    /// The edges that share any x with `area`.
    pub fn edges_under(&self, area: Rect) -> Range<usize> {
        let first = self.outline.partition_point(|point| point.x < area.min.x).saturating_sub(1);
        let end = self.outline.partition_point(|point| point.x <= area.max.x).min(self.outline.len() - 1);
        first..end.max(first)
    }

    /// Whether any of it could be within `area`.
    pub fn may_overlap(&self, area: Rect) -> bool {
        self.edges_under(area).any(|index| self.edge(index).iter().any(|end| end.y >= area.min.y))
    }

    /// The highest y of its top at `x`.
    pub fn height_at(&self, x: f64) -> Option<f64> {
        let height =
            |[a, b]: [DVec2; 2]| if b.x > a.x { a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x) } else { a.y.max(b.y) };
        self.edges_under(Rect::around([DVec2::new(x, 0.0)])).map(|index| height(self.edge(index))).reduce(f64::max)
    }

    /// The nearest edge, if the point is buried deeper than `tolerance`.
    pub fn nearest_exit_edge(&self, point: DVec2, tolerance: f64) -> Option<usize> {
        let depth = self.height_at(point.x).map(|height| height - point.y).filter(|&depth| depth > tolerance)?;
        let distance = |&index: &usize| distance_to_segment(point, self.edge(index));
        self.edges_under(Rect::around([point]).grown(depth.abs())).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
