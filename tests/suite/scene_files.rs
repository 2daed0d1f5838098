//! Reading scenes.

use crate::support::*;
use crumple::Simulation;
use serde_json::json;

#[test]
fn mistakes_name_their_line_and_cause() {
    let folder = Folder::new();
    folder.write("tower.jbeam", block(2, 2).to_string());
    for (line, severity, words) in [
        (r#"objects: [], gravty: [0, 0]"#, "warning", "did you mean `gravity`?"),
        (r#"objects: [{circle: {radius: 1, fixed: true}, spin: 9}]"#, "warning", "is `fixed`"),
        (r#"objects: {}"#, "error", "must be a list"),
        (r#"objcts: [], version: 1"#, "warning", "did you mean `objects`?"),
        (r#"objects: [], version: 2"#, "error", "version 2"),
        (r#"objects: [], gravity: [0, -9,81]"#, "error", "decimal comma"),
        (r#"objects: [], seed: "3""#, "error", "without quotes"),
        (r#"objects: [], beam_rate: 10"#, "error", "from 250"),
        (r#"objects: [], terrain: [{points: [[1, 0], [0, 0]]}]"#, "error", "left to right"),
        (r#"objects: [{box: {size: [1, 1], mass: 0}}]"#, "error", "`mass` must be above zero"),
        (r#"objects: [{circle: {radius: -1}}]"#, "error", "but is -1"),
        (r#"objects: [{name: "a"}]"#, "error", "exactly one of"),
        (r#"objects: [{jbeam: "towr.jbeam"}]"#, "error", "did you mean `tower.jbeam`?"),
        (r#"objects: [{jbeam: "scene.json"}]"#, "error", "is a scene"),
        (r#"objects: [{jbeam: "tower.jbeam", set: {beamSprig: 1}}]"#, "error", "did you mean `beamSpring`?"),
        (r#"objects: [{name: "a", circle: {radius: 1}}, {name: "a", circle: {radius: 1}}]"#, "error", "already named"),
        (r#"objects: [], script: [{at: 1, cutt: {}}]"#, "error", "did you mean `cut`?"),
        (r#"objects: [], script: [{release: {}}]"#, "error", "needs `at`"),
        (
            r#"objects: [{name: "ball", circle: {radius: 1}}], script: [{at: 1, delete: {object: "bal"}}]"#,
            "error",
            "did you mean `ball`?",
        ),
    ] {
        let first = &check(&folder.write("scene.json", format!("{{\n{line}\n}}")))["diagnostics"][0];
        assert!(
            first["severity"] == severity && first["line"] == 2 && first["message"].as_str().unwrap().contains(words),
            "{line}: {first}"
        );
    }
}

#[test]
fn a_mistake_far_along_one_line_is_shown_at_its_column() {
    let text = format!(r#"{{"title": "{}", "objects": [], "gravty": [0, 0]}}"#, "é".repeat(5_000));
    let folder = Folder::new();
    let output = crumple(&["check", folder.write("scene.json", &text).to_str().unwrap()]);
    let shown = String::from_utf8(output.stderr).unwrap();
    let column = text.split_once("\"gravty").unwrap().0.chars().count() + 1;
    assert!(shown.contains(&format!("scene.json:1:{column}\n")), "{shown}");
    let offset = |mark: &str| shown.lines().find_map(|line| line.split_once(mark)).unwrap().0.chars().count();
    assert_eq!(offset("\"gravty\""), offset("^^^^^^^^"), "{shown}");
}

#[test]
fn a_spawn_takes_the_lowest_free_number_after_its_name() {
    let ball = |name: &str| json!({"name": name, "circle": {"radius": 1}});
    let mut simulation = start(json!({"objects": [ball("a"), ball("a3")]}));
    let mut names_after = |deleted: &[&str], spawns: usize| {
        deleted.iter().for_each(|name| perform(&mut simulation, json!({"delete": {"object": name}})));
        (0..spawns).for_each(|_| perform(&mut simulation, json!({"spawn": ball("a")})));
        let report = simulation.report(false);
        let names = report["objects"].as_array().unwrap().iter().map(|object| object["name"].as_str().unwrap());
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names_after(&[], 3), "a a3 a2 a4 a5");
    assert_eq!(names_after(&["a3", "a4"], 3), "a a2 a5 a3 a4 a6");
    assert_eq!(names_after(&["a", "a6"], 2), "a2 a5 a3 a4 a a6");
}

#[test]
fn a_script_may_name_only_the_joints_groups_and_channels_of_its_own_object() {
    let grouped = truss(2, 2, json!({"group": "frame"}), json!({}));
    let mut hanger = hanging(json!({}));
    hanger["hydros"] = json!([["id1:", "id2:"], ["top", "bob", {"factor": 0.1, "inputSource": "lift"}]]);
    for (right, wrong, key, mut order, words) in [
        ("a", "b", "remove_joint", json!({"between": ["1_0", "0_0"]}), "no joint between"),
        ("a", "b", "tune", json!({"key": "beamDamp", "group": "frame", "scale": 2}), "in a group `frame`"),
        ("b", "a", "input", json!({"channels": {"lift": 1}}), "follows the channel `lift`"),
    ] {
        let script = [right, wrong, right].map(|object| {
            order["object"] = object.into();
            json!({"at": 1, key: order})
        });
        let objects = json!([{"name": "a", "jbeam": grouped}, {"name": "b", "jbeam": hanger}]);
        let found = problems(&check(&Folder::new().scene(json!({"objects": objects, "script": script}))));
        assert!(found.len() == 1 && found[0].contains(words) && !found[0].contains("more time"), "{found:?}");
    }
}

#[test]
fn paths_are_relative_to_the_scene_however_windows_wrote_them() {
    let folder = Folder::new();
    folder.write("mes pièces/Tower.JBEAM", block(2, 2).to_string());
    let scene = folder.write("scenes/a.json", r#"{"objects": [{"jbeam": "..\\mes pièces\\tower.jbeam"}]}"#);
    assert_eq!(check(&scene)["totals"]["nodes"], 4);
}

#[test]
fn placement_moves_turns_mirrors_and_launches() {
    let object = json!({"name": "a", "jbeam": block(3, 2), "position": [5, 6], "rotation": 90, "mirror": true, "velocity": [1, 2], "spin": 180});
    let seen = see(&start(json!({"objects": [object]})), "a");
    assert!(seen.node("2_0").abs_diff_eq([5.0, 5.0].into(), 1e-9));
    assert!(seen.velocity().abs_diff_eq([1.0, 2.0].into(), 1e-6));
    assert_near((seen.node_velocity("2_0") - seen.node_velocity("0_0")).x, std::f64::consts::PI, 1e-6);
}

#[test]
fn overrides_reach_beams_variables_bodies_placement_and_settings() {
    let mut part = hanging(json!({"beamSpring": 1, "beamDamp": 1_000}));
    part["variables"] = json!([["name", "default"], ["$weight", 1]]);
    part["nodeWeight"] = json!("$weight");
    let folder = Folder::new();
    let scene =
        folder.scene(json!({"objects": [{"name": "a", "jbeam": part}, {"name": "b.c", "box": {"size": [1, 1]}}]}));
    let overrides = ["a.beamSpring=1e4", "a.$weight=50", "b.c.mass=7", "b.c.position=[9,0]", "scene.gravity=[0,-2]"];
    let mut simulation = Simulation::open_with(&scene, &overrides).unwrap();
    simulation.advance(3.0);
    assert_near(see(&simulation, "a").node("bob").y, -0.01, 0.005);
    assert_eq!((see(&simulation, "b.c").number("mass"), see(&simulation, "b.c").center().x), (7.0, 9.0));
    for (wrong, words) in [
        ("aa.beamSpring=1", "no object `aa`"),
        ("a.$wieght=1", "did you mean `$weight`?"),
        ("a.nodeWeight=0", "above zero"),
        ("a.beamSpring=stiff", "must be a number"),
        ("b.c.mas=1", "did you mean `mass`?"),
    ] {
        let error = Simulation::open_with(&scene, &[wrong]).err().unwrap_or_else(|| panic!("{wrong} was accepted"));
        assert!(error.to_string().contains(words), "{error}");
    }
}
