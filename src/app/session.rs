//! The open file: its world, its clock, and keeping it up to date with the disk.

use super::clock::Clock;
use crate::defs::{Command, Diagnostics, ObjectDef};
use crate::draw::Effects;
use crate::load::{self, Request, Watcher};
use crate::sim::World;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub(super) struct Session {
    pub world: World,
    pub clock: Clock,
    pub effects: Effects,
    /// Warnings about what is running, or errors in what could not be loaded.
    pub diagnostics: Diagnostics,
    /// The file of the latest good reload, and when that was.
    pub reloaded: Option<(PathBuf, Instant)>,
    request: Request,
    watcher: Watcher,
}

impl Session {
    pub fn new(request: Request) -> Result<Self, Diagnostics> {
        let loaded = load::load(&request);
        let Some(scene) = loaded.scene else { return Err(loaded.diagnostics) };
        eprint!("{}", loaded.diagnostics);
        let mut watcher = Watcher::new();
        watcher.watch(loaded.files);
        let (clock, effects) = Default::default();
        Ok(Self {
            world: World::new(scene),
            clock,
            effects,
            diagnostics: loaded.diagnostics,
            reloaded: None,
            request,
            watcher,
        })
    }

    /// Returns whether it opened. If not, the present scene runs on beside the errors.
    pub fn open(&mut self, request: Request) -> bool {
        match Self::new(request) {
            Ok(session) => *self = Self { clock: std::mem::take(&mut self.clock), ..session },
            Err(problems) => self.refuse(problems),
        }
        !self.diagnostics.has_errors()
    }

    fn refuse(&mut self, problems: Diagnostics) {
        eprint!("{problems}");
        self.diagnostics = problems;
    }

    pub fn path(&self) -> &Path {
        &self.request.path
    }

    pub fn title(&self) -> String {
        self.world
            .scene
            .title
            .clone()
            .unwrap_or_else(|| self.path().file_name().unwrap_or_default().to_string_lossy().into_owned())
    }

    pub fn reset(&mut self) {
        self.world = World::new(self.world.scene.clone());
        self.effects = Effects::default();
        self.request.copies.clear();
    }

    pub fn apply(&mut self, command: Command) {
        self.world.apply(&command);
        self.effects.collect(&mut self.world);
    }

    pub fn step_once(&mut self) {
        self.clock.paused = true;
        tick(&mut self.world, &mut self.effects);
    }

    /// Returns how far behind the world to draw, in ticks.
    pub fn advance(&mut self, elapsed: f64) -> f32 {
        self.clock.run(elapsed, || tick(&mut self.world, &mut self.effects))
    }

    /// Reads a file to spawn. From now on it is watched with the scene.
    pub fn load_copy(&mut self, path: &Path) -> Option<ObjectDef> {
        let known = self.request.copies.iter().find(|(_, known)| known == path).map(|(name, _)| name.clone());
        let name = known
            .clone()
            .unwrap_or_else(|| self.world.free_name(&path.file_stem().unwrap_or_default().to_string_lossy()));
        let (object, files) = load::load_copy(&name, path).map_err(|problems| self.refuse(problems)).ok()?;
        if known.is_none() {
            self.request.copies.retain(|(other, _)| *other != name);
            self.request.copies.push((name, path.to_owned()));
            self.watcher.watch_also(files);
        }
        Some(object)
    }

    pub fn reload_saved_files(&mut self) {
        let saved = self.watcher.saved_files();
        if saved.is_empty() {
            return;
        }
        let loaded = load::load(&self.request);
        let Some(scene) = loaded.scene else {
            // A failed load stops early, so the files that it did not reach must stay watched.
            self.watcher.watch_also(loaded.files);
            return self.refuse(loaded.diagnostics);
        };
        self.watcher.watch(loaded.files);
        self.apply(Command::Reload { scene, copies: loaded.copies });
        eprint!("{}", loaded.diagnostics);
        self.diagnostics = loaded.diagnostics;
        for path in saved {
            eprintln!("reloaded {}", path.display());
            self.reloaded = Some((path, Instant::now()));
        }
    }
}

fn tick(world: &mut World, effects: &mut Effects) {
    world.step();
    effects.follow(world);
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;

    #[test]
    fn copies_spawned_by_hand_reload_with_their_file() {
        let folder = tempfile::tempdir().unwrap();
        let (scene, part) = (folder.path().join("scene.json"), folder.path().join("part.jbeam"));
        let save = |mass: u32| {
            std::fs::write(&part, format!(r#"nodeWeight: {mass} nodes: [["id" "posX" "posY"] ["a" 0 0]]"#)).unwrap()
        };
        std::fs::write(&scene, "objects: []").unwrap();
        save(1);
        let mut session = Session::new(Request::new(scene)).unwrap();
        for _ in 0..2 {
            let copy = session.load_copy(&part).unwrap();
            session.apply(Command::Spawn(Arc::new(copy)));
        }
        save(7);
        for _ in 0..2_000 {
            session.reload_saved_files();
            if session.reloaded.is_some() {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let masses: Vec<f64> = session.world.objects.iter().map(|object| session.world.bulk_of(object).mass).collect();
        assert_eq!(masses, [7.0, 7.0]);
    }
}
