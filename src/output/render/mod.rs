//! Pictures and animations of a world, made with no display.

mod dirty;
mod gif_recorder;
mod palette;
mod raster;
#[cfg(test)]
mod tests;

pub(crate) use gif_recorder::GifRecorder;

use super::EncodeError;
use crate::draw::{Camera, Canvas, DrawList, DrawOptions, Effects, draw_world};
use crate::sim::World;
use dirty::Region;
use glam::UVec2;
use image::RgbImage;

fn draw_list(world: &World, camera: Camera, effects: &Effects) -> DrawList {
    let mut canvas = Canvas::new(camera);
    draw_world(&mut canvas, world, DrawOptions::default());
    effects.draw(&mut canvas);
    canvas.list
}

fn paint(list: &DrawList, size: UVec2) -> RgbImage {
    let mut image = RgbImage::new(size.x, size.y);
    raster::paint(&mut image, list, Region::whole(size));
    image
}

pub(crate) fn still(world: &World) -> Result<Vec<u8>, EncodeError> {
    const SIZE: UVec2 = UVec2::new(1280, 720);
    png(&paint(&draw_list(world, Camera::initial(world, SIZE.as_vec2()), &Effects::default()), SIZE))
}

pub(crate) fn png(image: &RgbImage) -> Result<Vec<u8>, EncodeError> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png)?;
    Ok(bytes.into_inner())
}
