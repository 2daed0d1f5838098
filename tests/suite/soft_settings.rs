//! The effect of each of SoftBody2D's properties and methods.

use crate::art::*;
use crate::soft_bodies::{JOINT_TYPES, soft};
use crate::support::*;
use crumple::Simulation;
use glam::DVec2;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

/// A 1 m tile of about 16 regions.
fn tile(joint_type: &str, settings: Value, placement: Value) -> Value {
    soft(joint_type, with(json!({"vertex_interval": 25}), settings), placement)
}

fn baked(settings: Value) -> Seen {
    see(&open(adrift([tile("pin", settings, json!({}))])), "a")
}

fn regions(seen: &Seen) -> f64 {
    seen.0["softbody"]["regions"].as_f64().unwrap()
}

fn joints(seen: &Seen) -> usize {
    seen.0["beams"].as_array().unwrap().len()
}

/// Two 0.1 kg regions `r0` and `r1`, 0.5 m apart, one above the other. The upper one is pinned.
fn hanging_pair(joint_type: &str, settings: Value) -> Simulation {
    let shape =
        json!({"bake_scale": [0.5, 1], "vertex_interval": 50, "pattern_type": "rectangle", "wobble_damping": 0});
    let mut simulation = open(json!({"objects": [soft(joint_type, with(shape, settings), json!({}))]}));
    perform(&mut simulation, json!({"pin": {"point": [0, 0.25]}}));
    simulation
}

/// The stretch of that pair in m, once it has settled.
fn stretch(joint_type: &str, settings: Value) -> f64 {
    after(&mut hanging_pair(joint_type, with(json!({"linear_damp": 8}), settings)), 3.0).distance("r0", "r1") - 0.5
}

#[test]
fn region_settings_shape_the_lattice() {
    let grid = |settings: Value| baked(with(json!({"pattern_type": "rectangle", "joint_reach": 1}), settings));
    let plain = grid(json!({}));
    assert_eq!((regions(&plain), joints(&plain)), (16.0, 2 * 12 + 2 * 9));
    assert_near(plain.distance("r0", "r1"), 0.25, 1e-6);
    assert_eq!(regions(&grid(json!({"vertex_interval": 50}))), 4.0);
    assert_eq!(regions(&grid(json!({"bake_scale": [2, 0.5]}))), 16.0);
    assert_eq!(grid(json!({"bake_scale": [2, 0.5]})).size().round(), DVec2::new(2.0, 1.0));
    assert_near(grid(json!({"pixels_per_meter": 50})).number("area"), 4.0, 1e-6);
    assert_eq!(regions(&grid(json!({"polygon_offset": [12.5, 0]}))), 20.0);
    assert_eq!(regions(&grid(json!({"polygon_offset": [12.5, 0], "min_area": 0.6}))), 12.0);
    assert_eq!(joints(&grid(json!({"joint_reach": 3}))), 16 * 15 / 2);
    let hexagons = baked(json!({"texture": "block.png", "joint_reach": 1}));
    let middle = hexagons.node(hexagons.0["softbody"]["center_body"].as_str().unwrap());
    let offsets = hexagons.0["nodes"].as_object().unwrap().values().map(|node| vector(&node["position"]) - middle);
    let around: Vec<DVec2> = offsets.filter(|offset| (offset.length() - 0.25).abs() < 1e-6).collect();
    assert!(around.len() == 6 && around.iter().any(|offset| offset.x.abs() < 1e-6));
    assert_between(joints(&hexagons) as f64 / regions(&hexagons), 2.5, 3.0);
}

