//! Normal beams against closed forms.

use crate::support::*;
use crumple::Simulation;
use serde_json::{Value, json};

const MASS: f64 = 25.0;

fn hang(beam: Value) -> Simulation {
    start(json!({"objects": [{"name": "a", "jbeam": hanging(beam)}]}))
}

fn sag(simulation: &Simulation) -> f64 {
    -see(simulation, "a").node("bob").y
}

/// The hanging mass, thrown along its beam with no gravity. A positive speed stretches the beam.
pub fn jerk(beam: Value, speed: f64) -> Simulation {
    start(json!({"gravity": [0, 0], "objects": [{"name": "a", "jbeam": hanging(beam), "velocity": [0.0, -speed]}]}))
}

#[test]
fn a_hanging_mass_sags_by_its_weight_over_the_spring() {
    let mut simulation = hang(json!({"beamSpring": 40_000, "beamDamp": 1_000}));
    simulation.advance(3.0);
    assert_near(sag(&simulation), MASS * G / 40_000.0, 0.001);
    assert_near(see(&simulation, "a").beam(0, "force"), MASS * G, 0.001);
}

#[test]
fn an_undamped_mass_swings_at_its_natural_frequency_for_ever() {
    let rest = MASS * G / 40_000.0;
    let mut simulation = hang(json!({"beamSpring": 40_000, "beamDamp": 0}));
    let swing = series(&mut simulation, 10.0, |simulation| sag(simulation) - rest);
    let crossings: Vec<usize> = (1..swing.len()).filter(|&tick| swing[tick - 1] < 0.0 && swing[tick] >= 0.0).collect();
    let period = (crossings[crossings.len() - 1] - crossings[0]) as f64 * TICK / (crossings.len() - 1) as f64;
    assert_near(std::f64::consts::TAU / period, (40_000.0 / MASS).sqrt(), 0.002);
    assert_near(greatest(&swing[swing.len() - 250..]), rest, 0.005);
    assert_near(see(&simulation, "a").beam(0, "peak_force"), 2.0 * MASS * G, 0.005);
}

#[test]
fn a_damped_mass_follows_the_decaying_cosine() {
    let (spring, damp) = (4_000.0, 50.0);
    let (rest, decay) = (MASS * G / spring, damp / (2.0 * MASS));
    let frequency = (spring / MASS - decay * decay).sqrt();
    let swing = series(&mut hang(json!({"beamSpring": spring, "beamDamp": damp})), 3.0, sag);
    for (tick, found) in swing.into_iter().enumerate() {
        let t = (tick + 1) as f64 * TICK;
        let expected =
            rest * (1.0 - (-decay * t).exp() * ((frequency * t).cos() + decay / frequency * (frequency * t).sin()));
        assert!((found - expected).abs() < rest * 0.01, "{found} against {expected} at {t} s");
    }
}

#[test]
fn a_pure_damper_lets_a_mass_sink_at_its_terminal_speed_however_slow() {
    for damp in [4_500.0, 80_000.0] {
        let mut simulation = hang(json!({"beamSpring": 0, "beamDamp": damp}));
        simulation.advance(4.0);
        assert_near(sag(&simulation), 4.0 * MASS * G / damp, 0.005);
    }
}

#[test]
fn the_cantilever_sags_as_the_linear_truss_solution_says() {
    let mut part = truss(11, 2, json!({}), json!({"beamSpring": 8e6, "beamDamp": 125}));
    for row in [2, 3] {
        part["nodes"][row].as_array_mut().unwrap().push(json!({"fixed": true}));
    }
    let mut simulation = start(json!({"objects": [{"name": "a", "jbeam": part}]}));
    // With so little damping it rings for minutes, about the static sag.
    let tip = series(&mut simulation, 20.0, |simulation| -see(simulation, "a").node("10_0").y);
    assert_near(mean(&tip), 0.177, 0.02);
}

#[test]
fn a_box_falls_over_without_a_brace_and_stands_with_one() {
    let height_after_nudge = |braces: &[Value]| {
        let mut beams = json!([["id1:", "id2:"], ["a", "b"], ["b", "c"], ["c", "d"], ["d", "a"]]);
        beams.as_array_mut().unwrap().extend_from_slice(braces);
        let nodes = json!([["id", "posX", "posY"], ["a", 0, 0], ["b", 1, 0], ["c", 1.01, 1], ["d", 0.01, 1]]);
        let mut simulation = start(
            json!({"terrain": flat_ground(), "objects": [{"name": "box", "jbeam": {"nodes": nodes, "beams": beams}}]}),
        );
        simulation.advance(5.0);
        see(&simulation, "box").max().y
    };
    assert!(height_after_nudge(&[]) < 0.05);
    assert_near(height_after_nudge(&[json!(["a", "c"])]), 1.0, 0.001);
}

