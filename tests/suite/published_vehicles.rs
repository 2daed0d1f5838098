//! What published vehicles rely on: the game's wheels, older sections, and latches.

use crate::support::*;
use crumple::Simulation;
use serde_json::{Value, json};

/// A stiff frame of 20 kg nodes, with a hub carrier at each corner. Each carrier holds the axle nodes by the names
/// that the game's wheels give them. With `has_axles` it has those nodes itself.
fn cart(has_axles: bool, sections: Value) -> Value {
    let (mut nodes, mut beams) = (
        vec![json!(["id", "posX", "posY", "posZ"]), json!({"nodeWeight": 20})],
        vec![json!(["id1:", "id2:"]), json!({"beamSpring": 1e6, "beamDamp": 200})],
    );
    let mut frame: Vec<String> = Vec::new();
    for (axle, y) in [("f", -1.0), ("r", 1.0)] {
        for (side, x) in [("l", 1.0), ("r", -1.0)] {
            let ends = [format!("{axle}w1{side}"), format!("{axle}w1{side}{side}")];
            if has_axles {
                nodes.extend(
                    ends.iter().zip([0.55, 0.85]).map(|(id, out)| json!([id, x * out, y, 0.3, {"nodeWeight": 5}])),
                );
            }
            for (name, ahead, z) in [("a", -0.15, 0.2), ("b", 0.15, 0.2), ("c", 0.0, 0.55)] {
                let id = format!("{axle}{side}{name}");
                nodes.push(json!([id, x * 0.6, y + ahead, z]));
                beams.extend(frame.iter().chain(&ends).map(|other| json!([id, other, {"optional": true}])));
                frame.push(id);
            }
        }
    }
    with(json!({"slotType": "main", "nodes": nodes, "beams": beams}), sections)
}

fn wheels(options: Value) -> Value {
    let row = |axle: &str, side: &str| {
        json!([
            format!("{axle}{side}"),
            format!("{axle}w1{side}{side}"),
            format!("{axle}w1{side}"),
            format!("{axle}{side}c")
        ])
    };
    json!([
        ["name", "node1:", "node2:", "nodeArm:"],
        options,
        row("f", "l"),
        row("f", "r"),
        row("r", "l"),
        row("r", "r")
    ])
}

fn open(parts: Value) -> Simulation {
    Simulation::open(Folder::new().write("car.jbeam", parts.to_string())).unwrap()
}

/// Returns the height of an axle at rest, in m.
#[track_caller]
fn stand_and_drive(simulation: &mut Simulation) -> f64 {
    assert_eq!(problems(&simulation.report(false)), [""; 0]);
    simulation.advance(1.0);
    let height = see(simulation, "car").node("fw1l").y;
    control(simulation, json!({"throttle": 1}));
    simulation.advance(3.0);
    let car = see(simulation, "car");
    assert!(car.velocity().x > 4.0 && car.damage() == (0, 0), "{}", car.velocity());
    height
}

#[test]
fn a_wheel_that_is_left_to_the_game_gets_a_stand_in_of_its_size_unless_the_part_is_there() {
    let slot = |axle: &str, y: f64| json!([format!("wheel_{axle}_4"), format!("steel_14x5.5_{axle}"), "", {"nodeOffset": {"x": 0.2, "y": y, "z": 0.3}}]);
    let main = cart(
        false,
        json!({"slots": [["type", "default", "description"], slot("F", -1.0), slot("R", 1.0)], "pressureWheels": wheels(json!({}))}),
    );
    let mut simulation = open(json!({"cart": main}));
    assert!(simulation.report(false).to_string().contains("a plain wheel of its size stands in"));
    assert_between(stand_and_drive(&mut simulation), 7.0 * 0.0254 + 0.09, 7.0 * 0.0254 + 0.11);

    let real = json!({"slotType": "wheel_F_4", "nodes": [["id", "posX", "posY", "posZ"], ["own", 0, 0, 0]]});
    let car = see(&open(json!({"cart": main, "steel_14x5.5_F": real})), "car").0.to_string();
    assert!(car.contains("\"own\"") && !car.contains("fw1l"));
}

#[test]
fn older_wheel_and_engine_sections_drive() {
    let size = json!({"radius": 0.3, "hubRadius": 0.19, "tireWidth": 0.2, "numRays": 16, "nodeWeight": 0.2});
    for section in ["hubWheels", "hubWheelsTSG"] {
        let engine = json!({"idleRPM": 600, "maxRPM": 2_500, "gears": [-3, 0, 3], "differential": 4});
        let sections = json!({section: wheels(size.clone()), "enginetorque": [["rpm", "torque"], [0, 60], [2_500, 60]], "engine": engine});
        let mut simulation = open(cart(true, sections));
        assert_between(stand_and_drive(&mut simulation), 0.28, 0.3);
        simulation.advance(4.0);
        // In its one gear, the rev limit sets its speed.
        assert_near(see(&simulation, "car").velocity().x, 2_500.0 / 60.0 / 12.0 * std::f64::consts::TAU * 0.3, 0.06);
    }
}

#[test]
fn a_lone_vehicle_starts_on_what_touches_the_ground() {
    let nodes =
        json!([["id", "posX", "posY", "posZ"], ["foot", 0, 0, 0], ["helper", 0, 0, -0.5, {"collision": false}]]);
    assert_near(see(&open(json!({"nodes": nodes})), "car").node("foot").y, 0.02, 1e-6);
}

#[test]
fn a_latch_holds_until_it_is_overloaded() {
    for (strength, holds) in [(600, true), (200, false)] {
        let part = json!({
            "nodes": [["id", "posX", "posY", "posZ"], ["catch", 0, 0, 1, {"fixed": true}], ["lid", 0, 0, 1]],
            "controller": [["fileName"], ["advancedCouplerControl", {"name": "latch"}]],
            "latch": {"couplerNodes": [["cid1", "cid2", "autoCouplingStrength"], ["catch", "lid", strength]]},
        });
        let mut simulation = start(json!({"objects": [{"name": "car", "jbeam": part}]}));
        simulation.advance(1.0);
        assert_eq!(see(&simulation, "car").distance("catch", "lid") < 0.001, holds, "at {strength} N");
    }
}