#[test]
fn outline_settings_change_the_area() {
    let area = |settings: Value| baked(settings).number("area");
    assert_near(area(json!({"margin_pixels": 10})), 1.44, 1e-3);
    assert_near(area(json!({"margin_pixels": -10})), 0.64, 1e-3);
    assert_near(area(json!({"exclude_texture": "spot.png"})), 1.0 - std::f64::consts::PI / 16.0, 0.01);
    let solid_pixels = (0..10_000)
        .filter(|at| DVec2::new(f64::from(at % 100) - 49.5, f64::from(at / 100) - 49.5).length() < 25.0)
        .count();
    let error = |epsilon: f64| {
        (area(json!({"texture": "spot.png", "texture_epsilon": epsilon})) * 1e4 - solid_pixels as f64).abs()
    };
    assert!(error(0.0) < 0.01 && error(3.0) > 1.0);

    let folder = Folder::new();
    RgbaImage::from_fn(255, 100, |x, _| Rgba([0, 0, 0, x as u8 + 1])).save(folder.path("fade.png")).unwrap();
    let faded = folder.scene(adrift([tile("pin", json!({"texture": "fade.png", "min_alpha": 0.6}), json!({}))]));
    assert_near(see(&Simulation::open(faded).unwrap(), "a").number("area"), 1.02, 1e-6);
}

#[test]
fn shapes_take_their_size_and_keep_clear_of_the_outline() {
    let widths = |settings: Value| -> Vec<f64> {
        baked(settings).0["softbody"]["shapes"]
            .as_object()
            .unwrap()
            .values()
            .map(|shape| shape["width"].as_f64().unwrap())
            .collect()
    };
    assert_near(greatest(&widths(json!({}))), 0.95 * 0.25, 1e-6);
    assert_near(greatest(&widths(json!({"radius": 10}))), 0.1, 1e-6);
    let outermost = |clearance: f64| {
        let seen =
            baked(json!({"pattern_type": "rectangle", "polygon_offset": [12.5, 0], "edge_clearance": clearance}));
        greatest(
            &seen.0["nodes"].as_object().unwrap().values().map(|node| vector(&node["position"]).x).collect::<Vec<_>>(),
        )
    };
    assert_near(outermost(0.0), 0.5 - 0.0625, 1e-6);
    assert_near(outermost(9.0), 0.5 - 0.09, 1e-6);

    let rolled = |shape: &str| {
        let single = tile(
            "pin",
            json!({"vertex_interval": 100, "pattern_type": "rectangle", "shape_type": shape, "wobble_damping": 0}),
            json!({"position": [0, 0.55]}),
        );
        after(&mut open(with(grounded([single]), json!({"terrain": slope(10.0)}))), 1.5)
    };
    // A region of 1 m has an inertia of 0.25 m² times its mass.
    let (disc, slope) = (rolled("Circle"), 10_f64.to_radians());
    let radius = disc.center().dot(DVec2::new(slope.sin(), slope.cos()));
    assert_near(disc.velocity().length(), 1.5 * G * slope.sin() / (1.0 + 0.25 / radius.powi(2)), 0.02);
    assert!(rolled("Rectangle").center().x < 0.2);
}

#[test]
fn a_joint_is_a_true_spring_that_reports_its_force() {
    for joint_type in ["pin", "spring"] {
        let seen = after(&mut hanging_pair(joint_type, json!({"beamSpring": 50, "beamDamp": 2})), 3.0);
        assert_near(seen.distance("r0", "r1") - 0.5, 0.1 * G / 50.0, 0.03);
        assert_near(seen.beam(0, "force"), 0.1 * G, 0.03);
    }
}

#[test]
fn softness_bias_and_stiffness_scale_a_joint() {
    let usual = stretch("spring", json!({"softness": 600}));
    assert_near(stretch("spring", json!({"softness": 1200})), 2.0 * usual, 0.05);
    assert_near(stretch("spring", json!({"softness": 600, "bias": 0.1})), 2.0 * usual, 0.05);
    assert_near(stretch("spring", json!({"softness": 600, "stiffness": 2.5})), 4.0 * usual, 0.05);
}

#[test]
fn spring_lengths_and_damping_act() {
    assert_near(stretch("spring", json!({"rest_length_ratio": 1.4})), 0.2, 0.02);
    assert_near(stretch("spring", json!({"beamSpring": 1, "length_ratio": 1.2})), 0.1, 0.03);
    let overshoot = |damping: f64| {
        let mut simulation = hanging_pair("spring", json!({"beamSpring": 10, "damping": damping}));
        greatest(&series(&mut simulation, 0.6, |simulation| see(simulation, "a").distance("r0", "r1") - 0.5))
            / (0.1 * G / 10.0)
    };
    assert_near(overshoot(0.0), 2.0, 0.03);
    assert_between(overshoot(2.0), 0.8, 1.02);
}