#[test]
fn under_its_yield_force_a_beam_springs_back() {
    // The peak force is v * sqrt(k m) = 4,750 N.
    let mut simulation = jerk(json!({"beamSpring": 1e6, "beamDamp": 0, "beamDeform": 5_000}), 0.95);
    simulation.advance(1.0);
    let seen = see(&simulation, "a");
    assert_eq!((seen.damage(), seen.beam(0, "rest_length")), ((0, 0), 1.0));
}

#[test]
fn over_its_yield_force_a_beam_keeps_the_set_that_the_energy_pays_for() {
    let (spring, deform, speed): (f64, f64, f64) = (1e6, 5_000.0, 8.0);
    for (hardening, direction) in [(4.0, 1.0), (4.0, -1.0), (0.0, 1.0), (10.0, -1.0)] {
        let beam = json!({"beamSpring": spring, "beamDamp": 0, "beamDeform": deform, "beamHardening": hardening});
        let mut simulation = jerk(beam, speed * direction);
        simulation.advance(1.0);
        let travel = (see(&simulation, "a").beam(0, "rest_length") - 1.0) * direction;
        let plastic_work = deform * (travel + hardening * travel * travel / 2.0);
        let stored = (deform * (1.0 + hardening * travel)).powi(2) / (2.0 * spring);
        assert_near(plastic_work + stored, MASS * speed * speed / 2.0, 0.01);
        assert_eq!(see(&simulation, "a").damage(), (0, 1));
    }
}

#[test]
fn hardening_stops_at_deform_limit_stress() {
    let mut simulation =
        jerk(json!({"beamSpring": 1e6, "beamDamp": 0, "beamDeform": 5_000, "deformLimitStress": 6_000}), 12.0);
    simulation.advance(0.5);
    assert_near(see(&simulation, "a").beam(0, "peak_force"), 6_000.0, 0.001);
}

#[test]
fn yielding_stops_at_a_tenth_of_the_length_or_at_the_deform_limits() {
    for (limits, speed, rest) in [
        (json!({}), -7.0, 0.1),
        (json!({"deformLimit": 0.7}), -7.0, 0.7),
        (json!({"deformLimit": 1.25}), -7.0, 0.8),
        (json!({"deformLimit": 0.1}), 7.0, 1.1),
        (json!({"deformLimitExpansion": 1.2}), 7.0, 1.2),
    ] {
        let beam = with(json!({"beamSpring": 4e6, "beamDamp": 0, "beamDeform": 500, "beamHardening": 0}), limits);
        let rests = series(&mut jerk(beam, speed), 0.3, |simulation| see(simulation, "a").beam(0, "rest_length"));
        let extreme = if speed < 0.0 { least(&rests) } else { greatest(&rests) };
        assert_between(
            extreme,
            rest - if speed < 0.0 { 1e-6 } else { 0.02 },
            rest + if speed < 0.0 { 0.02 } else { 1e-6 },
        );
    }
}

#[test]
fn a_beam_breaks_within_three_percent_of_its_strength_in_push_and_in_pull() {
    for (share, broken) in [(0.97, 0), (1.03, 1), (-0.97, 0), (-1.03, 1)] {
        let speed = share * 10_000.0 / (1e6 * MASS).sqrt();
        let mut simulation = jerk(json!({"beamSpring": 1e6, "beamDamp": 0, "beamStrength": 10_000}), speed);
        // A quarter swing and a little more, so that only the first direction is tried.
        simulation.advance(0.012);
        assert_eq!(see(&simulation, "a").damage().0, broken, "at {share} of its strength");
    }
}

#[test]
fn hardening_lets_a_yielding_beam_reach_its_strength() {
    let mut simulation =
        jerk(json!({"beamSpring": 1e6, "beamDamp": 0, "beamDeform": 5_000, "beamStrength": 10_000}), 20.0);
    simulation.advance(0.2);
    let seen = see(&simulation, "a");
    assert_eq!((seen.damage().0, seen.number("pieces"), seen.beam(0, "force")), (1, 2.0, 0.0));
    assert_near(seen.beam(0, "rest_length"), 1.25, 0.01);
}

