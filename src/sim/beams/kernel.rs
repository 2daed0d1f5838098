//! The inner loop: beam forces for one substep, eight beams at a time.
//!
//! It is written once for every instruction set and for two or three coordinates. It uses only
//! operations that round exactly, and adds forces to nodes in a fixed order, so that every path
//! gives the same bits.

use super::batch::{Batch, Curves, LANES, Lanes};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x8, mask32x8};

/// A node within a tick: x and y of its displacement since the tick began, then of its velocity.
pub(crate) type Motion = [f32; 4];
/// Displacement and velocity along z.
pub(crate) type DepthMotion = [f32; 2];

/// The instruction set that the kernel runs on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel(Level);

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

/// A lane past its yield force, its strength or a length limit.
pub(super) struct Overload {
    pub lane: usize,
    /// The spring's part of the force, in N.
    pub elastic: f32,
    /// Slope of `elastic`, in N/m.
    pub stiffness: f32,
    /// Length less rest length, in m.
    pub stretch: f32,
    pub past_length_limit: bool,
}

/// Handles an overload in the batch of the given index. It corrects the lane's `force`.
pub(super) type OverloadHandler<'a> = &'a mut dyn FnMut(usize, &mut Batch, Option<&mut Curves>, Overload);

pub(crate) struct Nodes<'a> {
    pub motion: &'a [Motion],
    pub force: &'a mut [[f32; 2]],
    /// Both empty for a 2D structure.
    pub depth_motion: &'a [DepthMotion],
    pub depth_force: &'a mut [f32],
}

impl Nodes<'_> {
    pub fn add_force(&mut self, node: usize, force: glam::Vec3) {
        self.force[node] = [self.force[node][0] + force.x, self.force[node][1] + force.y];
        if let Some(depth_force) = self.depth_force.get_mut(node) {
            *depth_force += force.z;
        }
    }
}

/// Adds every beam's force to its nodes. The last batches are the ones with `curves`.
pub(super) fn add_forces(
    kernel: Kernel,
    batches: &mut [Batch],
    curves: &mut [Curves],
    nodes: Nodes,
    stages: &mut Stages,
    handler: OverloadHandler,
) {
    if nodes.depth_motion.is_empty() {
        dispatch!(kernel.0, simd => all_batches::<_, false>(simd, batches, curves, nodes, stages, handler));
    } else {
        dispatch!(kernel.0, simd => all_batches::<_, true>(simd, batches, curves, nodes, stages, handler));
    }
}

#[inline(always)]
fn all_batches<S: Simd, const DEEP: bool>(
    simd: S,
    batches: &mut [Batch],
    curves: &mut [Curves],
    nodes: Nodes,
    stages: &mut Stages,
    handler: OverloadHandler,
) {
    // With equal lengths, one bounds check serves both the load and the store of a node.
    let count = nodes.motion.len();
    let mut nodes = Nodes { force: &mut nodes.force[..count], ..nodes };
    let plain_count = batches.len() - curves.len();
    let Stages { gathered, pulls } = stages;
    for (block_index, block) in batches.chunks_mut(BLOCK).enumerate() {
        for (batch, gathered) in block.iter().zip(&mut *gathered) {
            gather::<S, DEEP>(simd, batch, &nodes, gathered);
        }
        for (offset, ((batch, gathered), pulls)) in block.iter_mut().zip(&*gathered).zip(&mut *pulls).enumerate() {
            let (index, pose) = (block_index * BLOCK + offset, measure::<S, DEEP>(simd, batch, gathered));
            let force = if let Some(curves) = index.checked_sub(plain_count).map(|index| &mut curves[index]) {
                let response = curved_law(simd, batch, curves, &pose);
                settle(simd, index, batch, Some(curves), response, handler)
            } else {
                let response = plain_law(simd, batch, &pose);
                settle(simd, index, batch, None, response, handler)
            };
            let (low, high) = (pose.direction[0] * force).interleave(pose.direction[1] * force);
            low.combine(high).store_slice(pulls.side.as_flattened_mut());
            if DEEP {
                (pose.direction[2] * force).store_array(&mut pulls.depth);
            }
        }
        for (batch, pulls) in block.iter().zip(&*pulls) {
            scatter::<DEEP>(batch, pulls, &mut nodes);
        }
    }
}