#[test]
fn jointed_bodies_collide_only_if_asked_to() {
    let squeezed = |disabled: bool| {
        0.5 + stretch("spring", json!({"rest_length_ratio": 0.5, "beamSpring": 100, "disable_collision": disabled}))
    };
    assert_near(squeezed(true), 0.26, 0.02);
    assert_near(squeezed(false), 0.475, 0.02);
}

#[test]
fn angular_limits_hold_a_pin_from_swinging() {
    let swing = |limits: Value| {
        let mut simulation =
            hanging_pair("pin", with(json!({"constant_force": [2, 0], "linear_damp": 6, "angular_damp": 6}), limits));
        let seen = after(&mut simulation, 2.5);
        greatest(&["r0", "r1"].map(|id| seen.0["softbody"]["shapes"][id]["rotation"].as_f64().unwrap()))
    };
    assert_near(swing(json!({})), (2.0 / (0.1 * G)).atan().to_degrees(), 0.05);
    assert_near(
        swing(json!({"angular_limit_enabled": true, "angular_limit_lower": -10, "angular_limit_upper": 10})),
        10.0,
        0.1,
    );
}

#[test]
fn yield_takes_a_set_from_squeeze_alone_up_to_its_limit() {
    let rest = |gravity_scale: f64, strain: f64| {
        let settings = json!({"beamSpring": 50, "beamDamp": 4, "gravity_scale": gravity_scale, "yield_strain": strain, "yield_limit": 0.2});
        after(&mut hanging_pair("spring", settings), 1.0).beam(0, "rest_length")
    };
    assert_near(rest(-3.0, 0.05), 0.4, 1e-3);
    assert_eq!([rest(3.0, 0.05), rest(-3.0, 0.2), rest(-3.0, 0.0)], [0.5; 3]);
}

#[test]
fn joints_break_by_distance_force_or_torque() {
    let breaks = |joint_type: &str, settings: Value| {
        let mut simulation = hanging_pair(joint_type, with(json!({"beamSpring": 9.81, "beamDamp": 2.2}), settings));
        after(&mut simulation, 1.5).damage().0 > 0
    };
    // It stretches to 1.2 times its length, under 0.981 N.
    for joint_type in ["pin", "spring"] {
        assert!(
            breaks(joint_type, json!({"break_distance_ratio": 1.18}))
                && !breaks(joint_type, json!({"break_distance_ratio": 1.22}))
        );
        assert!(breaks(joint_type, json!({"break_mode": "FORCE", "break_force": 0.95})));
        assert!(!breaks(joint_type, json!({"break_mode": "FORCE", "break_force": 1.2})));
        assert!(breaks(joint_type, json!({"beamStrength": 0.9})) && !breaks(joint_type, json!({"break_mode": "NONE"})));
    }
    // Held level by its limit, the pin bears the lower body's 1 N at 0.25 m.
    let sideways = |torque: f64| json!({"beamSpring": 500, "beamDamp": 14, "gravity_scale": 0, "constant_force": [1, 0], "angular_limit_enabled": true, "break_mode": "force", "break_torque": torque});
    assert!(breaks("pin", sideways(0.2)) && !breaks("pin", sideways(1.0)));
}

#[test]
fn smoothing_lets_a_joint_survive_a_spike() {
    let breaks = |smoothing: f64| {
        let mut simulation = hanging_pair(
            "spring",
            json!({"gravity_scale": 0, "break_mode": "force", "break_force": 10, "break_smoothing": smoothing}),
        );
        perform(&mut simulation, json!({"apply_impulse": {"object": "a", "impulse": [0, -0.4]}}));
        after(&mut simulation, 0.5).damage().0 > 0
    };
    assert!(breaks(0.0) && !breaks(0.99));
}

