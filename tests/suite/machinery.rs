//! Hydros, thrusters and slide nodes against their formulas.

use crate::support::*;
use crumple::Simulation;
use serde_json::{Value, json};

fn ram(keys: Value) -> Simulation {
    let mut part = hanging(json!({}));
    part["beams"] = json!([["id1:", "id2:"]]);
    part["hydros"] = json!([["id1:", "id2:"], {"beamDamp": 10_000, "beamDeform": "FLT_MAX"}, ["top", "bob", keys]]);
    start(json!({"gravity": [0, 0], "objects": [{"name": "car", "jbeam": part}]}))
}

fn length_after(simulation: &mut Simulation, input: f64, seconds: f64) -> f64 {
    control(simulation, json!({"channels": {"steering": input}}));
    simulation.advance(seconds);
    see(simulation, "car").distance("top", "bob")
}

#[test]
fn a_hydro_takes_the_length_that_its_input_asks_for() {
    for (keys, input, length) in [
        (json!({}), 0.5, 1.5),
        (json!({}), -0.25, 0.75),
        (json!({}), 7.0, 2.0),
        (json!({"inLimit": 0.8, "outLimit": 1.1}), -0.5, 0.9),
        (json!({"inLimit": 0.8, "outLimit": 1.1, "inputFactor": -1}), -0.5, 1.05),
        (json!({"factor": -0.2}), 0.5, 0.9),
        (json!({"inputCenter": 0.5, "inputOutLimit": 2.5}), 1.5, 1.5),
        (json!({"inputSource": "other"}), 1.0, 1.0),
        (json!({"beamPrecompression": 1.2}), 0.5, 1.8),
    ] {
        assert_near(length_after(&mut ram(keys), input, 1.0), length, 1e-4);
    }
}

#[test]
fn a_hydro_moves_at_its_three_rates_and_wakes_for_it() {
    let mut simulation = ram(json!({"inRate": 0.1, "outRate": 0.4, "autoCenterRate": 0.2}));
    simulation.advance(2.0);
    assert!(see(&simulation, "car").is_asleep());
    for (input, length) in [(1.0, 1.4), (-1.0, 1.3), (0.0, 1.1)] {
        assert_near(length_after(&mut simulation, input, 1.0), length, 0.002);
    }
}

#[test]
fn a_thruster_pushes_its_second_node_toward_its_first_up_to_its_limit() {
    for (input, force) in [(0.25, 250.0), (1.0, 600.0), (-1.0, 0.0)] {
        let mut part = hanging(json!({}));
        part["nodes"][1] = json!(["top", 0, 1]);
        part["thrusters"] =
            json!([["id1:", "id2:", "factor", "thrustLimit", "control"], ["top", "bob", 1_000, 600, "lift"]]);
        let mut simulation = start(json!({"gravity": [0, 0], "objects": [{"name": "car", "jbeam": part}]}));
        control(&mut simulation, json!({"channels": {"lift": input}}));
        simulation.advance(1.0);
        assert_near(see(&simulation, "car").velocity().y, force / 50.0, 1e-4);
    }
}

/// A 25 kg bead at the origin, on a fixed rail of two segments through it that ends at x = 4.
fn bead(degrees: f64, rail: Value, slide: Value) -> Simulation {
    let part = json!({
        "nodes": [["id", "posX", "posY"], ["bead", 0, 0], {"fixed": true}, ["a", -1, 0], ["b", 1, 0], ["c", 4, 0]],
        "beams": [["id1:", "id2:"], ["a", "b"], ["b", "c"]],
        "rails": {"track": with(json!({"links:": ["a", "b", "c"]}), rail)},
        "slidenodes": [["id:", "railName"], ["bead", "track", slide]],
    });
    start(json!({"objects": [{"name": "car", "jbeam": part, "rotation": -degrees}]}))
}

