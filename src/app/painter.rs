//! Paints a draw list in the window.

use crate::defs::Picture;
use crate::draw::DrawList;
use egui_macroquad::egui;
use macroquad::miniquad::{FilterMode, MipmapFilterMode, TextureWrap};
use macroquad::prelude::{
    BLACK, Mesh, Texture2D, Vec4, Vertex, clear_background, draw_mesh, get_internal_gl, vec2, vec3,
};
use std::collections::HashMap;
use std::sync::{Arc, Weak};

#[derive(Default)]
pub(super) struct Painter {
    /// By fingerprint. A texture goes when its picture does.
    textures: HashMap<u64, (Weak<Picture>, Texture2D)>,
}

fn upload(picture: &Picture) -> Texture2D {
    let texture = Texture2D::from_rgba8(picture.width as u16, picture.height as u16, picture.pixels.as_flattened());
    let (id, wrap) =
        (texture.raw_miniquad_id(), if picture.repeats { TextureWrap::Repeat } else { TextureWrap::Clamp });
    // SAFETY: this is the window's thread, and no other reference to the context is alive.
    let context = unsafe { get_internal_gl() }.quad_context;
    context.texture_set_wrap(id, wrap, wrap);
    context.texture_generate_mipmaps(id);
    context.texture_set_min_filter(id, FilterMode::Linear, MipmapFilterMode::Linear);
    context.texture_set_mag_filter(id, if picture.crisp { FilterMode::Nearest } else { FilterMode::Linear });
    texture
}

pub(super) fn egui_color([red, green, blue, alpha]: crate::draw::Color) -> egui::Color32 {
    egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

impl Painter {
    pub fn paint(&mut self, list: &DrawList, context: &egui::Context) {
        clear_background(BLACK);
        self.textures.retain(|_, (picture, _)| picture.strong_count() > 0);
        let mut converted = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        for mesh in &list.meshes {
            converted.vertices.clear();
            converted.vertices.extend(mesh.vertices.iter().map(|vertex| Vertex {
                position: vec3(vertex.position.x, vertex.position.y, 0.0),
                uv: vec2(vertex.uv.x, vertex.uv.y),
                color: vertex.color,
                normal: Vec4::ZERO,
            }));
            converted.indices.clone_from(&mesh.indices);
            converted.texture = mesh.picture.as_ref().map(|picture| {
                self.textures
                    .entry(picture.fingerprint)
                    .or_insert_with(|| (Arc::downgrade(picture), upload(picture)))
                    .1
                    .clone()
            });
            draw_mesh(&converted);
        }
        let painter = context.layer_painter(egui::LayerId::background());
        for text in &list.texts {
            // Whole sizes only: egui keeps glyphs for each size that it has seen.
            let font = egui::FontId::proportional(text.height.round());
            painter.text(
                egui::pos2(text.center.x, text.center.y),
                egui::Align2::CENTER_CENTER,
                &text.text,
                font,
                egui_color(text.color),
            );
        }
    }
}
