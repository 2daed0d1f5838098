//! Structures against terrain, each other and rigid bodies.

use crate::support::*;
use crumple::Simulation;
use glam::DVec2;
use serde_json::{Value, json};

fn on_slope(degrees: f64, node: Value) -> Simulation {
    let part = truss(5, 2, node, json!({"beamDamp": 3_000}));
    start(json!({"terrain": slope(degrees), "objects": [{"name": "a", "jbeam": part, "rotation": -degrees}]}))
}

#[test]
fn static_friction_holds_and_sliding_friction_brakes() {
    let friction = json!({"frictionCoef": 0.6, "slidingFrictionCoef": 0.3});
    let mut holding = on_slope(22.0, friction.clone());
    holding.advance(1.0);
    let before = see(&holding, "a").center();
    holding.advance(5.0);
    assert!(see(&holding, "a").center().distance(before) < 1e-3);

    // The same slope, which sliding friction alone cannot hold.
    let down = DVec2::from_angle(-22_f64.to_radians());
    holding.perform(&json!({"push": {"object": "a", "velocity": down}}).to_string()).unwrap();
    holding.advance(2.0);
    assert_near(see(&holding, "a").velocity().length(), 1.0 + 2.0 * G * (-down.y - 0.3 * down.x), 0.02);

    let mut steep = on_slope(35.0, friction);
    let speeds = series(&mut steep, 3.0, |simulation| see(simulation, "a").velocity().length());
    assert_near(
        speeds[749] - speeds[249],
        2.0 * G * (35_f64.to_radians().sin() - 0.3 * 35_f64.to_radians().cos()),
        0.02,
    );
}

#[test]
fn friction_is_the_product_of_both_surfaces_on_any_floor() {
    let slab =
        json!({"name": "floor", "box": {"size": [40, 1], "friction": 0.5, "fixed": true}, "position": [15, -0.504]});
    let deck = json!({"name": "floor", "jbeam": truss(40, 2, json!({"fixed": true, "frictionCoef": 0.5}), json!({})), "position": [-2, -0.504]});
    let two_grounds =
        json!([{"points": [[-5, 0], [3, 0]], "friction": 0.5}, {"points": [[3, 0], [4, 0], [50, 0]], "friction": 0.5}]);
    for (terrain, floor) in [(two_grounds, None), (json!([]), Some(slab)), (json!([]), Some(deck))] {
        let sled =
            json!({"name": "a", "jbeam": truss(5, 2, json!({"frictionCoef": 0.6}), json!({})), "velocity": [6, 0]});
        let objects: Vec<Value> = [sled].into_iter().chain(floor).collect();
        let mut simulation = start(json!({"terrain": terrain, "objects": objects}));
        simulation.advance(3.0);
        assert_near(see(&simulation, "a").min().x, 36.0 / (2.0 * 0.3 * G), 0.02);
    }
}

/// Kinetic energy, plus what the springs of stiffness 4.3e6 N/m hold.
fn energy(simulation: &Simulation) -> f64 {
    let of = |name| {
        let seen = see(simulation, name);
        let stored = |beam: &Value| {
            let [a, b] = [0, 1].map(|end| seen.node(beam["nodes"][end].as_str().unwrap()));
            4.3e6 / 2.0 * (a.distance(b) - beam["rest_length"].as_f64().unwrap()).powi(2)
        };
        seen.number("kinetic_energy")
            + seen.0["beams"].as_array().unwrap().iter().filter(|beam| beam["broken"] == false).map(stored).sum::<f64>()
    };
    of("a") + of("b")
}

fn targets() -> [Value; 4] {
    [
        json!({"name": "b", "jbeam": block(3, 3), "position": [3.0, 0.0]}),
        json!({"name": "b", "box": {"size": [1, 1], "mass": 25}, "position": [3.5, 0.5]}),
        json!({"name": "b", "box": {"size": [1, 3], "mass": 2_000}, "position": [3.5, 0.5]}),
        json!({"name": "b", "circle": {"radius": 0.2, "mass": 60}, "position": [3.5, 0.3]}),
    ]
}

