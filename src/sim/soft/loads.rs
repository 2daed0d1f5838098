//! What acts on a soft body besides its joints and contacts, once a tick.

use super::Tissue;
use crate::defs::TICK;
use crate::sim::Structure;
use crate::sim::beams::Bulk;
use glam::{DVec2, Vec2};

impl Structure {
    /// Gives each node the impulse in N·s and the angular impulse in N·m·s that `share` returns for its place.
    pub fn strike(&mut self, share: impl Fn(DVec2) -> (DVec2, f64)) {
        let mut tissue = self.tissue.take();
        let (impulses, twists): (Vec<DVec2>, Vec<f64>) = self.position.iter().map(|&place| share(place)).unzip();
        let changes = self.velocity_changes(&impulses, &twists, tissue.as_deref_mut());
        self.add_velocities(|node, _| changes[node].as_dvec2());
        self.tissue = tissue;
    }

    /// A node cannot turn, so the twists in a piece add up to a couple on the whole of it. A piece of
    /// one region spins by itself.
    fn velocity_changes(&self, impulses: &[DVec2], twists: &[f64], mut tissue: Option<&mut Tissue>) -> Vec<Vec2> {
        let (bulks, mut couples) = (self.piece_bulks(), vec![0.0; self.piece_count]);
        self.piece_of.iter().zip(twists).for_each(|(&piece, twist)| couples[piece as usize] += twist);
        let change = |node: usize| {
            let piece = self.piece_of[node] as usize;
            if self.is_fixed(node) || self.is_frozen() {
                return Vec2::ZERO;
            }
            if let Some(tissue) = tissue.as_mut().filter(|tissue| tissue.loose[node]) {
                tissue.spin[node] += (twists[node] / (self.mass_of(node) * tissue.def.interval.powi(2) / 6.0)) as f32;
            }
            let turning =
                (self.position[node] - bulks[piece].center).perp() * couples[piece] / bulks[piece].inertia.max(1e-12);
            (impulses[node] / self.mass_of(node) + if self.is_loose(node) { DVec2::ZERO } else { turning }).as_vec2()
        };
        (0..self.position.len()).map(change).collect()
    }

    /// Puts a force in N and a torque in N·m on every node, for the coming tick.
    pub fn add_uniform_load(&mut self, force: DVec2, torque: f64) {
        let mut tissue = self.tissue.take();
        self.pull_uniformly(force, torque, tissue.as_deref_mut());
        self.tissue = tissue;
    }

    fn pull_uniformly(&mut self, force: DVec2, torque: f64, tissue: Option<&mut Tissue>) {
        let count = self.position.len();
        let changes = self.velocity_changes(&vec![force * TICK; count], &vec![torque * TICK; count], tissue);
        self.pull.resize(count, Vec2::ZERO);
        self.pull.iter_mut().zip(changes).for_each(|(pull, change)| *pull += change / TICK as f32);
    }
}

impl Tissue {
    /// Whether it must stay awake.
    pub fn is_restless(&self) -> bool {
        !self.def.settings.can_sleep
    }

    pub(super) fn load(&mut self, structure: &mut Structure, gravity: DVec2) {
        self.add_forces(structure, gravity);
        self.damp(structure, gravity);
        if !self.def.settings.is_jointed() {
            for node in (0..self.loose.len()).filter(|&node| self.loose[node]) {
                self.turn[node] += self.spin[node] * TICK as f32;
            }
        }
    }

    fn add_forces(&mut self, structure: &mut Structure, gravity: DVec2) {
        let settings = &self.def.settings;
        let (force, torque) = (settings.constant_force.0, settings.constant_torque.0);
        let lift = (gravity * (settings.gravity_scale.0 - 1.0)).as_vec2();
        if force != DVec2::ZERO || torque != 0.0 || lift != Vec2::ZERO {
            structure.pull_uniformly(force, torque, Some(self));
            for node in (0..structure.position.len()).filter(|&node| structure.inverse_mass[node] > 0.0) {
                structure.pull[node] += lift;
            }
        }
    }

    /// Slows each piece's travel, its turning and its wobble, each at its own rate.
    fn damp(&mut self, structure: &mut Structure, gravity: DVec2) {
        /// 1/s. Nothing else stops a loose node from spinning.
        const LOOSE_SPIN_DAMP: f64 = 1.5;
        /// rad/s² for each 1/s of `wobble_damping`, while it is supported. Without it a body would rock for minutes.
        const ROLLING_RESISTANCE: f64 = 0.4;
        let settings = &self.def.settings;
        let kept = |rate: f64| (-rate * TICK).exp();
        let [travel, turning, wobble] =
            [settings.linear_damp, settings.angular_damp, settings.wobble_damping].map(|rate| kept(rate.0));
        let loose_spin = (turning * if settings.is_jointed() { 1.0 } else { kept(LOOSE_SPIN_DAMP) }) as f32;
        let bulks = structure.piece_bulks();
        let travel_now = Bulk::together(bulks.iter().copied()).velocity;
        let felt = (travel_now - std::mem::replace(&mut self.last_travel, travel_now)) / TICK
            - gravity * settings.gravity_scale.0;
        self.is_supported = gravity != DVec2::ZERO && felt.length() > gravity.length() / 2.0;
        let rolling = if self.is_supported { ROLLING_RESISTANCE * settings.wobble_damping.0 * TICK } else { 0.0 };
        for node in (0..structure.position.len()).filter(|&node| structure.inverse_mass[node] > 0.0) {
            let bulk = &bulks[structure.piece_of[node] as usize];
            let rigid = bulk.velocity_at(structure.position[node]);
            let rest = structure.velocity[node].as_dvec2() - rigid;
            let turning = turning * (1.0 - rolling / bulk.spin.abs().max(f64::MIN_POSITIVE)).max(0.0);
            structure.velocity[node] =
                (bulk.velocity * travel + (rigid - bulk.velocity) * turning + rest * wobble).as_vec2();
            self.spin[node] *= if self.loose[node] { loose_spin } else { turning as f32 };
        }
    }
}
