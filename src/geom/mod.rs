//! Plane geometry with no knowledge of physics or files.

mod rect;
mod segment;
mod sets;
mod sweep;

pub(crate) use rect::Rect;
pub(crate) use segment::{distance_to_segment, segments_cross, triangle_contains};
pub(crate) use sets::DisjointSets;
pub(crate) use sweep::SweepList;
