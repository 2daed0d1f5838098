//! Boxes and circles: crates, concrete blocks and iron balls.

use super::Canvas;
use super::palette::{INK, mix, rgb};
use crate::defs::{RigidShape, Shape};
use crate::geom::Rect;
use crate::sim::{Object, World};
use glam::DVec2;

pub(super) fn draw(canvas: &mut Canvas, world: &World, object: &Object, lag: f32) {
    let (Shape::Rigid(def), Some(to_world)) = (&object.def.shape, world.rigid_frame(object, lag)) else { return };
    let local_to_world = |local: DVec2| to_world.transform_point2(local);
    let outline = 1.2 / canvas.camera.zoom;
    let fixed = world.is_fixed_rigid(object);
    match def.shape {
        RigidShape::Box { size } => {
            let inset = |by: f64| {
                Rect { min: -size / 2.0, max: size / 2.0 }
                    .grown(-by.min(size.min_element() / 2.0))
                    .corners()
                    .map(local_to_world)
            };
            let frame = (size.min_element() * 0.14).min(0.14);
            let color = if fixed { rgb(0x9AA3B6) } else { rgb(0xD9A05B) };
            canvas.polygon(inset(0.0), INK);
            canvas.polygon(inset(outline), color);
            canvas.polygon(inset(frame), mix(color, INK, 0.28));
            if !fixed {
                let [a, b, c, d] = inset(frame * 0.7);
                canvas.line([b, d], canvas.to_points(frame * 0.8), mix(color, INK, 0.12));
                canvas.line([a, c], canvas.to_points(frame * 0.8), color);
                inset(frame / 2.0)
                    .into_iter()
                    .for_each(|nail| canvas.circle_filled(nail, canvas.to_points(frame * 0.16), mix(color, INK, 0.6)));
            }
        }
        RigidShape::Circle { radius } => {
            let (center, color) = (local_to_world(DVec2::ZERO), if fixed { rgb(0x9AA3B6) } else { rgb(0x3FB8AF) });
            canvas.circle_filled(center, canvas.to_points(radius), INK);
            canvas.circle_filled(center, canvas.to_points(radius - outline), mix(color, INK, 0.25));
            canvas.circle_filled(center + DVec2::new(-0.05, 0.07) * radius, canvas.to_points(radius * 0.85), color);
            for stripe in [-0.22, 0.22] {
                let ends = [-0.8, 0.8].map(|along| local_to_world(DVec2::new(along, stripe) * radius));
                canvas.line(ends, canvas.to_points(radius * 0.18), mix(color, [255; 4], 0.7));
            }
        }
    }
}
