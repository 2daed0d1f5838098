//! What acts on a soft body besides its joints and contacts, once a tick.

use super::Tissue;
use crate::defs::{Shoving, TICK, Triangle, ticks_in};
use crate::sim::Structure;
use crate::sim::beams::Bulk;
use glam::{DVec2, Vec2};

/// A force on every region, for some ticks more.
#[derive(Clone)]
pub(super) struct Shove {
    /// N, and N·m about each region.
    force: DVec2,
    torque: f64,
    ticks: u64,
}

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

    /// Starts a force on every region of a soft body. Anything else gets its whole impulse at once.
    pub fn shove(&mut self, shoving: &Shoving) {
        let (force, ticks) = (shoving.force.0, shoving.seconds.map_or(1, |seconds| ticks_in(seconds.0)));
        let torque = shoving.position.0.perp_dot(force);
        match &mut self.tissue {
            Some(tissue) => tissue.shoves.push(Shove { force, torque, ticks }),
            None => self.strike(|_| (force * ticks as f64 * TICK, torque * ticks as f64 * TICK)),
        }
    }
}

impl Tissue {
    /// Whether it must stay awake.
    pub fn is_restless(&self) -> bool {
        !self.def.settings.can_sleep || !self.shoves.is_empty()
    }

    pub(super) fn load(&mut self, structure: &mut Structure, gravity: DVec2) {
        self.add_forces(structure, gravity);
        self.damp(structure, gravity);
        for triangle in &self.def.triangles {
            keep_from_folding(structure, triangle);
        }
        if !self.def.settings.is_jointed() {
            for node in (0..self.loose.len()).filter(|&node| self.loose[node]) {
                self.turn[node] += self.spin[node] * TICK as f32;
            }
        }
    }

    fn add_forces(&mut self, structure: &mut Structure, gravity: DVec2) {
        let settings = &self.def.settings;
        self.shoves.retain(|shove| shove.ticks > 0);
        let force = settings.constant_force.0 + self.shoves.iter().map(|shove| shove.force).sum::<DVec2>();
        let torque = settings.constant_torque.0 + self.shoves.iter().map(|shove| shove.torque).sum::<f64>();
        let lift = (gravity * (settings.gravity_scale.0 - 1.0)).as_vec2();
        self.shoves.iter_mut().for_each(|shove| shove.ticks -= 1);
        if force != DVec2::ZERO || torque != 0.0 || lift != Vec2::ZERO {
            let count = structure.position.len();
            let changes =
                structure.velocity_changes(&vec![force * TICK; count], &vec![torque * TICK; count], Some(self));
            structure.pull.resize(count, Vec2::ZERO);
            for node in (0..count).filter(|&node| structure.inverse_mass[node] > 0.0) {
                structure.pull[node] += changes[node] / TICK as f32 + lift;
            }
        }
    }

    /// Slows each piece's travel, its turning and its wobble, each at its own rate.
    fn damp(&mut self, structure: &mut Structure, gravity: DVec2) {
        /// 1/s. Nothing else stops a loose node from spinning.
        const LOOSE_SPIN_DAMP: f64 = 1.5;
        /// rad/s. On the ground, slower turning is damped like a wobble, or a body would rock for minutes.
        const ROCKING: f64 = 0.1;
        let settings = &self.def.settings;
        let kept = |rate: f64| (-rate * TICK).exp();
        let [travel, turning, wobble] =
            [settings.linear_damp, settings.angular_damp, settings.wobble_damping].map(|rate| kept(rate.0));
        let loose_spin = (turning * if settings.is_jointed() { 1.0 } else { kept(LOOSE_SPIN_DAMP) }) as f32;
        let bulks = structure.piece_bulks();
        let travel_now = Bulk::together(bulks.iter().copied()).velocity;
        let felt = (travel_now - std::mem::replace(&mut self.last_travel, travel_now)) / TICK
            - gravity * settings.gravity_scale.0;
        let is_supported = gravity != DVec2::ZERO && felt.length() > gravity.length() / 2.0;
        let rolling = if is_supported { settings.wobble_damping.0 * TICK } else { 0.0 };
        for node in (0..structure.position.len()).filter(|&node| structure.inverse_mass[node] > 0.0) {
            let bulk = &bulks[structure.piece_of[node] as usize];
            let rigid = bulk.velocity_at(structure.position[node]);
            let rest = structure.velocity[node].as_dvec2() - rigid;
            let turning = turning * (1.0 - 4.0 * rolling * (ROCKING / bulk.spin.abs()).min(1.0)).max(0.0);
            structure.velocity[node] =
                (bulk.velocity * travel + (rigid - bulk.velocity) * turning + rest * wobble).as_vec2();
            self.spin[node] *= if self.loose[node] { loose_spin } else { turning as f32 };
        }
    }
}

/// Springs alone let a triangle that is squeezed flat snap through, and stay inside out. This takes
/// away just the velocity that would squeeze it too far, and keeps both momenta.
fn keep_from_folding(structure: &mut Structure, triangle: &Triangle) {
    /// Share of its baked area that it keeps, and share of any shortfall that a tick makes up.
    const LEAST: f32 = 0.35;
    const RECOVERY: f32 = 0.1;
    let nodes = triangle.nodes.map(|node| node as usize);
    let [first, second] =
        [1, 2].map(|corner| (structure.position[nodes[corner]] - structure.position[nodes[0]]).as_vec2());
    let slopes = [second - first, -second, first].map(|side| side.perp() * structure.handedness / 2.0);
    let spare = first.perp_dot(second) * structure.handedness / 2.0 - LEAST * triangle.area;
    let growth: f32 = (0..3).map(|corner| slopes[corner].dot(structure.velocity[nodes[corner]])).sum();
    let shortfall = -spare * if spare > 0.0 { 1.0 } else { RECOVERY } / TICK as f32 - growth;
    if shortfall > 0.0 && !triangle.beams.iter().any(|&beam| structure.is_broken(beam as usize)) {
        let give: f32 =
            (0..3).map(|corner| slopes[corner].length_squared() * structure.inverse_mass[nodes[corner]]).sum();
        for (node, slope) in nodes.into_iter().zip(slopes).filter(|_| give > 0.0) {
            structure.velocity[node] += slope * (structure.inverse_mass[node] * shortfall / give);
        }
    }
}
