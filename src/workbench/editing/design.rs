//! The texts that one edit works on.

use super::EditError;
use crate::defs::{ObjectDef, Scene, Source};
use crate::formats::Value;
use crate::formats::patch::{self, Splice};
use crate::load::{self, Request};
use crate::workbench::relocation::free_path;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) struct Design<'a> {
    /// As it was before the edit. Its spans hold for a file until that file is first changed.
    pub scene: &'a Scene,
    request: &'a Request,
    /// The scene's file, or the lone file.
    pub(super) level: PathBuf,
    /// By `load::identity`.
    changed: BTreeMap<PathBuf, String>,
}

impl<'a> Design<'a> {
    pub(in crate::workbench) fn new(scene: &'a Scene, request: &'a Request) -> Self {
        Self { scene, request, level: request.path.clone(), changed: BTreeMap::new() }
    }

    /// The open file's path, and each changed file's text.
    pub(in crate::workbench) fn finish(self) -> (PathBuf, BTreeMap<PathBuf, String>) {
        (self.level, self.changed)
    }

    pub fn object(&self, name: &str) -> Result<&'a ObjectDef, EditError> {
        self.scene.object(name).ok_or(EditError::Gone)
    }

    /// The names of the objects that were spawned for one run only.
    pub(super) fn reserved_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.request.copies.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn source(&self, path: &Path) -> Arc<Source> {
        match self.changed.get(&load::identity(path)) {
            Some(text) => Source::new(path, text.clone()),
            None => load::read_text(path, &self.request.edits),
        }
    }

    pub(super) fn parse(&self, path: &Path) -> Result<Value, EditError> {
        patch::parse(&self.source(path)).ok_or(EditError::BrokenFiles)
    }

    pub(super) fn write(&mut self, path: &Path, text: String) {
        self.changed.insert(load::identity(path), text);
    }

    /// Changes a file by splices into its text as it is now.
    pub(super) fn patch(
        &mut self,
        path: &Path,
        splices: impl FnOnce(&Value) -> Option<Vec<Splice>>,
    ) -> Result<(), EditError> {
        let root = self.parse(path)?;
        let splices = splices(&root).ok_or(EditError::Gone)?;
        if !splices.is_empty() {
            self.write(path, patch::spliced(&root.span.source.text, splices));
        }
        Ok(())
    }

    /// A path beside the level that no file has, saved or not.
    pub fn new_path(&mut self, stem: &str) -> PathBuf {
        self.ensure_level();
        let is_taken = |path: &Path| !self.source(path).text.is_empty();
        free_path(&self.level.with_file_name(format!("{stem}.jbeam")), is_taken)
    }
}