#[test]
fn collisions_keep_momentum_and_never_gain_energy() {
    let mut random = fastrand::Rng::with_seed(1);
    for target in targets() {
        for round in 0..8 {
            let mut objects = [json!({"name": "a", "jbeam": block(4, 3)}), target.clone()];
            if round > 1 {
                objects[0]["position"] = json!([0.0, random.f64() * 0.4 - 0.3]);
                objects[1]["rotation"] = json!(random.f64() * 40.0 - 20.0);
            }
            // Each side takes its turn at being the one that moves.
            let speed = 4.0 + 26.0 * random.f64();
            objects[round % 2]["velocity"] = json!([if round % 2 == 0 { speed } else { -speed }, 0.0]);
            let mut simulation = start(json!({"gravity": [0, 0], "objects": objects}));
            let momentum = |simulation: &Simulation| {
                ["a", "b"]
                    .map(|name| see(simulation, name))
                    .iter()
                    .map(|seen| seen.velocity() * seen.number("mass"))
                    .sum::<DVec2>()
            };
            let (momentum_before, energy_before) = (momentum(&simulation), energy(&simulation));
            let energies = series(&mut simulation, 0.8, energy);
            assert!(see(&simulation, ["b", "a"][round % 2]).velocity().length() > 0.01, "they must meet: {objects:?}");
            assert!(momentum(&simulation).distance(momentum_before) < momentum_before.length() * 0.001, "{objects:?}");
            assert!(
                greatest(&energies) <= energy_before * 1.0001,
                "{} from {energy_before}: {objects:?}",
                greatest(&energies)
            );
        }
    }
}

#[test]
fn a_heavy_truss_rests_on_light_crates() {
    for (mass, sleep) in [(25.0, true), (25.0, false), (1.0, false), (0.1, false)] {
        let crate_at =
            |name: &str, x: f64| json!({"name": name, "box": {"size": [1, 1], "mass": mass}, "position": [x, 0.5]});
        let truss = json!({"name": "truss", "jbeam": block(12, 4), "position": [0, 1.01]});
        let mut simulation = start(
            json!({"sleep": sleep, "terrain": flat_ground(), "objects": [truss, crate_at("left", 0.8), crate_at("right", 4.7)]}),
        );
        simulation.advance(5.0);
        assert_eq!(see(&simulation, "truss").number("mass"), 1_200.0);
        for name in ["truss", "left", "right"] {
            assert!(
                greatest(&series(&mut simulation, 0.5, |simulation| see(simulation, name).velocity().length())) < 0.01,
                "{name} on {mass} kg"
            );
        }
        assert_between(see(&simulation, "truss").min().y, 0.99, 1.01);
        assert_between(see(&simulation, "left").center().x, 0.79, 0.81);
        assert_eq!(see(&simulation, "left").is_asleep(), sleep);
    }
}

