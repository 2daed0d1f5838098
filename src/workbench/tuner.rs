//! The open files with their unsaved work: what the world is meant to be running.

use super::baseline::Baseline;
use super::drafts::{Change, Drafts, Locator, Target};
use super::editing::{Design, EditError};
use super::history::{History, Revision, text_on_disk};
use super::recovery::RecoveryError;
use super::{SaveError, recovery, relocation, saving};
use crate::defs::{Diagnostics, EditLocation, ObjectDef, Scene, StructureDef, TunableKey};
use crate::formats::patch;
use crate::load::{self, Fingerprints, Request, samples};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) struct Tuner {
    /// What was last loaded.
    pub request: Request,
    /// With all unsaved work applied.
    pub scene: Arc<Scene>,
    pub copies: Vec<ObjectDef>,
    /// Warnings about what is running, or errors in what could not be loaded.
    pub diagnostics: Diagnostics,
    /// The files that the latest load read, whether or not it succeeded.
    pub files: Fingerprints,
    baseline: Baseline,
    /// Whether the latest load succeeded, so that the baseline's spans point into the present texts.
    is_loaded: bool,
    history: History,
    /// The overrides that need no saving: the command line's, and those that a config has been written for.
    saved_overrides: Vec<String>,
    /// Whether further changes merge into the latest undo step.
    in_gesture: bool,
    /// Where unsaved work is written, so that it survives a quit.
    recovery_file: Option<PathBuf>,
}

impl Tuner {
    /// Restores any unsaved work from the recovery file in `state_folder`, as a step that can be undone.
    pub fn open(request: Request, state_folder: Option<&Path>) -> Result<Self, Diagnostics> {
        let (baseline, files, diagnostics) = Baseline::load(&request);
        let Some(baseline) = baseline else { return Err(diagnostics) };
        let opened =
            Revision { path: request.path.clone(), overrides: request.overrides.clone(), ..Revision::default() };
        let recovery_file = state_folder.map(|folder| recovery::file_for(folder, &request.path));
        let recovered = recovery_file.as_deref().and_then(|file| recovery::read(file, &opened, files.keys()));
        let mut tuner = Self {
            saved_overrides: request.overrides.clone(),
            request: Request { may_skip: Some(baseline.skipped.clone()), ..request },
            scene: baseline.scene.clone(),
            copies: baseline.copies.clone(),
            diagnostics,
            files,
            baseline,
            is_loaded: true,
            history: History::new(opened.clone()),
            in_gesture: false,
            recovery_file,
        };
        if let Some((revision, bases)) = recovered {
            tuner.history.record(opened);
            (tuner.history.present, tuner.history.bases) = (revision, bases);
            tuner.refresh();
        }
        Ok(tuner)
    }

    /// How many tuned values, edited files and part swaps are not saved.
    pub fn unsaved(&self) -> usize {
        self.tuned_values() + self.unsaved_texts().count() + self.part_swaps().len()
    }

    pub fn tuned_values(&self) -> usize {
        self.history.present.drafts.0.len()
    }

    /// A new file that nothing names any more is left out.
    fn unsaved_texts(&self) -> impl Iterator<Item = (&PathBuf, &Arc<str>)> {
        let is_wanted = |path: &PathBuf| {
            !self.is_loaded || self.history.bases.contains_key(path) || self.baseline.fingerprint_of(path).is_some()
        };
        self.history.changed_texts().filter(move |(path, _)| is_wanted(path))
    }

    /// Those of a vehicle that was opened by itself, which only a config file can keep.
    pub fn part_swaps(&self) -> Vec<String> {
        let is_unsaved = |swap: &&String| {
            !self.saved_overrides.contains(swap)
                && self.scene.objects.iter().any(|object| swap.starts_with(&format!("{}.", object.name)))
        };
        self.history.present.overrides.iter().filter(is_unsaved).cloned().collect()
    }

    /// Call once a config has been written that holds them.
    pub fn mark_part_swaps_saved(&mut self) {
        self.saved_overrides = self.history.present.overrides.clone();
        // So that the recovery file is brought up to date.
        self.in_gesture = true;
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Reads the files again. On an error the last good version stays, and it returns false.
    pub fn reload(&mut self) -> bool {
        self.history.merge_outside_edits();
        let present = &self.history.present;
        (self.request.path, self.request.overrides) = (present.path.clone(), present.overrides.clone());
        self.request.edits = present.edits();
        let baseline;
        (baseline, self.files, self.diagnostics) = Baseline::load(&self.request);
        self.is_loaded = baseline.is_some();
        let Some(baseline) = baseline else { return false };
        self.request.may_skip = Some(baseline.skipped.clone());
        self.baseline = baseline;
        self.apply_drafts();
        true
    }

    fn apply_drafts(&mut self) {
        let drafts = &self.history.present.drafts;
        self.scene = Arc::new(drafts.tuned_scene(&self.baseline.scene));
        self.copies = self.baseline.copies.iter().map(|copy| drafts.tuned_object(copy)).collect();
    }

    /// Changes the files' texts. If the edit fails, or its result does not load, nothing changes.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Design) -> Result<T, EditError>) -> Result<T, EditError> {
        self.revise(|tuner| {
            tuner.write_tuning_into_texts();
            let mut design = Design::new(&tuner.scene, &tuner.request);
            let result = edit(&mut design)?;
            let (level, texts) = design.finish();
            texts.iter().for_each(|(path, text)| tuner.history.set_text(path, text));
            let present = &mut tuner.history.present;
            if level != present.path {
                // The new level's entry holds what they set.
                (present.path, present.overrides) = (level, Vec::new());
            }
            Ok(result)
        })
    }

