//! Writes all unsaved work to disk.

use super::Tuner;
use crate::load::{self, samples};
use crate::workbench::history::text_on_disk;
use crate::workbench::recovery::{self, RecoveryError};
use crate::workbench::{SaveError, relocation, saving};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

impl Tuner {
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
            self.saved_path = self.history.present.path.clone();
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
    /// After a save, the open file may be another than the one that was opened.
    fn rename_recovery_file(&mut self) -> Result<(), RecoveryError> {
        let Some(file) = &mut self.recovery_file else { return Ok(()) };
        let renamed = recovery::file_for(load::folder_of(file), &self.request.path);
        recovery::remove(&std::mem::replace(file, renamed))
    }
}
