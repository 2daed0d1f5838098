//! A structure's share of a tick. The caller owns the nodes' [`Motion`] meanwhile, and solves
//! contacts between each change of velocity and the move that follows it.

use super::force_sums::ForceSums;
use super::integration::{NodeStates, first_runaway, integrate};
use super::kernel::{DepthMotion, Nodes};
use super::{Activity, Structure};
use crate::defs::{JointType, TICK, stability};
use crate::sim::simd::{Kernel, Motion};
use crate::sim::threads::Threads;
use crate::sim::vehicle::LiveNodes;
use glam::Vec2;

/// m/s. No crash changes a node's velocity by this much in one tick; only instability does.
pub(crate) const RUNAWAY: f32 = 2_000.0;

/// A beam whose driven length, in m, moves evenly through the tick.
#[derive(Clone)]
pub(super) struct Ramp {
    pub beam: usize,
    pub from: f32,
    pub to: f32,
}

/// What every structure in an island shares during a substep.
#[derive(Clone, Copy)]
pub(crate) struct Substep {
    pub kernel: Kernel,
    pub threads: Threads,
    pub gravity: Vec2,
    /// s.
    pub h: f32,
    /// Share of the tick that is over when this substep ends.
    pub progress: f32,
}

impl Structure {
    /// What precompression, a hydro and easing add to a beam's length after `age` ticks, in m.
    fn driven_length(&self, beam: usize, age: u64) -> f32 {
        let (def, spawn_length) = (&self.def.beams[beam], self.beams.history[beam].spawn_length);
        let elapsed = (age as f64 * TICK) as f32;
        let share = if elapsed >= def.precompression_time { 1.0 } else { elapsed / def.precompression_time };
        let preload = (def.precompression.rest_length(spawn_length) - spawn_length) * share;
        // Hydros follow the written beams, in order.
        let ratio = beam.checked_sub(self.def.written_beams).and_then(|hydro| self.machinery.hydro_ratios.get(hydro));
        self.easing.offset(beam, age) + preload + ratio.map_or(0.0, |ratio| (spawn_length + preload) * (ratio - 1.0))
    }

    pub(super) fn restart_preloading(&mut self) {
        for beam in 0..self.def.beams.len() {
            self.beams.set_driven(beam, self.driven_length(beam, self.age));
        }
        self.preloading =
            (0..self.def.beams.len()).filter(|&beam| self.def.beams[beam].precompression_time > 0.0).collect();
    }

    /// Whether something is moving it from within, so that it must not sleep.
    pub fn is_driven(&self) -> bool {
        !self.ramps.is_empty()
            || self.machinery.is_busy()
            || self.tissue.as_ref().is_some_and(|tissue| tissue.is_restless())
    }

    /// How many slots of [`Motion`] it takes: one for each node, then one for the angle of each region that has one.
    pub fn freedom_count(&self) -> usize {
        self.position.len() * if self.def.is_jointed() { 2 } else { 1 }
    }

    pub(super) fn has_pins(&self) -> bool {
        self.def.tissue.as_ref().is_some_and(|tissue| tissue.settings.joint_type == JointType::Pin)
    }

    /// Its [`Motion`] as a tick begins. Call after `begin_tick`.
    pub fn extend_motion(&self, motion: &mut Vec<Motion>) {
        motion.extend(self.velocity.iter().map(|velocity| [0.0, 0.0, velocity.x, velocity.y]));
        if let Some(tissue) = self.tissue.as_ref().filter(|_| self.def.is_jointed()) {
            motion.extend(tissue.spin.iter().map(|&spin| [0.0, 0.0, spin, 0.0]));
        }
    }

    pub fn begin_tick(&mut self, substep: Substep) {
        if let Some(mut tissue) = self.tissue.take_if(|tissue| tissue.def.settings.is_jointed()) {
            tissue.begin_turning(self);
            self.tissue = Some(tissue);
        }
        if self.has_pins() {
            let mut pins = std::mem::take(&mut self.pins);
            pins.begin_tick(self);
            self.pins = pins;
        } else {
            self.beams.begin_tick(&self.def, &self.position, &self.depth, substep);
        }
        self.resist_tumbling();
        self.fly();
        let moved_hydros = self.machinery.begin_tick(&self.def);
        let ramp = |&beam: &usize| Ramp {
            beam,
            from: self.beams.history[beam].driven,
            to: self.driven_length(beam, self.age + 1),
        };
        self.ramps = self.preloading.iter().chain(&moved_hydros).chain(self.easing.beams(self.age)).map(ramp).collect();
        self.preloading
            .retain(|&beam| ((self.age + 1) as f64 * TICK) < f64::from(self.def.beams[beam].precompression_time));
    }

