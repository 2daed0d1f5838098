//! The effect of each setting of the cutter and of the fragment manager.

use crate::art::*;
use crate::shattering::*;
use crate::support::*;
use crumple::Simulation;
use glam::DVec2;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

/// It covers the right half of the tile.
fn right_half() -> Value {
    json!({"rectangle": {"center": [0.5, 0], "size": [1, 2]}})
}

/// The right half as strips of 0.1 and 0.4 m², and the left half whole.
fn strips(settings: Value) -> Value {
    shatter(right_half(), with(json!({"voronoi_seeds": [[0.05, 0], [0.15, 0]]}), settings))
}

/// Those three, from the smallest.
fn by_size(simulation: &Simulation) -> [Seen; 3] {
    let mut pieces = fragments(simulation);
    pieces.sort_by(|a, b| a.number("area").total_cmp(&b.number("area")));
    pieces.try_into().unwrap()
}

fn impulses(settings: Value) -> [DVec2; 3] {
    by_size(&tile_after(strips(settings))).map(|piece| piece.velocity() * piece.number("mass"))
}

#[test]
fn seeds_crowd_toward_the_chosen_centre_by_their_power() {
    let crowding = |mode: &str, power: f64, at: DVec2| {
        let settings = json!({"voronoi_seed_count": 200, "voronoi_seed_density_mode": mode, "voronoi_seed_density_power": power, "voronoi_seed_center_node": [-0.3, 0.3]});
        let pieces = fragments(&tile_after(shatter(circle([0.3, -0.3], 2.0), settings)));
        pieces.iter().filter(|piece| piece.center().distance(at) < 0.15).count()
    };
    for (mode, center) in
        [("TowardMaskCenter", [0.3, -0.3]), ("TowardSpriteCenter", [0.0, 0.0]), ("TowardNodeCenter", [-0.3, 0.3])]
    {
        let [even, some, most] =
            [("Uniform", 2.0), (mode, 2.0), (mode, 3.0)].map(|(mode, power)| crowding(mode, power, center.into()));
        assert!(even < 25 && some > 2 * even && most > some, "{mode}: {even} {some} {most}");
    }
}

#[test]
fn impulses_follow_strength_direction_and_area() {
    let near = |found: [DVec2; 3], expected: [[f64; 2]; 3]| {
        assert!(
            found.iter().zip(expected).all(|(found, expected)| found.distance(expected.into()) < 1e-3),
            "{found:?}"
        );
    };
    let defaults = json!({"inside_force_base_strength": 10, "outside_force_base_strength": 6});
    let given = |settings: Value| impulses(with(defaults.clone(), settings));
    let untold = json!({"shatter": {"mask": right_half(), "voronoi_seeds": [[0.05, 0], [0.15, 0]]}});
    near(
        by_size(&tile_after(untold)).map(|piece| piece.velocity() * piece.number("mass")),
        [[10.0 * 0.4_f64.sqrt(), 0.0], [10.0 * 1.6_f64.sqrt(), 0.0], [0.0, 6.0]],
    );
    near(given(json!({"impulse_area_exponent": 1})), [[4.0, 0.0], [16.0, 0.0], [0.0, 6.0]]);
    near(
        given(json!({"impulse_area_exponent": 1, "area_ratio_min": 0.5, "area_ratio_max": 1.2})),
        [[5.0, 0.0], [12.0, 0.0], [0.0, 6.0]],
    );
    let unscaled = |settings: Value| given(with(json!({"use_area_scaling_for_impulse": false}), settings));
    near(
        unscaled(json!({"inside": {"fixed_vector": [0, -7], "base_strength": 2}})),
        [[0.0, -2.0], [0.0, -2.0], [0.0, 6.0]],
    );
    let explosion = json!({"direction_mode": "ExplosionFromPoint", "explosion_center": [0.2, 0]});
    near(unscaled(json!({"inside": explosion, "outside": explosion})), [[-10.0, 0.0], [10.0, 0.0], [-6.0, 0.0]]);
    let jittered = unscaled(json!({"inside_force_strength_jitter_ratio": 0.3}));
    assert!(
        jittered[..2]
            .iter()
            .all(|impulse| (7.0..13.0).contains(&impulse.x) && (impulse.x - 10.0).abs() > 1e-3 && impulse.y == 0.0)
    );
    let scattered = impulses(json!({"inside_scatter_speed": 2}));
    assert!(scattered[0].x < -10.0 && (scattered[0] + scattered[1]).length() < 1e-3);
}

