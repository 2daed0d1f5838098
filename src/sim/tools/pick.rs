//! What is at a point. Results name an object by its index in [`World::objects`].

use crate::geom::distance_to_segment;
use crate::sim::{Body, Object, Structure, World};
use glam::DVec2;
use rapier2d::prelude::RigidBodyHandle;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pick {
    Node(usize),
    Beam(usize),
    Body(RigidBodyHandle),
}

/// Of several at the same distance, the last, which is drawn on top.
fn nearest<T>(candidates: impl Iterator<Item = (f64, T)>, reach: f64) -> Option<(f64, T)> {
    candidates
        .filter(|(distance, _)| *distance <= reach)
        .reduce(|best, next| if next.0 <= best.0 { next } else { best })
}

fn nearest_node(structure: &Structure, point: DVec2, reach: f64) -> Option<(f64, usize)> {
    nearest(structure.nodes.position.iter().enumerate().map(|(node, position)| (position.distance(point), node)), reach)
}

fn nearest_beam(structure: &Structure, point: DVec2, reach: f64) -> Option<(f64, usize)> {
    nearest(structure.intact_beams().map(|beam| (distance_to_segment(point, structure.segment(beam)), beam)), reach)
}

impl World {
    fn nearest_part(
        &self,
        point: DVec2,
        reach: f64,
        find: fn(&Structure, DVec2, f64) -> Option<(f64, usize)>,
    ) -> Option<(usize, usize)> {
        let in_object = |(index, object): (usize, &Object)| {
            let structure = object.structure().filter(|structure| structure.bounds.grown(reach).contains(point))?;
            find(structure, point, reach).map(|(distance, part)| (distance, (index, part)))
        };
        nearest(self.objects.iter().enumerate().filter_map(in_object), reach).map(|(_, found)| found)
    }

    pub fn nearest_beam(&self, point: DVec2, reach: f64) -> Option<(usize, usize)> {
        self.nearest_part(point, reach, nearest_beam)
    }

    /// The node or body by which the thing at a point can be held. Anywhere on or in it will do.
    pub fn pick_handle(&self, point: DVec2, reach: f64) -> Option<(usize, Pick)> {
        let in_object = |(index, object): (usize, &Object)| match &object.body {
            Body::Rigid(_) | Body::Sprite(_) => {
                let bodies =
                    object.bodies().into_iter().filter(|&body| self.rigid.bounds(body).grown(reach).contains(point));
                nearest(bodies.map(|body| (self.rigid.distance_to(body, point), (index, Pick::Body(body)))), reach)
            }
            Body::Structure(structure) if structure.extent().grown(reach).contains(point) => {
                let (to_node, node) = nearest_node(structure, point, f64::INFINITY)?;
                let (distance, node) =
                    match nearest_beam(structure, point, reach).filter(|&(to_beam, _)| to_beam < to_node) {
                        Some((to_beam, beam)) => {
                            let ends = structure.def.beams[beam]
                                .ends()
                                .map(|end| (structure.nodes.position[end].distance(point), end));
                            (to_beam, nearest(ends.into_iter(), f64::INFINITY)?.1)
                        }
                        None => (to_node, node),
                    };
                Some((if structure.covers(point) { 0.0 } else { distance }, (index, Pick::Node(node))))
            }
            Body::Structure(_) => None,
        };
        nearest(self.objects.iter().enumerate().filter_map(in_object), reach).map(|(_, found)| found)
    }

    /// The node, beam or body to describe when the pointer is at a point.
    pub fn pick_detail(&self, point: DVec2, reach: f64) -> Option<(usize, Pick)> {
        let node = self.nearest_part(point, reach * 0.7, nearest_node).map(|(index, node)| (index, Pick::Node(node)));
        let beam = || self.nearest_beam(point, reach).map(|(index, beam)| (index, Pick::Beam(beam)));
        node.or_else(beam).or_else(|| self.pick_handle(point, 0.0).filter(|(_, pick)| matches!(pick, Pick::Body(_))))
    }
}
