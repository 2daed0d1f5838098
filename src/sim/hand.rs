//! Dragging and throwing.
//!
//! The hand sets an acceleration, not a force, so every mass feels the same. A free piece gets it
//! as a rigid body would, spread over all its nodes, so that being carried strains nothing.

use super::beams::Bulk;
use super::{Body, ObjectId, Pick, Structure, World};
use crate::defs::{Aim, TICK};
use glam::{DVec2, Vec2};
use rapier2d::prelude::RigidBodyHandle;

/// rad/s of the critically damped spring between the hand and what it holds.
const EAGERNESS: f64 = 14.0;
/// m/s².
const STRONGEST: f64 = 150.0;
/// 1/s. Keeps what is held from whirling.
const SPIN_DAMPING: f64 = 5.0;
/// m around the held node within which an anchored structure is pulled.
pub(crate) const GRIP_RADIUS: f64 = 1.0;

#[derive(Clone)]
pub(super) struct Hand {
    pub object: ObjectId,
    pub at: DVec2,
    grip: Grip,
}

#[derive(Clone, Copy)]
enum Grip {
    /// `offset` is from the hand to the node when it was taken.
    Node { node: usize, offset: DVec2 },
    /// In the body's own frame.
    Body { body: RigidBodyHandle, point: Vec2 },
}

impl Hand {
    pub fn holds(&self, other: RigidBodyHandle) -> bool {
        matches!(self.grip, Grip::Body { body, .. } if body == other)
    }
}

/// The acceleration in m/s² that brings a point to its goal and holds it there.
fn wanted_acceleration(error: DVec2, velocity: DVec2, gravity: DVec2) -> DVec2 {
    (error * EAGERNESS * EAGERNESS - velocity * 2.0 * EAGERNESS).clamp_length_max(STRONGEST) - gravity
}

/// The linear and angular acceleration of a rigid body that is pulled at `point` toward `goal`.
fn rigid_response(bulk: &Bulk, point: DVec2, goal: DVec2, gravity: DVec2) -> (DVec2, f64) {
    let acceleration = wanted_acceleration(goal - point, bulk.velocity_at(point), gravity);
    let arm = point - bulk.center;
    // Held by a light, far tip, the true inertia would let it whip about.
    let inertia_per_mass = (bulk.inertia / bulk.mass).max(arm.length_squared() / 3.0).max(1e-9);
    (acceleration, arm.perp_dot(acceleration) / inertia_per_mass - bulk.spin * SPIN_DAMPING)
}

/// A soft body takes a share of the pull near the held node, so that it stretches. Returns that
/// share, and each node's multiple of the acceleration.
fn pinch(structure: &Structure, held: usize, piece_mass: f64) -> (f64, impl Fn(usize) -> f64) {
    /// More would make the hand unstable.
    const MOST_MULTIPLE: f64 = 12.0;
    let radius = pinch_radius(structure);
    let weight = move |node: usize| {
        radius.map_or(0.0, |radius| {
            (1.0 - structure.rest_place(node).distance(structure.rest_place(held)) / radius).max(0.0)
        })
    };
    let gripped: f64 = structure.piece_with(held).map(|node| weight(node) * structure.mass_of(node)).sum();
    let multiple = (0.8 * piece_mass / gripped).min(MOST_MULTIPLE);
    (multiple * gripped / piece_mass, move |node| multiple * weight(node))
}

/// An anchored soft body is pulled by a pinch of it, as hard as it takes to stretch.
fn stretch(structure: &Structure, held: usize, goal: DVec2, radius: f64) -> Vec<Vec2> {
    /// rad/s and m/s², like [`EAGERNESS`] and [`STRONGEST`]. More would be unstable at the tick's rate.
    const FIRM: (f64, f64) = (90.0, 3_000.0);
    let is_pinched = |&node: &usize| {
        !structure.is_fixed(node) && structure.rest_place(node).distance(structure.rest_place(held)) < radius
    };
    let pinched = structure.piece_with(held).filter(is_pinched);
    let (error, velocity) = (goal - structure.position[held], structure.bulk(pinched.clone()).velocity);
    let acceleration = (error * FIRM.0 * FIRM.0).clamp_length_max(FIRM.1) - velocity * 2.0 * FIRM.0;
    let mut pull = vec![Vec2::ZERO; structure.position.len()];
    if !structure.is_fixed(held) {
        pinched.for_each(|node| pull[node] = acceleration.as_vec2());
    }
    pull
}

