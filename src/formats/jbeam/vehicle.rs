//! Writes a planned vehicle as a node/beam file.

use crate::bake::{Column, PlannedWheel, VehiclePlan};
use crate::formats::layout::{block, modifier_rows, option_changes, options_of};
use crate::formats::patch::inline_json;
use serde_json::{Value, json};

/// A column's letter, and 0 for the floor to 2 for the top.
fn node_id(node: usize) -> String {
    format!("{}{}", char::from(b'a' + (node / 3) as u8), node % 3)
}

fn wheel_name(index: usize, count: usize) -> String {
    match index {
        0 => "rear".to_owned(),
        _ if index + 1 == count => "front".to_owned(),
        _ => format!("middle{index}"),
    }
}

/// Rows under modifiers. It writes only the options that change.
#[derive(Default)]
struct Table {
    lines: Vec<String>,
    in_effect: crate::formats::layout::Options,
}

impl Table {
    fn new(header: Value) -> Self {
        Self { lines: vec![inline_json(&header)], ..Self::default() }
    }

    fn set(&mut self, options: &Value) {
        let wanted = options_of(options);
        self.lines.extend(modifier_rows(&option_changes(&self.in_effect, &wanted)));
        self.in_effect = wanted;
    }

    fn add_line(&mut self, rows: impl IntoIterator<Item = Value>) {
        self.lines.push(rows.into_iter().map(|row| inline_json(&row)).collect::<Vec<_>>().join(", "));
    }
}

fn nodes(plan: &VehiclePlan, names: &[String]) -> Table {
    let mut table = Table::new(json!(["id", "posX", "posY"]));
    for (index, Column { nodes, masses, group }) in plan.columns.iter().enumerate() {
        table.set(&json!({ "frictionCoef": 0.5, "group": ["body", group] }));
        let row = |level: usize| json!([node_id(3 * index + level), nodes[level].x, nodes[level].y, { "nodeWeight": masses[level] }]);
        (0..3).for_each(|level| table.add_line([row(level)]));
    }
    for (wheel, name) in plan.wheels.iter().zip(names) {
        table.set(&wheel.gear.axle);
        table.add_line([json!([format!("{name}_axle"), wheel.axle.x, wheel.axle.y])]);
    }
    table
}

fn beams(plan: &VehiclePlan, names: &[String]) -> Table {
    let mut table = Table::new(json!(["id1:", "id2:"]));
    for (bay, options) in plan.bays.iter().enumerate() {
        let row = |[a, b]: [usize; 2]| json!([node_id(3 * bay + a), node_id(3 * bay + b)]);
        table.set(options);
        // Each bay has the posts at its end that is nearer to a bumper. The middle one has both.
        let middle = plan.bays.len() / 2;
        let posts =
            [([0, 1], bay <= middle), ([1, 2], bay <= middle), ([3, 4], bay >= middle), ([4, 5], bay >= middle)];
        table.add_line(
            [[0, 3], [1, 4], [2, 5]].into_iter().chain(posts.iter().filter(|post| post.1).map(|post| post.0)).map(row),
        );
        table.add_line([[0, 4], [1, 3], [1, 5], [2, 4]].map(row));
    }
    for (PlannedWheel { mounts, gear, .. }, name) in plan.wheels.iter().zip(names) {
        for (options, mount) in [(&gear.arm, mounts.arm), (&gear.spring, mounts.spring)] {
            table.set(options);
            table
                .add_line([json!([format!("{name}_axle"), node_id(mount), { "breakGroup": format!("{name}_wheel") }])]);
        }
    }
    table
}

/// `texture` is the picture's path, and `skin_options` say how to prepare it. `spare_wheel` is the path of the art for
/// a wheel that the picture does not show.
pub(crate) fn write(plan: &VehiclePlan, texture: &str, skin_options: &Value, spare_wheel: &str) -> String {
    let names: Vec<String> = (0..plan.wheels.len()).map(|index| wheel_name(index, plan.wheels.len())).collect();
    let mut wheels = Table::new(json!(["name", "node1:", "nodeArm:"]));
    for (wheel, name) in plan.wheels.iter().zip(&names) {
        let mut options = wheel.gear.wheel.clone();
        match wheel.aspect {
            Some(aspect) => options["cutOut"] = json!((aspect * 100.0).round() / 100.0),
            None => options["texture"] = json!(spare_wheel),
        }
        wheels.set(&options);
        wheels.add_line([json!([name, format!("{name}_axle"), node_id(wheel.mounts.spring)])]);
    }
    let (mut skins, mut options) = (Table::new(json!(["texture", "[group]:", "posX", "posY"])), skin_options.clone());
    options["pixels_per_meter"] = json!((plan.pixels_per_meter * 1e3).round() / 1e3);
    skins.set(&options);
    skins.add_line([json!([texture, "body", plan.picture_center.x, plan.picture_center.y])]);
    let [mut engine, gearbox] = plan.drivetrain.clone();
    engine["node:"] = json!(node_id(3 * (plan.columns.len() / 2)));
    let table = |name: &str, table: Table| format!("\"{name}\": {}", block(['[', ']'], &table.lines));
    let settings = |name: &str, value: &Value| format!("\"{name}\": {}", inline_json(value));
    let sections = [
        table("nodes", nodes(plan, &names)),
        table("beams", beams(plan, &names)),
        table("pressureWheels", wheels),
        settings("mainEngine", &engine),
        settings("gearbox", &gearbox),
        settings("handling", &plan.handling),
        table("skins", skins),
    ];
    let preface = "// It faces right, and its origin is on the ground between the wheels.\n\
        // The frame's columns run from a at the tail to i at the nose, each from 0 at the floor to 2 at the top.\n\
        // The bays between them weaken toward each end, so that the ends crumple before the cabin does.\n";
    format!("{preface}{}\n", block(['{', '}'], &sections))
}
