//! Times the phases of a tick.

use crate::sim::Phase;
use std::time::{Duration, Instant};

#[derive(Default)]
pub(crate) struct Meter {
    /// In the order of [`Phase::ALL`], since they were last taken.
    pub spent: [Duration; Phase::ALL.len()],
    since: Option<Instant>,
}

impl Meter {
    pub(super) fn start(&mut self) {
        self.since = Some(Instant::now());
    }

    /// Call as a phase ends.
    pub(super) fn lap(&mut self, phase: Phase) {
        let now = Instant::now();
        self.spent[phase as usize] += self.since.replace(now).map_or(Duration::ZERO, |since| now - since);
    }
}
