//! The stretch of a terrain that an island can reach, as a shell.

use super::BACKFACE_TOLERANCE;
use super::slots::Slots;
use crate::geom::Rect;
use crate::sim::collision_mesh::{CollisionMesh, MeshEdge, MeshPoint, Shell, Sides};
use crate::sim::terrain::Ground;

/// Its vertices are slots. Returns the slot that the terrain's own first vertex would have, wrapping below 0.
pub(super) fn add_terrain(mesh: &mut CollisionMesh, ground: &Ground, area: Rect, slots: &mut Slots) -> usize {
    let (edges, first_slot, first_edge) = (ground.edges_under(area), slots.len(), mesh.edges.len());
    for vertex in edges.start..=edges.end {
        let (slot, order) = (slots.add_fixed(ground.outline[vertex]), vertex - edges.start);
        // Only a peak can come between two nodes.
        let point =
            MeshPoint { collides: ground.concavity_at(vertex) < 0.0, ..MeshPoint::new(slot, 0.0, ground.friction) };
        mesh.add_point(point, (order.max(1) - 1..edges.len().min(order + 1)).map(|edge| first_edge + edge));
        if vertex < edges.end {
            let edge = MeshEdge::new(vertex, [slot, slot + 1], 0.0, Sides::LEFT, ground.friction);
            mesh.edges.push(MeshEdge { overhang: overhang(ground, vertex), ..edge });
        }
    }
    mesh.close_shell(0, Shell { mass: f32::INFINITY, ..Shell::default() });
    first_slot.wrapping_sub(edges.start)
}

fn overhang(ground: &Ground, edge: usize) -> [f32; 2] {
    let is_end_wall = edge == 0 || edge + 2 == ground.outline.len();
    [edge, edge + 1].map(|vertex| match ground.concavity_at(vertex) {
        // In a hollow, a node that is slightly buried in one edge must still meet the next.
        angle if angle > 0.0 => 0.02,
        // Two terrains may butt together, and a node must slide from one to the other.
        _ if is_end_wall => -BACKFACE_TOLERANCE,
        _ => 1e-4,
    })
}