#[test]
fn tears_start_at_the_surface_and_are_capped_in_each_tick() {
    for joint_type in JOINT_TYPES {
        let spun = |settings: Value| {
            let tearing =
                json!({"texture": "block.png", "vertex_interval": 40, "break_distance_ratio": 1.05, "joint_reach": 1});
            let seen = after(&mut open(adrift([soft(joint_type, with(tearing, settings), json!({"spin": 900}))])), 0.4);
            assert_near(seen.number("area"), 9.0, 1e-6);
            seen.0["softbody"]["events"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|event| event["event"] == "joint_removed")
                .cloned()
                .collect::<Vec<_>>()
        };
        let most_at_once = |events: &[Value]| events.chunk_by(|a, b| a["at"] == b["at"]).map(<[_]>::len).max().unwrap();
        let even = spun(json!({"interior_strength": 1, "max_breaks_per_step": 1}));
        assert_eq!(most_at_once(&even), 1);
        let tough = spun(json!({"interior_strength": 100, "max_breaks_per_step": 5}));
        assert_between(most_at_once(&tough) as f64, 2.0, 5.0);
        let torn_within = |strength: f64| {
            let settings = json!({"texture": "block.png", "vertex_interval": 30, "break_distance_ratio": 1.05, "interior_strength": strength});
            let mut simulation = open(adrift([soft(joint_type, settings, json!({}))]));
            perform(
                &mut simulation,
                json!({"apply_impulse_at_point": {"object": "a", "impulse": [2, 0], "point": [0, 0], "falloff_radius": 0.3}}),
            );
            after(&mut simulation, 0.1).damage().0
        };
        assert_eq!([1.0, 10.0].map(|strength| torn_within(strength) > 0), [true, false], "{joint_type}");
    }
}

#[test]
fn the_beam_type_takes_beamngs_four_values() {
    let landed = |settings: Value| {
        after(
            &mut open(grounded([tile(
                "beam",
                with(json!({"beamSpring": 2000, "beamDamp": 1}), settings),
                json!({"position": [0, 2]}),
            )])),
            0.8,
        )
    };
    assert_eq!(landed(json!({})).damage(), (0, 0));
    assert!(landed(json!({"beamDeform": 10})).damage().1 > 0 && landed(json!({"beamStrength": 10})).damage().0 > 0);
    assert!(landed(json!({"beamDamp": 30})).number("kinetic_energy") < landed(json!({})).number("kinetic_energy"));
}

#[test]
fn body_settings_obey_newton() {
    for joint_type in JOINT_TYPES {
        let falling = |settings: Value| {
            after(&mut open(json!({"objects": [tile(joint_type, settings, json!({"velocity": [2, 0]}))]})), 0.5)
        };
        let seen = falling(json!({"mass": 0.5, "gravity_scale": -0.5, "constant_force": [3, 0]}));
        assert_near(seen.number("mass"), 0.5 * regions(&seen), 1e-6);
        assert_near(seen.velocity().x, 2.0 + 3.0 / 0.5 * 0.5, 0.005);
        assert_near(seen.velocity().y, 0.5 * G * 0.5, 0.005);
        assert_near(falling(json!({"linear_damp": 2})).velocity().x, 2.0 / 1.0_f64.exp(), 0.01);
        assert_near(falling(json!({"density": 30})).number("mass"), 30.0, 1e-4);

        let turning = |settings: Value, spin: f64| {
            after(
                &mut open(adrift([soft(
                    joint_type,
                    with(json!({"vertex_interval": 12}), settings),
                    json!({"spin": spin}),
                )])),
                0.5,
            )
        };
        let seen = turning(json!({"constant_torque": 0.01}), 0.0);
        assert_near(angular_momentum(&seen), 0.01 * regions(&seen) * 0.5, 0.06);
        assert_near(
            angular_momentum(&turning(json!({"angular_damp": 2}), 60.0)),
            angular_momentum(&turning(json!({}), 60.0)) / 1.0_f64.exp(),
            0.03,
        );
    }
}

/// Of 0.1 kg regions, about the origin.
fn angular_momentum(seen: &Seen) -> f64 {
    seen.0["nodes"]
        .as_object()
        .unwrap()
        .values()
        .map(|node| 0.1 * vector(&node["position"]).perp_dot(vector(&node["velocity"])))
        .sum()
}

