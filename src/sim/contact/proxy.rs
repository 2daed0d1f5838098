//! Stand-ins for Rapier's bodies during the substeps.
//!
//! A proxy obeys the body's other contacts as well, or a heavy structure would push a light body
//! through the ground. If a structure loads it, its state replaces what Rapier found for the tick.

use super::pair::{Face, Memories, Owner, Pair, Toll};
use super::slots::{Anchor, Slots};
use crate::defs::{Friction, TICK};
use crate::geom::{Rect, SweepList};
use crate::sim::filter::Filter;
use crate::sim::rigid::{BodyState, Habits, RigidWorld, index_of};
use glam::{DVec2, Vec2};
use rapier2d::parry::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use rapier2d::prelude::{Collider, Pose, RigidBodyHandle, Rotation, Shape};
use std::ops::Range;

/// One convex part of a body, as arms from its centre of mass.
pub(super) enum Part {
    /// Clockwise, so that air is on the left of each edge. A range of [`Proxies::corners`].
    Polygon(Range<usize>),
    Ball {
        center: DVec2,
        radius: f64,
    },
}

pub(super) struct Proxy {
    pub handle: RigidBodyHandle,
    pub slot: usize,
    pub friction: Friction,
    /// m from its centre of mass to its furthest point.
    pub radius: f64,
    /// As the tick began.
    pub bounds: Rect,
    /// A range of [`Proxies::parts`].
    pub parts: Range<usize>,
    pose: Pose,
    /// From everything but the contacts here: linear, then angular in x.
    acceleration: [Vec2; 2],
    /// 1/s: linear, then angular.
    damping: [f32; 2],
}

impl Proxy {
    pub fn owner(&self) -> Owner {
        Owner::Body(index_of(self.handle))
    }

    pub fn anchor(&self, arm: DVec2) -> Anchor {
        Anchor::Body { slot: self.slot, arm }
    }
}

#[derive(Default)]
pub(super) struct Proxies {
    pub list: Vec<Proxy>,
    pub parts: Vec<Part>,
    pub corners: Vec<DVec2>,
    sweep: SweepList,
    manifolds: Vec<ContactManifold<(), ()>>,
}

impl Proxies {
    pub fn clear(&mut self) {
        self.list.clear();
        self.parts.clear();
        self.corners.clear();
    }

    pub fn add(&mut self, rigid: &RigidWorld, handle: RigidBodyHandle, slots: &mut Slots) {
        let (body, state) = (rigid.body(handle), rigid.state_before(handle));
        let properties = body.mass_properties();
        let moves = f32::from(body.is_dynamic());
        let slot = slots.motion.len();
        slots.motion.extend([
            [0.0, 0.0, state.velocity.x * moves, state.velocity.y * moves],
            [0.0, 0.0, state.spin * moves, 0.0],
        ]);
        slots
            .inverse_mass
            .extend([properties.effective_inv_mass.x * moves, properties.effective_world_inv_inertia * moves]);
        let turned_center = state.pose.rotation * body.local_center_of_mass();
        slots.start.extend([state.pose.translation.as_dvec2() + turned_center.as_dvec2(), DVec2::X]);

        let first_part = self.parts.len();
        for collider in rigid.colliders_of(handle) {
            self.add_parts(collider.shape(), Pose::from_parts(-turned_center, state.pose.rotation));
        }
        // Only Rapier knows what a soft body's joints do to it.
        let acceleration = if Habits::of(body).jointed {
            [body.linvel() - state.velocity, Vec2::X * (body.angvel() - state.spin)].map(|change| change / TICK as f32)
        } else {
            [rigid.physics.gravity * body.gravity_scale(), Vec2::ZERO]
        };
        self.list.push(Proxy {
            handle,
            slot,
            friction: Friction::uniform(rigid.colliders_of(handle).next().map_or(0.0, Collider::friction)),
            radius: rigid.radius(handle),
            bounds: rigid.bounds_at(handle, &state.pose),
            parts: first_part..self.parts.len(),
            pose: state.pose,
            acceleration: acceleration.map(|part| part * moves),
            damping: [body.linear_damping(), body.angular_damping()],
        });
    }

