//! The `hydros` and `thrusters` tables.

use super::assembly::Assembly;
use super::beams::{self, read_beam};
use super::nodes::NodeIndex;
use super::table::{Row, Schema, for_each_row};
use crate::defs::{Diagnostic, Diagnostics, HydroDef, StructureDef, ThrusterDef};

pub(super) const HYDROS: Schema = Schema {
    section: "hydros",
    keys: &[
        beams::KEYS,
        &[
            "inputSource",
            "inputInLimit",
            "inputOutLimit",
            "inputCenter",
            "inputFactor",
            "inLimit",
            "outLimit",
            "factor",
            "inRate",
            "outRate",
            "autoCenterRate",
        ],
    ],
};

pub(super) const THRUSTERS: Schema =
    Schema { section: "thrusters", keys: &[&["id1:", "id2:", "factor", "thrustLimit", "control", "optional"]] };

pub(super) fn read(assembly: &Assembly, index: &NodeIndex, def: &mut StructureDef, diagnostics: &mut Diagnostics) {
    for_each_row(assembly, &HYDROS, diagnostics, |row| {
        if let Some(beam) = read_beam(row, index, def) {
            def.machinery.hydros.push(read_hydro(row, def.beams.len()));
            def.beams.push(beam);
        }
    });
    for_each_row(assembly, &THRUSTERS, diagnostics, |row| def.machinery.thrusters.extend(read_thruster(row, index)));
}

fn read_hydro(row: &mut Row, beam: usize) -> HydroDef {
    let in_rate = row.threshold("inRate").unwrap_or(2.0);
    let mut hydro = HydroDef {
        beam,
        channel: row.text("inputSource").unwrap_or("steering").to_owned(),
        inputs: [("inputInLimit", -1.0), ("inputCenter", 0.0), ("inputOutLimit", 1.0)]
            .map(|(key, default)| row.signed(key).unwrap_or(default)),
        input_factor: row.signed("inputFactor").unwrap_or(1.0),
        ratios: [row.signed("inLimit").unwrap_or(0.0), row.signed("outLimit").unwrap_or(2.0)],
        rates: [
            in_rate,
            row.threshold("outRate").unwrap_or(in_rate),
            row.threshold("autoCenterRate").unwrap_or(in_rate),
        ],
    };
    if let Some(factor) = row.signed("factor") {
        let [least, center, greatest] = hydro.inputs;
        hydro.ratios = [least, greatest].map(|input| 1.0 + factor * (input - center));
    }
    hydro
}

fn read_thruster(row: &mut Row, index: &NodeIndex) -> Option<ThrusterDef> {
    let (toward, on) = (index.linked(row, "id1:"), index.linked(row, "id2:"));
    let channel = row.text("control").unwrap_or("boost");
    if channel == "auto" {
        row.diagnostics.push(Diagnostic::warning(
            "unsupported",
            row.span,
            "a thruster with `auto` control is not simulated",
        ));
        return None;
    }
    Some(ThrusterDef {
        toward: toward? as usize,
        on: on? as usize,
        channel: channel.to_owned(),
        factor: row.signed("factor").unwrap_or(1.0),
        limit: row.threshold("thrustLimit").unwrap_or(f32::INFINITY),
    })
}
