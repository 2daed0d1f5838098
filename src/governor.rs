//! Steps on one thread while that is faster than on several.
//!
//! A tick forks and joins dozens of times. On a busy machine each join can wait for a thread that the scheduler has
//! set aside, so both ways are timed now and then. The result of a tick is the same either way.

use crate::sim::{Phase, Threads, World};
use std::time::{Duration, Instant};

/// Of stepping. It spans several of the scheduler's time slices.
const SAMPLE_TIME: Duration = Duration::from_millis(25);
/// Samples between two trials of the slower way. The interval doubles with each trial that changes nothing.
const MIN_INTERVAL: u32 = 8;
const MAX_INTERVAL: u32 = 128;

#[derive(Clone, Copy)]
pub(crate) struct ThreadGovernor {
    prefers_threads: bool,
    /// s for a beam step in the latest sample: on one thread, and on several.
    costs: [f64; 2],
    interval: u32,
    /// The present sample is a trial when this is 0.
    samples_to_trial: u32,
    /// Of the present sample.
    spent: Duration,
    beam_steps: usize,
}

impl Default for ThreadGovernor {
    fn default() -> Self {
        Self {
            prefers_threads: true,
            costs: [f64::INFINITY; 2],
            interval: MIN_INTERVAL,
            samples_to_trial: MIN_INTERVAL,
            spent: Duration::ZERO,
            beam_steps: 0,
        }
    }
}

impl ThreadGovernor {
    /// For the coming tick.
    fn threads(&self, world: &World) -> Threads {
        world.threads().only_if(self.uses_threads())
    }

    /// Returns how long the tick took. `ended` is told whenever some of a phase's work is over.
    pub fn step(&mut self, world: &mut World, ended: impl FnMut(Phase) + Send) -> Duration {
        let start = Instant::now();
        let has_choice = world.threads().0;
        world.step_in_phases(self.threads(world), ended);
        let spent = start.elapsed();
        if has_choice {
            self.record(spent, world.beam_steps);
        }
        spent
    }

    /// Returns how long the ticks took, without `after_each_tick`.
    pub fn run(&mut self, world: &mut World, ticks: u64, mut after_each_tick: impl FnMut(&World) + Send) -> Duration {
        let (end, mut spent) = (world.tick.saturating_add(ticks), Duration::ZERO);
        while world.tick < end {
            // Staying on the pool from one tick to the next saves two wake-ups in each.
            let threads = self.threads(world);
            threads.enter(|| {
                while world.tick < end && self.threads(world) == threads {
                    spent += self.step(world, |_| {});
                    after_each_tick(world);
                }
            });
        }
        spent
    }

    fn uses_threads(&self) -> bool {
        self.prefers_threads != (self.samples_to_trial == 0)
    }

    fn record(&mut self, spent: Duration, beam_steps: usize) {
        (self.spent, self.beam_steps) = (self.spent + spent, self.beam_steps + beam_steps);
        if self.spent < SAMPLE_TIME {
            return;
        }
        self.costs[usize::from(self.uses_threads())] = self.spent.as_secs_f64() / self.beam_steps.max(1) as f64;
        (self.spent, self.beam_steps) = (Duration::ZERO, 0);
        let is_beaten = self.costs[usize::from(!self.prefers_threads)] < self.costs[usize::from(self.prefers_threads)];
        if self.samples_to_trial > 0 {
            // The other way's cost is old, and the scene may have changed since. So it is tried before it is chosen.
            self.samples_to_trial = if is_beaten { 0 } else { self.samples_to_trial - 1 };
        } else {
            self.prefers_threads ^= is_beaten;
            self.interval = if is_beaten { MIN_INTERVAL } else { (2 * self.interval).min(MAX_INTERVAL) };
            self.samples_to_trial = self.interval;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of so many ticks over the least that they could take. `costs` are ms a tick, without threads and with.
    fn slowdown(governor: &mut ThreadGovernor, ticks: u32, costs: [u64; 2]) -> f64 {
        let mut total = 0;
        for _ in 0..ticks {
            let cost = costs[usize::from(governor.uses_threads())];
            governor.record(Duration::from_millis(cost), 100_000);
            total += cost;
        }
        total as f64 / (u64::from(ticks) * costs[0].min(costs[1])) as f64
    }

    #[test]
    fn it_follows_a_machine_that_gets_busy_and_idle_again_and_its_trials_cost_little() {
        let mut governor = ThreadGovernor::default();
        assert!(slowdown(&mut governor, 10_000, [4, 2]) < 1.01);
        assert!(slowdown(&mut governor, 10_000, [6, 60]) < 1.03);
        // It learns that the machine is idle only at its next trial.
        assert!(slowdown(&mut governor, 1_000, [4, 2]) < 2.0);
        assert!(slowdown(&mut governor, 10_000, [4, 2]) < 1.01);
    }

    #[test]
    fn a_scene_that_gets_heavier_keeps_its_threads() {
        let mut governor = ThreadGovernor::default();
        slowdown(&mut governor, 1_000, [4, 2]);
        assert!(slowdown(&mut governor, 200, [40, 20]) < 1.02);
    }
}
