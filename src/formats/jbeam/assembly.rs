//! The tree of parts that makes one structure, flattened in the order in which its tables join.

use super::slots::{self, Fitted};
use super::variables::Variables;
use super::{Choices, Part};
use crate::defs::{Diagnostic, Diagnostics, PartTree, format_number, limits};
use crate::formats::{Entry, Kind, Value};
use std::collections::HashMap;

/// The options of a slot that are not passed on to rows.
pub(super) const SLOT_KEYS: [&str; 2] = ["variables", "coreSlot"];

/// One part's rows or settings for a section, with `$` cells evaluated.
pub(super) struct Contribution {
    pub value: Value,
    pub slot_options: Vec<Entry>,
}

pub(super) struct Assembly<'a> {
    pub fitted: Vec<Fitted<'a>>,
    pub choices: &'a Choices,
    pub part_tree: PartTree,
    /// Whether its nodes have a `posZ`.
    pub is_3d: bool,
    /// Plain values set on a part itself. Every table starts with them as modifiers.
    pub scalars: Vec<Entry>,
    pub variables: Variables,
}

impl<'a> Assembly<'a> {
    pub fn new(parts: &'a [Part], choices: &'a Choices, diagnostics: &mut Diagnostics) -> Self {
        let (fitted, fitting) = slots::fit(parts, choices, diagnostics);
        let is_3d = fitted.iter().find_map(|fitted| fitted.part.is_3d()).unwrap_or(false);
        let variables = Variables::collect(&fitted, is_3d, choices, diagnostics);
        let slots: Vec<&str> = fitting.slots.iter().map(|slot| slot.name.as_str()).collect();
        choices.check_config(
            &slots,
            &variables.declared.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>(),
            diagnostics,
        );
        let mut assembly = Self { fitted, part_tree: fitting, choices, is_3d, scalars: Vec::new(), variables };
        assembly.scalars = assembly.read_scalars(diagnostics);
        assembly
    }

    /// Rows are counted before any is read, so that a refusal comes at once.
    pub fn check_size(&self) -> Result<(), Diagnostic> {
        for (sections, most) in [(&["nodes"][..], limits::NODES), (&["beams", "hydros"], limits::BEAMS)] {
            let mut count = 0;
            for (part, section) in
                self.fitted.iter().flat_map(|fitted| sections.iter().map(|section| (fitted.part, section)))
            {
                count += part.data_rows(section);
                if count > most
                    && let Some(table) = part.body.get(section)
                {
                    let message = format!("a structure may have {} {}", format_number(most as f64), sections[0]);
                    return Err(Diagnostic::error("limit", &table.span, message));
                }
            }
        }
        Ok(())
    }

    fn read_scalars(&self, diagnostics: &mut Diagnostics) -> Vec<Entry> {
        let mut scalars = Vec::new();
        for fitted in &self.fitted {
            let is_scalar =
                |entry: &&Entry| !entry.value.is_list() && !entry.value.is_object() && entry.key != "slotType";
            for entry in fitted.part.body.entries().iter().filter(is_scalar) {
                if self.is_3d && ["$+", "$*", "$<", "$>"].iter().any(|prefix| entry.key.starts_with(prefix)) {
                    let message = format!("`{}` is ignored: BeamNG combines values only inside a section", entry.key);
                    diagnostics.push(Diagnostic::warning("invalid", &entry.key_span, message));
                    continue;
                }
                scalars.push(Entry { value: self.evaluated(fitted, &entry.value, diagnostics), ..entry.clone() });
            }
        }
        merged(scalars.into_iter())
    }

    fn evaluated(&self, fitted: &Fitted, value: &Value, diagnostics: &mut Diagnostics) -> Value {
        let slot_variables = fitted.options.iter().filter(|option| option.key == "variables");
        // Within one slot their order does not count, so those that may refer to others come last.
        let in_order = slot_variables.flat_map(|option| {
            let (derived, plain): (Vec<_>, Vec<_>) = option
                .value
                .entries()
                .iter()
                .partition(|entry| self.is_3d && entry.value.text().is_some_and(|text| text.starts_with('$')));
            plain.into_iter().chain(derived)
        });
        self.variables.evaluated(value, in_order, diagnostics)
    }

    pub fn contributions(&self, section: &str, diagnostics: &mut Diagnostics) -> Vec<Contribution> {
        let mut contributions = Vec::new();
        for fitted in &self.fitted {
            let Some(value) = fitted.part.body.get(section) else { continue };
            let value = self.evaluated(fitted, value, diagnostics);
            let row_options = fitted.options.iter().filter(|option| !SLOT_KEYS.contains(&option.key.as_str()));
            let evaluate = |&option: &&Entry| Entry {
                value: self.evaluated(fitted, &option.value, diagnostics),
                ..option.clone()
            };
            contributions.push(Contribution { value, slot_options: row_options.map(evaluate).collect() });
        }
        contributions
    }
}

/// Settings from several parts as one. A later value wins, unless its key begins with `$+`, `$*`,
/// `$<` or `$>`: then it is added to the earlier number, multiplies it, or caps it from above or below.
pub(super) fn merged(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let (mut merged, mut index_of): (Vec<Entry>, HashMap<String, usize>) = Default::default();
    for entry in entries.filter(|entry| !matches!(entry.value.kind, Kind::Null)) {
        let combine: fn(f64, f64) -> f64 = match entry.key.get(..2) {
            Some("$+") => |a, b| a + b,
            Some("$*") => |a, b| a * b,
            Some("$<") => f64::min,
            Some("$>") => f64::max,
            _ => {
                match *index_of.entry(entry.key.clone()).or_insert(merged.len()) {
                    index if index < merged.len() => merged[index] = entry,
                    _ => merged.push(entry),
                }
                continue;
            }
        };
        if let Some(earlier) = index_of.get(&entry.key[2..]).map(|&index| &mut merged[index].value)
            && let Some((a, b)) = earlier.number().zip(entry.value.number())
        {
            earlier.kind = Kind::Number(combine(a, b));
        }
    }
    merged
}
