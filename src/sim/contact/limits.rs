//! Limits within a structure, which are solved together with its contacts: the least area of a
//! triangle, and the least or greatest length or twist of a soft body's joint.

use super::SPECULATIVE_DISTANCE;
use super::row::{Jacobian, NormalLaw, Row, Term};
use super::slots::Slots;
use super::warm_start::{ContactKey, FeatureId, Owner, WarmStart, WarmStartCache};
use crate::defs::{JointType, TICK};
use crate::sim::Structure;
use crate::sim::collision_mesh::CollisionMesh;
use glam::Vec2;
use std::f32::consts::{PI, TAU};

/// A soft body's limit is a spring and a damper. This is the rad/s of the spring on the limit's own
/// nodes, and the damper's N·s/m over its N/m, in s. It stores next to no energy, and is slow to let a load bounce.
const FREQUENCY: f32 = 1_500.0;
const RETARDATION_TIME: f32 = 0.1;
/// Coulomb's coefficient within a crushed triangle. Without it, the load makes the corners flutter along the base.
const INTERNAL_FRICTION: f32 = 0.2;
/// Times its least area from which a triangle is watched.
const WATCHED_AREA: f32 = 2.0;

#[derive(Clone, Copy)]
enum Kind {
    /// `sides` are m from the first slot to the other two as the tick began, and `least` is in m².
    Area { slots: [usize; 3], sides: [Vec2; 2], least: f32 },
    /// `sign * (length - bound)` is not to be negative. `span` is m from the first slot to the second as the tick began.
    Length { slots: [usize; 2], span: Vec2, bound: f32, sign: f32 },
    /// Likewise for the radians by which the second angle has turned from the first; `spare` is that as the tick began.
    Twist { slots: [usize; 2], spare: f32, sign: f32, beam: usize },
}

pub(super) struct Limit {
    pub key: ContactKey,
    kind: Kind,
    /// Whether it pushes back to its bound. Crushed metal only goes no further.
    is_elastic: bool,
    /// The index of its structure in the island.
    pub member: usize,
    pub warm_start: WarmStart,
    /// Whether the solver has a row for it in this substep.
    pub active: bool,
}

/// A structure's place in its island.
pub(super) struct LimitSource<'a> {
    pub structure: &'a Structure,
    pub mesh: &'a CollisionMesh,
    pub owner: Owner,
    pub member: usize,
    pub first_slot: usize,
}

impl LimitSource<'_> {
    /// Adds those that could act in this tick, if no two nodes close faster than `speed` in m/s.
    pub fn add_limits(&self, speed: f32, slots: &Slots, cache: &WarmStartCache, limits: &mut Vec<Limit>) {
        let mut add = |id: u64, kind: Kind, is_near: bool| {
            let key = (self.owner.feature(u32::MAX - 1), FeatureId(id));
            let warm_start = if is_near { cache.get(key) } else { WarmStart::default() };
            let is_elastic = self.structure.tissue.is_some();
            limits.push(Limit { key, kind, is_elastic, member: self.member, warm_start, active: false });
        };
        for limit in &self.mesh.area_limits {
            let [a, b, c] = limit.nodes.map(|node| self.first_slot + node as usize);
            let sides = [slots.start_offset(a, b), slots.start_offset(a, c)];
            let spare = sides[0].perp_dot(sides[1]) / 2.0 - WATCHED_AREA * limit.least_area;
            if spare < (sides[0].abs() + sides[1].abs()).max_element() * speed * TICK as f32 / 2.0 {
                let id = limit.nodes.into_iter().fold(0, |id, node| id << 20 | u64::from(node));
                add(id, Kind::Area { slots: [a, b, c], sides, least: limit.least_area }, spare < 0.0);
            }
        }
        self.joint_limits(slots, |beam, order, kind| add(1 << 62 | (beam as u64) << 2 | order, kind, true));
    }

    /// `found` is given each with its beam and a number under 4.
    fn joint_limits(&self, slots: &Slots, mut found: impl FnMut(usize, u64, Kind)) {
        let structure = self.structure;
        let Some(tissue) = structure.tissue.as_ref().filter(|tissue| tissue.def.settings.is_jointed()) else { return };
        let settings = &tissue.def.settings;
        let has_greatest_length = settings.joint_type == JointType::Spring && settings.length_ratio.0 > 0.0;
        let has_twist_limits = settings.joint_type == JointType::Pin && settings.angular_limit_enabled;
        if settings.disable_collision && !has_greatest_length && !has_twist_limits {
            return;
        }
        for beam in structure.whole_beams() {
            let [a, b] = structure.def.beams[beam].ends();
            let ends = [self.first_slot + a, self.first_slot + b];
            let length = |bound: f32, sign: f32| Kind::Length {
                slots: ends,
                span: slots.start_offset(ends[0], ends[1]),
                bound,
                sign,
            };
            if !settings.disable_collision {
                found(beam, 0, length((tissue.node_radius(a) + tissue.node_radius(b)) as f32, 1.0));
            }
            if has_greatest_length {
                found(beam, 1, length(settings.length_ratio.0 as f32 * structure.spawn_length(beam), -1.0));
            }
            if has_twist_limits {
                let twist = (tissue.turn[b] - tissue.turn[a] + PI).rem_euclid(TAU) - PI;
                let [first, second] = [settings.angular_limit_lower, settings.angular_limit_upper]
                    .map(|limit| limit.0.to_radians() as f32 * structure.handedness);
                let slots = ends.map(|slot| slot + structure.position.len());
                found(beam, 2, Kind::Twist { slots, spare: twist - first.min(second), sign: 1.0, beam });
                found(beam, 3, Kind::Twist { slots, spare: first.max(second) - twist, sign: -1.0, beam });
            }
        }
    }
}

