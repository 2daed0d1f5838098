//! What people do: drive through the playground, and drop things in piles.

use crate::{race_for, scenes};
use crumple::Simulation;
use std::sync::atomic::{AtomicBool, Ordering};

/// A copy of a scene, run for some seconds.
fn run_copy(start: &Simulation, seconds: f64, threads: bool) -> Simulation {
    let mut copy = start.clone();
    copy.use_threads(threads);
    copy.advance(seconds);
    copy
}

/// s that some seconds of a scene take on one thread and on all. Both must end in the same state.
fn one_thread_and_all(start: &Simulation, seconds: f64, laps: u32) -> [f64; 2] {
    let (mut alone, mut shared) = (None, None);
    let times = race_for(
        laps,
        [&mut || alone = Some(run_copy(start, seconds, false)), &mut || shared = Some(run_copy(start, seconds, true))],
    );
    let [alone, shared] = [alone, shared].map(|end| end.unwrap().report(false)["hash"].clone());
    assert_eq!(alone, shared);
    times
}

pub fn run() {
    println!("Times as fast as real time, on one thread and on {}", rayon::current_num_threads());
    for (name, start, seconds, laps) in [
        ("The playground drive, 12 s", scenes::playground_drive(), 12.0, 3),
        ("10 pin jellies land, 2 s", scenes::jellies("pin", 10, 5), 2.0, 10),
        ("50 beam jellies land, 2 s", scenes::jellies("beam", 50, 5), 2.0, 5),
        ("30 hatchbacks land, 3 s", scenes::car_heap(), 3.0, 5),
        ("One truss of 70,000 beams, 0.2 s", scenes::large_truss(), 0.2, 20),
    ] {
        let [alone, shared] = one_thread_and_all(&start, seconds, laps);
        println!(
            "  {name:34}{:6.2} x {:6.2} x; threads gain {:.2} x",
            seconds / alone,
            seconds / shared,
            alone / shared
        );
    }
}

/// Every core is kept busy by a thread that spins.
pub fn on_a_busy_machine() {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        for (name, start) in [("50 beam jellies", scenes::jellies("beam", 50, 5)), ("One truss", scenes::large_truss())]
        {
            let [alone, shared] = one_thread_and_all(&start, 3.0, 3);
            println!("{name} for 3 s on a busy machine: threads gain {:.2} x", alone / shared);
        }
        is_done.store(true, Ordering::Relaxed);
    });
}

pub fn growth() {
    let tenfold = |name: &str, [few, many]: [Simulation; 2], seconds: f64| {
        let [few, many] =
            race_for(3, [&mut || drop(run_copy(&few, seconds, false)), &mut || drop(run_copy(&many, seconds, false))]);
        println!("{name}: {:.1} x", many / few);
    };
    for self_collision in [false, true] {
        let trusses = [[32, 16], [98, 50]].map(|size| scenes::crashing_truss(size, self_collision));
        tenfold(
            &format!("A crashing truss of 19,100 beams against 1,900, selfCollision {self_collision}"),
            trusses,
            0.5,
        );
    }
    // Equally deep, since a deeper pile lands harder.
    tenfold(
        "100 beam jellies against 10, five deep",
        [(10, 2), (100, 20)].map(|(count, columns)| scenes::jellies("beam", count, columns)),
        2.0,
    );
    tenfold(
        "50 beam jellies ten deep against 5 side by side",
        [5, 50].map(|count| scenes::jellies("beam", count, 5)),
        2.0,
    );
}
