//! Beam materials, rollers and hinges against hand calculations.

use crate::support::*;
use serde_json::{Value, json};
use std::f64::consts::PI;

/// A 2 m member from a fixed node to one of `mass` kg, which is below it or, on a vertical rail, above it.
fn member(beam: Value, mass: f64, is_strut: bool) -> crumple::Simulation {
    let (y, gravity) = (if is_strut { 2.0 } else { -2.0 }, [0.0, -G]);
    let part = json!({
        "nodes": [["id", "posX", "posY"], ["base", 0, 0, {"fixed": true}], ["end", 0, y, {"nodeWeight": mass}]],
        "beams": [["id1:", "id2:"], ["base", "end", beam]],
    });
    start(json!({"gravity": gravity, "sleep": false, "objects": [{"name": "it", "jbeam": part}]}))
}

fn stretch(simulation: &crumple::Simulation) -> f64 {
    see(simulation, "it").distance("base", "end") - 2.0
}

#[test]
fn a_section_gives_mass_and_stiffness() {
    for (material, modulus, density) in [("steel", 200e9, 7_850.0), ("aluminium", 69e9, 2_700.0), ("wood", 11e9, 500.0)]
    {
        let (area, load) = (2e-4, 100.0);
        let mut simulation = member(json!({"material": material, "area": area}), load, false);
        let own = density * area * 2.0;
        assert_near(see(&simulation, "it").number("mass"), load + own, 1e-4);
        // It swings about F L / E A.
        assert_near(
            mean(&series(&mut simulation, 4.0, stretch)),
            (load + own / 2.0) * G * 2.0 / (modulus * area),
            0.03,
        );
    }
}

#[test]
fn a_steel_tie_yields_at_250_mpa() {
    // A load that is put on at once peaks at twice its weight.
    let yield_mass = 250e6 * 1e-4 / G / 2.0;
    for (share, deformed) in [(0.9, 0), (1.15, 1)] {
        let mut simulation = member(json!({"material": "steel", "area": 1e-4}), share * yield_mass, false);
        simulation.advance(0.5);
        assert_eq!(see(&simulation, "it").damage(), (0, deformed), "at {share}");
    }
}

#[test]
fn a_strut_gives_way_at_its_euler_load_and_a_rope_at_none() {
    let second_moment = 2e-9;
    let critical_mass = PI * PI * 200e9 * second_moment / 4.0 / G;
    let strut = json!({"material": "steel", "area": 1e-4, "secondMoment": second_moment});
    for (beam, share, stands) in
        [(&strut, 0.9, true), (&strut, 1.1, false), (&json!({"material": "rope"}), 0.01, false)]
    {
        let mut simulation = member(beam.clone(), share * critical_mass, true);
        simulation.advance(0.4);
        assert_eq!(stretch(&simulation) > -0.01, stands, "{beam} at {share}: {}", stretch(&simulation));
    }
}

#[test]
fn a_node_on_rollers_moves_only_across() {
    let part = json!({"nodes": [["id", "posX", "posY"], ["a", 0, 0, {"rollers": true}]]});
    let mut simulation = start(json!({"gravity": [0.4, -G], "objects": [{"name": "it", "jbeam": part}]}));
    simulation.advance(1.0);
    let at = see(&simulation, "it").node("a");
    assert_near(at.x, 0.2, 0.01);
    assert!(at.y.abs() < 1e-3, "{at}");
}

#[test]
fn a_box_on_a_hinge_swings_as_a_compound_pendulum() {
    let (length, width, angle) = (2.0_f64, 0.2_f64, 0.1_f64);
    let pin = json!({"nodes": [["id", "posX", "posY"], ["pin", 0, 0, {"fixed": true}]]});
    let center = [angle.sin(), -angle.cos()].map(|share| share * length / 2.0);
    let plank =
        json!({"name": "plank", "box": {"size": [width, length]}, "position": center, "rotation": angle.to_degrees()});
    let hinge = json!({"objects": ["pin", "plank"], "position": [0, 0]});
    let mut simulation =
        start(json!({"sleep": false, "objects": [{"name": "pin", "jbeam": pin}, plank], "hinges": [hinge]}));
    let swing = series(&mut simulation, 6.0, |simulation| see(simulation, "plank").center().x);
    let crossings: Vec<usize> = (1..swing.len()).filter(|&tick| swing[tick - 1] * swing[tick] < 0.0).collect();
    let gyration = (length * length + width * width) / 12.0 + length * length / 4.0;
    assert_near(
        (crossings[4] - crossings[0]) as f64 * TICK / 2.0,
        2.0 * PI * (gyration / (G * length / 2.0)).sqrt(),
        0.01,
    );
    assert!(greatest(&swing) <= center[0] * 1.01);
    assert_near(see(&simulation, "plank").center().length(), length / 2.0, 0.005);
}

#[test]
fn a_rope_between_two_objects_holds_a_load_a_thousand_times_its_own_mass() {
    let nodes = (0..=4).map(|node| json!([format!("n{node}"), 0, -0.5 * f64::from(node), {"fixed": node == 0}]));
    let beams = (0..4).map(|node| json!([format!("n{node}"), format!("n{}", node + 1), {"material": "rope"}]));
    let rope = json!({
        "nodes": std::iter::once(json!(["id", "posX", "posY"])).chain(nodes).collect::<Value>(),
        "beams": std::iter::once(json!(["id1:", "id2:"])).chain(beams).collect::<Value>(),
    });
    let load = json!({"name": "load", "box": {"size": [1, 1], "mass": 1_100}, "position": [0, -2.5]});
    let hinge = json!({"objects": ["rope", "load"], "position": [0, -2]});
    let mut simulation =
        start(json!({"sleep": false, "objects": [{"name": "rope", "jbeam": rope}, load], "hinges": [hinge]}));
    let drop = series(&mut simulation, 4.0, |simulation| -2.5 - see(simulation, "load").center().y);
    assert_near(mean(&drop), 1_100.0 * G * 2.0 / (2e9 * 5e-4), 0.1);
}