/// A triangle's sides from its first corner, given those with which the tick began.
#[inline]
fn moved_sides([a, b, c]: [usize; 3], sides: [Vec2; 2], slots: &Slots) -> [Vec2; 2] {
    let origin = slots.displacement(a);
    [sides[0] + slots.displacement(b) - origin, sides[1] + slots.displacement(c) - origin]
}

/// For each corner of a triangle with these sides, how its motion slides the apex along the longest side.
/// A rigid motion slides nothing, so friction on this keeps both momenta.
#[inline]
fn shear_gradient([first, second]: [Vec2; 2]) -> [Vec2; 3] {
    let corners = [Vec2::ZERO, first, second];
    let lengths = [first.distance_squared(second), second.length_squared(), first.length_squared()];
    let apex = if lengths[0] >= lengths[1].max(lengths[2]) { 0 } else { 1 + usize::from(lengths[2] > lengths[1]) };
    let (from, to) = ((apex + 1) % 3, (apex + 2) % 3);
    let (base, arm) = (corners[to] - corners[from], corners[apex] - corners[from]);
    let along = base / lengths[apex].sqrt();
    // The apex is at `from + offset * base`, as a product of complex numbers.
    let conjugate_offset = Vec2::new(base.dot(arm), -base.perp_dot(arm)) / lengths[apex];
    let mut gradient = [along; 3];
    gradient[to] = -conjugate_offset.rotate(along);
    gradient[from] = -along - gradient[to];
    gradient
}

impl Limit {
    /// `None` unless it is reached, or will be within the next `h` seconds.
    #[inline]
    pub fn row(&self, terms: &mut Vec<Term>, slots: &Slots, h: f32) -> Option<Row> {
        let mut is_bottomed = false;
        // The gap in m or radians, and how it grows as each slot moves.
        let (gap, gradient): (f32, &[(usize, Vec2)]) = match self.kind {
            Kind::Area { slots: [a, b, c], sides, least } => {
                let [first, second] = moved_sides([a, b, c], sides, slots);
                let area = first.perp_dot(second) / 2.0;
                if area > WATCHED_AREA * least {
                    return None;
                }
                is_bottomed = area < least / 2.0;
                // Dividing by half the longest side makes it a height.
                let scale = first
                    .length_squared()
                    .max(second.length_squared())
                    .max(first.distance_squared(second))
                    .sqrt()
                    .recip();
                let normal = |side: Vec2| side.perp() * scale;
                ((area - least) * 2.0 * scale, &[(a, normal(second - first)), (b, normal(-second)), (c, normal(first))])
            }
            Kind::Length { slots: [a, b], span, bound, sign } => {
                let (direction, length) = (span + slots.displacement(b) - slots.displacement(a)).normalize_and_length();
                (sign * (length - bound), &[(a, -direction * sign), (b, direction * sign)])
            }
            Kind::Twist { slots: [a, b], spare, sign, .. } => {
                let turn = slots.displacement(b).x - slots.displacement(a).x;
                (spare + sign * turn, &[(a, -Vec2::X * sign), (b, Vec2::X * sign)])
            }
        };
        let mut growth = 0.0;
        for &(slot, slope) in gradient {
            growth += slope.dot(slots.velocity(slot));
        }
        if gap > (-growth * h).max(0.0) + SPECULATIVE_DISTANCE && self.warm_start.side == 0 {
            return None;
        }
        let mut jacobian = Jacobian::new(terms, slots);
        let shear = match self.kind {
            Kind::Area { slots: corners, sides, .. } => shear_gradient(moved_sides(corners, sides, slots)),
            _ => [Vec2::ZERO; 3],
        };
        for (&(slot, slope), shear) in gradient.iter().zip(shear) {
            jacobian.add_slot(slot, slope, shear);
        }
        let row = jacobian.into_row(|_, mass| {
            // Under load it keeps one law on both sides of its bound, or it would chatter between the two.
            if gap > 0.0 && self.warm_start.side == 0 || !self.is_elastic {
                return NormalLaw::speculative(gap, h);
            }
            let stiffness = mass * FREQUENCY * FREQUENCY;
            NormalLaw {
                min_velocity: if is_bottomed { 0.0 } else { f32::NEG_INFINITY },
                spring_impulse: -stiffness * gap * h,
                damping: stiffness * (RETARDATION_TIME + h) * h,
            }
        })?;
        Some(row.with_friction(INTERNAL_FRICTION, f32::INFINITY))
    }

    /// Whether it is a triangle that is being crushed.
    pub fn is_crushed(&self) -> bool {
        matches!(self.kind, Kind::Area { .. }) && self.warm_start.side != 0
    }

    /// The slot of a corner, if it is a triangle that is inside out.
    pub fn inverted_corner(&self, slots: &Slots) -> Option<usize> {
        let Kind::Area { slots: corners, sides, .. } = self.kind else { return None };
        let [first, second] = moved_sides(corners, sides, slots);
        (first.perp_dot(second) < 0.0).then_some(corners[0])
    }

    /// The joint whose twist it limits, and its torque in N·m.
    pub fn joint_torque(&self) -> Option<(usize, f32)> {
        if let Kind::Twist { beam, .. } = self.kind { Some((beam, self.warm_start.normal_forces[0])) } else { None }
    }
}
