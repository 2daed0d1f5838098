//! One inequality constraint during a substep: its Jacobian, its force law, and one Gauss-Seidel step on it.

use super::pair::{ContactMaterial, Manifold, Pair};
use super::slots::{Attached, Frame, Slots};
use super::velocities::Velocities;
use crate::sim::beams::MAX_VELOCITY_CHANGE;
use crate::sim::simd::Motion;
use glam::{Vec2, Vec4, Vec4Swizzles};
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
/// Where a fixed point meets a beam right at its fixed end, the lever is too short to act.
pub(super) const MIN_LEVER_SQUARED: f32 = 1e-3;
/// m/s that a row may carry over. Where rows contradict each other it would grow for ever.
pub(super) const MAX_WARM_START_SPEED: f32 = 100.0;

/// A row's part in one slot.
#[derive(Clone, Copy)]
pub(super) struct Term {
    /// How the slot's velocity counts: along the normal in x and y, and along the tangent in z and w.
    gradient: Vec4,
    slot: u32,
    inverse_mass: f32,
}

impl Term {
    #[inline]
    pub fn changed_at(&self, velocities: &Velocities) -> u32 {
        velocities.changed_at[self.slot as usize - velocities.first_slot]
    }

    #[inline]
    pub fn mark_changed(&self, velocities: &mut Velocities) {
        velocities.changed_at[self.slot as usize - velocities.first_slot] = velocities.clock;
    }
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
        // Newton's law of restitution, for an impact within this substep.
        if material.restitution > 0.0 && velocity < -RESTITUTION_THRESHOLD && gap < -velocity * h {
            return Self { min_velocity: -material.restitution * velocity, ..Self::default() };
        }
        // A speculative contact: it acts only if the gap would otherwise close.
        if gap > 0.0 || material.max_push == 0.0 {
            return Self::speculative(gap, h);
        }
        // A soft constraint within the slop. Past it, Baumgarte stabilisation with a bounded force and speed.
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
    terms: Range<u32>,
    /// kg: the effective masses along the normal and along the tangent.
    mass: Vec2,
    /// 1/kg: the normal velocity and the tangent velocity that a normal impulse gives.
    pub inverse_mass: f32,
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

    #[inline(always)]
    pub fn add_slot(&mut self, slot: usize, normal: Vec2, tangent: Vec2) {
        let inverse_mass = self.slots.inverse_mass[slot];
        if inverse_mass == 0.0 {
            return;
        }
        let gradient = Vec4::new(normal.x, normal.y, tangent.x, tangent.y);
        match self.terms[self.first..].iter_mut().find(|term| term.slot as usize == slot) {
            Some(term) => term.gradient += gradient,
            None => self.terms.push(Term { gradient, slot: slot as u32, inverse_mass }),
        }
    }

    /// A force along `normal` on a vertex. On a rigid body it acts `lever` m from the vertex.
    #[inline(always)]
    fn add_vertex(&mut self, slot: usize, normal: Vec2, lever: Vec2) {
        match self.slots.attachment(slot) {
            None => self.add_slot(slot, normal, normal.perp()),
            Some(attached) => self.add_attached(attached, normal, lever),
        }
    }