#[test]
fn torque_follows_its_own_area_scaling() {
    let twists = |settings: Value| {
        let pieces = by_size(&tile_after(strips(with(
            json!({"inside_torque_impulse": 1, "outside_torque_impulse": -2}),
            settings,
        ))));
        pieces.map(|piece| (piece.number("inertia") * piece.number("spin").to_radians() * 100.0).round() / 100.0)
    };
    assert_eq!(twists(json!({})), [0.4, 1.6, -2.0]);
    assert_eq!(twists(json!({"torque_area_exponent": 2})), [0.16, 2.56, -2.0]);
    assert_eq!(twists(json!({"use_area_scaling_for_torque": false})), [1.0, 1.0, -2.0]);
}

#[test]
fn an_action_overrides_the_sprite_and_the_sprite_the_scene_for_one_cut() {
    let count = |own: Value, action: Value| {
        let mut simulation = open(with(
            adrift([sprite(with(json!({"preset": "glass"}), own), json!({}))]),
            json!({"cutter": {"voronoi_seed_count": 3}}),
        ));
        perform(&mut simulation, shatter(circle([0.0, 0.0], 2.0), action));
        fragments(&simulation).len()
    };
    let seeds = |count: u32| json!({"voronoi_seed_count": count});
    assert_eq!([count(json!({}), json!({})), count(seeds(5), json!({})), count(seeds(5), seeds(7))], [3, 5, 7]);
}

#[test]
fn density_and_the_outline_settings_give_the_mass() {
    let seen = |settings: Value| see(&open(adrift([sprite(settings, json!({}))])), "a");
    assert_eq!(
        [json!({}), json!({"density": 7}), json!({"mass": 3, "scale": 2})]
            .map(|settings| seen(settings).number("mass").round()),
        [100.0, 7.0, 3.0]
    );
    assert_near(see(&tile_after(strips(json!({"density": 4}))), "a").number("mass"), 4.0, 1e-6);
    let corners = |tolerance: f64| {
        seen(json!({"texture": "ring.png", "simplify_tolerance": tolerance})).0["fragments"][0]["outline"][0]
            .as_array()
            .unwrap()
            .len()
    };
    assert!(corners(0.0) > 5 * corners(2.0));
    let folder = Folder::new();
    RgbaImage::from_fn(255, 100, |x, _| Rgba([0, 0, 0, x as u8 + 1])).save(folder.path("fade.png")).unwrap();
    let faded = folder.scene(adrift([sprite(json!({"texture": "fade.png", "alpha_threshold": 0.8}), json!({}))]));
    assert_near(see(&Simulation::open(faded).unwrap(), "a").number("area"), 0.52, 1e-6);
}

#[test]
fn fragments_wait_for_the_unfreeze_delay_and_then_get_their_impulse() {
    let mut simulation = tile_after(strips(json!({"unfreeze_delay": 0.5, "outside_force_base_strength": 50})));
    assert!(after(&mut simulation, 0.48).center().length() < 1e-6);
    assert_near(after(&mut simulation, 0.04).velocity().y, 0.5, 1e-3);
}