    fn add_parts(&mut self, shape: &dyn Shape, pose: Pose) {
        if let Some(ball) = shape.as_ball() {
            self.parts.push(Part::Ball { center: pose.translation.as_dvec2(), radius: ball.radius.into() });
        } else if let Some(cuboid) = shape.as_cuboid() {
            let half = cuboid.half_extents.as_dvec2();
            let first = self.corners.len();
            self.corners.extend(
                Rect { min: -half, max: half }
                    .corners()
                    .iter()
                    .rev()
                    .map(|corner| (pose * corner.as_vec2()).as_dvec2()),
            );
            self.parts.push(Part::Polygon(first..self.corners.len()));
        } else if let Some(polygon) = shape.as_convex_polygon() {
            let first = self.corners.len();
            self.corners.extend(polygon.points().iter().rev().map(|&corner| (pose * corner).as_dvec2()));
            self.parts.push(Part::Polygon(first..self.corners.len()));
        } else if let Some(compound) = shape.as_compound() {
            compound.shapes().iter().for_each(|(offset, part)| self.add_parts(&**part, pose * *offset));
        }
    }

    pub fn accelerate(&self, slots: &mut Slots, h: f32) {
        for proxy in &self.list {
            for (offset, acceleration) in proxy.acceleration.into_iter().enumerate() {
                let speed = slots.speed(proxy.slot + offset);
                slots.add_speed(
                    proxy.slot + offset,
                    (acceleration - speed * proxy.damping[offset] / (1.0 + proxy.damping[offset] * h)) * h,
                );
            }
        }
    }

    /// Call after the slots have moved.
    pub fn update_turns(&self, slots: &mut Slots) {
        for proxy in &self.list {
            slots.start[proxy.slot + 1] = DVec2::from_angle(slots.shift(proxy.slot + 1).x.into());
        }
    }

    pub fn final_state(&self, index: usize, rigid: &RigidWorld, slots: &Slots) -> BodyState {
        let Proxy { handle, slot, pose, .. } = self.list[index];
        let rotation = Rotation::new(pose.rotation.angle() + slots.shift(slot + 1).x);
        let translation = slots.place(slot) - (rotation * rigid.body(handle).local_center_of_mass()).as_dvec2();
        BodyState {
            pose: Pose::from_parts(translation.as_vec2(), rotation),
            velocity: slots.speed(slot),
            spin: slots.speed(slot + 1).x,
        }
    }

    /// Makes a body that is squeezed far beyond its weight count as heavier, at the same weight.
    /// Otherwise the solver could not pass the load through it, and it would chatter.
    pub fn steady_squeezed(&mut self, supports: &[Pair], slots: &mut Slots) {
        /// m/s². A body counts as at least its load over this.
        const FIERCEST: f32 = 1_500.0;
        /// Times its mass. In a jam, load and mass would otherwise raise each other without end.
        const HEAVIEST: f32 = 1_000.0;
        let Some(first_slot) = self.list.first().map(|proxy| proxy.slot) else { return };
        let mut loads = vec![0.0; self.list.len()];
        for pair in supports {
            for anchor in pair.anchors() {
                if let Anchor::Body { slot, .. } = anchor {
                    loads[(slot - first_slot) / 2] += pair.memory.loads[0].min(pair.memory.loads[1]);
                }
            }
        }
        for (proxy, load) in self.list.iter_mut().zip(loads) {
            let factor = (load * slots.inverse_mass[proxy.slot] / FIERCEST).clamp(1.0, HEAVIEST);
            slots.inverse_mass[proxy.slot] /= factor;
            slots.inverse_mass[proxy.slot + 1] /= factor;
            proxy.acceleration = proxy.acceleration.map(|part| part / factor);
        }
    }

