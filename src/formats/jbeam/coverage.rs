//! Reports whatever a file holds that is not simulated, so that nothing is dropped in silence.

use super::assembly::{Assembly, SLOT_KEYS};
use super::table::Schema;
use super::{actuators, beams, drivetrain, nodes, rails, skins, wheels};
use crate::defs::{Diagnostic, Diagnostics, Span, StructureDef, closest_word, did_you_mean, quoted_list};
use crate::formats::{Entry, Value};
use std::collections::BTreeSet;

const SCHEMAS: [&Schema; 10] = [
    &nodes::SCHEMA,
    &beams::SCHEMA,
    &actuators::HYDROS,
    &actuators::THRUSTERS,
    &rails::SLIDENODES,
    &skins::SCHEMA,
    &drivetrain::HANDLING,
    &wheels::SCHEMA,
    &drivetrain::ENGINE,
    &drivetrain::GEARBOX,
];

/// Those that were read. A 3D file gets no wheels, and so no engine. Nor does a file whose
/// wheels have errors, but that needs no second message.
fn schemas_read(def: &StructureDef, has_errors: bool) -> Vec<&'static Schema> {
    let was_read = |schema: &&Schema| match schema.section {
        "pressureWheels" => !def.has_depth && !def.nodes.is_empty(),
        "mainEngine" | "gearbox" => has_errors || !def.machinery.wheels.is_empty(),
        _ => true,
    };
    SCHEMAS.into_iter().filter(was_read).collect()
}

/// Sections that are read, but have no fixed keys.
const STRUCTURAL: [&str; 8] =
    ["softbody", "information", "slotType", "slots", "slots2", "variables", "components", "rails"];

/// Sections that would change how the structure moves in BeamNG.
const PHYSICAL: [&str; 11] = [
    "pressureWheels",
    "torsionbars",
    "torsionHydros",
    "rotators",
    "wheels",
    "hubWheels",
    "monoHubWheels",
    "hubWheelsTSV",
    "hubWheelsTSI",
    "powertrain",
    "mainEngine",
];

/// BeamNG's row keys for sound, looks, damage effects, air and couplers.
const INERT_KEYS: &[&str] = &[
    "broken:",
    "node2:",
    "nodeS",
    "wheelDir",
    "speedo",
    "parkingTorque",
    "hubWidth",
    "inertia",
    "steeringWheelLock",
    "lockDegrees",
    "nodeMaterial",
    "hubNodeMaterial",
    "deformGroup",
    "deformationTriggerRatio",
    "disableMeshBreaking",
    "disableTriangleBreaking",
    "highlight",
    "name",
    "tag",
    "id3:",
    "dragCoef",
    "liftCoef",
    "skinDragCoef",
    "stallAngle",
    "groundModel",
    "triangleType",
    "engineGroup",
    "chemEnergy",
    "burnRate",
    "flashPoint",
    "specHeat",
    "smokePoint",
    "selfIgnitionCoef",
    "vaporPoint",
    "containerBeam",
    "baseTemp",
    "conductionRadius",
    "isExhaust",
    "soundFile",
    "colorFactor",
    "attackFactor",
    "volumeFactor",
    "decayFactor",
    "decayMode",
    "noiseFactor",
    "pitchFactor",
    "maxStress",
    "couplerTag",
    "couplerStrength",
    "couplerRadius",
    "couplerLock",
    "couplerWeld",
    "impactGenericEvent",
    "impactMetalEvent",
    "impactPlasticEvent",
    "breakGenericEvent",
    "afterFireAudioCoef",
    "afterFireVisualCoef",
    "afterFireVolumeCoef",
    "afterFireMufflingCoef",
    "exhaustAudioMufflingCoef",
    "exhaustAudioGainChange",
];

fn simulated_keys() -> impl Iterator<Item = &'static str> {
    SCHEMAS.iter().flat_map(|schema| schema.all_keys())
}

/// Names that are reported together, at the first of them.
#[derive(Default)]
struct Summary<'a> {
    names: Vec<&'a str>,
    first: Option<&'a Span>,
}

impl<'a> Summary<'a> {
    fn add(&mut self, name: &'a str, span: &'a Span) {
        self.names.push(name);
        self.first.get_or_insert(span);
    }

    fn report(self, what: &str, diagnostics: &mut Diagnostics) {
        if let Some(span) = self.first {
            let message = format!("{what} not simulated: {}", quoted_list(self.names, 60));
            diagnostics.push(Diagnostic::note("unsupported", span, message));
        }
    }
}

pub(super) fn report(assembly: &Assembly, def: &StructureDef, diagnostics: &mut Diagnostics) {
    let schemas = schemas_read(def, diagnostics.has_errors());
    report_sections(assembly, &schemas, diagnostics);
    report_keys(assembly, &schemas, diagnostics);
    report_overrides(&assembly.choices.overrides, &schemas, diagnostics);
}

