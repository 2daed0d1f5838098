//! Adds wheels, engines, actuators and skins to a structure, each sized for that structure.

use super::EditError;
use super::frame::{Beam, BeamRow, Frame, Support, Template};
use super::rows::{NewRow, override_option};
use crate::bake::{Mounts, RunningGear, choose_mounts, drivetrain, number};
use crate::defs::{StructureDef, round_significant};
use crate::formats::layout::{block, coordinate, options_of};
use crate::formats::patch::inline_json;
use crate::geom::{DisjointSets, Rect};
use crate::load::{self, SideView, samples};
use glam::DVec2;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::f64::consts::TAU;

/// What can take a beam's place between two nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Actuator {
    /// A spring and a damper, with end stops.
    Shock,
    /// Each has its input channel.
    Hydro(&'static str),
    /// It pushes its first node toward its second.
    Thruster(&'static str),
}

/// The written nodes that beams join to the one nearest to a point.
pub(crate) fn piece_near(def: &StructureDef, point: DVec2) -> Vec<usize> {
    let mut sets = DisjointSets::new(def.nodes.len());
    def.beams.iter().map(|beam| beam.ends()).for_each(|[a, b]| sets.join(a, b));
    let distance = |node: &usize| def.nodes[*node].position.truncate().distance(point);
    let nearest = (0..def.written_nodes).min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|node| sets.find(node));
    (0..def.written_nodes).filter(|&node| Some(sets.find(node)) == nearest).collect()
}

/// The nodes that a wheel with its axle there would hang on.
pub(crate) fn wheel_mounts(def: &StructureDef, axle: DVec2, radius: f64) -> Option<Mounts> {
    let is_axle = |node: &usize| def.machinery.wheels.iter().any(|wheel| wheel.axle == *node);
    let frame: Vec<usize> = piece_near(def, axle).into_iter().filter(|node| !is_axle(node)).collect();
    let points: Vec<DVec2> = frame.iter().map(|&node| def.nodes[node].position.truncate()).collect();
    choose_mounts(&points, axle, radius).map(|mounts| Mounts { arm: frame[mounts.arm], spring: frame[mounts.spring] })
}

