//! The `mainEngine`, `gearbox` and `handling` sections.

use super::assembly::Assembly;
use super::nodes::NodeIndex;
use super::table::{Row, Schema, with_settings};
use crate::defs::{Diagnostic, Diagnostics, EngineDef, Handling, MachineryDef, NonNegative, Signed};
use crate::formats::Value;

pub(super) const ENGINE: Schema =
    Schema { section: "mainEngine", keys: &[&["node:", "torque", "idleRPM", "maxRPM", "engineBrakeTorque"]] };
pub(super) const GEARBOX: Schema = Schema { section: "gearbox", keys: &[&["gearRatios", "finalDrive", "shiftTime"]] };
pub(super) const HANDLING: Schema = Schema { section: "handling", keys: &[&["dragArea", "airTilt"]] };

pub(super) fn read(
    assembly: &Assembly,
    index: &NodeIndex,
    machinery: &mut MachineryDef,
    diagnostics: &mut Diagnostics,
) {
    with_settings(assembly, &HANDLING, diagnostics, |row| {
        let defaults = Handling::default();
        machinery.handling = Handling {
            drag_area: row.non_negative("dragArea").unwrap_or(defaults.drag_area),
            air_tilt: row.non_negative("airTilt").map_or(defaults.air_tilt, f32::to_radians),
        };
    });
    if machinery.wheels.is_empty() {
        return;
    }
    with_settings(assembly, &ENGINE, diagnostics, |row| {
        let engine = read_engine(row, index);
        machinery.engine = row.diagnostics.keep(engine);
        if !machinery.wheels.iter().any(|wheel| wheel.driven) {
            row.warn("invalid", "the engine drives nothing: give a wheel `\"propulsed\": true`");
        }
    });
    if let Some(engine) = &mut machinery.engine {
        with_settings(assembly, &GEARBOX, diagnostics, |row| {
            let outcome = read_gearbox(row, engine);
            row.diagnostics.keep(outcome);
        });
    }
}

const DEFAULT_GEARS: [f32; 5] = [3.4, 2.1, 1.45, 1.1, 0.87];
const DEFAULT_FINAL_DRIVE: f32 = 3.9;

fn read_engine(row: &mut Row, index: &NodeIndex) -> Result<EngineDef, Diagnostic> {
    let table = row.get("torque");
    let is_header = |line: &&Value| line.names().any(|name| name == "rpm");
    let mut torque: Vec<[f32; 2]> = Vec::new();
    for line in table.map_or(&[][..], Value::items).iter().skip_while(is_header) {
        let error = |cause: String| Diagnostic::error("invalid", &line.span, format!("this row of `torque` {cause}"));
        let numbers: Option<Vec<f32>> =
            line.items().iter().map(|cell| Some(NonNegative::try_from(cell.number()?).ok()?.0 as f32)).collect();
        let Some(&[rpm, newton_metres]) = numbers.as_deref() else {
            return Err(error(format!("must be rpm and N·m, both zero or more{}", line.decimal_comma_hint())));
        };
        if let Some([before, _]) = torque.last().filter(|before| before[0] >= rpm) {
            return Err(error(format!("must be above the {before} rpm of the row before")));
        }
        torque.push([rpm, newton_metres]);
    }
    let Some(&[last_rpm, _]) = torque.last() else {
        return Err(Diagnostic::error(
            "invalid",
            table.map_or(row.span, |table| &table.span),
            "an engine needs `torque`: rows of rpm and N·m",
        ));
    };
    let max_rpm = row.positive("maxRPM").unwrap_or(last_rpm);
    let idle_rpm = row.non_negative("idleRPM").unwrap_or(max_rpm / 8.0);
    if idle_rpm >= max_rpm {
        let span = row.get("idleRPM").map_or(row.span, |value| &value.span);
        return Err(Diagnostic::error(
            "invalid",
            span,
            format!("`idleRPM` is {idle_rpm}, but must be under `maxRPM`, which is {max_rpm}"),
        ));
    }
    let mount = row
        .get("node:")
        .map(|cell| index.find(cell).map_err(|cause| Diagnostic::error("missing-node", &cell.span, cause)));
    Ok(EngineDef {
        node: mount.transpose()?.map(|node| node as usize),
        torque,
        idle_rpm,
        max_rpm,
        brake_torque: row.non_negative("engineBrakeTorque").unwrap_or(0.0),
        forward_ratios: DEFAULT_GEARS.map(|ratio| ratio * DEFAULT_FINAL_DRIVE).to_vec(),
        reverse_ratio: DEFAULT_GEARS[0] * DEFAULT_FINAL_DRIVE,
        shift_time: 0.25,
    })
}

fn read_gearbox(row: &mut Row, engine: &mut EngineDef) -> Result<(), Diagnostic> {
    let final_drive = row.positive("finalDrive").unwrap_or(DEFAULT_FINAL_DRIVE);
    engine.shift_time = row.non_negative("shiftTime").unwrap_or(engine.shift_time);
    let mut ratios = DEFAULT_GEARS.to_vec();
    let mut reverse = None;
    if let Some(list) = row.get("gearRatios") {
        ratios.clear();
        for cell in list.items() {
            let error =
                |cause: String| Diagnostic::error("invalid", &cell.span, format!("this entry of `gearRatios` {cause}"));
            let number = cell.number().ok_or_else(|| error(format!("must be a number, but is {}", cell.describe())))?;
            match Signed::try_from(number).map_err(error)?.0 as f32 {
                0.0 => {}
                ratio @ ..0.0 => reverse = Some(-ratio),
                ratio if ratios.last().is_none_or(|&before| ratio < before) => ratios.push(ratio),
                _ => return Err(error("must be lower than the gear before it".to_owned())),
            }
        }
        if ratios.is_empty() {
            return Err(Diagnostic::error(
                "invalid",
                &list.span,
                "`gearRatios` must be a list with a forward gear, which is a ratio above zero",
            ));
        }
    }
    engine.reverse_ratio = reverse.unwrap_or(ratios[0]) * final_drive;
    engine.forward_ratios = ratios.into_iter().map(|ratio| ratio * final_drive).collect();
    Ok(())
}
