//! One domain's impulses for a substep, by projected Gauss-Seidel with warm starting.

use super::area_limits::AreaLimits;
use super::joint_limits::JointLimit;
use super::pair::{Clearance, Pair};
use super::row::{Jacobian, Row, Term, velocity_of};
use super::slots::Slots;
use super::velocities::Velocities;
use super::warm_start::WarmStart;
use super::{MAX_LIMIT_SWEEPS, SOFT_TOLERANCE, TOLERANCE};
use crate::sim::simd::Kernel;
use glam::Vec2;

enum Source {
    Pair { index: u32, normal: Vec2, side: i8, overlapping: bool },
    JointLimit { index: u32 },
}

struct Entry {
    row: Row,
    source: Source,
    /// The clock when it was last solved.
    solved_at: u32,
    /// Of its impulse.
    tolerance: f32,
}

#[derive(Default)]
pub(super) struct Solver {
    pub areas: AreaLimits,
    pub joint_limits: Vec<JointLimit>,
    /// Each with its index in the island's list.
    pub pairs: Vec<(Pair, usize)>,
    /// For each pair: a quick test, and whether it has a row in this substep.
    clearances: Vec<Clearance>,
    is_active: Vec<bool>,
    /// The pairs that were held when the last substep ended.
    held: Vec<u32>,
    /// The pairs that have been tested in this substep are the first so many.
    tested: usize,
    entries: Vec<Entry>,
    terms: Vec<Term>,
    /// The first so many entries have been warm-started.
    started: usize,
}

impl Solver {
    pub fn clear(&mut self) {
        debug_assert!(self.entries.is_empty() && self.terms.is_empty(), "the last substep was not finished");
        self.joint_limits.clear();
        self.pairs.clear();
        self.clearances.clear();
        self.is_active.clear();
        self.held.clear();
    }

    pub fn add_pair(&mut self, pair: &Pair, index: usize) {
        if pair.warm_start.side != 0 {
            self.held.push(self.pairs.len() as u32);
        }
        self.pairs.push((*pair, index));
        self.clearances.push(pair.clearance());
        self.is_active.push(false);
    }

    /// Adds a row for each limit and each pair that has begun to act. `changed_at` is for all the island's slots.
    pub fn activate(&mut self, slots: &Slots, changed_at: &[u32], h: f32) {
        for (index, limit) in (0..).zip(&mut self.joint_limits).filter(|(_, limit)| !limit.active) {
            if let Some(row) = limit.row(&mut self.terms, slots, h) {
                limit.active = true;
                let source = Source::JointLimit { index };
                self.entries.push(Entry { row, source, solved_at: 0, tolerance: SOFT_TOLERANCE });
            }
        }
        for index in 0..self.tested {
            let has_changed = |slot: u32| changed_at[slots.base_of(slot as usize)] > 0;
            if !self.is_active[index] && self.clearances[index].slots.into_iter().any(has_changed) {
                self.test_pair(index, slots, h);
            }
        }
        self.activate_new_pairs(slots, h);
    }

    /// The same, for only the pairs that have been added since.
    pub fn activate_new_pairs(&mut self, slots: &Slots, h: f32) {
        for index in std::mem::replace(&mut self.tested, self.pairs.len())..self.pairs.len() {
            self.test_pair(index, slots, h);
        }
    }

    #[inline(always)]
    fn test_pair(&mut self, index: usize, slots: &Slots, h: f32) {
        if !self.clearances[index].holds(slots, h) {
            self.collide(index, slots, h);
        }
    }

    fn collide(&mut self, index: usize, slots: &Slots, h: f32) {
        let (pair, _) = &self.pairs[index];
        let Some(manifold) = pair.collide(slots, h) else { return };
        let Some(row) = Row::of_contact(pair, &manifold, Jacobian::new(&mut self.terms, slots), h) else { return };
        self.is_active[index] = true;
        self.entries.push(Entry {
            row,
            source: Source::Pair {
                index: index as u32,
                normal: manifold.normal,
                side: manifold.side,
                overlapping: manifold.gap <= 0.0,
            },
            solved_at: 0,
            tolerance: if pair.material.max_friction.is_finite() { SOFT_TOLERANCE } else { 0.0 },
        });
    }

    pub fn has_new_rows(&self) -> bool {
        self.started < self.entries.len() || self.areas.has_new_rows()
    }

