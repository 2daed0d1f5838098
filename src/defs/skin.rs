//! A picture bound to nodes.

use super::Picture;
use glam::{DVec2, Vec2};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkinDef {
    pub picture: Arc<Picture>,
    /// They cover the picture exactly once.
    pub cells: Vec<SkinCell>,
}

/// The part of the picture that is nearer to one node than to any other. Tears run between cells.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkinCell {
    pub node: usize,
    /// The node's place in the unbent picture; the other places here are in the same frame.
    pub site: DVec2,
    pub uv: Vec2,
    /// Whether the node lies on the picture. If not, it cannot be a vertex of the cell.
    pub holds_site: bool,
    /// Convex, counter-clockwise.
    pub corners: Vec<SkinCorner>,
    /// The cells that it touches.
    pub neighbours: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkinCorner {
    pub place: DVec2,
    pub uv: Vec2,
    /// Every cell that meets here, in order.
    pub cells: Vec<usize>,
}
