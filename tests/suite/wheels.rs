//! Wheels, engines and brakes on a plain cart, against closed forms.

use crate::support::*;
use crumple::Simulation;
use glam::DVec2;
use serde_json::{Value, json};

const RADIUS: f64 = 0.3;
/// kg: three 200 kg nodes, and two wheels of 24 rim and 24 tread nodes.
const MASS: f64 = 600.0 + 2.0 * 24.0 * (0.7 + 0.4);
/// With the inertia of the turning wheels.
const ROLLING_MASS: f64 = MASS + 2.0 * 24.0 * (0.4 + 0.7 * 0.65 * 0.65);

fn cart(wheel: Value) -> Value {
    json!({
        "nodes": [["id", "posX", "posY"], {"nodeWeight": 200}, ["rear", -1, RADIUS], ["front", 1, RADIUS], ["top", 0, 0.6]],
        "beams": [["id1:", "id2:"], {"beamDamp": 20_000}, ["rear", "front"], ["rear", "top"], ["front", "top"]],
        "pressureWheels": [["name", "node1:", "nodeArm:"],
            with(json!({"radius": RADIUS, "numRays": 12, "pressurePSI": 20, "frictionTorque": 0, "brakeTorque": 300}), wheel),
            ["r", "rear", "top", {"propulsed": true}], ["f", "front", "top"]],
        "mainEngine": {"torque": [["rpm", "torque"], [0, 50], [6_000, 50]]},
        "gearbox": {"gearRatios": [-2, 0, 3, 1.5], "finalDrive": 3},
    })
}

fn on_road(part: Value, placement: Value) -> Simulation {
    start(json!({"terrain": flat_ground(), "objects": [with(json!({"name": "car", "jbeam": part}), placement)]}))
}

fn speed(simulation: &Simulation) -> f64 {
    see(simulation, "car").velocity().x
}

/// Over the second that follows half a second of these controls.
fn acceleration(simulation: &mut Simulation, controls: Value) -> f64 {
    control(simulation, controls);
    simulation.advance(0.5);
    let before = speed(simulation);
    simulation.advance(1.0);
    speed(simulation) - before
}

#[test]
fn a_row_makes_a_wheel_that_spawns_at_rest_at_its_radius_and_pressure() {
    let folder = Folder::new();
    let scene = folder.scene(json!({"gravity": [0, 0], "objects": [{"name": "car", "jbeam": cart(json!({}))}]}));
    assert_eq!(check(&scene)["totals"], json!({"nodes": 3, "beams": 3, "mass": 600.0}));
    let mut simulation = Simulation::open(scene).unwrap();
    simulation.advance(0.5);
    let seen = see(&simulation, "car");
    assert_near(seen.number("mass"), MASS, 1e-9);
    assert_near(seen.distance("rear", "r.tread7"), RADIUS, 1e-4);
    assert_near(seen.wheel(0)["pressure"].as_f64().unwrap(), 20.0 * 6_894.757, 1e-3);
}

#[test]
fn a_softer_tyre_flattens_more_and_its_air_follows_boyles_law() {
    let squashed = |psi: f64| {
        let mut simulation = on_road(cart(json!({"pressurePSI": psi})), json!({}));
        control(&mut simulation, json!({"brake": 1}));
        simulation.advance(4.0);
        let seen = see(&simulation, "car");
        let area = |ring: &str| {
            (0..24)
                .map(|step| {
                    seen.node(&format!("r.{ring}{step}")).perp_dot(seen.node(&format!("r.{ring}{}", (step + 1) % 24)))
                        / 2.0
                })
                .sum::<f64>()
        };
        let built = 12.0 * (std::f64::consts::TAU / 24.0).sin() * RADIUS * RADIUS;
        let absolute =
            (psi * 6_894.757 + 101_325.0) * built * (1.0 - 0.65 * 0.65) / (area("tread") - built * 0.65 * 0.65);
        assert_near(seen.wheel(0)["pressure"].as_f64().unwrap() + 101_325.0, absolute, 1e-3);
        RADIUS - seen.node("rear").y
    };
    let (soft, hard) = (squashed(8.0), squashed(40.0));
    assert!(hard > 0.004 && soft > hard * 1.5, "{soft} against {hard}");
}

#[test]
fn drive_reverse_and_brake_give_the_forces_that_their_torques_say() {
    // A rolling ring of nodes loses a little at each landing. That is bounded as a share of the weight, like the
    // rolling resistance of a real tyre.
    for (start_speed, controls, force, max_loss) in [
        (2.0_f64, json!({}), 0.0, 0.005),
        (9.0, json!({}), 0.0, 0.025),
        (2.0, json!({"throttle": 1}), 50.0 * 9.0 / RADIUS, 0.01),
        (-2.0, json!({"throttle": -0.5}), -25.0 * 6.0 / RADIUS, 0.01),
        (9.0, json!({"brake": 0.5}), -300.0 / RADIUS, 0.025),
    ] {
        let mut simulation = on_road(cart(json!({})), json!({"velocity": [start_speed, 0.0]}));
        let lost_force = (force - ROLLING_MASS * acceleration(&mut simulation, controls)) * start_speed.signum();
        assert_between(lost_force / (MASS * G), 0.0, max_loss);
    }
}

