//! Impulses for one substep: inelastic, with Coulomb friction, by projected Gauss-Seidel.
//!
//! A row may close its gap within the substep and no more, so nothing tunnels at any speed.

use super::pair::{Face, Memory, Pair, Touch};
use super::slots::{Anchor, Slots};
use crate::sim::beams::RUNAWAY;
use glam::{DVec2, Vec2};

/// A closed contact gives a little, as a spring and dashpot of these N/m and N·s/m, by at most
/// this many m and m/s. That damps a pile's ringing, which stiff beams alone hardly do.
const GIVE_SPRING: f32 = 1e7;
const GIVE_DAMP: f32 = 4e4;
const GIVE_DEPTH: f32 = 0.001;
const GIVE_SPEED: f32 = 0.2;
/// Deeper overlap is pushed out with this time constant in s, no faster than this many m/s, and no
/// harder than the spring at full give. Gently, because it is the one thing here that adds energy.
const RECOVERY: (f32, f32) = (0.04, 0.5);
/// m/s at which it is pushed out whatever the load.
const SURE_RECOVERY: f32 = 0.02;
/// m/s. A sweep that changes no row by more than this has converged.
const SETTLED: f32 = 2e-4;
/// m/s of push that a row may carry over. Where rows contradict each other it would grow for ever.
const JAMMED: f32 = 100.0;
const MOST_SWEEPS: usize = 12;

#[derive(Clone, Copy, Default)]
struct Term {
    slot: usize,
    inverse_mass: f32,
    /// How the slot's velocity counts along the normal, and along the face.
    axes: [Vec2; 2],
}

#[derive(Default)]
struct Row {
    pair: usize,
    terms: [Term; 4],
    term_count: usize,
    /// kg, along the normal and along the face.
    masses: [f32; 2],
    /// N·s applied so far, likewise.
    impulses: [f32; 2],
    /// The least velocity along the normal that is allowed.
    least_speed: f32,
    /// Above that velocity, a closed contact pushes with this impulse less `give_slope` times it.
    give_impulse: f32,
    give_slope: f32,
    friction: f32,
    side: i8,
    overlapping: bool,
    normal: Vec2,
}

const NORMAL: usize = 0;
const TANGENT: usize = 1;

impl Row {
    fn add_term(&mut self, slots: &Slots, slot: usize, axes: [Vec2; 2]) {
        let inverse_mass = slots.inverse_mass[slot];
        if inverse_mass > 0.0 {
            self.terms[self.term_count] = Term { slot, inverse_mass, axes };
            self.term_count += 1;
        }
    }

    fn add_anchor(&mut self, slots: &Slots, anchor: Anchor, weight: f64, touch: &Touch) {
        let axes = [touch.normal * weight, touch.normal.perp() * weight];
        match anchor {
            Anchor::Node(slot) => self.add_term(slots, slot, axes.map(|axis| axis.as_vec2())),
            Anchor::Body { slot, .. } => {
                let arm: DVec2 = touch.at - slots.place(slot);
                self.add_term(slots, slot, axes.map(|axis| axis.as_vec2()));
                self.add_term(slots, slot + 1, axes.map(|axis| Vec2::X * arm.perp_dot(axis) as f32));
            }
            Anchor::Fixed(_) => {}
        }
    }

