//! What a reload keeps and what it replaces.

use crate::support::*;
use crumple::Simulation;
use serde_json::{Value, json};

fn two_copies(folder: &Folder, extra: Option<Value>) -> std::path::PathBuf {
    let copy = |name: &str, x: i32| json!({"name": name, "jbeam": "spring.jbeam", "position": [x, 0]});
    let objects = [copy("a", 0), copy("b", 3), json!({"name": "falling", "jbeam": block(2, 2), "position": [9, 0]})];
    folder.scene(json!({"objects": objects.into_iter().chain(extra).collect::<Vec<_>>()}))
}

fn running() -> (Folder, Simulation) {
    let folder = Folder::new();
    folder.write("spring.jbeam", hanging(json!({"beamSpring": 1_000, "beamDamp": 300})).to_string());
    let mut simulation = Simulation::open(two_copies(&folder, None)).unwrap();
    simulation.advance(0.2);
    (folder, simulation)
}

#[test]
fn new_values_reach_every_copy_and_keep_pose_and_motion() {
    let (folder, mut simulation) = running();
    let before = see(&simulation, "a");
    folder.write("spring.jbeam", hanging(json!({"beamSpring": 5_000, "beamDamp": 600})).to_string());
    simulation.reload().unwrap();
    assert_eq!(see(&simulation, "a").0["nodes"], before.0["nodes"]);
    simulation.advance(3.0);
    for name in ["a", "b"] {
        assert_near(see(&simulation, name).node("bob").y, -25.0 * G / 5_000.0, 0.005);
    }
}

#[test]
fn a_new_shape_respawns_that_object_alone() {
    let (folder, mut simulation) = running();
    let bystander = see(&simulation, "falling");
    let mut longer = hanging(json!({}));
    longer["nodes"][2] = json!(["bob", 0, -1]);
    folder.write("spring.jbeam", longer.to_string());
    simulation.reload().unwrap();
    assert_eq!(see(&simulation, "b").node("bob").to_array(), [3.0, -1.0]);
    assert_eq!(see(&simulation, "falling").0, bystander.0);
}

#[test]
fn objects_come_and_go_with_the_scene() {
    let (folder, mut simulation) = running();
    let count = |simulation: &Simulation| simulation.report(false)["objects"].as_array().unwrap().len();
    two_copies(&folder, Some(json!({"name": "new", "box": {"size": [1, 1]}, "position": [20, 0]})));
    simulation.reload().unwrap();
    assert_eq!((count(&simulation), see(&simulation, "new").center().x), (4, 20.0));
    two_copies(&folder, None);
    simulation.reload().unwrap();
    assert_eq!(count(&simulation), 3);
}

#[test]
fn after_a_bad_save_the_last_good_version_runs_on() {
    for bad in ["", "{\"nodes\": [[\"id\""] {
        let (folder, mut simulation) = running();
        let mut untouched = simulation.clone();
        folder.write("spring.jbeam", bad);
        assert!(simulation.reload().unwrap_err().to_string().contains("spring.jbeam"));
        simulation.advance(0.5);
        untouched.advance(0.5);
        assert_eq!(simulation.report(false)["hash"], untouched.report(false)["hash"]);
    }
}
