//! Getting a vehicle going again: righting it, and repairing it.

use super::{Structure, World};
use crate::defs::Placement;
use crate::geom::Rect;
use glam::DVec2;

/// m above its support from which it is dropped.
const DROP: f64 = 0.1;

impl World {
    /// How far up something must go to be dropped clear of the terrain, and of what it rested on.
    fn lift(&self, bounds: Rect, old_bottom: f64) -> DVec2 {
        DVec2::Y * (self.ground_top(bounds).max(old_bottom) + DROP - bounds.min.y)
    }

    /// Stands the main piece level, with its damage. An anchored structure stays as it is.
    pub(super) fn right(&mut self, index: usize) {
        let Some(structure) = self.objects[index].structure() else { return };
        let nodes: Vec<usize> = structure.piece_with(structure.main_node()).collect();
        if nodes.iter().any(|&node| structure.is_fixed(node)) {
            return;
        }
        let (center, turn) = (structure.bulk(structure.chassis()).center, -structure.pitch());
        let places = || nodes.iter().map(|&node| structure.position[node]);
        let level = Rect::around(places().map(|place| center + DVec2::from_angle(turn).rotate(place - center)));
        let shift = self.lift(level, Rect::around(places()).min.y);
        self.disturb(index);
        self.objects[index]
            .structure_mut()
            .into_iter()
            .for_each(|structure| structure.set_down(&nodes, center, turn, shift));
    }

    /// Rebuilds it whole and level where its main piece is. An anchored one is rebuilt where it began.
    pub(super) fn repair(&mut self, index: usize) {
        let object = &self.objects[index];
        let Some(old) = object.structure() else { return };
        let anchored = old.def.nodes.iter().any(|node| node.fixed);
        let placement = Placement {
            velocity: DVec2::ZERO,
            spin: 0.0,
            rotation: if anchored { object.def.placement.rotation } else { 0.0 },
            ..object.def.placement
        };
        let mut new = Structure::new(old.def.clone(), placement);
        if !anchored {
            let wreck = Rect::around(old.piece_with(old.main_node()).map(|node| old.position[node]));
            // Its tail stays put, so that a crushed nose does not grow back into the wall.
            let along =
                if placement.mirrored { wreck.max.x - new.bounds.max.x } else { wreck.min.x - new.bounds.min.x };
            let back_off =
                (new.bounds.size().x - wreck.size().x).max(0.0) * if placement.mirrored { 1.0 } else { -1.0 };
            let across = DVec2::X * (along + back_off);
            let shift =
                across + self.lift(Rect { min: new.bounds.min + across, max: new.bounds.max + across }, wreck.min.y);
            new.set_down(&(0..new.position.len()).collect::<Vec<_>>(), DVec2::ZERO, 0.0, shift);
        }
        new.machinery.inputs = old.machinery.inputs.clone();
        self.dismantle(index);
        self.objects[index].body = super::Body::Structure(Box::new(new));
        self.disturb(index);
    }
}
