//! The node key `rollers`: a support that holds a node up, and lets it move along x. It is a slide node on a fixed rail.

use crate::defs::{NodeDef, SlideDef, StructureDef, limits};
use glam::DVec3;

/// m that the node can roll each way.
const TRAVEL: f64 = 0.5;
/// N/m for each kg of the node, where its beams are softer. 2,000 Hz can carry that.
const MIN_SPRING_PER_KG: f32 = 1e6;
const DAMPING_RATIO: f32 = 0.3;

/// Call once the nodes have their final masses.
pub(super) fn add_rails(def: &mut StructureDef) {
    for node in 0..def.written_nodes {
        let rolling = &def.nodes[node];
        if !rolling.on_rollers || rolling.fixed {
            continue;
        }
        let rail_end = |(name, side): (&str, f64)| NodeDef {
            mass: limits::MIN_POSITIVE_VALUE as f32,
            fixed: true,
            collision: false,
            ..NodeDef::new(
                format!("{}.{name}", rolling.id),
                rolling.position + DVec3::X * side * TRAVEL,
                rolling.origin.clone(),
            )
        };
        let ends = [("rail_left", -1.0), ("rail_right", 1.0)].map(rail_end);
        let beams = def.beams.iter().filter(|beam| beam.ends().contains(&node));
        let spring = beams.map(|beam| beam.spring).fold(MIN_SPRING_PER_KG * rolling.mass, f32::max);
        def.machinery.slides.push(SlideDef {
            node,
            rail: vec![def.nodes.len(), def.nodes.len() + 1],
            open_ended: false,
            tolerance: 0.0,
            spring,
            damp: 2.0 * DAMPING_RATIO * (spring * rolling.mass).sqrt(),
            strength: f32::INFINITY,
            cap_strength: f32::INFINITY,
        });
        def.nodes.extend(ends);
    }
}