    /// Adds the pairs of bodies with each other and with the terrain, out to `reach` in m.
    pub fn add_supports(
        &mut self,
        rigid: &RigidWorld,
        slots: &Slots,
        reach: f64,
        memories: &Memories,
        pairs: &mut Vec<Pair>,
    ) {
        self.sweep.refill(self.list.iter().map(|proxy| proxy.bounds).enumerate());
        let moves = |proxy: &Proxy| slots.inverse_mass[proxy.slot] > 0.0;
        for (index, proxy) in self.list.iter().enumerate().filter(|(_, proxy)| moves(proxy)) {
            let reach = reach.max(rigid.top_speed(proxy.handle) * TICK * 2.0);
            let neighbours = self
                .sweep
                .overlapping(proxy.bounds.grown(reach))
                .filter(|&other| other > index || !moves(&self.list[other]));
            let bodies = neighbours.flat_map(|other| {
                let other = &self.list[other];
                rigid.colliders_of(other.handle).map(move |collider| Support {
                    collider,
                    owner: other.owner(),
                    proxy: Some(other),
                })
            });
            let grounds = rigid.ground_colliders.iter().enumerate();
            let grounds = grounds.map(|(index, &collider)| Support {
                collider: &rigid.physics.colliders[collider],
                owner: Owner::Ground(index),
                proxy: None,
            });
            let is_jointed = |proxy: &Proxy| Habits::of(rigid.body(proxy.handle)).jointed;
            let counts = |support: &Support| {
                // Between soft bodies' regions, Rapier's own contacts are already in the acceleration.
                !(is_jointed(proxy) && support.proxy.is_some_and(is_jointed))
                    && rigid.may_touch(proxy.handle, Filter::of(support.collider))
            };
            for support in bodies.chain(grounds).filter(counts) {
                for collider in rigid.colliders_of(proxy.handle) {
                    self.manifolds.clear();
                    let relative = support.pose().inv_mul(&proxy.pose);
                    let found = DefaultQueryDispatcher.contact_manifolds(
                        &relative,
                        support.collider.shape(),
                        collider.shape(),
                        reach as f32,
                        &mut self.manifolds,
                        &mut None,
                    );
                    for manifold in self.manifolds.iter().filter(|_| found.is_ok()) {
                        pairs.extend(support.pairs(proxy, collider, manifold, slots, memories));
                    }
                }
            }
        }
    }
}

/// What a body may rest on: another body, or a ground.
struct Support<'a> {
    collider: &'a Collider,
    owner: Owner,
    proxy: Option<&'a Proxy>,
}

impl Support<'_> {
    fn pose(&self) -> Pose {
        self.proxy.map_or(Pose::IDENTITY, |proxy| proxy.pose)
    }

    fn pairs(
        &self,
        proxy: &Proxy,
        collider: &Collider,
        manifold: &ContactManifold<(), ()>,
        slots: &Slots,
        memories: &Memories,
    ) -> impl Iterator<Item = Pair> {
        /// m. Rapier lets resting bodies overlap by this much; pushing that out would unsettle them.
        const RAPIER_OVERLAP: f64 = 0.001;
        /// Keeps these features apart from a body's own vertices and edges.
        const SUPPORT_BIT: usize = 1 << 31;
        let pose = manifold.subshape_pos2().map_or(proxy.pose, |part| proxy.pose * *part);
        let normal = -(pose.rotation * manifold.local_n2).as_dvec2();
        let radius_of = |collider: &Collider| collider.shape().as_ball().map_or(0.0, |ball| f64::from(ball.radius));
        // A ball is tracked by its centre, because its touching point changes as it rolls.
        let (radius, support_radius) = (radius_of(collider), radius_of(self.collider));
        manifold.points.iter().enumerate().map(move |(order, contact)| {
            let on_body = pose.translation.as_dvec2() + (pose.rotation * contact.local_p2).as_dvec2();
            let on_support = on_body - normal * (f64::from(contact.dist) + support_radius);
            let key = (
                proxy.owner().feature(SUPPORT_BIT | (manifold.subshape2 as usize) << 1 | order),
                self.owner.feature(manifold.subshape1 as usize),
            );
            let through = self
                .proxy
                .map_or(Anchor::Fixed(on_support), |other| other.anchor(on_support - slots.start[other.slot]));
            Pair {
                key,
                point: proxy.anchor(on_body + normal * radius - slots.start[proxy.slot]),
                radius,
                face: Face::Plane { through, normal },
                clearance: support_radius - RAPIER_OVERLAP,
                friction: proxy.friction.against(Friction::uniform(self.collider.friction())),
                separates: true,
                memory: memories.recall(key),
                active: false,
                toll: Toll::default(),
            }
        })
    }
}
