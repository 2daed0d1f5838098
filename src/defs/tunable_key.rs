//! The keys of the values that can be tuned.

use super::{NonNegative, OutOfRange, Positive, Threshold};
use serde::{Deserialize, Serialize};

/// The values that can be changed while a structure runs. A row is a node for `NodeWeight`, and else a beam.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) enum TunableKey {
    BeamSpring,
    BeamDamp,
    BeamDeform,
    BeamStrength,
    NodeWeight,
}

impl TunableKey {
    pub const ALL: [Self; 5] =
        [Self::BeamSpring, Self::BeamDamp, Self::BeamDeform, Self::BeamStrength, Self::NodeWeight];

    pub fn name(self) -> &'static str {
        ["beamSpring", "beamDamp", "beamDeform", "beamStrength", "nodeWeight"][self as usize]
    }

    pub fn unit(self) -> &'static str {
        ["N/m", "N·s/m", "N", "N", "kg"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|key| key.name() == name)
    }

    /// Why a value cannot be used, if so.
    pub fn problem_with(self, value: f64) -> Option<OutOfRange> {
        match self {
            Self::BeamDeform | Self::BeamStrength => Threshold::try_from(value).err(),
            Self::BeamSpring | Self::BeamDamp => NonNegative::try_from(value).err(),
            Self::NodeWeight => Positive::try_from(value).err(),
        }
    }
}