#[test]
fn it_sleeps_unless_told_not_to_and_wobble_damping_calms_it() {
    for joint_type in JOINT_TYPES {
        let resting = |settings: Value, seconds| {
            after(&mut open(grounded([tile(joint_type, settings, json!({"position": [0, 0.52]}))])), seconds)
        };
        assert!(resting(json!({"wobble_damping": 20}), 6.0).is_asleep(), "{joint_type}");
        assert!(!resting(json!({"wobble_damping": 20, "can_sleep": false}), 6.0).is_asleep());
        let ringing = |rate: f64| {
            let mut simulation = open(adrift([tile(
                joint_type,
                json!({"wobble_damping": rate, "damping": 0, "softness": 2000}),
                json!({}),
            )]));
            perform(
                &mut simulation,
                json!({"apply_impulse_at_point": {"object": "a", "impulse": [0.1, 0], "point": [0.5, 0], "falloff_radius": 0.4}}),
            );
            perform(
                &mut simulation,
                json!({"apply_impulse_at_point": {"object": "a", "impulse": [-0.1, 0], "point": [-0.5, 0], "falloff_radius": 0.4}}),
            );
            let energies = series(&mut simulation, 0.6, |simulation| see(simulation, "a").number("kinetic_energy"));
            mean(&energies[100..])
        };
        assert!(ringing(8.0) < ringing(0.0) / 3.0, "{joint_type}");
    }
}

#[test]
fn layers_masks_and_exclusions_choose_what_it_touches() {
    for joint_type in JOINT_TYPES {
        let shelves = [
            json!({"name": "shelf", "box": {"size": [3, 1], "fixed": true}, "position": [0, 0.5]}),
            json!({"name": "shelf", "jbeam": truss(5, 3, json!({"fixed": true}), json!({})), "position": [-1, 0]}),
            with(
                tile(joint_type, json!({"bake_scale": [2, 1], "total_mass": 50}), json!({"position": [0, 0.51]})),
                json!({"name": "shelf"}),
            ),
        ];
        for (index, shelf) in shelves.into_iter().enumerate() {
            let level = |settings: Value| {
                let seen = after(
                    &mut open(grounded([shelf.clone(), tile(joint_type, settings, json!({"position": [0, 1.55]}))])),
                    0.9,
                );
                seen.center().y.floor().max(-1.0)
            };
            assert_eq!(level(json!({})), 1.0);
            assert_eq!(level(json!({"exclude_array": ["shelf"]})), 0.0, "{joint_type} {index}");
            assert_eq!(level(json!({"collision_mask": 2})), -1.0);
            assert_eq!(level(json!({"collision_layer": 2})), if index == 2 { 0.0 } else { 1.0 });
        }
    }
}

#[test]
fn the_physics_material_sets_friction_and_bounce() {
    for joint_type in JOINT_TYPES {
        let sliding = tile(
            joint_type,
            json!({"physics_material_override": {"friction": 0.2}}),
            json!({"position": [0, 0.5], "velocity": [4, 0]}),
        );
        assert_near(after(&mut open(grounded([sliding])), 1.0).velocity().x, 4.0 - 0.2 * G, 0.06);
    }
    let rebound = |bounce: f64| {
        let single = json!({"vertex_interval": 100, "pattern_type": "rectangle", "physics_material_override": {"bounce": bounce}});
        let mut simulation = open(grounded([tile("pin", single, json!({"position": [0, 0.6], "velocity": [0, -5]}))]));
        after(&mut simulation, 0.05).velocity().y
    };
    assert!(rebound(0.8) > 3.0 && rebound(0.0) < 0.5, "{} {}", rebound(0.8), rebound(0.0));
}

