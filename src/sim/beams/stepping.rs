//! A structure's share of a tick. The caller owns the nodes' [`Motion`] meanwhile, and solves
//! contacts between each change of velocity and the move that follows it.

use super::kernel::{Kernel, Motion, Nodes, Stages};
use super::{Activity, Structure};
use crate::defs::{JointType, TICK, stability};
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
    pub gravity: Vec2,
    /// s.
    pub h: f32,
    /// Share of the tick that is over when this substep ends.
    pub progress: f32,
}

/// Sums of force on nodes. They are zero between substeps.
#[derive(Default)]
pub(crate) struct ForceSums {
    side: Vec<[f32; 2]>,
    depth: Vec<f32>,
    stages: Stages,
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

    /// Of mass or of inertia, for each of those. Call after `begin_tick`.
    pub fn inverse_masses(&self) -> impl Iterator<Item = &f32> {
        self.inverse_mass.iter().chain(self.tissue.iter().flat_map(|tissue| &tissue.inverse_inertia))
    }

    fn has_pins(&self) -> bool {
        self.def.tissue.as_ref().is_some_and(|tissue| tissue.settings.joint_type == JointType::Pin)
    }

    pub fn begin_tick(&mut self, h: f32, motion: &mut Vec<Motion>, sums: &mut ForceSums) {
        motion.extend(self.velocity.iter().map(|velocity| [0.0, 0.0, velocity.x, velocity.y]));
        if sums.side.len() < self.position.len() {
            sums.side.resize(self.position.len(), [0.0; 2]);
            sums.depth.resize(self.position.len(), 0.0);
        }
        if let Some(mut tissue) = self.tissue.take_if(|tissue| tissue.def.settings.is_jointed()) {
            tissue.begin_turning(self, motion);
            self.tissue = Some(tissue);
        }
        if self.has_pins() {
            let mut pins = std::mem::take(&mut self.pins);
            pins.begin_tick(self);
            self.pins = pins;
        } else {
            self.beams.begin_tick(&self.def, &self.position, &self.depth, h);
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
        let Substep { kernel, gravity, h, progress } = substep;
        for ramp in &self.ramps {
            self.beams.set_driven(ramp.beam, ramp.from + (ramp.to - ramp.from) * progress);
        }
        let (motion, angles) = motion.split_at_mut(self.position.len());
        let (force, depth_force) = (&mut sums.side[..motion.len()], &mut sums.depth[..self.depth.len()]);
        if self.has_pins()
            && let Some(tissue) = &self.tissue
        {
            self.pins.add_forces(tissue, motion, angles, force, h);
        } else {
            let nodes = Nodes { motion, force, depth_motion: &self.depth_motion, depth_force };
            self.beams.add_forces(kernel, &self.def, nodes, &mut sums.stages);
        }
        let now = Nodes { motion, force, depth_motion: &self.depth_motion, depth_force };
        let mut nodes = LiveNodes { start: &self.position, start_depth: &self.depth, now, handedness: self.handedness };
        self.machinery.add_forces(&self.def, &mut nodes, h);
        if !self.beams.newly_broken.is_empty() {
            self.spread_breaks();
        }
        for ((node, force), &inverse_mass) in motion.iter_mut().zip(force).zip(&self.inverse_mass) {
            let force = Vec2::from(std::mem::take(force));
            let change = if inverse_mass > 0.0 { (force * inverse_mass + gravity) * h } else { Vec2::ZERO };
            (node[2], node[3]) = (node[2] + change.x, node[3] + change.y);
        }
        for (node, pull) in motion.iter_mut().zip(&self.pull) {
            (node[2], node[3]) = (node[2] + pull.x * h, node[3] + pull.y * h);
        }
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
    pub fn end_tick(&mut self, motion: &mut [Motion], substeps: u32) {
        let (motion, angles) = motion.split_at_mut(self.position.len());
        self.pull.clear();
        self.age += 1;
        if std::mem::take(&mut self.machinery.slide_let_go) || !self.recent_breaks.is_empty() {
            self.find_pieces();
        }
        if std::mem::take(&mut self.beams.newly_yielded) && self.tissue.is_none() {
            self.is_damaged = true;
            self.check_self_collision();
        }
        if let Some(node) = self.runaway_node(motion) {
            // By now the shaking may have spread, so the analysis knows better where it began.
            let node = stability::unstable_nodes(&self.def, substeps).first().copied().unwrap_or(node);
            self.beams.forget_runaway(&self.def);
            return self.halt(Activity::Frozen { node });
        }
        if let Some(mut tissue) = self.tissue.take() {
            tissue.is_crushed = false;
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
        let mut top_speed_squared = 0.0_f32;
        for (((position, velocity), last_move), node) in
            self.position.iter_mut().zip(&mut self.velocity).zip(&mut self.last_move).zip(motion)
        {
            (*last_move, *velocity) = (Vec2::new(node[0], node[1]), Vec2::new(node[2], node[3]));
            *position += last_move.as_dvec2();
            top_speed_squared = top_speed_squared.max(velocity.length_squared());
        }
        self.top_speed = top_speed_squared.sqrt();
        self.feel_deceleration();
        self.update_bounds();
    }

    fn runaway_node(&self, motion: &[Motion]) -> Option<usize> {
        // Written so that NaN counts as running away.
        let sane = |(node, before): (&Motion, &Vec2)| {
            (Vec2::new(node[2], node[3]) - *before).length_squared() < RUNAWAY * RUNAWAY
        };
        let in_side_view = motion.iter().zip(&self.velocity).position(|pair| !sane(pair));
        in_side_view.or_else(|| self.depth_motion.iter().position(|node| !(-RUNAWAY..RUNAWAY).contains(&node[1])))
    }
}
