//! One inequality constraint during a substep: its Jacobian, its force law, and one Gauss-Seidel step on it.

use super::pair::{ContactMaterial, Manifold, Pair};
use super::slots::{Frame, Slots};
use crate::sim::beams::RUNAWAY;
use glam::Vec2;
use std::ops::Range;

/// A closed contact gives a little, as a spring and a damper of these N/m and N·s/m, by at most this
/// many m and m/s. That damps a pile's ringing, which stiff beams alone hardly do.
const CONTACT_STIFFNESS: f32 = 1e7;
const CONTACT_DAMPING: f32 = 4e4;
const CONTACT_SLOP: f32 = 0.001;
const MAX_SINK_SPEED: f32 = 0.2;
/// N of that spring at its full depth.
pub(super) const MAX_PUSH: f32 = CONTACT_STIFFNESS * CONTACT_SLOP;
/// Deeper overlap is pushed out with this time constant in s, and no faster than this many m/s.
/// Gently, because it is the one thing here that adds energy.
const PUSH_OUT_TIME: f32 = 0.04;
const MAX_PUSH_OUT_SPEED: f32 = 0.5;
/// m/s. A slower impact does not bounce.
const RESTITUTION_THRESHOLD: f32 = 1.0;

/// A row's part in one slot.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub slot: u32,
    inverse_mass: f32,
    /// How the slot's velocity counts along the normal, and along the tangent.
    normal: Vec2,
    tangent: Vec2,
}

/// The impulse along the normal is the greatest of: none; that which gives `min_velocity`; and that
/// of a spring and a damper, which is `spring_impulse - damping * velocity` at the velocity that results.
#[derive(Clone, Copy, Default)]
pub(super) struct NormalLaw {
    /// m/s, N·s and kg.
    pub min_velocity: f32,
    pub spring_impulse: f32,
    pub damping: f32,
}

impl NormalLaw {
    /// It may close a gap of so many m within the substep, and no more.
    pub fn speculative(gap: f32, h: f32) -> Self {
        Self { min_velocity: -gap.max(0.0) / h, ..Self::default() }
    }

    fn of_contact(gap: f32, velocity: f32, material: &ContactMaterial, h: f32) -> Self {
        if material.restitution > 0.0 && velocity < -RESTITUTION_THRESHOLD && gap < -velocity * h {
            return Self { min_velocity: -material.restitution * velocity, ..Self::default() };
        }
        if gap > 0.0 || material.max_push == 0.0 {
            return Self::speculative(gap, h);
        }
        let depth_past_slop = -gap - CONTACT_SLOP;
        let push_out_speed = (depth_past_slop / PUSH_OUT_TIME).clamp(0.0, MAX_PUSH_OUT_SPEED);
        let push = material.max_push * (-gap / CONTACT_SLOP).min(1.0);
        Self {
            min_velocity: (depth_past_slop / h).clamp(-MAX_SINK_SPEED, 0.0),
            spring_impulse: push * h,
            // The push fades to nothing at the push-out speed.
            damping: (CONTACT_DAMPING * material.max_push / MAX_PUSH).min(material.max_push / push_out_speed) * h,
        }
    }
}

pub(super) struct Row {
    /// Of the solver's list.
    pub terms: Range<usize>,
    /// kg: the effective masses along the normal and along the tangent.
    pub mass: Vec2,
    /// 1/kg: the normal velocity and the tangent velocity that a normal impulse gives.
    inverse_mass: f32,
    coupling: f32,
    /// N·s applied so far, along the normal and along the tangent.
    pub impulse: Vec2,
    law: NormalLaw,
    /// 1 / (1 + damping / mass), which makes the damper implicit.
    softness: f32,
    friction: f32,
    /// N·s.
    max_friction: f32,
}

/// Builds a row's terms at the end of a list.
pub(super) struct Jacobian<'a> {
    terms: &'a mut Vec<Term>,
    first: usize,
    slots: &'a Slots,
}

impl<'a> Jacobian<'a> {
    pub fn new(terms: &'a mut Vec<Term>, slots: &'a Slots) -> Self {
        Self { first: terms.len(), terms, slots }
    }

    #[inline]
    pub fn add_slot(&mut self, slot: usize, normal: Vec2, tangent: Vec2) {
        let inverse_mass = self.slots.inverse_mass[slot];
        if inverse_mass == 0.0 {
            return;
        }
        match self.terms[self.first..].iter_mut().find(|term| term.slot as usize == slot) {
            Some(term) => (term.normal, term.tangent) = (term.normal + normal, term.tangent + tangent),
            None => self.terms.push(Term { slot: slot as u32, inverse_mass, normal, tangent }),
        }
    }

    /// A force along `normal` on a vertex. On a rigid body it acts `lever` m from the vertex.
    #[inline]
    fn add_vertex(&mut self, slot: usize, normal: Vec2, lever: Vec2) {
        let Some(attached) = self.slots.attachment(slot) else { return self.add_slot(slot, normal, normal.perp()) };
        match attached.frame {
            Frame::Rigid { angle, arm, .. } => {
                let arm = arm + lever;
                self.add_slot(attached.base, normal, normal.perp());
                self.add_slot(angle, Vec2::X * arm.perp_dot(normal), Vec2::X * arm.dot(normal));
            }
            Frame::Beam { other, offset } => {
                // The transpose of a complex product is the product with the conjugate.
                let on_other = Vec2::new(offset.x, -offset.y).rotate(normal);
                self.add_slot(other, on_other, on_other.perp());
                self.add_slot(attached.base, normal - on_other, (normal - on_other).perp());
            }
        }
    }

