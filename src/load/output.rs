//! Writing users' files.

use super::paths::folder_of;
use std::io::{self, Write};
use std::path::Path;

/// Replaces the file whole, or leaves it as it was.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming over a link or a device would replace it instead of writing to it.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let create = |name: &Path| std::fs::File::create_new(name);
    let mut temporary = tempfile::Builder::new().make_in(folder_of(&path), create)?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

/// A message. It gives the kind alone, because the full error names the temporary file.
pub(crate) fn write_failure(path: &Path, error: &io::Error) -> String {
    let cause = if error.kind() == io::ErrorKind::NotFound {
        "its folder does not exist".to_owned()
    } else {
        error.kind().to_string()
    };
    format!("cannot write {}: {cause}", path.display())
}
