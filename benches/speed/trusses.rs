//! Beams against Rapier's spring joints.

use crate::{open, race_for};
use crumple::Simulation;
use rapier2d::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

const TRUSSES: i32 = 50;
/// Columns and rows of nodes.
const SIZE: [i32; 2] = [17, 4];
const SPRING: f32 = 8e6;
const DAMP: f32 = 125.0;
/// s simulated in one sample. A much shorter one would be over before a second thread had a core.
const SAMPLE: f64 = 0.4;

fn grid([columns, rows]: [i32; 2]) -> impl Iterator<Item = (i32, i32)> {
    (0..columns).flat_map(move |column| (0..rows).map(move |row| (column, row)))
}

fn place((column, row): (i32, i32)) -> Vector {
    Vector::new(column as f32, row as f32) * 0.5
}

fn links([columns, rows]: [i32; 2]) -> impl Iterator<Item = [(i32, i32); 2]> {
    let from_each = grid([columns, rows]).flat_map(|(column, row)| {
        [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(right, up)| [(column, row), (column + right, row + up)])
    });
    from_each.filter(move |&[_, (column, row)]| (1..columns).contains(&column) && (0..rows).contains(&row))
}

fn origin(truss: i32) -> Vector {
    Vector::new((truss % 10) as f32 * 12.0, (truss / 10) as f32 * 5.0)
}

pub fn table(header: Value, rows: impl Iterator<Item = Value>) -> Value {
    std::iter::once(header).chain(rows).collect()
}

/// Holds `truss.jbeam`, which has some `values` besides its springs.
pub fn folder_with_truss(size: [i32; 2], is_cantilever: bool, mut values: Value) -> TempDir {
    let name = |(column, row): (i32, i32)| format!("{column}_{row}");
    let node = |node| json!([name(node), place(node).x, place(node).y, {"fixed": is_cantilever && node.0 == 0}]);
    (values["beamSpring"], values["beamDamp"]) = (SPRING.into(), DAMP.into());
    values["nodes"] = table(json!(["id", "posX", "posY"]), grid(size).map(node));
    values["beams"] = table(json!(["id1:", "id2:"]), links(size).map(|ends| json!(ends.map(name))));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("truss.jbeam"), values.to_string()).unwrap();
    folder
}

/// Cantilevers, so that every beam carries a changing load.
pub fn beam_trusses(count: i32) -> Simulation {
    let objects: Value =
        (0..count).map(|truss| json!({"jbeam": "truss.jbeam", "position": origin(truss).to_array()})).collect();
    let mut simulation = open(&folder_with_truss(SIZE, true, json!({})), json!({"sleep": false, "objects": objects}));
    simulation.use_threads(true);
    simulation
}

/// Rapier's cheapest way to 2 kHz: eight solver substeps in each 250 Hz step, and no colliders.
fn joint_trusses() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = 1.0 / 250.0;
    world.integration_parameters.num_solver_iterations = 8;
    for truss in 0..TRUSSES {
        let body = |node: (i32, i32)| {
            let builder = if node.0 == 0 { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
            world.insert_body(
                builder
                    .translation(origin(truss) + place(node))
                    .additional_mass(25.0)
                    .lock_rotations()
                    .can_sleep(false),
            )
        };
        let bodies: Vec<_> = grid(SIZE).map(body).collect();
        for [a, b] in links(SIZE) {
            let joint =
                SpringJointBuilder::new(place(a).distance(place(b)), SPRING, DAMP).spring_model(MotorModel::ForceBased);
            world.insert_impulse_joint(
                bodies[(a.0 * SIZE[1] + a.1) as usize],
                bodies[(b.0 * SIZE[1] + b.1) as usize],
                joint,
            );
        }
    }
    world
}

pub fn run() {
    let mut joints = joint_trusses();
    let [mut scalar, mut vector, mut threaded] =
        [(false, false), (true, false), (true, true)].map(|(simd, threads)| {
            let mut simulation = beam_trusses(TRUSSES);
            simulation.use_simd(simd);
            simulation.use_threads(threads);
            simulation
        });
    let times = race_for(
        12,
        [
            &mut || (0..(SAMPLE * 250.0).round() as u32).for_each(|_| joints.step()),
            &mut || scalar.advance(SAMPLE),
            &mut || vector.advance(SAMPLE),
            &mut || threaded.advance(SAMPLE),
        ],
    );
    let beams = links(SIZE).count() * TRUSSES as usize;
    println!("{TRUSSES} trusses, {beams} beams, at 2 kHz");
    let names =
        ["Rapier spring joints", "beams, scalar, one thread", "beams, SIMD, one thread", "beams, SIMD, all threads"];
    for (name, time) in names.into_iter().zip(times) {
        println!(
            "  {name:28}{:6.1} ns a beam step {:6.1} x",
            time * 1e9 / (SAMPLE * 2_000.0 * beams as f64),
            times[0] / time
        );
    }
}
