//! The shipped hatchback drives and crashes like a car.

use crate::support::*;
use crumple::Simulation;
use serde_json::{Value, json};

const KMH: f64 = 1.0 / 3.6;

fn hatchback(placement: Value) -> Value {
    with(json!({"name": "car", "jbeam": shipped("jbeam/hatchback.jbeam")}), placement)
}

fn on(terrain: Value, placement: Value) -> Simulation {
    start(json!({"terrain": terrain, "objects": [hatchback(placement)]}))
}

fn car(simulation: &Simulation) -> Seen {
    see(simulation, "car")
}

fn into_wall(kmh: f64) -> Simulation {
    on(json!([{"points": [[-200, 0], [2.4, 0], [2.4, 9], [9, 9]]}]), json!({"velocity": [kmh * KMH, 0.0]}))
}

#[test]
fn it_is_car_sized_and_settles_with_no_beam_yielding() {
    let mut simulation = Simulation::open(shipped("jbeam/hatchback.jbeam")).unwrap();
    simulation.advance(6.0);
    let seen = see(&simulation, "hatchback");
    assert_near(seen.number("mass"), 1_200.0, 0.02);
    assert_near(seen.max().x - seen.min().x, 4.0, 0.03);
    assert!(seen.is_asleep() && seen.damage() == (0, 0) && seen.pitch().abs() < 0.5);
}

#[test]
fn braked_on_a_slope_it_does_not_creep_even_awake() {
    for degrees in [15.0, -15.0] {
        let mut simulation = start(
            json!({"sleep": false, "terrain": slope(degrees), "objects": [hatchback(json!({"rotation": -degrees}))]}),
        );
        control(&mut simulation, json!({"brake": 1}));
        simulation.advance(2.0);
        let before = car(&simulation).center();
        simulation.advance(10.0);
        assert_between(car(&simulation).center().distance(before), 0.0, 0.003);
    }
}

#[test]
fn it_reaches_a_hundred_and_holds_its_top_speed_without_damage_or_hop() {
    let mut simulation = on(json!([{"points": [[-10, 0], [9_000, 0]]}]), json!({}));
    control(&mut simulation, json!({"throttle": 1}));
    simulation.advance(12.0);
    assert!(car(&simulation).velocity().x > 100.0 * KMH);
    simulation.advance(58.0);
    let top_speed = car(&simulation).velocity().x;
    let mut heights = Vec::new();
    for _ in 0..3_000 {
        simulation.advance(0.02);
        let seen = Seen(simulation.report(false)["objects"][0].take());
        assert!(seen.wheel(0)["touching"] == true && seen.wheel(1)["touching"] == true);
        heights.push(seen.center().y);
    }
    assert!(greatest(&heights) - least(&heights) < 0.005);
    assert_near(car(&simulation).velocity().x, top_speed, 0.02);
    assert_eq!(car(&simulation).damage(), (0, 0));
}

#[test]
fn it_stops_from_a_hundred_in_a_cars_distance() {
    let mut simulation = on(flat_ground(), json!({"velocity": [100.0 * KMH, 0.0]}));
    control(&mut simulation, json!({"brake": 1}));
    simulation.advance(6.0);
    assert_between(car(&simulation).center().x, 35.0, 60.0);
    assert!(car(&simulation).velocity().length() < 0.05 && car(&simulation).damage() == (0, 0));
}

#[test]
fn on_ice_it_spins_its_wheels() {
    let mut simulation = on(json!([{"points": [[-99, 0], [999, 0]], "friction": 0.1}]), json!({}));
    control(&mut simulation, json!({"throttle": 1}));
    simulation.advance(3.0);
    let seen = car(&simulation);
    assert_between(seen.velocity().x, 0.5, 0.1 * G * 3.0);
    assert!(seen.wheel(0)["speed"].as_f64().unwrap() > 5.0 * seen.velocity().x);
}

