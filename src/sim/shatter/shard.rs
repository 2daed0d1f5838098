//! One rigid piece of a sprite.

use super::support::Support;
use crate::defs::{BodyPhysics, Settings, Side, Silhouette, Tint};
use crate::geom::{Polygon, Ring, centroid, edges_of, ring_area};
use crate::sim::ObjectId;
use crate::sim::filter::Filter;
use crate::sim::rigid::{RigidWorld, with_material};
use glam::{DVec2, Vec2};
use rapier2d::prelude::*;
use std::sync::Arc;

/// A shard's shape, in its sprite's picture.
pub(crate) struct ShardShape {
    pub islands: Vec<Polygon>,
    /// m².
    pub area: f64,
    /// Of mass. It is the origin of the shard's body.
    pub center: DVec2,
    /// Convex. They are both what is drawn and what collides.
    pub parts: Vec<Ring>,
    pub fringe: Vec<Ring>,
    /// The edges that breaking has made.
    pub cracks: Vec<[DVec2; 2]>,
}

impl ShardShape {
    pub(super) fn new(islands: Vec<Polygon>, silhouette: &Silhouette) -> Self {
        let (rim, cracks): (Vec<_>, Vec<_>) =
            islands.iter().flat_map(Polygon::edges).partition(|&edge| silhouette.is_on_outline(edge));
        Self {
            area: islands.iter().map(Polygon::area).sum(),
            center: centroid(islands.iter().flat_map(|island| &island.0)),
            parts: islands.iter().flat_map(Polygon::convex_parts).collect(),
            fringe: rim.into_iter().filter_map(|edge| silhouette.fringe_of(edge)).collect(),
            cracks,
            islands,
        }
    }

    /// m⁴ about its centre.
    pub(super) fn second_moment(&self) -> f64 {
        let edges = self.islands.iter().flat_map(Polygon::edges).map(|edge| edge.map(|end| end - self.center));
        edges.map(|[a, b]| a.perp_dot(b) * (a.dot(a) + a.dot(b) + b.dot(b)) / 12.0).sum()
    }

    fn shape(&self) -> SharedShape {
        /// m. A thinner part would give Rapier no normal to work with.
        const MIN_THICKNESS: f64 = 2e-6;
        let has_body = |part: &&Ring| {
            ring_area(part) > MIN_THICKNESS * edges_of(part).map(|[a, b]| a.distance(b)).sum::<f64>() / 2.0
        };
        let convex = |part: &Ring| {
            SharedShape::convex_hull(&part.iter().map(|&corner| (corner - self.center).as_vec2()).collect::<Vec<_>>())
        };
        let mut shapes: Vec<SharedShape> = self.parts.iter().filter(has_body).filter_map(convex).collect();
        match shapes.len() {
            0 => SharedShape::ball((self.area / std::f64::consts::PI).sqrt() as f32),
            1 => shapes.remove(0),
            _ => SharedShape::compound(shapes.into_iter().map(|shape| (Pose::IDENTITY, shape)).collect()),
        }
    }
}

/// What a shard passes on to the pieces that it is sliced into.
#[derive(Clone, Copy)]
pub(crate) struct ShardProperties {
    /// `None` until it has been shattered.
    pub side: Option<Side>,
    /// The tick of that shatter.
    pub birth_tick: u64,
    pub managed: bool,
    /// kg/m².
    pub density: f64,
    pub physics: BodyPhysics,
    pub tint: Tint,
    /// The colour of its cracks, and their width in m.
    pub edge: Option<(Tint, f64)>,
}

