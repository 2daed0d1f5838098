//! Occlusion culling for the backdrop. Without a GPU, fill rate is most of a frame's cost, so the backdrop skips what
//! the ground and the nearer hills would cover.

use glam::Vec2;
use std::ops::RangeInclusive;

const COLUMNS: usize = 64;

#[derive(Clone)]
pub(super) struct OcclusionHorizon {
    /// For each column of the screen, the y in points below which all of it is hidden.
    tops: [f32; COLUMNS],
    /// Points.
    column_width: f32,
}

impl OcclusionHorizon {
    /// With nothing hidden. `size` is the screen's.
    pub fn new(size: Vec2) -> Self {
        Self { tops: [size.y; COLUMNS], column_width: size.x / COLUMNS as f32 }
    }

    fn columns(&self, left: f32, right: f32) -> RangeInclusive<usize> {
        let [first, last] = [left, right].map(|x| ((x / self.column_width) as usize).min(COLUMNS - 1));
        first..=last
    }

    /// Adds an occluder: everything below a polyline. Its edges run from left to right with no gap in x.
    pub fn add(&mut self, edges: impl Iterator<Item = [Vec2; 2]>) {
        let (mut lowest, mut start, mut end) = ([f32::NEG_INFINITY; COLUMNS], f32::INFINITY, f32::NEG_INFINITY);
        for [left, right] in edges {
            (start, end) = (start.min(left.x), end.max(right.x));
            for column in self.columns(left.x, right.x) {
                lowest[column] = lowest[column].max(left.y).max(right.y);
            }
        }
        for (column, (top, lowest)) in self.tops.iter_mut().zip(lowest).enumerate() {
            if start <= column as f32 * self.column_width && (column + 1) as f32 * self.column_width <= end {
                *top = top.min(lowest);
            }
        }
    }

    /// The y below which everything from `left` to `right` is occluded, with a margin for rounding.
    pub fn occluded_below(&self, left: f32, right: f32) -> f32 {
        self.columns(left, right).map(|column| self.tops[column]).fold(0.0, f32::max) + 1.0
    }
}
