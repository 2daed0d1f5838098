//! Overrides of the form `KEY@GROUP`, which reach only the rows of one group.

use crate::defs::{
    Diagnostic, Diagnostics, IgnoredInEq, StructureDef, TunableKey, ValueSpans, did_you_mean, quoted_list,
};
use crate::formats::Entry;

pub(super) fn apply(overrides: &[Entry], def: &mut StructureDef, diagnostics: &mut Diagnostics) {
    for entry in overrides {
        if let Some((key, group)) = entry.key.split_once('@') {
            diagnostics.keep(apply_one(entry, key, group, def));
        }
    }
}

fn apply_one(entry: &Entry, name: &str, group: &str, def: &mut StructureDef) -> Result<(), Diagnostic> {
    let invalid = |message: String| Diagnostic::error("invalid", &entry.key_span, message);
    let key = TunableKey::named(name).ok_or_else(|| {
        invalid(format!(
            "only {} can be limited to a group",
            quoted_list(TunableKey::ALL.map(TunableKey::name), usize::MAX)
        ))
    })?;
    let value = entry
        .value
        .number()
        .ok_or_else(|| invalid(format!("`{name}` must be a number, but is {}", entry.value.describe())))?;
    if let Some(problem) = key.problem_with(value) {
        return Err(invalid(format!("`{name}` {problem}")));
    }
    let rows = def.rows_in(key, Some(group));
    if rows.is_empty() {
        return Err(invalid(format!(
            "no row with a `{name}` is in a group `{group}`{}",
            did_you_mean(group, def.groups().into_keys())
        )));
    }
    for row in rows {
        def.set_value(key, row, value as f32);
        let value_spans = if key == TunableKey::NodeWeight {
            &mut def.nodes[row].value_spans
        } else {
            &mut def.beams[row].value_spans
        };
        let others = value_spans.0.0.iter().filter(|(other, _)| *other != key).cloned();
        *value_spans = ValueSpans(IgnoredInEq(others.chain([(key, entry.value.span.clone())]).collect()));
    }
    Ok(())
}
