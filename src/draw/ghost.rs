//! An earlier run, as pale lines over the present one.

use super::{Canvas, Color};
use crate::defs::{RigidShape, Shape};
use crate::geom::{Polygon, Rect, edges_of};
use crate::sim::{Body, World};

/// Distinct from every load colour.
const PALE: Color = [0xFF, 0xA8, 0xF4, 200];
const WIDTH: f32 = 2.0;

pub(crate) fn draw_ghost(canvas: &mut Canvas, world: &World, lag: f32) {
    let view = canvas.camera.view();
    for object in world.objects.iter().filter(|object| world.bounds_of(object).overlaps(&view)) {
        match (&object.body, &object.def.shape) {
            (Body::Structure(structure), _) => {
                for beam in structure.outline() {
                    canvas.line(
                        structure.def.edge_ends(beam).map(|node| structure.nodes.position_at(node, lag)),
                        WIDTH,
                        PALE,
                    );
                }
            }
            (_, Shape::Rigid(def)) => {
                let Some(frame) = world.rigid_frame(object, lag) else { continue };
                match def.shape {
                    RigidShape::Circle { radius } => {
                        canvas.circle_stroke(frame.translation, canvas.to_points(radius), WIDTH, PALE)
                    }
                    RigidShape::Box { size } => {
                        let corners = Rect { min: -size / 2.0, max: size / 2.0 }
                            .corners()
                            .map(|corner| frame.transform_point2(corner));
                        edges_of(&corners).for_each(|edge| canvas.line(edge, WIDTH, PALE));
                    }
                }
            }
            _ => {
                for shard in object.shards() {
                    let frame = world.shard_frame(shard, lag);
                    let edges = shard.shape.islands.iter().flat_map(Polygon::edges);
                    edges.for_each(|edge| canvas.line(edge.map(|end| frame.transform_point2(end)), WIDTH, PALE));
                }
            }
        }
    }
}
