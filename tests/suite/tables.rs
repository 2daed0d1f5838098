//! `run --csv`, `sweep`, and the crash figures that they hold.

use crate::support::*;
use crumple::Simulation;
use serde_json::json;
use std::collections::HashMap;
use std::path::Path;

/// Runs the program with `--csv`, and returns the rows by column name.
fn table(task: &str, file: &Path, options: &[&str]) -> Vec<HashMap<String, String>> {
    let folder = Folder::new();
    let path = folder.path("out.csv");
    let output = crumple(&[&[task, file.to_str().unwrap(), "--csv", path.to_str().unwrap()], options].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_time_series_follows_free_fall_and_keeps_names_as_text() {
    let folder = Folder::new();
    let scene = folder.scene(json!({"objects": [{"name": "=a,\"b\"", "box": {"size": [1, 1]}}]}));
    let rows = table("run", &scene, &["--seconds", "1", "--csv-step", "0.1"]);
    assert_eq!(rows.len(), 11);
    for row in rows {
        assert_near(row["'=a,\"b\".vy"].parse().unwrap(), -G * row["seconds"].parse::<f64>().unwrap(), 1e-4);
    }
}

#[test]
fn a_sweep_has_every_combination_and_its_rows_equal_single_runs() {
    let scene = shipped("scenes/crash-wall.json");
    let varied = ["--vary", "car.beamDeform@nose=2e4,6e4", "--vary", "car.velocity=[12,0],[16,0]"];
    let common = ["--seconds", "0.6", "--distance", "car.d1:n1"];
    let rows = table("sweep", &scene, &[&varied[..], &common, &["--require", "car.crush<0.6"]].concat());
    assert_eq!(rows.iter().map(|row| row["pass"].as_str()).collect::<Vec<_>>(), ["true", "false", "true", "true"]);
    for row in rows {
        let [deform, velocity] = ["car.beamDeform@nose", "car.velocity"].map(|key| format!("{key}={}", row[key]));
        let single = table("run", &scene, &[&common[..], &["--set", &deform, "--set", &velocity]].concat());
        let figures = single.last().unwrap().iter().filter(|(column, _)| *column != "seconds");
        figures.for_each(|(column, cell)| assert_eq!(&row[column], cell, "{column}"));
    }
}

#[test]
fn a_key_with_a_group_reaches_that_group_alone() {
    let open = |set: &str| Simulation::open_with(shipped("scenes/crash-wall.json"), &[set]);
    let mass = |set: &str| see(&open(set).unwrap(), "car").number("mass");
    assert_near(mass("car.nodeWeight@bonnet=14") - mass("car.nodeWeight@bonnet=4"), 4.0 * 10.0, 1e-9);
    assert!(open("car.nodeWeight@bonet=4").err().unwrap().to_string().contains("did you mean `bonnet`"));
}

#[test]
fn a_crushed_strut_gives_the_figures_of_a_constant_force() {
    let (force, mass, speed) = (20_000.0, 100.0, 10.0);
    let strut = json!({
        "nodes": [["id", "posX", "posY"], {"group": "strut"},
                  ["wall", 1, 0, {"fixed": true, "nodeWeight": 1e-3}], ["ram", 0, 0, {"nodeWeight": mass}]],
        "beams": [["id1:", "id2:"], ["wall", "ram", {"beamSpring": 2e7, "beamDamp": 0, "beamDeform": force, "beamHardening": 0}]],
    });
    let mut simulation =
        start(json!({"gravity": [0, 0], "objects": [{"name": "it", "jbeam": strut, "velocity": [speed, 0]}]}));
    simulation.advance(0.2);
    let (crash, energy) = (Seen(see(&simulation, "it").0["crash"].take()), mass * speed * speed / 2.0);
    assert_near(crash.number("peak_deceleration"), force / mass, 0.01);
    assert_near(crash.number("crush"), energy / force, 0.02);
    assert_near(crash.0["absorbed_by_group"]["strut"].as_f64().unwrap(), energy, 0.02);
}
