//! Decides how many ticks a frame gets. Slow motion and overload change that, never the tick.

use crate::defs::TICK;
use std::time::{Duration, Instant};

/// Each speed is one over these.
const SLOWDOWNS: [u32; 7] = [1, 2, 4, 10, 25, 50, 100];
/// Stepping stops for the frame after this long, so that the window stays responsive.
const FRAME_BUDGET: Duration = Duration::from_millis(28);

#[derive(Default)]
pub(super) struct Clock {
    pub paused: bool,
    slowdown_index: usize,
    /// Ticks owed to real time.
    owed: f64,
    /// Share of the wanted ticks that were given up lately.
    shortfall: f64,
}

impl Clock {
    pub fn slowdown(&self) -> u32 {
        SLOWDOWNS[self.slowdown_index]
    }

    pub fn slower(&mut self) {
        self.slowdown_index = (self.slowdown_index + 1).min(SLOWDOWNS.len() - 1);
    }

    pub fn faster(&mut self) {
        self.slowdown_index = self.slowdown_index.saturating_sub(1);
    }

    /// The share of the chosen speed that is reached, if it is clearly short of all of it.
    pub fn overload(&self) -> Option<f64> {
        (!self.paused && self.shortfall > 0.1).then_some(1.0 - self.shortfall)
    }

    /// Runs the ticks for `elapsed` real seconds, or pauses if `tick` returns false. Returns how far
    /// behind the world to draw, in ticks.
    pub fn run(&mut self, elapsed: f64, mut tick: impl FnMut() -> bool) -> f32 {
        /// s. A longer frame was a stall, such as a load, and is not caught up on.
        const LONGEST_FRAME: f64 = 0.25;
        if self.paused {
            return 0.0;
        }
        self.owed += elapsed.min(LONGEST_FRAME) / f64::from(self.slowdown()) / TICK;
        let (start, wanted) = (Instant::now(), self.owed.floor());
        while self.owed >= 1.0 && start.elapsed() < FRAME_BUDGET {
            if !tick() {
                (self.paused, self.owed) = (true, 0.0);
                return 0.0;
            }
            self.owed -= 1.0;
        }
        if wanted > 0.0 {
            self.shortfall += (self.owed.floor() / wanted - self.shortfall) * 0.1;
        }
        self.owed = self.owed.fract();
        (1.0 - self.owed) as f32
    }
}
