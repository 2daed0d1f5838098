//! The public error.

use crate::defs::{Diagnostic, Diagnostics};
use std::fmt;
use std::path::Path;

/// Why a file or an action was refused. It displays each problem with its file, line and excerpt.
pub struct Error(pub(crate) Diagnostics);

impl Error {
    /// For a wrong argument of a method, which stands in place of the file.
    pub(super) fn argument(method: &str, problem: String) -> Self {
        let mut diagnostics = Diagnostics::default();
        diagnostics.push(Diagnostic::error("invalid", Path::new(method), problem));
        Self(diagnostics)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.to_string().trim_end())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}
