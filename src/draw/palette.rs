//! Colours, and what they mean on beams.
//!
//! Push is blue and pull is orange: a pair that stays apart under every common colour blindness.

use crate::defs::{BeamDef, BeamMaterial, TunableKey};
use crate::sim::BeamReading;
use std::sync::LazyLock;

/// sRGB with straight alpha.
pub(crate) type Color = [u8; 4];

pub(super) const fn rgb(hex: u32) -> Color {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8, 255]
}

pub(super) fn mix(from: Color, to: Color, share: f32) -> Color {
    std::array::from_fn(|channel| {
        (f32::from(from[channel]) + (f32::from(to[channel]) - f32::from(from[channel])) * share + 0.5) as u8
    })
}

pub(crate) fn faded(color: Color, opacity: f32) -> Color {
    [color[0], color[1], color[2], (f32::from(color[3]) * opacity) as u8]
}

pub(crate) const ACCENT: Color = rgb(0xFFD166);
pub(crate) const INK: Color = rgb(0x141A28);
pub(super) const LABEL: Color = rgb(0xEEF3FA);
pub(super) const STEEL: Color = rgb(0xD5DBE4);
pub(crate) const ALARM: Color = rgb(0xFF5FC1);
const PUSH: Color = rgb(0x1C9BFF);
const PULL: Color = rgb(0xFF7F0E);
const DENTED: Color = rgb(0xF0E442);

/// N at which a load first shows, and at which its colour is full. The scale is logarithmic.
const LOAD_RANGE: (f32, f32) = (100.0, 100_000.0);

/// A lookup table from force to colour. The index is the float's leading bits, which approximate its logarithm.
pub(super) struct LoadColours([Color; 1 << (32 - Self::DROPPED_BITS)]);

impl LoadColours {
    /// Keeps three bits of the mantissa: eight steps per doubling.
    const DROPPED_BITS: u32 = 20;

    #[inline]
    pub fn of(&self, force: f32) -> Color {
        self.0[(force.to_bits() >> Self::DROPPED_BITS) as usize]
    }
}

pub(super) static LOAD_COLOURS: LazyLock<LoadColours> = LazyLock::new(|| {
    LoadColours(std::array::from_fn(|bits| {
        let (force, (least, most)) = (f32::from_bits((bits as u32) << LoadColours::DROPPED_BITS), LOAD_RANGE);
        BeamColouring::diverging(((force.abs() / least).max(1.0).log2() / (most / least).log2()).copysign(force))
    }))
});

/// `base`, tinted by a beam's share of its limit. The square root spreads small shares over more of the scale.
pub(crate) fn utilisation_color(base: Color, utilisation: f32) -> Color {
    mix(base, if utilisation < 0.0 { PUSH } else { PULL }, utilisation.abs().min(1.0).sqrt())
}

/// The plastic strain at which the colour saturates.
const FULL_PLASTIC_STRAIN: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum BeamColouring {
    #[default]
    Load,
    ShareOfYield,
    ShareOfStrength,
    Deformation,
    Damage,
    PeakLoad,
    /// By a value of the file.
    Value(TunableKey),
    Plain,
}

pub(crate) enum Legend {
    /// Evenly spaced labels under [`BeamColouring::along_scale`], and what its two ends mean.
    Scale {
        labels: [&'static str; 5],
        ends: [&'static str; 2],
    },
    Swatches(&'static [(Color, &'static str)]),
}

