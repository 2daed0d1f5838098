//! Getting a vehicle going again: righting it, and repairing it.

use super::{Body, Structure, World};
use crate::defs::Placement;
use crate::geom::Rect;
use glam::DVec2;

/// m above its support from which it is dropped.
const DROP: f64 = 0.05;
/// Radians. Steeper ground is a wall or a pit, not something to stand along.
const STEEPEST: f64 = 0.7;
/// m above the terrain from which a wreck is taken to lie on something else, such as a bridge.
const OFF_THE_GROUND: f64 = 0.5;

impl World {
    fn ground_height(&self, x: f64) -> f64 {
        self.ground_top(Rect::around([DVec2::new(x, 0.0)]))
    }

    /// Stands some nodes upright along the ground, `back_off` m behind where `wreck` lies.
    fn stand(&self, structure: &mut Structure, nodes: &[usize], wreck: &Structure, back_off: f64) {
        let x = wreck.bulk(wreck.chassis()).center.x - back_off * f64::from(wreck.handedness);
        let reach = Rect::around(nodes.iter().map(|&node| structure.rest_place(node))).size().x * 0.3;
        let on_terrain = main_places(wreck).any(|place| place.y - self.ground_height(place.x) < OFF_THE_GROUND);
        let slope = (self.ground_height(x + reach) - self.ground_height(x - reach)).atan2(2.0 * reach);
        let along_terrain = on_terrain && slope.abs() < STEEPEST;
        let (center, angle) = (structure.bulk(structure.chassis()).center, if along_terrain { slope } else { 0.0 });
        structure.set_down(nodes, center, angle - structure.pitch(), DVec2::X * (x - center.x));

        let least_floor = if along_terrain { f64::NEG_INFINITY } else { Rect::around(main_places(wreck)).min.y };
        let depth = |&node: &usize| {
            self.ground_height(structure.position[node].x).max(least_floor) - structure.position[node].y
        };
        let art = structure.bounds.min.y - structure.extent().min.y;
        let lift =
            nodes.iter().map(depth).filter(|depth| depth.is_finite()).reduce(f64::max).unwrap_or(0.0) + art / 2.0;
        structure.set_down(nodes, center, 0.0, DVec2::Y * (lift + DROP));
    }

    fn replace_structure(&mut self, index: usize, structure: Structure) {
        self.dismantle(index);
        self.objects[index].body = Body::Structure(Box::new(structure));
        self.disturb(index);
    }

    /// It keeps its damage. An anchored structure or a soft body stays as it is.
    pub(super) fn right(&mut self, index: usize) {
        let Some(old) = self.objects[index].structure() else { return };
        let nodes: Vec<usize> = old.piece_with(old.main_node()).collect();
        if old.tissue.is_none() && !nodes.iter().any(|&node| old.is_fixed(node)) {
            let mut new = old.clone();
            self.stand(&mut new, &nodes, old, 0.0);
            self.replace_structure(index, new);
        }
    }

    /// Rebuilds it whole where its main piece is. An anchored one, or a sprite, is rebuilt where it began.
    pub(super) fn repair(&mut self, index: usize) {
        /// m.
        const FURTHEST_BACK: f64 = 1.5;
        if matches!(self.objects[index].body, Body::Sprite(_)) {
            return self.rebuild(index);
        }
        let object = &self.objects[index];
        let Some(old) = object.structure() else { return };
        let mut new =
            Structure::new(old.def.clone(), Placement { velocity: DVec2::ZERO, spin: 0.0, ..object.def.placement });
        if !old.def.nodes.iter().any(|node| node.fixed) {
            // It backs off by what it has lost, so that a crushed nose does not grow into the wall.
            let lost = (new.bounds.size().x - Rect::around(main_places(old)).size().x).clamp(0.0, FURTHEST_BACK);
            self.stand(&mut new, &(0..old.position.len()).collect::<Vec<_>>(), old, lost);
        }
        new.machinery.inputs = old.machinery.inputs.clone();
        self.replace_structure(index, new);
    }
}

fn main_places(structure: &Structure) -> impl Iterator<Item = DVec2> {
    structure.piece_with(structure.main_node()).map(|node| structure.position[node])
}
