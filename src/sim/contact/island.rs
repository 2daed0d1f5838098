//! Steps one island through a tick.

use super::MARGIN;
use super::candidates::Search;
use super::features::Forecast;
use super::hits::{self, Hit};
use super::pair::{Face, Memories, NEAR, Pair};
use super::proxy::Proxies;
use super::slots::{Anchor, Slots};
use super::solver::Solver;
use crate::defs::{Settings, TICK};
use crate::geom::DisjointSets;
use crate::sim::ObjectId;
use crate::sim::beams::{ForceSums, Kernel, Structure, Substep};
use crate::sim::filter::Filter;
use crate::sim::rigid::{BodyState, RigidWorld};
use crate::sim::terrain::Ground;
use glam::Vec2;
use rapier2d::prelude::RigidBodyHandle;
use std::cell::RefCell;
use std::ops::Range;

/// What islands read but never change, so that they can run on any thread.
pub(crate) struct Surroundings<'a> {
    pub settings: &'a Settings,
    pub grounds: &'a [Ground],
    pub rigid: &'a RigidWorld,
    pub memories: &'a Memories,
    pub kernel: Kernel,
}

pub(super) struct Member<'a> {
    pub id: ObjectId,
    pub structure: &'a mut Structure,
    pub first_slot: usize,
}

impl Member<'_> {
    pub fn filter(&self) -> Filter {
        self.structure.filter(self.id)
    }

    pub fn slots(&self) -> Range<usize> {
        self.first_slot..self.first_slot + self.structure.position.len()
    }
}

pub(crate) struct Island<'a> {
    members: Vec<Member<'a>>,
    bodies: &'a [RigidBodyHandle],
    reach: f64,
}

pub(crate) struct Outcome {
    pub memories: Memories,
    pub hits: Vec<Hit>,
    /// The bodies that a structure has moved.
    pub moved_bodies: Vec<(RigidBodyHandle, BodyState)>,
}

/// Buffers with no meaning between islands, kept so that a steady substep allocates nothing.
#[derive(Default)]
struct Workspace {
    slots: Slots,
    sums: ForceSums,
    proxies: Proxies,
    search: Search,
    pairs: Vec<Pair>,
    solver: Solver,
    /// Each slot's displacement as the last search expected it: its value at time 0, and its slope.
    expected: Vec<(Vec2, Vec2)>,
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
        Self {
            members: structures.map(|(id, structure)| Member { id, structure, first_slot: 0 }).collect(),
            bodies,
            reach,
        }
    }

    fn substeps(&self, settings: &Settings) -> u32 {
        settings.substeps(self.members.iter().map(|member| member.structure.substeps_needed).max().unwrap_or(0))
    }

    /// Beam steps in this tick: a measure of its work.
    pub fn cost(&self, settings: &Settings) -> usize {
        self.members.iter().map(|member| member.structure.def.beams.len()).sum::<usize>()
            * self.substeps(settings) as usize
    }

    pub fn step(&mut self, surroundings: &Surroundings) -> Outcome {
        WORKSPACE.with_borrow_mut(|work| {
            let substeps = self.substeps(surroundings.settings);
            let h = (TICK / f64::from(substeps)) as f32;
            self.begin(work, surroundings, h);
            let may_touch = self.may_touch_anything(surroundings.grounds);
            for index in 0..substeps {
                let progress = (index + 1) as f32 / substeps as f32;
                let substep = Substep {
                    kernel: surroundings.kernel,
                    gravity: surroundings.settings.gravity.as_vec2(),
                    h,
                    progress,
                };
                for member in &mut self.members {
                    let slots = member.slots();
                    member.structure.accelerate(substep, &mut work.slots.motion[slots], &mut work.sums);
                }
                work.proxies.accelerate(&mut work.slots, h);
                if may_touch {
                    self.resolve_contacts(work, surroundings, index as f32 * h, h);
                }
                work.slots.advance(h);
                work.proxies.update_turns(&mut work.slots);
            }
            for member in &mut self.members {
                let slots = member.slots();
                member.structure.end_tick(&mut work.slots.motion[slots], substeps);
            }
            let hits = hits::report(&work.pairs, &work.slots, &mut self.members);
            Outcome {
                hits,
                memories: Memories::of_held(&work.pairs),
                moved_bodies: work.moved_bodies(surroundings.rigid),
            }
        })
    }

    fn may_touch_anything(&self, grounds: &[Ground]) -> bool {
        /// m. No spring throws a node this far in one tick.
        const FAR: f64 = 1.0;
        let ([only], []) = (&self.members[..], self.bodies) else { return true };
        only.structure.collides_with_itself
            || grounds.iter().any(|ground| ground.reaches(only.structure.bounds.grown(self.reach + FAR)))
    }

    fn begin(&mut self, work: &mut Workspace, surroundings: &Surroundings, h: f32) {
        work.slots.clear();
        work.proxies.clear();
        work.pairs.clear();
        work.expected.clear();
        for member in &mut self.members {
            member.first_slot = work.slots.motion.len();
            member.structure.begin_tick(h, &mut work.slots.motion, &mut work.sums);
            work.slots.inverse_mass.extend(&member.structure.inverse_mass);
            work.slots.start.extend(&member.structure.position);
        }
        for &body in self.bodies {
            work.proxies.add(surroundings.rigid, body, &mut work.slots);
        }
        work.proxies.add_supports(surroundings.rigid, &work.slots, self.reach, surroundings.memories, &mut work.pairs);
        work.proxies.steady_squeezed(&work.pairs, &mut work.slots);
    }

    /// `elapsed` is the time in s since the tick began.
    fn resolve_contacts(&mut self, work: &mut Workspace, surroundings: &Surroundings, elapsed: f32, h: f32) {
        /// A blow can throw a node at something else within the same substep, and that at a third.
        const ROUNDS: usize = 4;
        for round in 0..ROUNDS {
            if work.has_strayed(elapsed, h, round == 0) {
                let forecast = Forecast { slots: &work.slots, time: TICK - f64::from(elapsed) };
                work.search.run(&mut self.members, &work.proxies, surroundings, forecast, &mut work.pairs);
                let line = |slot| (work.slots.shift(slot) - work.slots.speed(slot) * elapsed, work.slots.speed(slot));
                work.expected.clear();
                work.expected.extend((0..work.slots.motion.len()).map(line));
            }
            if !work.solver.activate(&mut work.pairs, &mut work.slots, h)
                || work.solver.solve(&mut work.slots) * h < NEAR as f32 / 2.0
            {
                break;
            }
        }
        work.solver.finish(&mut work.pairs, &work.slots, h);
    }
}

