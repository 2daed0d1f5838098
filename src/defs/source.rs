//! Where in which file a value was written.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// The decoded text of a file.
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        let bytes = text.as_bytes();
        let ends_line = |at: usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let later_lines = (0..bytes.len()).filter(|&at| ends_line(at)).map(|at| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        Arc::new(Self { path: path.into(), text, line_starts })
    }

    pub fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        debug_assert!(bytes.start <= bytes.end && bytes.end <= self.text.len());
        Span { source: self.clone(), start: bytes.start as u32, end: bytes.end as u32 }
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone)]
pub(crate) struct Span {
    pub source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether another begins within this one.
    pub fn contains(&self, other: &Self) -> bool {
        self.bytes().contains(&other.bytes().start) && self.source.path == other.source.path
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.bytes()]
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts.partition_point(|&start| start <= self.start)
    }

    /// In characters, counted from 1.
    pub fn column(&self) -> usize {
        self.source.text[self.line_bytes().start..self.start as usize].chars().count() + 1
    }

    /// The line on which the span starts, with its line end.
    pub fn line_bytes(&self) -> Range<usize> {
        let starts = &self.source.line_starts;
        let line = self.line();
        starts[line - 1] as usize..starts.get(line).map_or(self.source.text.len(), |&next| next as usize)
    }
}

/// `file:line`, without the folder.
impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.source.path.file_name().unwrap_or_default().display(), self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The row that a definition came from. All origins are equal, so that a definition which only
/// moved within its file compares as unchanged.
#[derive(Clone, Debug)]
pub(crate) struct Origin(pub Span);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
