//! Steps one island through a tick.

use super::SPECULATIVE_DISTANCE;
use super::broad_phase::{BroadPhase, Query};
use super::collider::{Collider, ColliderInfo, MeshSource};
use super::hits::{self, Hit};
use super::limits::{Limit, LimitSource};
use super::member::Member;
use super::pair::Pair;
use super::proxy::Proxy;
use super::rate;
use super::rigid_contacts::RigidContacts;
use super::settling::damp_loads;
use super::slots::{Frame, Slots};
use super::solver::Solver;
use super::terrain_mesh::add_terrain;
use super::warm_start::{Owner, WarmStartCache};
use crate::defs::{Settings, TICK};
use crate::geom::Rect;
use crate::sim::ObjectId;
use crate::sim::beams::{ForceSums, Kernel, Structure, Substep};
use crate::sim::collision_mesh::{Attachment, CollisionMesh};
use crate::sim::filter::Filter;
use crate::sim::rigid::{BodyState, RigidWorld};
use crate::sim::terrain::Ground;
use glam::{DVec2, Vec2};
use rapier2d::prelude::RigidBodyHandle;
use std::cell::RefCell;

/// What islands read but never change, so that they can run on any thread.
pub(crate) struct Surroundings<'a> {
    pub settings: &'a Settings,
    pub grounds: &'a [Ground],
    pub rigid: &'a RigidWorld,
    pub cache: &'a WarmStartCache,
    pub kernel: Kernel,
}

pub(crate) struct Island<'a> {
    members: Vec<Member<'a>>,
    bodies: &'a [RigidBodyHandle],
    /// m that anything in it might move in this tick.
    reach: f64,
}

pub(crate) struct Outcome {
    pub cache: WarmStartCache,
    pub hits: Vec<Hit>,
    /// The bodies that a structure has moved.
    pub moved_bodies: Vec<(RigidBodyHandle, BodyState)>,
}

