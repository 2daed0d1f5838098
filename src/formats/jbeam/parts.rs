//! A file as a list of parts.

use crate::defs::{Diagnostic, Diagnostics, Span};
use crate::formats::{Kind, Value};

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: String,
    pub name_span: Span,
    pub body: Value,
}

impl Part {
    pub fn slot_types(&self) -> impl Iterator<Item = &str> {
        self.body.get("slotType").into_iter().flat_map(Value::names)
    }

    /// `None` if it has no table of nodes.
    pub fn is_3d(&self) -> Option<bool> {
        Some(self.body.get("nodes")?.items().first()?.names().any(|column| column == "posZ"))
    }

    /// For people.
    pub fn title(&self) -> &str {
        let name = self.body.get("information").and_then(|information| information.get("name")?.text());
        name.filter(|name| !name.is_empty()).unwrap_or(&self.name)
    }

    /// Rows of a table that are neither its header nor modifiers.
    pub fn data_rows(&self, section: &str) -> usize {
        self.body.get(section).map_or(0, |table| table.items().iter().skip(1).filter(|row| row.is_list()).count())
    }
}

/// A file maps names to parts, or is one bare part, which takes the file's name.
pub(crate) fn parts_of(root: Value, diagnostics: &mut Diagnostics) -> Vec<Part> {
    if root.entries().iter().any(|entry| entry.value.is_list() || entry.key == "slotType") {
        let name = root.span.source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        return vec![Part { name, name_span: root.span.clone(), body: root }];
    }
    let Kind::Object(entries) = root.kind else { return Vec::new() };
    let (parts, strays): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.value.is_object());
    for stray in strays.iter().filter(|stray| stray.key != "$schema") {
        let message = format!("`{}` is outside every part, and is ignored", stray.key);
        diagnostics.push(Diagnostic::warning("unknown-key", &stray.key_span, message));
    }
    parts.into_iter().map(|entry| Part { name: entry.key, name_span: entry.key_span, body: entry.value }).collect()
}