    fn new(index: usize, pair: &Pair, touch: &Touch, slots: &Slots, h: f32) -> Option<Self> {
        let gap = touch.gap as f32;
        let deeper = -gap - GIVE_DEPTH;
        let push_out = (deeper / RECOVERY.0).clamp(0.0, RECOVERY.1);
        let least_speed = match deeper {
            _ if gap > 0.0 => -gap / h,
            _ if !pair.separates => 0.0,
            ..0.0 => (deeper / h).max(-GIVE_SPEED),
            _ => push_out.min(SURE_RECOVERY),
        };
        let gives = f32::from(gap <= 0.0 && pair.separates);
        let mut row = Self {
            pair: index,
            least_speed,
            give_impulse: GIVE_SPRING * (-gap).min(GIVE_DEPTH) * h * gives,
            give_slope: GIVE_DAMP.min(GIVE_SPRING * GIVE_DEPTH / push_out) * h * gives,
            friction: pair.friction.at_slip(pair.memory.slip),
            side: touch.side,
            overlapping: gap <= 0.0,
            normal: touch.normal.as_vec2(),
            ..Self::default()
        };
        row.add_anchor(slots, pair.point, 1.0, touch);
        match pair.face {
            Face::Edge { ends: [from @ Anchor::Node(_), to], .. } => {
                row.add_anchor(slots, from, touch.share - 1.0, touch);
                row.add_anchor(slots, to, -touch.share, touch);
            }
            Face::Edge { ends: [rigid, _], .. }
            | Face::Round { center: rigid, .. }
            | Face::Plane { through: rigid, .. } => {
                row.add_anchor(slots, rigid, -1.0, touch);
            }
        }
        let terms = &row.terms[..row.term_count];
        row.masses = [NORMAL, TANGENT].map(|axis| {
            terms.iter().map(|term| term.inverse_mass * term.axes[axis].length_squared()).sum::<f32>().recip()
        });
        // Where a fixed point meets a beam right at its fixed end, the lever is too short to act.
        let has_lever = terms.iter().any(|term| term.axes[NORMAL].length_squared() > 1e-3);
        // A faster node belongs to a structure that is about to be frozen, and must not infect others.
        let sane = [NORMAL, TANGENT].iter().all(|&axis| row.speed(slots, axis).abs() < RUNAWAY);
        (has_lever && sane).then_some(row)
    }

    fn speed(&self, slots: &Slots, axis: usize) -> f32 {
        self.terms[..self.term_count].iter().map(|term| term.axes[axis].dot(slots.speed(term.slot))).sum()
    }

    /// Brings the impulse along an axis to `total`. Returns the change of speed in m/s.
    fn set_impulse(&mut self, slots: &mut Slots, axis: usize, total: f32) -> f32 {
        let change = total - std::mem::replace(&mut self.impulses[axis], total);
        for term in &self.terms[..self.term_count] {
            slots.add_speed(term.slot, term.axes[axis] * (change * term.inverse_mass));
        }
        change.abs() / self.masses[axis]
    }

    fn relax(&mut self, slots: &mut Slots) -> f32 {
        let mass = self.masses[NORMAL];
        let unopposed = self.speed(slots, NORMAL) - self.impulses[NORMAL] / mass;
        let giving = (self.give_impulse - self.give_slope * unopposed) / (1.0 + self.give_slope / mass);
        let push = ((self.least_speed - unopposed) * mass).max(giving).max(0.0);
        if push == 0.0 && self.impulses[NORMAL] == 0.0 {
            return 0.0;
        }
        let change = self.set_impulse(slots, NORMAL, push);
        let grip = push * self.friction;
        let drag = (self.impulses[TANGENT] - self.speed(slots, TANGENT) * self.masses[TANGENT]).max(-grip).min(grip);
        change.max(self.set_impulse(slots, TANGENT, drag))
    }
}

#[derive(Default)]
pub(super) struct Solver {
    rows: Vec<Row>,
    /// How many rows act on each slot. Only those with some can have changed speed since the substep's first round.
    uses: Vec<u32>,
    /// The pairs that have been tested in this substep are the first so many.
    tested: usize,
    /// The rows that a sweep still has to go over.
    coupled: Vec<usize>,
}