#[test]
fn a_slide_node_runs_freely_along_its_rail_and_sags_across_it() {
    let mut tilted = bead(30.0, json!({}), json!({}));
    tilted.advance(1.0);
    assert_near(see(&tilted, "car").node("bead").length(), G / 4.0, 0.002);

    let mut level = bead(0.0, json!({}), json!({"spring": 20_000, "tolerance": 0.05}));
    level.advance(5.0);
    assert_near(-see(&level, "car").node("bead").y, 0.05 + 25.0 * G / 20_000.0, 0.005);
}

#[test]
fn a_slide_node_leaves_an_open_end_a_weak_cap_a_weak_hold_or_a_cut_rail() {
    let stays_on = |mut simulation: Simulation| {
        simulation.advance(3.0);
        let seen = see(&simulation, "car");
        assert_eq!(seen.node("bead").y > -2.1, seen.number("pieces") == 1.0);
        seen.node("bead").y > -2.1
    };
    let capped = || json!({"capped": true});
    assert!(stays_on(bead(30.0, capped(), json!({}))));
    assert!(stays_on(bead(30.0, json!({"looped": true}), json!({}))));
    assert!(!stays_on(bead(30.0, json!({}), json!({}))));
    assert!(!stays_on(bead(30.0, capped(), json!({"capStrength": 10_000}))));
    assert!(!stays_on(bead(0.0, capped(), json!({"attached": false}))));
    // Let go from rest, it peaks at 1.73 times its weight.
    assert!(stays_on(bead(0.0, capped(), json!({"strength": 440}))));
    assert!(!stays_on(bead(0.0, capped(), json!({"strength": 410}))));
    let mut cut = bead(0.0, capped(), json!({}));
    perform(&mut cut, json!({"cut": {"from": [0.5, -1], "to": [0.5, 1]}}));
    assert!(!stays_on(cut));
}

#[test]
fn a_slide_node_is_put_on_its_rail_and_pushes_back_on_it() {
    let part = json!({
        "nodes": [["id", "posX", "posY"], ["bead", 0.5, 0.3, {"fixed": true}], ["a", -1, 0], ["b", 2, 0]],
        "beams": [["id1:", "id2:"], ["a", "b"]],
        "rails": {"track": {"links:": ["a", "b"]}},
        "slidenodes": [["id:", "railName", "spring"], ["bead", "track", 50_000]],
    });
    let mut simulation = start(json!({"objects": [{"name": "car", "jbeam": part}]}));
    simulation.advance(3.0);
    assert_eq!(see(&simulation, "car").node("bead").y, 0.0);
    assert_near(-see(&simulation, "car").node("a").y, 50.0 * G / 50_000.0, 0.02);
}

#[test]
fn a_thruster_that_is_cut_from_what_aims_it_stops() {
    let mut part = hanging(json!({}));
    part["thrusters"] = json!([["id1:", "id2:", "factor"], ["top", "bob", 1_000]]);
    let mut simulation = start(json!({"gravity": [0, 0], "objects": [{"name": "car", "jbeam": part}]}));
    perform(&mut simulation, json!({"cut": {"from": [-1, 0.5], "to": [1, 0.5]}}));
    control(&mut simulation, json!({"channels": {"boost": 1}}));
    simulation.advance(0.5);
    assert_eq!(see(&simulation, "car").number("kinetic_energy"), 0.0);
}

#[test]
fn a_hydro_that_is_cut_from_its_vehicle_keeps_its_length() {
    let part = json!({
        "nodes": [["id", "posX", "posY"], ["axle", 0, 0], ["arm", 0, 1], ["near", 2, 1], ["far", 3, 1]],
        "beams": [["id1:", "id2:"], ["axle", "arm"], ["arm", "near"]],
        "hydros": [["id1:", "id2:"], ["near", "far"]],
        "pressureWheels": [["name", "node1:", "nodeArm:"], ["w", "axle", "arm"]],
    });
    let mut simulation = start(json!({"gravity": [0, 0], "objects": [{"name": "car", "jbeam": part}]}));
    perform(&mut simulation, json!({"cut": {"from": [1, 0.5], "to": [1, 2]}}));
    control(&mut simulation, json!({"channels": {"steering": 1}}));
    simulation.advance(1.0);
    assert_near(see(&simulation, "car").distance("near", "far"), 1.0, 1e-6);
}