    /// Makes a change to the present revision as one undo step, or as part of the gesture under way.
    fn revise<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, EditError>) -> Result<T, EditError> {
        if self.needs_reload() {
            self.reload();
        }
        if !self.is_loaded {
            return Err(EditError::BrokenFiles);
        }
        let before = self.history.present.clone();
        let outcome = change(self).and_then(|result| {
            if !self.needs_reload() || self.reload() {
                return Ok(result);
            }
            let error = self.diagnostics.iter().find(|problem| problem.severity == crate::defs::Severity::Error);
            Err(EditError::WouldNotLoad(error.map(|error| error.message.clone()).unwrap_or_default()))
        });
        if outcome.is_err() {
            self.history.present = before;
            self.refresh();
        } else if self.history.present != before && !std::mem::replace(&mut self.in_gesture, true) {
            self.history.record(before);
        }
        outcome
    }

    /// So that rows which are split or copied take their tuned values along. Rows whose tuning would overwrite an
    /// expression stay drafts, since only the user may decide that.
    fn write_tuning_into_texts(&mut self) {
        if self.tuned_values() == 0 {
            return;
        }
        let texts = saving::tuned_texts(&self.request, &self.baseline, &self.history.present, false);
        let drafts = &mut self.history.present.drafts;
        let texts = texts.inspect(|_| drafts.0.clear()).unwrap_or_else(|_| {
            let with_settings =
                |file: PathBuf| (file.clone(), load::read_text(&file, &self.request.edits).text.clone());
            let settings = drafts.0.extract_if(.., |target, _| matches!(target.locator, Locator::Path(_)));
            settings.map(|(target, _)| with_settings(target.file)).collect()
        });
        texts.iter().for_each(|(path, text)| self.history.set_text(path, text));
        self.reload();
    }

    /// Sets an object's config or one of its parts; `key` is as in `--set`.
    pub fn refit(&mut self, object: &str, key: &str, choice: &str) -> Result<(), EditError> {
        // A new config discards the object's other overrides.
        let replaced = if key == load::CONFIG_KEY { format!("{object}.") } else { format!("{object}.{key}=") };
        let is_in_level = self.scene.is_from_file() && self.scene.objects.iter().any(|listed| listed.name == object);
        if is_in_level {
            self.edit(|design| design.refit(object, key, choice))?;
        }
        self.revise(|tuner| {
            let overrides = &mut tuner.history.present.overrides;
            overrides.retain(|assignment| !assignment.starts_with(&replaced));
            if !is_in_level {
                overrides.push(format!("{object}.{key}={}", json!(choice)));
            }
            Ok(())
        })
    }

    /// Whether `refresh` would have to read the files, which takes a while.
    pub fn needs_reload(&self) -> bool {
        let (request, present) = (&self.request, &self.history.present);
        request.path != present.path || request.overrides != present.overrides || request.edits != present.edits()
    }

    /// Brings `scene` and `copies` up to date with the unsaved work.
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
            self.apply_drafts();
        }
        self.copies.iter().find(|copy| copy.name == name).cloned()
    }

    fn change(&mut self, change: impl FnOnce(&mut Drafts)) {
        self.begin_gesture();
        change(&mut self.history.present.drafts);
    }

    fn begin_gesture(&mut self) {
        if !std::mem::replace(&mut self.in_gesture, true) {
            self.history.record(self.history.present.clone());
        }
    }

    /// Ends an undo step, such as one drag of a slider, and writes the recovery file.
    pub fn end_gesture(&mut self) -> Result<(), RecoveryError> {
        if std::mem::take(&mut self.in_gesture) { self.write_recovery() } else { Ok(()) }
    }

    fn write_recovery(&self) -> Result<(), RecoveryError> {
        match &self.recovery_file {
            Some(file) if self.unsaved() == 0 => recovery::remove(file),
            Some(file) => recovery::write(file, &self.history, self.part_swaps()),
            None => Ok(()),
        }
    }

    /// After a save, the open file may be another than the one that was opened.
    fn rename_recovery_file(&mut self) -> Result<(), RecoveryError> {
        let Some(file) = &mut self.recovery_file else { return Ok(()) };
        let renamed = recovery::file_for(load::folder_of(file), &self.request.path);
        recovery::remove(&std::mem::replace(file, renamed))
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
            self.history.present.drafts.0.keys().any(|target| {
                target.file == edit_location.span.source.path && matches!(target.locator, Locator::Path(_))
            });
        if !has_settings {
            return None;
        }
        Some(&self.history.present.drafts.0.get(&Target::at_location(edit_location))?.value)
    }

    /// The rows of a structure with unsaved values.
    pub fn tuned_rows(&self, def: &StructureDef) -> Vec<(TunableKey, usize)> {
        self.history.present.drafts.rows_of(def).into_iter().map(|(key, row, _)| (key, row)).collect()
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.in_gesture = true;
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.in_gesture = true;
    }

    /// Drops all unsaved work. This can be undone.
    pub fn discard(&mut self) {
        self.begin_gesture();
        let path = self.history.present.path.clone();
        self.history.present = Revision { path, overrides: self.saved_overrides.clone(), ..Revision::default() };
    }

    /// A file that has been edited outside, on lines that unsaved work has changed too.
    pub fn conflict(&self) -> Option<&Path> {
        self.history.conflicts.first().map(PathBuf::as_path)
    }

    /// Keeps the unsaved version of each such file, or else takes the disk's as a step that can be undone.
    pub fn resolve_conflicts(&mut self, keep_unsaved: bool) {
        let files = self.history.settle_conflicts();
        if !keep_unsaved {
            self.history.record(self.history.present.clone());
            self.history.present.texts.retain(|file, _| !files.contains(file));
        }
        self.in_gesture = true;
    }

    /// Returns the files that it wrote. With `overwrite` it overwrites expressions and newer edits.
    pub fn save(&mut self, overwrite: bool) -> Result<Vec<PathBuf>, SaveError> {
        self.refresh();
        let present = &self.history.present;
        let edited = || self.unsaved_texts().map(|(path, text)| (path.clone(), text.to_string()));
        let mut texts: BTreeMap<PathBuf, String> = edited().collect();
        let level = Some(&present.path).filter(|path| **path == samples::untitled_level());
        saving::check_places(texts.keys().chain(present.drafts.0.keys().map(|target| &target.file)).chain(level))?;
        if let Some(file) = self.conflict().filter(|_| !overwrite) {
            return Err(SaveError::Overwrites(format!("{} has been edited outside", file.display())));
        }
        let tuned = saving::tuned_texts(&self.request, &self.baseline, present, overwrite)?;
        texts.extend(tuned.into_iter().map(|(path, text)| (load::identity(&path), text)));
        let encoded = |(path, text): (PathBuf, String)| Ok((saving::encoded(&path, &text, &self.baseline)?, path));
        let mut contents = texts.into_iter().map(encoded).collect::<Result<Vec<_>, SaveError>>()?;
        // New files go first, so that a failure never leaves a level that names a missing one.
        contents.sort_by_key(|(_, path)| path.exists() || *path == load::identity(&present.path));
        let mut written = Vec::new();
        let outcome = contents.into_iter().try_for_each(|(bytes, path)| {
            let before = text_on_disk(&path);
            load::write_atomically(&path, &bytes)
                .map_err(|error| SaveError::Failed(load::write_failure(&path, &error)))?;
            self.history.rebase(&path, before);
            written.push(path);
            Ok(())
        });
        if outcome.is_ok() {
            self.history.present.drafts.0.clear();
        }
        self.reload();
        let outcome = outcome.and_then(|()| Ok(self.rename_recovery_file()?));
        outcome.and(self.write_recovery().map_err(SaveError::from)).map(|()| written)
    }

    /// Copies the built-in samples to a folder, and from now on works on the copies.
    pub fn move_to_copies(&mut self, folder: &Path) -> Result<(), SaveError> {
        samples::copy_to(folder).map_err(|error| SaveError::Failed(load::write_failure(folder, &error)))?;
        self.move_files(|path| samples::within(path, folder));
        Ok(())
    }

    /// Gives the untitled level a file, with its new structures beside it. `save` then writes them.
    pub fn name_level(&mut self, destination: &Path) {
        self.write_tuning_into_texts();
        let places = relocation::places_beside(&mut self.history, destination);
        self.move_files(|path| places.get(path).map_or(path, PathBuf::as_path).to_owned());
    }

    fn move_files(&mut self, moved: impl Fn(&Path) -> PathBuf) {
        let was_untitled = self.history.present.path == samples::untitled_level();
        relocation::move_files(&mut self.history, &moved);
        if was_untitled {
            // The user chose to replace what is there, so it is not an outside edit to merge.
            let level = load::identity(&self.history.present.path);
            self.history.bases.remove(&level);
            self.history.bases.extend(text_on_disk(&level).map(|text| (level, text)));
        }
        self.request.copies.iter_mut().for_each(|(_, path)| *path = moved(path));
        self.reload();
    }
}
