//! The other beam types against the formulas in `docs/physics.md`.

use crate::beam_law::jerk;
use crate::support::*;
use serde_json::{Value, json};

/// The force of a 1 m beam held at a length and a rate of lengthening, and whether it broke.
fn force_at(beam: &Value, length: f64, rate: f64) -> (f64, bool) {
    // A mass so large that the beam cannot slow it arrives there in a known time.
    let seconds = 0.2;
    let mut part = hanging(beam.clone());
    part["nodes"][2] = json!(["bob", 0, 0, {"nodeWeight": 1e12}]);
    let mut simulation = start(json!({"gravity": [0, 0], "objects": [{"name": "a", "jbeam": part}]}));
    let approach = (length - 1.0 - rate * TICK) / seconds;
    for (change, time) in [(approach, seconds), (rate - approach, TICK)] {
        simulation.perform(&json!({"push": {"object": "a", "velocity": [0.0, -change]}}).to_string()).unwrap();
        simulation.advance(time);
    }
    let seen = see(&simulation, "a");
    (seen.beam(0, "force"), seen.damage().0 == 1)
}

#[track_caller]
fn assert_forces(beam: &Value, cases: &[(f64, f64, f64)]) {
    for &(length, rate, expected) in cases {
        let (found, broken) = force_at(beam, length, rate);
        assert!(
            !broken && (found - expected).abs() <= expected.abs() * 0.005 + 1.0,
            "{found} N against {expected} at {length} m, {rate} m/s"
        );
    }
}

#[test]
fn a_support_beam_only_pushes_and_snaps_when_far_apart() {
    let beam = json!({"beamType": "|SUPPORT", "beamSpring": 1e4, "beamDamp": 100});
    assert_forces(&beam, &[(0.9, 0.0, -1_000.0), (0.8, -1.0, -2_100.0), (1.5, 1.0, 0.0), (1.95, 0.0, 0.0)]);
    assert!(force_at(&beam, 2.05, 0.0).1);
    assert!(force_at(&json!({"beamType": "|SUPPORT", "beamLongExtent": 0.2}), 1.25, 0.0).1);
}

#[test]
fn an_anisotropic_beam_has_other_values_when_stretched() {
    let mut beam = json!({"beamType": "|ANISOTROPIC", "beamSpring": 1e3, "beamDamp": 10, "springExpansion": 2e4, "dampExpansion": 500});
    assert_forces(&beam, &[(0.9, 0.0, -100.0), (0.5, 1.0, -490.0), (1.1, 0.0, 2_000.0), (1.2, -1.0, 3_500.0)]);
    beam["transitionZone"] = json!(0.2);
    assert_forces(&beam, &[(1.1, 0.0, 100.0 + 19e3 * 0.01 / 0.4), (1.5, 0.0, 500.0 + 19e3 * 0.4)]);
    beam["beamLongBound"] = json!(0.3);
    assert!(force_at(&beam, 1.35, 0.0).1);
}

#[test]
fn a_bounded_beam_stiffens_past_its_stops() {
    let beam = json!({"beamType": "|BOUNDED", "beamSpring": 1e3, "beamDamp": 0, "beamShortBound": 0.2, "longBoundRange": 0.1,
        "boundZone": 0.1, "beamLimitSpring": 101e3, "beamLimitDamp": 2_000, "beamLimitDampRebound": 4_000});
    assert_forces(
        &beam,
        &[
            (0.85, 0.0, -150.0),
            (1.05, 0.0, 50.0),
            (1.15, 0.0, 150.0 + 1e5 * 0.0025 / 0.2),
            (0.5, 0.0, -500.0 - 1e5 * 0.25),
        ],
    );
    assert_forces(&beam, &[(0.5, -1.0, -27_500.0), (0.5, 1.0, -21_500.0)]);
}

#[test]
fn a_bounded_beam_damps_bump_and_rebound_slow_and_fast_apart() {
    let beam = json!({"beamType": "|BOUNDED", "beamSpring": 0, "beamDamp": 1_000, "beamDampRebound": 3_000,
        "beamDampFast": 400, "beamDampReboundFast": 800, "beamDampVelocitySplit": 0.5});
    assert_forces(
        &beam,
        &[(1.0, -0.2, -200.0), (1.0, 0.2, 600.0), (1.0, -2.0, -500.0 - 600.0), (1.0, 2.0, 1_500.0 + 1_200.0)],
    );
}

#[test]
fn a_pressured_beam_follows_boyles_law_and_bursts() {
    let mut beam =
        json!({"beamType": "|PRESSURED", "beamSpring": 1e3, "beamDamp": 0, "pressure": 301_325, "surface": 0.01});
    let push = |pressure: f64| -(pressure - 101_325.0) * 0.01;
    assert_forces(&beam, &[(1.0, 0.0, -2_000.0), (0.5, 0.0, push(602_650.0)), (2.0, 0.0, push(150_662.0) + 1_000.0)]);
    beam["maxPressure"] = json!(500_000);
    assert_eq!([0.62, 0.58].map(|length| force_at(&beam, length, 0.0).1), [false, true]);
    beam["volumeCoef"] = json!(0);
    assert_forces(&beam, &[(0.3, 0.0, -2_000.0)]);
}

#[test]
fn a_damper_with_a_cutoff_responds_as_a_first_order_filter() {
    let mut part = hanging(json!({"beamSpring": 0, "beamDamp": 1_000, "dampCutoffHz": 2}));
    part["nodes"][2] = json!(["bob", 0, 0, {"nodeWeight": 1e12}]);
    let mut simulation =
        start(json!({"gravity": [0, 0], "objects": [{"name": "a", "jbeam": part, "velocity": [0, -1]}]}));
    simulation.advance(0.08);
    assert_near(
        see(&simulation, "a").beam(0, "force"),
        1_000.0 * (1.0 - (-std::f64::consts::TAU * 2.0 * 0.08).exp()),
        0.005,
    );
}

#[test]
fn a_stop_yields_like_any_spring() {
    let beam = json!({"beamType": "|BOUNDED", "beamSpring": 0, "beamDamp": 0, "beamLongBound": 0.1, "boundZone": 0,
        "beamLimitSpring": 1e6, "beamLimitDamp": 0, "beamDeform": 5_000, "beamHardening": 0});
    let mut simulation = jerk(beam, 8.0);
    simulation.advance(0.1);
    let seen = see(&simulation, "a");
    assert_near(seen.beam(0, "peak_force"), 5_000.0, 0.01);
    assert_near(seen.beam(0, "rest_length") - 1.0, (800.0 - 12.5) / 5_000.0, 0.02);
}
