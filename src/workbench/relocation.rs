//! Gives built-in and untitled files a place on disk, throughout the history, and mends the paths that name them.

use super::drafts::Target;
use super::history::{History, text_on_disk};
use crate::defs::Source;
use crate::formats::patch::{self, Splice};
use crate::load::{self, folder_of, relative_path, samples};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The text of the file at `path`, as it must read once every file is where `moved` puts it.
pub(super) fn with_moved_paths(path: &Path, text: &Arc<str>, moved: &impl Fn(&Path) -> PathBuf) -> Arc<str> {
    let Some(root) = patch::parse(&Source::new(path, text.to_string())) else { return text.clone() };
    let mend = |(cell, file): (&crate::formats::Value, PathBuf)| {
        let after = relative_path(folder_of(&moved(path)), &moved(&file));
        (after != relative_path(folder_of(path), &file))
            .then(|| Splice { bytes: cell.span.bytes(), text: serde_json::json!(after).to_string() })
    };
    patch::spliced(text, load::paths_in(&root).into_iter().filter_map(mend).collect()).into()
}

pub(super) fn move_files(history: &mut History, moved: impl Fn(&Path) -> PathBuf) {
    let level = load::identity(&history.present.path);
    let level_text = text_on_disk(&level).filter(|_| load::has_extension(&level, &["json"]));
    if let Some(text) = &level_text {
        history.bases.entry(level.clone()).or_insert_with(|| text.clone());
    }
    for revision in history.revisions() {
        if let Some(text) = level_text.as_ref().filter(|_| load::identity(&revision.path) == level) {
            revision.texts.entry(level.clone()).or_insert_with(|| text.clone());
        }
        let texts = revision.texts.iter();
        revision.texts =
            texts.map(|(path, text)| (load::identity(&moved(path)), with_moved_paths(path, text, &moved))).collect();
        let drafts = std::mem::take(&mut revision.drafts.0).into_iter();
        revision.drafts.0 =
            drafts.map(|(target, change)| (Target { file: moved(&target.file), ..target }, change)).collect();
        revision.path = moved(&revision.path);
    }
    let bases = std::mem::take(&mut history.bases).into_iter();
    history.bases = bases.map(|(path, base)| (load::identity(&moved(&path)), base)).collect();
}

/// Where the untitled level and the new files that it names go, if it is saved at `destination`. No other file is
/// overwritten.
pub(super) fn places_beside(history: &mut History, destination: &Path) -> BTreeMap<PathBuf, PathBuf> {
    let level = destination.file_stem().unwrap_or_default().to_string_lossy();
    let mut places = BTreeMap::from([(samples::untitled_level(), destination.to_owned())]);
    let files: Vec<PathBuf> = history.revisions().flat_map(|revision| revision.texts.keys().cloned()).collect();
    for file in files {
        if samples::is_embedded(&file) && !places.contains_key(&file) && text_on_disk(&file).is_none() {
            let wanted =
                destination.with_file_name(format!("{level}-{}", file.file_name().unwrap_or_default().display()));
            let place = free_path(&wanted, |path| places.values().any(|taken| taken == path));
            places.insert(file, place);
        }
    }
    places
}

/// `wanted`, or else the first path with a number after its stem, that is neither on disk nor taken.
pub(super) fn free_path(wanted: &Path, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let [stem, extension] = [wanted.file_stem(), wanted.extension()].map(|part| part.unwrap_or_default().display());
    let (mut path, mut number) = (wanted.to_owned(), 1);
    while is_taken(&path) || path.exists() || text_on_disk(&path).is_some() {
        number += 1;
        path = wanted.with_file_name(format!("{stem}{number}.{extension}"));
    }
    path
}
