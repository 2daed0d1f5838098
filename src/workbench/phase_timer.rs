//! Times the phases of a tick.

use crate::sim::Phase;
use std::time::{Duration, Instant};

#[derive(Default)]
pub(crate) struct PhaseTimer {
    /// Time in each phase since it was last taken, in the order of [`Phase::ALL`].
    pub spent: [Duration; Phase::ALL.len()],
    since: Option<Instant>,
}

impl PhaseTimer {
    pub(super) fn start(&mut self) {
        self.since = Some(Instant::now());
    }

    /// Call as a phase ends.
    pub(super) fn lap(&mut self, phase: Phase) {
        let now = Instant::now();
        self.spent[phase as usize] += self.since.replace(now).map_or(Duration::ZERO, |since| now - since);
    }
}
