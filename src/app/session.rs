//! The open file: its world and that world's past, its clock, and keeping it up to date with the disk.

use super::clock::Clock;
use crate::defs::{Command, Diagnostics, ObjectDef};
use crate::draw::Effects;
use crate::load::{Request, Watcher};
use crate::sim::World;
use crate::workbench::{Timeline, Tuner};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(super) struct Session {
    pub timeline: Timeline,
    /// The run before, while it is being compared. It keeps step, up to its own end.
    pub ghost: Option<Timeline>,
    pub tuner: Tuner,
    pub clock: Clock,
    pub effects: Effects,
    /// Something to tell the user, whether it is bad, and since when.
    pub news: Option<(String, bool, Instant)>,
    watcher: Watcher,
    /// Where unsaved tuning is kept.
    state_folder: Option<PathBuf>,
    /// Whether the tuning has changed since the world last took it.
    is_stale: bool,
    /// Reading the files for a slider waits until then, so that dragging stays smooth.
    next_reading: Instant,
}

impl Session {
    pub fn new(request: Request, state_folder: Option<PathBuf>) -> Result<Self, Diagnostics> {
        let tuner = Tuner::open(request, state_folder.as_deref())?;
        eprint!("{}", tuner.diagnostics);
        let mut watcher = Watcher::new();
        watcher.watch(tuner.files.clone());
        let news = (tuner.unsaved() > 0).then(|| ("Your unsaved tuning is back".to_owned(), false, Instant::now()));
        let (timeline, (clock, effects)) = (Timeline::new(tuner.scene.clone(), Timeline::BUDGET), Default::default());
        Ok(Self {
            timeline,
            ghost: None,
            tuner,
            clock,
            effects,
            news,
            watcher,
            state_folder,
            is_stale: false,
            next_reading: Instant::now(),
        })
    }

    pub fn world(&self) -> &World {
        &self.timeline.world
    }

    pub fn tell(&mut self, news: Result<String, String>) {
        let is_bad = news.is_err();
        self.news = Some((news.unwrap_or_else(|problem| problem), is_bad, Instant::now()));
    }

    /// Returns whether it opened. If not, the present scene runs on beside the errors.
    pub fn open(&mut self, request: Request) -> bool {
        self.end_gesture();
        match Self::new(request, self.state_folder.clone()) {
            Ok(session) => *self = Self { clock: std::mem::take(&mut self.clock), ..session },
            Err(problems) => {
                eprint!("{problems}");
                self.tuner.diagnostics = problems;
                return false;
            }
        }
        true
    }

    pub fn path(&self) -> &Path {
        &self.tuner.request.path
    }

    pub fn title(&self) -> String {
        let of_file = || self.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.tuner.scene.title.clone().unwrap_or_else(of_file)
    }

    pub fn reset(&mut self) {
        self.take_tuning(true);
        (self.timeline, self.ghost) = (Timeline::new(self.tuner.scene.clone(), Timeline::BUDGET), None);
        self.effects = Effects::default();
    }

    /// Plays what has been done so far again with the present values, beside the old run.
    pub fn rerun(&mut self) {
        self.take_tuning(true);
        if self.world().tick == 0 && self.ghost.is_none() {
            return self.tell(Err("There is nothing to rerun yet".to_owned()));
        }
        self.timeline.branch();
        let Some(again) = self.timeline.again(self.tuner.scene.clone(), &self.tuner.copies) else {
            return self.tell(Err("This run is too long to rerun; press R and start again".to_owned()));
        };
        // A rerun that is cut short is no run to compare with.
        let is_unfinished = self.ghost.is_some() && self.timeline.replaying;
        let old = std::mem::replace(&mut self.timeline, again);
        if !is_unfinished {
            self.ghost = Some(old);
        }
        (self.clock.paused, self.effects) = (false, Effects::default());
        self.seek_ghost();
    }

    /// It pauses there.
    pub fn seek(&mut self, tick: u64) {
        self.timeline.seek(tick);
        (self.clock.paused, self.effects) = (true, Effects::default());
        self.seek_ghost();
    }

    fn seek_ghost(&mut self) {
        let tick = self.world().tick;
        self.ghost.iter_mut().for_each(|ghost| ghost.seek(tick));
    }

    /// After a rewind past a reload, the world has old values.
    fn catch_up_with_files(&mut self) {
        if !Arc::ptr_eq(&self.world().scene, &self.tuner.scene) {
            self.timeline.apply(Command::Reload { scene: self.tuner.scene.clone(), copies: self.tuner.copies.clone() });
        }
    }

