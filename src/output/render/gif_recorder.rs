//! An animated GIF of a world as it runs.

use super::dirty::{Region, dirty_region, looks_the_same};
use super::palette::{TRANSPARENT, quantise};
use super::{draw_list, paint, raster};
use crate::defs::TICK;
use crate::draw::{Camera, DrawList, Effects};
use crate::output::EncodeError;
use crate::sim::{ObjectId, World};
use glam::UVec2;
use image::RgbImage;

const GIF_SIZE: UVec2 = UVec2::new(800, 400);
/// s that a frame is shown. GIF counts in hundredths.
const FRAME_TIME: f64 = 0.04;

pub(crate) struct GifRecorder {
    encoder: Result<gif::Encoder<Vec<u8>>, gif::EncodingError>,
    camera: Camera,
    followed: Option<ObjectId>,
    effects: Effects,
    /// The latest frame, and the list that it was painted from.
    last_frame: Option<(RgbImage, DrawList)>,
    ticks_per_frame: u64,
}

impl GifRecorder {
    /// The longest playing time, in s. More would take hundreds of megabytes.
    pub const MAX_DURATION: f64 = 120.0;

    /// The first frame is the world as it is now. `speed` is simulated s per second of animation.
    pub fn new(world: &World, speed: f64) -> Self {
        Self::with_camera(
            Camera::initial(world, GIF_SIZE.as_vec2()),
            world.followed().map(|object| object.id),
            world,
            speed,
        )
    }

    /// Covers the same width of the world as `camera`, and may follow an object.
    pub fn with_camera(camera: Camera, followed: Option<ObjectId>, world: &World, speed: f64) -> Self {
        let mut camera = Camera {
            zoom: camera.zoom * f64::from(GIF_SIZE.x as f32 / camera.size.x),
            size: GIF_SIZE.as_vec2(),
            right_inset: 0.0,
            ..camera
        };
        if let Some(object) = followed.and_then(|id| world.object(id)) {
            camera.follow(world, object, 0.0, f64::INFINITY);
        }
        let encoder = gif::Encoder::new(Vec::new(), GIF_SIZE.x as u16, GIF_SIZE.y as u16, &[]);
        let encoder = encoder.and_then(|mut encoder| encoder.set_repeat(gif::Repeat::Infinite).map(|()| encoder));
        let ticks_per_frame = (FRAME_TIME * speed / TICK).round().max(1.0) as u64;
        let mut recorder =
            Self { encoder, camera, followed, effects: Effects::starting_at(world), last_frame: None, ticks_per_frame };
        recorder.add_frame(world);
        recorder
    }

    /// Call after each tick.
    pub fn observe(&mut self, world: &World) {
        self.effects.step(world);
        if let Some(object) = self.followed.and_then(|id| world.object(id)) {
            self.camera.follow(world, object, 0.0, TICK);
        }
        if world.tick.is_multiple_of(self.ticks_per_frame) {
            self.add_frame(world);
        }
    }

    /// Only what has changed is painted and stored, so a world at rest costs next to nothing.
    fn add_frame(&mut self, world: &World) {
        /// In pixels. A smoothed camera never quite stops, so it is snapped to a grid to keep still frames identical.
        const CAMERA_STEP: f64 = 0.125;
        let step = CAMERA_STEP / self.camera.zoom;
        let camera = Camera { center: (self.camera.center / step).round() * step, ..self.camera };
        let list = draw_list(world, camera, &self.effects);
        let (image, list, mut frame) = match self.last_frame.take() {
            None => {
                let image = paint(&list, GIF_SIZE);
                let frame = encode(&image, Region::whole(GIF_SIZE), |_| true);
                (image, list, frame)
            }
            // The old list is kept, so that a slow drift is painted once it has added up.
            Some((image, old_list)) if looks_the_same(&old_list, &list) => (image, old_list, unchanged_frame()),
            Some((mut image, old_list)) => {
                let region = dirty_region(&old_list, &list, GIF_SIZE);
                let frame =
                    region.and_then(|region| repaint(&mut image, &list, region)).unwrap_or_else(unchanged_frame);
                (image, list, frame)
            }
        };
        (frame.delay, frame.dispose) = ((FRAME_TIME * 100.0) as u16, gif::DisposalMethod::Keep);
        if let Ok(Err(error)) = self.encoder.as_mut().map(|encoder| encoder.write_frame(&frame)) {
            self.encoder = Err(error);
        }
        self.last_frame = Some((image, list));
    }

    pub fn finish(self) -> Result<Vec<u8>, EncodeError> {
        Ok(self.encoder?.into_inner()?)
    }
}

/// Returns a frame of the pixels that have changed, if any has.
fn repaint(image: &mut RgbImage, list: &DrawList, region: Region) -> Option<gif::Frame<'static>> {
    let before = image.clone();
    raster::paint(image, list, region);
    let has_changed = |at: UVec2| before[at.into()] != image[at.into()];
    let spots = region.pixels().filter(|&at| has_changed(at)).map(|at| (at, at + 1));
    let (min, max) = spots.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(encode(image, Region { min, max }, has_changed))
}

/// Pixels that `is_wanted` rejects are transparent, which keeps the file small.
fn encode(image: &RgbImage, region: Region, is_wanted: impl Fn(UVec2) -> bool) -> gif::Frame<'static> {
    let wanted: Vec<[u8; 3]> = region.pixels().filter(|&at| is_wanted(at)).map(|at| image[at.into()].0).collect();
    let (palette, indices) = quantise(&wanted);
    let (mut indices, size) = (indices.into_iter(), region.size());
    let index = |at: UVec2| if is_wanted(at) { indices.next().unwrap_or(TRANSPARENT) } else { TRANSPARENT };
    let pixels: Vec<u8> = region.pixels().map(index).collect();
    let frame = gif::Frame::from_palette_pixels(size.x as u16, size.y as u16, pixels, palette, Some(TRANSPARENT));
    gif::Frame { left: region.min.x as u16, top: region.min.y as u16, ..frame }
}

/// A single transparent pixel, which holds the image for another frame.
fn unchanged_frame() -> gif::Frame<'static> {
    gif::Frame::from_palette_pixels(1, 1, [0], [0; 6], Some(0))
}
