//! What a path says about its file, without reading it.

use std::path::{Path, PathBuf};

/// `.` for a bare file name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|found| known.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

const PICTURE_EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "webp", "gif"];

pub(crate) fn is_picture(path: &Path) -> bool {
    has_extension(path, &PICTURE_EXTENSIONS)
}

/// The file that may hold a lone picture's settings: `jelly.png.json` for `jelly.png`.
pub(crate) fn settings_beside(picture: &Path) -> PathBuf {
    picture.with_added_extension("json")
}

pub(crate) fn is_settings_of_picture(path: &Path) -> bool {
    is_picture(&path.with_extension(""))
}

/// One spelling for all the paths of a file, whether or not it exists yet.
pub(crate) fn identity(path: &Path) -> PathBuf {
    let in_full = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    in_full().unwrap_or_else(|| path.to_owned())
}

/// The names are compared first, which spares most pairs a look at the disk.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && identity(a) == identity(b)
}
