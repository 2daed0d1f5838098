//! A pile of 50 jellies against Rapier's own soft bodies, on one thread at 250 Hz.
//!
//! Rapier gets the same nodes and masses, with its default cells: a spring between neighbours, and a constraint on
//! each triangle's area. With springs alone, its pile collapses. Its stiffness is found so that a lone jelly sags as
//! far as Crumple's, and it runs with the cheapest settings that hold the pile.

use crate::{race_for, scenes};
use crumple::Simulation;
use rapier2d::prelude::*;
use serde_json::Value;

const JELLIES: usize = 50;
const COLUMNS: usize = 5;
/// m, of the pit that so many columns get.
const PIT_WIDTH: f32 = 12.0;
/// s in which a lone jelly comes to rest, and in which the pile lands.
const SETTLING: f64 = 3.0;
/// s simulated in one sample.
const SAMPLE: f64 = 0.04;
/// Rapier's substeps and extra solver iterations in each, from the cheapest up.
const EFFORTS: [(usize, usize); 6] = [(1, 0), (1, 1), (2, 0), (2, 1), (4, 0), (4, 3)];

fn place(index: usize) -> Vector {
    scenes::jelly_place(index, COLUMNS).map(|metres| metres as f32).into()
}

fn crumple_pile(count: usize) -> Simulation {
    scenes::jellies("beam", count, COLUMNS)
}

/// The nodes of each jelly.
type Pose = Vec<Vec<Vector>>;

fn crumple_pose(simulation: &Simulation) -> Pose {
    let position = |node: &Value| Vector::from(serde_json::from_value::<[f32; 2]>(node["position"].clone()).unwrap());
    let nodes = |object: &Value| object["nodes"].as_object().unwrap().values().map(position).collect();
    simulation.report(true)["objects"].as_array().unwrap().iter().map(nodes).collect()
}

fn rapier_pose(world: &PhysicsWorld) -> Pose {
    world.soft_bodies.iter().map(|(_, body)| body.particle_positions().collect()).collect()
}

/// m from the lowest node to the mean of all. Twice that is the height of an even pile.
fn center_height(pose: &Pose) -> f32 {
    let heights = || pose.iter().flatten().map(|node| node.y);
    heights().sum::<f32>() / heights().count() as f32 - heights().fold(f32::INFINITY, f32::min)
}

/// One jelly at the origin.
struct Mesh {
    nodes: Vec<Vector>,
    triangles: Vec<[u32; 3]>,
    /// kg.
    mass: f32,
}

fn signed_area(nodes: &[Vector], triangle: [u32; 3]) -> f32 {
    let [a, b, c] = triangle.map(|node| nodes[node as usize]);
    (b - a).perp_dot(c - a) / 2.0
}

impl Mesh {
    fn of(lone: &Simulation) -> Self {
        let nodes: Vec<Vector> = crumple_pose(lone)[0].iter().map(|&node| node - place(0)).collect();
        let sites = nodes.iter().map(|node| voronoice::Point { x: node.x.into(), y: node.y.into() }).collect();
        let bounds = voronoice::BoundingBox::new_centered_square(100.0);
        let diagram = voronoice::VoronoiBuilder::default().set_sites(sites).set_bounding_box(bounds).build().unwrap();
        let delaunay =
            diagram.triangulation().triangles.as_chunks().0.iter().map(|corners| corners.map(|node| node as u32));
        let counter_clockwise =
            |[a, b, c]: [u32; 3]| if signed_area(&nodes, [a, b, c]) > 0.0 { [a, b, c] } else { [a, c, b] };
        let mut triangles: Vec<[u32; 3]> = delaunay.map(counter_clockwise).collect();
        // Nodes that are nearly in line along the outline make slivers, which are outside the body.
        let mean = triangles.iter().map(|&each| signed_area(&nodes, each)).sum::<f32>() / triangles.len() as f32;
        triangles.retain(|&each| signed_area(&nodes, each) > 0.15 * mean);
        Self { nodes, triangles, mass: lone.report(false)["objects"][0]["mass"].as_f64().unwrap() as f32 }
    }

    /// The share of all triangles that are inside out.
    fn inverted_share(&self, pose: &Pose) -> f32 {
        let inverted =
            |nodes: &Vec<Vector>| self.triangles.iter().filter(|&&each| signed_area(nodes, each) < 0.0).count();
        pose.iter().map(inverted).sum::<usize>() as f32 / (pose.len() * self.triangles.len()) as f32
    }

