//! Dragging and throwing.
//!
//! The mouse joint sets an acceleration, not a force, so every mass feels the same. A free piece gets it
//! as a rigid body would, spread over all its nodes, so that being carried strains nothing.

use crate::defs::{PickQuery, TICK};
use crate::sim::rigid_motion::RigidMotion;
use crate::sim::{Body, Object, ObjectId, Pick, Shard, ShardState, Structure, World};
use glam::{DVec2, Vec2};
use rapier2d::prelude::RigidBodyHandle;

/// rad/s of the critically damped spring between the mouse joint and what it holds.
const FREQUENCY: f64 = 14.0;
/// m/s².
const MAX_ACCELERATION: f64 = 150.0;
/// 1/s. Keeps what is held from whirling.
const ANGULAR_DAMPING: f64 = 5.0;
/// m around the held node within which an anchored structure is pulled.
const GRIP_RADIUS: f64 = 1.0;

#[derive(Clone)]
pub(crate) struct MouseJoint {
    pub object: ObjectId,
    pub target: DVec2,
    anchor: Anchor,
}

#[derive(Clone, Copy)]
enum Anchor {
    /// `offset` is from the mouse joint to the node when it was taken.
    Node { node: usize, offset: DVec2 },
    /// In the body's own frame.
    Body { body: RigidBodyHandle, point: Vec2 },
}

impl MouseJoint {
    pub fn holds(&self, other: RigidBodyHandle) -> bool {
        matches!(self.anchor, Anchor::Body { body, .. } if body == other)
    }
}

/// The acceleration in m/s² that brings a point to its goal and holds it there.
fn spring_acceleration(error: DVec2, velocity: DVec2, gravity: DVec2) -> DVec2 {
    (error * FREQUENCY * FREQUENCY - velocity * 2.0 * FREQUENCY).clamp_length_max(MAX_ACCELERATION) - gravity
}

/// The linear and angular acceleration of a rigid body that is pulled at `point` toward `goal`.
fn rigid_response(motion: &RigidMotion, point: DVec2, goal: DVec2, gravity: DVec2) -> (DVec2, f64) {
    let acceleration = spring_acceleration(goal - point, motion.velocity_at(point), gravity);
    let arm = point - motion.center;
    // Held by a light, far tip, the true inertia would let it whip about.
    let inertia_per_mass = (motion.inertia / motion.mass).max(arm.length_squared() / 3.0).max(1e-9);
    (acceleration, arm.perp_dot(acceleration) / inertia_per_mass - motion.angular_velocity * ANGULAR_DAMPING)
}

/// A soft body takes a share of the pull near the held node, so that it stretches. Returns that
/// share, and each node's multiple of the acceleration.
fn pinch(structure: &Structure, held: usize, piece_mass: f64) -> (f64, impl Fn(usize) -> f64) {
    /// More would make the mouse joint unstable.
    const MAX_MULTIPLE: f64 = 12.0;
    let radius = pinch_radius(structure);
    let weight = move |node: usize| {
        radius.map_or(0.0, |radius| {
            (1.0 - structure.rest_position(node).distance(structure.rest_position(held)) / radius).max(0.0)
        })
    };
    let gripped: f64 = structure.pieces.nodes_with(held).map(|node| weight(node) * structure.nodes.mass_of(node)).sum();
    let multiple = (0.8 * piece_mass / gripped).min(MAX_MULTIPLE);
    (multiple * gripped / piece_mass, move |node| multiple * weight(node))
}

/// An anchored soft body is pulled by a pinch of it, as hard as it takes to stretch.
fn stretch(structure: &Structure, held: usize, goal: DVec2, radius: f64) -> Vec<Vec2> {
    /// rad/s and m/s², like [`FREQUENCY`] and [`MAX_ACCELERATION`]. More would be unstable at the tick's rate.
    const STRETCH_SPRING: (f64, f64) = (90.0, 3_000.0);
    let is_pinched = |&node: &usize| {
        !structure.nodes.is_fixed(node)
            && structure.rest_position(node).distance(structure.rest_position(held)) < radius
    };
    let pinched = structure.pieces.nodes_with(held).filter(is_pinched);
    let (error, velocity) =
        (goal - structure.nodes.position[held], structure.nodes.rigid_motion(pinched.clone()).velocity);
    let acceleration = (error * STRETCH_SPRING.0 * STRETCH_SPRING.0).clamp_length_max(STRETCH_SPRING.1)
        - velocity * 2.0 * STRETCH_SPRING.0;
    let mut force = vec![Vec2::ZERO; structure.nodes.count()];
    if !structure.nodes.is_fixed(held) {
        pinched.for_each(|node| force[node] = acceleration.as_vec2());
    }
    force
}

/// m around the held node of a soft body that the mouse joint takes hold of.
fn pinch_radius(structure: &Structure) -> Option<f64> {
    let def = &structure.soft_body.as_ref()?.def;
    Some((2.0 * def.interval).max(def.silhouette.size.max_element() / 4.0))
}

