//! A wheel's air, drive and brake.

use super::LiveNodes;
use crate::defs::{ATMOSPHERE, StructureDef, WheelDef};
use glam::Vec2;
use std::f32::consts::TAU;

/// rad/s at which a held brake would ring. It is stiff, and still far from what 2,000 Hz allows.
const BRAKE_FREQUENCY: f32 = 400.0;

#[derive(Clone, Default)]
pub(crate) struct Wheel {
    /// Whether it has parted from its arm, so that drive and brake no longer reach it.
    pub torn_off: bool,
    /// Whether the engine turns it, and still reaches it.
    pub powered: bool,
    pub burst: bool,
    /// Whether it touched anything in the last tick.
    pub touching: bool,
    /// rad/s against the chassis, positive when rolling forward.
    pub roll_speed: f32,
    /// rad/s at which it would turn if it did not slip, in either direction.
    pub(super) road_speed: f32,
    /// Gauge, in Pa.
    pub pressure: f32,
    /// N·m for this tick.
    pub(super) drive_torque: f32,
    pub(super) brake_torque: f32,
    /// N·m in the brake's spring.
    wind_up: f32,
}

impl Wheel {
    pub(super) fn add_forces(&mut self, wheel: &WheelDef, def: &StructureDef, nodes: &mut LiveNodes, h: f32) {
        if !self.burst && !wheel.tread.is_empty() {
            self.inflate(wheel, def, nodes);
        }
        if !self.torn_off {
            self.turn(wheel, def, nodes, h);
        }
    }

    /// Boyle's law on the area between rim and tread. The pressure acts outward on each tread beam.
    fn inflate(&mut self, wheel: &WheelDef, def: &StructureDef, nodes: &mut LiveNodes) {
        /// The pressure stops rising when the air is this small a share of its volume.
        const FLATTEST: f32 = 0.25;
        let around = |node: usize| if node + 1 == wheel.tread.end { wheel.tread.start } else { node + 1 };
        let swept = |node: usize| nodes.offset(wheel.axle, node).perp_dot(nodes.offset(wheel.axle, around(node)));
        let area = wheel.tread.clone().map(swept).sum::<f32>() * nodes.handedness / 2.0;
        let count = wheel.tread.len() as f32;
        let ring_area = |radius_squared: f32| count * radius_squared * (TAU / count).sin() / 2.0;
        let rim_area =
            ring_area(def.nodes[wheel.rim.start].position.distance_squared(def.nodes[wheel.axle].position) as f32);
        let absolute =
            wheel.pressure / ((area - rim_area) / (ring_area(wheel.radius.powi(2)) - rim_area)).max(FLATTEST);
        if absolute > wheel.burst_pressure {
            return self.deflate();
        }
        self.pressure = absolute - ATMOSPHERE;
        let half_load = -self.pressure * wheel.width * nodes.handedness / 2.0;
        for node in wheel.tread.clone() {
            let push = nodes.offset(node, around(node)).perp() * half_load;
            nodes.add_side_force(node, push);
            nodes.add_side_force(around(node), push);
        }
    }

    pub fn deflate(&mut self) {
        (self.burst, self.pressure) = (true, 0.0);
    }

    /// Puts a pure couple on the rim, and the opposite one on the axle and the arm.
    fn turn(&mut self, wheel: &WheelDef, def: &StructureDef, nodes: &mut LiveNodes, h: f32) {
        let count = wheel.rim.len() as f32;
        let center = wheel.rim.clone().map(|node| nodes.offset(wheel.axle, node)).sum::<Vec2>() / count;
        let (mut spread, mut swirl) = (1e-9, 0.0);
        for node in wheel.rim.clone() {
            let arm = nodes.offset(wheel.axle, node) - center;
            spread += arm.length_squared();
            swirl += arm.perp_dot(nodes.side_velocity(node) - nodes.side_velocity(wheel.axle));
        }
        // A crash can push the arm's node onto the axle; a lever that short would fling both.
        let lever = nodes.offset(wheel.axle, wheel.arm);
        let lever_squared = lever.length_squared().max(0.01);
        let arm_spin = lever.perp_dot(nodes.side_velocity(wheel.arm) - nodes.side_velocity(wheel.axle)) / lever_squared;
        let spin = swirl / spread - arm_spin;
        self.roll_speed = -spin * nodes.handedness;
        self.road_speed = nodes.side_velocity(wheel.axle).length() / wheel.radius;

        // The brake is a spring that slips at its limit, so a held wheel does not creep.
        let inverse_mass = |node: usize| def.nodes[node].mass.recip();
        let inertia = (inverse_mass(wheel.rim.start) / spread
            + (inverse_mass(wheel.arm) + inverse_mass(wheel.axle)) / lever_squared)
            .recip();
        let within_limit = |torque: f32| torque.max(-self.brake_torque).min(self.brake_torque);
        self.wind_up = within_limit(self.wind_up + inertia * BRAKE_FREQUENCY.powi(2) * spin * h);
        let torque =
            -self.drive_torque * nodes.handedness - within_limit(self.wind_up + inertia * BRAKE_FREQUENCY * spin);
        if torque != 0.0 {
            for node in wheel.rim.clone() {
                nodes.add_side_force(node, (nodes.offset(wheel.axle, node) - center).perp() * (torque / spread));
            }
            let reaction = lever.perp() * (torque / lever_squared);
            nodes.add_side_force(wheel.arm, -reaction);
            nodes.add_side_force(wheel.axle, reaction);
        }
    }
}