    fn add_attached(&mut self, attached: &Attached, normal: Vec2, lever: Vec2) {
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
        let terms = &self.terms[self.first..];
        // J M⁻¹ Jᵀ: its diagonal gives the effective masses, and its other entry couples normal and tangent.
        let (mut squares, mut products, mut levers) = (Vec4::ZERO, Vec4::ZERO, Vec4::ZERO);
        for &Term { gradient, inverse_mass, .. } in terms {
            let square = gradient * gradient;
            squares += square * inverse_mass;
            products += gradient * gradient.zwxy() * inverse_mass;
            levers = levers.max(square + square.yxwz());
        }
        let (inverse_mass, coupling) = ((squares + squares.yxwz()).xz(), products.x + products.y);
        let (velocity, has_lever) = (velocity_of(terms, &self.slots.motion, 0), levers.x > MIN_LEVER_SQUARED);
        // A faster node belongs to a structure that is about to be frozen, and must not infect others.
        if !(has_lever && velocity.abs().cmplt(Vec2::splat(MAX_VELOCITY_CHANGE)).all()) {
            self.terms.truncate(self.first);
            return None;
        }
        let mass = Vec2::new(inverse_mass.x.recip(), if inverse_mass.y > 0.0 { inverse_mass.y.recip() } else { 0.0 });
        let law = law(velocity, mass.x);
        Some(Row {
            terms: self.first as u32..self.terms.len() as u32,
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

/// J v: m/s along the normal and along the tangent. `motion` begins at the slot `first_slot`.
#[inline]
pub(super) fn velocity_of(terms: &[Term], motion: &[Motion], first_slot: usize) -> Vec2 {
    let mut sum = Vec4::ZERO;
    for term in terms {
        sum += term.gradient * Vec4::from(motion[term.slot as usize - first_slot]).zwzw();
    }
    (sum + sum.yxwz()).xz()
}

/// One instruction each, where `f32::max` and `f32::min` take several to sort out NaN.
#[inline]
fn greater(first: f32, second: f32) -> f32 {
    if first > second { first } else { second }
}

#[inline]
fn lesser(first: f32, second: f32) -> f32 {
    if first < second { first } else { second }
}

impl Row {
    #[inline]
    pub fn of_contact(pair: &Pair, manifold: &Manifold, mut jacobian: Jacobian, h: f32) -> Option<Self> {
        let &Manifold { normal, share, gap, .. } = manifold;
        debug_assert!(
            share.is_nan() || (0.0..=1.0).contains(&share),
            "the contact is {share} of the way along its edge"
        );
        // The point gets the impulse, and the ends of the edge its reaction, by their barycentric weights.
        jacobian.add_vertex(pair.point as usize, normal, -normal * pair.radii[0]);
        if share < 1.0 {
            jacobian.add_vertex(pair.ends[0] as usize, normal * (share - 1.0), normal * pair.radii[1]);
        }
        if share > 0.0 {
            jacobian.add_vertex(pair.ends[1] as usize, normal * -share, normal * pair.radii[1]);
        }
        let mut slip = pair.warm_start.slip;
        let row = jacobian.into_row(|velocity, _| {
            if pair.warm_start.side == 0 {
                slip = velocity.y;
            }
            NormalLaw::of_contact(gap, velocity.x, &pair.material, h)
        })?;
        Some(Self {
            friction: pair.material.friction.at_slip(slip),
            max_friction: pair.material.max_friction * h,
            ..row
        })
    }

    /// Its own of the solver's list.
    #[inline]
    pub fn terms_in<'a>(&self, terms: &'a [Term]) -> &'a [Term] {
        &terms[self.terms.start as usize..self.terms.end as usize]
    }

    /// Applies the change of the accumulated impulse: v += M⁻¹ Jᵀ Δλ.
    #[inline]
    fn set_impulse(&mut self, impulse: Vec2, terms: &[Term], velocities: &mut Velocities) {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        let change = Vec4::new(change.x, change.x, change.y, change.y);
        for term in terms {
            let parts = term.gradient * term.inverse_mass * change;
            let sum = parts + parts.zwxy();
            let motion = &mut velocities.motion[term.slot as usize - velocities.first_slot];
            *motion = (Vec4::from(*motion) + Vec4::new(0.0, 0.0, sum.z, sum.w)).into();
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
        let limit = lesser(normal_impulse * self.friction, self.max_friction);
        lesser(greater(tangent_impulse, -limit), limit)
    }

    /// Applies the impulse of the last substep before any sweep, so that a steady load converges at once.
    pub fn warm_start(&mut self, impulse: Vec2, terms: &[Term], velocities: &mut Velocities) {
        let normal = impulse.x.min(self.mass.x * MAX_WARM_START_SPEED);
        if normal > 0.0 {
            self.set_impulse(Vec2::new(normal, self.clamp_friction(normal, impulse.y)), terms, velocities);
        }
    }

    /// Solves the normal and then friction, with all other rows held. Returns the change of velocity in m/s.
    #[inline]
    pub fn solve(&mut self, terms: &[Term], velocities: &mut Velocities) -> f32 {
        let velocity = velocity_of(terms, velocities.motion, velocities.first_slot);
        // What the normal velocity would be without this row's own impulse.
        let free_velocity = velocity.x - self.impulse_speed();
        // The rigid constraint: λ = m (v_min - v_free).
        let rigid = (self.law.min_velocity - free_velocity) * self.mass.x;
        // The implicit spring and damper: λ = P - c (v_free + λ / m), solved for λ.
        let soft = (self.law.spring_impulse - self.law.damping * free_velocity) * self.softness;
        // Projection: a contact only pushes.
        let normal = greater(greater(rigid, soft), 0.0);
        if normal == 0.0 && self.impulse.x == 0.0 {
            return 0.0;
        }
        // Friction stops the slip that is left after the new normal impulse, within the Coulomb cone.
        let slip = velocity.y + (normal - self.impulse.x) * self.coupling;
        let impulse = Vec2::new(normal, self.clamp_friction(normal, self.impulse.y - slip * self.mass.y));
        let change = (impulse - self.impulse).abs().max_element() * self.inverse_mass;
        self.set_impulse(impulse, terms, velocities);
        change
    }
}
