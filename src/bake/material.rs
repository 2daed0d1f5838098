//! A soft body's masses and joint values, chosen so that its feel does not depend on the interval.

use crate::analysis::stability;
use crate::defs::{
    BeamDef, JointType, NodeDef, Origin, Precompression, SoftSettings, StructureDef, SurfaceMode, limits,
};

/// m/s of a pressure wave at the default softness. A 3 m block then sags by 2 to 3%.
const WAVE_SPEED: f64 = 25.0;
/// m. Above half this size, stiffness is proportional to size, so that all bodies sag by the same fraction.
const REFERENCE_SIZE: f64 = 3.0;

/// Few digits keep a baked file readable.
fn rounded(value: f64, digits: usize) -> f32 {
    format!("{:.*e}", digits - 1, value.min(limits::QUANTITY)).parse().unwrap_or_default()
}

/// kg of each region, given its area in m².
pub(super) fn masses(settings: &SoftSettings, areas: &[f64]) -> Vec<f32> {
    /// Smaller regions are weighed as this fraction of the mean area. A lighter one would need more substeps.
    const MIN_AREA_RATIO: f64 = 0.5;
    let area: f64 = areas.iter().sum();
    let total = match (settings.total_mass, settings.mass, settings.density) {
        (Some(total), ..) => total.0,
        (None, None, Some(density)) => density.0 * area,
        (None, each, _) => return vec![each.map_or(0.1, |each| each.0 as f32); areas.len()],
    };
    let shares = areas.iter().map(|own| own.max(MIN_AREA_RATIO * area / areas.len() as f64));
    let sum: f64 = shares.clone().sum();
    shares.map(|share| rounded((total * share / sum).max(limits::MIN_POSITIVE_VALUE), 6)).collect()
}

pub(super) struct Link {
    pub nodes: [u32; 2],
    pub hops: u32,
    /// Whether it runs along the outline, and so stands for half as much material.
    pub on_rim: bool,
}

impl Link {
    fn weight(&self) -> f64 {
        if self.on_rim { 0.5 } else { 1.0 / f64::from(self.hops).powi(2) }
    }
}

/// `size` is the body's longer side in m.
pub(super) fn joints(
    settings: &SoftSettings,
    nodes: &[NodeDef],
    links: &[Link],
    size: f64,
    origin: &Origin,
) -> Vec<BeamDef> {
    let defaults = SoftSettings::default();
    let mass: f64 = nodes.iter().map(|node| f64::from(node.mass)).sum();
    // The half keeps a softness of 0 finite.
    let stiffness_scale = (defaults.softness.0 + 0.5) / (settings.softness.0 + 0.5)
        * (size / REFERENCE_SIZE).max(0.5)
        * if settings.bias.0 > 0.0 { settings.bias.0 / 0.2 } else { 1.0 }
        * match settings.joint_type {
            // A pin resists shear as well, which would make the whole stiffer than the other types.
            JointType::Pin => 0.7,
            JointType::Spring => settings.stiffness.0 / defaults.stiffness.0,
            JointType::Beam => 1.0,
        };
    // Under an even stretch, links in every direction hold a third of k L² e² / 2 each. A reach
    // other than the default is deliberately not compensated for, so it changes the stiffness.
    let span =
        |link: &Link| nodes[link.nodes[0] as usize].position.distance_squared(nodes[link.nodes[1] as usize].position);
    let spread =
        |hops: u32| links.iter().filter(|link| link.hops == hops).map(|link| link.weight() * span(link)).sum::<f64>();
    let usual_spread = spread(1) * f64::from(defaults.joint_reach);
    let spring =
        settings.beam_spring.map_or(3.0 * mass * WAVE_SPEED.powi(2) * stiffness_scale / usual_spread, |given| given.0);
    let critical_damp = 2.0 * (spring * mass / nodes.len() as f64 / 2.0).sqrt();
    let joint = |link: &Link| {
        let scaled = |value: f64| rounded(value * link.weight(), 4);
        BeamDef {
            spring: settings.beam_spring.map_or(scaled(spring), |given| given.0 as f32),
            damp: settings.beam_damp.map_or(scaled(settings.damping.0 * critical_damp), |given| given.0 as f32),
            deform: settings.beam_deform.map_or(f32::INFINITY, |given| given.0 as f32),
            strength: settings.beam_strength.map_or(f32::INFINITY, |given| given.0 as f32),
            precompression: Precompression::Ratio(settings.rest_scale() as f32),
            surface: if link.hops == 1 { SurfaceMode::OnOutline } else { SurfaceMode::Never },
            ..BeamDef::new(link.nodes, origin.clone())
        }
    };
    links.iter().map(joint).collect()
}

/// Softens the joints of a pin or spring body until it needs no more than 50,000 Hz. It is as good as rigid by then.
pub(super) fn limit_stiffness(def: &mut StructureDef) {
    const MAX_SUBSTEPS: f32 = 200.0;
    loop {
        let excess = stability::Rate::of(def, |_| false).substeps as f32 / MAX_SUBSTEPS;
        if excess <= 1.0 {
            return;
        }
        let scale = excess.recip().min(0.9);
        def.beams
            .iter_mut()
            .for_each(|beam| (beam.spring, beam.damp) = (beam.spring * scale * scale, beam.damp * scale));
    }
}
