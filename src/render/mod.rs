//! Pictures and animations of a world, made with no display.

mod raster;

use crate::defs::TICK;
use crate::draw::{Camera, Canvas, Effects, Look, draw_world};
use crate::sim::{ObjectId, World};
use glam::{UVec2, Vec2};
use image::RgbImage;

/// Encoded bytes, or the cause of failure.
pub(crate) type Encoded = Result<Vec<u8>, String>;

fn paint(world: &World, camera: Camera, effects: &Effects) -> RgbImage {
    let mut canvas = Canvas::new(camera);
    draw_world(&mut canvas, world, Look::default());
    effects.draw(&mut canvas);
    raster::paint(&canvas)
}

pub(crate) fn still(world: &World) -> Encoded {
    png(&paint(world, Camera::opening(world, Vec2::new(1280.0, 720.0)), &Effects::default()))
}

pub(crate) fn png(image: &RgbImage) -> Encoded {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(bytes.into_inner())
}

const FILM_SIZE: UVec2 = UVec2::new(800, 400);
/// s that a frame is shown. GIF counts in hundredths.
const FRAME: f64 = 0.04;

pub(crate) struct Film {
    encoder: Result<gif::Encoder<Vec<u8>>, gif::EncodingError>,
    camera: Camera,
    followed: Option<ObjectId>,
    effects: Effects,
    shown: Option<RgbImage>,
    ticks_per_frame: u64,
}

impl Film {
    /// s of playing time beyond which a film is refused: it would take hundreds of megabytes.
    pub const LONGEST: f64 = 120.0;

    /// Starts with the world as it is. `speed` is simulated seconds per second of film.
    pub fn new(world: &World, speed: f64) -> Self {
        Self::through(
            Camera::opening(world, FILM_SIZE.as_vec2()),
            world.followed().map(|object| object.id),
            world,
            speed,
        )
    }

    /// It shows as much across as `camera` does, and may follow an object.
    pub fn through(camera: Camera, followed: Option<ObjectId>, world: &World, speed: f64) -> Self {
        let mut camera = Camera {
            zoom: camera.zoom * f64::from(FILM_SIZE.x as f32 / camera.size.x),
            size: FILM_SIZE.as_vec2(),
            covered: 0.0,
            ..camera
        };
        if let Some(object) = followed.and_then(|id| world.object(id)) {
            camera.follow(world, object, 0.0, f64::INFINITY);
        }
        let encoder = gif::Encoder::new(Vec::new(), FILM_SIZE.x as u16, FILM_SIZE.y as u16, &[]);
        let encoder = encoder.and_then(|mut encoder| encoder.set_repeat(gif::Repeat::Infinite).map(|()| encoder));
        let ticks_per_frame = (FRAME * speed / TICK).round().max(1.0) as u64;
        let mut film = Self { encoder, camera, followed, effects: Effects::default(), shown: None, ticks_per_frame };
        film.add_frame(world);
        film
    }

    /// Call after each tick.
    pub fn observe(&mut self, world: &mut World) {
        self.effects.follow(world);
        if let Some(object) = self.followed.and_then(|id| world.object(id)) {
            self.camera.follow(world, object, 0.0, TICK);
        }
        if world.tick.is_multiple_of(self.ticks_per_frame) {
            self.add_frame(world);
        }
    }

    /// Pixels that have not changed are left clear, which keeps the file small.
    fn add_frame(&mut self, world: &World) {
        /// Of the colour quantiser, from 1, the best, to 30.
        const QUANTISER_SPEED: i32 = 10;
        let image = paint(world, self.camera, &self.effects);
        let changed = |at: UVec2| self.shown.as_ref().is_none_or(|shown| shown[at.into()] != image[at.into()]);
        let within =
            |min: UVec2, max: UVec2| (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| UVec2::new(x, y)));
        let spots = within(UVec2::ZERO, FILM_SIZE - 1).filter(|&at| changed(at)).map(|at| (at, at));
        let (min, max) = spots.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let pixel = |at: UVec2| {
            let [red, green, blue] = image[at.into()].0;
            if changed(at) { [red, green, blue, 255] } else { [0; 4] }
        };
        let (mut pixels, size): (Vec<u8>, _) = (within(min, max).flat_map(pixel).collect(), max - min + 1);
        let mut frame = gif::Frame::from_rgba_speed(size.x as u16, size.y as u16, &mut pixels, QUANTISER_SPEED);
        (frame.left, frame.top, frame.delay, frame.dispose) =
            (min.x as u16, min.y as u16, (FRAME * 100.0) as u16, gif::DisposalMethod::Keep);
        if let Ok(Err(error)) = self.encoder.as_mut().map(|encoder| encoder.write_frame(&frame)) {
            self.encoder = Err(error);
        }
        self.shown = Some(image);
    }

    pub fn finish(self) -> Encoded {
        self.encoder.map_err(|error| error.to_string())?.into_inner().map_err(|error| error.to_string())
    }
}
