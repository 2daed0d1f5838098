//! SoftBody2D's impulses and forces. They act on every region, node or body of any object.

use crate::defs::{ForceCommand, TICK, ticks_in};
use crate::sim::{Body, World};
use glam::DVec2;

/// A force on every node or body of an object, for some ticks more.
#[derive(Clone)]
pub(crate) struct TimedForce {
    /// N, and N·m about each.
    force: DVec2,
    torque: f64,
    ticks: u64,
}

impl World {
    /// `share` gives the impulse in N·s and the angular impulse in N·m·s for a point.
    pub fn apply_impulses(&mut self, index: usize, share: impl Fn(DVec2) -> (DVec2, f64)) {
        self.wake_object(index);
        if let Body::Structure(structure) = &mut self.objects[index].body {
            structure.apply_impulses(&share);
        }
        let is_sprite = matches!(self.objects[index].body, Body::Sprite(_));
        for body in self.objects[index].bodies() {
            let motion = self.rigid.rigid_motion(body);
            let (impulse, twist) = share(motion.center);
            // On a lever far longer than itself, a chip would spin up to any energy.
            let max = if is_sprite { impulse.length() * self.rigid.radius(body) } else { f64::INFINITY };
            self.rigid.add_velocity(body, impulse / motion.mass, twist.max(-max).min(max) / motion.inertia);
        }
    }

    /// It fades to nothing at `falloff` in m, unless that is 0.
    pub fn apply_impulse_at_point(&mut self, index: usize, impulse: DVec2, point: DVec2, falloff: f64) {
        self.apply_impulses(index, |position| {
            let impulse =
                impulse * if falloff > 0.0 { (1.0 - position.distance(point) / falloff).max(0.0) } else { 1.0 };
            (impulse, (point - position).perp_dot(impulse))
        });
    }

    pub fn start_force(&mut self, index: usize, command: &ForceCommand) {
        let (force, ticks) = (command.force.0, command.seconds.map_or(1, |seconds| ticks_in(seconds.0)));
        if ticks > 0 {
            self.objects[index].forces.push(TimedForce { force, torque: command.position.0.perp_dot(force), ticks });
        }
    }

    /// One tick of every timed force.
    pub fn apply_forces(&mut self) {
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
                self.wake_object(index);
            } else {
                self.apply_impulses(index, |_| (force * TICK, torque * TICK));
            }
        }
    }
}
