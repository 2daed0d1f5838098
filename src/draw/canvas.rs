//! The draw list, and the shapes that fill it. Places are in the world; widths are in points.

use super::skin::Layouts;
use super::{Camera, Color};
use crate::defs::Picture;
use glam::{DVec2, Vec2};
use std::f32::consts::TAU;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Vertex {
    /// On the screen, in points.
    pub position: Vec2,
    pub uv: Vec2,
    pub color: Color,
}

/// Triangles with one picture: one draw call.
#[derive(Default)]
pub(crate) struct Mesh {
    pub picture: Option<Arc<Picture>>,
    /// Whether it is known to hide all that is behind it, so that it needs no blending.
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
}

pub(crate) struct Canvas {
    pub camera: Camera,
    pub list: DrawList,
    /// Emptied meshes. Fresh memory would cost more than filling it does.
    spare: Vec<Mesh>,
    pub(super) layouts: Layouts,
}

impl Canvas {
    pub fn new(camera: Camera) -> Self {
        Self { camera, list: DrawList::default(), spare: Vec::new(), layouts: Layouts::default() }
    }

    /// For the next frame.
    pub fn restart(&mut self, camera: Camera) {
        self.camera = camera;
        self.list.texts.clear();
        self.spare.clear();
        self.layouts.drop_unused();
        for mut mesh in self.list.meshes.drain(..).rev() {
            mesh.vertices.clear();
            mesh.indices.clear();
            self.spare.push(Mesh { picture: None, ..mesh });
        }
    }

    /// The mesh that takes so many more vertices.
    #[inline(always)]
    fn mesh_for(&mut self, picture: Option<&Arc<Picture>>, is_opaque: bool, vertices: usize) -> &mut Mesh {
        let fits = |mesh: &Mesh| {
            mesh.picture.as_ref() == picture
                && mesh.is_opaque == is_opaque
                && mesh.vertices.len() + vertices < Mesh::MAX_VERTICES
        };
        if !self.list.meshes.last().is_some_and(fits) {
            self.list.meshes.push(Mesh {
                picture: picture.cloned(),
                is_opaque,
                ..self.spare.pop().unwrap_or_default()
            });
        }
        let last = self.list.meshes.len() - 1;
        &mut self.list.meshes[last]
    }

    /// A length in the world, in points.
    pub fn points(&self, metres: f64) -> f32 {
        (metres * self.camera.zoom) as f32
    }

    /// A convex polygon of ready vertices.
    pub fn fan(&mut self, picture: Option<&Arc<Picture>>, vertices: &[Vertex]) {
        self.mesh_for(picture, false, vertices.len()).add_fan(vertices);
    }

    /// The same, with no transparency in the picture or the colours. It is worth its own batch for large areas.
    pub fn opaque_fan(&mut self, picture: Option<&Arc<Picture>>, vertices: &[Vertex]) {
        self.mesh_for(picture, true, vertices.len()).add_fan(vertices);
    }

    pub fn screen_polygon<const N: usize>(&mut self, corners: [Vec2; N], color: Color) {
        self.fan(None, &corners.map(|position| Vertex { position, uv: Vec2::ZERO, color }));
    }

    /// It must be convex.
    pub fn polygon<const N: usize>(&mut self, corners: [DVec2; N], color: Color) {
        self.screen_polygon(corners.map(|corner| self.camera.to_screen(corner)), color);
    }

    /// It must be convex.
    pub fn fill(&mut self, corners: &[DVec2], color: Color) {
        let vertex = |&corner: &DVec2| Vertex { position: self.camera.to_screen(corner), uv: Vec2::ZERO, color };
        self.fan(None, &corners.iter().map(vertex).collect::<Vec<_>>());
    }

    #[inline(always)]
    pub fn screen_line(&mut self, [from, to]: [Vec2; 2], width: f32, color: Color) {
        let side = (to - from).perp() * (width / 2.0 / (from.distance(to) + 1e-12));
        let mesh = self.mesh_for(None, false, 4);
        let first = mesh.vertices.len() as u16;
        mesh.vertices.extend_from_slice(&[from - side, to - side, to + side, from + side].map(|position| Vertex {
            position,
            uv: Vec2::ZERO,
            color,
        }));
        mesh.indices.extend_from_slice(&[0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    pub fn line(&mut self, ends: [DVec2; 2], width: f32, color: Color) {
        self.screen_line(ends.map(|end| self.camera.to_screen(end)), width, color);
    }

    fn regular_polygon<const N: usize>(&mut self, center: Vec2, radius: f32, color: Color) {
        let (turn, mut arm) = (Vec2::from_angle(TAU / N as f32), Vec2::X * radius);
        let corners: [Vec2; N] = std::array::from_fn(|_| {
            arm = turn.rotate(arm);
            center + arm
        });
        self.screen_polygon(corners, color);
    }

    pub fn dot(&mut self, center: DVec2, radius: f32, color: Color) {
        let center = self.camera.to_screen(center);
        match radius {
            ..2.0 => self.regular_polygon::<6>(center, radius, color),
            ..7.0 => self.regular_polygon::<12>(center, radius, color),
            _ => self.regular_polygon::<48>(center, radius, color),
        }
    }

    pub fn ring(&mut self, center: DVec2, radius: f32, width: f32, color: Color) {
        const STEPS: usize = 32;
        let center = self.camera.to_screen(center);
        let (inner, outer) = (radius - width / 2.0, radius + width / 2.0);
        for step in 0..STEPS {
            let [a, b] = [step, step + 1].map(|step| Vec2::from_angle(TAU * step as f32 / STEPS as f32));
            self.screen_polygon([a * inner, a * outer, b * outer, b * inner].map(|arm| center + arm), color);
        }
    }

    /// `height` is in m. Text too small to read or too large to fit is left out.
    pub fn text(&mut self, text: &str, center: DVec2, height: f64, color: Color) {
        let height = self.points(height);
        if (5.0..200.0).contains(&height) {
            self.list.texts.push(Text { text: text.to_owned(), center: self.camera.to_screen(center), height, color });
        }
    }
}
