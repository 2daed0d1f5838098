//! The scenes of play, and those that threads and growth are measured on.

use crate::{open, trusses};
use crumple::Simulation;
use serde_json::{Value, json};

pub fn shipped(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The hatchback at full throttle.
pub fn playground_drive() -> Simulation {
    let mut simulation = Simulation::open(shipped("scenes/playground.json")).unwrap();
    simulation.use_threads(false);
    simulation.perform(&json!({"input": {"object": "car", "throttle": 1}}).to_string()).unwrap();
    simulation
}

/// The points of a pit 30 m deep.
pub fn pit(half_width: f64) -> [[f64; 2]; 6] {
    let rim = half_width + 50.0;
    [[-rim, 30.0], [-half_width, 30.0], [-half_width, 0.0], [half_width, 0.0], [half_width, 30.0], [rim, 30.0]]
}

/// m. Every other row is set off.
pub fn jelly_place(index: usize, columns: usize) -> [f64; 2] {
    let (column, row) = ((index % columns) as f64, (index / columns) as f64);
    [2.2 * (column - (columns - 1) as f64 / 2.0) + 0.2 * (row % 2.0), 1.2 + 2.2 * row]
}

/// Cubes of 2 m with default values, about to fall into a pit.
pub fn jellies(joint_type: &str, count: usize, columns: usize) -> Simulation {
    let settings =
        json!({"texture": shipped("assets/jelly-cube.png"), "pixels_per_meter": 125, "joint_type": joint_type});
    let objects: Value =
        (0..count).map(|index| json!({"softbody": settings, "position": jelly_place(index, columns)})).collect();
    let terrain = json!([{"points": pit(1.1 * columns as f64 + 0.5)}]);
    open(&tempfile::tempdir().unwrap(), json!({"sleep": false, "terrain": terrain, "objects": objects}))
}

/// 30 hatchbacks, about to fall ten deep into a pit.
pub fn car_heap() -> Simulation {
    let car = |index: i32| {
        let position = [f64::from(index % 3 - 1) * 4.2, 0.2 + f64::from(index / 3) * 1.8];
        json!({"jbeam": shipped("jbeam/hatchback.jbeam"), "position": position})
    };
    let scene = json!({"terrain": [{"points": pit(6.5)}], "objects": (0..30).map(car).collect::<Value>()});
    open(&tempfile::tempdir().unwrap(), scene)
}

/// One cantilever of 70,000 beams.
pub fn large_truss() -> Simulation {
    let folder = trusses::folder_with_truss([176, 101], true, json!({}));
    open(&folder, json!({"sleep": false, "objects": [{"jbeam": "truss.jbeam"}]}))
}

/// A truss that yields and breaks, about to land on a corner at 72 km/h.
pub fn crashing_truss(size: [i32; 2], self_collision: bool) -> Simulation {
    let values =
        json!({"beamDeform": 20_000, "beamStrength": 40_000, "beamHardening": 5, "selfCollision": self_collision});
    let truss = json!({"jbeam": "truss.jbeam", "position": [0, 0.3], "rotation": 10, "velocity": [0, -20]});
    let scene = json!({"terrain": [{"points": [[-300, 0], [300, 0]]}], "objects": [truss]});
    open(&trusses::folder_with_truss(size, false, values), scene)
}