    /// `frequency` is the stiffness of its springs, in Hz.
    fn rapier_pile(&self, count: usize, frequency: f32, (substeps, iterations): (usize, usize)) -> PhysicsWorld {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = 1.0 / 250.0;
        world.integration_parameters.num_solver_iterations = substeps;
        // By default it adds substeps on impact, which this pile does not need.
        world.integration_parameters.soft_bodies.max_extra_substeps = 0;
        for (half_size, center) in [([7.0, 1.0], [0.0, -1.0]), ([1.0, 15.0], [-7.0, 15.0]), ([1.0, 15.0], [7.0, 15.0])]
        {
            let wall = ColliderBuilder::cuboid(half_size[0], half_size[1]).translation(center.into()).friction(1.0);
            world.insert_collider(wall, None);
        }
        // Damped as Crumple's joints and its `wobble_damping` are.
        let material = SoftBodyMaterial {
            deformation_damping: 2.5,
            ..SoftBodyMaterial::uniform(SpringCoefficients::new(frequency, 0.2))
        };
        for index in 0..count {
            let body = SoftBodyBuilder::new(self.nodes.clone()).cells(self.triangles.clone());
            let body = body.translated(place(index)).mass(self.mass).material(material).particle_radius(0.02);
            let body = body.surface_collider(ColliderBuilder::ball(1.0).friction(1.0));
            world.insert_soft_body(body.additional_pgs_iterations(iterations).can_sleep(false));
        }
        world
    }

    /// m by which the centre of a lone jelly has sunk, averaged over what wobble is left.
    fn mean_sag(&self, mut next_pose: impl FnMut() -> Pose) -> f32 {
        center_height(&vec![self.nodes.clone()]) - (0..20).map(|_| center_height(&next_pose())).sum::<f32>() / 20.0
    }

    /// The stiffness in Hz at which Rapier's jelly sags nearest to `wanted`, by bisection; and its sag.
    fn calibrate(&self, wanted: f32, effort: (usize, usize)) -> (f32, f32) {
        let (mut soft, mut stiff, mut found) = (10.0_f32, 400.0_f32, (0.0, 0.0));
        for _ in 0..8 {
            let frequency = (soft * stiff).sqrt();
            let mut lone = self.rapier_pile(1, frequency, effort);
            advance(&mut lone, SETTLING);
            found = (
                frequency,
                self.mean_sag(|| {
                    advance(&mut lone, SAMPLE);
                    rapier_pose(&lone)
                }),
            );
            *(if found.1 > wanted { &mut soft } else { &mut stiff }) = frequency;
        }
        found
    }
}

fn advance(world: &mut PhysicsWorld, seconds: f64) {
    (0..(seconds * 250.0).round() as u32).for_each(|_| world.step());
}

fn timed(work: impl FnOnce()) -> f64 {
    let start = std::time::Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn run() {
    let mut lone = crumple_pile(1);
    let mesh = Mesh::of(&lone);
    lone.advance(SETTLING);
    let sag = mesh.mean_sag(|| {
        lone.advance(SAMPLE);
        crumple_pose(&lone)
    });
    let mut pile = crumple_pile(JELLIES);
    let landing = timed(|| pile.advance(SETTLING));
    let describe = |name: &str, sag: f32, pose: &Pose, landing: f64| {
        println!(
            "  {name:44} sag {:4.1} mm, pile {:5.2} m, {:.1}% inside out, {landing:.1} s to land",
            sag * 1e3,
            2.0 * center_height(pose),
            100.0 * mesh.inverted_share(pose)
        );
    };
    println!("{JELLIES} jellies of {} nodes, dropped into a pit for {SETTLING} s", mesh.nodes.len());
    describe("Crumple", sag, &crumple_pose(&pile), landing);
    // m. Undeformed, with no gaps, the jellies would fill the pit to this.
    let area: f32 = mesh.triangles.iter().map(|&each| signed_area(&mesh.nodes, each)).sum();
    let full_height = JELLIES as f32 * area / PIT_WIDTH;
    for effort in EFFORTS {
        let (frequency, own_sag) = mesh.calibrate(sag, effort);
        let mut rival = mesh.rapier_pile(JELLIES, frequency, effort);
        let own_landing = timed(|| advance(&mut rival, SETTLING));
        let own_pose = rapier_pose(&rival);
        let name = format!("Rapier, {} x {} iterations, springs of {frequency:.0} Hz", effort.0, effort.1 + 1);
        describe(&name, own_sag, &own_pose, own_landing);
        let is_in_pit = own_pose.iter().flatten().all(|node| node.x.abs() < 6.1 && node.y > -0.1);
        let holds = is_in_pit
            && (own_sag / sag - 1.0).abs() < 0.15
            && 2.0 * center_height(&own_pose) > 0.7 * full_height
            && mesh.inverted_share(&own_pose) < 0.01;
        if holds {
            let [ours, theirs] = race_for(10, [&mut || pile.advance(SAMPLE), &mut || advance(&mut rival, SAMPLE)]);
            println!(
                "  s for each second of the landed pile: Crumple {:.2}, Rapier {:.2}: {:.1} x; while it lands {:.1} x",
                ours / SAMPLE,
                theirs / SAMPLE,
                theirs / ours,
                own_landing / landing
            );
            return;
        }
    }
    println!("  Rapier held the pile with none of these settings");
}