#[test]
fn a_small_drop_and_a_small_bump_do_no_damage() {
    for mut simulation in [on(flat_ground(), json!({"position": [0, 0.5]})), into_wall(4.5)] {
        simulation.advance(3.0);
        assert_eq!(car(&simulation).damage(), (0, 0));
        assert!(car(&simulation).velocity().x < 0.01, "it has met the wall or the ground");
    }
}

/// m by which the nose and the cabin are shorter for good, and the fastest rebound as a share.
fn crash(kmh: f64) -> (f64, f64, f64) {
    let mut simulation = into_wall(kmh);
    let before = car(&simulation);
    let rebound = -least(&series(&mut simulation, 1.0, |simulation| car(simulation).velocity().x)) / (kmh * KMH);
    let after = car(&simulation);
    let shortening = |a, b| before.distance(a, b) - after.distance(a, b);
    (
        shortening("d1", "n1"),
        ["0", "1", "2"]
            .map(|row| {
                before.distance(&format!("c{row}"), &format!("d{row}"))
                    - after.distance(&format!("c{row}"), &format!("d{row}"))
            })
            .into_iter()
            .fold(0.0, f64::max),
        rebound,
    )
}

#[test]
fn the_nose_crumples_with_speed_and_the_cabin_holds() {
    let (nose, cabin, rebound) = crash(56.0);
    assert_between(nose, 0.3, 0.8);
    assert_between(cabin, 0.0, 0.1);
    assert_between(rebound, 0.0, 0.25);
    assert!([20.0, 30.0, 40.0, 56.0, 70.0, 90.0].map(|kmh| crash(kmh).0).is_sorted());
}

#[test]
fn at_two_hundred_it_comes_apart_and_nothing_explodes() {
    let mut simulation = into_wall(200.0);
    let before = car(&simulation).number("kinetic_energy");
    let energies = series(&mut simulation, 3.0, |simulation| car(simulation).number("kinetic_energy"));
    assert!(greatest(&energies) <= before && energies[749] < before * 0.02);
    let seen = car(&simulation);
    assert!(seen.number("pieces") >= 4.0 && seen.max().x < 2.41 && seen.min().y > -0.01);
    assert_eq!(problems(&simulation.report(false)), [""; 0]);
}

#[test]
fn each_panel_and_wheel_can_come_off() {
    let mut loose = Vec::new();
    for placement in [json!({"velocity": [160.0 * KMH, 0.0]}), json!({"velocity": [130.0 * KMH, 0.0], "mirror": true})]
    {
        let mut simulation = on(json!([{"points": [[-200, 0], [2.4, 0], [2.4, 9], [9, 9]]}]), placement);
        simulation.advance(1.0);
        let seen = car(&simulation);
        let mounts = |node: &'static str| {
            seen.0["beams"]
                .as_array()
                .unwrap()
                .iter()
                .filter(move |beam| beam["nodes"][0] == node && beam["broken"] == true)
                .count()
        };
        loose.extend(["fb1", "rb1", "b1", "h1", "front_axle"].into_iter().filter(|node| mounts(node) >= 2));
    }
    for part in ["fb1", "rb1", "b1", "h1", "front_axle"] {
        assert!(loose.contains(&part), "{part} stayed on: {loose:?}");
    }
}

#[test]
fn it_backs_away_from_a_head_on_and_from_a_thin_post() {
    for kmh in [30.0, 56.0, 70.0] {
        let other =
            hatchback(json!({"name": "other", "position": [5, 0], "velocity": [-kmh * KMH, 0.0], "mirror": true}));
        let post = json!({"name": "other", "box": {"size": [0.05, 3], "fixed": true}, "position": [3, 1.5]});
        let stub = json!({"name": "other", "box": {"size": [0.05, 0.6], "fixed": true}, "position": [3, 0.3]});
        for obstacle in [other, post, stub] {
            let mut simulation = start(
                json!({"terrain": flat_ground(), "objects": [hatchback(json!({"velocity": [kmh * KMH, 0.0]})), obstacle]}),
            );
            simulation.advance(0.15);
            control(&mut simulation, json!({"brake": 1}));
            simulation.advance(3.0);
            let (mine, theirs) = (car(&simulation).node("m1").x, see(&simulation, "other").center().x);
            assert!(car(&simulation).damage().1 > 0 && mine < theirs, "{kmh} km/h into {obstacle}");
            control(&mut simulation, json!({"brake": 0, "throttle": -0.6}));
            simulation.advance(4.0);
            assert!(
                car(&simulation).node("m1").x < mine - 5.0 && see(&simulation, "other").center().x > theirs - 0.5,
                "{kmh} km/h into {obstacle}"
            );
        }
    }
}

