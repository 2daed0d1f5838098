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
