//! What `check` says about stability and bracing, held against simulation.

use crate::support::*;
use crumple::Simulation;
use serde_json::{Value, json};

fn messages(part: &Value, code: &str) -> Vec<String> {
    let folder = Folder::new();
    let report = check(&folder.write("part.jbeam", part.to_string()));
    let found = report["diagnostics"].as_array().unwrap().iter().filter(|each| each["code"] == code);
    found.map(|each| each["message"].as_str().unwrap().to_owned()).collect()
}

/// The value that the advice gives for a key.
fn cure(part: &Value, key: &str) -> f64 {
    let message = &messages(part, "unstable")[0];
    let after = message.split_once(&format!("`{key}` of at ")).unwrap_or_else(|| panic!("{message}")).1;
    after.split(' ').nth(1).unwrap().replace(',', "").parse().unwrap()
}

/// At 2,000 Hz, after a slight preload.
fn shakes(part: &Value) -> bool {
    let part = with(part.clone(), json!({"beamPrecompression": 1.00001, "beamDeform": "FLT_MAX"}));
    let mut simulation =
        start(json!({"gravity": [0, 0], "beam_rate": 2000, "objects": [{"name": "it", "jbeam": part}]}));
    simulation.advance(1.0);
    let is_frozen =
        |simulation: &Simulation| problems(&simulation.report(false)).iter().any(|text| text.contains("frozen"));
    is_frozen(&simulation) || see(&simulation, "it").number("kinetic_energy") > 1.0
}

/// A pyramid whose tip is held along three axes, which a side view would misjudge.
fn pyramid(tip: f64, beam: Value) -> Value {
    json!({
        "nodes": [["id", "posX", "posY", "posZ"], {"nodeWeight": 500},
                  ["a", 1, 0, 0], ["b", 0, 1, 0], ["c", -0.3, 0, 1], ["tip", 0, 0, 0, {"nodeWeight": tip}]],
        "beams": [["id1:", "id2:"], beam, ["a", "b"], ["b", "c"], ["c", "a"], ["tip", "a"], ["tip", "b"], ["tip", "c"]],
    })
}

#[test]
fn the_verdict_and_each_cure_agree_with_simulation_five_percent_either_side() {
    type PartWith = fn(f64) -> Value;
    let cases: [(&str, f64, PartWith); 5] = [
        ("nodeWeight", 0.2, |mass| truss(4, 3, json!({"nodeWeight": mass}), json!({}))),
        ("beamSpring", 9e8, |spring| truss(4, 3, json!({}), json!({"beamSpring": spring}))),
        ("beamDamp", 3e5, |damp| truss(4, 3, json!({}), json!({"beamDamp": damp}))),
        ("nodeWeight", 0.05, |mass| pyramid(mass, json!({}))),
        ("beamSpring", 9e7, |spring| pyramid(2.0, json!({"beamSpring": spring}))),
    ];
    for (key, hopeless, part) in cases {
        let limit = cure(&part(hopeless), key);
        let [safe, past] =
            if key == "nodeWeight" { [1.05, 0.95] } else { [0.95, 1.05] }.map(|share| part(limit * share));
        assert!(messages(&part(limit), "unstable").is_empty(), "{key} of {limit} is a cure");
        assert!(messages(&safe, "unstable").is_empty() && !shakes(&safe), "{key} of {limit}");
        assert!(!messages(&past, "unstable").is_empty() && shakes(&past), "{key} of {limit}");
    }
}

#[test]
fn only_the_light_node_is_named() {
    assert!(messages(&pyramid(0.05, json!({})), "unstable")[0].starts_with("unstable at `tip` at"));
}

#[test]
fn loose_nodes_and_unbraced_parts_are_pointed_out() {
    let mut part = block(3, 2);
    assert!(messages(&part, "unbraced").is_empty() && messages(&part, "loose-node").is_empty());
    part["nodes"].as_array_mut().unwrap().extend([json!(["p", 2, 0]), json!(["q", 2, 0.5]), json!(["stray", 5, 5])]);
    part["beams"].as_array_mut().unwrap().extend([json!(["2_0", "p"]), json!(["2_1", "q"]), json!(["p", "q"])]);
    assert!(messages(&part, "unbraced")[0].ends_with(": `p`, `q`"));
    assert!(messages(&part, "loose-node")[0].ends_with(" `stray`"));
    part["beams"].as_array_mut().unwrap().push(json!(["2_0", "q"]));
    assert!(messages(&part, "unbraced").is_empty());
}
