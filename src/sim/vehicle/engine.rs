//! An engine behind an automatic gearbox.

use crate::defs::{EngineDef, TICK};
use std::f32::consts::TAU;

/// Shares of the greatest rpm: where it changes up at light and at full throttle, where a
/// slipping clutch holds it at full throttle, and where the limiter starts to take torque away.
const SHIFT_UP: (f32, f32) = (0.45, 0.92);
const LAUNCH: f32 = 0.4;
const LIMITER: f32 = 0.94;
/// It changes down when the lower gear would turn at under this share of the change-up speed.
const SHIFT_DOWN: f32 = 0.75;
/// s over which the wheels' speed is smoothed, for the engine and for the gearbox, so that a tyre's
/// shudder neither feeds itself nor changes gear.
const SMOOTHING: (f32, f32) = (0.02, 0.15);
/// s for which a gear is kept after a change, so that it does not hunt.
const HOLD: f32 = 0.6;

#[derive(Clone, Default)]
pub(crate) struct Engine {
    pub rpm: f32,
    reversing: bool,
    /// Index of the forward gear.
    gear: usize,
    /// s until a change of gear is over, and until the next may begin.
    shifting: f32,
    holding: f32,
    wheel_rpm: f32,
    steady_wheel_rpm: f32,
}

impl Engine {
    /// For a vehicle that starts with its wheels rolling at this many rad/s.
    pub fn match_wheels(&mut self, def: &EngineDef, wheel_speed: f32) {
        (self.wheel_rpm, self.steady_wheel_rpm) = (wheel_speed * 60.0 / TAU, wheel_speed * 60.0 / TAU);
        self.choose_gear(def, 0.0);
        self.shifting = 0.0;
    }

    /// From 1 up, or -1 for reverse.
    pub fn gear_number(&self) -> i32 {
        if self.reversing { -1 } else { self.gear as i32 + 1 }
    }

    /// Runs one tick. The driven wheels roll forward at `wheel_speed` in rad/s, and would at
    /// `road_speed` without slip. Returns the forward torque on them in N·m.
    pub(super) fn run(&mut self, def: &EngineDef, throttle: f32, wheel_speed: f32, road_speed: f32) -> f32 {
        let tick = TICK as f32;
        self.wheel_rpm += (wheel_speed * 60.0 / TAU - self.wheel_rpm) * tick / SMOOTHING.0;
        // Wheelspin is no reason to change up.
        let gripping_rpm = self.wheel_rpm.min(road_speed * 1.1 * 60.0 / TAU);
        self.steady_wheel_rpm += (gripping_rpm - self.steady_wheel_rpm) * tick / SMOOTHING.1;
        self.shifting -= tick;
        self.holding -= tick;
        if throttle != 0.0 {
            self.reversing = throttle < 0.0;
        }
        let pedal = throttle.abs();
        self.choose_gear(def, pedal);
        let ratio = if self.reversing { -def.reverse_ratio } else { def.forward_ratios[self.gear] };
        let geared_rpm = self.wheel_rpm * ratio;
        self.rpm =
            geared_rpm.max(def.idle_rpm + (def.max_rpm * LAUNCH - def.idle_rpm).max(0.0) * pedal).min(def.max_rpm);
        if self.shifting > 0.0 {
            return 0.0;
        }
        let allowed = ((1.0 - self.rpm / def.max_rpm) / (1.0 - LIMITER)).min(1.0);
        let overrun = ((geared_rpm - def.idle_rpm) / (def.max_rpm - def.idle_rpm)).clamp(0.0, 1.0);
        (def.torque_at(self.rpm) * pedal * allowed - def.brake_torque * (1.0 - pedal) * overrun) * ratio
    }

    fn choose_gear(&mut self, def: &EngineDef, pedal: f32) {
        let ratios = &def.forward_ratios;
        self.gear = self.gear.min(ratios.len() - 1);
        if self.holding > 0.0 {
            return;
        }
        let up_at = def.max_rpm * (SHIFT_UP.0 + (SHIFT_UP.1 - SHIFT_UP.0) * pedal);
        let lowest_under =
            |rpm: f32| ratios.iter().position(|ratio| self.steady_wheel_rpm * ratio < rpm).unwrap_or(ratios.len() - 1);
        let gear = self.gear.clamp(lowest_under(up_at), lowest_under(up_at * SHIFT_DOWN));
        if gear != self.gear {
            (self.gear, self.shifting, self.holding) = (gear, def.shift_time, def.shift_time + HOLD);
        }
    }
}