#[test]
fn impulses_and_forces_give_their_momentum() {
    for joint_type in JOINT_TYPES {
        let pushed = |action: Value| {
            let mut simulation = open(adrift([soft(joint_type, json!({"vertex_interval": 12}), json!({}))]));
            perform(&mut simulation, action);
            after(&mut simulation, 0.2)
        };
        let seen = pushed(json!({"apply_impulse": {"object": "a", "impulse": [0.2, 0], "position": [0, 0.1]}}));
        assert_near(seen.velocity().x, 2.0, 1e-3);
        assert_near(angular_momentum(&seen), -0.02 * regions(&seen), 0.1);
        assert_near(
            pushed(json!({"apply_force": {"object": "a", "force": [0, 1], "seconds": 0.1}})).velocity().y,
            1.0,
            1e-3,
        );
        let seen = pushed(
            json!({"apply_impulse_at_point": {"object": "a", "impulse": [0, 0.1], "point": [0.5, 0], "falloff_radius": 0.5}}),
        );
        // A cone over half a disc holds a third of it.
        assert_near(seen.velocity().y, std::f64::consts::PI * 0.25 / 6.0, 0.15);
        assert_near(angular_momentum(&seen), 0.5 * seen.velocity().y * seen.number("mass"), 0.08);
    }
}

#[test]
fn the_centre_and_a_removed_joint_are_reported() {
    let mut simulation = open(adrift([tile(
        "pin",
        json!({"vertex_interval": 34, "pattern_type": "rectangle"}),
        json!({"position": [5, 1]}),
    )]));
    let seen = see(&simulation, "a");
    assert!(vector(&seen.0["softbody"]["bones_center"]).distance(DVec2::new(5.0, 1.0)) < 1e-6);
    assert!(seen.node(seen.0["softbody"]["center_body"].as_str().unwrap()).distance(DVec2::new(5.0, 1.0)) < 1e-6);
    perform(&mut simulation, json!({"remove_joint": {"object": "a", "between": ["r1", "r0"]}}));
    assert_eq!(
        see(&simulation, "a").0["softbody"]["events"][1],
        json!({"at": 0.0, "event": "joint_removed", "bodies": ["r0", "r1"]})
    );
}

#[test]
fn the_preview_the_debug_views_and_skin_smoothing_show() {
    let image =
        |settings: Value| drawn(adrift([soft("pin", with(json!({"texture": "block.png"}), settings), json!({}))]), 0.0);
    let count = |image: image::RgbImage, color: [u8; 3]| image.pixels().filter(|pixel| pixel.0 == color).count();
    assert!(count(image(json!({"debug_draw": 1})), [0x2F, 0x7B, 0xFF]) > 5_000);
    assert!(count(image(json!({"debug_draw": 2})), [0x3D, 0xDC, 0x6B]) > 1_000);
    assert!(difference(&image(json!({"draw_regions": true})), &image(json!({}))) > 100_000);
    let preview = json!({"objects": [tile("beam", json!({"draw_regions": true}), json!({}))]});
    assert!(after(&mut open(preview), 0.5).center().length() < 0.02);

    let bent = |smoothing: f64| {
        let body = soft(
            "pin",
            json!({"texture": "block.png", "vertex_interval": 60, "softness": 3000, "skin_smoothing": smoothing}),
            json!({}),
        );
        let poke = json!({"at": 0, "apply_impulse_at_point": {"object": "a", "impulse": [2, 0], "point": [-1.5, 0], "falloff_radius": 0.8}});
        drawn(with(adrift([body]), json!({"script": [poke]})), 0.04)
    };
    assert!(difference(&bent(0.0), &bent(1.0)) > 100);
}

#[test]
fn settings_that_cannot_act_are_reported() {
    for (settings, expected) in [
        (json!({"stiffness": 3}), "`stiffness` is ignored"),
        (json!({"break_force": 3}), "`break_mode` is not"),
        (json!({"rigidbody_scene": "a.tscn"}), "only Godot"),
        (json!({"softnes": 3}), "did you mean `softness`"),
        (json!({"exclude_array": ["b"]}), "no object `b`"),
        (json!({"break_distance_ratio": 0.5}), "above 1"),
        (json!({"mass": -1}), "above zero"),
        (json!({"joint_reach": 0}), "from 1 to 5"),
        (json!({"margin_pixels": -60}), "shrinks it to nothing"),
        (json!({"max_regions": 3}), "an interval of"),
    ] {
        let message = complaints(adrift([tile("pin", settings, json!({}))]));
        assert!(message.contains(expected), "{message}");
    }
}