#[test]
fn locked_wheels_slide_at_their_friction() {
    let wheel = json!({"brakeTorque": 5_000, "frictionCoef": 0.9, "slidingFrictionCoef": 0.4});
    let mut simulation = on_road(cart(wheel), json!({"velocity": [15, 0]}));
    control(&mut simulation, json!({"brake": 1}));
    simulation.advance(5.0);
    assert_near(see(&simulation, "car").center().x, 225.0 / (2.0 * 0.4 * G), 0.03);
}

#[test]
fn the_gearbox_changes_up_and_down_and_the_limiter_sets_the_top_speed() {
    let mut simulation = on_road(cart(json!({})), json!({}));
    simulation.use_threads(false);
    perform(&mut simulation, json!({"tune": {"key": "nodeWeight", "value": 100}}));
    let gear = |simulation: &Simulation| see(simulation, "car").0["vehicle"]["gear"].clone();
    control(&mut simulation, json!({"throttle": 1}));
    simulation.advance(3.0);
    assert_eq!(gear(&simulation), 1);
    let engine_rpm = see(&simulation, "car").0["vehicle"]["rpm"].as_f64().unwrap();
    assert_near(engine_rpm, speed(&simulation) / RADIUS * 9.0 * 60.0 / std::f64::consts::TAU, 0.06);
    simulation.advance(5.0);
    assert_eq!(gear(&simulation), 2);
    control(&mut simulation, json!({"throttle": 0, "brake": 1}));
    simulation.advance(8.0);
    assert_eq!(gear(&simulation), 1);

    let mut limited =
        on_road(with(cart(json!({})), json!({"gearbox": {"gearRatios": [6], "finalDrive": 3}})), json!({}));
    control(&mut limited, json!({"throttle": 1}));
    limited.advance(10.0);
    assert_between(speed(&limited) / (6_000.0 / 18.0 * std::f64::consts::TAU / 60.0 * RADIUS), 0.93, 1.01);
}

fn afloat(part: Value, placement: Value) -> Simulation {
    start(json!({"gravity": [0, 0], "objects": [with(json!({"name": "car", "jbeam": part}), placement)]}))
}

#[test]
fn torque_reacts_on_the_chassis_so_that_angular_momentum_stays_zero() {
    for (mirror, facing) in [(false, 1.0), (true, -1.0)] {
        let mut simulation = afloat(cart(json!({})), json!({"mirror": mirror}));
        control(&mut simulation, json!({"throttle": 1}));
        simulation.advance(1.0);
        let seen = see(&simulation, "car");
        let momentum_of = |prefix: &str, mass: f64| -> f64 {
            let ids = seen.0["nodes"]
                .as_object()
                .unwrap()
                .keys()
                .filter(|id| id.contains(prefix) && id.contains('.') == prefix.contains('.'));
            ids.map(|id| mass * seen.node(id).perp_dot(seen.node_velocity(id))).sum()
        };
        let (chassis, wheels) = (momentum_of("", 200.0), momentum_of(".rim", 0.7) + momentum_of(".tread", 0.4));
        assert!(seen.pitch() * facing > 3.0, "the nose rises");
        assert_near(chassis, -wheels, 0.005);
    }
}

#[test]
fn tilt_works_only_in_the_air_and_drag_follows_the_square_law() {
    let part = || with(cart(json!({"frictionTorque": 50})), json!({"handling": {"airTilt": 60, "dragArea": 2}}));
    let (mut flying, mut parked) = (afloat(part(), json!({})), on_road(part(), json!({})));
    parked.advance(1.0);
    for simulation in [&mut flying, &mut parked] {
        control(simulation, json!({"tilt": 1}));
        simulation.advance(1.0);
    }
    assert_near(see(&flying, "car").pitch(), 30.0, 0.01);
    assert!(see(&parked, "car").pitch().abs() < 0.1);

    let mut coasting = afloat(part(), json!({"velocity": [0, 40]}));
    coasting.advance(5.0);
    assert_near(see(&coasting, "car").velocity().y, 40.0 / (1.0 + 0.5 * 1.2 * 2.0 / MASS * 40.0 * 5.0), 0.002);
}

