//! A point and a face that may touch during this tick, and the test for whether they do now.

use super::slots::{Anchor, Slots};
use crate::defs::Friction;
use crate::sim::beams::Sides;
use glam::DVec2;

/// Names a node, a beam, or a vertex or edge of a body or ground, from tick to tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Feature(u64);

#[derive(Clone, Copy)]
pub(super) enum Owner {
    Structure(u32),
    Body(usize),
    Ground(usize),
}

impl Owner {
    pub fn feature(self, index: usize) -> Feature {
        let (kind, id) = match self {
            Self::Structure(id) => (0, u64::from(id)),
            Self::Body(index) => (1, index as u64),
            Self::Ground(index) => (2, index as u64),
        };
        Feature(kind << 62 | id << 32 | index as u64 & 0xFFFF_FFFF)
    }
}

impl Feature {
    /// Whether both belong to one owner.
    pub fn is_of(self, other: Self) -> bool {
        self.0 >> 32 == other.0 >> 32
    }
}

/// The point, then the face.
pub(super) type Key = (Feature, Feature);

/// What a touching pair carries from one substep to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Memory {
    /// 1 if the point is held on the face's left, -1 on its right, 0 if it is not held.
    pub side: i8,
    /// m/s along the face.
    pub slip: f32,
    /// N along the normal in the last two substeps, latest first.
    pub loads: [f32; 2],
    /// N along the face.
    pub drag: f32,
}

/// The pairs that were touching when the last tick ended.
#[derive(Clone, Default)]
pub(crate) struct Memories(Vec<(Key, Memory)>);

impl Memories {
    pub(super) fn of_held(pairs: &[Pair]) -> Self {
        Self(pairs.iter().filter(|pair| pair.memory.side != 0).map(|pair| (pair.key, pair.memory)).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn merged(parts: impl Iterator<Item = Self>) -> Self {
        let mut all: Vec<_> = parts.flat_map(|part| part.0).collect();
        all.sort_by_key(|&(key, _)| key);
        Self(all)
    }

    pub(super) fn recall(&self, key: Key) -> Memory {
        self.0.binary_search_by_key(&key, |&(key, _)| key).map_or_else(|_| Memory::default(), |index| self.0[index].1)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Face {
    Edge {
        ends: [Anchor; 2],
        sides: Sides,
        /// m by which it counts as longer at each end, for a point on its left and on its right.
        overhang: [[f32; 2]; 2],
    },
    Round {
        center: Anchor,
        radius: f64,
    },
    /// Endless, and not turning within the tick.
    Plane {
        through: Anchor,
        normal: DVec2,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub key: Key,
    pub point: Anchor,
    /// m. A ball is a point with a radius.
    pub radius: f64,
    pub face: Face,
    /// m that the point's surface is kept from the face.
    pub clearance: f64,
    pub friction: Friction,
    /// Whether overlap is pushed out, or only kept from growing.
    pub separates: bool,
    pub memory: Memory,
    /// Whether the solver has a row for it in this substep.
    pub active: bool,
    pub toll: Toll,
}

/// What a pair has done so far in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Toll {
    pub pressed: bool,
    pub normal: glam::Vec2,
    /// J lost to blows, and to friction.
    pub struck: f32,
    pub rubbed: f32,
}

pub(super) struct Touch {
    /// From the face toward the point.
    pub normal: DVec2,
    /// m; negative in overlap.
    pub gap: f64,
    /// Where the force acts.
    pub at: DVec2,
    /// How far along an edge, from 0 to 1.
    pub share: f64,
    pub side: i8,
}

/// m behind a one-sided face from which a point still counts as having come from the front.
pub(super) const FORGIVEN: f64 = 0.003;
/// m. A pair this close is solved even if it is not closing, since its neighbours may close it.
pub(super) const NEAR: f64 = 0.001;

impl Pair {
    /// Its point, and a point of its face.
    pub fn anchors(&self) -> [Anchor; 2] {
        let (Face::Edge { ends: [face, _], .. } | Face::Round { center: face, .. } | Face::Plane { through: face, .. }) =
            self.face;
        [self.point, face]
    }

    /// Whether it touches, or will within the next `h` seconds.
    #[inline]
    pub fn touch(&self, slots: &Slots, h: f64) -> Option<Touch> {
        let (point, velocity) = slots.track(self.point);
        let standoff = self.radius + self.clearance;
        let (normal, distance, face_velocity) = match self.face {
            Face::Edge { ends, sides, overhang } => {
                return self.touch_edge(point, velocity, ends.map(|end| slots.track(end)), sides, overhang, h);
            }
            Face::Round { center, radius } => {
                let (center, center_velocity) = slots.track(center);
                ((point - center).normalize_or(DVec2::Y), point.distance(center) - radius, center_velocity)
            }
            Face::Plane { through, normal } => {
                let (through, plane_velocity) = slots.track(through);
                (normal, normal.dot(point - through), plane_velocity)
            }
        };
        let gap = distance - standoff;
        let closing = normal.dot(face_velocity - velocity) * h;
        (gap < closing.max(0.0) + NEAR).then_some(Touch {
            normal,
            gap,
            at: point - normal * self.radius,
            share: 0.0,
            side: 1,
        })
    }

    #[inline]
    fn touch_edge(
        &self,
        point: DVec2,
        velocity: DVec2,
        ends: [(DVec2, DVec2); 2],
        sides: Sides,
        overhang: [[f32; 2]; 2],
        h: f64,
    ) -> Option<Touch> {
        let [(from, from_velocity), (to, to_velocity)] = ends;
        let length = from.distance(to);
        let per_length = length.recip();
        let direction = (to - from) * per_length;
        let (along, left) = (direction.dot(point - from), direction.perp_dot(point - from));
        let side = match self.memory.side {
            0 if sides.left && sides.right => {
                if left >= 0.0 {
                    1
                } else {
                    -1
                }
            }
            0 => {
                if sides.left {
                    1
                } else {
                    -1
                }
            }
            held => held,
        };
        let (normal, distance) = (direction.perp() * f64::from(side), left * f64::from(side));
        if self.memory.side == 0 && distance < -FORGIVEN {
            return None;
        }
        let share = (along * per_length).clamp(0.0, 1.0);
        let step = (velocity - from_velocity.lerp(to_velocity, share)) * h;
        let (gap, closing) = (distance - self.radius - self.clearance, -normal.dot(step));
        // What counts is where along the edge the point arrives, not where it is now. Otherwise a
        // fast point would snag on corners that it misses, and miss edges that it hits.
        let until_arrival = if gap > 0.0 && closing > gap { gap / closing } else { 0.0 };
        let arrival = along + direction.dot(step) * until_arrival;
        let [before, after] = overhang[usize::from(side < 0)].map(f64::from);
        // Every comparison is false for an edge that has shrunk to a point or gone non-finite.
        let touches = gap < closing.max(0.0) + NEAR && arrival >= -before && arrival <= length + after;
        touches.then_some(Touch { normal, gap, at: point - normal * self.radius, share, side })
    }
}
