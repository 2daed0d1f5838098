//! Impulses for one substep, by projected Gauss-Seidel with warm starting.

use super::limits::Limit;
use super::pair::Pair;
use super::row::{Jacobian, Row, Term, velocity_of};
use super::slots::Slots;
use super::warm_start::WarmStart;
use glam::Vec2;

/// m/s. A sweep that changes no row by more than this has converged.
const TOLERANCE: f32 = 2e-4;
/// So has one that changes none by more than this share of the greatest change so far.
const RELATIVE_TOLERANCE: f32 = 0.01;
const MAX_SWEEPS: usize = 12;
/// A soft body gives far more than the solver's error does, so its rows settle for this share of their
/// impulse, and its limits for this many sweeps.
const SOFT_TOLERANCE: f32 = 0.1;
const MAX_LIMIT_SWEEPS: usize = 2;

enum Source {
    Pair { index: usize, normal: Vec2, side: i8, overlapping: bool },
    Limit { index: usize },
}

struct Entry {
    row: Row,
    source: Source,
    /// The solver's clock when it was last solved.
    solved_at: u32,
    is_soft: bool,
}

#[derive(Default)]
pub(super) struct Solver {
    entries: Vec<Entry>,
    terms: Vec<Term>,
    /// Counts the rows solved in this substep. A row is solved again only if one of its slots has changed since.
    clock: u32,
    /// For each slot, the clock when it last changed.
    changed_at: Vec<u32>,
    /// The pairs that have been tested in this substep are the first so many.
    tested: usize,
}

impl Solver {
    /// Adds a row for each pair and each limit that has begun to act. Returns whether there were any.
    pub fn activate(&mut self, pairs: &mut [Pair], limits: &mut [Limit], slots: &mut Slots, h: f32) -> bool {
        let first_new = self.entries.len();
        self.changed_at.resize(slots.len(), 0);
        for (index, limit) in limits.iter_mut().enumerate().filter(|(_, limit)| !limit.active) {
            if let Some(row) = limit.row(&mut self.terms, slots, h) {
                limit.active = true;
                self.entries.push(Entry { row, source: Source::Limit { index }, solved_at: 0, is_soft: true });
            }
        }
        let tested = std::mem::replace(&mut self.tested, pairs.len());
        for (index, pair) in pairs.iter_mut().enumerate() {
            let has_changed = |slot: u32| self.changed_at[slots.base_of(slot as usize)] > 0;
            if pair.active || index < tested && !has_changed(pair.point) && !pair.ends.into_iter().any(has_changed) {
                continue;
            }
            let Some(manifold) = pair.collide(slots, h) else { continue };
            if let Some(row) = Row::of_contact(pair, &manifold, Jacobian::new(&mut self.terms, slots), h) {
                pair.active = true;
                let source = Source::Pair {
                    index,
                    normal: manifold.normal,
                    side: manifold.side,
                    overlapping: manifold.gap <= 0.0,
                };
                self.entries.push(Entry { row, source, solved_at: 0, is_soft: pair.material.max_friction.is_finite() });
            }
        }
        for Entry { row, source, .. } in &mut self.entries[first_new..] {
            let start = match *source {
                Source::Pair { index, .. } => &pairs[index].warm_start,
                Source::Limit { index } => &limits[index].warm_start,
            };
            row.warm_start(
                Vec2::new(start.sustained_force(), start.tangent_force) * h,
                &self.terms[row.terms.clone()],
                slots,
            );
            if first_new > 0 && row.impulse.x > 0.0 {
                self.clock += 1;
                self.terms[row.terms.clone()].iter().for_each(|term| self.changed_at[term.slot as usize] = self.clock);
            }
        }
        self.entries.len() > first_new
    }

    /// Returns the largest change of velocity that it made, in m/s.
    pub fn solve(&mut self, slots: &mut Slots) -> f32 {
        let mut largest = 0.0_f32;
        for sweep in 0..MAX_SWEEPS {
            let mut change = 0.0_f32;
            for entry in &mut self.entries {
                if sweep >= MAX_LIMIT_SWEEPS && matches!(entry.source, Source::Limit { .. }) {
                    continue;
                }
                let terms = &self.terms[entry.row.terms.clone()];
                if entry.solved_at > 0
                    && terms.iter().all(|term| self.changed_at[term.slot as usize] <= entry.solved_at)
                {
                    continue;
                }
                self.clock += 1;
                entry.solved_at = self.clock;
                let own_change = entry.row.solve(terms, slots);
                let slack = if entry.is_soft { SOFT_TOLERANCE * entry.row.impulse_speed() } else { 0.0 };
                if own_change > slack + TOLERANCE / 2.0 {
                    change = change.max(own_change);
                    terms.iter().for_each(|term| self.changed_at[term.slot as usize] = self.clock);
                }
            }
            largest = largest.max(change);
            if change < TOLERANCE.max(largest * RELATIVE_TOLERANCE) {
                break;
            }
        }
        largest
    }

    /// Ends the substep: each constraint keeps its force for the next, or forgets that it was held.
    pub fn finish(&mut self, pairs: &mut [Pair], limits: &mut [Limit], slots: &Slots, h: f32) {
        for Entry { row, source, .. } in self.entries.drain(..) {
            let force = row.impulse / h;
            match source {
                Source::Pair { index, normal, side, overlapping } => {
                    let Pair { warm_start, work, .. } = &mut pairs[index];
                    let slip = velocity_of(&self.terms[row.terms], slots).y;
                    if force.x > 0.0 {
                        // Only what is new in the load is an impact; a steady load does no work.
                        let impact = (force.x - warm_start.normal_forces[0]).max(0.0) * h;
                        (work.pressed, work.normal) = (true, normal);
                        work.normal_impulse += row.impulse.x;
                        work.impact_energy += impact * impact / (2.0 * row.mass.x);
                        work.friction_energy += (row.impulse.y * slip).abs();
                    }
                    *warm_start = WarmStart {
                        side: if force.x > 0.0 || overlapping { side } else { 0 },
                        slip,
                        normal_forces: [force.x, warm_start.normal_forces[0]],
                        tangent_force: force.y,
                    };
                }
                Source::Limit { index } => {
                    let start = &mut limits[index].warm_start;
                    start.tangent_force = force.y;
                    (start.side, start.normal_forces) = (i8::from(force.x > 0.0), [force.x, start.normal_forces[0]]);
                }
            }
        }
        self.terms.drain(..).for_each(|term| self.changed_at[term.slot as usize] = 0);
        (self.clock, self.tested) = (0, 0);
        let pairs = pairs.iter_mut().map(|pair| (&mut pair.active, &mut pair.warm_start));
        for (active, warm_start) in
            pairs.chain(limits.iter_mut().map(|limit| (&mut limit.active, &mut limit.warm_start)))
        {
            if !std::mem::take(active) && warm_start.side != 0 {
                *warm_start = WarmStart::default();
            }
        }
    }
}
