//! The Rapier bodies and joints that carry a pin or spring soft body. Between ticks the structure
//! is the truth: the rig takes its changes before Rapier's step, and writes the result back after.

use super::Tissue;
use crate::defs::{JointType, Settings, ShapeType, StructureDef, TICK};
use crate::geom::Rect;
use crate::sim::rigid::{Habits, RigidWorld, with_material};
use crate::sim::{Activity, ObjectId, Structure};
use glam::Vec2;
use rapier2d::prelude::*;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Rig {
    def: Arc<StructureDef>,
    pub bodies: Vec<RigidBodyHandle>,
    /// For each beam that is whole, its joint and the rest length that it was made for.
    joints: Vec<Option<(ImpulseJointHandle, f32)>>,
    /// Whether the bodies hold forces from the tick before.
    forced: bool,
}

fn joint_for(structure: &Structure, tissue: &Tissue, beam: usize) -> GenericJoint {
    let (settings, def) = (&tissue.def.settings, &structure.def.beams[beam]);
    let ([a, b], rest) = (def.ends(), structure.reading(beam).rest_length);
    let mut joint = if settings.joint_type == JointType::Spring {
        let mut joint = SpringJoint::new(rest, def.spring, def.damp).data;
        if settings.length_ratio.0 > 0.0 {
            joint.set_limits(JointAxis::LinX, [0.0, settings.length_ratio.0 as f32 * structure.spawn_length(beam)]);
        }
        joint
    } else {
        let direction = (structure.rest_place(b) - structure.rest_place(a)).as_vec2().normalize_or(Vec2::X);
        let frame = |side: f32| Pose::new(direction * rest * side / 2.0, direction.to_angle());
        let mut joint =
            GenericJointBuilder::new(JointAxesMask::empty()).local_frame1(frame(1.0)).local_frame2(frame(-1.0)).build();
        // A locked axis with Rapier's `softness` creeps under load, but a motor is a true spring.
        for axis in [JointAxis::LinX, JointAxis::LinY] {
            joint.set_motor_position(axis, 0.0, def.spring, def.damp).set_motor_model(axis, MotorModel::ForceBased);
        }
        if settings.angular_limit_enabled {
            let limits = [settings.angular_limit_lower, settings.angular_limit_upper];
            let [lower, upper] = limits.map(|limit| limit.0.to_radians() as f32 * structure.handedness);
            joint.set_limits(JointAxis::AngX, [lower.min(upper), lower.max(upper)]);
        }
        joint
    };
    joint.set_contacts_enabled(!settings.disable_collision);
    joint
}

impl Rig {
    /// In the structure's present pose.
    pub(super) fn new(structure: &Structure, object: ObjectId, rigid: &mut RigidWorld, world: &Settings) -> Self {
        let mut rig = Self { def: structure.def.clone(), bodies: Vec::new(), joints: Vec::new(), forced: false };
        let Some(tissue) = &structure.tissue else { return rig };
        let settings = &tissue.def.settings;
        let habits = Habits { jointed: true, restless: !settings.can_sleep };
        let hooks =
            if settings.exclude_array.is_empty() { ActiveHooks::empty() } else { ActiveHooks::FILTER_CONTACT_PAIRS };
        for (node, region) in tissue.def.regions.iter().enumerate() {
            let (half, mass) = (region.width as f32 / 2.0, structure.def.nodes[node].mass);
            let shape = match settings.shape_type {
                ShapeType::Circle => ColliderBuilder::ball(half),
                ShapeType::Rectangle => ColliderBuilder::cuboid(half, half),
            };
            // That of a whole region, however small its shape had to be.
            let inertia =
                mass * (tissue.def.interval.min(tissue.def.silhouette.size.max_element()) as f32).powi(2) / 4.0;
            let collider =
                with_material(structure.filter(object).applied_to(shape), settings.physics_material_override)
                    .mass_properties(MassProperties::new(Vec2::ZERO, mass, inertia))
                    .active_hooks(hooks)
                    .enabled(structure.def.nodes[node].collision);
            let body =
                RigidBodyBuilder::dynamic().pose(Pose::new(structure.position[node].as_vec2(), tissue.turn[node]));
            let handle = rigid.insert_body(body, habits, world);
            rigid.physics.insert_collider(collider, Some(handle));
            rig.bodies.push(handle);
        }
        let joint = |beam: usize| {
            let [a, b] = structure.def.beams[beam].ends().map(|node| rig.bodies[node]);
            let rest = structure.reading(beam).rest_length;
            (!structure.is_broken(beam))
                .then(|| (rigid.physics.insert_impulse_joint(a, b, joint_for(structure, tissue, beam)), rest))
        };
        rig.joints = (0..structure.def.beams.len()).map(joint).collect();
        rig
    }

    pub(super) fn is_for(&self, structure: &Structure) -> bool {
        Arc::ptr_eq(&self.def, &structure.def)
    }

