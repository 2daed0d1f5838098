//! Many pieces of sprites.

use crate::{open, race_for};
use crumple::Simulation;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

fn piece_count(simulation: &Simulation) -> u64 {
    let report = simulation.report(false);
    report["objects"].as_array().unwrap().iter().map(|object| object["pieces"].as_u64().unwrap()).sum()
}

/// Slabs in a row shatter into 100 fragments each, and fall in a trough that they fill from wall to wall.
/// So ten times the fragments make a pile that is ten times as wide.
pub fn pile() {
    let folder = tempfile::tempdir().unwrap();
    RgbaImage::from_pixel(200, 200, Rgba([200; 4])).save(folder.path().join("slab.png")).unwrap();
    println!("Fragments that fall into a pile and lie there, for 2 s");
    for (label, freezes) in [("that may freeze", true), ("that never freeze or sleep", false)] {
        let [few, many] = [2, 20].map(|slabs| {
            let width = f64::from(slabs) * 2.4;
            let slab = |index: i32| json!({"sprite": "slab.png", "position": [1.2 + f64::from(index) * 2.4, 1.5]});
            let shatter = json!({
                "mask": {"circle": {"center": [0, 0], "radius": 2.0 * width}}, "voronoi_seed_count": 100,
                "inside": {"force_base_strength": 0, "scatter_speed": 1},
            });
            let mut simulation = open(
                &folder,
                json!({
                    "sleep": freezes,
                    "terrain": [{"points": [[-1, 9], [0, 9], [0, 0], [width, 0], [width, 9], [width + 1.0, 9]]}],
                    "fragments": {"inside": {"max_fragments": 0, "enable_freeze_on_settled": freezes}},
                    "objects": (0..slabs).map(slab).collect::<Value>(),
                }),
            );
            simulation.perform(&json!({"shatter": shatter}).to_string()).unwrap();
            simulation
        });
        let [short, long] = race_for(3, [&mut || few.clone().advance(2.0), &mut || many.clone().advance(2.0)]);
        let counts = [&few, &many].map(piece_count);
        println!("  {label}: {} in {short:.2} s, {} in {long:.2} s: {:.1} x", counts[0], counts[1], long / short);
    }
}

/// A vase in a pit is cut by 30 strokes, and then blasted every 0.3 s.
pub fn sliced_sprite() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut across = || 4.0 * random.f64() - 2.0;
    let cut =
        |index: i32| json!({"at": 0.5 + 0.1 * f64::from(index), "cut": {"from": [across(), -1], "to": [across(), 3]}});
    let mut script: Vec<Value> = (0..30).map(cut).collect();
    let blast =
        |index: i32| json!({"at": 4.0 + 0.3 * f64::from(index), "blast": {"center": [across(), 0.3], "radius": 2}});
    script.extend((0..7).map(blast));
    let vase = json!({"texture": concat!(env!("CARGO_MANIFEST_DIR"), "/assets/vase.png"), "pixels_per_meter": 200});
    let mut start = open(
        &tempfile::tempdir().unwrap(),
        json!({
            "terrain": [{"points": [[-30, 200], [-4, 200], [-4, 0], [4, 0], [4, 200], [30, 200]]}],
            "objects": [{"sprite": vase, "position": [0, 0.7]}], "script": script,
        }),
    );
    start.advance(5.0);
    let mut end = start.clone();
    let [time] = race_for(
        5,
        [&mut || {
            end = start.clone();
            end.advance(1.0);
        }],
    );
    println!("The sixth second of a sliced and blasted vase, in {} pieces: {time:.2} s", piece_count(&end));
}
