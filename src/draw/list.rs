//! The draw list: batches of triangles, and texts, in screen coordinates.

use super::Color;
use crate::defs::Picture;
use glam::Vec2;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Vertex {
    /// On the screen, in points.
    pub position: Vec2,
    pub uv: Vec2,
    pub color: Color,
}

/// A batch of triangles with one texture: one draw call.
#[derive(Default)]
pub(crate) struct Mesh {
    pub picture: Option<Arc<Picture>>,
    /// Whether it can be drawn without alpha blending.
    pub is_opaque: bool,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
}

impl Mesh {
    /// The window's painter is set up for these sizes; it would drop the rest of a larger mesh.
    pub const MAX_VERTICES: usize = 16_000;
    pub const MAX_INDICES: usize = 48_000;

    pub fn triangles(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| self.vertices[usize::from(index)]))
    }

    fn add_fan(&mut self, vertices: &[Vertex]) {
        let first = self.vertices.len() as u16;
        self.vertices.extend_from_slice(vertices);
        for corner in 2..vertices.len() as u16 {
            self.indices.extend([first, first + corner - 1, first + corner]);
        }
    }
}

#[derive(PartialEq)]
pub(crate) struct Text {
    pub text: String,
    /// On the screen, in points.
    pub center: Vec2,
    pub height: f32,
    pub color: Color,
}

/// Painted in order, texts last.
#[derive(Default)]
pub(crate) struct DrawList {
    pub meshes: Vec<Mesh>,
    pub texts: Vec<Text>,
    /// Emptied meshes, kept because allocating their buffers costs more than filling them.
    pool: Vec<Mesh>,
}

impl DrawList {
    pub(super) fn clear(&mut self) {
        self.texts.clear();
        self.pool.clear();
        for mut mesh in self.meshes.drain(..).rev() {
            mesh.vertices.clear();
            mesh.indices.clear();
            self.pool.push(Mesh { picture: None, ..mesh });
        }
    }

    /// The last mesh if it has this texture and blending and room for `vertices` more, and otherwise a new one.
    #[inline(always)]
    pub(super) fn batch_for(&mut self, picture: Option<&Arc<Picture>>, is_opaque: bool, vertices: usize) -> &mut Mesh {
        let fits = |mesh: &Mesh| {
            mesh.picture.as_ref() == picture
                && mesh.is_opaque == is_opaque
                && mesh.vertices.len() + vertices < Mesh::MAX_VERTICES
        };
        if !self.meshes.last().is_some_and(fits) {
            self.meshes.push(Mesh { picture: picture.cloned(), is_opaque, ..self.pool.pop().unwrap_or_default() });
        }
        let last = self.meshes.len() - 1;
        &mut self.meshes[last]
    }

    /// Adds a convex polygon as a triangle fan.
    #[inline]
    pub(super) fn add_fan(&mut self, picture: Option<&Arc<Picture>>, is_opaque: bool, vertices: &[Vertex]) {
        self.batch_for(picture, is_opaque, vertices.len()).add_fan(vertices);
    }
}
