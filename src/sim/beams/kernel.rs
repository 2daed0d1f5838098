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
    /// The best that this processor has.
    pub fn vector() -> Self {
        Self(Level::new())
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

/// Adds every beam's force to its nodes. The last batches are the ones with `curves`.
pub(super) fn add_forces(
    kernel: Kernel,
    batches: &mut [Batch],
    curves: &mut [Curves],
    nodes: Nodes,
    handler: OverloadHandler,
) {
    if nodes.depth_motion.is_empty() {
        dispatch!(kernel.0, simd => all_batches::<_, false>(simd, batches, curves, nodes, handler));
    } else {
        dispatch!(kernel.0, simd => all_batches::<_, true>(simd, batches, curves, nodes, handler));
    }
}

#[inline(always)]
fn all_batches<S: Simd, const DEEP: bool>(
    simd: S,
    batches: &mut [Batch],
    curves: &mut [Curves],
    nodes: Nodes,
    handler: OverloadHandler,
) {
    // With equal lengths, one bounds check serves both the load and the store of a node.
    let count = nodes.motion.len();
    let mut nodes = Nodes { force: &mut nodes.force[..count], ..nodes };
    let plain_count = batches.len() - curves.len();
    let (plain, curved) = batches.split_at_mut(plain_count);
    for (index, batch) in plain.iter_mut().enumerate() {
        let pose = measure::<S, DEEP>(simd, batch, &nodes);
        let response = plain_law(simd, batch, &pose);
        settle(simd, index, batch, None, &response, handler);
        scatter::<S, DEEP>(simd, batch, &pose, &mut nodes);
    }
    for (index, (batch, curves)) in curved.iter_mut().zip(curves).enumerate() {
        let pose = measure::<S, DEEP>(simd, batch, &nodes);
        let response = curved_law(simd, batch, curves, &pose);
        settle(simd, plain_count + index, batch, Some(curves), &response, handler);
        scatter::<S, DEEP>(simd, batch, &pose, &mut nodes);
    }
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

/// The relative motion of four beams' ends, as one vector for each part of a [`Motion`].
#[inline(always)]
fn relative_motion<S: Simd>(simd: S, batch: &Batch, motion: &[Motion], first_lane: usize) -> [f32x4<S>; 4] {
    let mut rows = [0.0; 16];
    for (offset, row) in rows.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let a = f32x4::load_array_ref(simd, &motion[batch.ends[0][first_lane + offset] as usize]);
        let b = f32x4::load_array_ref(simd, &motion[batch.ends[1][first_lane + offset] as usize]);
        (b - a).store_array(row);
    }
    simd.load_four_interleaved_f32x4(&rows)
}

#[inline(always)]
fn measure<S: Simd, const DEEP: bool>(simd: S, batch: &Batch, nodes: &Nodes) -> Pose<S> {
    /// m. A beam with no length has no direction, and so no force.
    const SHORTEST: f32 = 1e-12;
    let low = relative_motion(simd, batch, nodes.motion, 0);
    let high = relative_motion(simd, batch, nodes.motion, LANES / 2);
    let x = load(simd, &batch.span[0]) + low[0].combine(high[0]);
    let y = load(simd, &batch.span[1]) + low[1].combine(high[1]);
    let mut z = f32x8::splat(simd, 0.0);
    let mut square = x * x + y * y;
    let mut closing = x * low[2].combine(high[2]) + y * low[3].combine(high[3]);
    if DEEP {
        let (mut shift, mut speed) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let a = nodes.depth_motion[batch.ends[0][lane] as usize];
            let b = nodes.depth_motion[batch.ends[1][lane] as usize];
            (shift[lane], speed[lane]) = (b[0] - a[0], b[1] - a[1]);
        }
        z = load(simd, &batch.span[2]) + load(simd, &shift);
        square += z * z;
        closing += z * load(simd, &speed);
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
        total: elastic + viscous + load(simd, &curves.gas_force),
        past_length_limit: pose.length.simd_lt(load(simd, &curves.length_limits[0]))
            | pose.length.simd_gt(load(simd, &curves.length_limits[1])),
    }
}

/// Stores the forces, after letting the handler yield or break the lanes that ask for it.
#[inline(always)]
fn settle<S: Simd>(
    simd: S,
    index: usize,
    batch: &mut Batch,
    mut curves: Option<&mut Curves>,
    response: &Response<S>,
    handler: OverloadHandler,
) {
    response.total.store_array(&mut batch.force);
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
    }
    let (size, peak) = (load(simd, &batch.force).abs(), load(simd, &batch.peak));
    size.simd_gt(peak).select(size, peak).store_array(&mut batch.peak);
}

#[inline(always)]
fn scatter<S: Simd, const DEEP: bool>(simd: S, batch: &Batch, pose: &Pose<S>, nodes: &mut Nodes) {
    let force = load(simd, &batch.force);
    let (low, high) = (pose.direction[0] * force).interleave(pose.direction[1] * force);
    let pulls = low.combine(high).to_array();
    let depth_pulls = (pose.direction[2] * force).to_array();
    for (lane, &[x, y]) in pulls.as_chunks::<2>().0.iter().enumerate() {
        let (a, b) = (batch.ends[0][lane] as usize, batch.ends[1][lane] as usize);
        nodes.force[a] = [nodes.force[a][0] + x, nodes.force[a][1] + y];
        nodes.force[b] = [nodes.force[b][0] - x, nodes.force[b][1] - y];
        if DEEP {
            nodes.depth_force[a] += depth_pulls[lane];
            nodes.depth_force[b] -= depth_pulls[lane];
        }
    }
}
