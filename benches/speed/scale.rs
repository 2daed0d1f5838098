//! How cost grows with load, with contact and with sleep; drawing; and checking a large vehicle.

use crate::{open, play, race, scenes, trusses};
use crumple::Simulation;
use crumple::benchmark_hooks::drawer;
use serde_json::{Value, json};

pub fn growth() {
    let [mut few, mut many, mut small, mut small_threaded] = [50, 500, 2, 2].map(trusses::beam_trusses);
    [&mut few, &mut many, &mut small].into_iter().for_each(|each| each.use_threads(false));
    let [few, many, small, small_threaded] =
        race([&mut || few.advance(0.02), &mut || many.advance(0.02), &mut || small.advance(0.2), &mut || {
            small_threaded.advance(0.2)
        }]);
    println!("500 trusses against 50: {:.1} x", many / few);
    println!("2 trusses with threads against without: {:.2} x", small_threaded / small);
    play::growth();
}

fn hatchbacks(place: impl Fn(f64) -> Value, mut scene: Value) -> Simulation {
    let car = |index: i32| {
        let mut car = place(index.into());
        car["jbeam"] = scenes::shipped("jbeam/hatchback.jbeam").into();
        car
    };
    scene["objects"] = (0..30).map(car).collect();
    open(&tempfile::tempdir().unwrap(), scene)
}

pub fn cars() {
    let (road, wall) = (json!({"points": [[-400, 0], [400, 0]]}), json!({"points": [[0, 9], [9, 9]]}));
    let falling = hatchbacks(|index| json!({"position": [index * -10.0, 0]}), json!({}));
    let queue = hatchbacks(
        |index| json!({"position": [-2.5 - index * 4.5, 0], "velocity": [20, 0]}),
        json!({"terrain": [road, wall]}),
    );
    let heap = scenes::car_heap();
    let whole_run = |start: &Simulation| start.clone().advance(3.0);
    let [falling, queue, heap] =
        crate::race_for(5, [&mut || whole_run(&falling), &mut || whole_run(&queue), &mut || whole_run(&heap)]);
    println!(
        "30 hatchbacks for 3 s against free fall ({falling:.2} s)\n  a pile-up at a wall {:.1} x, dropped in a heap {:.1} x",
        queue / falling,
        heap / falling
    );

    let [mut awake, mut asleep] = [false, true].map(|sleep| {
        let brake = |index: i32| json!({"at": 0, "input": {"object": format!("object{index}"), "brake": 1}});
        let mut parked = hatchbacks(
            |index| json!({"position": [index * 10.0, 0]}),
            json!({"terrain": [road], "sleep": sleep, "script": (1..=30).map(brake).collect::<Value>()}),
        );
        parked.advance(8.0);
        parked
    });
    let [awake, asleep] = race([&mut || awake.advance(0.04), &mut || asleep.advance(0.04)]);
    println!("30 parked hatchbacks asleep against awake: {:.2}%", asleep / awake * 100.0);
}

pub fn drawing() {
    let mut simulation = trusses::beam_trusses(500);
    simulation.advance(0.1);
    let (mut draw, mut triangles) = (drawer(&simulation), 0);
    let [time] = race([&mut || triangles = draw().0]);
    assert!(triangles >= 2 * 104_000);
    println!("The draw list of 104,000 beams: {:.2} ms, {triangles} triangles", time * 1e3);
}

/// A chain of 200 parts, each a file with 4 nodes and 30 beams.
pub fn checking() {
    let folder = tempfile::tempdir().unwrap();
    for part in 0..200 {
        let id = |node: i32| format!("n{}", node.rem_euclid(800));
        let node =
            |node: i32| json!([id(node), f64::from(node % 2), f64::from(node / 4) * 0.02, f64::from(node / 2 % 2)]);
        let beams = (0..30).map(|beam| json!([id(part * 4 + beam % 4), id(part * 4 + beam % 4 + 1 + beam / 4 * 3)]));
        let children = (part * 4 + 1..part * 4 + 5)
            .filter(|&child| child < 200)
            .map(|child| json!([format!("p{child}"), format!("p{child}"), "A part"]));
        let body = json!({
            "slotType": if part == 0 { "main".to_owned() } else { format!("p{part}") },
            "slots": trusses::table(json!(["type", "default", "description"]), children),
            "nodes": trusses::table(json!(["id", "posX", "posY", "posZ"]), [json!({"nodeWeight": "$=2 + 6"})].into_iter().chain((part * 4..part * 4 + 4).map(node))),
            "beams": trusses::table(json!(["id1:", "id2:"]), [json!({"beamSpring": 2e6, "beamDamp": 100})].into_iter().chain(beams)),
        });
        std::fs::write(
            folder.path().join(format!("p{part}.jbeam")),
            format!("{:#}", json!({format!("p{part}"): body})),
        )
        .unwrap();
    }
    let mut check = || {
        let output =
            std::process::Command::new(env!("CARGO_BIN_EXE_crumple")).arg("check").arg(folder.path()).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("800 nodes, 6,000 beams"));
    };
    println!("`crumple check` on 200 files and 6,000 beams: {:.0} ms", race([&mut check])[0] * 1e3);
}