#[test]
fn groups_choose_targets_and_masks() {
    let named = |name: &str, y: f64, settings: Value| {
        with(sprite(settings, json!({"position": [0, y]})), json!({"name": name}))
    };
    let objects =
        [named("a", 0.0, json!({})), named("b", 2.0, json!({})), named("c", 4.0, json!({"groups": ["china"]}))];
    let masks = json!([
        circle([0.0, 0.0], 0.3),
        circle([0.0, 4.0], 0.3),
        with(circle([0.0, 2.0], 9.0), json!({"group": "wide"}))
    ]);
    let broken = |action: Value| {
        let mut simulation = open(with(adrift(objects.clone()), json!({"masks": masks})));
        perform(&mut simulation, json!({"shatter": action}));
        ["a", "b", "c"].map(|name| see(&simulation, name).number("pieces") > 1.0)
    };
    assert_eq!(broken(json!({})), [true, false, false]);
    assert_eq!(broken(json!({"shape_node_group": "wide"})), [true, true, false]);
    assert_eq!(broken(json!({"target_sprite_group": "china"})), [false, false, true]);
    assert_eq!(broken(json!({"shape_node_group": "wide", "object": "b"})), [false, true, false]);
}

#[test]
fn each_side_may_be_cut_again_and_found_by_its_group() {
    let count = |settings: Value| {
        let mut simulation = open(with(
            adrift([sprite(json!({}), json!({}))]),
            json!({"fragments": {"outside_fragment_group_name": "rest"}}),
        ));
        perform(&mut simulation, strips(json!({})));
        perform(
            &mut simulation,
            shatter(circle([0.0, 0.0], 2.0), with(json!({"voronoi_seeds": [[0, 1], [0, -1]]}), settings)),
        );
        fragments(&simulation).len()
    };
    let both = json!({"allow_recutted_inside_fragments": true, "allow_recutted_outside_fragments": true});
    assert_eq!(
        [
            json!({}),
            json!({"allow_recutted_inside_fragments": true}),
            json!({"outside": {"allow_recutted_fragments": true}}),
            both.clone()
        ]
        .map(count),
        [3, 5, 4, 6]
    );
    assert_eq!(
        ["rest", "FragmentGroupInside"].map(|group| count(with(both.clone(), json!({"target_sprite_group": group})))),
        [4, 5]
    );
}

#[test]
fn fragment_physics_comes_by_hand_or_from_the_sprite_the_mask_or_an_object() {
    for (mode, scale) in [("Manual", 0.25), ("FromSprite", 0.5), ("FromShape", 2.0), ("FromSpecified", -1.0)] {
        let other = with(sprite(json!({"gravity_scale": -1}), json!({"position": [9, 0]})), json!({"name": "b"}));
        let mut simulation = open(json!({"objects": [sprite(json!({"gravity_scale": 0.5}), json!({})), other]}));
        let side = json!({"fragment_physics_mode": mode, "fragment_gravity_scale_manual": 0.25, "fragment_physics_reference_node": "b"});
        perform(
            &mut simulation,
            shatter(with(circle([0.0, 0.0], 2.0), json!({"physics": {"gravity_scale": 2}})), json!({"inside": side})),
        );
        assert_near(after(&mut simulation, 0.2).velocity().y, -G * scale * 0.2, 1e-3);
    }
}

#[test]
fn manual_physics_sets_damping_layers_friction_and_rotation() {
    let moved = |scene: fn([Value; 1]) -> Value, manual: Value| {
        let mut simulation = open(scene([sprite(json!({}), json!({"position": [0, 0.5], "velocity": [4, 0]}))]));
        let side = with(json!({"fragment_physics_mode": "manual"}), manual);
        perform(&mut simulation, shatter(circle([0.0, 0.0], 3.0), json!({"voronoi_seed_count": 1, "inside": side})));
        simulation.advance(0.5);
        fragments(&simulation).remove(0)
    };
    assert_near(moved(adrift, json!({"fragment_linear_damp_manual": 2})).velocity().x, 4.0 / 1.0_f64.exp(), 0.01);
    let spin = |manual: Value| moved(adrift, with(json!({"torque_impulse": 20}), manual)).number("spin");
    assert_near(spin(json!({"fragment_angular_damp_manual": 2})), spin(json!({})) / 1.0_f64.exp(), 0.01);
    assert_eq!(spin(json!({"fragment_lock_rotation_manual": true})), 0.0);
    assert_near(
        moved(grounded, json!({"fragment_physics_material_manual": {"friction": 0.2}})).velocity().x,
        4.0 - 0.1 * G,
        0.02,
    );
    for manual in [json!({"fragment_collision_mask_manual": 2}), json!({"fragment_collision_layer_manual": 0})] {
        assert_near(moved(grounded, manual).velocity().y, -0.5 * G, 0.01);
    }
}

