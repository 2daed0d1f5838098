//! A structure's beams: where each lives in the batches, and how it yields and breaks.

use super::batch::{Batch, Curves};
use super::block::{Block, Place, lay_out};
use super::force_sums::BlockSums;
use super::kernel::{self, Nodes, Overload};
use super::l_beams::LBeam;
use super::stepping::Substep;
use crate::defs::{ATMOSPHERE, BeamDef, BeamKind, StructureDef, stability};
use crate::sim::simd::LANES;
use glam::{DVec2, Vec3};
use std::sync::Arc;

/// What has happened to a beam. Its rest length is `spawn_length + driven + bent + set`.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    pub spawn_length: f32,
    /// m added by precompression or a hydro.
    pub driven: f32,
    /// m added by the arms of an L-beam.
    pub bent: f32,
    /// m added for good by yielding.
    pub set: f32,
    /// All plastic travel so far in m, in either direction.
    pub travel: f32,
    /// J taken by yielding and breaking.
    pub absorbed: f32,
    pub broken: bool,
}

impl History {
    fn rest_length(&self) -> f32 {
        self.spawn_length + self.driven + self.bent + self.set
    }

    fn strain(&self) -> f32 {
        self.travel / self.spawn_length.max(1e-6)
    }
}

/// A beam's present state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BeamReading {
    /// N, positive in tension.
    pub force: f32,
    pub peak_force: f32,
    pub rest_length: f32,
    pub yield_force: f32,
    /// Permanent change of length, as a share of the spawn length.
    pub set_share: f32,
    /// J.
    pub absorbed: f32,
    pub deformed: bool,
    pub broken: bool,
}

struct Layout {
    places: Vec<Place>,
    gas_beams: Vec<usize>,
    filtered_beams: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Beams {
    pub blocks: Vec<Block>,
    layout: Arc<Layout>,
    l_beams: Vec<LBeam>,
    pub history: Vec<History>,
    /// Broken since the structure last looked.
    pub newly_broken: Vec<usize>,
    /// m of plastic travel of all its beams since then.
    pub new_travel: f32,
    /// Those that have yielded for the first time since the world last looked.
    pub first_yields: Vec<usize>,
}

impl Beams {
    pub fn new(def: &StructureDef, history: Vec<History>) -> Self {
        let of_kind =
            |wanted: fn(&BeamDef) -> bool| (0..def.beams.len()).filter(|&beam| wanted(&def.beams[beam])).collect();
        let (blocks, places) = lay_out(def, |beam| history[beam].spawn_length);
        let layout = Layout {
            places,
            gas_beams: of_kind(|beam| matches!(beam.kind, BeamKind::Pressured(_))),
            filtered_beams: of_kind(|beam| beam.damp_cutoff > 0.0),
        };
        let mut beams = Self {
            blocks,
            layout: Arc::new(layout),
            l_beams: def
                .beams
                .iter()
                .enumerate()
                .filter_map(|(index, beam)| Some(LBeam::new(index, beam.ends(), beam.corner()?)))
                .collect(),
            history,
            newly_broken: Vec::new(),
            new_travel: 0.0,
            first_yields: Vec::new(),
        };
        def.beams.iter().enumerate().for_each(|(index, beam)| beams.write_lane(index, beam));
        beams
    }

    /// Takes on new values, and keeps what has happened so far.
    pub fn retuned(&self, def: &StructureDef) -> Self {
        let mut beams = Self::new(def, self.history.clone());
        for beam in 0..def.beams.len() {
            let ((old, old_lane), (new, _, lane)) = (self.lane(beam), beams.lane_mut(beam));
            (new.force[lane], new.peak[lane]) = (old.force[old_lane], old.peak[old_lane]);
        }
        beams
    }

    /// Clears the forces of a tick that ran away, and any history that it made meaningless.
    pub fn forget_runaway(&mut self, def: &StructureDef) {
        for history in self.history.iter_mut().filter(|history| !(0.0..10.0).contains(&history.strain())) {
            (history.set, history.travel, history.absorbed) = (0.0, 0.0, 0.0);
        }
        *self = Self::new(def, std::mem::take(&mut self.history));
    }

    fn lane(&self, beam: usize) -> (&Batch, usize) {
        let Place { block, batch, lane } = self.layout.places[beam];
        (&self.blocks[usize::from(block)].batches[batch as usize], usize::from(lane) % LANES)
    }

    fn lane_mut(&mut self, beam: usize) -> (&mut Batch, Option<&mut Curves>, usize) {
        let Place { block, batch, lane } = self.layout.places[beam];
        let (batch, curves) = self.blocks[usize::from(block)].batch_mut(batch as usize);
        (batch, curves, usize::from(lane) % LANES)
    }

    fn write_lane(&mut self, index: usize, beam: &BeamDef) {
        let history = self.history[index];
        let (batch, curves, lane) = self.lane_mut(index);
        batch.rest[lane] = history.rest_length();
        if !history.broken {
            (batch.spring[lane], batch.damp[lane]) = (beam.spring, beam.damp);
            (batch.yield_force[lane], batch.strength[lane]) = (beam.yield_force(history.strain()), beam.strength);
            if let Some(curves) = curves {
                curves.set(lane, beam, history.spawn_length);
            }
        }
    }

