//! Screenshots and clips. They are written to the current folder by another thread, so that play goes on.

use super::App;
use crate::defs::ticks_in;
use crate::load::{write_atomically, write_failure};
use crate::output::render::{self, Encoded, Film};
use image::{DynamicImage, RgbaImage};
use std::path::PathBuf;
use std::thread::JoinHandle;

/// Simulated s that a clip goes back.
const CLIP_SECONDS: f64 = 5.0;

#[derive(Default)]
pub(super) struct Captures {
    pub wants_screenshot: bool,
    /// Each with its file's extension.
    running: Vec<(&'static str, JoinHandle<Encoded>)>,
}

impl Captures {
    pub fn is_busy(&self) -> bool {
        self.wants_screenshot || !self.running.is_empty()
    }
}

/// The error is a message, and so is the result.
fn save(extension: &str, encoded: Encoded) -> Result<String, String> {
    let mut names = (1..).map(|number| PathBuf::from(format!("crumple-{number}.{extension}")));
    let path = names.find(|path| !path.exists()).unwrap_or_default();
    let path = std::path::absolute(&path).unwrap_or(path);
    write_atomically(&path, &encoded?).map_err(|error| write_failure(&path, &error))?;
    Ok(format!("Saved {}", path.display()))
}

impl App {
    /// Of the latest seconds, which it plays again from the timeline.
    pub(super) fn save_clip(&mut self) {
        let (world, speed) = (self.session.world(), 1.0 / f64::from(self.session.speed.slowdown().min(10)));
        let ticks = ticks_in(CLIP_SECONDS * speed);
        let excerpt =
            self.session.stepper.query(move |timeline| timeline.excerpt(timeline.world.tick.saturating_sub(ticks)));
        let followed = self.driver.vehicle(world).or_else(|| world.followed()).filter(|_| self.driver.camera_follows);
        let (camera, followed) = (self.camera, followed.map(|object| object.id));
        let film = move || {
            let mut excerpt = excerpt.recv().ok().flatten().ok_or("This world is too large to keep a past to film")?;
            (excerpt.world.tick..excerpt.end.saturating_sub(ticks)).for_each(|_| excerpt.step());
            let mut film = Film::through(camera, followed, &excerpt.world, speed);
            while excerpt.world.tick < excerpt.end {
                excerpt.step();
                film.observe(&excerpt.world);
            }
            film.finish()
        };
        self.captures.running.push(("gif", std::thread::spawn(film)));
    }

    /// Call once the world is painted, and before the panels are.
    pub(super) fn attend_to_captures(&mut self) {
        if std::mem::take(&mut self.captures.wants_screenshot) {
            let screen = macroquad::prelude::get_screen_data();
            let encode = move || {
                let image = RgbaImage::from_raw(screen.width.into(), screen.height.into(), screen.bytes)
                    .ok_or("The screen could not be read")?;
                render::png(&DynamicImage::from(image).flipv().into_rgb8())
            };
            self.captures.running.push(("png", std::thread::spawn(encode)));
        }
        if self.captures.running.iter().any(|(extension, _)| *extension == "gif") {
            let notice = if self.is_quitting { "Finishing the clip before quitting…" } else { "Making a clip…" };
            self.session.tell(Ok(notice.to_owned()));
        }
        for (extension, thread) in self.captures.running.extract_if(.., |(_, thread)| thread.is_finished()) {
            let news =
                save(extension, thread.join().unwrap_or_else(|_| Err("The picture could not be made".to_owned())));
            if self.is_quitting {
                // No one would see a notice.
                eprintln!("{}", news.as_ref().unwrap_or_else(|problem| problem));
            }
            self.session.tell(news);
        }
    }
}