    pub fn remove(self, rigid: &mut RigidWorld) {
        self.bodies.into_iter().for_each(|body| rigid.remove(body));
    }

    pub(super) fn drive(&mut self, structure: &mut Structure, rigid: &mut RigidWorld) {
        let pull = std::mem::take(&mut structure.pull);
        let (Some(tissue), Activity::Awake) = (&structure.tissue, structure.activity) else { return };
        self.update_joints(structure, tissue, rigid);
        let was_forced = std::mem::replace(&mut self.forced, !pull.is_empty());
        for (node, &handle) in self.bodies.iter().enumerate() {
            if structure.is_fixed(node) == rigid.body(handle).is_dynamic() {
                rigid.set_fixed(handle, structure.is_fixed(node));
            }
            if tissue.is_restless() {
                rigid.physics.wake_up(handle, true);
            }
            if rigid.body(handle).is_sleeping() || structure.is_fixed(node) {
                continue;
            }
            let body = &mut rigid.physics.bodies[handle];
            body.set_linvel(structure.velocity[node], false);
            // A spring cannot turn its bodies, so they would roll like wheels and never grip.
            let is_led = tissue.def.settings.joint_type == JointType::Spring && !tissue.loose[node];
            if body.is_rotation_locked() != is_led {
                body.lock_rotations(is_led, false);
            }
            body.set_angvel(if is_led { lead_spin(structure, tissue, node) } else { tissue.spin[node] }, false);
            if was_forced || self.forced {
                body.reset_forces(false);
                body.add_force(pull.get(node).map_or(Vec2::ZERO, |pull| pull * structure.def.nodes[node].mass), false);
            }
        }
    }

    fn update_joints(&mut self, structure: &Structure, tissue: &Tissue, rigid: &mut RigidWorld) {
        for (beam, slot) in self.joints.iter_mut().enumerate() {
            let Some((handle, rest)) = slot else { continue };
            let reading = structure.reading(beam);
            if reading.broken {
                rigid.physics.remove_impulse_joint(*handle);
                *slot = None;
            } else if std::mem::replace(rest, reading.rest_length) != reading.rest_length
                && let Some(joint) = rigid.physics.impulse_joints.get_mut(*handle, false)
            {
                joint.data = joint_for(structure, tissue, beam);
            }
        }
    }

    pub(super) fn read_back(&self, structure: &mut Structure, rigid: &RigidWorld) {
        let is_moving =
            |&handle: &RigidBodyHandle| rigid.body(handle).is_dynamic() && !rigid.body(handle).is_sleeping();
        if !self.bodies.iter().any(is_moving) {
            if structure.activity == Activity::Awake {
                structure.halt(Activity::Asleep);
            }
            return;
        }
        let Some(mut tissue) = structure.tissue.take() else { return };
        structure.activity = Activity::Awake;
        for (node, &handle) in self.bodies.iter().enumerate().filter(|&(node, _)| structure.inverse_mass[node] > 0.0) {
            let body = rigid.body(handle);
            structure.last_move[node] = body.translation() - structure.position[node].as_vec2();
            (structure.position[node], structure.velocity[node]) = (body.translation().as_dvec2(), body.linvel());
            (tissue.turn[node], tissue.spin[node]) = (body.rotation().angle(), body.angvel());
        }
        structure.top_speed =
            structure.velocity.iter().map(|velocity| velocity.length_squared()).fold(0.0, f32::max).sqrt();
        structure.bounds = Rect::around(structure.position.iter().copied());
        // Rapier keeps the impulses of its last substep.
        let rate = rigid.physics.integration_parameters.num_solver_iterations as f32 / TICK as f32;
        for (beam, slot) in self.joints.iter().enumerate() {
            let Some((joint, rest)) =
                slot.and_then(|(handle, rest)| Some((rigid.physics.impulse_joints.get(handle)?, rest)))
            else {
                continue;
            };
            let along = joint.data.motors[0].impulse + joint.data.limits[0].impulse;
            let across = joint.data.motors[1].impulse.abs() * rate;
            tissue.side_loads[beam] = [across, across * rest / 2.0 + joint.data.limits[2].impulse.abs() * rate];
            structure.bear(beam, along * rate);
        }
        structure.tissue = Some(tissue);
    }
}

/// rad/s that keeps a body turned as the material around it is.
fn lead_spin(structure: &Structure, tissue: &Tissue, node: usize) -> f32 {
    /// Share of the difference that a tick makes up. More would scrub at the ground.
    const GAIN: f32 = 0.05;
    let turn = |other: usize| {
        let (rest, now) = (
            structure.rest_place(other) - structure.rest_place(node),
            structure.position[other] - structure.position[node],
        );
        Vec2::new(rest.dot(now) as f32, rest.perp_dot(now) as f32)
    };
    let wanted: Vec2 = tissue.joined(structure, node).map(turn).sum();
    Vec2::from_angle(-tissue.turn[node]).rotate(wanted).to_angle() * GAIN / TICK as f32
}
