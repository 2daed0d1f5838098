//! How a reader gets the pictures that a file names, without touching the disk.

use super::Value;
use crate::defs::{Diagnostics, Picture};
use std::sync::Arc;

/// A source of decoded pictures.
pub(crate) trait Pictures {
    /// `path` is the text value that names the file; it is relative to the file that holds it.
    fn picture(&mut self, path: &Value, diagnostics: &mut Diagnostics) -> Option<Arc<Picture>>;
}
