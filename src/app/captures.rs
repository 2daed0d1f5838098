//! Screenshots and GIF clips. A background thread encodes each, so that play goes on. They are saved in the current
//! folder.

use super::App;
use super::notice::Notice;
use crate::defs::ticks_in;
use crate::load::{write_atomically, write_failure};
use crate::output::EncodeError;
use crate::output::render::{self, GifRecorder};
use image::{DynamicImage, RgbaImage};
use std::path::PathBuf;
use std::thread::JoinHandle;

/// Length of a clip in s, at the speed it is played.
const CLIP_SECONDS: f64 = 5.0;

#[derive(Debug, thiserror::Error)]
enum CaptureError {
    #[error("This world is too large to keep a past to film")]
    NoHistory,
    #[error("The screen could not be read")]
    ScreenUnreadable,
    #[error("The picture could not be made")]
    EncoderPanicked,
    #[error(transparent)]
    Encode(#[from] EncodeError),
    #[error("{}", write_failure(.path, .source))]
    Write { path: PathBuf, source: std::io::Error },
}

/// A thread that returns a file's bytes.
type EncoderThread = JoinHandle<Result<Vec<u8>, CaptureError>>;

#[derive(Default)]
pub(super) struct Captures {
    pub wants_screenshot: bool,
    /// Captures that are being encoded, each with its file's extension.
    running: Vec<(&'static str, EncoderThread)>,
}

impl Captures {
    pub fn is_busy(&self) -> bool {
        self.wants_screenshot || !self.running.is_empty()
    }
}

/// Writes a finished thread's bytes under the first unused name, and returns the path.
fn save(extension: &str, thread: EncoderThread) -> Result<PathBuf, CaptureError> {
    let bytes = thread.join().map_err(|_| CaptureError::EncoderPanicked)??;
    let mut names = (1..).map(|number| PathBuf::from(format!("crumple-{number}.{extension}")));
    let path = names.find(|path| !path.exists()).unwrap_or_default();
    let path = std::path::absolute(&path).unwrap_or(path);
    match write_atomically(&path, &bytes) {
        Ok(()) => Ok(path),
        Err(source) => Err(CaptureError::Write { path, source }),
    }
}

impl App {
    /// Records the last few seconds, by replaying them from the timeline.
    pub(super) fn save_clip(&mut self) {
        let (world, speed) = (self.session.world(), 1.0 / f64::from(self.session.speed.slowdown().min(10)));
        let ticks = ticks_in(CLIP_SECONDS * speed);
        let excerpt =
            self.session.stepper.query(move |timeline| timeline.excerpt(timeline.world.tick.saturating_sub(ticks)));
        let followed =
            if self.driver.camera_follows { self.driver.vehicle(world).or_else(|| world.followed()) } else { None };
        let (camera, followed) = (self.camera, followed.map(|object| object.id));
        let recorder = move || {
            let mut excerpt = excerpt.recv().ok().flatten().ok_or(CaptureError::NoHistory)?;
            (excerpt.world.tick..excerpt.end.saturating_sub(ticks)).for_each(|_| excerpt.step());
            let mut recorder = GifRecorder::with_camera(camera, followed, &excerpt.world, speed);
            while excerpt.world.tick < excerpt.end {
                excerpt.step();
                recorder.observe(&excerpt.world);
            }
            Ok(recorder.finish()?)
        };
        self.captures.running.push(("gif", std::thread::spawn(recorder)));
    }

    /// Takes a requested screenshot and saves finished captures. Call after painting the world and before the panels.
    pub(super) fn poll_captures(&mut self) {
        if std::mem::take(&mut self.captures.wants_screenshot) {
            let screen = macroquad::prelude::get_screen_data();
            let encode = move || {
                let image = RgbaImage::from_raw(screen.width.into(), screen.height.into(), screen.bytes)
                    .ok_or(CaptureError::ScreenUnreadable)?;
                Ok(render::png(&DynamicImage::from(image).flipv().into_rgb8())?)
            };
            self.captures.running.push(("png", std::thread::spawn(encode)));
        }
        if self.captures.running.iter().any(|(extension, _)| *extension == "gif") {
            let notice = if self.is_quitting { "Finishing the clip before quitting…" } else { "Making a clip…" };
            self.session.notify(Notice::info(notice));
        }
        for (extension, thread) in self.captures.running.extract_if(.., |(_, thread)| thread.is_finished()) {
            let notice = match save(extension, thread) {
                Ok(path) => Notice::info(format!("Saved {}", path.display())),
                Err(error) => Notice::error(error),
            };
            if self.is_quitting {
                // The window is closing, so the notice would never be seen.
                eprintln!("{}", notice.text);
            }
            self.session.notify(notice);
        }
    }
}