#[test]
fn cut_in_half_while_moving_its_front_drives_on() {
    let mut simulation = on(flat_ground(), json!({"velocity": [10, 0]}));
    control(&mut simulation, json!({"throttle": 1}));
    perform(&mut simulation, json!({"cut": {"from": [-0.2, 2], "to": [-0.2, 0.01]}}));
    simulation.advance(3.0);
    let seen = car(&simulation);
    assert!(seen.number("pieces") >= 2.0 && seen.node("d1").x > seen.node("c1").x + 3.0);
}

#[test]
fn righting_keeps_the_damage_and_repairing_clears_it() {
    let mut simulation = on(flat_ground(), json!({"position": [30, 4], "rotation": 175}));
    simulation.advance(4.0);
    let wreck = car(&simulation);
    assert!(wreck.pitch().abs() > 90.0 && wreck.damage().1 > 0);
    perform(&mut simulation, json!({"right": {"object": "car"}}));
    simulation.advance(2.0);
    assert!(car(&simulation).pitch().abs() < 5.0 && car(&simulation).damage() == wreck.damage());
    perform(&mut simulation, json!({"repair": {"object": "car"}}));
    simulation.advance(2.0);
    assert!(car(&simulation).damage() == (0, 0) && car(&simulation).center().distance(wreck.center()) < 1.5);
}

#[test]
fn righting_and_repairing_on_a_slope_do_no_harm() {
    for (degrees, action) in [(25.0, "right"), (-25.0, "repair")] {
        let mut simulation = on(slope(degrees), json!({"rotation": -degrees}));
        control(&mut simulation, json!({"brake": 1}));
        simulation.advance(1.0);
        perform(&mut simulation, json!({action: {"object": "car"}}));
        simulation.advance(2.0);
        assert_eq!(car(&simulation).damage(), (0, 0));
        assert_between(car(&simulation).pitch() + degrees, -3.0, 3.0);
    }
}

#[test]
fn a_thin_peg_does_not_pass_through_it() {
    for height in [0.45, 0.55] {
        let peg = json!({"name": "peg", "circle": {"radius": 0.04, "fixed": true}, "position": [3.0, height]});
        let mut simulation = start(
            json!({"terrain": flat_ground(), "objects": [hatchback(json!({"velocity": [56.0 * KMH, 0.0]})), peg]}),
        );
        assert!(
            greatest(&series(&mut simulation, 1.0, |simulation| car(simulation).node("m1").x)) < 3.0,
            "at {height} m"
        );
    }
}

#[test]
fn two_that_met_exactly_nose_to_nose_do_not_stay_hooked() {
    for speed in [7.5, 7.8, 8.0, 12.0, 18.0] {
        let other = hatchback(json!({"name": "other", "position": [3, 0], "velocity": [-speed, 0.0], "mirror": true}));
        let mut simulation = start(
            json!({"terrain": flat_ground(), "objects": [hatchback(json!({"position": [-3, 0], "velocity": [speed, 0.0]})), other]}),
        );
        simulation.advance(2.0);
        perform(&mut simulation, json!({"input": {"object": "other", "brake": 1}}));
        control(&mut simulation, json!({"throttle": -1}));
        simulation.advance(4.0);
        assert!(see(&simulation, "other").node("m1").x - car(&simulation).node("m1").x > 10.0, "at {speed} m/s");
    }
}
