//! Pictures and animations of a world, made with no display.

mod dirty;
mod film;
mod raster;
#[cfg(test)]
mod tests;

pub(crate) use film::Film;

use crate::draw::{Camera, Canvas, DrawList, DrawOptions, Effects, draw_world};
use crate::sim::World;
use dirty::Region;
use glam::UVec2;
use image::RgbImage;

/// Encoded bytes, or the cause of failure.
pub(crate) type Encoded = Result<Vec<u8>, String>;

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

pub(crate) fn still(world: &World) -> Encoded {
    const SIZE: UVec2 = UVec2::new(1280, 720);
    png(&paint(&draw_list(world, Camera::opening(world, SIZE.as_vec2()), &Effects::default()), SIZE))
}

pub(crate) fn png(image: &RgbImage) -> Encoded {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(bytes.into_inner())
}
