//! Keeps unsaved work on disk, so that a quit or a crash loses nothing.

use super::drafts::{Change, Drafts, Target};
use super::history::{History, Revision, Texts};
use crate::load::{self, samples, write_atomically};
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Deserialize, Serialize)]
struct RecoveryFile {
    version: u32,
    /// The folder that relative paths start from.
    folder: PathBuf,
    changes: Vec<(Target, Change)>,
    #[serde(default)]
    texts: Vec<UnsavedText>,
    /// The open file, which is no longer the one that was opened once that has joined a level or been copied.
    level: Option<PathBuf>,
    #[serde(default)]
    part_swaps: Vec<String>,
}

#[derive(Deserialize, Serialize)]
struct UnsavedText {
    file: PathBuf,
    text: String,
    /// What the file held, so that later edits to it can be merged. A new file has none.
    base: Option<String>,
}

const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
#[error("Unsaved work will not survive a quit: {0}")]
pub(crate) struct RecoveryError(#[from] io::Error);

/// The path in `folder` of the recovery file for the scene at `opened`.
pub(super) fn file_for(folder: &Path, opened: &Path) -> PathBuf {
    let full = opened.canonicalize().unwrap_or_else(|_| opened.to_owned());
    // FNV-1a, because the name must be the same in every build.
    let hash = full
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .fold(0xCBF2_9CE4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    folder.join(format!("{hash:016x}.json"))
}

/// Whether an untitled level was left unsaved.
pub(crate) fn has_untitled_level(state_folder: &Path) -> bool {
    file_for(state_folder, &samples::untitled_level()).exists()
}

pub(super) fn remove(file: &Path) -> Result<(), RecoveryError> {
    match std::fs::remove_file(file) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

pub(super) fn write(file: &Path, history: &History, part_swaps: Vec<String>) -> Result<(), RecoveryError> {
    let unsaved = |(file, text): (&PathBuf, &std::sync::Arc<str>)| UnsavedText {
        file: file.clone(),
        text: text.to_string(),
        base: history.bases.get(file).map(|base| base.to_string()),
    };
    let recovery = RecoveryFile {
        version: VERSION,
        folder: std::env::current_dir()?,
        changes: history.present.drafts.0.clone().into_iter().collect(),
        texts: history.changed_texts().map(unsaved).collect(),
        level: Some(load::identity(&history.present.path)),
        part_swaps,
    };
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder)?;
    }
    Ok(write_atomically(file, &serde_json::to_vec(&recovery).map_err(io::Error::from)?)?)
}

/// `opened` with the unsaved work on top, and the bases of its texts.
///
/// `known` are the files that are open now. The saved paths are matched to them, since they may be spelled differently.
pub(super) fn read<'a>(
    file: &Path,
    opened: &Revision,
    known: impl Iterator<Item = &'a PathBuf> + Clone,
) -> Option<(Revision, Texts)> {
    let recovery: RecoveryFile = serde_json::from_slice(&std::fs::read(file).ok()?)
        .ok()
        .filter(|recovery: &RecoveryFile| recovery.version == VERSION)?;
    let level = recovery.level.clone().filter(|level| *level != load::identity(&opened.path));
    let is_elsewhere = std::env::current_dir().is_ok_and(|here| here != recovery.folder);
    let renamed = |(target, change): (Target, Change)| {
        let is_relative = is_elsewhere && !samples::is_embedded(&target.file);
        let full = if is_relative { recovery.folder.join(&target.file) } else { target.file.clone() };
        let same = known.clone().find(|path| level.is_none() && load::identity(path) == load::identity(&full));
        (Target { file: same.cloned().unwrap_or(full), ..target }, change)
    };
    let revision = Revision {
        path: level.clone().unwrap_or_else(|| opened.path.clone()),
        texts: recovery.texts.iter().map(|unsaved| (unsaved.file.clone(), unsaved.text.as_str().into())).collect(),
        drafts: Drafts(recovery.changes.iter().cloned().map(renamed).collect()),
        overrides: [&opened.overrides[..], &recovery.part_swaps].concat(),
    };
    let base = |unsaved: UnsavedText| Some((unsaved.file, unsaved.base?.into()));
    Some((revision, recovery.texts.into_iter().filter_map(base).collect()))
}
