//! Keeps unsaved tuning on disk, so that a quit loses nothing.

use super::drafts::{Change, Drafts, Target};
use crate::load::{samples, write_atomically};
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Deserialize, Serialize)]
struct Kept {
    version: u32,
    /// The folder that relative paths start from.
    folder: PathBuf,
    changes: Vec<(Target, Change)>,
}

const VERSION: u32 = 1;

/// The file in `folder` for whatever was opened at `opened`.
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
    let kept =
        Kept { version: VERSION, folder: std::env::current_dir()?, changes: drafts.0.clone().into_iter().collect() };
    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    write_atomically(file, &serde_json::to_vec(&kept)?)
}

/// `known` are the files that are open now, which may be reached by other paths than before.
pub(super) fn read<'a>(file: &Path, known: impl Iterator<Item = &'a PathBuf> + Clone) -> Option<Drafts> {
    let kept: Kept =
        serde_json::from_slice(&std::fs::read(file).ok()?).ok().filter(|kept: &Kept| kept.version == VERSION)?;
    let identity =
        |path: &Path| Some((crate::load::folder_of(path).canonicalize().ok()?, path.file_name()?.to_owned()));
    let renamed = |(target, change): (Target, Change)| {
        let full =
            if samples::is_embedded(&target.file) { target.file.clone() } else { kept.folder.join(&target.file) };
        let same = known.clone().find(|path| identity(path).is_some_and(|found| Some(found) == identity(&full)));
        (Target { file: same.cloned().unwrap_or(full), ..target }, change)
    };
    Some(Drafts(kept.changes.iter().cloned().map(renamed).collect()))
}
