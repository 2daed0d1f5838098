//! The `rails` section and the `slidenodes` table.

use super::assembly::Assembly;
use super::nodes::NodeIndex;
use super::table::{Row, Schema, for_each_row};
use crate::defs::{Diagnostic, Diagnostics, SlideDef, StructureDef, did_you_mean};
use crate::formats::{Kind, Value};
use crate::geom::nearest_on_path;
use std::collections::BTreeMap;

pub(super) const SLIDENODES: Schema = Schema {
    section: "slidenodes",
    keys: &[&[
        "id:",
        "railName",
        "attached",
        "fixToRail",
        "tolerance",
        "spring",
        "strength",
        "capStrength",
        "optional",
    ]],
};

pub(super) const RAIL_KEYS: [&str; 3] = ["links:", "looped", "capped"];

/// Of the spring that holds a node to its rail. BeamNG has no key for it; with none it would buzz for ever.
const DAMPING_RATIO: f32 = 0.1;

pub(super) fn read(assembly: &Assembly, index: &NodeIndex, def: &mut StructureDef, diagnostics: &mut Diagnostics) {
    let sections = assembly.contributions("rails", diagnostics);
    for section in sections.iter().filter(|section| !section.value.is_object()) {
        diagnostics.push(Diagnostic::warning(
            "bad-row",
            &section.value.span,
            "`rails` is ignored: it must be an object of named rails",
        ));
    }
    let rails = sections
        .iter()
        .flat_map(|section| section.value.entries())
        .map(|entry| (entry.key.as_str(), &entry.value))
        .collect();
    for_each_row(assembly, &SLIDENODES, diagnostics, |row| {
        let slide = read_slide(row, &rails, index, def);
        def.machinery.slides.extend(slide);
    });
}

fn read_slide(
    row: &mut Row,
    rails: &BTreeMap<&str, &Value>,
    index: &NodeIndex,
    def: &mut StructureDef,
) -> Option<SlideDef> {
    let node = index.linked(row, "id:")? as usize;
    let name = row.text("railName").unwrap_or_default();
    let Some(rail) = rails.get(name) else {
        row.warn(
            "bad-row",
            format!("there is no rail `{name}`, so this row is dropped{}", did_you_mean(name, rails.keys().copied())),
        );
        return None;
    };
    let is_3d = row.is_3d;
    let is_set = |key| {
        rail.get(key).is_some_and(|flag| matches!(flag.kind, Kind::Bool(true)) || is_3d && flag.number() == Some(1.0))
    };
    let links = rail.get("links:").map_or(&[][..], Value::items);
    let mut path: Vec<usize> =
        links.iter().map(|link| index.named(link, row).map(|node| node as usize)).collect::<Option<_>>()?;
    if path.len() < 2 {
        row.diagnostics.push(Diagnostic::warning(
            "bad-row",
            &rail.span,
            format!("the rail `{name}` needs two nodes or more in `links:`"),
        ));
        return None;
    }
    if is_set("looped") {
        path.push(path[0]);
    }
    if !row.flag_or_number("attached").unwrap_or(true) {
        return None;
    }
    let position = def.nodes[node].position;
    let on_rail = nearest_on_path(position, path.iter().map(|&link| def.nodes[link].position)).point;
    let mut tolerance = row.non_negative("tolerance").unwrap_or(0.0);
    if row.flag_or_number("fixToRail").unwrap_or(true) {
        def.nodes[node].position = on_rail + (position - on_rail).clamp_length_max(tolerance.into());
    } else {
        tolerance = tolerance.max(position.distance(on_rail) as f32);
    }
    let spring = row.non_negative("spring").unwrap_or(4_300_000.0);
    let strength = row.threshold("strength").unwrap_or(f32::INFINITY);
    let lightest = path.iter().map(|&link| def.nodes[link].mass).fold(def.nodes[node].mass, f32::min);
    Some(SlideDef {
        node,
        rail: path,
        open_ended: !is_set("looped") && !is_set("capped"),
        tolerance,
        spring,
        damp: 2.0 * DAMPING_RATIO * (spring * lightest).sqrt(),
        strength,
        cap_strength: row.threshold("capStrength").unwrap_or(strength),
    })
}
