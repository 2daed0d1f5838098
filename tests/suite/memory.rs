//! What the heap holds, counted on one thread.

use crate::support::*;
use allocation_counter::measure;
use crumple::Simulation;
use serde_json::{Value, json};

/// The most bytes in use while a scene of separate trusses loads and runs.
fn peak_bytes(copies: i32, columns: i32, rows: i32) -> f64 {
    let folder = Folder::new();
    let object =
        |index: i32| json!({"name": format!("t{index}"), "jbeam": block(columns, rows), "position": [0, index * rows]});
    let path = folder.scene(json!({"terrain": flat_ground(), "objects": (0..copies).map(object).collect::<Value>()}));
    let run = || {
        let mut simulation = Simulation::open(&path).unwrap();
        simulation.use_threads(false);
        simulation.advance(2.0 * TICK);
    };
    measure(run).bytes_max as f64
}

#[test]
fn a_hundred_thousand_beams_fit_in_100_mb_and_ten_times_the_structures_in_twelve_times_the_memory() {
    let [few, many, single] = [peak_bytes(50, 17, 4), peak_bytes(500, 17, 4), peak_bytes(1, 160, 160)];
    assert!(many < 12.0 * few && many.max(single) < 100e6, "{few}, {many} and {single} bytes");
}

#[test]
fn a_steady_substep_allocates_nothing() {
    let allocations = |rate: u32| {
        let objects = json!([{"name": "car", "jbeam": shipped("jbeam/hatchback.jbeam")}, {"name": "a", "jbeam": block(4, 3), "position": [9, 0]},
            {"name": "crate", "box": {"size": [1, 1]}, "position": [9.7, 1.51]}]);
        let mut simulation =
            start(json!({"beam_rate": rate, "sleep": false, "terrain": flat_ground(), "objects": objects}));
        simulation.use_threads(false);
        simulation.advance(2.1);
        measure(|| simulation.advance(TICK)).count_total
    };
    assert_eq!(allocations(4_000), allocations(16_000));
}

#[test]
fn spawning_wrecking_and_deleting_for_ever_leaves_memory_flat() {
    let mut simulation = start(json!({"terrain": flat_ground(), "objects": []}));
    simulation.use_threads(false);
    let mut churn = |rounds: u32| {
        for (kind, file) in (0..rounds).flat_map(|_| {
            [("jbeam", "jbeam/cage.jbeam"), ("softbody", "props/jelly-cube.json"), ("sprite", "props/vase.json")]
        }) {
            perform(&mut simulation, json!({"spawn": {"name": "it", kind: shipped(file), "position": [0, 1]}}));
            perform(&mut simulation, json!({"blast": {"center": [0, 1], "radius": 1}}));
            simulation.advance(2.0 * TICK);
            perform(&mut simulation, json!({"delete": {"object": "it"}}));
            simulation.advance(TICK);
        }
    };
    churn(10);
    let grown = measure(|| churn(30)).bytes_current;
    assert!(grown < 100_000, "{grown} bytes");
}