    /// Gives the new rows the forces that they had in the last substep.
    pub fn warm_start(&mut self, velocities: &mut Velocities, h: f32) {
        let are_others_solved = velocities.clock > 0;
        let first = std::mem::replace(&mut self.started, self.entries.len());
        for Entry { row, source, .. } in &mut self.entries[first..] {
            let start = match *source {
                Source::Pair { index, .. } => &self.pairs[index as usize].0.warm_start,
                Source::JointLimit { index } => &self.joint_limits[index as usize].warm_start,
            };
            let terms = row.terms_in(&self.terms);
            row.warm_start(Vec2::new(start.sustained_force(), start.tangent_force) * h, terms, velocities);
            if are_others_solved && row.impulse.x > 0.0 {
                velocities.clock += 1;
                terms.iter().for_each(|term| term.mark_changed(velocities));
            }
        }
    }

    /// One iteration of projected Gauss-Seidel. `sweep` counts from 0.
    /// Returns the largest change of velocity that counts, in m/s.
    pub fn sweep(&mut self, sweep: usize, kernel: Kernel, velocities: &mut Velocities) -> f32 {
        let has_limits = sweep < MAX_LIMIT_SWEEPS;
        let mut largest = if has_limits { self.areas.sweep(kernel, velocities) } else { 0.0 };
        for entry in &mut self.entries {
            let terms = entry.row.terms_in(&self.terms);
            // A row whose bodies have not changed since it was solved would give the same impulse again.
            let is_settled = || terms.iter().all(|term| term.changed_at(velocities) <= entry.solved_at);
            if entry.solved_at > 0 && is_settled() || !has_limits && matches!(entry.source, Source::JointLimit { .. }) {
                continue;
            }
            velocities.clock += 1;
            entry.solved_at = velocities.clock;
            let change = entry.row.solve(terms, velocities);
            if change > entry.tolerance * entry.row.impulse_speed() + TOLERANCE / 2.0 {
                largest = largest.max(change);
                terms.iter().for_each(|term| term.mark_changed(velocities));
            }
        }
        largest
    }

    /// Ends the substep: each constraint keeps its force for the next, or forgets that it was held.
    pub fn finish(&mut self, velocities: &Velocities, h: f32) {
        self.areas.finish(h);
        for index in self.held.drain(..).filter(|&index| !self.is_active[index as usize]) {
            self.pairs[index as usize].0.warm_start = WarmStart::default();
        }
        for limit in &mut self.joint_limits {
            if !std::mem::take(&mut limit.active) {
                limit.warm_start = WarmStart::default();
            }
        }
        for Entry { row, source, .. } in self.entries.drain(..) {
            debug_assert!(row.impulse.x >= 0.0 || row.impulse.x.is_nan(), "a contact pulls");
            let force = row.impulse * h.recip();
            match source {
                Source::Pair { index, normal, side, overlapping } => {
                    let Pair { warm_start, work, .. } = &mut self.pairs[index as usize].0;
                    let [separating, slip] =
                        velocity_of(row.terms_in(&self.terms), velocities.motion, velocities.first_slot).into();
                    if force.x > 0.0 {
                        // Only what is new in the load is an impact; a steady load does no work. An impulse P that
                        // leaves a closing speed v takes the energy P v + P² / 2m.
                        let impact = (force.x - warm_start.sustained_force()).max(0.0) * h;
                        (work.pressed, work.normal) = (true, normal);
                        work.normal_impulse += row.impulse.x;
                        work.impact_energy += impact * (impact * row.inverse_mass / 2.0 - separating.min(0.0));
                        work.friction_energy += (row.impulse.y * slip).abs();
                    }
                    let is_held = force.x > 0.0 || overlapping;
                    *warm_start = WarmStart {
                        side: if is_held { side } else { 0 },
                        slip,
                        normal_forces: [force.x, warm_start.normal_forces[0]],
                        tangent_force: force.y,
                    };
                    self.is_active[index as usize] = false;
                    if is_held {
                        self.held.push(index);
                    }
                }
                Source::JointLimit { index } => {
                    let start = &mut self.joint_limits[index as usize].warm_start;
                    start.tangent_force = force.y;
                    (start.side, start.normal_forces) = (i8::from(force.x > 0.0), [force.x, start.normal_forces[0]]);
                }
            }
        }
        self.terms.clear();
        (self.started, self.tested) = (0, 0);
    }
}
