//! What may touch what. Rapier and the contact solver use the same layers and masks.

use super::ObjectId;
use rapier2d::prelude::*;
use std::collections::BTreeSet;

/// Two things touch when each one's mask has a bit of the other's layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub object: ObjectId,
    pub layer: u32,
    pub mask: u32,
}

impl Filter {
    pub const GROUND: Self = Self::plain(ObjectId(u32::MAX));

    /// For what has no settings of its own.
    pub const fn plain(object: ObjectId) -> Self {
        Self { object, layer: 1, mask: u32::MAX }
    }

    pub fn of(collider: &Collider) -> Self {
        let groups = collider.collision_groups();
        Self {
            object: ObjectId(collider.user_data as u32),
            layer: groups.memberships.bits(),
            mask: groups.filter.bits(),
        }
    }

    pub fn applied_to(self, collider: ColliderBuilder) -> ColliderBuilder {
        let [layer, mask] = [self.layer, self.mask].map(Group::from_bits_retain);
        collider
            .collision_groups(InteractionGroups::new(layer, mask, InteractionTestMode::And))
            .user_data(self.object.0.into())
    }
}

/// Pairs of objects that never touch, whatever their layers.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Exclusions(BTreeSet<[ObjectId; 2]>);

impl Exclusions {
    pub fn insert(&mut self, a: ObjectId, b: ObjectId) {
        self.0.insert([a.min(b), a.max(b)]);
    }

    pub fn allow(&self, a: Filter, b: Filter) -> bool {
        a.layer & b.mask != 0
            && b.layer & a.mask != 0
            && !self.0.contains(&[a.object.min(b.object), a.object.max(b.object)])
    }
}