fn report_sections(assembly: &Assembly, schemas: &[&Schema], diagnostics: &mut Diagnostics) {
    let read = || schemas.iter().map(|schema| schema.section).chain(STRUCTURAL);
    let mut seen: BTreeSet<&str> = read().collect();
    let mut others = Summary::default();
    for Entry { key, key_span, value } in assembly.fitted.iter().flat_map(|fitted| fitted.part.body.entries()) {
        if !(value.is_list() || value.is_object()) || !seen.insert(key) {
            continue;
        }
        if PHYSICAL.contains(&key.as_str()) {
            let message = format!("`{key}` is not simulated, so this moves differently than in BeamNG");
            diagnostics.push(Diagnostic::warning("unsupported", key_span, message));
        } else if let Some(meant) = closest_word(key, read()) {
            let message = format!("unknown section `{key}` is ignored; did you mean `{meant}`?");
            diagnostics.push(Diagnostic::warning("unknown-key", key_span, message));
        } else {
            others.add(key, key_span);
        }
    }
    others.report("sections", diagnostics);
}

/// Each column name, modifier key and inline option of a table, with its place.
fn keys_in(table: &Value) -> impl Iterator<Item = (&str, &Span)> {
    let header = table.items().first().map_or(&[][..], Value::items);
    let columns = header.iter().filter_map(|name| Some((name.text()?, &name.span)));
    let objects = std::iter::once(table).chain(table.items().iter().map(|row| row.items().last().unwrap_or(row)));
    columns.chain(objects.flat_map(Value::entries).map(|entry| (entry.key.as_str(), &entry.key_span)))
}

fn report_keys(assembly: &Assembly, schemas: &[&Schema], diagnostics: &mut Diagnostics) {
    let mut inert = Summary::default();
    let mut reported = BTreeSet::new();
    let mut judge = |key, span, known: &BTreeSet<&'static str>| {
        let unscaled: &str = str::strip_prefix(key, "scale").unwrap_or(key);
        if known.contains(unscaled) || key == "disable" || diagnostics.is_full() || !reported.insert(key) {
            return;
        }
        if INERT_KEYS.contains(&unscaled) {
            inert.add(key, span);
        } else if let Some(home) = SCHEMAS.iter().find(|schema| schema.all_keys().any(|known| known == unscaled)) {
            let message = format!("`{key}` does nothing here; it belongs in `{}`", home.section);
            diagnostics.push(Diagnostic::note("unknown-key", span, message));
        } else {
            let hint = did_you_mean(key, known.iter().chain(INERT_KEYS).copied());
            diagnostics.push(Diagnostic::warning("unknown-key", span, format!("unknown key `{key}` is ignored{hint}")));
        }
    };
    for schema in schemas {
        let known = schema.all_keys().collect();
        let tables = assembly.fitted.iter().filter_map(|fitted| fitted.part.body.get(schema.section));
        tables.flat_map(keys_in).for_each(|(key, span)| judge(key, span, &known));
    }
    let known = rails::RAIL_KEYS.into_iter().collect();
    let rails = assembly.fitted.iter().filter_map(|fitted| fitted.part.body.get("rails")).flat_map(Value::entries);
    rails.flat_map(|rail| rail.value.entries()).for_each(|entry| judge(&entry.key, &entry.key_span, &known));
    let known = simulated_keys().chain(SLOT_KEYS).collect();
    assembly
        .fitted
        .iter()
        .flat_map(|fitted| &fitted.options)
        .for_each(|entry| judge(&entry.key, &entry.key_span, &known));
    assembly.scalars.iter().for_each(|entry| judge(&entry.key, &entry.key_span, &known));
    inert.report("keys", diagnostics);
}

fn report_overrides(overrides: &[Entry], schemas: &[&'static Schema], diagnostics: &mut Diagnostics) {
    let applies = |entry: &Entry| {
        entry.key.starts_with('$')
            || entry.key.contains('@')
            || schemas.iter().any(|schema| schema.overridden_key(&entry.key).is_some())
    };
    for entry in overrides.iter().filter(|entry| !applies(entry)) {
        let in_full = |schema: &&'static Schema| {
            schema.all_keys().map(|key| format!("{}.{key}", schema.section)).collect::<Vec<_>>()
        };
        let names: Vec<String> = schemas.iter().flat_map(in_full).collect();
        let bare =
            schemas.iter().flat_map(|schema| schema.all_keys().filter(|key| schema.overridden_key(key).is_some()));
        let hint = match names.iter().find(|name| name.ends_with(&format!(".{}", entry.key))) {
            Some(name) => format!("; did you mean `{name}`?"),
            None => did_you_mean(&entry.key, names.iter().map(String::as_str).chain(bare.map(|key| key as &str))),
        };
        let message = format!("there is no key `{}` to set{hint}", entry.key);
        diagnostics.push(Diagnostic::error("unknown-key", &entry.key_span, message));
    }
}
