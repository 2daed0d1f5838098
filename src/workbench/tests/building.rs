//! Each edit changes its own rows and nothing else, and no work is lost.

use super::bench::Bench;
use crate::defs::{BeamMaterial, Placement, TunableKey};
use crate::load::{Request, samples};
use crate::sim::World;
use crate::test_support::{command, scene_at, shipped};
use crate::workbench::editing::{Actuator, BeamStyle, EditError, GORGE, Support, fittings_of, truss_members};
use crate::workbench::{SaveError, Tuner, arranged_scene, write_scene};
use glam::{DVec2, DVec3, dvec2};
use std::fs;

const TYPED: &str = r#"{ // A frame.
  "variables": [["name", "type", "default", "min", "max"], ["$h", "range", 1, 0, 2]],
  "myNotes": {"about": ["a", "b"]},
  "nodes": [
    ["id", "posX", "posY"],
    {"fixed": true},
    ["a", 0, 0], // left
    {"fixed": false, "nodeWeight": 10},
    ["b", 2.00, 0],
    ["c", 0, "$h"]
  ],
  "beams": [
    ["id1:", "id2:"],
    {"beamSpring": 1e5},
    ["a", "b", {"beamDeform": 700}],
    /* the rest */
    ["b", "c"], ["c", "a"]
  ]
}
"#;

fn steel() -> BeamStyle {
    BeamStyle::of(BeamMaterial::Steel)
}

