//! A uniform grid for range queries on points.

use super::Rect;
use glam::{DVec2, UVec2};

/// Finds the points within a rectangle. It is a uniform grid with about a cell for each point.
pub(crate) struct PointGrid {
    origin: DVec2,
    cells_per_metre: f64,
    size: UVec2,
    /// Row by row, where each cell's points begin; and then their total.
    starts: Vec<u32>,
    /// Each with its index.
    points: Vec<(DVec2, u32)>,
}

impl PointGrid {
    pub fn new(points: impl Iterator<Item = DVec2>) -> Self {
        let points: Vec<(DVec2, u32)> = points.zip(0..).collect();
        let (bounds, count) = (Rect::around(points.iter().map(|point| point.0)), points.len().max(1) as f64);
        let extent = bounds.size().max(DVec2::ZERO);
        let side = (extent.element_product() / count).sqrt().max(extent.max_element() / count).max(f64::MIN_POSITIVE);
        let size = (extent / side).as_uvec2() + 1;
        let starts = vec![0; size.element_product() as usize + 1];
        let mut grid = Self { origin: bounds.min, cells_per_metre: side.recip(), size, starts, points: Vec::new() };
        // A counting sort.
        for &(point, _) in &points {
            let cell = grid.index_of(grid.cell_at(point));
            grid.starts[cell] += 1;
        }
        for cell in 1..grid.starts.len() {
            grid.starts[cell] += grid.starts[cell - 1];
        }
        grid.points = points.clone();
        for point in points {
            let cell = grid.index_of(grid.cell_at(point.0));
            grid.starts[cell] -= 1;
            grid.points[grid.starts[cell] as usize] = point;
        }
        debug_assert_eq!(grid.starts[0], 0);
        grid
    }

    /// The nearest, for a point outside the grid.
    fn cell_at(&self, point: DVec2) -> UVec2 {
        ((point - self.origin) * self.cells_per_metre).as_uvec2().min(self.size - 1)
    }

    fn index_of(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// `found` is given the index of each point.
    pub fn for_each_within(&self, area: Rect, mut found: impl FnMut(usize)) {
        let (first, last) = (self.cell_at(area.min), self.cell_at(area.max));
        for row in first.y..=last.y {
            let (start, end) = (self.index_of(first.with_y(row)), self.index_of(last.with_y(row)) + 1);
            let in_row = self.points.get(self.starts[start] as usize..self.starts[end] as usize).unwrap_or_default();
            in_row.iter().filter(|(point, _)| area.contains(*point)).for_each(|&(_, index)| found(index as usize));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_trying_every_point_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for (count, spread) in [(0, DVec2::ONE), (1, DVec2::ONE), (200, DVec2::ONE), (50, DVec2::X), (9, DVec2::ZERO)] {
            let mut point = |spread: DVec2| (DVec2::new(random.f64(), random.f64()) - 0.5) * spread;
            let points: Vec<DVec2> = (0..count).map(|_| point(spread)).collect();
            let grid = PointGrid::new(points.iter().copied());
            for _ in 0..100 {
                let (area, mut found) =
                    (Rect::around([point(DVec2::splat(1.5)), point(DVec2::splat(1.5))]), Vec::new());
                grid.for_each_within(area, |index| found.push(index));
                found.sort_unstable();
                assert_eq!(found, (0..count).filter(|&index| area.contains(points[index])).collect::<Vec<_>>());
            }
        }
    }
}