/// Batches that go through each stage together. One batch's way from load to store is too long for
/// the processor to overlap with the next; three short loops keep it busy.
const BLOCK: usize = 8;

/// What one stage hands to the next. It is kept between calls, since clearing it would take time.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Stages {
    gathered: [Gathered; BLOCK],
    pulls: [Pulls; BLOCK],
}

/// How each beam's second end has moved and is moving, relative to its first.
#[derive(Clone, Copy, Default)]
struct Gathered {
    side: [Motion; LANES],
    depth: [Lanes; 2],
}

/// The force on each beam's first end.
#[derive(Clone, Copy, Default)]
struct Pulls {
    side: [[f32; 2]; LANES],
    depth: Lanes,
}

struct Pose<S: Simd> {
    direction: [f32x8<S>; 3],
    length: f32x8<S>,
    /// Of lengthening, in m/s.
    rate: f32x8<S>,
}

struct Response<S: Simd> {
    stretch: f32x8<S>,
    elastic: f32x8<S>,
    stiffness: f32x8<S>,
    total: f32x8<S>,
    past_length_limit: mask32x8<S>,
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

#[inline(always)]
fn gather<S: Simd, const DEEP: bool>(simd: S, batch: &Batch, nodes: &Nodes, gathered: &mut Gathered) {
    for lane in 0..LANES {
        let (a, b) = (batch.ends[0][lane] as usize, batch.ends[1][lane] as usize);
        let relative = f32x4::load_array_ref(simd, &nodes.motion[b]) - f32x4::load_array_ref(simd, &nodes.motion[a]);
        relative.store_array(&mut gathered.side[lane]);
        if DEEP {
            let (a, b) = (nodes.depth_motion[a], nodes.depth_motion[b]);
            (gathered.depth[0][lane], gathered.depth[1][lane]) = (b[0] - a[0], b[1] - a[1]);
        }
    }
}

#[inline(always)]
fn measure<S: Simd, const DEEP: bool>(simd: S, batch: &Batch, gathered: &Gathered) -> Pose<S> {
    /// m. A beam with no length has no direction, and so no force.
    const SHORTEST: f32 = 1e-12;
    let halves = gathered.side.as_flattened().as_chunks::<16>().0;
    let (low, high) = (simd.load_four_interleaved_f32x4(&halves[0]), simd.load_four_interleaved_f32x4(&halves[1]));
    let x = load(simd, &batch.span[0]) + low[0].combine(high[0]);
    let y = load(simd, &batch.span[1]) + low[1].combine(high[1]);
    let mut z = f32x8::splat(simd, 0.0);
    let mut square = x * x + y * y;
    let mut closing = x * low[2].combine(high[2]) + y * low[3].combine(high[3]);
    if DEEP {
        z = load(simd, &batch.span[2]) + load(simd, &gathered.depth[0]);
        square += z * z;
        closing += z * load(simd, &gathered.depth[1]);
    }
    let length = square.sqrt();
    let inverse = f32x8::splat(simd, 1.0) / (length + SHORTEST);
    Pose { direction: [x * inverse, y * inverse, z * inverse], length, rate: closing * inverse }
}

#[inline(always)]
fn plain_law<S: Simd>(simd: S, batch: &Batch, pose: &Pose<S>) -> Response<S> {
    let stretch = pose.length - load(simd, &batch.rest);
    let stiffness = load(simd, &batch.spring);
    let elastic = stiffness * stretch;
    let total = elastic + load(simd, &batch.damp) * pose.rate;
    Response { stretch, elastic, stiffness, total, past_length_limit: mask32x8::splat(simd, false) }
}

/// Unlike `min` and `max`, this treats the sign of zero alike on every processor.
#[inline(always)]
fn within<S: Simd>(value: f32x8<S>, least: f32x8<S>, most: f32x8<S>) -> f32x8<S> {
    value.simd_lt(least).select(least, value.simd_gt(most).select(most, value))
}

#[inline(always)]
fn curved_law<S: Simd>(simd: S, batch: &Batch, curves: &mut Curves, pose: &Pose<S>) -> Response<S> {
    let stretch = pose.length - load(simd, &batch.rest);
    let overrun = stretch - within(stretch, load(simd, &curves.stops[0]), load(simd, &curves.stops[1]));
    let zone = load(simd, &curves.zone);
    let in_zone = within(overrun, -zone, zone);
    let blend = in_zone.abs() / zone;

    // The slope blends, so the force is its integral: smooth, and never falling as travel grows.
    let spring = load(simd, &batch.spring);
    let extra_spring = load(simd, &curves.limit_spring) - spring;
    let at_limit = overrun - in_zone + in_zone * blend * 0.5;
    let elastic = spring * (stretch - at_limit) + load(simd, &curves.limit_spring) * at_limit;

    let share = load(simd, &curves.filter_share);
    let rate = pose.rate * share + load(simd, &curves.filtered_rate) * (-share + 1.0);
    rate.store_array(&mut curves.filtered_rate);
    let lengthening = rate.simd_gt(0.0);
    let split = load(simd, &curves.velocity_split);
    let slow = within(rate, -split, split);
    let slow_damp = lengthening.select(load(simd, &curves.damp_rebound), load(simd, &batch.damp));
    let fast_damp = lengthening.select(load(simd, &curves.damp_fast[1]), load(simd, &curves.damp_fast[0]));
    let limit_damp = lengthening.select(load(simd, &curves.limit_damp[1]), load(simd, &curves.limit_damp[0]));
    let viscous = (slow_damp * slow + fast_damp * (rate - slow)) * (-blend + 1.0) + limit_damp * rate * blend;

    Response {
        stretch,
        elastic,
        stiffness: spring + extra_spring * blend,
        total: elastic + viscous + load(simd, &curves.extra_force),
        past_length_limit: pose.length.simd_lt(load(simd, &curves.length_limits[0]))
            | pose.length.simd_gt(load(simd, &curves.length_limits[1])),
    }
}

/// Stores and returns the forces, after letting the handler yield or break the lanes that ask for it.
#[inline(always)]
fn settle<S: Simd>(
    simd: S,
    index: usize,
    batch: &mut Batch,
    mut curves: Option<&mut Curves>,
    response: Response<S>,
    handler: OverloadHandler,
) -> f32x8<S> {
    let mut force = response.total;
    force.store_array(&mut batch.force);
    let overloaded = response.elastic.abs().simd_gt(load(simd, &batch.yield_force))
        | response.total.abs().simd_gt(load(simd, &batch.strength))
        | response.past_length_limit;
    if overloaded.any_true() {
        std::hint::cold_path();
        let (elastic, stiffness, stretch) =
            (response.elastic.to_array(), response.stiffness.to_array(), response.stretch.to_array());
        let (mut lanes, too_far) = (overloaded.to_bitmask(), response.past_length_limit.to_bitmask());
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            let past_length_limit = too_far >> lane & 1 == 1;
            let overload = Overload {
                lane,
                elastic: elastic[lane],
                stiffness: stiffness[lane],
                stretch: stretch[lane],
                past_length_limit,
            };
            handler(index, batch, curves.as_deref_mut(), overload);
        }
        force = load(simd, &batch.force);
    }
    // Neither is ever a negative zero, so every processor agrees on the greater.
    force.abs().max(load(simd, &batch.peak)).store_array(&mut batch.peak);
    force
}

#[inline(always)]
fn scatter<const DEEP: bool>(batch: &Batch, pulls: &Pulls, nodes: &mut Nodes) {
    for (lane, &[x, y]) in pulls.side.iter().enumerate() {
        let (a, b) = (batch.ends[0][lane] as usize, batch.ends[1][lane] as usize);
        nodes.force[a] = [nodes.force[a][0] + x, nodes.force[a][1] + y];
        nodes.force[b] = [nodes.force[b][0] - x, nodes.force[b][1] - y];
        if DEEP {
            nodes.depth_force[a] += pulls.depth[lane];
            nodes.depth_force[b] -= pulls.depth[lane];
        }
    }
}