/// Buffers with no meaning between islands, kept so that a steady substep allocates nothing.
#[derive(Default)]
struct Workspace {
    slots: Slots,
    sums: ForceSums,
    proxies: Vec<Proxy>,
    rigid_contacts: RigidContacts,
    /// The shells of the proxies and of the terrain.
    shared_mesh: CollisionMesh,
    colliders: Vec<ColliderInfo>,
    broad_phase: BroadPhase,
    pairs: Vec<Pair>,
    limits: Vec<Limit>,
    solver: Solver,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

impl<'a> Island<'a> {
    pub fn new(
        structures: impl Iterator<Item = (ObjectId, &'a mut Structure)>,
        bodies: &'a [RigidBodyHandle],
        reach: f64,
    ) -> Self {
        let members = structures.map(|(id, structure)| Member { id, structure, first_slot: 0, mesh: None }).collect();
        Self { members, bodies, reach }
    }

    /// Beam steps in this tick: a measure of its work.
    pub fn cost(&self, settings: &Settings) -> usize {
        self.members.iter().map(|member| member.structure.def.beams.len()).sum::<usize>()
            * rate::substeps(&self.members, settings, 0.0) as usize
    }

    fn bounds(&self) -> Rect {
        self.members.iter().map(|member| member.structure.bounds).fold(Rect::EMPTY, Rect::union)
    }

    pub fn step(&mut self, surroundings: &Surroundings) -> Outcome {
        WORKSPACE.with_borrow_mut(|work| {
            let needs_speed =
                |member: &Member| member.structure.tissue.is_some() || member.structure.collides_with_itself;
            let speed = if self.members.iter().any(needs_speed) {
                let area = self.bounds().grown(self.reach);
                let is_near_terrain = surroundings.grounds.iter().any(|ground| ground.reaches(area));
                rate::closing_speed(&self.members, self.bodies, surroundings.rigid, is_near_terrain)
            } else {
                0.0
            };
            let substeps = rate::substeps(&self.members, surroundings.settings, speed);
            let h = (TICK / f64::from(substeps)) as f32;
            self.begin(work, surroundings, speed, h);
            for index in 0..substeps {
                let substep = Substep {
                    kernel: surroundings.kernel,
                    gravity: surroundings.settings.gravity.as_vec2(),
                    h,
                    progress: (index + 1) as f32 / substeps as f32,
                };
                for member in &mut self.members {
                    let slots = member.slots();
                    member.structure.accelerate(substep, &mut work.slots.motion[slots], &mut work.sums);
                }
                work.proxies.iter().for_each(|proxy| proxy.accelerate(&mut work.slots, h));
                if !work.colliders.is_empty() {
                    self.solve_constraints(work, surroundings, index as f32 * h, h);
                }
                work.slots.advance(h);
            }
            self.end(work, surroundings, substeps)
        })
    }

    fn begin(&mut self, work: &mut Workspace, surroundings: &Surroundings, speed: f32, h: f32) {
        /// m. No spring throws a node this far in one tick.
        const FAR: f64 = 1.0;
        work.slots.clear();
        work.shared_mesh.clear();
        work.colliders.clear();
        work.pairs.clear();
        work.limits.clear();
        let area = self.bounds().grown(self.reach + FAR);
        let grounds = || surroundings.grounds.iter().enumerate().filter(|(_, ground)| ground.reaches(area));
        let is_alone = self.members.len() == 1 && self.bodies.is_empty() && grounds().next().is_none();
        for (index, member) in self.members.iter_mut().enumerate() {
            member.first_slot = work.slots.len();
            member.structure.begin_tick(h, &mut work.slots.motion, &mut work.sums);
            work.slots.inverse_mass.extend(member.structure.inverse_masses());
            work.slots.start.extend(&member.structure.position);
            work.slots.start.resize(work.slots.len(), DVec2::ZERO);
            if !is_alone || member.structure.collides_with_itself || member.structure.tissue.is_some() {
                work.add_member(member, index, speed, surroundings.cache);
            }
        }
        work.add_bodies(self.bodies, surroundings, self.reach);
        for (index, ground) in grounds() {
            let first_feature = add_terrain(&mut work.shared_mesh, ground, area, &mut work.slots);
            work.add_shared_collider(
                Owner::Terrain(index),
                MeshSource::Terrain(index),
                first_feature,
                Filter::GROUND,
                0.0,
            );
        }
        let colliders = work.colliders.iter().map(|info| self.collider(info, &work.shared_mesh, surroundings));
        work.broad_phase.begin_tick(colliders, &work.slots);
    }

    fn collider<'b>(
        &'b self,
        info: &'b ColliderInfo,
        shared: &'b CollisionMesh,
        surroundings: &Surroundings<'b>,
    ) -> Collider<'b> {
        let (member, ground) = match info.source {
            MeshSource::Structure(index) => (Some(&self.members[index]), None),
            MeshSource::Terrain(index) => (None, Some(&surroundings.grounds[index])),
            MeshSource::Body => (None, None),
        };
        let mesh = member.and_then(|member| member.mesh.as_deref()).unwrap_or(shared);
        Collider {
            info,
            mesh,
            shell: &mesh.shells[info.shell],
            structure: member.map(|member| &*member.structure),
            ground,
        }
    }

    /// `elapsed` is the time in s since the tick began.
    fn solve_constraints(&self, work: &mut Workspace, surroundings: &Surroundings, elapsed: f32, h: f32) {
        /// A blow can throw a node at something else within the same substep, and that at a third.
        const ROUNDS: usize = 4;
        for _ in 0..ROUNDS {
            work.slots.update_attached();
            if work.broad_phase.needs_search(&work.slots, elapsed, h) {
                let query = Query {
                    collider: |index: usize| self.collider(&work.colliders[index], &work.shared_mesh, surroundings),
                    exclusions: &surroundings.rigid.exclusions,
                    grounds: surroundings.grounds,
                    cache: surroundings.cache,
                    elapsed,
                };
                work.broad_phase.search(&query, &mut work.slots, &mut work.pairs);
            }
            if !work.solver.activate(&mut work.pairs, &mut work.limits, &mut work.slots, h)
                || work.solver.solve(&mut work.slots) * h < SPECULATIVE_DISTANCE / 2.0
            {
                break;
            }
        }
        work.solver.finish(&mut work.pairs, &mut work.limits, &work.slots, h);
    }