#[test]
fn a_truss_carries_the_weight_of_a_rigid_body() {
    let part = json!({
        "nodes": [["id", "posX", "posY"], ["l", -1, 0], ["r", 1, 0], {"fixed": true, "collision": false}, ["tl", -1, 3], ["tr", 1, 3]],
        "beams": [["id1:", "id2:"], {"beamSpring": 1e5, "beamDamp": 5_000}, ["tl", "l"], ["tr", "r"], ["l", "r"]],
    });
    let objects = json!([{"name": "swing", "jbeam": part}, {"name": "load", "box": {"size": [1, 0.5], "mass": 400}, "position": [0, 0.3]}]);
    let mut simulation = start(json!({"objects": objects}));
    simulation.advance(6.0);
    assert_near(see(&simulation, "swing").beam(0, "force"), 225.0 * G, 0.01);
    assert!(see(&simulation, "load").is_asleep());
    simulation.perform(r#"{"delete": {"object": "swing"}}"#).unwrap();
    simulation.advance(1.0);
    assert_near(see(&simulation, "load").velocity().y, -G, 0.01);
}

#[test]
fn six_trusses_stack_flush_or_staggered() {
    for (columns, rows, stagger, gap) in [(17, 4, 0.0, 0.02), (7, 2, 0.13, 0.05), (3, 2, 0.0, 0.0), (2, 2, 0.0, 0.01)] {
        let height = f64::from(rows - 1) * 0.5;
        let layer = |level: i32| json!({"name": format!("t{level}"), "jbeam": block(columns, rows), "position": [stagger * f64::from(level % 2), (height + gap) * f64::from(level)]});
        let mut simulation = start(json!({"terrain": flat_ground(), "objects": (0..6).map(layer).collect::<Vec<_>>()}));
        simulation.advance(10.0);
        let top = see(&simulation, "t5");
        assert_between(top.min().y, 5.0 * height - 0.02, 5.0 * height + 0.03);
        assert_between(top.min().x, stagger - 0.05, stagger + 0.05);
        assert!(top.velocity().length() < 0.01 && top.damage() == (0, 0), "{columns} x {rows}: {}", top.velocity());
    }
}

#[test]
fn a_spike_does_not_pass_between_two_nodes() {
    let rock = json!([{"points": [[-9, -3], [0.7, -3], [0.75, 0], [0.8, -3], [9, -3]]}]);
    let corner = json!({"name": "spike", "box": {"size": [0.2, 0.2], "fixed": true}, "position": [0.75, -0.1414], "rotation": 45});
    let nodes = json!([["id", "posX", "posY"], {"fixed": true}, ["tip", 0.75, 0], ["l", 0.7, -3], ["r", 0.8, -3]]);
    let needle =
        json!({"name": "spike", "jbeam": {"nodes": nodes, "beams": [["id1:", "id2:"], ["tip", "l"], ["tip", "r"]]}});
    for (terrain, spike) in [(rock, None), (json!([]), Some(corner)), (json!([]), Some(needle))] {
        let objects: Vec<Value> =
            [json!({"name": "a", "jbeam": block(4, 2), "position": [0, 1]})].into_iter().chain(spike).collect();
        let mut simulation = start(json!({"terrain": terrain, "objects": objects}));
        let heights = series(&mut simulation, 1.2, |simulation| {
            see(simulation, "a").node("1_0").midpoint(see(simulation, "a").node("2_0")).y
        });
        assert_between(least(&heights), -0.005, 0.02);
    }
}

#[test]
fn nothing_tunnels_at_a_hundred_metres_a_second() {
    let tough = json!({"beamSpring": 2e7, "beamDamp": 2_000, "beamDeform": "FLT_MAX"});
    let bullets = [
        json!({"name": "a", "jbeam": truss(3, 3, json!({"nodeWeight": 2}), tough)}),
        json!({"name": "a", "jbeam": block(3, 3)}),
        json!({"name": "a", "jbeam": {"nodes": [["id", "posX", "posY"], ["n", 0, 0]]}}),
        json!({"name": "a", "box": {"size": [0.2, 0.2], "mass": 5}}),
        json!({"name": "a", "circle": {"radius": 0.05, "mass": 1}}),
    ];
    let wire = |node: Value| json!({"nodes": [["id", "posX", "posY"], node, ["low", 0, -30], ["high", 0, 30]], "beams": [["id1:", "id2:"], ["low", "high"]]});
    let walls = [
        json!({"name": "b", "jbeam": wire(json!({"fixed": true})), "position": [5, 0]}),
        json!({"name": "b", "jbeam": wire(json!({"nodeWeight": 1e7})), "position": [5, 0]}),
        json!({"name": "b", "box": {"size": [0.02, 60], "fixed": true}, "position": [5, 0]}),
        json!({"name": "b", "box": {"size": [0.02, 60], "mass": 1e7}, "position": [5, 0]}),
    ];
    let cliff = json!([{"points": [[-9, -30], [5, -30], [5, 30], [5.02, 30], [5.02, -30], [9, -30]]}]);
    let mut random = fastrand::Rng::with_seed(2);
    for mut bullet in bullets {
        for wall in walls.iter().map(Some).chain([None]) {
            for round in 0..4 {
                bullet["position"] = json!([random.f64(), random.f64()]);
                bullet["rotation"] = json!(random.f64() * 30.0 * f64::from(round));
                bullet["velocity"] = json!([100, 0]);
                let objects: Vec<&Value> = [&bullet].into_iter().chain(wall).collect();
                let terrain = if wall.is_none() { cliff.clone() } else { json!([]) };
                let mut simulation = start(json!({"gravity": [0, 0], "terrain": terrain, "objects": objects}));
                simulation.advance(0.2);
                assert!(
                    see(&simulation, "a").max().x < 5.05,
                    "{} through {wall:?}: {}",
                    bullet["rotation"],
                    see(&simulation, "a").0
                );
            }
        }
    }
}

#[test]
fn a_crate_that_is_rammed_is_not_driven_through_the_wall_behind_it() {
    let objects = json!([{"name": "a", "jbeam": block(4, 3), "velocity": [100, 0]}, {"name": "b", "box": {"size": [0.5, 0.5]}, "position": [4.6, 0.5]}]);
    let mut simulation = start(
        json!({"gravity": [0, 0], "terrain": [{"points": [[-50, -9], [5, -9], [5, 9], [9, 9]]}], "objects": objects}),
    );
    assert!(greatest(&series(&mut simulation, 0.3, |simulation| see(simulation, "b").max().x)) < 5.05);
}

#[test]
fn things_that_have_crashed_can_be_pulled_apart() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..10 {
        let soft = truss(7, 3, json!({}), json!({"beamDeform": 15_000, "beamStrength": 60_000}));
        let speed = 10.0 + 20.0 * random.f64();
        let a = json!({"name": "a", "jbeam": soft, "velocity": [speed, 0.0]});
        let b = json!({"name": "b", "jbeam": soft, "position": [4.0, random.f64() * 0.5], "velocity": [-speed, 0.0]});
        let mut simulation = start(json!({"terrain": flat_ground(), "objects": [a, b]}));
        simulation.advance(2.0);
        assert!(see(&simulation, "a").damage().1 > 0);
        let [tail_a, tail_b] = [("a", "0_1"), ("b", "6_1")].map(|(name, node)| see(&simulation, name).node(node));
        assert!(tail_a.x < tail_b.x);
        simulation.perform(&json!({"grab": {"point": tail_a}}).to_string()).unwrap();
        for step in 1..=200 {
            simulation
                .perform(&json!({"drag": {"to": tail_a - DVec2::X * 0.05 * f64::from(step)}}).to_string())
                .unwrap();
            simulation.advance(0.02);
        }
        assert!(see(&simulation, "a").node("0_1").x < tail_a.x - 9.0);
        assert!(
            see(&simulation, "b").node("6_1").x > tail_b.x - 1.0,
            "one was dragged along by the other at {speed} m/s"
        );
    }
}

