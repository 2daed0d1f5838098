//! Crashes a car into a wall at several speeds with no window, and reads the result from events and nodes.
//!
//! `cargo run --release --no-default-features --example headless`, in a checkout.

use crumple::{Assets, Error, EventKind, Placement, World};

const SCENE: &str = "{terrain: [{points: [[-100, 0], [3, 0], [3, 5], [9, 5]]}]}";

fn main() -> Result<(), Error> {
    let mut start = World::new(SCENE, Assets::new())?;
    // The first spawn reads the file. Clones of the world then have it too.
    let parked = start.spawn("jbeam/hatchback.jbeam", Placement::at([0.0, 0.0]))?;
    start.remove(parked);

    println!("km/h  nose (m)  plastic work (kJ)  broken beams");
    for kmh in [30.0, 56.0, 80.0, 120.0] {
        let mut world = start.clone();
        let car = world.spawn("jbeam/hatchback.jbeam", Placement::at([0.0, 0.0]).moving([kmh / 3.6, 0.0]))?;
        let (mut plastic_work, mut broken) = (0.0, 0);
        for _ in 0..60 {
            world.step(1.0 / 60.0);
            for event in world.events() {
                match event.kind {
                    EventKind::Yield => plastic_work += event.strength,
                    EventKind::Break => broken += 1,
                    _ => {}
                }
            }
        }
        let wreck = world.object(car).expect("nothing has removed the car");
        let [door, nose] = ["d1", "n1"].map(|id| wreck.node(id).expect("the hatchback has this node").position);
        let length = (nose[0] - door[0]).hypot(nose[1] - door[1]);
        println!("{kmh:4}  {length:8.2}  {:17.0}  {broken:12}", plastic_work / 1e3);
    }
    Ok(())
}
