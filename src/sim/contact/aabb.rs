//! Bounding boxes for the broad phase, in single precision about an island's origin.

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

/// The least x and y, then the greatest negated, so that one SIMD operation joins or compares two.
#[derive(Clone, Copy)]
pub(super) struct Aabb(Vec4);

impl Aabb {
    pub const EMPTY: Self = Self(Vec4::INFINITY);

    #[inline]
    pub fn at(point: Vec2) -> Self {
        Self(Vec4::new(point.x, point.y, -point.x, -point.y))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self(self.0 - margin)
    }

    /// With everything below it.
    pub fn extended_down(self) -> Self {
        Self(self.0.with_y(f32::NEG_INFINITY))
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.0.cmple(-other.0.zwxy()).all()
    }

    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        self.0.cmple(other.0).all()
    }

    pub fn size(self) -> Vec2 {
        -self.0.zw() - self.0.xy()
    }
}

/// A box, and the index of what is in it.
pub(super) type Boxed = (Aabb, u32);

/// Calls `found` with the indices of each box of the first list and each of the second that it
/// overlaps. Long lists are sorted, for sweep and prune.
pub(super) fn for_each_overlap(first: &mut [Boxed], second: &mut [Boxed], mut found: impl FnMut(usize, usize)) {
    /// Tests for each box, up to which trying every pair is quicker than sorting.
    const BRUTE_FORCE: usize = 100;
    if first.len() * second.len() <= BRUTE_FORCE * (first.len() + second.len()) {
        return try_every_pair(first, second, found);
    }
    let mut test = |a: &Boxed, b: &Boxed| {
        if a.0.overlaps(b.0) {
            found(a.1 as usize, b.1 as usize);
        }
    };
    let size = first.iter().fold(Aabb::EMPTY, |all, (each, _)| all.union(*each)).size();
    let axis = usize::from(size.y > size.x && size.y.is_finite());
    let (start, end) = (|boxed: &Boxed| boxed.0.0[axis], |boxed: &Boxed| -boxed.0.0[axis + 2]);
    for list in [&mut *first, &mut *second] {
        list.sort_unstable_by(|a, b| start(a).total_cmp(&start(b)).then(a.1.cmp(&b.1)));
    }
    let (mut first, mut second) = (&*first, &*second);
    while let ([a, later_first @ ..], [b, later_second @ ..]) = (first, second) {
        if start(a) <= start(b) {
            second.iter().take_while(|b| start(b) <= end(a)).for_each(|b| test(a, b));
            first = later_first;
        } else {
            first.iter().take_while(|a| start(a) <= end(b)).for_each(|a| test(a, b));
            second = later_second;
        }
    }
}

/// Four of the second list at a time, with no branch until a whole chunk has been tried.
fn try_every_pair(first: &[Boxed], second: &[Boxed], mut found: impl FnMut(usize, usize)) {
    const CHUNK: usize = u64::BITS as usize;
    /// For so few, laying the second list out would take longer than it saves.
    const FEW: usize = 2;
    if first.len().min(second.len()) <= FEW {
        for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
            if a.0.overlaps(b.0) {
                found(a.1 as usize, b.1 as usize);
            }
        }
        return;
    }
    for chunk in second.chunks(CHUNK) {
        let mut groups = [[Vec4::ZERO; 4]; CHUNK / 4];
        for (group, boxes) in groups.iter_mut().zip(chunk.chunks(4)) {
            let [a, b, c, d] = std::array::from_fn(|index| boxes.get(index).map_or(Aabb::EMPTY, |boxed| boxed.0).0);
            let parts = Mat4::from_cols(a, b, c, d).transpose();
            *group = [parts.x_axis, parts.y_axis, parts.z_axis, parts.w_axis];
        }
        let groups = &groups[..chunk.len().div_ceil(4)];
        for &(Aabb(own), index) in first {
            let bounds = [-own.zzzz(), -own.wwww(), -own.xxxx(), -own.yyyy()];
            let mut hits = groups.iter().rev().fold(0, |hits: u64, group| {
                let across = group[0].cmple(bounds[0]) & group[2].cmple(bounds[2]);
                hits << 4 | u64::from((across & group[1].cmple(bounds[1]) & group[3].cmple(bounds[3])).bitmask())
            });
            while hits != 0 {
                found(index as usize, chunk[hits.trailing_zeros() as usize].1 as usize);
                hits &= hits - 1;
            }
        }
    }
}
