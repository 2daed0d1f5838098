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
pub(super) fn within<S: Simd>(value: f32x8<S>, least: f32x8<S>, most: f32x8<S>) -> f32x8<S> {
    value.simd_lt(least).select(least, value.simd_gt(most).select(most, value))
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
