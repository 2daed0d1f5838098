//! The open files with their unsaved tuning: what the world is meant to be running.

use super::baseline::Baseline;
use super::drafts::{Change, Drafts, Locator, Target};
use super::recovery::RecoveryError;
use super::{SaveError, recovery, saving};
use crate::defs::{Diagnostics, EditLocation, ObjectDef, Scene, StructureDef, TunableKey};
use crate::formats::patch;
use crate::load::{self, Fingerprints, Request, samples};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Steps that can be undone.
const MAX_UNDOS: usize = 200;

pub(crate) struct Tuner {
    pub request: Request,
    /// With all unsaved tuning applied.
    pub scene: Arc<Scene>,
    pub copies: Vec<ObjectDef>,
    /// Warnings about what is running, or errors in what could not be loaded.
    pub diagnostics: Diagnostics,
    /// The files that the latest load read, whether or not it succeeded.
    pub files: Fingerprints,
    baseline: Baseline,
    drafts: Drafts,
    redo_stack: Vec<Drafts>,
    undo_stack: Vec<Drafts>,
    /// Whether further changes merge into the latest undo step.
    in_gesture: bool,
    /// Where unsaved tuning is written, so that it survives a quit.
    recovery_file: Option<PathBuf>,
}

impl Tuner {
    /// Restores any unsaved tuning from the recovery file in `state_folder`, if it still loads.
    pub fn open(request: Request, state_folder: Option<&Path>) -> Result<Self, Diagnostics> {
        let (baseline, files, diagnostics) = Baseline::load(&request);
        let Some(baseline) = baseline else { return Err(diagnostics) };
        let request = Request { may_skip: Some(baseline.skipped.clone()), ..request };
        let recovery_file = state_folder.map(|folder| recovery::file_for(folder, &request.path));
        let (scene, copies, drafts) = (baseline.scene.clone(), baseline.copies.clone(), Drafts::default());
        let mut tuner = Self {
            request,
            scene,
            copies,
            diagnostics,
            files,
            baseline,
            drafts,
            redo_stack: Vec::new(),
            undo_stack: Vec::new(),
            in_gesture: false,
            recovery_file,
        };
        if let Some(drafts) = tuner.recovery_file.as_deref().and_then(|file| recovery::read(file, tuner.files.keys())) {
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
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Reads the files again. On an error the last good version stays, and it returns false.
    pub fn reload(&mut self) -> bool {
        self.request.edits = self.drafts.edits();
        let baseline;
        (baseline, self.files, self.diagnostics) = Baseline::load(&self.request);
        let Some(baseline) = baseline else { return false };
        self.request.may_skip = Some(baseline.skipped.clone());
        self.baseline = baseline;
        self.apply_drafts();
        true
    }

    fn apply_drafts(&mut self) {
        self.scene = Arc::new(self.drafts.tuned_scene(&self.baseline.scene));
        self.copies = self.baseline.copies.iter().map(|copy| self.drafts.tuned_object(copy)).collect();
    }

    /// Sets an object's config or one of its parts; `key` is as in `--set`. The change is reverted if it does not load.
    pub fn refit(&mut self, object: &str, key: &str, choice: &str) {
        let before = self.request.overrides.clone();
        // A new config discards the object's other overrides.
        let replaced = if key == load::CONFIG_KEY { format!("{object}.") } else { format!("{object}.{key}=") };
        self.request.overrides.retain(|assignment| !assignment.starts_with(&replaced));
        self.request.overrides.push(format!("{object}.{key}={}", json!(choice)));
        if !self.reload() {
            self.request.overrides = before;
        }
    }

    /// Whether `refresh` would have to read the files, which takes a while.
    pub fn needs_reload(&self) -> bool {
        self.request.edits != self.drafts.edits()
    }

    /// Brings `scene` and `copies` up to date with the tuning.
    pub fn refresh(&mut self) {
        if !self.needs_reload() || !self.reload() {
            self.apply_drafts();
        }
    }

    /// Adds a file that is spawned by hand, and returns it tuned.
    pub fn add_copy(&mut self, name: String, path: &Path) -> Option<ObjectDef> {
        let known = self.request.copies.iter().find(|(_, known)| known == path).map(|(name, _)| name.clone());
        let name = known.clone().unwrap_or(name);
        if known.is_none() {
            let (copy, files) = load::load_copy(&name, path).map_err(|problems| self.diagnostics = problems).ok()?;
            self.request.copies.retain(|(other, _)| *other != name);
            self.baseline.copies.retain(|other| other.name != name);
            self.request.copies.push((name.clone(), path.to_owned()));
            self.baseline.copies.push(copy);
            self.baseline.files.extend(files.clone());
            self.files.extend(files);
            self.copies = self.baseline.copies.iter().map(|copy| self.drafts.tuned_object(copy)).collect();
        }
        self.copies.iter().find(|copy| copy.name == name).cloned()
    }

    fn change(&mut self, change: impl FnOnce(&mut Drafts)) {
        if !std::mem::replace(&mut self.in_gesture, true) {
            self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDOS));
            self.undo_stack.push(self.drafts.clone());
            self.redo_stack.clear();
        }
        change(&mut self.drafts);
    }

