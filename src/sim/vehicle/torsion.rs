//! A running torsion bar.

use super::{Inputs, LiveNodes};
use crate::defs::{TICK, TorsionDef};
use std::f32::consts::{PI, TAU};

#[derive(Clone, Default)]
pub(crate) struct TorsionBar {
    pub broken: bool,
    /// Radians added to its rest angle by yielding, and by its input.
    set: f32,
    driven: f32,
    /// Radians per second at which its input moves it during this tick.
    pub(super) drive_speed: f32,
    /// Radians from rest. It is kept so that more than half a turn does not read as less.
    edge: f32,
}

impl TorsionBar {
    pub(super) fn follow(&mut self, bar: &TorsionDef, inputs: &Inputs) {
        if let Some(drive) = &bar.drive {
            let input = inputs.channel(&drive.channel).clamp(-1.0, 1.0);
            let gap = drive.limits[usize::from(input > 0.0)] * input.abs() - self.driven;
            self.drive_speed = if gap.abs() < 1e-5 { 0.0 } else { (gap / TICK as f32).clamp(-drive.rate, drive.rate) };
        }
    }

    /// For one substep of `h` s.
    pub(super) fn add_forces(&mut self, bar: &TorsionDef, nodes: &mut LiveNodes, h: f32) {
        self.driven += self.drive_speed * h;
        let [first, from, to, second] = bar.nodes;
        let twist = bar.twist(bar.nodes.map(|node| nodes.position(node)));
        let levers = [(first, 0), (second, 1)].map(|(tip, lever)| {
            (tip, twist.gradients[lever].as_vec3() * nodes.handedness, twist.axis_fractions[lever] as f32)
        });
        let unwrapped = twist.angle as f32 * nodes.handedness - bar.rest_angle - self.set - self.driven - self.edge;
        self.edge += (unwrapped + PI).rem_euclid(TAU) - PI;
        let excess = self.edge.abs() - bar.deform / bar.spring;
        if excess > 0.0 {
            self.set += excess.copysign(self.edge);
            self.edge -= excess.copysign(self.edge);
        }
        let rate: f32 = levers
            .iter()
            .map(|&(tip, slope, foot)| {
                slope.dot(nodes.velocity(tip) - nodes.velocity(from).lerp(nodes.velocity(to), foot))
            })
            .sum();
        let torque = bar.spring * self.edge + bar.damp * rate;
        self.broken = torque.abs() > bar.strength;
        if self.broken {
            return;
        }
        for (tip, slope, foot) in levers {
            nodes.add_force(tip, -slope * torque);
            nodes.add_force_between([from, to], foot, slope * torque);
        }
    }
}
