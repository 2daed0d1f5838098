//! SoftBody2D's impulses and forces. They act on every region, node or body of any object.

use super::{Body, World};
use crate::defs::{Shoving, TICK, ticks_in};
use glam::DVec2;

/// A force on every node or body of an object, for some ticks more.
#[derive(Clone)]
pub(super) struct TimedForce {
    /// N, and N·m about each.
    force: DVec2,
    torque: f64,
    ticks: u64,
}

impl World {
    /// `share` gives the impulse in N·s and the angular impulse in N·m·s for a place.
    pub(super) fn strike(&mut self, index: usize, share: impl Fn(DVec2) -> (DVec2, f64)) {
        self.disturb(index);
        if let Body::Structure(structure) = &mut self.objects[index].body {
            structure.strike(&share);
        }
        let is_sprite = matches!(self.objects[index].body, Body::Sprite(_));
        for body in self.objects[index].bodies() {
            let bulk = self.rigid.bulk(body);
            let (impulse, twist) = share(bulk.center);
            // On a lever far longer than itself, a chip would spin up to any energy.
            let most = if is_sprite { impulse.length() * self.rigid.radius(body) } else { f64::INFINITY };
            self.rigid.push(body, impulse / bulk.mass, twist.max(-most).min(most) / bulk.inertia);
        }
    }

    /// It fades to nothing at `falloff` in m, unless that is 0.
    pub(super) fn strike_from(&mut self, index: usize, impulse: DVec2, point: DVec2, falloff: f64) {
        self.strike(index, |place| {
            let impulse = impulse * if falloff > 0.0 { (1.0 - place.distance(point) / falloff).max(0.0) } else { 1.0 };
            (impulse, (point - place).perp_dot(impulse))
        });
    }

    pub(super) fn start_force(&mut self, index: usize, shoving: &Shoving) {
        let (force, ticks) = (shoving.force.0, shoving.seconds.map_or(1, |seconds| ticks_in(seconds.0)));
        if ticks > 0 {
            self.objects[index].forces.push(TimedForce { force, torque: shoving.position.0.perp_dot(force), ticks });
        }
    }

    /// One tick of every timed force.
    pub(super) fn apply_forces(&mut self) {
        for index in 0..self.objects.len() {
            let forces = &mut self.objects[index].forces;
            if forces.is_empty() {
                continue;
            }
            let (force, torque) =
                forces.iter().fold((DVec2::ZERO, 0.0), |sum, each| (sum.0 + each.force, sum.1 + each.torque));
            forces.iter_mut().for_each(|each| each.ticks -= 1);
            forces.retain(|each| each.ticks > 0);
            if let Body::Structure(structure) = &mut self.objects[index].body {
                structure.add_uniform_load(force, torque);
                self.disturb(index);
            } else {
                self.strike(index, |_| (force * TICK, torque * TICK));
            }
        }
    }
}
