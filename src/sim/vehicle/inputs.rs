use crate::defs::Input;
use std::collections::BTreeMap;

/// A machine's controls. Each keeps its value until it is set again.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inputs {
    /// From -1, full reverse, to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From -1 to 1, counter-clockwise.
    pub tilt: f32,
    channels: BTreeMap<String, f32>,
}

impl Inputs {
    pub fn channel(&self, name: &str) -> f32 {
        match name {
            "throttle" => self.throttle,
            "brake" => self.brake,
            "tilt" => self.tilt,
            _ => self.channels.get(name).copied().unwrap_or(0.0),
        }
    }

    pub fn set(&mut self, input: &Input) {
        self.throttle = input.throttle.map_or(self.throttle, |value| value.0 as f32);
        self.brake = input.brake.map_or(self.brake, |value| value.0 as f32);
        self.tilt = input.tilt.map_or(self.tilt, |value| value.0 as f32);
        self.channels.extend(input.channels.iter().map(|(name, value)| (name.clone(), value.0 as f32)));
    }
}
