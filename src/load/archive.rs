//! A mod's `.zip`, read in place. A file in it has the archive's path, followed by its own.

use crate::defs::limits;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use zip::ZipArchive;

pub(super) struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// The index of each file.
    files: BTreeMap<PathBuf, usize>,
}

/// The archive that a path is, or leads into.
pub(crate) fn archive_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|path| super::paths::has_extension(path, &["zip"]) && path.is_file())
}

fn refusal(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

impl Archive {
    pub fn open(path: &Path) -> io::Result<Self> {
        let zip = ZipArchive::new(BufReader::new(File::open(path)?))
            .map_err(|error| refusal(format!("it is damaged, or is no zip archive ({error})")))?;
        if zip.len() > limits::FOLDER_ENTRIES {
            return Err(super::files::too_many_entries());
        }
        let mut files = BTreeMap::new();
        for index in 0..zip.len() {
            let name = zip.name_for_index(index).and_then(Result::ok).unwrap_or_default().replace('\\', "/");
            if name.starts_with('/') || name.split('/').any(|step| step == ".." || step.ends_with(':')) {
                return Err(refusal(format!("its entry `{}` points outside the archive", name.escape_debug())));
            }
            if !name.ends_with('/') {
                files.insert(path.join(name).components().collect(), index);
            }
        }
        Ok(Self { zip, files })
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    pub fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let &index = self.files.get(path).ok_or(io::ErrorKind::NotFound)?;
        let entry = self.zip.by_index(index).map_err(|error| refusal(error.to_string()))?;
        let size = entry.size();
        super::files::read_within_limit(entry, size)
    }
}
