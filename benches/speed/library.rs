//! What the typed API costs a game, against the step itself.

use crate::{race, scenes};
use crumple::{Assets, Placement, Tessellator, World};
use std::hint::black_box;

pub fn run() {
    const FRAME: f64 = 1.0 / 60.0;
    let mut world = World::new("{sleep: false, terrain: [{points: [[-99, 0], [99, 0]]}]}", Assets::new()).unwrap();
    for index in 0..10 {
        let file = if index % 2 == 0 { "jbeam/hatchback.jbeam" } else { "props/jelly-cube.json" };
        world.spawn(scenes::shipped(file), Placement::at([5.0 * f64::from(index), 1.0])).unwrap();
    }
    (0..120).for_each(|_| _ = world.step(FRAME));
    let (seen, mut tessellator) = (world.clone(), Tessellator::new());
    let mut read = || seen.objects().flat_map(|object| object.nodes()).for_each(|node| _ = black_box(node.position));
    let mut tessellate = || drop(tessellator.area(&seen, [[-5.0, -5.0], [50.0, 10.0]], 25.0));
    let [tick, reading, meshes] = race([&mut || _ = world.step(World::TICK), &mut read, &mut tessellate]);
    println!(
        "Five cars and five jellies. Reading every node: {:.2}% of one tick; their meshes: {:.1} ticks",
        100.0 * reading / tick,
        meshes / tick
    );
}
