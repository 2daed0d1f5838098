//! Finding and reading files, on disk or embedded.

use super::samples;
use crate::defs::limits;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// A hash of what each file held when it was read; `None` if it could not be read.
pub(crate) type Fingerprints = BTreeMap<PathBuf, Option<u64>>;

pub(super) fn fingerprint(contents: &io::Result<Vec<u8>>) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    contents.as_ref().ok()?.hash(&mut hasher);
    Some(hasher.finish())
}

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    if let Some(embedded) = samples::read(path) {
        return embedded;
    }
    // Asked before opening, because opening a named pipe waits for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a file"));
    }
    read_within_limit(std::fs::File::open(path)?, path.metadata()?.len())
}

/// `size` is what the file claims, which may be false.
pub(super) fn read_within_limit(file: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size > limits::FILE_BYTES
        || file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > limits::FILE_BYTES
    {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over {} MB", limits::FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

/// The file that `written` names from within the file `holder`.
///
/// Files made on Windows use backslashes and are careless about case; both work everywhere.
pub(super) fn resolve(holder: &Path, written: &str) -> PathBuf {
    let mut path =
        holder.parent().filter(|_| !samples::is_embedded(Path::new(written))).unwrap_or(Path::new("")).to_owned();
    for component in Path::new(&written.replace('\\', "/")).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() && !path.is_symlink() => drop(path.pop()),
            Component::Normal(name) if !path.join(name).exists() => {
                let same_but_for_case =
                    neighbours(&path.join(name)).into_iter().find(|other| name.eq_ignore_ascii_case(other));
                path.push(same_but_for_case.as_deref().map_or(name, AsRef::as_ref));
            }
            other => path.push(other),
        }
    }
    path
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The names of the files in the same folder, sorted.
pub(super) fn neighbours(path: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

pub(crate) fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|found| known.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub(super) fn too_many_entries() -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("it holds more than {} files and folders", limits::FOLDER_ENTRIES),
    )
}

/// Whether it holds parts or a config, or says which config is the default.
pub(super) fn belongs_to_vehicle(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    // Editors and macOS leave hidden files with the same extensions.
    !name.as_encoded_bytes().starts_with(b".")
        && (has_extension(path, &["jbeam", "pc"]) || name.eq_ignore_ascii_case("info.json"))
}

/// What is watched for a change: a file's contents, a folder's names that matter, or an archive's size and age.
pub(super) fn state_of(path: &Path) -> io::Result<Vec<u8>> {
    if path.is_dir() {
        let matters = |name: &String| belongs_to_vehicle(Path::new(name)) || path.join(name).is_dir();
        Ok(format!("{:?}", neighbours(&path.join("_")).into_iter().filter(matters).collect::<Vec<_>>()).into())
    } else if has_extension(path, &["zip"]) {
        path.metadata().map(|metadata| format!("{} {:?}", metadata.len(), metadata.modified().ok()).into())
    } else {
        read(path)
    }
}