    /// Ends an undo step, such as one drag of a slider, and writes the recovery file.
    pub fn end_gesture(&mut self) -> Result<(), RecoveryError> {
        if std::mem::take(&mut self.in_gesture) { self.write_recovery() } else { Ok(()) }
    }

    fn write_recovery(&self) -> Result<(), RecoveryError> {
        if let Some(file) = &self.recovery_file {
            recovery::write(file, &self.drafts)?;
        }
        Ok(())
    }

    /// Sets `key` for the given rows. Rows that come from one line of a file change together, since only that can be
    /// saved.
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
        let was = patch::parse(&edit_location.span.source).and_then(|root| saving::written_at(&root, &target.locator));
        self.change(|drafts| drafts.0.entry(target).or_insert(Change { value: json!(null), was }).value = value);
    }

    /// The unsaved value of a setting.
    pub fn draft_at(&self, edit_location: &EditLocation) -> Option<&serde_json::Value> {
        let has_settings =
            self.drafts.0.keys().any(|target| {
                target.file == edit_location.span.source.path && matches!(target.locator, Locator::Path(_))
            });
        if !has_settings {
            return None;
        }
        Some(&self.drafts.0.get(&Target::at_location(edit_location))?.value)
    }

    /// The rows of a structure with unsaved values.
    pub fn tuned_rows(&self, def: &StructureDef) -> Vec<(TunableKey, usize)> {
        self.drafts.rows_of(def).into_iter().map(|(key, row, _)| (key, row)).collect()
    }

    pub fn undo(&mut self) {
        if let Some(drafts) = self.undo_stack.pop() {
            self.redo_stack.push(std::mem::replace(&mut self.drafts, drafts));
        }
        self.in_gesture = true;
    }

    pub fn redo(&mut self) {
        if let Some(drafts) = self.redo_stack.pop() {
            self.undo_stack.push(std::mem::replace(&mut self.drafts, drafts));
        }
        self.in_gesture = true;
    }

    /// Drops all unsaved tuning. This can be undone.
    pub fn discard(&mut self) {
        self.change(|drafts| drafts.0.clear());
    }

    /// Returns the files that it wrote. With `overwrite` it overwrites expressions and newer values.
    pub fn save(&mut self, overwrite: bool) -> Result<Vec<PathBuf>, SaveError> {
        self.refresh();
        let contents = saving::prepare(&self.request, &self.baseline, &self.drafts, overwrite)?;
        let mut written = Vec::new();
        let outcome = contents.into_iter().try_for_each(|(path, bytes)| {
            load::write_atomically(&path, &bytes)
                .map_err(|error| SaveError::Failed(load::write_failure(&path, &error)))?;
            written.push(path);
            Ok(())
        });
        self.drafts.0.retain(|target, _| outcome.is_err() && !written.contains(&target.file));
        if !written.is_empty() {
            (self.undo_stack, self.redo_stack) = (Vec::new(), Vec::new());
        }
        self.reload();
        outcome.and(self.write_recovery().map_err(SaveError::from)).map(|()| written)
    }

    /// Copies the built-in samples to a folder, and from now on works on the copies.
    pub fn move_to_copies(&mut self, folder: &Path) -> Result<(), SaveError> {
        samples::copy_to(folder).map_err(|error| SaveError::Failed(load::write_failure(folder, &error)))?;
        let moved = |path: &Path| samples::within(path, folder);
        let drafts = std::mem::take(&mut self.drafts).0.into_iter();
        self.write_recovery()?;
        self.drafts.0 =
            drafts.map(|(target, change)| (Target { file: moved(&target.file), ..target }, change)).collect();
        self.request.path = moved(&self.request.path);
        self.request.copies.iter_mut().for_each(|(_, path)| *path = moved(path));
        self.recovery_file =
            self.recovery_file.as_ref().and_then(|file| Some(recovery::file_for(file.parent()?, &self.request.path)));
        self.reload();
        self.write_recovery().map_err(SaveError::from)
    }
}
