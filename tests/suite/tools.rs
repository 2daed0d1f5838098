//! The window's tools, through their script forms.

use crate::support::*;
use crumple::Simulation;
use glam::DVec2;
use serde_json::json;

fn drag(simulation: &mut Simulation, from: DVec2, to: DVec2, seconds: f64) {
    perform(simulation, json!({"grab": {"point": from}}));
    let steps = (seconds / 0.016) as u32;
    for step in 1..=steps {
        perform(simulation, json!({"drag": {"to": from.lerp(to, f64::from(step) / f64::from(steps))}}));
        simulation.advance(0.016);
    }
}

#[test]
fn a_throw_feels_the_same_at_any_mass() {
    let objects = [
        json!({"name": "a", "jbeam": truss(3, 3, json!({"nodeWeight": 0.5}), json!({}))}),
        json!({"name": "a", "jbeam": truss(3, 3, json!({"nodeWeight": 2_000}), json!({}))}),
        json!({"name": "a", "box": {"size": [1, 1], "mass": 0.1}, "position": [0.5, 0.5]}),
        json!({"name": "a", "box": {"size": [1, 1], "mass": 5_000}, "position": [0.5, 0.5]}),
    ];
    for object in objects {
        let mut simulation = start(json!({"terrain": flat_ground(), "objects": [object]}));
        drag(&mut simulation, DVec2::splat(0.5), DVec2::new(8.5, 4.5), 0.8);
        perform(&mut simulation, json!({"release": {}}));
        simulation.advance(0.2);
        assert_near(see(&simulation, "a").velocity().x, 10.0, 0.03);
    }
}

#[test]
fn a_gentle_drag_by_one_corner_tears_nothing() {
    // It weighs 4,400 N, more than twice what the corner's three beams could carry.
    let fragile = truss(6, 3, json!({}), json!({"beamDeform": 600, "beamStrength": 700}));
    let mut simulation = start(json!({"objects": [{"name": "a", "jbeam": fragile}]}));
    drag(&mut simulation, DVec2::new(2.5, 1.0), DVec2::new(4.0, 2.0), 2.0);
    simulation.advance(3.0);
    assert_eq!(see(&simulation, "a").damage(), (0, 0));
    assert!(see(&simulation, "a").node("5_2").distance(DVec2::new(4.0, 2.0)) < 0.05);
}

#[test]
fn an_anchored_structure_can_be_pulled_aside() {
    let mut simulation = start(json!({"objects": [{"name": "a", "jbeam": hanging(json!({}))}]}));
    drag(&mut simulation, DVec2::ZERO, DVec2::new(1.0, 1.0), 1.0);
    simulation.advance(1.0);
    assert!(see(&simulation, "a").node("bob").distance(DVec2::ONE) < 0.1);
}

#[test]
fn a_cut_parts_a_structure_in_two_without_time_passing_even_through_its_nodes() {
    for (x, crossed) in [(1.2, 7), (1.0, 7)] {
        let mut simulation = start(json!({"objects": [{"name": "a", "jbeam": block(6, 3)}]}));
        perform(&mut simulation, json!({"cut": {"from": [x, -1.0], "to": [x, 2.0]}}));
        let seen = see(&simulation, "a");
        assert_eq!((seen.number("pieces"), seen.damage().0, seen.number("mass")), (2.0, crossed, 450.0));
    }
}

#[test]
fn a_pin_holds_a_node_or_a_body_until_it_is_pulled() {
    for object in [json!({"name": "a", "jbeam": block(2, 2)}), json!({"name": "a", "box": {"size": [1, 1]}})] {
        let mut simulation = start(json!({"objects": [object]}));
        perform(&mut simulation, json!({"pin": {"point": [0, 0]}}));
        simulation.advance(1.0);
        assert!(see(&simulation, "a").center().length() < 0.4);
        perform(&mut simulation, json!({"pin": {"point": [0, 0], "reach": 0.01}}));
        simulation.advance(1.5);
        assert!(see(&simulation, "a").center().y < -5.0);
    }
}

#[test]
fn tuning_changes_a_running_structure() {
    let mut simulation =
        start(json!({"objects": [{"name": "a", "jbeam": hanging(json!({"beamSpring": 10_000, "beamDamp": 100}))}]}));
    perform(&mut simulation, json!({"tune": {"key": "beamDamp", "value": 1_000}}));
    simulation.advance(3.0);
    perform(&mut simulation, json!({"tune": {"object": "a", "key": "beamSpring", "scale": 2}}));
    perform(&mut simulation, json!({"tune": {"object": "a", "key": "nodeWeight", "value": 100}}));
    simulation.advance(3.0);
    assert_near(see(&simulation, "a").node("bob").y, -100.0 * G / 20_000.0, 0.002);
    perform(&mut simulation, json!({"tune": {"key": "beamDeform", "value": 900}}));
    simulation.advance(1.0);
    assert_eq!(see(&simulation, "a").damage(), (0, 1));
    perform(&mut simulation, json!({"tune": {"key": "beamStrength", "value": 900}}));
    simulation.advance(0.1);
    assert_eq!(see(&simulation, "a").damage().0, 1);
}

#[test]
fn deleting_what_is_held_lets_go_and_spawned_names_stay_apart() {
    let mut simulation = start(json!({"objects": [{"name": "a", "jbeam": block(2, 2)}]}));
    perform(&mut simulation, json!({"grab": {"point": [0.2, 0.2]}}));
    perform(&mut simulation, json!({"spawn": {"name": "a", "box": {"size": [1, 1]}, "position": [5, 0]}}));
    perform(&mut simulation, json!({"delete": {"object": "a"}}));
    simulation.advance(1.0);
    assert_eq!(simulation.report(false)["objects"].as_array().unwrap().len(), 1);
    assert_near(see(&simulation, "a2").velocity().y, -G, 0.001);
}
