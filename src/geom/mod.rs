//! Plane geometry with no knowledge of physics or files.

mod rect;
mod segment;
mod sets;
mod sweep;
mod voronoi;

pub(crate) use rect::Rect;
pub(crate) use segment::{distance_to_segment, nearest_on_path, segments_cross, triangle_contains};
pub(crate) use sets::DisjointSets;
pub(crate) use sweep::SweepList;
pub(crate) use voronoi::voronoi_cells;