    /// Changes the nodes' velocities by one substep of force. It also moves them along z, where
    /// no contact acts.
    pub fn accelerate(&mut self, substep: Substep, motion: &mut [Motion], sums: &mut ForceSums) {
        let Substep { threads, h, progress, .. } = substep;
        for ramp in &self.ramps {
            self.beams.set_driven(ramp.beam, ramp.from + (ramp.to - ramp.from) * progress);
        }
        let (motion, angles) = motion.split_at_mut(self.position.len());
        let (force, depth_force, block_sums) = sums.for_nodes(motion.len(), self.depth.len());
        if self.has_pins()
            && let Some(tissue) = &self.tissue
        {
            self.pins.add_forces(tissue, motion, angles, force, h);
        } else {
            let nodes = Nodes { motion, force, depth_motion: &self.depth_motion, depth_force };
            self.beams.add_forces(substep, &self.def, nodes, block_sums);
        }
        let now = Nodes { motion, force, depth_motion: &self.depth_motion, depth_force };
        let mut nodes = LiveNodes { start: &self.position, start_depth: &self.depth, now, handedness: self.handedness };
        self.machinery.add_forces(&self.def, &mut nodes, h);
        if !self.beams.newly_broken.is_empty() {
            self.spread_breaks();
        }
        let blocks = if self.has_pins() { &[] } else { &self.beams.blocks[..] };
        threads.for_each_chunk(motion, force, |first, motion, force| {
            block_sums.collect(blocks, first, force);
            let pull = self.pull.get(first..).unwrap_or_default();
            integrate(substep, motion, force, &self.inverse_mass[first..], pull);
        });
        block_sums.collect_depth(blocks, depth_force);
        for ((node, force), inverse_mass) in self.depth_motion.iter_mut().zip(depth_force).zip(&self.inverse_mass) {
            node[1] += std::mem::take(force) * inverse_mass * h;
            node[0] += node[1] * h;
        }
        for wheel in self.def.machinery.wheels.iter().filter(|wheel| wheel.mount.is_some()) {
            let centre = self.depth_motion[wheel.axle];
            self.depth_motion[wheel.nodes()].fill(centre);
        }
    }

    /// Takes back the nodes' motion, or freezes where it stood if that has run away.
    pub fn end_tick(&mut self, motion: &mut [Motion], substeps: u32, threads: Threads) {
        let (motion, angles) = motion.split_at_mut(self.position.len());
        self.pull.clear();
        self.age += 1;
        if std::mem::take(&mut self.machinery.slide_let_go) || !self.recent_breaks.is_empty() {
            self.find_pieces();
        }
        let travel = std::mem::take(&mut self.beams.new_travel);
        if travel > 0.0 && self.tissue.is_none() {
            self.mesh.note_yield(travel);
            if !std::mem::replace(&mut self.is_damaged, true) {
                self.check_self_collision();
            }
        }
        if let Some(node) = self.runaway_node(motion, threads) {
            // By now the shaking may have spread, so the analysis knows better where it began.
            let node = stability::unstable_nodes(&self.def, substeps).first().copied().unwrap_or(node);
            self.beams.forget_runaway(&self.def);
            return self.halt(Activity::Frozen { node });
        }
        if let Some(mut tissue) = self.tissue.take() {
            tissue.end_turning(angles);
            let mut pins = std::mem::take(&mut self.pins);
            pins.end_tick(self, &mut tissue);
            (self.pins, self.tissue) = (pins, Some(tissue));
        }
        if self.def.has_depth {
            self.hold_in_side_view(motion);
            for (depth, motion) in self.depth.iter_mut().zip(&mut self.depth_motion) {
                *depth += f64::from(std::mem::take(&mut motion[0]));
            }
        }
        self.take_motion(motion, threads);
    }

    fn take_motion(&mut self, motion: &[Motion], threads: Threads) {
        let nodes =
            NodeStates { position: &mut self.position, velocity: &mut self.velocity, last_move: &mut self.last_move };
        let totals = nodes.take_motion(motion, &self.mass, threads);
        self.top_speed = totals.top_speed_squared.sqrt();
        self.accelerometer.observe(totals.momentum / totals.mass.max(f64::MIN_POSITIVE));
        self.set_bounds(totals.bounds);
    }

    fn runaway_node(&self, motion: &[Motion], threads: Threads) -> Option<usize> {
        let is_beyond = |node: &DepthMotion| !(-RUNAWAY..RUNAWAY).contains(&node[1]);
        first_runaway(motion, &self.velocity, threads).or_else(|| self.depth_motion.iter().position(is_beyond))
    }
}