#[test]
fn a_structure_meets_itself_only_where_self_collision_is_set() {
    let height_of_weight = |node: Value| {
        let nodes = json!([["id", "posX", "posY"], ["l", -1, 0, {"fixed": true}], ["r", 1, 0, {"fixed": true}], node, ["weight", 0, 1]]);
        let mut simulation = start(
            json!({"objects": [{"name": "a", "jbeam": {"nodes": nodes, "beams": [["id1:", "id2:"], ["l", "r"]]}}]}),
        );
        simulation.advance(1.5);
        see(&simulation, "a").node("weight").y
    };
    assert_between(height_of_weight(json!({"selfCollision": true})), 0.0, 0.01);
    assert!(height_of_weight(json!({})) < -5.0);
    assert!(height_of_weight(json!({"selfCollision": true, "collision": false})) < -5.0);
}

#[test]
fn collision_flags_let_nodes_and_beams_through() {
    let falls = |node: Value| {
        let mut simulation =
            start(json!({"terrain": flat_ground(), "objects": [{"name": "a", "jbeam": truss(2, 2, node, json!({}))}]}));
        simulation.advance(1.0);
        see(&simulation, "a").max().y < -1.0
    };
    assert_eq!(
        [json!({}), json!({"collision": false}), json!({"staticCollision": false})].map(falls),
        [false, true, true]
    );

    let shelf = truss(4, 2, json!({"fixed": true}), json!({"surface": false}));
    let mut simulation = start(
        json!({"objects": [{"name": "shelf", "jbeam": shelf}, {"name": "ball", "circle": {"radius": 0.1}, "position": [0.75, 1]}]}),
    );
    simulation.advance(1.0);
    assert!(see(&simulation, "ball").center().y < -1.0);
}

