//! What constraints carry from one substep and one tick to the next.

/// Names a point, an edge or a limit of a structure, a body or a terrain, from tick to tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FeatureId(pub u64);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Structure(u32),
    Body(usize),
    Terrain(usize),
}

impl Owner {
    pub fn feature(self, index: u32) -> FeatureId {
        let (kind, id) = match self {
            Self::Structure(id) => (0, u64::from(id)),
            Self::Body(index) => (1, index as u64),
            Self::Terrain(index) => (2, index as u64),
        };
        debug_assert!(id < 1 << 30, "the owner {id} would run into the bits of its kind");
        FeatureId(kind << 62 | id << 32 | u64::from(index))
    }
}

impl FeatureId {
    pub fn is_of_terrain(self) -> bool {
        self.0 >> 62 == 2
    }
}

/// The point, then the edge.
pub(super) type ContactKey = (FeatureId, FeatureId);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WarmStart {
    /// 1 if the point is held on the edge's left, -1 on its right, 0 if it is not held.
    pub side: i8,
    /// m/s along the edge.
    pub slip: f32,
    /// N in the last two substeps, latest first.
    pub normal_forces: [f32; 2],
    /// N.
    pub tangent_force: f32,
}

impl WarmStart {
    /// N. Warm-start only from sustained loads: the impulse of a single impact would be applied twice.
    pub fn sustained_force(&self) -> f32 {
        self.normal_forces[0].min(2.0 * self.normal_forces[1])
    }
}

/// The constraints that were closed when the last tick ended.
#[derive(Clone, Default)]
pub(crate) struct WarmStartCache(Vec<(ContactKey, WarmStart)>);

impl WarmStartCache {
    /// The index of a feature that is made anew in each tick.
    pub(super) const UNCACHED: u32 = u32::MAX;

    pub(super) fn of(states: impl Iterator<Item = (ContactKey, WarmStart)>) -> Self {
        Self(states.filter(|(key, state)| state.side != 0 && key.0.0 as u32 != Self::UNCACHED).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn merged(parts: impl Iterator<Item = Self>) -> Self {
        let mut all: Vec<_> = parts.flat_map(|part| part.0).collect();
        all.sort_by_key(|&(key, _)| key);
        Self(all)
    }

    pub(super) fn get(&self, key: ContactKey) -> WarmStart {
        self.0
            .binary_search_by_key(&key, |&(key, _)| key)
            .map_or_else(|_| WarmStart::default(), |index| self.0[index].1)
    }
}
