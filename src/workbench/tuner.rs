//! The open files with their unsaved tuning: what the world is meant to be running.

use super::drafts::{Change, Drafts, Place, Target};
use super::{Refusal, recovery, saving};
use crate::defs::{Diagnostics, EditLocation, ObjectDef, Scene, StructureDef, TunableKey};
use crate::formats::patch;
use crate::load::{self, Fingerprints, Request, samples};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Steps that can be undone.
const MAX_UNDOS: usize = 200;

/// The files as they were last read, with tuned settings but not yet tuned rows.
pub(super) struct Base {
    pub scene: Arc<Scene>,
    pub copies: Vec<ObjectDef>,
    pub files: Fingerprints,
    skipped: Vec<PathBuf>,
}

impl Base {
    pub fn load(request: &Request) -> (Option<Self>, Fingerprints, Diagnostics) {
        let loaded = load::load(request);
        let base = loaded.scene.map(|scene| Self {
            scene,
            copies: loaded.copies,
            files: loaded.files.clone(),
            skipped: loaded.skipped,
        });
        (base, loaded.files, loaded.diagnostics)
    }

    pub fn objects(&self) -> impl Iterator<Item = &ObjectDef> {
        self.scene.all_objects().chain(&self.copies)
    }
}

pub(crate) struct Tuner {
    pub request: Request,
    /// With all tuning.
    pub scene: Arc<Scene>,
    pub copies: Vec<ObjectDef>,
    /// Warnings about what is running, or errors in what could not be loaded.
    pub diagnostics: Diagnostics,
    /// Those of the latest load, good or bad.
    pub files: Fingerprints,
    base: Base,
    drafts: Drafts,
    undone: Vec<Drafts>,
    earlier: Vec<Drafts>,
    /// Whether changes still belong to the latest step of `earlier`.
    in_gesture: bool,
    /// Where unsaved tuning is kept against a quit.
    keep_in: Option<PathBuf>,
}

impl Tuner {
    /// It takes up the tuning that was left unsaved in `keep_in`, if that still loads.
    pub fn open(request: Request, keep_in: Option<&Path>) -> Result<Self, Diagnostics> {
        let (base, files, diagnostics) = Base::load(&request);
        let Some(base) = base else { return Err(diagnostics) };
        let request = Request { may_skip: Some(base.skipped.clone()), ..request };
        let keep_in = keep_in.map(|folder| recovery::file_for(folder, &request.path));
        let (scene, copies, drafts) = (base.scene.clone(), base.copies.clone(), Drafts::default());
        let mut tuner = Self {
            request,
            scene,
            copies,
            diagnostics,
            files,
            base,
            drafts,
            undone: Vec::new(),
            earlier: Vec::new(),
            in_gesture: false,
            keep_in,
        };
        if let Some(drafts) = tuner.keep_in.as_deref().and_then(|file| recovery::read(file, tuner.files.keys())) {
            tuner.change(|present| *present = drafts);
            tuner.in_gesture = false;
            tuner.refresh();
        }
        Ok(tuner)
    }