#[test]
fn the_outline_is_renewed_when_a_beam_breaks() {
    let objects = json!([{"name": "a", "jbeam": truss(4, 3, json!({"fixed": true}), json!({}))}, {"name": "ball", "circle": {"radius": 0.05}, "position": [0.75, 1.2]}]);
    let mut simulation = start(json!({"objects": objects}));
    simulation.advance(3.0);
    assert_near(see(&simulation, "ball").center().y, 1.054, 0.002);
    simulation.perform(r#"{"break": {"point": [0.75, 1.0]}}"#).unwrap();
    simulation.advance(3.0);
    // It now lies in the V of the two diagonals.
    assert_near(see(&simulation, "ball").center().y, 0.75 + 0.054 * 2_f64.sqrt(), 0.005);
}

#[test]
fn what_is_spawned_in_the_ground_or_in_another_does_not_explode() {
    let at = |name: &str, x: f64, y: f64| json!({"name": name, "jbeam": block(4, 3), "position": [x, y]});
    let objects = json!([at("buried", -9.0, -0.4), at("a", 0.0, 0.0), at("b", 0.0, 0.0), at("c", 0.3, 0.2), {"name": "d", "box": {"size": [1, 1]}, "position": [1, 0.6]}]);
    let mut simulation = start(json!({"terrain": flat_ground(), "objects": objects}));
    let fastest = |simulation: &Simulation| {
        greatest(&["buried", "a", "b", "c", "d"].map(|name| see(simulation, name).velocity().length()))
    };
    assert!(greatest(&series(&mut simulation, 3.0, fastest)) < 3.0);
    assert_between(see(&simulation, "buried").min().y, -0.005, 0.005);
}

#[test]
fn a_structure_behaves_the_same_five_kilometres_out() {
    let outcome = |x: f64| {
        let part = truss(6, 3, json!({}), json!({"beamSpring": 8e6, "beamDeform": 20_000}));
        let terrain = json!([{"points": [[x - 50.0, 0.0], [x + 50.0, 0.0]]}]);
        let mut simulation = start(
            json!({"terrain": terrain, "objects": [{"name": "a", "jbeam": part, "position": [x, 3.0], "rotation": 20, "velocity": [3, 0]}]}),
        );
        simulation.advance(1.5);
        let seen = see(&simulation, "a");
        (seen.node("5_2") - DVec2::X * x, seen.damage())
    };
    let (near, far) = (outcome(0.0), outcome(5_000.0));
    assert!(near.1.1 > 0 && near.1 == far.1 && near.0.distance(far.0) < 1e-3, "{near:?} against {far:?}");
}

#[test]
fn a_resting_structure_sleeps_and_wakes_on_touch() {
    for mut visitor in targets() {
        let mut simulation = start(
            json!({"terrain": flat_ground(), "objects": [{"name": "a", "jbeam": truss(3, 2, json!({"nodeWeight": 5, "frictionCoef": 0.1}), json!({}))}]}),
        );
        simulation.advance(3.0);
        assert!(see(&simulation, "a").is_asleep());
        visitor["velocity"] = json!([-14, 0]);
        if visitor["jbeam"].is_object() {
            visitor["jbeam"] = json!(shipped("jbeam/cage.jbeam"));
        }
        visitor["position"][1] = json!(visitor["box"]["size"][1].as_f64().map_or(0.3, |height| height / 2.0));
        simulation.perform(&json!({"spawn": visitor}).to_string()).unwrap();
        assert!(see(&simulation, "a").is_asleep());
        simulation.advance(0.6);
        assert!(see(&simulation, "a").center().x < 0.0, "{visitor}");
    }
}

#[test]
fn a_rigid_body_that_starts_in_the_ground_comes_out_on_top() {
    for y in [0.0, -0.2, -3.0] {
        let objects = json!([{"name": "a", "box": {"size": [1, 1]}, "position": [0.0, y]}]);
        let mut simulation = start(json!({"terrain": flat_ground(), "objects": objects}));
        simulation.advance(1.0);
        assert_near(see(&simulation, "a").center().y, 0.5, 0.01);
    }
}

#[test]
fn a_ball_rolls_down_the_gentlest_slope_without_falling_asleep() {
    let ball = json!({"name": "a", "circle": {"radius": 0.5}, "position": [0, 0.5]});
    let mut simulation = start(json!({"terrain": slope(0.5), "objects": [ball]}));
    simulation.advance(10.0);
    assert_near(see(&simulation, "a").center().x, G * 0.5_f64.to_radians().sin() / 1.5 * 50.0, 0.02);
}

#[test]
fn a_heavy_box_does_not_sink_into_a_light_one() {
    let level = |name: &str, mass: f64, y: f64| json!({"name": name, "box": {"size": [1, 1], "mass": mass}, "position": [0.0, y]});
    let mut simulation =
        start(json!({"terrain": flat_ground(), "objects": [level("a", 5.0, 0.5), level("b", 1_000.0, 1.5)]}));
    simulation.advance(3.0);
    assert_near(see(&simulation, "b").center().y, 1.5, 0.01);
}

#[test]
fn a_barely_damped_truss_does_not_buzz_down_a_slope_that_can_hold_it() {
    let part = truss(5, 3, json!({"frictionCoef": 0.45}), json!({"beamSpring": 8e6, "beamDamp": 125}));
    let mut simulation = start(
        json!({"terrain": slope(20.0), "objects": [{"name": "a", "jbeam": part, "position": [0, 0.002], "rotation": -20}]}),
    );
    simulation.advance(8.0);
    assert!(see(&simulation, "a").is_asleep() && see(&simulation, "a").min().x < 0.05);
}

#[test]
fn a_body_that_is_jammed_between_fixed_ones_stays_finite() {
    let slab = |x: f64| json!({"box": {"size": [1, 3], "fixed": true}, "position": [x, 0.0]});
    let objects = json!([slab(-0.95), slab(0.95), {"name": "a", "box": {"size": [1, 1]}}, {"name": "b", "jbeam": block(2, 2), "position": [-0.25, 0.51]}]);
    let mut simulation = start(json!({"sleep": false, "objects": objects}));
    simulation.advance(10.0);
    assert!(see(&simulation, "a").center().x.abs() < 0.1);
}

#[test]
fn the_tip_of_a_whirling_bar_hits_what_is_in_its_way() {
    let small = [
        json!({"box": {"size": [0.1, 0.1], "mass": 1}}),
        json!({"circle": {"radius": 0.05, "mass": 1}}),
        json!({"jbeam": {"nodes": [["id", "posX", "posY"], ["n", 0, 0]]}}),
    ];
    for (target, degrees) in small.iter().flat_map(|target| [40.0, 55.0, 70.0, 85.0].map(|degrees| (target, degrees))) {
        // Its tip moves at 100 m/s.
        let bar = json!({"name": "bar", "box": {"size": [3, 0.05], "mass": 500}, "spin": 3_820});
        let target =
            with(target.clone(), json!({"name": "a", "position": DVec2::from_angle(f64::to_radians(degrees)) * 1.35}));
        let mut simulation = start(json!({"gravity": [0, 0], "objects": [bar, target]}));
        simulation.advance(0.04);
        assert!(see(&simulation, "a").velocity().length() > 50.0, "{target}");
    }
}

#[test]
fn a_huge_acceleration_is_not_taken_for_a_burst() {
    let mut simulation =
        start(json!({"gravity": [0, -5_000], "objects": [{"name": "crate", "box": {"size": [1, 1]}}]}));
    simulation.advance(10.0 * TICK);
    assert_near(see(&simulation, "crate").velocity().y, -5_000.0 * 10.0 * TICK, 1e-4);
    assert_near(see(&simulation, "crate").center().y, -2_500.0 * (10.0 * TICK).powi(2), 0.03);
}