#[test]
fn tints_and_edge_lines_are_drawn() {
    let image = |own: Value, settings: Value| {
        let script = json!([with(strips(settings), json!({"at": 0}))]);
        drawn(with(adrift([sprite(own, json!({}))]), json!({"script": script})), TICK)
    };
    let greens = |own: Value, settings: Value| {
        let image = image(own, settings);
        [0.3, -0.3].map(|x| pixel_at(&image, DVec2::new(x, 0.0))[1])
    };
    assert_eq!(greens(json!({}), json!({"fragment_tint": "#FF80FF", "inside_tint": [1, 0.2, 1]})), [51, 128]);
    assert_eq!(greens(json!({"tint": "#FF80FF"}), json!({"inside_fragment_inherit_material": false})), [255, 128]);
    assert_eq!(greens(json!({"tint": "#FF80FF"}), json!({"fragment_inherit_material": false})), [255, 255]);
    let blue = |settings: Value| {
        let image = image(
            json!({}),
            with(json!({"edge_line_color_inside": "#0000FF", "edge_line_color_outside": "#0000FF"}), settings),
        );
        image.pixels().filter(|pixel| pixel[2] > 200 && pixel[1] < 128).count() as f64 / SCALE / SCALE
    };
    assert_near(blue(json!({"edge_line_width": 5})), 2.0 * 0.05, 0.1);
    assert_eq!(blue(json!({"draw_edge_line": false})), 0.0);
}

/// The three strips, under the same rules on both sides unless `rules` names one.
fn managed(scene: Value, rules: Value, settings: Value) -> Simulation {
    let sides = if rules.get("inside").is_some() { rules } else { json!({"inside": rules, "outside": rules}) };
    let mut simulation = open(with(scene, json!({"fragments": sides})));
    perform(&mut simulation, strips(settings));
    simulation
}

fn lone() -> Value {
    adrift([sprite(json!({}), json!({}))])
}

#[test]
fn fragments_fade_and_go_when_their_time_is_up_unless_they_are_exempt() {
    let mut simulation = managed(
        lone(),
        json!({"inside": {"ttl_seconds": 2, "fade_seconds": 1}, "outside": {"enable_ttl": false}}),
        json!({}),
    );
    simulation.advance(1.5);
    assert_eq!(by_size(&simulation).map(|piece| piece.number("opacity")), [0.5, 0.5, 1.0]);
    assert_eq!([0.496, 0.004, 20.0].map(|seconds| after(&mut simulation, seconds).number("pieces")), [3.0, 1.0, 1.0]);
    let gone = after(&mut managed(lone(), json!({}), json!({})), 8.0);
    assert_eq!([gone.number("pieces"), gone.number("area"), gone.number("mass")], [0.0; 3]);
    assert_eq!(
        after(&mut managed(lone(), json!({"max_fragments": 1}), json!({"manager_mode": "None"})), 9.0).number("pieces"),
        3.0
    );
}

#[test]
fn the_cap_removes_the_oldest_first() {
    let other = with(sprite(json!({}), json!({"position": [0, 5]})), json!({"name": "b"}));
    let mut simulation =
        managed(adrift([sprite(json!({}), json!({})), other]), json!({"inside": {"max_fragments": 4}}), json!({}));
    simulation.advance(0.1);
    perform(&mut simulation, shatter(circle([0.0, 5.0], 2.0), json!({"voronoi_seed_count": 3})));
    assert_eq!([on_side(&simulation, "inside").len(), on_side(&simulation, "outside").len()], [1, 1]);
    assert_eq!(see(&simulation, "b").number("pieces"), 3.0);
}