    /// How many values are tuned and not saved.
    pub fn unsaved(&self) -> usize {
        self.drafts.0.len()
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Reads the files again. On an error the last good version stays, and it returns false.
    pub fn reload(&mut self) -> bool {
        self.request.edits = self.drafts.edits();
        let base;
        (base, self.files, self.diagnostics) = Base::load(&self.request);
        let Some(base) = base else { return false };
        self.request.may_skip = Some(base.skipped.clone());
        self.base = base;
        self.tune_base();
        true
    }

    fn tune_base(&mut self) {
        self.scene = Arc::new(self.drafts.tuned_scene(&self.base.scene));
        self.copies = self.base.copies.iter().map(|copy| self.drafts.tuned_object(copy)).collect();
    }

    /// Gives an object a config or a part: `key` is as in `--set`. It stays as it was if that does not load.
    pub fn refit(&mut self, object: &str, key: &str, choice: &str) {
        let before = self.request.overrides.clone();
        // A config starts afresh.
        let replaced = if key == load::CONFIG_KEY { format!("{object}.") } else { format!("{object}.{key}=") };
        self.request.overrides.retain(|assignment| !assignment.starts_with(&replaced));
        self.request.overrides.push(format!("{object}.{key}={}", json!(choice)));
        if !self.reload() {
            self.request.overrides = before;
        }
    }

    /// Whether `refresh` would have to read the files, which takes a while.
    pub fn needs_reading(&self) -> bool {
        self.request.edits != self.drafts.edits()
    }

    /// Brings `scene` and `copies` up to date with the tuning.
    pub fn refresh(&mut self) {
        if !self.needs_reading() || !self.reload() {
            self.tune_base();
        }
    }

    /// Adds a file that is spawned by hand, and returns it tuned.
    pub fn add_copy(&mut self, name: String, path: &Path) -> Option<ObjectDef> {
        let known = self.request.copies.iter().find(|(_, known)| known == path).map(|(name, _)| name.clone());
        let name = known.clone().unwrap_or(name);
        if known.is_none() {
            let (copy, files) = load::load_copy(&name, path).map_err(|problems| self.diagnostics = problems).ok()?;
            self.request.copies.retain(|(other, _)| *other != name);
            self.base.copies.retain(|other| other.name != name);
            self.request.copies.push((name.clone(), path.to_owned()));
            self.base.copies.push(copy);
            self.base.files.extend(files.clone());
            self.files.extend(files);
            self.copies = self.base.copies.iter().map(|copy| self.drafts.tuned_object(copy)).collect();
        }
        self.copies.iter().find(|copy| copy.name == name).cloned()
    }

    fn change(&mut self, change: impl FnOnce(&mut Drafts)) {
        if !std::mem::replace(&mut self.in_gesture, true) {
            self.earlier.drain(..self.earlier.len().saturating_sub(MAX_UNDOS));
            self.earlier.push(self.drafts.clone());
            self.undone.clear();
        }
        change(&mut self.drafts);
    }

    /// Ends a step of undo, such as one drag of a slider. The error says why it could not be kept.
    pub fn end_gesture(&mut self) -> Result<(), String> {
        if std::mem::take(&mut self.in_gesture) { self.keep() } else { Ok(()) }
    }

    fn keep(&self) -> Result<(), String> {
        let kept = self.keep_in.as_ref().map_or(Ok(()), |file| recovery::write(file, &self.drafts));
        kept.map_err(|error| format!("Unsaved tuning will not survive a quit: {error}"))
    }

    /// Rows that come from one line of a file change together, since only that can be saved.
    pub fn tune_rows(&mut self, def: &StructureDef, key: TunableKey, values: &[(usize, f32)]) {
        let targets = Target::of_rows(def, key);
        let line_of = |row: usize| (&targets[row].file, def.provenance(key, row).0.0.bytes().start);
        let by_line: std::collections::HashMap<_, f32> =
            values.iter().map(|&(row, value)| (line_of(row), value)).collect();
        self.change(|drafts| {
            for (row, value) in def.rows(key).filter_map(|row| Some((row, *by_line.get(&line_of(row))?))) {
                let value =
                    if value.is_finite() { json!(crate::defs::to_f64_decimal(value)) } else { json!("FLT_MAX") };
                let was = def.provenance(key, row).1.of(key).map(|span| span.text().to_owned());
                drafts.0.entry(targets[row].clone()).or_insert(Change { value: json!(null), was }).value = value;
            }
        });
    }

    pub fn tune_setting(&mut self, edit_location: &EditLocation, value: serde_json::Value) {
        let target = Target::at_location(edit_location);
        let was = patch::parse(&edit_location.span.source).and_then(|root| saving::written_at(&root, &target.place));
        self.change(|drafts| drafts.0.entry(target).or_insert(Change { value: json!(null), was }).value = value);
    }

    /// The unsaved value of a setting.
    pub fn draft_at(&self, edit_location: &EditLocation) -> Option<&serde_json::Value> {
        let has_settings = self
            .drafts
            .0
            .keys()
            .any(|target| target.file == edit_location.span.source.path && matches!(target.place, Place::Path(_)));
        has_settings
            .then(|| self.drafts.0.get(&Target::at_location(edit_location)))
            .flatten()
            .map(|change| &change.value)
    }

    /// The rows of a structure with unsaved values.
    pub fn tuned_rows(&self, def: &StructureDef) -> Vec<(TunableKey, usize)> {
        self.drafts.rows_of(def).into_iter().map(|(key, row, _)| (key, row)).collect()
    }

    pub fn undo(&mut self) {
        self.undone.extend(self.earlier.pop().map(|drafts| std::mem::replace(&mut self.drafts, drafts)));
        self.in_gesture = true;
    }

    pub fn redo(&mut self) {
        self.earlier.extend(self.undone.pop().map(|drafts| std::mem::replace(&mut self.drafts, drafts)));
        self.in_gesture = true;
    }

    /// It can be undone.
    pub fn discard(&mut self) {
        self.change(|drafts| drafts.0.clear());
    }

    /// Returns the files that it wrote. With `insist` it overwrites expressions and newer values.
    pub fn save(&mut self, insist: bool) -> Result<Vec<PathBuf>, Refusal> {
        self.refresh();
        let contents = saving::prepare(&self.request, &self.base, &self.drafts, insist)?;
        let mut written = Vec::new();
        let outcome = contents.into_iter().try_for_each(|(path, bytes)| {
            load::write_atomically(&path, &bytes)
                .map_err(|error| Refusal::Failed(load::write_failure(&path, &error)))?;
            written.push(path);
            Ok(())
        });
        self.drafts.0.retain(|target, _| outcome.is_err() && !written.contains(&target.file));
        if !written.is_empty() {
            (self.earlier, self.undone) = (Vec::new(), Vec::new());
        }
        self.reload();
        outcome.and(self.keep().map_err(Refusal::Failed)).map(|()| written)
    }

    /// Copies the built-in samples to a folder, and from now on works on the copies.
    pub fn move_to_copies(&mut self, folder: &Path) -> Result<(), Refusal> {
        samples::copy_to(folder).map_err(|error| Refusal::Failed(load::write_failure(folder, &error)))?;
        let moved = |path: &Path| samples::within(path, folder);
        let drafts = std::mem::take(&mut self.drafts).0.into_iter();
        self.keep().map_err(Refusal::Failed)?;
        self.drafts.0 =
            drafts.map(|(target, change)| (Target { file: moved(&target.file), ..target }, change)).collect();
        self.request.path = moved(&self.request.path);
        self.request.copies.iter_mut().for_each(|(_, path)| *path = moved(path));
        self.keep_in =
            self.keep_in.as_ref().and_then(|file| Some(recovery::file_for(file.parent()?, &self.request.path)));
        self.reload();
        self.keep().map_err(Refusal::Failed)
    }
}