    pub fn reading(&self, beam: usize) -> BeamReading {
        let ((batch, lane), history) = (self.lane(beam), &self.history[beam]);
        BeamReading {
            force: batch.force[lane],
            peak_force: batch.peak[lane],
            rest_length: batch.rest[lane],
            yield_force: batch.yield_force[lane],
            set_share: history.set / history.spawn_length.max(1e-6),
            absorbed: history.absorbed,
            deformed: history.travel > 0.0 && !history.broken,
            broken: history.broken,
        }
    }

    /// Each whole beam, with its force in N.
    pub fn forces(&self) -> impl Iterator<Item = (usize, f32)> {
        (0..self.history.len()).filter(|&beam| !self.history[beam].broken).map(|beam| {
            let (batch, lane) = self.lane(beam);
            (beam, batch.force[lane])
        })
    }

    /// The whole beams that were over so many times their spawn length in the latest substep, in order.
    pub fn stretched_past(&self, ratio: f32) -> Vec<usize> {
        let mut found = Vec::new();
        for block in &self.blocks {
            for ((batch, beams), spawn_lengths) in block.batches.iter().zip(&*block.beams).zip(&*block.spawn_lengths) {
                let is_past = |lane: usize| batch.length[lane] > ratio * spawn_lengths[lane];
                if (0..LANES).fold(false, |any, lane| any | is_past(lane)) {
                    found.extend((0..LANES).filter(|&lane| is_past(lane)).map(|lane| beams[lane] as usize));
                }
            }
        }
        found.retain(|&beam| !self.history[beam].broken);
        found.sort_unstable();
        found
    }

    /// Bytes of its batches.
    pub fn footprint(&self) -> usize {
        self.blocks.iter().map(|block| size_of_val(&block.batches[..]) + size_of_val(&block.curves[..])).sum()
    }

    pub fn set_driven(&mut self, beam: usize, driven: f32) {
        self.history[beam].driven = driven;
        let rest = self.history[beam].rest_length();
        let (batch, _, lane) = self.lane_mut(beam);
        batch.rest[lane] = rest;
    }

    pub fn set_rest_length(&mut self, def: &BeamDef, beam: usize, length: f32) {
        let force = self.reading(beam).force;
        let history = &mut self.history[beam];
        let change = length - history.rest_length();
        self.first_yields.extend((history.travel == 0.0).then_some(beam));
        history.absorbed += (force * change).abs();
        (history.set, history.travel) = (history.set + change, history.travel + change.abs());
        self.write_lane(beam, def);
    }

    /// Records a force from outside the kernel, and yields under it. Returns whether it is past breaking.
    pub fn bear(&mut self, def: &BeamDef, beam: usize, force: f32) -> bool {
        let Place { block, batch: index, lane } = self.layout.places[beam];
        let (batch, lane) = (&mut self.blocks[usize::from(block)].batches[index as usize], usize::from(lane));
        (batch.force[lane], batch.peak[lane]) = (force, batch.peak[lane].max(force.abs()));
        let overload = Overload {
            batch: index as usize,
            lane,
            elastic: force,
            stiffness: def.spring,
            stretch: force / def.spring,
            past_length_limit: false,
            direction: Vec3::ZERO,
        };
        flow(def, &mut self.history[beam], batch, &overload);
        batch.force[lane].abs() > def.strength
    }

    pub fn snap(&mut self, beam: usize) {
        if !std::mem::replace(&mut self.history[beam].broken, true) {
            let (batch, curves, lane) = self.lane_mut(beam);
            switch_off(batch, curves, lane);
            self.newly_broken.push(beam);
        }
    }

    /// Takes each beam's span from the nodes' exact positions, so that the substeps can work on
    /// small displacements alone. That is why distance from the origin costs no precision.
    pub fn begin_tick(&mut self, def: &StructureDef, position: &[DVec2], depth: &[f64], substep: Substep) {
        let Substep { kernel, threads, h, .. } = substep;
        threads.for_each(&mut self.blocks, |_, block| {
            let nodes = block.nodes.clone();
            kernel::measure_spans(kernel, block, &position[nodes.clone()], depth.get(nodes).unwrap_or_default());
        });
        self.l_beams.iter_mut().for_each(|l_beam| l_beam.begin_tick(position, depth));
        for order in 0..self.layout.filtered_beams.len() {
            let beam = self.layout.filtered_beams[order];
            if let (_, Some(curves), lane) = self.lane_mut(beam) {
                curves.filter_share[lane] = stability::filter_share(def.beams[beam].damp_cutoff, h);
            }
        }
    }

    pub fn add_forces(&mut self, substep: Substep, def: &StructureDef, mut nodes: Nodes, sums: &mut BlockSums) {
        self.update_gas(def, &nodes);
        self.update_corners(&nodes);
        sums.add_forces(substep, &mut self.blocks, &mut nodes);
        for (block, overloads) in sums.overloads().enumerate().take(self.blocks.len()) {
            for overload in overloads.drain(..) {
                self.yield_or_break(def, block, &overload, &mut nodes);
            }
        }
        for l_beam in &self.l_beams {
            let (batch, lane) = self.lane(l_beam.beam);
            l_beam.add_forces(batch.force[lane], &mut nodes);
        }
    }