#[test]
fn slow_fragments_freeze_after_their_grace_with_or_without_collisions() {
    let frozen = |rules: Value, seconds: f64| {
        let drifting = adrift([sprite(json!({}), json!({"velocity": [0.1, 0], "spin": 5}))]);
        let mut simulation = managed(drifting, rules, json!({}));
        simulation.advance(seconds);
        fragments(&simulation).iter().all(|piece| piece.0["state"] == "frozen" && piece.velocity() == DVec2::ZERO)
    };
    assert!(frozen(json!({}), 0.65) && !frozen(json!({}), 0.55) && frozen(json!({"settled_grace_seconds": 0.2}), 0.25));
    for rules in [
        json!({"enable_freeze_on_settled": false}),
        json!({"settled_linear_speed": 0.05}),
        json!({"settled_angular_speed": 0.05}),
    ] {
        assert!(!frozen(rules, 1.0));
    }
    let passes = |disabled: bool| {
        let ball = json!({"name": "ball", "circle": {"radius": 0.2}, "position": [0.3, 3], "velocity": [0, -2]});
        let mut simulation = managed(
            adrift([sprite(json!({}), json!({})), ball]),
            json!({"disable_collision_when_frozen": disabled}),
            json!({}),
        );
        simulation.advance(2.0);
        see(&simulation, "ball").center().y < 0.0
    };
    assert!(passes(true) && !passes(false));
}

#[test]
fn fragments_go_after_their_grace_off_screen() {
    let left = |rules: Value, seconds: f64| {
        let mut simulation = managed(lone(), rules, json!({}));
        perform(&mut simulation, json!({"view": {"from": [0.2, -1], "to": [5, 1]}}));
        after(&mut simulation, seconds).number("pieces")
    };
    let rules = json!({"delete_when_offscreen": true, "offscreen_grace_seconds": 0.3});
    assert_eq!([left(json!({}), 2.0), left(rules.clone(), 0.28), left(rules, 0.32)], [3.0, 3.0, 1.0]);
}

#[test]
fn a_thousand_shatters_leave_the_body_count_flat() {
    let folder = Folder::new();
    let rules = json!({"max_fragments": 30});
    let scene = with(
        grounded([sprite(json!({}), json!({"position": [0, 9]}))]),
        json!({"fragments": {"inside": rules, "outside": rules}}),
    );
    let mut simulation = Simulation::open(write_scene(&folder, scene)).unwrap();
    for round in 0..1_000 {
        let x = f64::from(round % 40) * 2.0;
        perform(&mut simulation, json!({"spawn": {"sprite": {"texture": "tile.png"}, "position": [x, 1]}}));
        perform(&mut simulation, json!({"shatter": {"mask": circle([x + 0.3, 1.0], 0.5)}}));
        simulation.advance(TICK);
        let report = simulation.report(false);
        assert!(report["bodies"].as_u64() <= Some(61) && report["objects"].as_array().unwrap().len() <= 32);
    }
}

#[test]
fn a_blow_from_afar_has_no_longer_lever_on_a_sprite_than_the_sprite() {
    let spin_from = |height: f64| {
        let mut simulation =
            start(json!({"gravity": [0, 0], "objects": [{"name": "it", "sprite": shipped("props/vase.json")}]}));
        perform(
            &mut simulation,
            json!({"apply_impulse_at_point": {"object": "it", "impulse": [-1, 0], "point": [0, height]}}),
        );
        see(&simulation, "it").0["fragments"][0]["spin"].as_f64().unwrap()
    };
    assert!(spin_from(5.0) > 0.0);
    assert_eq!(spin_from(5.0), spin_from(500.0));
}

fn frozen_count(simulation: &Simulation) -> usize {
    fragments(simulation).iter().filter(|piece| piece.0["state"] == "frozen").count()
}