#[test]
fn moving_and_supporting_change_only_their_cells_and_keep_expressions() {
    let mut bench = Bench::new(TYPED).unwrap();
    bench.build(|frame| {
        frame.move_nodes(&[(1, DVec3::new(2.0, 0.5, 0.0)), (2, DVec3::new(0.0, 0.75, 0.0))]);
        frame.set_support(0, Support::Rollers);
        frame.paint(&[1], "nose", true);
        Ok(())
    });
    let expected = TYPED
        .replace(r#"["a", 0, 0]"#, r#"["a", 0, 0, {"fixed": false, "rollers": true}]"#)
        .replace("2.00, 0]", r#"2.00, 0.5, {"group": "nose"}]"#)
        .replace(r#"0, "$h"]"#, r#"0, "$=$h-0.25"]"#);
    assert_eq!(bench.saved_text(), expected);
    bench.build(|frame| {
        frame.set_support(0, Support::Fixed);
        frame.paint(&[1], "nose", false);
        Ok(())
    });
    assert_eq!(
        bench.saved_text(),
        TYPED.replace("2.00, 0]", "2.00, 0.5]").replace(r#"0, "$h"]"#, r#"0, "$=$h-0.25"]"#)
    );
}

#[test]
fn a_beam_that_ends_on_another_splits_it_and_both_halves_keep_its_tuning() {
    let mut bench = Bench::new(TYPED).unwrap();
    bench.tune(TunableKey::BeamDeform, &[(0, 900.0)]);
    bench.build(|frame| frame.add_beam([dvec2(0.0, 1.0), dvec2(1.5, 0.0)], steel()).map(drop));
    let added = r#"["c", "a"],
    ["a", "n1", {"beamDeform": 900}],
    ["n1", "b", {"beamDeform": 900}],
    {"material": "steel", "area": 0.001, "beamSpring": ""},
    ["c", "n1"]"#;
    let expected = TYPED
        .replace("    [\"a\", \"b\", {\"beamDeform\": 700}],\n", "")
        .replace(r#"["c", "a"]"#, added)
        .replace(r#"0, "$h"]"#, "0, \"$h\"],\n    [\"n1\", 1.5, 0]");
    assert_eq!(bench.saved_text(), expected);
}

#[test]
fn a_node_goes_with_every_row_that_names_it_and_unknown_sections_stay() {
    let mut bench = Bench::new(TYPED).unwrap();
    bench.build(|frame| {
        frame.add_actuator([1, 2], Actuator::Hydro("q_e"));
        frame.add_actuator([1, 0], Actuator::Thruster("boost"));
        Ok(())
    });
    assert_eq!(fittings_of(&bench.def()).len(), 2);
    bench.build(|frame| {
        frame.remove(&[1], &[]);
        Ok(())
    });
    let (def, text) = (bench.def(), bench.saved_text());
    assert_eq!((def.nodes.len(), def.beams.len(), def.machinery.thrusters.len()), (2, 1, 0));
    assert_eq!(text.matches("\"b\"").count(), 1, "{text}");
    assert!(text.contains(r#""myNotes": {"about": ["a", "b"]}"#) && text.contains("/* the rest */"));
}

#[test]
fn in_a_3d_file_the_mirrored_side_follows() {
    let text = r#"nodes: [["id" "posX" "posY" "posZ"] ["l" 1 0 0] ["r" -1 0 0] ["top" 0 1 1] ["l2" 1 2 0] ["r2" -1 2 0]]
        beams: [["id1:" "id2:"] ["l" "r"] ["l" "top"] ["r" "top"] ["l2" "r2"]]"#;
    let mut bench = Bench::new(text).unwrap();
    let offset = DVec3::new(0.5, 0.25, 0.125);
    let moves = [0, 2].map(|node| (node, bench.def().nodes[node].position + offset));
    bench.build(|frame| {
        frame.move_nodes(&moves);
        frame.join([0, 3], BeamStyle::LikeNeighbours);
        frame.remove(&[], &[1]);
        Ok(())
    });
    let saved = bench.saved_text();
    assert!(saved.contains(r#"["l" 0.875 -0.5 0.25] ["r" -0.875 -0.5 0.25] ["top" 0 0.5 1.25]"#), "{saved}");
    let beams: Vec<_> = bench.def().beams.iter().map(|beam| beam.ends()).collect();
    assert_eq!(beams, [[0, 1], [3, 4], [0, 3], [1, 4]]);
    let refusal = bench.tuner.edit(|design| design.edit_structure("part", |frame| frame.node_at(dvec2(9.0, 9.0))));
    assert_eq!(refusal, Err(EditError::HasDepth));
}

fn move_b(bench: &mut Bench) {
    bench.build(|frame| {
        frame.move_nodes(&[(1, DVec3::new(3.0, 0.0, 0.0))]);
        Ok(())
    });
}

#[test]
fn an_outside_edit_merges_or_asks_even_after_a_crash() {
    let mut bench = Bench::new(TYPED).unwrap();
    move_b(&mut bench);
    fs::write(&bench.path, TYPED.replace("1e5", "2e5")).unwrap();
    bench.reopen();
    assert_eq!((bench.tuner.conflict(), bench.def().beams[0].spring), (None, 2e5));
    assert_eq!(bench.saved_text(), TYPED.replace("1e5", "2e5").replace("2.00", "3.00"));

    for (keeps_unsaved, x) in [(true, "3.00"), (false, "4")] {
        let mut bench = Bench::new(TYPED).unwrap();
        move_b(&mut bench);
        fs::write(&bench.path, TYPED.replace("2.00", "4").replace("1e5", "7e5")).unwrap();
        bench.tuner.reload();
        assert!(matches!(bench.tuner.save(false), Err(SaveError::Overwrites(_))));
        bench.tuner.resolve_conflicts(keeps_unsaved);
        assert_eq!(bench.saved_text(), TYPED.replace("2.00", x).replace("1e5", "7e5"));
    }
}

#[test]
fn undoing_past_a_save_keeps_an_outside_edit() {
    let mut bench = Bench::new(TYPED).unwrap();
    move_b(&mut bench);
    let edited = bench.saved_text().replace("1e5", "2e5");
    fs::write(&bench.path, edited).unwrap();
    bench.tuner.reload();
    bench.tuner.undo();
    assert_eq!(bench.saved_text(), TYPED.replace("1e5", "2e5"));
}

#[test]
fn a_level_that_was_opened_by_a_relative_path_takes_a_new_structure() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("level.json"), r#"{"version": 1, "objects": []}"#).unwrap();
    let level = crate::load::relative_path(".".as_ref(), &folder.path().join("level.json"));
    let open = || Tuner::open(Request::new(std::path::Path::new(&level)), Some(&folder.path().join("state"))).unwrap();
    let beam_to =
        |end| move |frame: &mut crate::workbench::editing::Frame| frame.add_beam([DVec2::ZERO, end], steel()).map(drop);
    let mut tuner = open();
    tuner.edit(|design| design.add_structure("frame", beam_to(DVec2::X))).unwrap();
    tuner.end_gesture().unwrap();

    let mut tuner = open();
    tuner.edit(|design| design.edit_structure("frame", beam_to(DVec2::Y))).unwrap();
    tuner.end_gesture().unwrap();
    assert_eq!(tuner.save(false).unwrap().len(), 2);
    assert_eq!(scene_at(&folder.path().join("level.json")).objects[0].structure().unwrap().beams.len(), 2);
}

#[test]
fn a_bridge_in_an_untitled_level_survives_a_quit_is_saved_beside_it_and_carries_the_tipper() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Tuner::open(Request::new(samples::untitled_level()), Some(&folder.path().join("state"))).unwrap();
    let mut tuner = open();
    tuner
        .edit(|design| {
            design.start_level(GORGE);
            let bank = dvec2(10.0, 0.0);
            design.add_structure("bridge", |frame| {
                for (members, style) in
                    truss_members(&[-bank, bank], 2.5, 2.0).iter().zip([BeamStyle::of(BeamMaterial::Road), steel()])
                {
                    members.iter().try_for_each(|&ends| frame.add_beam(ends, style).map(drop))?;
                }
                [-bank, bank]
                    .into_iter()
                    .try_for_each(|end| frame.node_at(end).map(|node| frame.set_support(node, Support::Fixed)))
            })?;
            let tipper = &scene_at(&shipped("jbeam/tipper.jbeam")).objects[0];
            design.add_like(tipper, None, Placement { position: dvec2(-16.0, 0.02), ..Placement::default() })
        })
        .unwrap();
    tuner.end_gesture().unwrap();

    let (mut tuner, level) = (open(), folder.path().join("gorge.json"));
    assert_eq!(tuner.save(false), Err(SaveError::Untitled));
    fs::write(folder.path().join("gorge-bridge.jbeam"), "another's").unwrap();
    tuner.name_level(&level);
    assert_eq!(tuner.save(false).unwrap().len(), 2);
    assert_eq!((tuner.unsaved(), open().unsaved()), (0, 0));
    assert_eq!(fs::read_to_string(folder.path().join("gorge-bridge.jbeam")).unwrap(), "another's");

    let mut world = World::new(scene_at(&level));
    world.apply(&command(r#"{"input": {"object": "tipper", "throttle": 0.4}}"#));
    (0..2_250).for_each(|_| world.step());
    let center = world.motion_of_object(&world.objects[1]).center;
    assert!(center.x > 14.0 && center.y > 0.0 && world.damage.broken == 0, "{center}");
}

#[test]
fn a_frame_with_two_wheels_and_an_engine_stands_on_its_springs_and_drives() {
    // A long, low frame of steel, and a short, tall one of wood whose nearest nodes are poor mounts.
    for (material, length, height, radius) in [
        (BeamMaterial::Steel, 3.0, 1.0, 0.35),
        (BeamMaterial::Wood, 2.0, 0.8, 0.25),
        (BeamMaterial::Aluminium, 6.0, 1.5, 0.6),
    ] {
        let mut tuner = Tuner::open(Request::new(samples::untitled_level()), None).unwrap();
        let floor = radius + 0.25;
        let members = truss_members(&[dvec2(0.0, floor), dvec2(length, floor)], length / 2.0, height).concat();
        let draw = |frame: &mut crate::workbench::editing::Frame| {
            members.iter().try_for_each(|&ends| frame.add_beam(ends, BeamStyle::of(material)).map(drop))
        };
        tuner.edit(|design| design.add_structure("car", draw)).unwrap();
        for x in [0.25, length - 0.25] {
            tuner
                .edit(|design| design.edit_structure("car", |frame| frame.add_wheel(dvec2(x, radius + 0.01), radius)))
                .unwrap();
        }
        tuner.edit(|design| design.edit_structure("car", |frame| frame.add_engine(1))).unwrap();
        assert_eq!(tuner.diagnostics.count(crate::defs::Severity::Warning), 0, "{}", tuner.diagnostics);
        let mut world = World::new(tuner.scene.clone());
        let lowest = |world: &World| {
            world.objects[0].structure().unwrap().nodes.position[..3].iter().map(|node| node.y).fold(9.0, f64::min)
        };
        (0..500).for_each(|_| world.step());
        assert!((lowest(&world) - floor).abs() < 0.06, "{material:?} rests at {}", lowest(&world));
        world.apply(&command(r#"{"input": {"object": "car", "throttle": 1}}"#));
        (0..750).for_each(|_| world.step());
        let speed = world.motion_of_object(&world.objects[0]).velocity.x;
        assert!(
            speed > 7.0 && world.damage.broken == 0 && lowest(&world) > floor - 0.15,
            "{material:?}: {speed} m/s at {}",
            lowest(&world)
        );
    }
}

#[test]
fn one_history_covers_placing_deleting_tuning_and_part_swaps() {
    let folder = crate::test_support::samples();
    let level = folder.path().join("scenes/own.json");
    let text = r#"{"objects": [{"name": "buggy", "jbeam": "../jbeam/vehicles/buggy"}, {"name": "ball", "circle": {"radius": 1}}],
        "follow": "ball", "script": [{"at": 1, "delete": {"object": "ball"}}]}"#;
    fs::write(&level, text).unwrap();
    let mut tuner = Tuner::open(Request::new(&level), None).unwrap();
    let buggy = |tuner: &Tuner| tuner.scene.objects[0].structure().unwrap().clone();
    let (stock, configs) = (buggy(&tuner), buggy(&tuner).part_tree.0.configs.clone());
    let other = configs.iter().find(|config| Some(*config) != stock.part_tree.0.config.as_ref()).unwrap();
    tuner.refit("buggy", "config", other).unwrap();
    tuner.end_gesture().unwrap();
    tuner.tune_rows(&buggy(&tuner), TunableKey::NodeWeight, &[(0, 77.0)]);
    tuner.end_gesture().unwrap();
    tuner.edit(|design| design.remove_object("ball")).unwrap();
    tuner.save(false).unwrap();
    let saved = scene_at(&level);
    let def = saved.objects[0].structure().unwrap();
    assert_eq!((saved.objects.len(), def.part_tree.0.config.as_ref(), def.nodes[0].mass), (1, Some(other), 77.0));
    (0..3).for_each(|_| tuner.undo());
    tuner.save(false).unwrap();
    assert_eq!(fs::read_to_string(&level).unwrap(), text);
    assert_eq!(scene_at(&level).objects[0].structure().unwrap(), &stock);
}

#[test]
fn a_stroke_makes_a_ramp_and_leaves_the_ground_beyond_it_alone() {
    let mut tuner = Tuner::open(Request::new(samples::untitled_level()), None).unwrap();
    tuner.edit(|design| design.draw_terrain(&[dvec2(6.0, 2.0), DVec2::ZERO], false)).unwrap();
    let points = |tuner: &Tuner| tuner.scene.terrain[0].points.iter().map(|point| point.to_array()).collect::<Vec<_>>();
    assert_eq!(points(&tuner), [[-500.0, 0.0], [0.0, 0.0], [6.0, 2.0], [6.0, 0.0], [500.0, 0.0]]);
    tuner.edit(|design| design.draw_terrain(&[dvec2(6.0, 2.0), dvec2(9.0, 0.0)], false)).unwrap();
    assert_eq!(points(&tuner), [[-500.0, 0.0], [0.0, 0.0], [6.0, 2.0], [9.0, 0.0], [500.0, 0.0]]);
}

#[test]
fn an_arrangement_keeps_pins_title_and_script_and_stands_its_cars_on_the_ground() {
    let folder = crate::test_support::samples();
    let [level, saved] = ["own", "saved"].map(|name| folder.path().join(format!("scenes/{name}.json")));
    let text = r#"{"title": "Mine", "terrain": [{"points": [[-50, 0], [50, 0]]}], "objects": [
        {"name": "car", "jbeam": "../jbeam/monster-truck.jbeam", "position": [0, 0.05]},
        {"name": "cage", "jbeam": "../jbeam/cage.jbeam", "position": [10, 3]},
        {"name": "box", "box": {"size": [1, 1]}, "position": [-10, 3]},
        {"name": "ball", "circle": {"radius": 1}, "position": [20, 1]}],
        "script": [{"at": 9, "input": {"object": "car", "throttle": 1}}, {"at": 1, "delete": {"object": "ball"}}]}"#;
    fs::write(&level, text).unwrap();
    let mut world = World::new(scene_at(&level));
    let corner = world.objects[1].structure().unwrap().nodes.position[0];
    for point in [corner, dvec2(-10.0, 3.0)] {
        world.apply(&command(&format!(r#"{{"pin": {{"point": {point}, "reach": 0.1}}}}"#)));
    }
    (0..750).for_each(|_| world.step());
    write_scene(arranged_scene(&world), &saved).unwrap();
    let mut world = World::new(scene_at(&saved));
    assert_eq!((world.scene.title.as_deref(), world.scene.script.len(), world.objects.len()), (Some("Mine"), 2, 3));
    assert!(world.scene.objects[0].bounds().min.y > -0.005, "{:?}", world.scene.objects[0].bounds());
    (0..250).for_each(|_| world.step());
    assert!(world.objects[1].structure().unwrap().nodes.position[0].distance(corner) < 0.02);
    assert!(world.is_pinned(&world.objects[2]));
}

#[test]
fn a_lone_file_that_gets_company_is_recovered_as_a_level_and_discarded_back_to_itself() {
    let mut bench = Bench::new(TYPED).unwrap();
    bench.tuner.edit(|design| design.add_object("ball", serde_json::json!({ "circle": { "radius": 1 } }))).unwrap();
    move_b(&mut bench);
    let state = |bench: &Bench| (bench.tuner.scene.objects.len(), bench.def().nodes[1].position.x);
    bench.reopen();
    assert_eq!(state(&bench), (2, 3.0));
    // The level is given a name, but the save fails.
    bench.tuner.name_level(&bench.folder.path().join("no such folder/level.json"));
    assert!(matches!(bench.tuner.save(false), Err(SaveError::Failed(_))));
    bench.reopen();
    assert_eq!(state(&bench), (2, 3.0));
    bench.tuner.discard();
    bench.tuner.refresh();
    assert_eq!((state(&bench), bench.tuner.unsaved()), ((1, 2.0), 0));
}

#[test]
fn a_wheels_slider_shows_the_pressure_that_it_wrote() {
    let mut bench = Bench::new(TYPED).unwrap();
    bench.build(|frame| frame.add_wheel(dvec2(0.25, -0.5), 0.3));
    bench.build(|frame| frame.set_fitting(0, "pressurePSI", &serde_json::json!(24)));
    let wheel = &fittings_of(&bench.def())[0];
    assert_eq!(wheel.settings.iter().find(|setting| setting.key == "pressurePSI").unwrap().value, 24.0);
}
