//! Resting islands stop costing time, and wake when something comes near or changes.

use super::contact::Group;
use super::{Activity, Body, Structure, World};
use crate::geom::Rect;
use glam::DVec2;
use rapier2d::prelude::RigidBodyHandle;

/// An island sleeps after this many ticks with nothing faster than `CALM_SPEED` in m/s, if in that
/// time no node has drifted `CALM_DRIFT` in m. The drift keeps a slow creep or a slow topple awake.
const CALM_TICKS: u32 = 250;
const CALM_SPEED: f64 = 0.01;
const CALM_DRIFT: f64 = 0.0005;
/// m/s and J. A chip that trembles under a load, with less than both, keeps nothing awake.
const TREMBLE: (f64, f64) = (0.1, 1e-5);

#[derive(Clone, Default)]
pub(super) struct Calm {
    ticks: u32,
    /// Where the nodes were when the calm began.
    since: Vec<DVec2>,
}

impl Calm {
    /// Counts a tick, and returns whether the structure could sleep.
    fn observe(&mut self, structure: &Structure, bodies_calm: bool) -> bool {
        let drifted = || structure.position.iter().zip(&self.since).any(|(now, then)| now.distance(*then) > CALM_DRIFT);
        if !bodies_calm
            || f64::from(structure.top_speed) > CALM_SPEED
            || structure.is_driven()
            || self.ticks >= CALM_TICKS && drifted()
        {
            self.ticks = 0;
            return false;
        }
        if self.ticks == 0 {
            self.since.clone_from(&structure.position);
        }
        self.ticks += 1;
        self.ticks > CALM_TICKS
    }
}

impl World {
    pub(super) fn wake_group(&mut self, group: &Group) {
        for &index in &group.structures {
            self.objects[index].structure_mut().into_iter().for_each(Structure::wake);
        }
        // Rapier does not know that a structure holds a body up, so it must not judge its rest.
        for &body in &group.bodies {
            self.rigid.physics.wake_up(body, true);
        }
    }

    pub(super) fn send_to_sleep(&mut self, groups: &[Group]) {
        for group in groups.iter().filter(|_| self.scene.settings.sleep) {
            let is_calm = |&body: &RigidBodyHandle| {
                let speed = self.rigid.top_speed(body);
                speed < CALM_SPEED || speed < TREMBLE.0 && self.rigid.bulk(body).kinetic_energy() < TREMBLE.1
            };
            let bodies_calm = group.bodies.iter().all(is_calm);
            let mut all_ready = true;
            for &index in &group.structures {
                let object = &mut self.objects[index];
                if let Body::Structure(structure) = &object.body {
                    all_ready &= object.calm.observe(structure, bodies_calm) && !structure.is_frozen();
                }
            }
            if all_ready {
                for &index in &group.structures {
                    self.objects[index]
                        .structure_mut()
                        .into_iter()
                        .for_each(|structure| structure.halt(Activity::Asleep));
                }
                group.bodies.iter().for_each(|&body| self.rigid.physics.bodies[body].sleep());
            }
        }
    }

    /// Wakes an object that has changed, and whatever may be resting on it.
    pub(super) fn disturb(&mut self, index: usize) {
        for body in self.objects[index].bodies() {
            self.rigid.physics.wake_up(body, true);
        }
        self.disturb_area(self.bounds_of(&self.objects[index]));
    }

    pub(super) fn disturb_area(&mut self, area: Rect) {
        /// m.
        const TOUCHING: f64 = 0.05;
        let area = area.grown(TOUCHING);
        for object in &mut self.objects {
            if let Some(structure) = object.structure_mut().filter(|structure| structure.is_near(area)) {
                structure.wake();
                object.calm.ticks = 0;
            }
        }
        self.rigid
            .bodies_near(area)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|body| self.rigid.physics.wake_up(body, true));
    }
}