impl BeamColouring {
    pub const ALL: [Self; 11] = [
        Self::Load,
        Self::PeakLoad,
        Self::ShareOfYield,
        Self::ShareOfStrength,
        Self::Deformation,
        Self::Damage,
        Self::Value(TunableKey::BeamSpring),
        Self::Value(TunableKey::BeamDamp),
        Self::Value(TunableKey::BeamDeform),
        Self::Value(TunableKey::BeamStrength),
        Self::Plain,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Load => "Load",
            Self::ShareOfYield => "Share of yield",
            Self::ShareOfStrength => "Share of strength",
            Self::Deformation => "Deformation",
            Self::Damage => "Broken or dented",
            Self::PeakLoad => "Peak load",
            Self::Value(key) => key.name(),
            Self::Plain => "Plain",
        }
    }

    pub fn legend(self) -> Legend {
        let ends = ["push", "pull"];
        match self {
            Self::Load => Legend::Scale { labels: ["100 kN", "3 kN", "0.1", "3 kN", "100 kN"], ends },
            Self::ShareOfYield | Self::ShareOfStrength => {
                Legend::Scale { labels: ["100%", "25%", "0", "25%", "100%"], ends }
            }
            Self::Deformation => {
                Legend::Scale { labels: ["20%", "5%", "0", "5%", "20%"], ends: ["crushed", "stretched"] }
            }
            Self::Damage => Legend::Swatches(&[(STEEL, "whole"), (DENTED, "dented"), (ALARM, "broken")]),
            Self::PeakLoad | Self::Value(TunableKey::BeamDeform | TunableKey::BeamStrength) => {
                Legend::Scale { labels: ["100 N", "1 kN", "10 kN", "100 kN", "1 MN"], ends: [""; 2] }
            }
            Self::Value(TunableKey::BeamSpring) => {
                Legend::Scale { labels: ["1e4 N/m", "1e5", "1e6", "1e7", "1e8"], ends: [""; 2] }
            }
            Self::Value(_) => Legend::Scale { labels: ["1 N·s/m", "10", "100", "1e3", "1e4"], ends: [""; 2] },
            Self::Plain => Legend::Swatches(&[]),
        }
    }

    /// The colour at a fraction of the legend's width.
    pub fn along_scale(self, share: f32) -> Color {
        /// They rise in brightness, so that they read in order with any kind of colour vision.
        const STOPS: [u32; 5] = [0x4B3A9E, 0x2E7FD1, 0x22B8A6, 0x9BDB4D, 0xFFF06B];
        if !matches!(self, Self::PeakLoad | Self::Value(_)) {
            return Self::diverging(share * 2.0 - 1.0);
        }
        let along = share.clamp(0.0, 1.0) * 4.0;
        let from = (along as usize).min(3);
        mix(rgb(STOPS[from]), rgb(STOPS[from + 1]), along - from as f32)
    }

    /// From -1, full push, to 1, full pull.
    fn diverging(share: f32) -> Color {
        mix(STEEL, if share < 0.0 { PUSH } else { PULL }, share.abs().min(1.0))
    }

    pub(super) fn color_of(self, def: &BeamDef, beam: &BeamReading) -> Color {
        // The square root spreads small ratios over more of the scale.
        let share = |value: f32, full: f32| Self::diverging((value.abs() / full.max(1e-9)).sqrt().copysign(value));
        let decades = |value: f32, least: f32| self.along_scale((value / least).log10() / 4.0);
        let own = def.section.map(|section| material_color(section.material));
        let buckling_load = if beam.force < 0.0 { def.buckling_load } else { f32::INFINITY };
        match self {
            Self::Load if let Some(own) = own => {
                let utilisation = def.utilisation(beam.force);
                // Squared, so that a beam keeps its own look until it is well loaded.
                utilisation_color(own, utilisation * utilisation.abs())
            }
            Self::Load => LOAD_COLOURS.of(beam.force),
            Self::ShareOfYield => share(beam.force, beam.yield_force.min(buckling_load)),
            Self::ShareOfStrength => share(beam.force, def.strength.min(buckling_load)),
            Self::Deformation => share(beam.plastic_strain, FULL_PLASTIC_STRAIN),
            Self::PeakLoad => decades(beam.peak_force, 100.0),
            Self::Value(TunableKey::BeamSpring) => decades(def.spring, 1e4),
            Self::Value(TunableKey::BeamDeform) => decades(def.deform, 100.0),
            Self::Value(TunableKey::BeamStrength) => decades(def.strength, 100.0),
            Self::Value(_) => decades(def.damp, 1.0),
            Self::Damage if beam.deformed => DENTED,
            Self::Damage => STEEL,
            Self::Plain => own.unwrap_or(STEEL),
        }
    }
}

pub(crate) fn material_color(material: BeamMaterial) -> Color {
    rgb(match material {
        BeamMaterial::Road => 0x4B5160,
        BeamMaterial::Wood => 0xC99A5B,
        BeamMaterial::Steel => 0xB8C4D6,
        BeamMaterial::Aluminium => 0xE6EEF6,
        BeamMaterial::Rope => 0xE3D3A4,
        BeamMaterial::Spring => 0x7FD67A,
    })
}
