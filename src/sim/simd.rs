//! Eight lanes of arithmetic, for beams and for triangles.
//!
//! The code that uses these is written once for every instruction set. It uses only operations that
//! round exactly, and adds to nodes in a fixed order, so that every path gives the same bits. It is
//! all inlined, because a function that is not would be compiled without the instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8};

pub(crate) const LANES: usize = 8;
pub(crate) type Lanes = [f32; LANES];

/// A node within a tick: x and y of its displacement since the tick began, then of its velocity.
pub(crate) type Motion = [f32; 4];

/// The instruction set that the lanes run on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel(pub(super) Level);

impl Kernel {
    /// The best that this processor has. Eight lanes gain nothing from AVX-512's wider shuffles.
    pub fn vector() -> Self {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let best = best.as_avx2().map_or(best, Level::Avx2);
        Self(best)
    }

    pub fn scalar() -> Self {
        Self(Level::fallback())
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

/// Unlike `max`, this treats the sign of zero alike on every processor.
#[inline(always)]
pub(super) fn greater<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> f32x8<S> {
    first.simd_gt(second).select(first, second)
}

/// Likewise, in place of `clamp`.
#[inline(always)]
pub(super) fn within<S: Simd>(value: f32x8<S>, min: f32x8<S>, max: f32x8<S>) -> f32x8<S> {
    value.simd_lt(min).select(min, value.simd_gt(max).select(max, value))
}

/// The eight items from an index on.
#[inline(always)]
pub(super) fn run_at<T>(items: &[T], first: u32) -> &[T; LANES] {
    items[first as usize..].first_chunk().expect("a run lies within its nodes")
}

/// Each part of eight motions, given as four vectors of two motions each.
#[inline(always)]
fn transposed<S: Simd>([first, second, third, fourth]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ((low_x, low_y), (high_x, high_y)) = (first.deinterleave(second), third.deinterleave(fourth));
    let ((x, velocity_x), (y, velocity_y)) = (low_x.deinterleave(high_x), low_y.deinterleave(high_y));
    [x, y, velocity_x, velocity_y]
}

/// Each part of the motion of eight nodes, relative to eight others.
#[inline(always)]
pub(super) fn gather_relative<S: Simd>(
    simd: S,
    motion: &[Motion],
    from: &[u32; LANES],
    to: &[u32; LANES],
) -> [f32x8<S>; 4] {
    let mut relative = [f32x4::splat(simd, 0.0); LANES];
    for lane in 0..LANES {
        relative[lane] = f32x4::load_array_ref(simd, &motion[to[lane] as usize])
            - f32x4::load_array_ref(simd, &motion[from[lane] as usize]);
    }
    let [a, b, c, d, e, f, g, h] = relative;
    transposed([a.combine(b), c.combine(d), e.combine(f), g.combine(h)])
}

/// The same for two runs of consecutive nodes, which need no gather.
#[inline(always)]
pub(super) fn load_relative<S: Simd>(simd: S, motion: &[Motion], from: u32, to: u32) -> [f32x8<S>; 4] {
    let from = run_at(motion, from).as_flattened().as_chunks::<LANES>().0;
    let to = run_at(motion, to).as_flattened().as_chunks::<LANES>().0;
    transposed([
        load(simd, &to[0]) - load(simd, &from[0]),
        load(simd, &to[1]) - load(simd, &from[1]),
        load(simd, &to[2]) - load(simd, &from[2]),
        load(simd, &to[3]) - load(simd, &from[3]),
    ])
}

/// Eight vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vec2x8<S: Simd>(pub f32x8<S>, pub f32x8<S>);

impl<S: Simd> Vec2x8<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y]: &[Lanes; 2]) -> Self {
        Self(load(simd, x), load(simd, y))
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [Lanes; 2] {
        [self.0.to_array(), self.1.to_array()]
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        Self(-self.0, -self.1)
    }

    #[inline(always)]
    pub fn times(self, factor: f32x8<S>) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self(-self.1, self.0)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.0 * other.0 + self.1 * other.1
    }

    /// Of three, the first where the first mask is set, else the last where the second is, else the middle one.
    #[inline(always)]
    pub fn pick([is_first, is_last]: [fearless_simd::mask32x8<S>; 2], [first, center, last]: [Self; 3]) -> Self {
        Self(
            is_first.select(first.0, is_last.select(last.0, center.0)),
            is_first.select(first.1, is_last.select(last.1, center.1)),
        )
    }
}
