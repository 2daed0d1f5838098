//! The files that a game hands to a world.

use crate::load::MemoryFiles;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Files in memory: node/beam files, objects, settings and pictures. A name that is not here is read from disk,
/// starting at the current folder.
#[derive(Clone, Default)]
pub struct Assets(pub(super) MemoryFiles);

impl Assets {
    /// With no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a text, or the bytes of a PNG, JPEG, WebP or GIF file. `name` is a relative path, such as
    /// `cars/van.jbeam`; the paths within a file start at its folder, as they do on disk.
    pub fn with(mut self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        Arc::make_mut(&mut self.0).insert(normalised(name.as_ref()), contents.as_ref().into());
        self
    }

    /// The name under which a file is in memory, or else the path as it is.
    pub(super) fn locate(&self, path: &Path) -> PathBuf {
        let name = normalised(path);
        if self.0.contains_key(&name) { name } else { path.to_owned() }
    }
}

/// With no `.`, `..` or backslash, as the paths within a file are once they are resolved.
fn normalised(path: &Path) -> PathBuf {
    let mut name = PathBuf::new();
    for component in Path::new(&path.to_string_lossy().replace('\\', "/")).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if name.file_name().is_some() => drop(name.pop()),
            other => name.push(other),
        }
    }
    name
}