/// The tile, standing at a height on `others`, with fragments that last.
fn tile_on(height: f64, others: Value, rules: Value) -> Value {
    let tile = sprite(json!({}), json!({"position": [0.0, height + 0.5]}));
    let rules = with(json!({"enable_ttl": false}), rules);
    let objects = [tile].into_iter().chain(others.as_array().unwrap().clone());
    with(grounded(objects), json!({"fragments": {"inside": rules, "outside": rules}}))
}

/// Breaks it into two columns of two blocks. They must freeze, and then stay frozen at every tick.
fn freeze_as_blocks(simulation: &mut Simulation) {
    let center = after(simulation, 1.5).center();
    let seeds = [[-0.25, -0.25], [0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]].map(|seed| center + DVec2::from(seed));
    perform(simulation, shatter(circle(center.into(), 2.0), json!({"object": "a", "voronoi_seeds": seeds})));
    simulation.advance(3.0);
    assert_eq!(least(&series(simulation, 1.0, |each| frozen_count(each) as f64)), 4.0);
}

#[test]
fn a_crowd_of_chips_leaves_speed_rest_and_sleep_as_they_are() {
    // Ten columns of six 8 mm squares, which makes Rapier's margins shrink.
    let chip = |index: i32| {
        let position = [f64::from(index % 10) * 0.02, 0.004 + f64::from(index / 10) * 0.008];
        json!({"name": format!("chip{index}"), "box": {"size": [0.008, 0.008], "mass": 0.01}, "position": position})
    };
    let others = [
        json!({"name": "crate", "box": {"size": [1, 1]}, "position": [3, 2]}),
        json!({"name": "bullet", "circle": {"radius": 0.1}, "position": [9, 50], "velocity": [2e5, 0]}),
    ];
    let objects: Value = (0..60).map(chip).chain(others).collect();
    let mut simulation = start(json!({"terrain": flat_ground(), "objects": objects}));
    simulation.advance(0.1);
    assert_near(see(&simulation, "bullet").velocity().x, 2e5, 1e-6);
    simulation.advance(3.0);
    let [top, heavy] = ["chip55", "crate"].map(|name| see(&simulation, name));
    assert_near(top.center().y, 5.5 * 0.008, 0.03);
    assert_near(heavy.center().y, 0.5, 0.003);
    assert!(top.is_asleep() && heavy.is_asleep());

    // With the chips gone the margins grow back, and a ball still starts down a slope of 0.1 degrees.
    let chips = (0..60).map(|index| with(chip(index), json!({"position": [index, 90]})));
    let ball = json!({"name": "ball", "circle": {"radius": 0.5}, "position": [0, 0.5]});
    let mut simulation = start(json!({"terrain": slope(0.1), "objects": chips.chain([ball]).collect::<Value>()}));
    simulation.advance(0.1);
    (0..60).for_each(|index| perform(&mut simulation, json!({"delete": {"object": format!("chip{index}")}})));
    simulation.advance(2.9);
    assert_near(see(&simulation, "ball").velocity().x, 2.0 / 3.0 * G * 0.1_f64.to_radians() * 3.0, 0.05);
}

#[test]
fn frozen_fragments_fall_freely_when_their_shelf_goes() {
    let shelf = json!({"name": "shelf", "box": {"size": [4, 0.2], "fixed": true}, "position": [0, 1.9]});
    let plank = json!({"name": "shelf", "sprite": {"texture": "plank.png", "fixed": true}, "position": [0, 1.8]});
    let beam = json!({"name": "shelf", "jbeam": {
        "nodes": [["id", "posX", "posY"], {"fixed": true}, ["l", -2, 2], ["r", 2, 2]], "beams": [["id1:", "id2:"], ["l", "r"]]}});
    let delete = json!({"delete": {"object": "shelf"}});
    for (support, action) in [
        (&shelf, delete.clone()),
        (&shelf, json!({"pin": {"point": [1.8, 1.9]}})),
        (&plank, delete.clone()),
        (&beam, delete),
        (&beam, json!({"cut": {"from": [1.5, 1], "to": [1.5, 3]}})),
    ] {
        for stops_colliding in [true, false] {
            let rules = json!({"disable_collision_when_frozen": stops_colliding});
            let mut simulation = open(tile_on(2.0, json!([support]), rules));
            freeze_as_blocks(&mut simulation);
            perform(&mut simulation, action.clone());
            simulation.advance(0.4);
            // A shelf that falls has gone once it has moved 1 cm, which takes 0.05 s.
            fragments(&simulation).iter().for_each(|piece| assert_between(-piece.velocity().y, 0.34 * G, 0.41 * G));
        }
    }
}