    /// `law` is given the velocity along the normal, and the effective mass. `None` if the row cannot act.
    #[inline]
    pub fn into_row(self, law: impl FnOnce(Vec2, f32) -> NormalLaw) -> Option<Row> {
        /// Where a fixed point meets a beam right at its fixed end, the lever is too short to act.
        const LEAST_LEVER_SQUARED: f32 = 1e-3;
        let terms = &self.terms[self.first..];
        let (mut inverse_mass, mut coupling, mut has_lever) = (Vec2::ZERO, 0.0, false);
        for term in terms {
            inverse_mass += Vec2::new(term.normal.length_squared(), term.tangent.length_squared()) * term.inverse_mass;
            coupling += term.normal.dot(term.tangent) * term.inverse_mass;
            has_lever |= term.normal.length_squared() > LEAST_LEVER_SQUARED;
        }
        let velocity = velocity_of(terms, self.slots);
        // A faster node belongs to a structure that is about to be frozen, and must not infect others.
        if !(has_lever && velocity.abs().cmplt(Vec2::splat(RUNAWAY)).all()) {
            self.terms.truncate(self.first);
            return None;
        }
        let mass = Vec2::new(inverse_mass.x.recip(), if inverse_mass.y > 0.0 { inverse_mass.y.recip() } else { 0.0 });
        let law = law(velocity, mass.x);
        Some(Row {
            terms: self.first..self.terms.len(),
            mass,
            inverse_mass: inverse_mass.x,
            coupling,
            impulse: Vec2::ZERO,
            law,
            softness: (1.0 + law.damping * inverse_mass.x).recip(),
            friction: 0.0,
            max_friction: 0.0,
        })
    }
}

/// m/s along the normal and along the tangent.
#[inline]
pub(super) fn velocity_of(terms: &[Term], slots: &Slots) -> Vec2 {
    let mut sum = Vec2::ZERO;
    for term in terms {
        let velocity = slots.velocity(term.slot as usize);
        sum += Vec2::new(term.normal.dot(velocity), term.tangent.dot(velocity));
    }
    sum
}

impl Row {
    #[inline]
    pub fn of_contact(pair: &Pair, manifold: &Manifold, mut jacobian: Jacobian, h: f32) -> Option<Self> {
        let &Manifold { normal, share, gap, .. } = manifold;
        jacobian.add_vertex(pair.point as usize, normal, -normal * pair.radii[0]);
        for (end, weight) in pair.ends.into_iter().zip([1.0 - share, share]).filter(|&(_, weight)| weight > 0.0) {
            jacobian.add_vertex(end as usize, -normal * weight, normal * pair.radii[1]);
        }
        let mut slip = pair.warm_start.slip;
        let row = jacobian.into_row(|velocity, _| {
            if pair.warm_start.side == 0 {
                slip = velocity.y;
            }
            NormalLaw::of_contact(gap, velocity.x, &pair.material, h)
        })?;
        Some(row.with_friction(pair.material.friction.at_slip(slip), pair.material.max_friction * h))
    }

    /// `max_friction` is in N·s.
    pub fn with_friction(self, friction: f32, max_friction: f32) -> Self {
        Self { friction, max_friction, ..self }
    }

    #[inline]
    fn set_impulse(&mut self, impulse: Vec2, terms: &[Term], slots: &mut Slots) {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        for term in terms {
            slots.add_velocity(
                term.slot as usize,
                (term.normal * change.x + term.tangent * change.y) * term.inverse_mass,
            );
        }
    }

    /// m/s that its impulse along the normal amounts to.
    #[inline]
    pub fn impulse_speed(&self) -> f32 {
        self.impulse.x * self.inverse_mass
    }

    /// Coulomb's law, capped at the shear strength.
    #[inline]
    fn clamp_friction(&self, normal_impulse: f32, tangent_impulse: f32) -> f32 {
        let limit = (normal_impulse * self.friction).min(self.max_friction);
        tangent_impulse.max(-limit).min(limit)
    }

    pub fn warm_start(&mut self, impulse: Vec2, terms: &[Term], slots: &mut Slots) {
        /// m/s that a row may carry over. Where rows contradict each other it would grow for ever.
        const MAX_WARM_START_SPEED: f32 = 100.0;
        let normal = impulse.x.min(self.mass.x * MAX_WARM_START_SPEED);
        if normal > 0.0 {
            self.set_impulse(Vec2::new(normal, self.clamp_friction(normal, impulse.y)), terms, slots);
        }
    }

    /// Solves the normal and then friction, with all other rows held. Returns the change of velocity in m/s.
    #[inline]
    pub fn solve(&mut self, terms: &[Term], slots: &mut Slots) -> f32 {
        let velocity = velocity_of(terms, slots);
        // What the normal velocity would be without this row's own impulse.
        let free_velocity = velocity.x - self.impulse_speed();
        let rigid = (self.law.min_velocity - free_velocity) * self.mass.x;
        let soft = (self.law.spring_impulse - self.law.damping * free_velocity) * self.softness;
        let normal = rigid.max(soft).max(0.0);
        if normal == 0.0 && self.impulse.x == 0.0 {
            return 0.0;
        }
        let slip = velocity.y + (normal - self.impulse.x) * self.coupling;
        let impulse = Vec2::new(normal, self.clamp_friction(normal, self.impulse.y - slip * self.mass.y));
        let change = (impulse - self.impulse).abs().max_element() * self.inverse_mass;
        self.set_impulse(impulse, terms, slots);
        change
    }
}