impl Workspace {
    /// Whether this substep would take anything further than [`MARGIN`] from its expected path.
    /// After its first round, only contacts can have changed that.
    fn has_strayed(&self, elapsed: f32, h: f32, is_first_round: bool) -> bool {
        let error = |slot: usize| {
            let (intercept, slope) = self.expected[slot];
            (self.slots.shift(slot) + self.slots.speed(slot) * h - intercept - slope * (elapsed + h)).length_squared()
        };
        let limit = (MARGIN * MARGIN) as f32;
        let node_count = self.proxies.list.first().map_or(self.slots.motion.len(), |proxy| proxy.slot);
        self.expected.is_empty()
            || if is_first_round {
                (0..node_count).any(|slot| error(slot) > limit)
            } else {
                self.solver.pushed_slots().any(|slot| slot < node_count && error(slot) > limit)
            }
            || self
                .proxies
                .list
                .iter()
                .any(|proxy| 2.0 * (error(proxy.slot) + error(proxy.slot + 1) * proxy.radius.powi(2) as f32) > limit)
    }

    /// The proxies at a pair's point and at its face.
    fn proxies_in(&self, pair: &Pair) -> [Option<usize>; 2] {
        pair.anchors().map(|anchor| match anchor {
            Anchor::Body { slot, .. } if self.slots.inverse_mass[slot] > 0.0 => {
                Some((slot - self.proxies.list[0].slot) / 2)
            }
            _ => None,
        })
    }

    /// Bodies that may have touched each other take their states from the same solver, or momentum
    /// would be lost between them.
    fn moved_bodies(&self, rigid: &RigidWorld) -> Vec<(RigidBodyHandle, BodyState)> {
        let count = self.proxies.list.len();
        if count == 0 {
            return Vec::new();
        }
        // The extra member stands for the structures.
        let mut sets = DisjointSets::new(count + 1);
        for pair in &self.pairs {
            match self.proxies_in(pair) {
                [Some(a), Some(b)] => sets.join(a, b),
                [Some(only), None] | [None, Some(only)]
                    if pair.toll.pressed && !matches!(pair.face, Face::Plane { .. }) =>
                {
                    sets.join(only, count)
                }
                _ => {}
            }
        }
        let moved = (0..count).filter(|&proxy| sets.find(proxy) == sets.find(count));
        moved
            .map(|proxy| (self.proxies.list[proxy].handle, self.proxies.final_state(proxy, rigid, &self.slots)))
            .collect()
    }
}