/// Of a shard's centre of mass.
#[derive(Clone, Copy)]
pub(crate) struct ShardMotion {
    pub center: DVec2,
    pub angle: f64,
    pub velocity: DVec2,
    pub angular_velocity: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum ShardState {
    Free,
    /// Held still until a tick, and then let go with a velocity and a spin.
    Waiting {
        until: u64,
        velocity: DVec2,
        angular_velocity: f64,
    },
    /// Fixed by the manager.
    Settled,
}

#[derive(Clone)]
pub(crate) struct Shard {
    pub(in crate::sim) body: RigidBodyHandle,
    /// Never reused within its sprite.
    pub serial: u64,
    pub shape: Arc<ShardShape>,
    pub properties: ShardProperties,
    pub state: ShardState,
    /// Ticks for which it has been slow, and out of view.
    pub(super) slow_ticks: u32,
    pub(super) offscreen_ticks: u32,
    /// What it rests on, while it is settled.
    pub(super) support: Option<Support>,
    /// Whether a support has moved from under it. It then settles only on what is fixed: freezing takes its
    /// weight off a sprung support, which would rise and thaw it, again and again.
    pub(super) needs_fixed_support: bool,
    /// The part of a stroke that has not yet come out of it, in the picture.
    pub(super) cut_path: Vec<DVec2>,
}

impl Shard {
    pub(super) fn new(
        serial: u64,
        shape: ShardShape,
        properties: ShardProperties,
        motion: ShardMotion,
        object: ObjectId,
        rigid: &mut RigidWorld,
        settings: &Settings,
    ) -> Self {
        let physics = properties.physics;
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::new(motion.center.as_vec2(), motion.angle as f32))
            .linvel(motion.velocity.as_vec2())
            .angvel(if physics.lock_rotation { 0.0 } else { motion.angular_velocity as f32 })
            .gravity_scale(physics.gravity_scale.0 as f32)
            .linear_damping(physics.linear_damp.0 as f32)
            .angular_damping(physics.angular_damp.0 as f32)
            .locked_axes(if physics.lock_rotation { LockedAxes::ROTATION_LOCKED } else { LockedAxes::empty() });
        let mass = MassProperties::new(
            Vec2::ZERO,
            (shape.area * properties.density) as f32,
            (shape.second_moment() * properties.density) as f32,
        );
        let filter = Filter { object, layer: physics.collision_layer, mask: physics.collision_mask };
        let collider = with_material(filter.applied_to(ColliderBuilder::new(shape.shape())), physics.physics_material);
        // Only a concave body can trap another.
        let hooks = if shape.parts.len() > 1 { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() };
        let body = rigid.insert_body(body, collider.mass_properties(mass).active_hooks(hooks), settings);
        Self {
            body,
            serial,
            shape: Arc::new(shape),
            properties,
            state: ShardState::Free,
            slow_ticks: 0,
            offscreen_ticks: 0,
            support: None,
            needs_fixed_support: false,
            cut_path: Vec::new(),
        }
    }

    /// kg.
    pub fn mass(&self) -> f64 {
        self.shape.area * self.properties.density
    }

    /// The map from its picture to the world, `lag` ticks ago.
    pub fn frame(&self, rigid: &RigidWorld, lag: f32) -> glam::DAffine2 {
        rigid.frame_at(self.body, lag) * glam::DAffine2::from_translation(-self.shape.center)
    }

    /// How a part of it moves.
    pub(super) fn motion_of(&self, part: &ShardShape, rigid: &RigidWorld) -> ShardMotion {
        let (mut motion, center) =
            (rigid.rigid_motion(self.body), self.frame(rigid, 0.0).transform_point2(part.center));
        if let ShardState::Waiting { velocity, angular_velocity: spin, .. } = self.state {
            (motion.velocity, motion.angular_velocity) = (velocity, spin);
        }
        ShardMotion {
            center,
            angle: rigid.body(self.body).rotation().angle().into(),
            velocity: motion.velocity_at(center),
            angular_velocity: motion.angular_velocity,
        }
    }

    pub(super) fn set_colliding(&self, colliding: bool, rigid: &mut RigidWorld) {
        let physics = self.properties.physics;
        let [layer, mask] = [physics.collision_layer, physics.collision_mask]
            .map(|bits| Group::from_bits_retain(if colliding { bits } else { 0 }));
        for collider in rigid.body(self.body).colliders().to_vec() {
            rigid.physics.colliders[collider].set_collision_groups(InteractionGroups::new(
                layer,
                mask,
                InteractionTestMode::And,
            ));
        }
    }

    /// Ends a wait, or what the manager has done to it.
    pub fn release(&mut self, rigid: &mut RigidWorld) {
        let state = std::mem::replace(&mut self.state, ShardState::Free);
        if !matches!(state, ShardState::Free) {
            (self.slow_ticks, self.support) = (0, None);
            self.set_colliding(true, rigid);
            rigid.set_fixed(self.body, false);
        }
        if let ShardState::Waiting { velocity, angular_velocity: spin, .. } = state {
            rigid.add_velocity(self.body, velocity, spin);
        }
    }
}
