//! Keeps unsaved tuning on disk, so that a quit loses nothing.

use super::drafts::{Change, Drafts, Target};
use crate::load::{samples, write_atomically};
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Deserialize, Serialize)]
struct RecoveryFile {
    version: u32,
    /// The folder that relative paths start from.
    folder: PathBuf,
    changes: Vec<(Target, Change)>,
}

const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
#[error("Unsaved tuning will not survive a quit: {0}")]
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

pub(super) fn write(file: &Path, drafts: &Drafts) -> io::Result<()> {
    if drafts.0.is_empty() {
        return std::fs::remove_file(file)
            .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) });
    }
    let recovery = RecoveryFile {
        version: VERSION,
        folder: std::env::current_dir()?,
        changes: drafts.0.clone().into_iter().collect(),
    };
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder)?;
    }
    write_atomically(file, &serde_json::to_vec(&recovery)?)
}

/// `known` are the files that are open now. The saved paths are matched to them, since they may be spelled differently.
pub(super) fn read<'a>(file: &Path, known: impl Iterator<Item = &'a PathBuf> + Clone) -> Option<Drafts> {
    let recovery: RecoveryFile = serde_json::from_slice(&std::fs::read(file).ok()?)
        .ok()
        .filter(|recovery: &RecoveryFile| recovery.version == VERSION)?;
    let identity =
        |path: &Path| Some((crate::load::folder_of(path).canonicalize().ok()?, path.file_name()?.to_owned()));
    let renamed = |(target, change): (Target, Change)| {
        let full =
            if samples::is_embedded(&target.file) { target.file.clone() } else { recovery.folder.join(&target.file) };
        let same = known.clone().find(|path| identity(path).is_some_and(|found| Some(found) == identity(&full)));
        (Target { file: same.cloned().unwrap_or(full), ..target }, change)
    };
    Some(Drafts(recovery.changes.iter().cloned().map(renamed).collect()))
}
