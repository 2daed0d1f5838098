//! One undo history for every kind of unsaved work. It outlasts a save, and follows edits made outside.

use super::drafts::Drafts;
use crate::load::{self, Edit};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Steps that can be undone.
const MAX_UNDOS: usize = 500;

/// The whole text of files, by `load::identity`.
pub(super) type Texts = BTreeMap<PathBuf, Arc<str>>;

/// The design at one step of the history, as what sets it apart from the files on disk.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Revision {
    /// The open file. A file that was opened by itself gives way to a level once it gets company.
    pub path: PathBuf,
    pub texts: Texts,
    /// They apply on top of `texts`.
    pub drafts: Drafts,
    /// `OBJECT.KEY=VALUE`: the command line's, and part swaps that no scene file can hold.
    pub overrides: Vec<String>,
}

impl Revision {
    pub fn text_edits(&self) -> Vec<(PathBuf, Edit)> {
        self.texts.iter().map(|(path, text)| (path.clone(), Edit::Replace(text.to_string()))).collect()
    }

    pub fn edits(&self) -> Vec<(PathBuf, Edit)> {
        [self.text_edits(), self.drafts.edits()].concat()
    }
}

/// `None` if there is no such file.
pub(super) fn text_on_disk(path: &Path) -> Option<Arc<str>> {
    let (bytes, fingerprint) = load::read_with_fingerprint(path);
    fingerprint.map(|_| crate::formats::decode_text(&bytes).into())
}

#[derive(Default)]
pub(super) struct History {
    pub present: Revision,
    /// What was on disk when each file's texts were made from it. A new file has no entry.
    pub bases: Texts,
    /// Files whose outside edits touch the same lines as the present's.
    pub conflicts: Vec<PathBuf>,
    undo_stack: Vec<Revision>,
    redo_stack: Vec<Revision>,
}

impl History {
    pub fn new(present: Revision) -> Self {
        Self { present, ..Self::default() }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Makes `before` the step that the next undo returns to.
    pub fn record(&mut self, before: Revision) {
        self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDOS));
        self.undo_stack.push(before);
        self.redo_stack.clear();
    }

    pub fn undo(&mut self) {
        if let Some(revision) = self.undo_stack.pop() {
            self.redo_stack.push(std::mem::replace(&mut self.present, revision));
        }
    }

    pub fn redo(&mut self) {
        if let Some(revision) = self.redo_stack.pop() {
            self.undo_stack.push(std::mem::replace(&mut self.present, revision));
        }
    }

    pub fn revisions(&mut self) -> impl Iterator<Item = &mut Revision> {
        self.undo_stack.iter_mut().chain([&mut self.present]).chain(&mut self.redo_stack)
    }

    pub fn set_text(&mut self, path: &Path, text: &str) {
        let path = load::identity(path);
        if !self.bases.contains_key(&path) {
            self.bases.extend(text_on_disk(&path).map(|base| (path.clone(), base)));
        }
        self.present.texts.insert(path, text.into());
    }

    /// The present's texts that are not what the disk holds.
    pub fn changed_texts(&self) -> impl Iterator<Item = (&PathBuf, &Arc<str>)> {
        self.present.texts.iter().filter(|(path, text)| self.bases.get(*path) != Some(text))
    }

    /// Notes that the present's version of a file has been written over `before`, which the other steps then keep.
    pub fn rebase(&mut self, path: &Path, before: Option<Arc<str>>) {
        for revision in self.revisions() {
            if let Some(before) = &before {
                revision.texts.entry(path.to_owned()).or_insert_with(|| before.clone());
            }
        }
        self.present.texts.remove(path);
        self.present.drafts.0.retain(|target, _| load::identity(&target.file) != path);
        self.bases.extend(text_on_disk(path).map(|text| (path.to_owned(), text)));
    }

    /// Merges what has been edited outside into every step, line by line. A step that cannot take an edit is dropped
    /// with those beyond it, since returning to it would silently undo that edit.
    pub fn merge_outside_edits(&mut self) {
        self.conflicts.clear();
        for (path, base) in self.bases.clone() {
            let Some(theirs) = text_on_disk(&path).filter(|theirs| *theirs != base) else { continue };
            let merge = |revision: &mut Revision| {
                let Some(ours) = revision.texts.get_mut(&path) else { return true };
                diffy::merge(&base, ours, &theirs).map(|merged| *ours = merged.into()).is_ok()
            };
            if !merge(&mut self.present) {
                self.conflicts.push(path);
                continue;
            }
            for stack in [&mut self.undo_stack, &mut self.redo_stack] {
                if let Some(last_failure) = stack.iter_mut().rposition(|revision| !merge(revision)) {
                    stack.drain(..=last_failure);
                }
            }
            self.bases.insert(path, theirs);
        }
    }

    /// Accepts the disk's text as the base of each file in conflict, and returns those files.
    pub fn settle_conflicts(&mut self) -> Vec<PathBuf> {
        let settled = std::mem::take(&mut self.conflicts);
        self.bases.extend(settled.iter().filter_map(|path| Some((path.clone(), text_on_disk(path)?))));
        settled
    }
}
