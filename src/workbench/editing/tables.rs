//! A structure's tables as they are written: their columns, and the options in effect at each row.

use crate::defs::{Diagnostics, Span, StructureDef};
use crate::formats::jbeam::{self, Part};
use crate::formats::layout::{Options, set_option};
use crate::formats::{Kind, Value, patch};

/// The parts of one structure, in the order in which their tables join.
pub(super) struct Parts(pub Vec<Part>);

pub(super) struct WrittenRow<'a> {
    /// Its index in `Parts`.
    pub part: usize,
    pub value: &'a Value,
    /// What the modifiers before it set.
    pub modifiers: Options,
    /// Its inline options and its columns.
    pub own: Options,
}

impl WrittenRow<'_> {
    /// The text of the value that a key has for this row.
    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.modifiers.iter().chain(&self.own).rfind(|(other, _)| other == key);
        found.map(|(_, text)| text.as_str()).filter(|text| *text != crate::formats::layout::RESET)
    }

    /// The text or number in a cell, without its quotes. A link column's colon may be left out in the file.
    pub fn name(&self, key: &str) -> Option<&str> {
        Some(self.get(key).or_else(|| self.get(key.trim_end_matches(':')))?.trim_matches('"'))
    }
}

pub(super) fn entries_of(object: &Value) -> impl Iterator<Item = (String, String)> {
    let set = object.entries().iter().filter(|entry| !matches!(entry.value.kind, Kind::Null));
    set.map(|entry| (entry.key.clone(), entry.value.span.text().to_owned()))
}

pub(super) fn apply_modifier(in_effect: &mut Options, modifier: &Value) {
    entries_of(modifier).for_each(|(key, text)| set_option(in_effect, &key, &text));
}

pub(super) fn part_named(root: &Value, name: &str) -> Option<Part> {
    jbeam::parts_of(root.clone(), &mut Diagnostics::default()).into_iter().rfind(|part| part.name == name)
}

impl Parts {
    /// Empty for a structure that was made from a picture as it loaded.
    pub fn of(def: &StructureDef) -> Self {
        let mut roots: Vec<Value> = Vec::new();
        let mut parts = Vec::new();
        for installed in def.part_tree.0.parts.iter().filter(|part| !jbeam::is_stand_in(&part.body)) {
            let source = &installed.body.source;
            if roots.iter().all(|root| root.span.source.path != source.path) {
                roots.extend(patch::parse(source));
            }
            let root = roots.iter().find(|root| root.span.source.path == source.path);
            parts.extend(root.and_then(|root| part_named(root, &installed.name)));
        }
        Self(parts)
    }

    /// As the last part that has it writes it.
    pub fn section(&self, name: &str) -> Option<&Value> {
        self.0.iter().rev().find_map(|part| part.body.get(name))
    }

    /// The first header counts for every part.
    pub fn columns(&self, section: &str) -> Option<Vec<String>> {
        let header = self.0.iter().find_map(|part| part.body.get(section)?.items().first())?;
        Some(header.names().map(str::to_owned).collect())
    }

    /// The options in effect where the table of part `count` begins.
    pub fn options_before(&self, section: &str, count: usize) -> Options {
        let mut in_effect = Options::new();
        for (key, text) in self.0.iter().flat_map(|part| entries_of(&part.body)) {
            if jbeam::is_key_of(section, &key) {
                set_option(&mut in_effect, &key, &text);
            }
        }
        let earlier = self.0[..count].iter().filter_map(|part| part.body.get(section)).flat_map(Value::items);
        earlier.for_each(|row| apply_modifier(&mut in_effect, row));
        in_effect
    }

    /// The data rows of a section that pass `is_wanted`.
    pub fn rows(&self, section: &str, is_wanted: impl Fn(&Value) -> bool) -> Vec<WrittenRow<'_>> {
        let (columns, mut modifiers) = (self.columns(section).unwrap_or_default(), self.options_before(section, 0));
        let mut rows = Vec::new();
        for (index, part) in self.0.iter().enumerate() {
            for value in part.body.get(section).into_iter().flat_map(|table| table.items().iter().skip(1)) {
                apply_modifier(&mut modifiers, value);
                if value.is_list() && is_wanted(value) {
                    let inline = value.items().get(columns.len()).into_iter().flat_map(entries_of);
                    let cells = columns.iter().zip(value.items()).filter(|(_, cell)| !matches!(cell.kind, Kind::Null));
                    let own = inline.chain(cells.map(|(key, cell)| (key.clone(), cell.span.text().to_owned())));
                    rows.push(WrittenRow { part: index, value, modifiers: modifiers.clone(), own: own.collect() });
                }
            }
        }
        rows
    }

    pub fn row_at(&self, section: &str, span: &Span) -> Option<WrittenRow<'_>> {
        self.rows(section, |row| row.span.bytes() == span.bytes() && row.span.source.path == span.source.path).pop()
    }
}
