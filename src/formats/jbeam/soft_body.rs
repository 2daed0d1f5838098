//! The `softbody` section, which makes a part's nodes and beams the regions and joints of a picture,
//! and the writing of such a part.

use super::assembly::Assembly;
use crate::bake::{attach_picture, bind_skin};
use crate::defs::{BeamDef, Diagnostic, Diagnostics, SoftSettings, StructureDef, SurfaceMode};
use crate::formats::{Kind, Pictures, Value, soft};
use crate::geom::Rect;
use serde_json::json;
use std::fmt::Write;

/// The settings that baking turns into rows, and that the section therefore cannot change.
const BAKED_IN: [&str; 16] = [
    "preset",
    "joint_type",
    "max_regions",
    "pattern_type",
    "polygon_offset",
    "softness",
    "bias",
    "damping",
    "beamSpring",
    "beamDamp",
    "beamDeform",
    "beamStrength",
    "mass",
    "total_mass",
    "density",
    "physics_material_override",
];

pub(super) fn read(
    assembly: &Assembly,
    pictures: &mut dyn Pictures,
    def: &mut StructureDef,
    diagnostics: &mut Diagnostics,
) {
    let Some(mut section) = assembly.contributions("softbody", diagnostics).pop().map(|last| last.value) else {
        return;
    };
    if def.nodes.is_empty() || def.has_depth || !section.is_object() {
        let message = "`softbody` must be an object of settings, in a 2D part that has nodes";
        return diagnostics.push(Diagnostic::error("invalid", &section.span, message));
    }
    if let Kind::Object(entries) = &mut section.kind {
        for entry in entries.extract_if(.., |entry| BAKED_IN.contains(&entry.key.as_str())) {
            let message = format!("`{}` is ignored: here the `nodes` and `beams` tables decide that", entry.key);
            diagnostics.push(Diagnostic::warning("unsupported", &entry.key_span, message));
        }
    }
    section.set(&["joint_type"], Value { kind: Kind::Text("beam".to_owned()), span: section.span.clone() });
    let Some((silhouette, settings)) = soft::read(&section, pictures, diagnostics) else { return };
    if def.nodes.len() > def.written_nodes {
        let message =
            "with wheels or rollers, the picture is a plain skin: its beams alone decide how it bends and tears";
        diagnostics.push(Diagnostic::note("unsupported", &section.span, message));
        let is_axle = |node: &usize| def.machinery.wheels.iter().any(|wheel| wheel.axle == *node);
        let nodes = (0..def.written_nodes)
            .filter(|node| !is_axle(node))
            .map(|node| (node, def.nodes[node].position.truncate()));
        let area = Rect { min: -silhouette.size / 2.0, max: silhouette.size / 2.0 };
        let skin = bind_skin(silhouette.picture.clone(), area, nodes);
        def.skins.insert(0, skin);
    } else {
        diagnostics.keep(
            attach_picture(def, silhouette, settings)
                .map_err(|cause| Diagnostic::error("invalid", &section.span, cause.to_string())),
        );
    }
}

fn beam_modifier(beam: &BeamDef) -> String {
    let limit = |force: f32| if force.is_finite() { force.to_string() } else { "\"FLT_MAX\"".to_owned() };
    let surface = if beam.surface == SurfaceMode::Never { ", \"surface\": false" } else { "" };
    let (spring, damp, deform, strength) = (beam.spring, beam.damp, limit(beam.deform), limit(beam.strength));
    format!(
        "{{\"beamSpring\": {spring}, \"beamDamp\": {damp}, \"beamDeform\": {deform}, \"beamStrength\": {strength}{surface}}}"
    )
}

/// A baked soft body of the beam type as a bare part. `pictures` gives the path for each key that names one.
pub(crate) fn write(def: &StructureDef, pictures: &[(&str, String)]) -> Result<String, std::fmt::Error> {
    let soft_body = def.soft_body.as_ref().ok_or(std::fmt::Error)?;
    let mut text =
        String::from("{\n  // Each node carries the part of the picture that is nearest to it.\n  \"softbody\": {\n");
    let (mut settings, defaults) = (json!(soft_body.settings), json!(SoftSettings::default()));
    settings["vertex_interval"] =
        json!((soft_body.interval * soft_body.settings.pixels_per_meter.0 * 1e6).round() / 1e6);
    let is_needed = |(key, value): &(&String, &serde_json::Value)| {
        !BAKED_IN.contains(&key.as_str())
            && soft::applies_to(key, soft_body.settings.joint_type)
            && defaults[key] != **value
    };
    let changed =
        settings.as_object().into_iter().flatten().filter(is_needed).map(|(key, value)| (key.as_str(), value.clone()));
    let entries = pictures.iter().map(|(key, path)| (*key, json!(path))).chain(changed);
    text += &entries.map(|(key, value)| format!("    \"{key}\": {value}")).collect::<Vec<_>>().join(",\n");

    let (usual, friction) = (def.nodes[def.nodes.len() - 1].mass, def.nodes[0].friction.kinetic_coefficient);
    text += "\n  },\n  \"nodes\": [\n    [\"id\", \"posX\", \"posY\"],\n";
    write!(text, "    {{\"nodeWeight\": {usual}, \"frictionCoef\": {friction}, \"selfCollision\": true}}")?;
    for node in &def.nodes {
        let weight = if node.mass == usual { String::new() } else { format!(", {{\"nodeWeight\": {}}}", node.mass) };
        write!(text, ",\n    [\"{}\", {}, {}{weight}]", node.id, node.position.x, node.position.y)?;
    }
    text += "\n  ],\n  \"beams\": [\n    [\"id1:\", \"id2:\"]";
    for alike in def.beams.chunk_by(|a, b| beam_modifier(a) == beam_modifier(b)) {
        write!(text, ",\n    {}", beam_modifier(&alike[0]))?;
        for [a, b] in alike.iter().map(|beam| beam.ends().map(|node| &def.nodes[node].id)) {
            write!(text, ",\n    [\"{a}\", \"{b}\"]")?;
        }
    }
    Ok(text + "\n  ]\n}\n")
}
