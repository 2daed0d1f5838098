//! Overlap queries on bounding boxes.

use super::Rect;

/// Sort and sweep along x, for finding the rectangles that overlap a query.
#[derive(Default)]
pub(crate) struct SweepList {
    /// Each with its index, and the furthest right that it or any before it reaches.
    sorted: Vec<(Rect, usize, f64)>,
}

impl SweepList {
    pub fn of(rects: impl Iterator<Item = Rect>) -> Self {
        let mut list = Self::default();
        list.refill(rects.enumerate());
        list
    }

    pub fn refill(&mut self, rects: impl Iterator<Item = (usize, Rect)>) {
        self.sorted.clear();
        self.sorted.extend(rects.map(|(index, rect)| (rect, index, 0.0)));
        self.sorted.sort_unstable_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x).then(a.1.cmp(&b.1)));
        let mut furthest = f64::NEG_INFINITY;
        for (rect, _, reach) in &mut self.sorted {
            furthest = furthest.max(rect.max.x);
            *reach = furthest;
        }
    }

    pub fn overlapping(&self, area: Rect) -> impl Iterator<Item = usize> {
        /// Up to this many, a linear scan beats a binary search.
        const FEW: usize = 12;
        let first =
            if self.sorted.len() > FEW { self.sorted.partition_point(|&(_, _, reach)| reach < area.min.x) } else { 0 };
        let in_columns = self.sorted[first..].iter().take_while(move |(rect, ..)| rect.min.x <= area.max.x);
        in_columns.filter(move |(rect, ..)| rect.overlaps(&area)).map(|&(_, index, _)| index)
    }
}