impl Solver {
    /// Adds a row for each pair that has begun to touch. Returns whether there were any.
    pub fn activate(&mut self, pairs: &mut [Pair], slots: &mut Slots, h: f32) -> bool {
        let first_new = self.rows.len();
        self.uses.resize(slots.motion.len(), 0);
        let is_changed = |anchor: Anchor| match anchor {
            Anchor::Node(slot) | Anchor::Body { slot, .. } => self.uses[slot] > 0,
            Anchor::Fixed(_) => false,
        };
        let tested = std::mem::replace(&mut self.tested, pairs.len());
        let may_have_changed = |pair: &Pair| {
            pair.anchors().into_iter().any(is_changed)
                || matches!(pair.face, Face::Edge { ends: [_, to], .. } if is_changed(to))
        };
        for (index, pair) in pairs
            .iter_mut()
            .enumerate()
            .filter(|(index, pair)| !pair.active && (*index >= tested || may_have_changed(pair)))
        {
            if let Some(mut row) = pair.touch(slots, h.into()).and_then(|touch| Row::new(index, pair, &touch, slots, h))
            {
                pair.active = true;
                if pair.memory.side == 0 {
                    row.friction = pair.friction.at_slip(row.speed(slots, TANGENT));
                }
                self.rows.push(row);
            }
        }
        for row in &mut self.rows[first_new..] {
            row.terms[..row.term_count].iter().for_each(|term| self.uses[term.slot] += 1);
            // A load that lasted two substeps is likely to last a third. One blow is not.
            let memory = pairs[row.pair].memory;
            let push = (memory.loads[0].min(memory.loads[1] * 2.0) * h).min(row.masses[NORMAL] * JAMMED);
            if push > 0.0 {
                row.set_impulse(slots, NORMAL, push);
                row.set_impulse(slots, TANGENT, (memory.drag * h).max(-push * row.friction).min(push * row.friction));
            }
        }
        self.rows.len() > first_new
    }

    /// The slots that it has acted on in this substep, some more than once.
    pub fn pushed_slots(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().flat_map(|row| &row.terms[..row.term_count]).map(|term| term.slot)
    }

    /// Returns the largest change of speed that it made, in m/s.
    pub fn solve(&mut self, slots: &mut Slots) -> f32 {
        let mut largest = 0.0_f32;
        // A node that has one row to itself, as a tyre's has with the road, is solved in one go.
        self.coupled.clear();
        for (index, row) in self.rows.iter_mut().enumerate() {
            if row.term_count == 1 && self.uses[row.terms[0].slot] == 1 {
                largest = largest.max(row.relax(slots));
            } else {
                self.coupled.push(index);
            }
        }
        for _ in 0..MOST_SWEEPS {
            let change = self.coupled.iter().map(|&row| self.rows[row].relax(slots)).fold(0.0, f32::max);
            largest = largest.max(change);
            if change < SETTLED.max(largest * 0.01) {
                break;
            }
        }
        largest
    }

    /// Ends the substep: each pair remembers its load, or forgets that it was held.
    pub fn finish(&mut self, pairs: &mut [Pair], slots: &Slots, h: f32) {
        self.tested = 0;
        for row in self.rows.drain(..) {
            row.terms[..row.term_count].iter().for_each(|term| self.uses[term.slot] = 0);
            let ([push, drag], Pair { memory, toll, .. }) = (row.impulses, &mut pairs[row.pair]);
            let slip = row.speed(slots, TANGENT);
            if push > 0.0 {
                // Only what is new in the load is a blow; a steady one does no work.
                let blow = (push - memory.loads[0] * h).max(0.0);
                (toll.pressed, toll.normal) = (true, row.normal);
                toll.struck += blow * blow / (2.0 * row.masses[NORMAL]);
                toll.rubbed += (drag * slip).abs();
            }
            *memory = Memory {
                side: if push > 0.0 || row.overlapping { row.side } else { 0 },
                slip,
                loads: [push / h, memory.loads[0]],
                drag: drag / h,
            };
        }
        for pair in pairs {
            if !std::mem::take(&mut pair.active) {
                pair.memory = Memory::default();
            }
        }
    }
}
