//! The degrees of freedom of an island during one tick.

use crate::sim::beams::Motion;
use glam::{DVec2, Vec2};

/// A node has one slot. A rigid body has two: its centre of mass, then its angle, which uses x only.
#[derive(Default)]
pub(super) struct Slots {
    pub motion: Vec<Motion>,
    /// Of mass or of inertia; 0 for what cannot move.
    pub inverse_mass: Vec<f32>,
    /// Position when the tick began. An angle's slot holds the cosine and sine of its turn so far.
    pub start: Vec<DVec2>,
}

/// A material point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Node(usize),
    /// `arm` is from the centre of mass, as the tick began.
    Body {
        slot: usize,
        arm: DVec2,
    },
    Fixed(DVec2),
}

impl Slots {
    pub fn clear(&mut self) {
        self.motion.clear();
        self.inverse_mass.clear();
        self.start.clear();
    }

    pub fn shift(&self, slot: usize) -> Vec2 {
        Vec2::new(self.motion[slot][0], self.motion[slot][1])
    }

    pub fn speed(&self, slot: usize) -> Vec2 {
        Vec2::new(self.motion[slot][2], self.motion[slot][3])
    }

    pub fn add_speed(&mut self, slot: usize, change: Vec2) {
        self.motion[slot][2] += change.x;
        self.motion[slot][3] += change.y;
    }

    pub fn place(&self, slot: usize) -> DVec2 {
        self.start[slot] + self.shift(slot).as_dvec2()
    }

    /// Position and velocity.
    #[inline]
    pub fn track(&self, anchor: Anchor) -> (DVec2, DVec2) {
        match anchor {
            Anchor::Node(slot) => (self.place(slot), self.speed(slot).as_dvec2()),
            Anchor::Body { slot, arm } => {
                let arm = self.start[slot + 1].rotate(arm);
                (self.place(slot) + arm, self.speed(slot).as_dvec2() + arm.perp() * f64::from(self.speed(slot + 1).x))
            }
            Anchor::Fixed(position) => (position, DVec2::ZERO),
        }
    }

    pub fn advance(&mut self, h: f32) {
        for motion in &mut self.motion {
            (motion[0], motion[1]) = (motion[0] + motion[2] * h, motion[1] + motion[3] * h);
        }
    }
}
