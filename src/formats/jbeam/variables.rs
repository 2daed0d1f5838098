//! `variables`, `components` and the cells that refer to them.

use super::Choices;
use super::slots::Fitted;
use crate::defs::{Diagnostic, Diagnostics, EditLocation, Span, VariableDef, did_you_mean, format_number, limits};
use crate::formats::expression::{Lua, evaluate};
use crate::formats::{Entry, Kind, Value};
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, Default)]
pub(super) struct Variables {
    values: BTreeMap<String, Lua>,
    pub declared: Vec<VariableDef>,
    /// The `components` of each part; later ones win.
    components: Vec<Value>,
    /// Bytes that cells have stood for so far.
    expanded: std::cell::Cell<usize>,
}

fn to_lua(value: &Value) -> Lua {
    match &value.kind {
        Kind::Bool(flag) => Lua::Bool(*flag),
        Kind::Number(number) => Lua::Number(*number),
        Kind::Text(text) => Lua::Text(text.clone()),
        // All that an expression can ask of a table is whether it is there.
        Kind::List(_) | Kind::Object(_) => Lua::Bool(true),
        Kind::Null => Lua::Nil,
    }
}

fn from_lua(value: Lua) -> Kind {
    match value {
        Lua::Nil => Kind::Null,
        Lua::Bool(flag) => Kind::Bool(flag),
        Lua::Number(number) => Kind::Number(number),
        Lua::Text(text) => Kind::Text(text),
    }
}

impl Variables {
    pub fn collect(fitted: &[Fitted], is_3d: bool, choices: &Choices, diagnostics: &mut Diagnostics) -> Self {
        let (mut variables, overrides) = (Self::default(), &choices.overrides);
        // Indices into `fitted`: from the root down to the present part, and of the part that declared each variable.
        let (mut lineage, mut declarers) = (Vec::new(), BTreeMap::new());
        for (index, Fitted { part, depth, .. }) in fitted.iter().enumerate() {
            lineage.truncate(*depth);
            lineage.push(index);
            variables.components.extend(part.body.get("components").cloned());
            let [header, rows @ ..] = part.body.get("variables").map_or(&[][..], Value::items) else { continue };
            let name_column = header.items().iter().position(|column| column.text() == Some("name"));
            for row in rows.iter().filter(|row| row.is_list()) {
                let name = name_column.and_then(|column| row.items().get(column)?.text());
                // In BeamNG a part overrides those above it, but not those in earlier slots.
                if !is_3d || declarers.get(&name).is_none_or(|earlier| lineage.contains(earlier)) {
                    declarers.insert(name, index);
                    variables.declare(header, row, choices, diagnostics);
                }
            }
        }
        // A variable that is declared again takes the place of its last declaration.
        let mut seen = HashSet::new();
        variables.declared.reverse();
        variables.declared.retain(|variable| seen.insert(variable.name.clone()));
        variables.declared.reverse();
        for entry in
            overrides.iter().filter(|entry| entry.key.starts_with('$') && !variables.values.contains_key(&entry.key))
        {
            let message = format!("the file has no variable `{}`{}", entry.key, variables.hint(&entry.key));
            diagnostics.push(Diagnostic::error("unknown-key", &entry.key_span, message));
        }
        variables
    }

    fn hint(&self, name: &str) -> String {
        did_you_mean(name, self.values.keys().map(String::as_str))
    }

    fn declare(&mut self, header: &Value, row: &Value, choices: &Choices, diagnostics: &mut Diagnostics) {
        let cell = |column: &str| {
            header.items().iter().zip(row.items()).find(|(name, _)| name.text() == Some(column)).map(|pair| pair.1)
        };
        let name = cell("name").and_then(Value::text).filter(|name| name.starts_with('$'));
        let default = cell("default").map(|cell| self.evaluated(cell, std::iter::empty(), diagnostics));
        let (Some(name), Some(default)) = (name, default.as_ref().filter(|default| default.number().is_some())) else {
            let message = "a variable needs a `name` that begins with `$` and a number as its `default`";
            return diagnostics.push(Diagnostic::warning("invalid", &row.span, message));
        };
        let set = choices.overrides.iter().rfind(|entry| entry.key == name).map(|entry| &entry.value);
        let configured = || choices.configured("vars")?.get(name).filter(|value| value.number().is_some());
        let chosen = set.or_else(configured).unwrap_or(default);
        let Some(wanted) = chosen.number() else {
            let message = format!("`{name}` must be a number, but is {}", chosen.describe());
            return diagnostics.push(Diagnostic::error("invalid", &chosen.span, message));
        };
        let low = cell("min").and_then(Value::number).unwrap_or(f64::NEG_INFINITY);
        let high = cell("max").and_then(Value::number).unwrap_or(f64::INFINITY);
        // Ranges may run backwards, to turn a slider round.
        let value = wanted.max(low.min(high)).min(low.max(high));
        if value != wanted {
            let message = format!(
                "`{name}` runs from {} to {}, so it is {}",
                format_number(low),
                format_number(high),
                format_number(value)
            );
            diagnostics.push(Diagnostic::warning("invalid", &chosen.span, message));
        }
        self.values.insert(name.to_owned(), Lua::Number(value));
        let text = |column: &str| cell(column).and_then(Value::text).filter(|text| !text.is_empty());
        let (title, unit) = (text("title").unwrap_or(name).to_owned(), text("unit").unwrap_or_default().to_owned());
        self.declared.push(VariableDef {
            name: name.to_owned(),
            title,
            unit,
            value,
            range: [low.min(high), low.max(high)],
            edit_location: EditLocation::at(&chosen.span),
        });
    }