    /// Adds the force that is left afterwards to its nodes.
    fn yield_or_break(&mut self, def: &StructureDef, block: usize, overload: &Overload, nodes: &mut Nodes) {
        let (block, lane) = (&mut self.blocks[block], overload.lane);
        let (beam, first_node) = (block.beams[overload.batch][lane] as usize, block.nodes.start);
        let ((batch, curves), history) = (block.batch_mut(overload.batch), &mut self.history[beam]);
        let was_pristine = history.travel == 0.0;
        self.new_travel += flow(&def.beams[beam], history, batch, overload);
        if was_pristine && history.travel > 0.0 {
            self.first_yields.push(beam);
        }
        let force = batch.force[lane];
        batch.peak[lane] = batch.peak[lane].max(force.abs());
        if overload.past_length_limit || force.abs() > batch.strength[lane] {
            let elastic = overload.elastic.abs().min(batch.yield_force[lane]);
            history.absorbed += elastic * elastic / (2.0 * overload.stiffness).max(f32::MIN_POSITIVE);
            switch_off(batch, curves, lane);
            history.broken = true;
            self.newly_broken.push(beam);
        } else {
            nodes.add_force(first_node + batch.ends[0][lane] as usize, overload.direction * force);
            nodes.add_force(first_node + batch.ends[1][lane] as usize, -overload.direction * force);
        }
    }

    fn update_corners(&mut self, nodes: &Nodes) {
        for order in 0..self.l_beams.len() {
            let (beam, (length, span, growth)) = (self.l_beams[order].beam, self.l_beams[order].measure(nodes));
            self.history[beam].bent = span - self.history[beam].spawn_length;
            let rest = self.history[beam].rest_length();
            if let (batch, Some(curves), lane) = self.lane_mut(beam) {
                batch.rest[lane] = rest;
                // The damper is not to feel the arms either.
                curves.extra_force[lane] =
                    -growth * if length > rest { curves.limit_damp[1][lane] } else { batch.damp[lane] };
            }
        }
    }

    fn update_gas(&mut self, def: &StructureDef, nodes: &Nodes) {
        for order in 0..self.layout.gas_beams.len() {
            let beam = self.layout.gas_beams[order];
            let (BeamKind::Pressured(gas), false) = (&def.beams[beam].kind, self.history[beam].broken) else {
                continue;
            };
            // A lane runs from the lower of its nodes.
            let [a, b] = def.beams[beam].ends();
            let [a, b] = [a.min(b), a.max(b)];
            let depth = |node: usize| nodes.depth_motion.get(node).map_or(0.0, |motion| motion[0]);
            let shift = |node: usize| Vec3::new(nodes.motion[node][0], nodes.motion[node][1], depth(node));
            if let (batch, Some(curves), lane) = self.lane_mut(beam) {
                let length = (Vec3::from(batch.span.map(|axis| axis[lane])) + shift(b) - shift(a)).length();
                curves.extra_force[lane] = (ATMOSPHERE - gas.pressure_at(length, batch.rest[lane])) * gas.area;
            }
        }
    }
}

fn switch_off(batch: &mut Batch, curves: Option<&mut Curves>, lane: usize) {
    (batch.spring[lane], batch.damp[lane], batch.force[lane]) = (0.0, 0.0, 0.0);
    (batch.yield_force[lane], batch.strength[lane]) = (f32::INFINITY, f32::INFINITY);
    if let Some(curves) = curves {
        curves.set_plain(lane, 0.0);
    }
}

/// Moves the rest length until the spring's force is back at the yield force, which rises as it
/// goes. Returns the m that it moved.
fn flow(beam: &BeamDef, history: &mut History, batch: &mut Batch, overload: &Overload) -> f32 {
    let &Overload { lane, elastic, stiffness, stretch, .. } = overload;
    let excess = elastic.abs() - batch.yield_force[lane];
    if excess <= 0.0 || stiffness <= 0.0 {
        return 0.0;
    }
    let hardening = beam.deform * beam.hardening / history.spawn_length.max(1e-6);
    let wanted = (excess / (stiffness + hardening)).max((elastic.abs() - beam.yield_cap) / stiffness);
    let [least, most] = beam.set_limits.map(|share| share * history.spawn_length.max(1e-6));
    let room = if elastic > 0.0 { most - history.rest_length() } else { history.rest_length() - least };
    // A curve that has gone nearly flat would ask for more travel than there is stretch.
    let travel = wanted.min(room).min(stretch.abs());
    if travel <= 0.0 {
        return 0.0;
    }
    history.set += travel.copysign(elastic);
    history.travel += travel;
    batch.rest[lane] = history.rest_length();
    let before = std::mem::replace(&mut batch.yield_force[lane], beam.yield_force(history.strain()));
    history.absorbed += before.midpoint(batch.yield_force[lane]) * travel;
    batch.force[lane] -= (stiffness * travel).copysign(elastic);
    travel
}
