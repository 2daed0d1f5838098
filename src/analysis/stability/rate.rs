//! Chooses a structure's substeps.

use super::System;
use super::dampers::{self, DamperLimit};
use crate::defs::{BEAMNG_SUBSTEPS, StructureDef, TICK, limits};

/// Share of the limit that a chosen substep uses. The rest covers the eigenvalue estimate, which
/// approaches the true value from below.
const HEADROOM: f64 = 0.85;
/// Rounds of power iteration.
const ITERATIONS: usize = 40;
/// Slack dampers are limited only if they would raise the rate by more than this factor.
const TOLERATED_COST: f64 = 1.5;

pub(crate) struct Rate {
    /// Substeps per tick that keep it stable in any pose; at least BeamNG's eight, or two for a soft body.
    pub substeps: u32,
    /// The caps on slack dampers that `substeps` assumes. Most structures need none.
    pub damper_limits: Vec<DamperLimit>,
    /// The substeps that it would need without those caps.
    pub unlimited_substeps: u32,
}

impl System {
    fn substeps_needed(&self, least: u32) -> u32 {
        let mut substeps = least;
        while substeps <= limits::SUBSTEPS {
            let h = TICK / f64::from(substeps);
            if self.upper_bound(h) <= HEADROOM {
                break;
            }
            let excess = self.dominant_mode(h, ITERATIONS).0 / HEADROOM;
            if excess <= 1.0 {
                break;
            }
            // The eigenvalue falls at most as h², so this never overshoots.
            substeps = (f64::from(substeps) * excess.sqrt()).ceil() as u32;
        }
        substeps
    }
}

impl Rate {
    pub fn of(def: &StructureDef, is_fixed: impl Fn(usize) -> bool) -> Self {
        let least = if def.soft_body.is_some() { 2 } else { BEAMNG_SUBSTEPS };
        let needed_with = |limits: &[DamperLimit]| System::worst_case(def, limits, &is_fixed).substeps_needed(least);
        let unlimited_substeps = needed_with(&[]);
        let saves_enough = |substeps: u32| f64::from(unlimited_substeps) > TOLERATED_COST * f64::from(substeps);
        let slack = if def.soft_body.is_none() && saves_enough(least) { dampers::disengaged(def) } else { Vec::new() };
        if !slack.is_empty() {
            let damper_limits = dampers::limits_for(def, &slack, TICK / f64::from(needed_with(&slack)), &is_fixed);
            let substeps = needed_with(&damper_limits);
            if saves_enough(substeps) {
                return Self { substeps, damper_limits, unlimited_substeps };
            }
        }
        Self { substeps: unlimited_substeps, damper_limits: Vec::new(), unlimited_substeps }
    }

    /// The node that has the most energy in the mode that sets the rate.
    pub fn critical_node(&self, def: &StructureDef) -> Option<usize> {
        let system = System::worst_case(def, &self.damper_limits, |node| def.nodes[node].fixed);
        let mode = system.dominant_mode(TICK / f64::from(self.substeps), ITERATIONS).1;
        (0..mode.len()).max_by(|&a, &b| mode[a].length_squared().total_cmp(&mode[b].length_squared()))
    }
}