impl Frame<'_> {
    /// kg, without the wheels and their axles.
    fn sprung_mass(&self) -> f64 {
        let frame = (0..self.def.written_nodes).filter(|&node| !self.is_axle(node));
        frame.map(|node| f64::from(self.def.nodes[node].mass)).sum::<f64>().max(1.0)
    }

    fn add_row(&mut self, section: &'static str, modifiers: &Value, own: &Value) {
        self.rows.added.push(NewRow { section, part: 0, modifiers: options_of(modifiers), own: options_of(own) });
    }

    fn path_to(&self, file: &std::path::Path) -> Result<String, EditError> {
        let own = &self.parts.0.first().ok_or(EditError::NoNodes)?.body.span.source.path;
        Ok(load::relative_path(load::folder_of(own), file))
    }

    fn free_wheel_name(&self) -> String {
        let is_taken = |name: &String| {
            let written = self.def.machinery.wheels.iter().any(|wheel| wheel.name == *name);
            written || self.rows.added.iter().flat_map(|row| &row.own).any(|(_, text)| text.trim_matches('"') == name)
        };
        (1..).map(|number| format!("wheel{number}")).find(|name| !is_taken(name)).unwrap_or_default()
    }

    /// A driven wheel on an arm and a spring. `radius` is in m.
    pub fn add_wheel(&mut self, at: DVec2, radius: f64) -> Result<(), EditError> {
        let mounts = wheel_mounts(self.def, at, radius).ok_or(EditError::NoMounts)?;
        let load = self.sprung_mass() / (self.def.machinery.wheels.len() + 1).max(2) as f64;
        let mut gear = RunningGear::new(load, radius, [mounts.arm, mounts.spring].map(|node| self.point(node) - at));
        let (name, axle) = (self.free_wheel_name(), self.add_node("axle", at, Template::with_options(&gear.axle))?);
        for (options, mount) in [(&gear.arm, mounts.arm), (&gear.spring, mounts.spring)] {
            let template =
                Template { own: options_of(&json!({ "breakGroup": name })), ..Template::with_options(options) };
            self.beams.push(Beam { ends: [axle, mount], row: BeamRow::New(template), is_plain: false });
        }
        gear.wheel["texture"] = json!(self.path_to(samples::WHEEL.as_ref())?);
        let cells = json!({ "name": name, "node1:": self.id(axle), "nodeArm:": self.id(mounts.spring) });
        self.add_row("pressureWheels", &gear.wheel, &cells);
        Ok(())
    }

    /// Mounts the engine on a node, and adds an engine and a gearbox first if there is none.
    pub fn add_engine(&mut self, node: usize) -> Result<(), EditError> {
        /// m/s² in first gear.
        const PULL: f64 = 5.0;
        let radius = self.def.machinery.wheels.first().ok_or(EditError::NoWheels)?.radius;
        let id = json!(self.id(node));
        match self.parts.section("mainEngine").map(|engine| (engine, engine.get("node:"))) {
            Some((_, Some(cell))) => self.rows.replace(&cell.span, id.to_string()),
            Some((engine, None)) => {
                self.rows
                    .splice(&engine.span, vec![crate::formats::patch::add_entry(engine, "node:", &id.to_string())]);
            }
            None => {
                let mass = self.def.nodes.iter().map(|node| f64::from(node.mass)).sum();
                let [mut engine, gearbox] = drivetrain(mass, radius.into(), PULL);
                engine["node:"] = id;
                let lines: Vec<String> =
                    options_of(&engine).iter().map(|(key, text)| format!("\"{key}\": {text}")).collect();
                self.rows.sections.push(("mainEngine", block(['{', '}'], &lines)));
                self.rows
                    .sections
                    .extend(self.parts.section("gearbox").is_none().then(|| ("gearbox", inline_json(&gearbox))));
            }
        }
        Ok(())
    }

    /// A lone node that touches nothing, for hinges to hold.
    pub(super) fn add_pin(&mut self, at: DVec2, support: Support) -> Result<(), EditError> {
        let pin = self.add_node("pin", at, Template::with_options(&json!({ "nodeWeight": 1, "collision": false })))?;
        self.set_support(pin, support);
        Ok(())
    }

    fn clear_between(&mut self, [a, b]: [usize; 2]) {
        let joins = |ends: [usize; 2]| ends == [a, b] || ends == [b, a];
        self.take_beams(|beam| joins(beam.ends));
        let hydros = self.def.machinery.hydros.iter().map(|hydro| &self.def.beams[hydro.beam]);
        hydros.filter(|beam| joins(beam.ends())).for_each(|beam| self.rows.remove(&beam.origin.0));
    }

    /// A shock or a hydro replaces the beams and the hydros between its nodes.
    pub fn add_actuator(&mut self, ends: [usize; 2], actuator: Actuator) {
        let (mass, length) = (self.sprung_mass(), self.nodes[ends[0]].position.distance(self.nodes[ends[1]].position));
        let [first, second] = ends.map(|end| self.id(end).to_owned());
        match actuator {
            Actuator::Shock => {
                // Half the structure bounces on it at 2 Hz, with a damping ratio of 0.4.
                let (load, frequency) = (mass / 2.0, TAU * 2.0);
                let stiffness = load * frequency * frequency;
                let options = json!({
                    "beamType": "|BOUNDED", "beamSpring": number(stiffness), "beamDamp": number(0.8 * load * frequency),
                    "beamDeform": number(150.0 * load), "beamStrength": number(300.0 * load),
                    "shortBoundRange": number(0.3 * length), "longBoundRange": number(0.3 * length),
                    "beamLimitSpring": number(15.0 * stiffness), "beamLimitDamp": number(load * frequency),
                });
                self.clear_between(ends);
                self.beams.push(Beam { ends, row: BeamRow::New(Template::with_options(&options)), is_plain: false });
            }
            Actuator::Hydro(channel) => {
                self.clear_between(ends);
                let own = json!({ "id1:": first, "id2:": second, "inputSource": channel, "factor": 0.3 });
                self.add_row("hydros", &json!({ "material": "steel", "inRate": 0.3 }), &own);
            }
            Actuator::Thruster(channel) => {
                let own = json!({ "id1:": second, "id2:": first, "factor": number(7.0 * mass), "control": channel });
                self.add_row("thrusters", &json!({}), &own);
            }
        }
    }

    /// Copies the hydros, the thrusters and the wheels whose nodes are all in `copies`, a map from node to copy.
    pub(super) fn copy_machinery(&mut self, copies: &BTreeMap<usize, usize>) {
        let ids: BTreeMap<&str, &str> =
            copies.iter().map(|(&node, &copy)| (&*self.nodes[node].id, &*self.nodes[copy].id)).collect();
        let link = ["id1:", "id2:"];
        for (section, keys) in [("hydros", link), ("thrusters", link), ("pressureWheels", ["node1:", "nodeArm:"])] {
            for row in self.parts.rows(section, |_| true) {
                let [Some(a), Some(b)] = keys.map(|key| ids.get(row.name(key)?)) else { continue };
                let repeats = keys.iter().all(|key| row.name(key).is_some_and(|id| id == *a || id == *b));
                if repeats || (section == "pressureWheels" && row.name("node1:") == Some(a)) {
                    continue;
                }
                let mut own = row.own.clone();
                keys.iter().zip([a, b]).for_each(|(key, id)| override_option(&mut own, key, &json!(id).to_string()));
                if section == "pressureWheels" {
                    override_option(&mut own, "name", &json!(self.free_wheel_name()).to_string());
                    if row.get("cutOut").is_some() {
                        override_option(&mut own, "cutOut", crate::formats::layout::RESET);
                        let art = self.path_to(samples::WHEEL.as_ref()).unwrap_or_default();
                        override_option(&mut own, "texture", &json!(art).to_string());
                    }
                }
                self.rows.added.push(NewRow { section, part: row.part, modifiers: row.modifiers, own });
            }
        }
    }

    /// Puts a picture over the nodes of a group, or over all if it is empty, as wide as they are.
    pub fn add_skin(&mut self, view: &SideView, group: &str) -> Result<(), EditError> {
        let nodes = self.def.nodes[..self.def.written_nodes].iter();
        let members = nodes.filter(|node| group.is_empty() || node.groups.iter().any(|own| own == group));
        let bounds = Rect::around(members.map(|node| node.position.truncate()));
        let (center, width) =
            if bounds.is_empty() { (DVec2::ZERO, 1.0) } else { (bounds.center(), bounds.size().x.max(0.1)) };
        let mut own = options_of(&json!({ "texture": self.path_to(&view.path)?, "[group]:": group }));
        own.extend([("posX".to_owned(), coordinate(center.x)), ("posY".to_owned(), coordinate(center.y))]);
        own.push((
            "pixels_per_meter".to_owned(),
            round_significant(f64::from(view.picture.size().x) / width).to_string(),
        ));
        own.extend(options_of(&view.skin_options()));
        self.rows.added.push(NewRow { section: "skins", part: 0, modifiers: Vec::new(), own });
        Ok(())
    }

    /// Scales the whole structure about its origin, with its wheels and its skins.
    pub fn scale(&mut self, factor: f64) {
        let moves: Vec<_> = self.nodes.iter().map(|node| node.position * factor).enumerate().collect();
        self.move_nodes(&moves);
        // Each key, its multiplier, and its default if that has to be scaled too.
        let of_skins =
            [("posX", factor, None), ("posY", factor, None), ("pixels_per_meter", 1.0 / factor, Some(100.0))];
        let of_wheels = [("radius", factor, None), ("hubRadius", factor, None)];
        for (section, keys) in [("skins", &of_skins[..]), ("pressureWheels", &of_wheels[..])] {
            let columns = self.parts.columns(section).unwrap_or_default();
            for row in self.parts.rows(section, |_| true) {
                let scaled = |&(key, by, default): &(&'static str, f64, Option<f64>)| {
                    let value = row.get(key).map_or(default, |text| text.parse().ok())?;
                    Some((key, coordinate(value * by)))
                };
                self.rows.set(&columns, &row, &keys.iter().filter_map(scaled).collect::<Vec<_>>());
            }
        }
    }
}
