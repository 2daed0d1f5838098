//! The tree of parts that makes one structure, flattened in the order in which its tables join.

use super::Part;
use super::variables::Variables;
use crate::defs::{Diagnostic, Diagnostics, did_you_mean, limits};
use crate::formats::{Entry, Kind, Value};
use std::collections::HashMap;

/// What a scene or the command line asks of a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    /// `$name` sets a variable. Any other key replaces that value in every row that takes it.
    pub overrides: Vec<Entry>,
}

/// The options of a slot that are not passed on to rows.
pub(super) const SLOT_KEYS: [&str; 2] = ["variables", "coreSlot"];

/// A part in its slot.
pub(super) struct Fitted<'a> {
    pub part: &'a Part,
    /// Of its slot and of every slot above it, deepest last.
    pub options: Vec<&'a Entry>,
}

/// One part's share of a section, with `$` cells evaluated.
pub(super) struct Contribution {
    pub value: Value,
    pub slot_options: Vec<Entry>,
}

pub(super) struct Assembly<'a> {
    pub fitted: Vec<Fitted<'a>>,
    pub choices: &'a Choices,
    /// Plain values set on a part itself. Every table starts with them as modifiers.
    pub scalars: Vec<Entry>,
    pub variables: Variables,
}

impl<'a> Assembly<'a> {
    pub fn new(parts: &'a [Part], choices: &'a Choices, diagnostics: &mut Diagnostics) -> Self {
        let mut fitter = Fitter::new(parts, diagnostics);
        if let Some(root) = parts.iter().find(|part| part.slot_types().any(|kind| kind == "main")).or(parts.first()) {
            let outcome = fitter.fit(root, Vec::new());
            fitter.diagnostics.keep(outcome);
        }
        let fitted = fitter.fitted;
        let variables = Variables::collect(fitted.iter().map(|fitted| fitted.part), &choices.overrides, diagnostics);
        let mut assembly = Self { fitted, choices, scalars: Vec::new(), variables };
        assembly.scalars = assembly.read_scalars(diagnostics);
        assembly
    }

    fn read_scalars(&self, diagnostics: &mut Diagnostics) -> Vec<Entry> {
        let mut scalars = Vec::new();
        for fitted in &self.fitted {
            let is_scalar =
                |entry: &&Entry| !entry.value.is_list() && !entry.value.is_object() && entry.key != "slotType";
            for entry in fitted.part.body.entries().iter().filter(is_scalar) {
                scalars.push(Entry { value: self.evaluated(fitted, &entry.value, diagnostics), ..entry.clone() });
            }
        }
        scalars
    }

    fn evaluated(&self, fitted: &Fitted, value: &Value, diagnostics: &mut Diagnostics) -> Value {
        let slot_variables = fitted.options.iter().filter(|option| option.key == "variables");
        self.variables.evaluated(value, slot_variables.flat_map(|option| option.value.entries()), diagnostics)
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

struct Fitter<'a, 'd> {
    by_name: HashMap<&'a str, &'a Part>,
    fitted: Vec<Fitted<'a>>,
    /// From the root down to the part being fitted.
    ancestors: Vec<&'a str>,
    diagnostics: &'d mut Diagnostics,
}

impl<'a, 'd> Fitter<'a, 'd> {
    fn new(parts: &'a [Part], diagnostics: &'d mut Diagnostics) -> Self {
        let by_name = parts.iter().rev().map(|part| (part.name.as_str(), part)).collect();
        Self { by_name, fitted: Vec::new(), ancestors: Vec::new(), diagnostics }
    }

    fn fit(&mut self, part: &'a Part, options: Vec<&'a Entry>) -> Result<(), Diagnostic> {
        let refusal = if self.ancestors.contains(&part.name.as_str()) {
            Some(format!("the part `{0}` is fitted inside itself: {1} > {0}", part.name, self.ancestors.join(" > ")))
        } else if self.ancestors.len() > limits::SLOT_DEPTH || self.fitted.len() >= limits::PARTS {
            Some(format!("slots may be {} deep and hold {} parts in all", limits::SLOT_DEPTH, limits::PARTS))
        } else {
            None
        };
        if let Some(message) = refusal {
            return Err(Diagnostic::error("limit", &part.name_span, message));
        }
        self.fitted.push(Fitted { part, options: options.clone() });
        self.ancestors.push(&part.name);
        for slot in slots_of(part) {
            if let Some(child) = self.occupant(&slot) {
                self.fit(child, options.iter().copied().chain(slot.options).collect())?;
            }
        }
        self.ancestors.pop();
        Ok(())
    }

    fn occupant(&mut self, slot: &Slot<'a>) -> Option<&'a Part> {
        let name = slot.default.text().filter(|name| !name.is_empty() && *name != "none")?;
        let Some(&part) = self.by_name.get(name) else {
            let hint = did_you_mean(name, self.by_name.keys().copied());
            let message = format!("the part `{name}` is not here, so its slot stays empty{hint}");
            self.diagnostics.push(Diagnostic::note("missing-part", &slot.default.span, message));
            return None;
        };
        let among = |list: Option<&Value>| {
            part.slot_types().any(|kind| list.into_iter().flat_map(Value::names).any(|name| name == kind))
        };
        if among(Some(slot.allowed)) && !among(slot.denied) {
            return Some(part);
        }
        let message = format!("the `slotType` of `{name}` does not fit this slot, which stays empty");
        self.diagnostics.push(Diagnostic::warning("missing-part", &slot.default.span, message));
        None
    }
}

struct Slot<'a> {
    allowed: &'a Value,
    denied: Option<&'a Value>,
    default: &'a Value,
    options: &'a [Entry],
}

fn slots_of(part: &Part) -> Vec<Slot<'_>> {
    let rows = |section: &str, first_column: &'static str| {
        let all = part.body.get(section).map_or(&[][..], Value::items);
        let is_header = move |row: &Value| row.items().first().and_then(Value::text) == Some(first_column);
        all.iter().enumerate().filter(move |&(index, row)| index > 0 || !is_header(row)).map(|(_, row)| row.items())
    };
    fn options(rest: &[Value]) -> &[Entry] {
        if let Some(Value { kind: Kind::Object(entries), .. }) = rest.last() { entries } else { &[] }
    }
    let old = rows("slots", "type").filter_map(|row| match row {
        [allowed, default, rest @ ..] => Some(Slot { allowed, denied: None, default, options: options(rest) }),
        _ => None,
    });
    let new = rows("slots2", "name").filter_map(|row| match row {
        [_, allowed, denied, default, rest @ ..] => {
            Some(Slot { allowed, denied: Some(denied), default, options: options(rest) })
        }
        _ => None,
    });
    old.chain(new).collect()
}
