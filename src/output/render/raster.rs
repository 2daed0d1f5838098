//! A software scanline rasteriser for draw lists.
//!
//! Triangles are filled without anti-aliasing at twice the size and then averaged, because
//! anti-aliased triangles show seams where they meet.

use super::dirty::Region;
use crate::draw::{DrawList, Mesh, Text, Vertex};
use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{DVec2, Vec3, Vec4};
use image::RgbImage;
use rayon::prelude::*;

const SUPERSAMPLING: usize = 2;
/// Rows of samples that one thread paints at a time.
const BAND: usize = 64;

/// Repaints one region of `image`. A pixel gets the same colour whichever region contains it.
pub(super) fn paint(image: &mut RgbImage, list: &DrawList, region: Region) {
    debug_assert!(region.min.cmplt(region.max).all(), "a region is never empty");
    debug_assert!(region.max.x <= image.width() && region.max.y <= image.height());
    let ([left, top], [row_length, rows]) =
        [region.min, region.size()].map(|pixels| pixels.to_array().map(|count| count as usize * SUPERSAMPLING)).into();
    let mut samples = vec![Vec3::ZERO; row_length * rows];
    samples.par_chunks_mut(row_length * BAND).enumerate().for_each(|(index, samples)| {
        let mut band = Band { samples, row_length, left, top: top + index * BAND };
        for mesh in &list.meshes {
            mesh.triangles().for_each(|triangle| band.fill(mesh, triangle));
        }
    });
    for pixel in region.pixels() {
        let [x, y] = (pixel - region.min).to_array().map(|offset| offset as usize * SUPERSAMPLING);
        let rows = samples[y * row_length..].chunks(row_length).take(SUPERSAMPLING);
        let sum: Vec3 = rows.flat_map(|row| &row[x..][..SUPERSAMPLING]).sum();
        let mean = (sum * 255.0 / (SUPERSAMPLING * SUPERSAMPLING) as f32).round();
        image[pixel.into()] = image::Rgb(mean.to_array().map(|channel| channel as u8));
    }
    if let Ok(font) = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT) {
        list.texts.iter().for_each(|text| draw_text(image, region, &font, text));
    }
}

struct Band<'a> {
    samples: &'a mut [Vec3],
    row_length: usize,
    /// The position of its first sample in the whole image.
    left: usize,
    top: usize,
}

impl Band<'_> {
    fn fill(&mut self, mesh: &Mesh, mut vertices: [Vertex; 3]) {
        vertices.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
        // Shifted so that samples lie at whole coordinates.
        let [a, b, c] = vertices.map(|vertex| vertex.position.as_dvec2() * SUPERSAMPLING as f64 - 0.5);
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return;
        }
        let colors = vertices.map(|vertex| Vec4::from(vertex.color.map(f32::from)) / 255.0);
        let is_flat = mesh.picture.is_none() && colors[0] == colors[1] && colors[0] == colors[2];
        let bottom = self.top + self.samples.len() / self.row_length;
        for y in (a.y.ceil() as usize).max(self.top)..(c.y.ceil() as usize).min(bottom) {
            // An edge gives the same x to both triangles that share it, so each sample is filled once.
            let x_on = |from: DVec2, to: DVec2| from.x + (to.x - from.x) * (y as f64 - from.y) / (to.y - from.y);
            let (long, short) = (x_on(a, c), if (y as f64) < b.y { x_on(a, b) } else { x_on(b, c) });
            let (start, end) = (long.min(short).ceil() as usize, long.max(short).ceil() as usize);
            for x in start.max(self.left)..end.min(self.left + self.row_length) {
                let color = if is_flat {
                    colors[0]
                } else {
                    let offset = DVec2::new(x as f64, y as f64) - a;
                    let (toward_b, toward_c) =
                        ((offset.perp_dot(c - a) / area) as f32, ((b - a).perp_dot(offset) / area) as f32);
                    let tint = colors[0] + (colors[1] - colors[0]) * toward_b + (colors[2] - colors[0]) * toward_c;
                    let uv = vertices[0].uv
                        + (vertices[1].uv - vertices[0].uv) * toward_b
                        + (vertices[2].uv - vertices[0].uv) * toward_c;
                    mesh.picture.as_ref().map_or(tint, |picture| picture.sample(uv) * tint)
                };
                let sample = &mut self.samples[(y - self.top) * self.row_length + x - self.left];
                *sample = sample.lerp(color.truncate(), color.w);
            }
        }
    }
}

fn draw_text(image: &mut RgbImage, region: Region, font: &FontRef, text: &Text) {
    let font = font.as_scaled(text.height * 1.12);
    let line_count = text.text.lines().count() as f32;
    for (row, line) in text.text.lines().enumerate() {
        let width: f32 = line.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum();
        let mut pen = ab_glyph::point(
            text.center.x - width / 2.0,
            text.center.y + (row as f32 - line_count / 2.0) * font.height() + font.ascent(),
        );
        for letter in line.chars() {
            let glyph = font.glyph_id(letter).with_scale_and_position(font.scale, pen);
            pen.x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (x, y) =
                    (u32::try_from(corner.x as i64 + i64::from(x)), u32::try_from(corner.y as i64 + i64::from(y)));
                if let (Ok(x), Ok(y)) = (x, y)
                    && region.contains((x, y).into())
                {
                    for (channel, ink) in image[(x, y)].0.iter_mut().zip(text.color) {
                        *channel = (f32::from(*channel)
                            + (f32::from(ink) - f32::from(*channel)) * coverage.min(1.0).sqrt())
                            as u8;
                    }
                }
            });
        }
    }
}
