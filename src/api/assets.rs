//! The files that a game hands to a world.

use crate::load::MemoryFiles;
use std::path::PathBuf;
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
    pub fn with(mut self, name: impl Into<PathBuf>, contents: impl AsRef<[u8]>) -> Self {
        let name: PathBuf = name.into().components().filter(|step| *step != std::path::Component::CurDir).collect();
        Arc::make_mut(&mut self.0).insert(name, contents.as_ref().into());
        self
    }
}