#[test]
fn a_tyre_bursts_when_cut_or_squeezed_and_then_rides_on_its_rim() {
    let mut cut = on_road(cart(json!({})), json!({}));
    perform(&mut cut, json!({"cut": {"from": [-1.4, 0.31], "to": [-1.29, 0.31]}}));
    cut.advance(3.0);
    let seen = see(&cut, "car");
    assert_eq!((&seen.wheel(0)["burst"], &seen.wheel(1)["burst"]), (&json!(true), &json!(false)));
    assert!(seen.node("rear").y < 0.24 && seen.node("front").y > 0.27);

    for (height, bursts) in [(0.0, false), (2.0, true)] {
        let mut dropped = on_road(cart(json!({"maxPressurePSI": 24})), json!({"position": [0.0, height]}));
        dropped.advance(1.5);
        assert_eq!(see(&dropped, "car").wheel(0)["burst"], bursts);
    }
}

#[test]
fn a_wheel_that_is_torn_off_gets_no_drive() {
    let mut simulation = afloat(cart(json!({})), json!({}));
    perform(&mut simulation, json!({"cut": {"from": [-0.5, -1], "to": [-0.5, 2]}}));
    control(&mut simulation, json!({"throttle": 1}));
    simulation.advance(0.5);
    let seen = see(&simulation, "car");
    assert_eq!(seen.wheel(0)["torn_off"], true);
    assert!(seen.node_velocity("r.tread0").abs_diff_eq(DVec2::ZERO, 0.01));
}

#[test]
fn bad_wheel_and_engine_values_are_errors_that_name_the_row() {
    let wheel = |keys: Value| cart(keys);
    let section = |keys: Value| with(cart(json!({})), keys);
    for (part, words, line_holds) in [
        (wheel(json!({"radius": -1})), "wheel `r` (car.jbeam:", "\"radius\""),
        (wheel(json!({"pressurePSI": -5})), "`pressurePSI` must be zero or more", "\"pressurePSI\""),
        (wheel(json!({"hubRadius": 0.4})), "must be under `radius`", "["),
        (wheel(json!({"numRays": 2.5})), "whole number from 3 to 64", "["),
        (wheel(json!({"pressurePSI": 5_000})), "`wheelTreadBeamSpring` must be over", "["),
        (section(json!({"mainEngine": {"torque": [[1_000, 50], [900, 60]]}})), "above the 1000 rpm", "["),
        (section(json!({"mainEngine": {"torque": [[1_000, -50]]}})), "both zero or more", "["),
        (section(json!({"mainEngine": {}})), "needs `torque`", "\"mainEngine\""),
        (section(json!({"mainEngine": {"torque": [[1_000, 50]], "idleRPM": 2_000}})), "under `maxRPM`", "\"idleRPM\""),
        (section(json!({"gearbox": {"gearRatios": [2, 3.5]}})), "lower than the gear before", "3.5"),
        (section(json!({"gearbox": {"gearRatios": [-2, 0]}})), "forward gear", "\"gearRatios\""),
    ] {
        let text = format!("{part:#}");
        let error = &check(&Folder::new().write("car.jbeam", &text))["diagnostics"][0];
        let line = text.lines().nth(error["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(
            error["severity"] == "error"
                && error["message"].as_str().unwrap().contains(words)
                && line.contains(line_holds),
            "{words}: {error}"
        );
    }
}

#[test]
fn the_differential_shares_out_the_whole_torque_however_the_wheels_slip() {
    // In the air, on a fixed chassis, with three light wheels that run away from a heavy one.
    let hubs = [40.0, 0.7, 0.7, 0.7];
    let mut nodes = vec![json!(["id", "posX", "posY"]), json!({"fixed": true}), json!(["top", 0, 2])];
    let mut beams = vec![json!(["id1:", "id2:"])];
    let mut wheels =
        vec![json!(["name", "node1:", "nodeArm:"]), json!({"hubRadius": 0.3, "frictionTorque": 0, "propulsed": true})];
    for (index, hub) in hubs.into_iter().enumerate() {
        nodes.push(json!([format!("x{index}"), index, 0]));
        beams.push(json!([format!("x{index}"), "top"]));
        wheels.push(json!([format!("w{index}"), format!("x{index}"), "top", {"hubNodeWeight": hub}]));
    }
    let part = json!({"nodes": nodes, "beams": beams, "pressureWheels": wheels,
        "mainEngine": {"torque": [[0, 200], [60_000, 200]]}, "gearbox": {"gearRatios": [1], "finalDrive": 1}});
    for throttle in [1.0, -1.0] {
        let mut simulation = start(json!({"gravity": [0, 0], "objects": [{"name": "car", "jbeam": part}]}));
        control(&mut simulation, json!({"throttle": throttle}));
        simulation.advance(2.0);
        let car = see(&simulation, "car");
        // A ring of 20 nodes has the angular momentum m·v·r.
        let momentum = |index: usize| 20.0 * hubs[index] * car.wheel(index)["speed"].as_f64().unwrap() * 0.3;
        assert_near((0..4).map(momentum).sum(), throttle * 200.0 * 2.0, 0.01);
    }
}
