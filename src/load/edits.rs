//! Changes that are made to a file's text as it is read, and not on disk.

use super::files;
use super::paths::is_same_file;
use crate::defs::Source;
use crate::formats::{decode_text, patch};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    /// A value at a path of keys. It does nothing if the file no longer has the place.
    Set(Vec<String>, serde_json::Value),
    Replace(String),
}

pub(super) fn edited(mut source: Arc<Source>, edits: &[(PathBuf, Edit)]) -> Arc<Source> {
    for (path, edit) in edits {
        if !is_same_file(path, &source.path) {
            continue;
        }
        let text = match edit {
            Edit::Set(steps, value) if source.text.trim().is_empty() => {
                patch::with_value(&Source::new(path, "{}\n".to_owned()), steps, value)
            }
            Edit::Set(steps, value) => patch::with_value(&source, steps, value),
            Edit::Replace(text) => Some(text.clone()),
        };
        if let Some(text) = text {
            source = Source::new(&source.path, text);
        }
    }
    source
}

/// A file that cannot be read is empty, and has no fingerprint.
pub(crate) fn read_with_fingerprint(path: &Path) -> (Vec<u8>, Option<u64>) {
    let contents = files::read(path);
    let fingerprint = files::fingerprint(&contents);
    (contents.unwrap_or_default(), fingerprint)
}

pub(crate) fn read_text(path: &Path, edits: &[(PathBuf, Edit)]) -> Arc<Source> {
    edited(Source::new(path, decode_text(&read_with_fingerprint(path).0)), edits)
}
