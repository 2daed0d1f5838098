//! Changes to a structure's rows, gathered and then written with the least change to its text.

use super::tables::{Parts, WrittenRow, apply_modifier, entries_of, part_named};
use super::{Design, EditError};
use crate::defs::Span;
use crate::formats::layout::{Options, RESET, block, modifier_rows, object_text, option, option_changes, set_option};
use crate::formats::patch::{self, Splice};
use crate::formats::{Value, items};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;

pub(super) struct NewRow {
    pub section: &'static str,
    /// Its index in `Parts`.
    pub part: usize,
    /// The options that it shares with rows of its kind.
    pub modifiers: Options,
    /// Its columns and inline options.
    pub own: Options,
}

#[derive(Default)]
pub(super) struct RowEdits {
    /// By file. They are splices into the text as it was loaded.
    splices: BTreeMap<PathBuf, Vec<Splice>>,
    /// Spans of the items or entries to remove.
    removed: Vec<Span>,
    pub added: Vec<NewRow>,
    /// The name and the text of each section to add to the first part.
    pub sections: Vec<(&'static str, String)>,
}

fn default_columns(section: &str) -> &'static [&'static str] {
    match section {
        "nodes" => &["id", "posX", "posY"],
        "pressureWheels" => &["name", "node1:", "nodeArm:"],
        "thrusters" => &["id1:", "id2:", "factor", "control"],
        "skins" => &["texture", "[group]:", "posX", "posY"],
        _ => &["id1:", "id2:"],
    }
}

fn is_column(column: &str, key: &str) -> bool {
    column.trim_end_matches(':') == key.trim_end_matches(':')
}

/// Whether leaving an option out means the same as writing it.
fn is_implied(key: &str, text: &str, modifiers: &Options) -> bool {
    let is_default = text == RESET || (text == "false" && ["fixed", "rollers"].contains(&key));
    option(modifiers, key).map_or(is_default, |in_effect| in_effect == text)
}

fn row_text(columns: &[String], own: &Options, modifiers: &Options) -> String {
    let cell = |column: &String| own.iter().rfind(|(key, _)| is_column(column, key)).map_or("null", |(_, text)| text);
    let mut cells: Vec<String> = columns.iter().map(|column| cell(column).to_owned()).collect();
    let is_inline = |(key, text): &&(String, String)| {
        !columns.iter().any(|column| is_column(column, key)) && !is_implied(key, text, modifiers)
    };
    let inline: Options = own.iter().filter(is_inline).cloned().collect();
    if !inline.is_empty() {
        cells.push(object_text(&inline));
    }
    format!("[{}]", cells.join(", "))
}

impl RowEdits {
    pub fn replace(&mut self, span: &Span, text: String) {
        self.splice(span, vec![Splice { bytes: span.bytes(), text }]);
    }

    pub fn splice(&mut self, within: &Span, splices: Vec<Splice>) {
        self.splices.entry(within.source.path.clone()).or_default().extend(splices);
    }

    pub fn remove(&mut self, span: &Span) {
        self.removed.push(span.clone());
    }

    /// Gives a row new values, in its columns or inline. Call it once for each row.
    pub fn set(&mut self, columns: &[String], row: &WrittenRow, values: &[(&str, String)]) {
        let cells = row.value.items();
        let written = cells.get(columns.len());
        let mut inline: Options = written.into_iter().flat_map(entries_of).collect();
        // The cells that a short row lacks.
        let mut padding = vec!["null".to_owned(); columns.len().saturating_sub(cells.len())];
        let (mut changed, mut has_lost_one) = (Vec::new(), false);
        for (key, text) in values {
            match columns.iter().position(|column| is_column(column, key)) {
                Some(index) if index < cells.len() => self.replace(&cells[index].span, text.clone()),
                Some(index) => padding[index - cells.len()] = text.clone(),
                None => {
                    let was_inline = option(&inline, key).is_some();
                    inline.retain(|(other, _)| other != key);
                    if is_implied(key, text, &row.modifiers) {
                        has_lost_one |= was_inline;
                    } else {
                        inline.push((key.to_string(), text.clone()));
                        changed.push((*key, text.clone()));
                    }
                }
            }
        }
        let splices = match written {
            Some(written) if has_lost_one && inline.is_empty() => items::remove(row.value, &[&written.span]),
            Some(written) if has_lost_one => vec![Splice { bytes: written.span.bytes(), text: object_text(&inline) }],
            Some(_) if !changed.is_empty() => patch::row_options(row.value, &changed),
            None if !inline.is_empty() || padding.iter().any(|cell| cell != "null") => {
                padding.extend((!inline.is_empty()).then(|| object_text(&inline)));
                items::append(row.value, &padding, false)
            }
            _ => Vec::new(),
        };
        self.splice(&row.value.span, splices);
    }