fn pull_structure(structure: &Structure, node: usize, goal: DVec2, gravity: DVec2) -> Vec<Vec2> {
    let mut force = vec![Vec2::ZERO; structure.nodes.count()];
    let (piece, held) = (structure.pieces.nodes_with(node), structure.nodes.position[node]);
    if piece.clone().any(|other| structure.nodes.is_fixed(other)) {
        if let Some(radius) = pinch_radius(structure) {
            return stretch(structure, node, goal, radius);
        }
        let share = |other: usize| (1.0 - structure.nodes.position[other].distance(held) / GRIP_RADIUS).max(0.0);
        let gripped = piece.filter(|&other| !structure.nodes.is_fixed(other) && share(other) > 0.0);
        let acceleration =
            spring_acceleration(goal - held, structure.nodes.rigid_motion(gripped.clone()).velocity, DVec2::ZERO);
        gripped.for_each(|other| force[other] = (acceleration * share(other).sqrt()).as_vec2());
    } else {
        let motion = structure.nodes.rigid_motion(piece.clone());
        let (linear, angular) = rigid_response(&motion, held, goal, gravity);
        let (local, pinch) = pinch(structure, node, motion.mass);
        for other in piece {
            let rigid = linear + (structure.nodes.position[other] - motion.center).perp() * angular;
            force[other] = (rigid * (1.0 - local) + linear * pinch(other)).as_vec2();
        }
    }
    force
}

impl World {
    /// False if all that the mouse joint would pull on is fixed.
    pub fn can_be_dragged(&self, object: &Object, pick: Pick) -> bool {
        match (object.structure(), pick) {
            (Some(structure), Pick::Node(held)) => structure.pieces.nodes_with(held).any(|node| {
                !structure.nodes.is_fixed(node)
                    && structure.nodes.position[node].distance(structure.nodes.position[held]) < GRIP_RADIUS
            }),
            (_, Pick::Body(body)) => {
                // Grabbing frees a fragment that waits or has settled.
                let is_freed = |shard: &Shard| shard.body == body && !matches!(shard.state, ShardState::Free);
                self.rigid.body(body).is_dynamic() || object.shards().iter().any(is_freed)
            }
            _ => true,
        }
    }

    pub fn grab(&mut self, query: PickQuery) {
        let at = query.point.0;
        self.mouse_joint = self.pick_handle(at, query.reach.0).and_then(|(index, pick)| {
            let object = &self.objects[index];
            let anchor = match (&object.body, pick) {
                (Body::Structure(structure), Pick::Node(node)) => {
                    Anchor::Node { node, offset: structure.nodes.position[node] - at }
                }
                (_, Pick::Body(body)) => {
                    Anchor::Body { body, point: self.rigid.body(body).position().inverse_transform_point(at.as_vec2()) }
                }
                _ => return None,
            };
            Some(MouseJoint { object: object.id, target: at, anchor })
        });
        if let Some(MouseJoint { object, anchor: Anchor::Body { body, .. }, .. }) = self.mouse_joint
            && let Some(index) = self.index_of(object)
        {
            self.release_shard(index, body);
        }
    }

    /// The point that is held, and where the mouse joint is.
    pub fn mouse_joint_ends(&self) -> Option<[DVec2; 2]> {
        let mouse_joint = self.mouse_joint.as_ref()?;
        let held = match (&self.object(mouse_joint.object)?.body, mouse_joint.anchor) {
            (Body::Structure(structure), Anchor::Node { node, .. }) => structure.nodes.position[node],
            // A shard that is broken or removed slips out of the mouse joint.
            (_, Anchor::Body { body, point }) => (*self.rigid.physics.bodies.get(body)?.position() * point).as_dvec2(),
            _ => return None,
        };
        Some([held, mouse_joint.target])
    }

    pub fn apply_mouse_joint(&mut self) {
        let (Some(mouse_joint), Some([held, _])) = (self.mouse_joint.clone(), self.mouse_joint_ends()) else {
            // The handle of a body that has gone may be given out again.
            self.mouse_joint = None;
            return;
        };
        let Some(index) = self.index_of(mouse_joint.object) else { return };
        let gravity = self.scene.settings.gravity;
        self.wake_object(index);
        match (&mut self.objects[index].body, mouse_joint.anchor) {
            (Body::Structure(structure), Anchor::Node { node, offset }) => {
                structure.nodes.external_acceleration =
                    pull_structure(structure, node, mouse_joint.target + offset, gravity)
            }
            (_, Anchor::Body { body, .. }) => {
                let (linear, angular) =
                    rigid_response(&self.rigid.rigid_motion(body), held, mouse_joint.target, gravity);
                self.rigid.add_velocity(body, linear * TICK, angular * TICK);
            }
            _ => {}
        }
    }
}