    fn end(&mut self, work: &mut Workspace, surroundings: &Surroundings, substeps: u32) -> Outcome {
        let structure_pairs = &work.pairs[work.rigid_contacts.links.len()..];
        damp_loads(structure_pairs, &self.members, &work.proxies, &mut work.slots);
        work.slots.update_attached();
        for member in &mut self.members {
            let slots = member.slots();
            member.structure.end_tick(&mut work.slots.motion[slots], substeps);
        }
        for limit in &work.limits {
            let member = &mut self.members[limit.member];
            if let Some(tissue) = &mut member.structure.tissue {
                tissue.is_crushed |= limit.is_crushed();
                tissue.inverted_nodes.extend(limit.inverted_corner(&work.slots).map(|slot| slot - member.first_slot));
                if let Some((beam, torque)) = limit.joint_torque() {
                    tissue.add_joint_torque(beam, torque);
                }
            }
        }
        let moved = work.rigid_contacts.moved_proxies(&work.proxies, &work.pairs, &work.slots);
        let state = |proxy: &Proxy| (proxy.handle, proxy.final_state(surroundings.rigid, &work.slots));
        let contacts = work.pairs.iter().map(|pair| (pair.key, pair.warm_start));
        let limits = work.limits.iter().map(|limit| (limit.key, limit.warm_start));
        Outcome {
            hits: hits::report(structure_pairs, &work.slots, &mut self.members),
            cache: WarmStartCache::of(contacts.chain(limits).chain(work.broad_phase.separations())),
            moved_bodies: moved.into_iter().map(|index| state(&work.proxies[index])).collect(),
        }
    }
}

impl Workspace {
    /// Adds its attached vertices, its colliders and its limits. `speed` is the island's closing speed in m/s.
    fn add_member(&mut self, member: &mut Member, index: usize, speed: f32, cache: &WarmStartCache) {
        let mesh = &**member.mesh.insert(member.structure.collision_mesh());
        let (structure, first_slot, owner) = (&*member.structure, member.first_slot, Owner::Structure(member.id.0));
        let tissue = structure.tissue.as_deref();
        for &attachment in &mesh.attachments {
            match attachment {
                Attachment::Region { node, arm } => {
                    let arm = Vec2::from_angle(tissue.map_or(0.0, |tissue| tissue.turn[node])).rotate(arm);
                    self.slots.attach_to_body(first_slot + node, first_slot + structure.position.len() + node, arm)
                }
                Attachment::Beam { node, other, offset } => {
                    self.slots.attach(first_slot + node, Frame::Beam { other: first_slot + other, offset })
                }
            };
        }
        let info = ColliderInfo {
            owner,
            source: MeshSource::Structure(index),
            shell: 0,
            first_slot,
            first_feature: first_slot,
            filter: structure.filter(member.id),
            restitution: tissue.map_or(0.0, |tissue| tissue.restitution()),
            shear_strength: tissue.map_or(f32::INFINITY, |tissue| tissue.shear_strength),
            has_inner_points: tissue
                .is_some_and(|tissue| tissue.is_crushed || speed * TICK as f32 > tissue.def.interval as f32),
        };
        self.colliders.extend((0..mesh.shells.len()).map(|shell| ColliderInfo { shell, ..info }));
        LimitSource { structure, mesh, owner, member: index, first_slot }.add_limits(
            speed,
            &self.slots,
            cache,
            &mut self.limits,
        );
    }

    fn add_bodies(&mut self, bodies: &[RigidBodyHandle], surroundings: &Surroundings, reach: f64) {
        let rigid = surroundings.rigid;
        self.proxies.clear();
        self.proxies.extend(bodies.iter().map(|&body| Proxy::new(rigid, body, &mut self.slots)));
        self.rigid_contacts.find(&self.proxies, rigid, reach, surroundings.cache, &mut self.slots, &mut self.pairs);
        self.rigid_contacts.stiffen_loaded_supports(&mut self.proxies, &self.pairs, &mut self.slots);
        for index in 0..self.proxies.len() {
            let (proxy, first_feature) = (&self.proxies[index], self.slots.len());
            proxy.add_shell(rigid, &mut self.shared_mesh, &mut self.slots);
            if let Some(filter) = rigid.colliders_of(proxy.handle).next().map(Filter::of) {
                self.add_shared_collider(proxy.owner(), MeshSource::Body, first_feature, filter, proxy.restitution);
            }
        }
    }

    /// For the latest shell of the shared mesh.
    fn add_shared_collider(
        &mut self,
        owner: Owner,
        source: MeshSource,
        first_feature: usize,
        filter: Filter,
        restitution: f32,
    ) {
        self.colliders.push(ColliderInfo {
            owner,
            source,
            shell: self.shared_mesh.shells.len() - 1,
            first_slot: 0,
            first_feature,
            filter,
            restitution,
            shear_strength: f32::INFINITY,
            has_inner_points: false,
        });
    }
}
