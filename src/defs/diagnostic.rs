//! Problems found in users' files, or in a run.

use super::Span;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug)]
pub(crate) enum Location {
    File(PathBuf),
    Text(Span),
}

impl From<&Span> for Location {
    fn from(span: &Span) -> Self {
        Self::Text(span.clone())
    }
}

impl From<&Path> for Location {
    fn from(path: &Path) -> Self {
        Self::File(path.to_owned())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub severity: Severity,
    /// Stable, for scripts; `docs/commands.md` lists them.
    pub code: &'static str,
    pub message: String,
    pub location: Location,
}

impl Diagnostic {
    pub fn error(code: &'static str, place: impl Into<Location>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, message: message.into(), location: place.into() }
    }

    pub fn warning(code: &'static str, place: impl Into<Location>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, place, message) }
    }

    pub fn note(code: &'static str, place: impl Into<Location>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(code, place, message) }
    }

    pub fn file(&self) -> &Path {
        match &self.location {
            Location::File(path) => path,
            Location::Text(span) => &span.source.path,
        }
    }

    pub fn span(&self) -> Option<&Span> {
        match &self.location {
            Location::File(_) => None,
            Location::Text(span) => Some(span),
        }
    }
}

/// The message, `file:line:column` and an excerpt.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Bytes shown on each side of the start of the span: a generated file can be one huge line.
        const EXCERPT_REACH: usize = 200;
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let group = Group::with_title(level.primary_title(&self.message).id(self.code));
        let path = self.file().display().to_string();
        let Some(span) = self.span() else {
            return out.write_str(&Renderer::plain().render(&[group.element(annotate_snippets::Origin::path(&path))]));
        };
        let line = span.line_bytes();
        let text = span.source.text[line.clone()].trim_end_matches(['\r', '\n']);
        let start = (span.bytes().start - line.start).min(text.len());
        let skipped = text.floor_char_boundary(start.saturating_sub(EXCERPT_REACH));
        let text = &text[..text.floor_char_boundary(start + EXCERPT_REACH)];
        let end = (span.bytes().end - line.start).min(text.len());
        let marker = AnnotationKind::Primary.span(start - skipped..end - skipped);
        let snippet = Snippet::source(&text[skipped..]).line_start(span.line()).path(&path).annotation(marker);
        let rendered = Renderer::plain().render(&[group.element(snippet)]);
        // The renderer counts the column from the start of the excerpt.
        let place = |from: usize| format!("--> {path}:{}:{}\n", span.line(), text[from..start].chars().count() + 1);
        out.write_str(&rendered.replacen(&place(skipped), &place(0), 1))
    }
}

/// Collects diagnostics. One that repeats, as when many rows share a bad modifier, is kept once. A
/// warning or a note that repeats elsewhere in its file is folded into the first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Diagnostics {
    list: Vec<Diagnostic>,
    seen: HashSet<(PathBuf, Option<usize>, String)>,
    /// For each file and message of a warning or a note: its place in the list, and the lines that repeat it.
    repeats: HashMap<(PathBuf, String), (usize, Vec<usize>)>,
}

impl Diagnostics {
    /// The most that are listed. Past this, only a first error is still added.
    const MAX_LISTED: usize = 500;

    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.is_full() && (diagnostic.severity != Severity::Error || self.has_errors()) {
            return;
        }
        let start = diagnostic.span().map(|span| span.bytes().start);
        if !self.seen.insert((diagnostic.file().to_owned(), start, diagnostic.message.clone())) {
            return;
        }
        if diagnostic.severity != Severity::Error && self.fold(&diagnostic) {
            return;
        }
        let file = diagnostic.file().to_owned();
        self.list.push(diagnostic);
        if self.list.len() == Self::MAX_LISTED {
            let message = format!("only the first {} problems are listed", Self::MAX_LISTED);
            self.list.push(Diagnostic::note("limit", file.as_path(), message));
        }
    }

    /// Merges a repeat into the first diagnostic with its message. Returns false if it is the first.
    fn fold(&mut self, diagnostic: &Diagnostic) -> bool {
        const LINES_SHOWN: usize = 5;
        let Some(span) = diagnostic.span() else { return false };
        let key = (span.source.path.clone(), diagnostic.message.clone());
        let (index, lines) = self.repeats.entry(key).or_insert((self.list.len(), Vec::new()));
        let Some(first) = self.list.get_mut(*index) else { return false };
        lines.push(span.line());
        let mut shown: Vec<String> = lines.iter().take(LINES_SHOWN).map(usize::to_string).collect();
        shown.dedup();
        let (plural, more) =
            (if shown.len() > 1 { "s" } else { "" }, if lines.len() > LINES_SHOWN { ", ..." } else { "" });
        let times = super::format_count(lines.len(), "more time");
        first.message = format!("{} (and {times}, on line{plural} {}{more})", diagnostic.message, shown.join(", "));
        true
    }

    /// Turns the errors after the first `skipped` into warnings, and appends `remedy` to each.
    pub fn downgrade_errors(&mut self, skipped: usize, remedy: &str) {
        for error in self.list.iter_mut().filter(|each| each.severity == Severity::Error).skip(skipped) {
            (error.severity, error.message) = (Severity::Warning, format!("{}; {remedy}", error.message));
        }
    }

    pub fn error_count(&self) -> usize {
        self.count(Severity::Error)
    }

    /// Prefixes `subject` to each error after the first `skipped`.
    pub fn add_context(&mut self, skipped: usize, subject: &str) {
        for error in self.list.iter_mut().filter(|each| each.severity == Severity::Error).skip(skipped) {
            error.message = format!("{subject}: {}", error.message);
        }
    }

    /// Makes errors of the warnings about one file.
    pub fn refuse_warnings_in(&mut self, file: &Path) {
        for diagnostic in self.list.iter_mut().filter(|each| each.severity == Severity::Warning && each.file() == file)
        {
            diagnostic.severity = Severity::Error;
        }
    }

    /// Records an `Err`, or returns the `Ok` value.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    pub fn is_full(&self) -> bool {
        self.list.len() > Self::MAX_LISTED
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list.iter()
    }
}

/// Each diagnostic followed by an empty line; errors come last, where a terminal shows them.
impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ordered: Vec<_> = self.iter().collect();
        ordered.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
        ordered.iter().try_for_each(|diagnostic| writeln!(out, "{diagnostic}\n"))
    }
}

/// The candidate nearest to `word` by edit distance, if `word` is near enough to be a typo.
pub(crate) fn closest_word<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Bytes. Edit distance is quadratic, and nobody mistypes a longer name.
    const LONGEST: usize = 64;
    let lower = word.to_lowercase();
    let allowed = (lower.chars().count() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| word.len() <= LONGEST && candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < lower.chars().count())
        .min()
        .map(|(_, candidate)| candidate)
}

/// "; did you mean `x`?" or nothing, to end a message with.
pub(crate) fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest_word(word, candidates).map_or_else(String::new, |best| format!("; did you mean `{best}`?"))
}

/// "`a`, `b`, `c` and 4 more".
pub(crate) fn quoted_list<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(most).map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