    /// The removals within a value. One inside something that is removed too is left out.
    fn removals(container: &Value, starts: &[usize], splices: &mut Vec<Splice>) {
        let children = container.items().iter().chain(container.entries().iter().map(|entry| &entry.value));
        let (gone, kept): (Vec<&Value>, Vec<&Value>) =
            children.partition(|child| starts.binary_search(&child.span.bytes().start).is_ok());
        if !gone.is_empty() {
            splices.extend(items::remove(container, &gone.iter().map(|child| &child.span).collect::<Vec<_>>()));
        }
        kept.into_iter().for_each(|child| Self::removals(child, starts, splices));
    }

    pub fn write(mut self, parts: &Parts, design: &mut Design) -> Result<(), EditError> {
        for span in &self.removed {
            self.splices.entry(span.source.path.clone()).or_default();
        }
        for (path, mut splices) in self.splices {
            let removed = || self.removed.iter().filter(|span| span.source.path == path).map(Span::bytes);
            splices.retain(|splice| !removed().any(|bytes| bytes.contains(&splice.bytes.start)));
            let mut starts: Vec<usize> = removed().map(|bytes| bytes.start).collect();
            starts.sort_unstable();
            design.patch(&path, |root| {
                Self::removals(root, &starts, &mut splices);
                Some(splices)
            })?;
        }
        while let Some(&NewRow { section, part, .. }) = self.added.first() {
            let rows: Vec<NewRow> =
                self.added.extract_if(.., |row| (row.section, row.part) == (section, part)).collect();
            add_rows(parts, &rows, design)?;
        }
        for (name, text) in self.sections {
            patch_part(parts, 0, design, |body| {
                Some(items::append(body, &[format!("{}: {text}", json!(name))], true))
            })?;
        }
        Ok(())
    }
}

fn patch_part(
    parts: &Parts,
    index: usize,
    design: &mut Design,
    splices: impl FnOnce(&Value) -> Option<Vec<Splice>>,
) -> Result<(), EditError> {
    let part = parts.0.get(index).ok_or(EditError::NoNodes)?;
    design.patch(&part.body.span.source.path, |root| splices(&part_named(root, &part.name)?.body))
}

/// The rows are all for one table. Each goes under modifiers that suit it, which are added if the table has none.
fn add_rows(parts: &Parts, rows: &[NewRow], design: &mut Design) -> Result<(), EditError> {
    let NewRow { section, part, .. } = rows[0];
    let columns = parts
        .columns(section)
        .unwrap_or_else(|| default_columns(section).iter().map(|name| name.to_string()).collect());
    patch_part(parts, part, design, |body| {
        let header = [patch::inline_json(&json!(columns))];
        Some(match body.get(section) {
            None => items::append(body, &[format!("{}: {}", json!(section), block(['[', ']'], &header))], true),
            Some(table) if table.items().is_empty() => items::append(table, &header, true),
            Some(_) => Vec::new(),
        })
    })?;
    patch_part(parts, part, design, |body| {
        let table = body.get(section)?;
        // Each run of rows: how many items there are up to its end, and its options.
        let (mut runs, mut in_effect) = (Vec::new(), parts.options_before(section, part));
        for (index, item) in table.items().iter().enumerate().filter(|(_, item)| item.is_object()) {
            runs.push((index, in_effect.clone()));
            apply_modifier(&mut in_effect, item);
        }
        let end = table.items().len();
        runs.push((end, in_effect.clone()));
        let mut lines: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        let mut homeless: Vec<&NewRow> = Vec::new();
        for row in rows {
            match runs.iter().rfind(|(_, options)| option_changes(options, &row.modifiers).is_empty()) {
                Some((count, options)) => lines.entry(*count).or_default().push(row_text(&columns, &row.own, options)),
                None => homeless.push(row),
            }
        }
        while let Some(wanted) = homeless.first().map(|row| row.modifiers.clone()) {
            let (lines, mut changes) = (lines.entry(end).or_default(), option_changes(&in_effect, &wanted));
            // A modifier would stick to the rows of later parts too.
            if part + 1 == parts.0.len() {
                lines.extend(modifier_rows(&std::mem::take(&mut changes)));
                in_effect = wanted.clone();
            }
            for row in homeless.extract_if(.., |row| row.modifiers == wanted) {
                let mut own = changes.clone();
                row.own.iter().for_each(|(key, text)| override_option(&mut own, key, text));
                lines.push(row_text(&columns, &own, &in_effect));
            }
        }
        Some(lines.iter().flat_map(|(&count, lines)| items::add_after(table, count, lines, true)).collect())
    })
}

/// Like `set_option`, but a reset is kept, since a row needs it to cancel a modifier.
pub(super) fn override_option(options: &mut Options, key: &str, text: &str) {
    set_option(options, key, RESET);
    options.push((key.to_owned(), text.to_owned()));
}
