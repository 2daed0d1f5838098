//! A picture bound to nodes.

use super::{IgnoredInEq, Picture};
use crate::geom::Rect;
use glam::{DVec2, Vec2};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// Places are in the file's own side view, in m.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkinDef {
    pub picture: Arc<Picture>,
    /// Where the picture lies.
    pub area: Rect,
    pub cells: Vec<SkinCell>,
    /// The cell of each of its nodes. Nodes at one place in side view share a cell.
    pub cell_of: BTreeMap<usize, usize>,
    pub vertices: Vec<SkinCorner>,
    /// They cover the art exactly once. Those that would be fully transparent are left out.
    pub triangles: Vec<SkinTriangle>,
    /// Made when first needed, which for most skins is never.
    pub mask: IgnoredInEq<OnceLock<Arc<Picture>>>,
}

/// A node's Voronoi cell: the part of the picture that is nearer to it than to any other node.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkinCell {
    pub node: usize,
    /// The node's place.
    pub site: DVec2,
    /// The cells that it touches.
    pub neighbours: Vec<usize>,
}

/// A vertex of the mesh.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkinCorner {
    pub rest_position: DVec2,
    /// Every cell that meets here, in order.
    pub cells: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkinTriangle {
    /// The cell that it lies in.
    pub cell: usize,
    /// Counter-clockwise.
    pub vertices: [usize; 3],
}

impl SkinDef {
    pub fn new(picture: Arc<Picture>, area: Rect) -> Self {
        let (cells, vertices, triangles) = Default::default();
        Self { picture, area, cells, cell_of: BTreeMap::new(), vertices, triangles, mask: IgnoredInEq::default() }
    }

    pub fn add_triangle(&mut self, cell: usize, vertices: [usize; 3]) {
        debug_assert!(cell < self.cells.len() && vertices.iter().all(|&vertex| vertex < self.vertices.len()));
        self.triangles.push(SkinTriangle { cell, vertices });
    }

    pub fn uv(&self, place: DVec2) -> Vec2 {
        (DVec2::new(place.x - self.area.min.x, self.area.max.y - place.y) / self.area.size()).as_vec2()
    }

    pub fn corners_of(&self, triangle: usize) -> [DVec2; 3] {
        self.triangles[triangle].vertices.map(|vertex| self.vertices[vertex].rest_position)
    }

    /// White, with the picture's alpha. What is painted through it shows only where there is art.
    pub fn mask(&self) -> &Arc<Picture> {
        self.mask.0.get_or_init(|| {
            let Picture { width, height, nearest_filter, .. } = *self.picture;
            let pixels = self.picture.pixels.iter().map(|pixel| [255, 255, 255, pixel[3]]).collect();
            let mask = Picture::new(width, height, pixels, false);
            Arc::new(Picture { nearest_filter, fingerprint: mask.fingerprint ^ u64::from(nearest_filter), ..mask })
        })
    }
}
