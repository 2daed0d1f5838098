//! Changes single values in a file's text, and leaves every other character alone.

use super::{Kind, Value, parse_document};
use crate::defs::{Diagnostics, Source, Span};
use std::ops::Range;
use std::sync::Arc;

/// New text for a range of bytes.
#[derive(Clone, PartialEq)]
pub(crate) struct Splice {
    pub bytes: Range<usize>,
    pub text: String,
}

/// Applies splices, which must not overlap. Insertions at the same offset keep their order.
pub(crate) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| splice.bytes.start);
    splices.dedup();
    let (mut result, mut at) = (String::new(), 0);
    for splice in splices {
        result.extend([&text[at..splice.bytes.start.max(at)], &splice.text]);
        at = splice.bytes.end.max(at);
    }
    result + &text[at..]
}

pub(crate) fn parse(source: &Arc<Source>) -> Option<Value> {
    parse_document(source, &mut Diagnostics::default())
}

/// The path step for a list item: its name if it has one, since that survives reordering, or else its index.
fn step_to(index: usize, item: &Value) -> String {
    let name = item.get("name").or(item.items().first()).and_then(Value::text);
    name.filter(|name| item.is_object() || name.starts_with('$')).map_or_else(|| index.to_string(), str::to_owned)
}

fn children(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let items = value.items().iter().enumerate().map(|(index, item)| (step_to(index, item), item));
    value.entries().iter().map(|entry| (entry.key.clone(), &entry.value)).chain(items)
}

/// The steps from the root to the value at a span, and that value.
pub(crate) fn find<'a>(root: &'a Value, span: &Span) -> (Vec<String>, &'a Value) {
    let (mut path, mut value) = (Vec::new(), root);
    let holds =
        |child: &Value| child.span.bytes().start <= span.bytes().start && span.bytes().end <= child.span.bytes().end;
    while let Some((step, child)) = children(value).find(|(_, child)| holds(child)) {
        path.push(step);
        value = child;
    }
    (path, value)
}

/// The deepest value on a path, and the steps that are left.
pub(crate) fn follow<'a, 'p>(root: &'a Value, mut path: &'p [String]) -> (&'a Value, &'p [String]) {
    let mut value = root;
    while let Some((_, child)) = path.first().and_then(|wanted| children(value).find(|(step, _)| step == wanted)) {
        (value, path) = (child, &path[1..]);
    }
    (value, path)
}

/// Adds `"key": value` to an object, as its first entry.
pub(crate) fn add_entry(object: &Value, key: &str, value: &str) -> Splice {
    let (entry, text) = (format!("{}: {value}", serde_json::json!(key)), &object.span.source.text);
    let Some(first) = object.entries().iter().map(|entry| &entry.key_span).min_by_key(|span| span.bytes().start) else {
        let at =
            if object.span.text().starts_with('{') { object.span.bytes().start + 1 } else { object.span.bytes().start };
        return Splice {
            bytes: at..at,
            text: format!("{entry}{}", if at == object.span.bytes().start { "\n" } else { "" }),
        };
    };
    let (at, indent) = (first.bytes().start, &text[first.line_bytes().start..first.bytes().start]);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = if indent.trim().is_empty() { format!("{line_end}{indent}") } else { " ".to_owned() };
    Splice { bytes: at..at, text: format!("{entry},{gap}") }
}

/// JSON on one line, with a space after each `,` and `:` that separates values.
pub(crate) fn inline_json(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Array(items) => {
            format!("[{}]", items.iter().map(inline_json).collect::<Vec<_>>().join(", "))
        }
        serde_json::Value::Object(entries) => {
            let entries =
                entries.iter().map(|(key, value)| format!("{}: {}", serde_json::json!(key), inline_json(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        scalar => scalar.to_string(),
    }
}

/// The text with a value at a path. `None` if the path leads through something that is gone.
pub(crate) fn with_value(source: &Arc<Source>, path: &[String], value: &serde_json::Value) -> Option<String> {
    let root = parse(source)?;

    let splice = match follow(&root, path) {
        (found, []) => Splice { bytes: found.span.bytes(), text: inline_json(value) },
        (found @ Value { kind: Kind::Object(_), .. }, [key, deeper @ ..]) => {
            let nested = deeper.iter().rev().fold(value.clone(), |inner, key| serde_json::json!({ key: inner }));
            add_entry(found, key, &inline_json(&nested))
        }
        _ => return None,
    };
    Some(spliced(&source.text, vec![splice]))
}

/// Gives one row of a table options of its own, or replaces those that it has.
pub(crate) fn row_options(row: &Value, options: &[(&str, String)]) -> Vec<Splice> {
    let Some(last) = row.items().last() else { return Vec::new() };
    if !last.is_object() || last.entries().is_empty() {
        let entries: Vec<String> = options.iter().map(|(key, value)| format!("\"{key}\": {value}")).collect();
        let (start, end, entries) = (last.span.bytes().start + 1, last.span.bytes().end, entries.join(", "));
        return vec![if last.is_object() {
            Splice { bytes: start..start, text: entries }
        } else {
            Splice { bytes: end..end, text: format!(", {{{entries}}}") }
        }];
    }
    let option = |(key, value): &(&str, String)| match last.get(key) {
        Some(old) => Splice { bytes: old.span.bytes(), text: value.clone() },
        None => add_entry(last, key, value),
    };
    options.iter().map(option).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_and_colons_inside_strings_are_left_alone() {
        let source = Source::new("a.json", r#"{"a": 1}"#.to_owned());
        let value = serde_json::json!({ "b,c": ["d,e", "f\":g", 2] });
        let set = |key: &str| with_value(&source, &[key.to_owned()], &value).unwrap();
        assert_eq!(set("a"), r#"{"a": {"b,c": ["d,e", "f\":g", 2]}}"#);
        assert_eq!(set("z"), r#"{"z": {"b,c": ["d,e", "f\":g", 2]}, "a": 1}"#);
    }
}
