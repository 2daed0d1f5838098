//! The wheels, springs, hydros, thrusters, engine and skins of a structure, as values for sliders.

use super::EditError;
use super::frame::Frame;
use super::tables::{Parts, WrittenRow};
use crate::defs::{ATMOSPHERE, BeamKind, PASCALS_PER_PSI, Span, StructureDef, round_significant};
use crate::formats::{Value, patch};
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setting {
    pub key: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub range: RangeInclusive<f64>,
    pub value: f64,
}

#[derive(Clone)]
pub(crate) struct Fitting {
    pub title: String,
    pub section: &'static str,
    pub nodes: Vec<usize>,
    pub settings: Vec<Setting>,
    /// The key that names its input channel, and that channel.
    pub channel: Option<(&'static str, String)>,
    /// Whether the engine drives it, if it is a wheel.
    pub is_driven: Option<bool>,
    span: Span,
}

/// Stands for the whole of the engine's `torque` table, which is scaled to reach it.
const PEAK_TORQUE: &str = "torque";

fn setting(
    key: &'static str,
    label: &'static str,
    unit: &'static str,
    range: RangeInclusive<f64>,
    value: impl Into<f64>,
) -> Setting {
    Setting { key, label, unit, range, value: round_significant(value.into()) }
}

fn written(row: &WrittenRow, key: &str, default: f64) -> f64 {
    row.get(key).and_then(|text| text.parse().ok()).unwrap_or(default)
}

fn fitting(title: String, section: &'static str, span: &Span, nodes: &[usize], settings: Vec<Setting>) -> Fitting {
    Fitting { title, section, nodes: nodes.to_vec(), settings, channel: None, is_driven: None, span: span.clone() }
}

/// The cells of an engine's table that hold torques.
fn torque_cells(engine: &Value) -> impl Iterator<Item = (&Value, f64)> {
    let rows = engine.get("torque").into_iter().flat_map(Value::items);
    rows.filter_map(|row| row.items().get(1).and_then(|cell| Some((cell, cell.number()?))))
}

fn wheels(def: &StructureDef, parts: &Parts) -> Vec<Fitting> {
    let of_wheel = |wheel: &crate::defs::WheelDef| {
        // A wheel with no tyre runs on its rim.
        let outermost = &def.nodes[wheel.nodes().last()?];
        let row = parts.row_at("pressureWheels", &outermost.origin.0)?;
        let grip = outermost.friction;
        let settings = vec![
            setting("radius", "Radius", "m", 0.05..=2.0, wheel.radius),
            setting("pressurePSI", "Pressure", "psi", 2.0..=150.0, (wheel.pressure - ATMOSPHERE) / PASCALS_PER_PSI),
            setting("frictionCoef", "Grip", "", 0.0..=3.0, grip.static_coefficient),
            setting("slidingFrictionCoef", "Sliding grip", "", 0.0..=3.0, grip.kinetic_coefficient),
            setting("brakeTorque", "Brake", "N·m", 1.0..=5e4, wheel.brake_torque),
        ];
        let title = format!("Wheel {}", wheel.name.trim_start_matches("wheel"));
        Some(Fitting {
            is_driven: Some(wheel.driven),
            ..fitting(title, "pressureWheels", &row.value.span, &[wheel.axle], settings)
        })
    };
    def.machinery.wheels.iter().filter_map(of_wheel).collect()
}

fn actuators(def: &StructureDef, parts: &Parts) -> Vec<Fitting> {
    let between = |kind: &str, [a, b]: [usize; 2]| format!("{kind} {} – {}", def.nodes[a].id, def.nodes[b].id);
    let mut all = Vec::new();
    let shocks = def.beams[..def.written_beams].iter().filter(|beam| matches!(beam.kind, BeamKind::Bounded(_)));
    // A 3D vehicle has many such beams as end stops. Its springs are tuned by selecting them.
    for beam in shocks.filter(|_| !def.has_depth) {
        let Some(row) = parts.row_at("beams", &beam.origin.0) else { continue };
        let mut settings = vec![
            setting("beamSpring", "Spring", "N/m", 10.0..=1e7, beam.spring),
            setting("beamDamp", "Damper", "N·s/m", 1.0..=1e5, beam.damp),
        ];
        let optional = [
            ("beamDampRebound", "Rebound", "N·s/m", 1.0..=1e5),
            ("precompressionRange", "Preload", "m", -0.5..=0.5),
            ("shortBoundRange", "Bump travel", "m", 0.0..=1.0),
            ("longBoundRange", "Droop travel", "m", 0.0..=1.0),
        ];
        for (key, label, unit, range) in optional {
            settings.extend(
                row.get(key)
                    .and_then(|text| text.parse::<f64>().ok())
                    .map(|value| setting(key, label, unit, range, value)),
            );
        }
        all.push(fitting(between("Spring", beam.ends()), "beams", &beam.origin.0, &beam.ends(), settings));
    }
    for hydro in &def.machinery.hydros {
        let beam = &def.beams[hydro.beam];
        let Some(row) = parts.row_at("hydros", &beam.origin.0) else { continue };
        let mut settings = match row.get("factor") {
            Some(_) => vec![setting("factor", "Stroke", "of length", -0.9..=0.9, written(&row, "factor", 0.0))],
            None => vec![
                setting("inLimit", "Shortest", "of length", 0.0..=1.0, hydro.ratios[0]),
                setting("outLimit", "Longest", "of length", 1.0..=4.0, hydro.ratios[1]),
            ],
        };
        settings.push(setting("inRate", "Speed", "lengths/s", 0.01..=5.0, hydro.rates[0]));
        settings.extend(
            row.get("outRate").map(|_| setting("outRate", "Speed out", "lengths/s", 0.01..=5.0, hydro.rates[1])),
        );
        let channel = Some(("inputSource", hydro.channel.clone()));
        all.push(Fitting {
            channel,
            ..fitting(between("Hydro", beam.ends()), "hydros", &beam.origin.0, &beam.ends(), settings)
        });
    }
    for row in parts.rows("thrusters", |_| true) {
        let node = |key| def.nodes.iter().position(|node| Some(node.id.as_str()) == row.name(key));
        let [Some(on), Some(toward)] = ["id2:", "id1:"].map(node) else { continue };
        let settings = vec![setting("factor", "Thrust", "N", 1.0..=1e6, written(&row, "factor", 1.0))];
        let channel = Some(("control", row.name("control").unwrap_or("boost").to_owned()));
        all.push(Fitting {
            channel,
            ..fitting(between("Thruster", [on, toward]), "thrusters", &row.value.span, &[on], settings)
        });
    }
    all
}

pub(crate) fn fittings_of(def: &StructureDef) -> Vec<Fitting> {
    fittings_in(def, &Parts::of(def))
}

fn fittings_in(def: &StructureDef, parts: &Parts) -> Vec<Fitting> {
    let mut all = [wheels(def, parts), actuators(def, parts)].concat();
    if let Some(engine) = parts.section("mainEngine")
        && let Some(peak) = torque_cells(engine).map(|(_, torque)| torque).reduce(f64::max).filter(|peak| *peak > 0.0)
    {
        let node = def.machinery.engine.as_ref().and_then(|engine| engine.node);
        let settings = vec![setting(PEAK_TORQUE, "Peak torque", "N·m", 0.5..=1e4, peak)];
        all.push(fitting("Engine".to_owned(), "mainEngine", &engine.span, node.as_slice(), settings));
    }
    if let Some(gearbox) = parts.section("gearbox") {
        let ratio = gearbox.get("finalDrive").and_then(Value::number).unwrap_or(1.0);
        all.push(fitting(
            "Gearbox".to_owned(),
            "gearbox",
            &gearbox.span,
            &[],
            vec![setting("finalDrive", "Final drive", "", 0.5..=20.0, ratio)],
        ));
    }
    for (row, skin) in parts.rows("skins", |_| true).iter().zip(&def.skins) {
        // The ranges must not follow the values as they are dragged, so they are taken from the nodes.
        let reach = crate::geom::Rect::around(def.nodes.iter().map(|node| node.position.truncate())).grown(1.0);
        let settings = vec![
            setting("posX", "Across", "m", reach.min.x..=reach.max.x, skin.area.center().x),
            setting("posY", "Up", "m", reach.min.y..=reach.max.y, skin.area.center().y),
            setting("pixels_per_meter", "Scale", "px/m", 5.0..=5e3, written(row, "pixels_per_meter", 100.0)),
        ];
        let name = row.name("texture").and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
        all.push(fitting(format!("Skin {name}"), "skins", &row.value.span, &[], settings));
    }
    all
}

impl Frame<'_> {
    /// `index` is into `fittings_of`.
    pub fn set_fitting(&mut self, index: usize, key: &str, value: &serde_json::Value) -> Result<(), EditError> {
        let Fitting { section, span, settings, .. } =
            fittings_in(self.def, &self.parts).get(index).ok_or(EditError::Gone)?.clone();
        let text = value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string());
        if let Some(row) = self.parts.row_at(section, &span) {
            self.rows.set(&self.parts.columns(section).unwrap_or_default(), &row, &[(key, text)]);
            return Ok(());
        }
        let object = self.parts.section(section).ok_or(EditError::Gone)?;
        match object.get(key) {
            Some(_) if key == PEAK_TORQUE => {
                let factor = value.as_f64().unwrap_or(0.0) / settings[0].value;
                for (cell, torque) in torque_cells(object) {
                    self.rows.replace(&cell.span, round_significant(torque * factor).to_string());
                }
            }
            Some(cell) => self.rows.replace(&cell.span, text),
            None => self.rows.splice(&object.span, vec![patch::add_entry(object, key, &text)]),
        }
        Ok(())
    }

    pub fn remove_fitting(&mut self, index: usize) -> Result<(), EditError> {
        let fitting = fittings_in(self.def, &self.parts).get(index).ok_or(EditError::Gone)?.clone();
        if fitting.section == "pressureWheels" && !self.def.has_depth {
            self.remove(&fitting.nodes, &[]);
        }
        self.rows.remove(&fitting.span);
        Ok(())
    }
}
