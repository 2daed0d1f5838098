//! What a world holds and how far its objects are in each other, measured without the contact solver.

use crate::geom::{distance_to_segment, triangle_contains};
use crate::sim::{Body, Object, Structure, World};
use glam::DVec2;

pub fn momentum(world: &World) -> DVec2 {
    world.objects.iter().map(|object| world.motion_of_object(object)).map(|motion| motion.velocity * motion.mass).sum()
}

/// Those that can move.
pub fn free_objects(world: &World) -> impl Iterator<Item = &Object> {
    world.objects.iter().filter(|object| object.name != "wall")
}

/// J: kinetic, as seen from a frame with this velocity, and gravitational.
pub fn energy(world: &World, frame: DVec2) -> f64 {
    let of = |mass: f64, position: DVec2, velocity: DVec2| {
        mass * (velocity.distance_squared(frame) / 2.0 - world.scene.settings.gravity.dot(position))
    };
    let of_object = |object: &Object| {
        let nodes = object.structure().into_iter().flat_map(|structure| {
            (0..structure.nodes.count()).map(move |node| {
                of(
                    structure.nodes.mass_of(node),
                    structure.nodes.position[node],
                    structure.nodes.velocity[node].as_dvec2(),
                )
            })
        });
        let bodies = object.bodies().into_iter().map(|body| world.rigid.rigid_motion(body));
        nodes
            .chain(bodies.map(|motion| {
                of(motion.mass, motion.center, motion.velocity) + motion.inertia * motion.angular_velocity.powi(2) / 2.0
            }))
            .sum::<f64>()
    };
    free_objects(world).map(of_object).sum()
}

/// Its colliding nodes, or the corners and centres of its bodies.
pub fn material_points(world: &World, object: &Object) -> Vec<DVec2> {
    match &object.body {
        Body::Structure(structure) => {
            let colliding =
                structure.nodes.position.iter().zip(&structure.def.nodes).filter(|(_, node)| node.collision);
            colliding.map(|(position, _)| *position).collect()
        }
        Body::Sprite(sprite) => (sprite.shards.iter())
            .flat_map(|shard| {
                let frame = shard.frame(&world.rigid, 0.0);
                shard.shape.parts.iter().flatten().map(move |&corner| frame.transform_point2(corner))
            })
            .collect(),
        &Body::Rigid(body) => {
            let (pose, shape) =
                (world.rigid.body(body).position(), world.rigid.colliders_of(body).next().unwrap().shape());
            let corners = shape.as_cuboid().into_iter().flat_map(|cuboid| cuboid.to_polyline());
            corners.chain([glam::Vec2::ZERO]).map(|corner| (*pose * corner).as_dvec2()).collect()
        }
    }
}

/// m by which the deepest of some places is within a structure's solid triangles.
fn depth_in_structure(structure: &Structure, positions: &[DVec2]) -> f64 {
    let mesh = structure.clone().collision_mesh();
    let at = |vertex: u32| structure.nodes.position[vertex as usize];
    let is_of_nodes = |vertices: &[u32]| vertices.iter().all(|&vertex| (vertex as usize) < structure.nodes.count());
    let mut deepest = 0.0_f64;
    for shell in &mesh.shells {
        let triangles = mesh.triangles[shell.triangles.clone()].iter().filter(|triangle| is_of_nodes(&triangle[..]));
        let edges = mesh.edges[shell.edges.clone()].iter().filter(|edge| edge.is_boundary && is_of_nodes(&edge.ends));
        for &position in positions.iter().filter(|&&position| structure.bounds.contains(position)) {
            if triangles.clone().any(|triangle| triangle_contains(triangle.map(at), position)) {
                deepest = deepest.max(
                    edges.clone().map(|edge| distance_to_segment(position, edge.ends.map(at))).fold(9.0, f64::min),
                );
            }
        }
    }
    deepest
}

/// m by which anything is furthest within another object or the terrain.
pub fn deepest_overlap(world: &World) -> f64 {
    let mut deepest = 0.0_f64;
    for guest in free_objects(world) {
        let positions = material_points(world, guest);
        for (ground, &position) in
            world.grounds.iter().flat_map(|ground| positions.iter().map(move |position| (ground, position)))
        {
            deepest = deepest.max(
                ground
                    .nearest_exit_edge(position, 0.0)
                    .map_or(0.0, |edge| distance_to_segment(position, ground.edge(edge))),
            );
        }
        for host in world.objects.iter().filter(|host| host.id != guest.id) {
            deepest = deepest.max(host.structure().map_or(0.0, |structure| depth_in_structure(structure, &positions)));
            for shard in host.shards() {
                let (into, bounds) = (shard.frame(&world.rigid, 0.0).inverse(), world.rigid.bounds(shard.body));
                for position in positions
                    .iter()
                    .filter(|&&position| bounds.contains(position))
                    .map(|&position| into.transform_point2(position))
                {
                    for island in shard.shape.islands.iter().filter(|island| island.contains(position)) {
                        deepest = deepest
                            .max(island.edges().map(|edge| distance_to_segment(position, edge)).fold(9.0, f64::min));
                    }
                }
            }
            if let Body::Rigid(body) = host.body {
                let (pose, shape) =
                    (world.rigid.body(body).position(), world.rigid.colliders_of(body).next().unwrap().shape());
                let depths = positions.iter().map(|position| -shape.distance_to_point(pose, position.as_vec2(), false));
                deepest = deepest.max(depths.fold(0.0, f32::max).into());
            }
        }
    }
    deepest
}

/// How many triangles of soft bodies are inside out.
pub fn inverted_triangles(world: &World) -> usize {
    let of = |structure: &Structure| {
        let area = |nodes: [u32; 3]| {
            let [a, b, c] = nodes.map(|node| structure.nodes.position[node as usize]);
            (b - a).perp_dot(c - a)
        };
        let mesh = structure.clone().collision_mesh();
        let triangles =
            mesh.area_batches.iter().flat_map(|batch| (0..batch.min_area.len()).map(|lane| batch.nodes(lane)));
        triangles.filter(|&nodes| area(nodes) < 0.0).count()
    };
    world.objects.iter().filter_map(Object::structure).filter(|structure| structure.soft_body.is_some()).map(of).sum()
}

/// How many single regions have been torn out of soft bodies.
pub fn crumbs(world: &World) -> usize {
    let tissues = world.objects.iter().filter_map(|object| object.structure()?.soft_body.as_ref());
    tissues.flat_map(|soft_body| &soft_body.loose).filter(|&&loose| loose).count()
}