#[test]
fn precompression_sets_the_rest_length_at_once_or_over_time() {
    for (keys, after_a_second) in [
        (json!({"beamPrecompression": 1.1}), 1.1),
        (json!({"beamPrecompression": 1.1, "precompressionRange": -0.2}), 0.8),
        (json!({"beamPrecompression": 1.4, "beamPrecompressionTime": 4}), 1.1),
    ] {
        let beam = with(json!({"beamSpring": 1e5, "beamDamp": 3_000}), keys);
        let mut simulation = jerk(beam, 0.0);
        simulation.advance(1.0);
        assert_near(see(&simulation, "a").beam(0, "rest_length"), after_a_second, 1e-5);
        assert_near(1.0 + sag(&simulation), after_a_second, 0.005);
    }
}

#[test]
fn a_break_group_goes_together_unless_only_a_follower_breaks() {
    let broken_after_cutting = |x: f64| {
        let nodes = json!([
            ["id", "posX", "posY"],
            ["a", 0, 0],
            ["b", 1, 0],
            ["c", 2, 0],
            ["d", 3, 0],
            ["e", 4, 0],
            ["f", 5, 0]
        ]);
        let beams = json!([["id1:", "id2:"], {"breakGroup": "g"}, ["a", "b"], ["b", "c", {"breakGroupType": 1}],
            ["c", "d", {"breakGroup": ["g", "h"]}], ["d", "e", {"breakGroup": "h"}], {"breakGroup": ""}, ["e", "f"]]);
        let mut simulation = start(json!({"objects": [{"name": "a", "jbeam": {"nodes": nodes, "beams": beams}}]}));
        simulation.perform(&json!({"cut": {"from": [x, -1.0], "to": [x, 1.0]}}).to_string()).unwrap();
        see(&simulation, "a").damage().0
    };
    assert_eq!([0.5, 1.5, 4.5].map(broken_after_cutting), [4, 1, 1]);
}

fn light_node_scene(beam_rate: Value) -> Simulation {
    let mut light = hanging(json!({"beamSpring": 14_001_000, "beamDamp": 250}));
    light["nodes"][2] = json!(["bob", 0, 0, {"nodeWeight": 0.05}]);
    let objects =
        json!([{"name": "a", "jbeam": light}, {"name": "other", "jbeam": block(2, 2), "position": [0.01, -0.51]}]);
    start(json!({"beam_rate": beam_rate, "objects": objects}))
}

#[test]
fn a_light_node_on_a_stiff_beam_is_calm_by_default() {
    let mut simulation = light_node_scene(json!("auto"));
    let speeds = series(&mut simulation, 2.0, |simulation| see(simulation, "a").node_velocity("bob").length());
    assert!(greatest(&speeds) < 0.01);
    assert_eq!(see(&simulation, "a").damage(), (0, 0));
}

#[test]
fn at_beamngs_rate_it_is_frozen_and_named_while_the_rest_runs_on() {
    let mut simulation = light_node_scene(json!(2000));
    simulation.advance(1.0);
    let report = simulation.report(false);
    let failure = report["diagnostics"].as_array().unwrap().iter().find(|each| each["severity"] == "error").unwrap();
    assert_eq!(failure["code"], "unstable");
    assert!(failure["message"].as_str().unwrap().contains("`a` went unstable at node `bob`"));
    assert!(see(&simulation, "a").node("bob").length() < 0.5);
    assert_near(see(&simulation, "other").velocity().y, -G, 0.001);
}

#[test]
fn a_3d_structure_keeps_its_true_lengths_and_does_not_roll_over() {
    // A tall, thin prism with all its extra mass on one side: in 3D it would fall sideways.
    let nodes = json!([["id", "posX", "posY", "posZ"], ["a", 0, -1, 0], ["b", 0, 1, 0], ["c", 0, 0, 1], ["d", 0.6, 0, 1, {"nodeWeight": 80}]]);
    let beams = json!([["id1:", "id2:"], ["c", "d"], ["a", "b"], ["a", "c"], ["b", "c"], ["a", "d"], ["b", "d"]]);
    let mut simulation =
        start(json!({"terrain": flat_ground(), "objects": [{"name": "a", "jbeam": {"nodes": nodes, "beams": beams}}]}));
    simulation.advance(20.0);
    let seen = see(&simulation, "a");
    assert_near(seen.beam(0, "rest_length"), 0.6, 1e-6);
    assert_near(seen.node("d").y, 1.0, 0.002);
    assert_near(seen.node("a").x, 1.0, 0.002);
}
