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

    /// Merges the files that are in conflict. Only where both changed the same lines does one side win. Taking the
    /// disk's side is a step that can be undone.
    pub fn settle_conflicts(&mut self, keep_unsaved: bool) {
        if !keep_unsaved {
            self.record(self.present.clone());
        }
        for path in std::mem::take(&mut self.conflicts) {
            let (Some(base), Some(theirs)) = (self.bases.get(&path).cloned(), text_on_disk(&path)) else { continue };
            let others = self.undo_stack.iter_mut().chain(&mut self.redo_stack).map(|revision| (revision, true));
            for (revision, prefers_ours) in others.chain([(&mut self.present, keep_unsaved)]) {
                if let Some(ours) = revision.texts.get_mut(&path) {
                    *ours = merged_by_preference(&base, ours, &theirs, prefers_ours).into();
                }
            }
            self.bases.insert(path, theirs);
        }
    }
}

/// A three-way merge in which each conflict goes to one side.
fn merged_by_preference(base: &str, ours: &str, theirs: &str, prefers_ours: bool) -> String {
    /// No real line begins with so long a run of one mark.
    const MARKER_LENGTH: usize = 301;
    let mut options = diffy::MergeOptions::new();
    options.set_conflict_marker_length(MARKER_LENGTH).set_conflict_style(diffy::ConflictStyle::Merge);
    let [start, middle, end] = ["<", "=", ">"].map(|mark| mark.repeat(MARKER_LENGTH));
    options.merge(base, ours, theirs).unwrap_or_else(|marked| {
        let mut pieces = marked.split(&start);
        let before = pieces.next().unwrap_or_default();
        let resolved = pieces.filter_map(|piece| {
            let ((ours, rest), after_line) =
                (piece.split_once(&middle)?, |text| str::split_once(text, '\n').map_or("", |(_, rest)| rest));
            let (theirs, rest) = rest.split_once(&end)?;
            Some([after_line(if prefers_ours { ours } else { theirs }), after_line(rest)])
        });
        [before].into_iter().chain(resolved.flatten()).collect()
    })
}