    /// A copy of `value` with every `$` cell replaced. One that fails becomes null, which is unset.
    pub fn evaluated<'a>(
        &self,
        value: &Value,
        slot_variables: impl Iterator<Item = &'a Entry>,
        diagnostics: &mut Diagnostics,
    ) -> Value {
        let mut scope = Scope { shared: self, local: Vec::new() };
        for entry in slot_variables {
            let mut value = entry.value.clone();
            scope.replace_cells(&mut value, diagnostics);
            scope.local.push((&entry.key, to_lua(&value)));
        }
        let mut value = value.clone();
        scope.replace_cells(&mut value, diagnostics);
        value
    }

    fn component<'a>(&'a self, dotted_path: &str) -> Option<&'a Value> {
        // Lua counts a list's items from 1.
        let child = |value: &'a Value, step: &str| {
            value.get(step).or_else(|| value.items().get(step.parse::<usize>().ok()?.checked_sub(1)?))
        };
        let steps = || dotted_path.split(['.', '[', ']']).filter(|step| !step.is_empty());
        self.components.iter().rev().find_map(|tree| steps().try_fold(tree, child))
    }
}

struct Scope<'a> {
    shared: &'a Variables,
    local: Vec<(&'a str, Lua)>,
}

impl Scope<'_> {
    fn lookup(&self, name: &str) -> Option<Lua> {
        if let Some(path) = name.strip_prefix("$components.") {
            let component = self.shared.component(path)?;
            let Some(text) = component.text().filter(|text| text.starts_with('$')) else {
                return Some(to_lua(component));
            };
            // A component may use variables. It may not use other components, which could go round for ever.
            let mut variable = |name: &str| self.shared.values.get(name).cloned().unwrap_or(Lua::Nil);
            return evaluate(text.strip_prefix("$=").unwrap_or(text), &mut variable).ok();
        }
        let local = self.local.iter().rfind(|(key, _)| *key == name).map(|(_, value)| value);
        local.or(self.shared.values.get(name)).cloned()
    }

    fn replace_cells(&self, value: &mut Value, diagnostics: &mut Diagnostics) {
        match &mut value.kind {
            Kind::List(items) => items.iter_mut().for_each(|item| self.replace_cells(item, diagnostics)),
            Kind::Object(entries) => {
                entries.iter_mut().for_each(|entry| self.replace_cells(&mut entry.value, diagnostics))
            }
            Kind::Text(text) if text.starts_with('$') => {
                let expanded = &self.shared.expanded;
                value.kind = if expanded.get() as u64 > limits::FILE_BYTES {
                    Kind::Null
                } else {
                    let kind = diagnostics.keep(self.cell(text, &value.span)).unwrap_or(Kind::Null);
                    expanded.update(|bytes| bytes + if let Kind::Text(text) = &kind { text.len() } else { 0 });
                    if expanded.get() as u64 > limits::FILE_BYTES {
                        let message = format!("`$` cells may stand for {} MB of text in all", limits::FILE_BYTES >> 20);
                        diagnostics.push(Diagnostic::error("limit", &value.span, message));
                    }
                    kind
                };
            }
            _ => {}
        }
    }

    fn cell(&self, text: &str, span: &Span) -> Result<Kind, Diagnostic> {
        let unset =
            |cause: String| Diagnostic::warning("expression", span, format!("this value is left unset: {cause}"));
        let unknown = |name: &str| format!("there is no variable `{name}`{}", self.shared.hint(name));
        let is_table =
            |path: &&str| self.shared.component(path).is_some_and(|value| value.is_list() || value.is_object());
        if let Some(path) =
            text.strip_prefix("$>>components.").or_else(|| text.strip_prefix("$=$components.").filter(is_table))
        {
            let component = self.shared.component(path).ok_or_else(|| unset(format!("there is no component `{path}`")));
            // A parsed value takes far more room than its text.
            let count = |value: &&Value| self.shared.expanded.update(|bytes| bytes + 8 * value.span.bytes().len());
            return component.inspect(count).map(|value| value.kind.clone());
        }
        if let Some(stem) = text.strip_prefix("$.") {
            let affix = |name| if let Some(Lua::Text(text)) = self.lookup(name) { text } else { String::new() };
            return Ok(Kind::Text(format!("{}{stem}{}", affix("$prefix"), affix("$suffix"))));
        }
        let Some(expression) = text.strip_prefix("$=") else {
            return self.lookup(text).map(from_lua).ok_or_else(|| unset(unknown(text)));
        };
        let mut missing = None;
        let result = evaluate(expression, &mut |name| {
            self.lookup(name).unwrap_or_else(|| {
                missing = Some(name.to_owned());
                Lua::Nil
            })
        });
        result.map(from_lua).map_err(|cause| match missing {
            Some(name) => unset(format!("{cause}; {}", unknown(&name))),
            None => unset(cause.to_string()),
        })
    }
}
