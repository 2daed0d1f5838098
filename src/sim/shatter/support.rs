//! The contacts that a frozen fragment rests on.

use crate::sim::ObjectId;
use crate::sim::terrain::Ground;
use glam::{DVec2, Vec2};
use rapier2d::prelude::RigidBodyHandle;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Support {
    /// Empty for a fragment with no weight.
    pub contacts: Vec<Contact>,
    /// As they were when the contacts were last checked.
    pub gravity: DVec2,
    pub grounds: Arc<[Ground]>,
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// On the support, in the world.
    pub point: DVec2,
    pub anchor: Anchor,
}

/// The same point, in the support's own terms.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Terrain,
    Body {
        body: RigidBodyHandle,
        local: Vec2,
    },
    /// `share` is 0 at the first node and 1 at the second.
    Edge {
        object: ObjectId,
        edge: usize,
        nodes: [usize; 2],
        share: f64,
    },
}