/// m around the held node of a soft body that the hand takes hold of.
fn pinch_radius(structure: &Structure) -> Option<f64> {
    let def = &structure.tissue.as_ref()?.def;
    Some((2.0 * def.interval).max(def.silhouette.size.max_element() / 4.0))
}

fn pull_structure(structure: &Structure, node: usize, goal: DVec2, gravity: DVec2) -> Vec<Vec2> {
    let mut pull = vec![Vec2::ZERO; structure.position.len()];
    let (piece, held) = (structure.piece_with(node), structure.position[node]);
    if piece.clone().any(|other| structure.is_fixed(other)) {
        if let Some(radius) = pinch_radius(structure) {
            return stretch(structure, node, goal, radius);
        }
        let share = |other: usize| (1.0 - structure.position[other].distance(held) / GRIP_RADIUS).max(0.0);
        let gripped = piece.filter(|&other| !structure.is_fixed(other) && share(other) > 0.0);
        let acceleration = wanted_acceleration(goal - held, structure.bulk(gripped.clone()).velocity, DVec2::ZERO);
        gripped.for_each(|other| pull[other] = (acceleration * share(other).sqrt()).as_vec2());
    } else {
        let bulk = structure.bulk(piece.clone());
        let (linear, angular) = rigid_response(&bulk, held, goal, gravity);
        let (local, pinch) = pinch(structure, node, bulk.mass);
        for other in piece {
            let rigid = linear + (structure.position[other] - bulk.center).perp() * angular;
            pull[other] = (rigid * (1.0 - local) + linear * pinch(other)).as_vec2();
        }
    }
    pull
}

impl World {
    pub(super) fn grab(&mut self, aim: Aim) {
        let at = aim.point.0;
        self.hand = self.pick_handle(at, aim.reach.0).and_then(|(index, pick)| {
            let object = &self.objects[index];
            let grip = match (&object.body, pick) {
                (Body::Structure(structure), Pick::Node(node)) => {
                    Grip::Node { node, offset: structure.position[node] - at }
                }
                (_, Pick::Body(body)) => {
                    Grip::Body { body, point: self.rigid.body(body).position().inverse_transform_point(at.as_vec2()) }
                }
                _ => return None,
            };
            Some(Hand { object: object.id, at, grip })
        });
        if let Some(Hand { object, grip: Grip::Body { body, .. }, .. }) = self.hand
            && let Some(index) = self.index_of(object)
        {
            self.release_shard(index, body);
        }
    }

    /// The point that is held, and where the hand is.
    pub fn tether(&self) -> Option<[DVec2; 2]> {
        let hand = self.hand.as_ref()?;
        let held = match (&self.object(hand.object)?.body, hand.grip) {
            (Body::Structure(structure), Grip::Node { node, .. }) => structure.position[node],
            // A shard that is broken or removed slips out of the hand.
            (_, Grip::Body { body, point }) => (*self.rigid.physics.bodies.get(body)?.position() * point).as_dvec2(),
            _ => return None,
        };
        Some([held, hand.at])
    }

    pub(super) fn pull_with_hand(&mut self) {
        let (Some(hand), Some([held, _])) = (self.hand.clone(), self.tether()) else {
            // The handle of a body that has gone may be given out again.
            self.hand = None;
            return;
        };
        let Some(index) = self.index_of(hand.object) else { return };
        let gravity = self.scene.settings.gravity;
        self.disturb(index);
        match (&mut self.objects[index].body, hand.grip) {
            (Body::Structure(structure), Grip::Node { node, offset }) => {
                structure.pull = pull_structure(structure, node, hand.at + offset, gravity)
            }
            (_, Grip::Body { body, .. }) => {
                let (linear, angular) = rigid_response(&self.rigid.bulk(body), held, hand.at, gravity);
                self.rigid.push(body, linear * TICK, angular * TICK);
            }
            _ => {}
        }
    }
}
