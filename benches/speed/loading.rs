//! How the cost of a scene grows with the length of its lists.

use crate::race_for;
use crumple::Simulation;
use serde_json::{Value, json};

/// From the file to the end of `seconds`, with `count` entries and with ten times as many.
fn tenfold(noun: &str, count: u32, seconds: f64, scene: impl Fn(u32) -> Value) {
    let folder = tempfile::tempdir().unwrap();
    let [short, long] = [count, 10 * count].map(|count| {
        let path = folder.path().join(format!("{count}.json"));
        std::fs::write(&path, scene(count).to_string()).unwrap();
        move || Simulation::open(&path).unwrap().advance(seconds)
    });
    let [few, many] = race_for(7, [&mut || short(), &mut || long()]);
    println!("{count} {noun} {:.0} ms, ten times as many {:.0} ms: {:.1} x", few * 1e3, many * 1e3, many / few);
}

/// All of the script is performed, within 25 ticks.
pub fn script() {
    tenfold("script entries", 10_000, 0.1, |count| {
        let entry = |index: u32| {
            let share = f64::from(index) / f64::from(count);
            json!({"at": 0.09 * share, "input": {"object": "car", "throttle": share}})
        };
        let car = json!({"name": "car", "jbeam": concat!(env!("CARGO_MANIFEST_DIR"), "/jbeam/hatchback.jbeam")});
        json!({"objects": [car], "script": (0..count).map(entry).collect::<Value>()})
    });
}

pub fn objects() {
    tenfold("boxes", 3_000, 0.0, |count| {
        let object = |index: u32| json!({"box": {"size": [1, 1]}, "position": [index % 200 * 2, index / 200 * 2]});
        json!({"objects": (0..count).map(object).collect::<Value>()})
    });
}