#[test]
fn frozen_fragments_follow_reloaded_terrain_only_where_it_changes() {
    let folder = Folder::new();
    let scene = |points: Value| with(tile_on(0.0, json!([]), json!({})), json!({"terrain": [{"points": points}]}));
    let mut simulation = Simulation::open(write_scene(&folder, scene(json!([[-9, 0], [9, 0]])))).unwrap();
    freeze_as_blocks(&mut simulation);
    write_scene(&folder, scene(json!([[-9, 3], [-5, 0], [9, 0]])));
    simulation.reload().unwrap();
    assert_eq!(least(&series(&mut simulation, 0.1, |each| frozen_count(each) as f64)), 4.0);
    write_scene(&folder, scene(json!([[-9, -5], [9, -5]])));
    simulation.reload().unwrap();
    assert_near(after(&mut simulation, 0.5).velocity().y, -0.5 * G, 0.02);
}

#[test]
fn a_frozen_fragment_falls_when_the_one_under_it_expires_but_not_the_one_beside_it() {
    let lower_half = json!({"rectangle": {"center": [0, 0], "size": [2, 1]}});
    let wedge = json!({"polygon": [[0.3, -1], [2, -1], [2, 2], [0.1, 2]]});
    for (mask, drop) in [(lower_half, 0.5), (wedge, 0.0)] {
        let rules = json!({"inside": {"ttl_seconds": 2}, "outside": {"enable_ttl": false}});
        let mut simulation = open(with(tile_on(0.0, json!([]), json!({})), json!({"fragments": rules})));
        perform(&mut simulation, shatter(mask, json!({"voronoi_seed_count": 1})));
        simulation.advance(1.9);
        assert_eq!(frozen_count(&simulation), 2);
        let height = on_side(&simulation, "outside")[0].center().y;
        assert_eq!(least(&series(&mut simulation, 1.5, |each| frozen_count(each) as f64)) == 0.0, drop > 0.0);
        assert!((height - see(&simulation, "a").center().y - drop).abs() < 0.005);
    }
}

#[test]
fn frozen_fragments_do_not_stay_behind_in_the_air_when_a_vehicle_drives_off() {
    let tipper = json!({"name": "car", "jbeam": shipped("jbeam/tipper.jbeam"), "position": [0.9, 0]});
    let mut simulation = open(tile_on(1.48, json!([tipper]), json!({})));
    control(&mut simulation, json!({"brake": 1}));
    simulation.advance(2.0);
    perform(&mut simulation, shatter(circle([0.0, 2.0], 2.0), json!({"voronoi_seeds": [[-1, 2], [1, 2]]})));
    simulation.advance(3.0);
    // Frozen or not, they do not flicker between the two as the springs take their weight and lose it.
    let counts = series(&mut simulation, 1.5, |each| frozen_count(each) as f64);
    assert_eq!(least(&counts), greatest(&counts));
    control(&mut simulation, json!({"brake": 0, "throttle": 0.5}));
    let is_left = after(&mut simulation, 5.0).max().x < see(&simulation, "car").min().x;
    assert!(see(&simulation, "car").min().x > 5.0 && (!is_left || see(&simulation, "a").min().y < 0.01));
}
