//! A colour as files write it.

use super::Share;
use serde::{Deserialize, Serialize};

/// RGBA.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "TintSyntax", into = "String")]
pub(crate) struct Tint(pub [u8; 4]);

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "must be a colour such as \"#FF8800\" or [1, 0.5, 0]")]
enum TintSyntax {
    Hex(String),
    Channels(Vec<Share>),
}

impl Tint {
    pub const WHITE: Self = Self([255; 4]);

    pub fn times(self, other: Self) -> Self {
        Self([0, 1, 2, 3].map(|channel| (u16::from(self.0[channel]) * u16::from(other.0[channel]) / 255) as u8))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("must be a colour such as \"#FF8800\" or [1, 0.5, 0]")]
pub(crate) struct InvalidTint;

impl TryFrom<TintSyntax> for Tint {
    type Error = InvalidTint;

    fn try_from(written: TintSyntax) -> Result<Self, Self::Error> {
        let channels: Option<Vec<u8>> = match written {
            TintSyntax::Channels(shares) => Some(shares.iter().map(|share| (share.0 * 255.0).round() as u8).collect()),
            TintSyntax::Hex(text) => {
                let digits = text.trim_start_matches('#');
                (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok()).collect()
            }
        };
        match channels.as_deref() {
            Some(&[red, green, blue]) => Ok(Self([red, green, blue, 255])),
            Some(&[red, green, blue, alpha]) => Ok(Self([red, green, blue, alpha])),
            _ => Err(InvalidTint),
        }
    }
}

impl From<Tint> for String {
    fn from(tint: Tint) -> Self {
        format!("#{:08X}", u32::from_be_bytes(tint.0))
    }
}