    pub fn apply(&mut self, command: Command) {
        self.catch_up_with_files();
        self.timeline.apply(command);
        self.effects.collect(&mut self.timeline.world);
    }

    fn tick(&mut self) {
        self.catch_up_with_files();
        if self.world().tick < self.timeline.end {
            self.timeline.branch();
        }
        self.timeline.step();
        self.effects.follow(&mut self.timeline.world);
        self.seek_ghost();
        if self.timeline.replaying && self.ghost.as_ref().is_none_or(|ghost| self.timeline.end >= ghost.end) {
            (self.timeline.replaying, self.clock.paused) = (false, self.ghost.is_some());
        }
    }

    pub fn step_once(&mut self) {
        self.clock.paused = true;
        self.tick();
    }

    /// `after_each` is called after each tick. Returns how far behind the world to draw, in ticks.
    pub fn advance(&mut self, elapsed: f64, mut after_each: impl FnMut(&World)) -> f32 {
        let mut clock = std::mem::take(&mut self.clock);
        let lag = clock.run(elapsed, || {
            self.tick();
            after_each(self.world());
            !self.clock.paused
        });
        self.clock = clock;
        lag
    }

    /// Reads a file to spawn. From now on it is watched with the scene.
    pub fn load_copy(&mut self, path: &Path) -> Option<ObjectDef> {
        let name = self.world().free_name(&path.file_stem().unwrap_or_default().to_string_lossy());
        let object = self.tuner.add_copy(name, path);
        self.watcher.watch_also(self.tuner.files.clone());
        object
    }

    /// For any change to the tuning. The world takes it in `take_tuning`.
    pub fn tune(&mut self, change: impl FnOnce(&mut Tuner)) {
        change(&mut self.tuner);
        self.is_stale = true;
    }

    /// Gives an object a config, or a slot a part.
    pub fn refit(&mut self, object: &str, key: &str, choice: &str) {
        self.tuner.refit(object, key, choice);
        self.take_files();
        self.catch_up_with_files();
    }

    pub fn end_gesture(&mut self) {
        if let Err(problem) = self.tuner.end_gesture() {
            self.tell(Err(problem));
        }
    }

    /// Unless it is `urgent`, it may wait for a later call.
    pub fn take_tuning(&mut self, urgent: bool) {
        let start = Instant::now();
        if self.is_stale && (urgent || start >= self.next_reading) {
            self.is_stale = false;
            self.tuner.refresh();
            self.take_files();
            self.next_reading = Instant::now() + (2 * start.elapsed()).min(Duration::from_secs(1));
        }
    }

    /// After the tuner has read or written files. While looking at the past, the world waits.
    pub fn take_files(&mut self) {
        // A failed load stops early, so the files that it did not reach must stay watched.
        if self.tuner.diagnostics.has_errors() {
            self.watcher.watch_also(self.tuner.files.clone());
        } else {
            self.watcher.watch(self.tuner.files.clone());
        }
        if self.world().tick == self.timeline.end {
            self.catch_up_with_files();
        }
    }

    pub fn reload_saved_files(&mut self) {
        let saved = self.watcher.saved_files();
        if saved.is_empty() {
            return;
        }
        let is_good = self.tuner.reload();
        self.take_files();
        eprint!("{}", self.tuner.diagnostics);
        for path in saved.into_iter().filter(|_| is_good) {
            eprintln!("reloaded {}", path.display());
            self.tell(Ok(format!("Reloaded {}", path.file_name().unwrap_or_default().display())));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_spawned_by_hand_reload_with_their_file() {
        let folder = tempfile::tempdir().unwrap();
        let (scene, part) = (folder.path().join("scene.json"), folder.path().join("part.jbeam"));
        let save = |mass: u32| {
            std::fs::write(&part, format!(r#"nodeWeight: {mass} nodes: [["id" "posX" "posY"] ["a" 0 0]]"#)).unwrap()
        };
        std::fs::write(&scene, "objects: []").unwrap();
        save(1);
        let mut session = Session::new(Request::new(scene), None).unwrap();
        for _ in 0..2 {
            let copy = session.load_copy(&part).unwrap();
            session.apply(Command::Spawn(Arc::new(copy)));
        }
        save(7);
        for _ in 0..2_000 {
            session.reload_saved_files();
            if session.news.is_some() {
                break;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        let masses: Vec<f64> =
            session.world().objects.iter().map(|object| session.world().bulk_of(object).mass).collect();
        assert_eq!(masses, [7.0, 7.0]);
    }
}
