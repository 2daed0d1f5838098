//! One pile and one structure that are large enough to be shared out give the same bits as on one thread.

use crate::sim::{DamageCount, Kernel, Threads, World};
use crate::test_support::{scene_at, shipped};
use serde_json::{Value, json};

/// Returns the world as it ends.
fn assert_same_on_every_path(objects: Value, ticks: u32) -> World {
    let folder = tempfile::tempdir().unwrap();
    let (path, pit) = (folder.path().join("scene.json"), json!([[-90, 9], [-5, 9], [-5, 0], [60, 0]]));
    std::fs::write(&path, json!({"terrain": [{"points": pit}], "objects": objects}).to_string()).unwrap();
    let start = World::new(scene_at(&path));
    let run = |threads: usize, kernel: Kernel| {
        let (mut world, pool) = (start.clone(), rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        world.kernel = kernel;
        pool.install(|| (0..ticks).for_each(|_| world.step_in_phases(Threads(threads > 1), |_| {})));
        world
    };
    let alone = run(1, Kernel::vector());
    for (threads, kernel) in [(2, Kernel::vector()), (5, Kernel::vector()), (3, Kernel::scalar())] {
        assert_eq!(run(threads, kernel).state_hash(), alone.state_hash(), "{threads} threads");
    }
    alone
}

#[test]
fn a_pile_of_jellies_cars_and_boxes() {
    let object = |index: i32| {
        let mut object = match index % 8 {
            5 => json!({"box": {"size": [1.9, 1.9]}}),
            joints => json!({"softbody": {
                "texture": shipped("assets/jelly-cube.png"), "pixels_per_meter": 125,
                "joint_type": if joints == 2 { "pin" } else { "beam" },
            }}),
        };
        object["position"] = json!([2.05 * f64::from(index % 8) - 3.9, 1.05 + 2.05 * f64::from(index / 8)]);
        object["velocity"] = json!([-1, -4]);
        object
    };
    let car = json!({"jbeam": shipped("jbeam/hatchback.jbeam"), "position": [2, 8.3], "velocity": [0, -9]});
    let world = assert_same_on_every_path((0..32).map(object).chain([car]).collect(), 60);
    assert!(world.beam_steps > 50_000, "{} beam steps", world.beam_steps);
}

#[test]
fn a_truss_of_30_000_beams_that_yields_and_breaks() {
    let name = |column: i32, row: i32| format!("{column}_{row}");
    let (mut nodes, mut beams) = (vec![json!(["id", "posX", "posY"])], vec![json!(["id1:", "id2:"])]);
    for (column, row) in (0..110).flat_map(|column| (0..70).map(move |row| (column, row))) {
        nodes.push(json!([name(column, row), 0.5 * f64::from(column), 0.5 * f64::from(row)]));
        let neighbours = [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(right, up)| (column + right, row + up));
        let within = neighbours.into_iter().filter(|&(column, row)| column < 110 && (0..70).contains(&row));
        beams.extend(within.map(|other| json!([name(column, row), name(other.0, other.1)])));
    }
    let truss = json!({
        "beamSpring": 8e6, "beamDeform": 20_000, "beamStrength": 40_000, "beamHardening": 5, "selfCollision": true,
        "nodes": nodes, "beams": beams,
    });
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("truss.jbeam");
    std::fs::write(&path, truss.to_string()).unwrap();
    let object = json!({"jbeam": path, "position": [0, 0.05], "rotation": 1, "velocity": [0, -20]});
    let DamageCount { yielded, broken } = assert_same_on_every_path(json!([object]), 25).damage;
    assert!(yielded > 100 && broken > 100, "{yielded} yielded and {broken} broke");
}
