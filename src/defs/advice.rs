//! What is likely to go wrong with a structure, and what would cure it.

use super::stability::{self, Trouble};
use super::{BEAMNG_SUBSTEPS, Diagnostic, StructureDef, TICK_RATE, TunableKey, bracing, limits, quoted_list, readable};

pub(crate) struct Advice {
    pub diagnostic: Diagnostic,
    /// The nodes that it is about.
    pub nodes: Vec<usize>,
    /// Each is enough by itself: the least `nodeWeight` of those nodes, or the greatest value of their beams.
    pub cures: Vec<(TunableKey, f32)>,
}

fn names(def: &StructureDef, nodes: &[usize]) -> String {
    quoted_list(nodes.iter().map(|&node| def.nodes[node].id.as_str()), 6)
}

fn hertz(substeps: u32) -> String {
    readable(f64::from(substeps) * f64::from(TICK_RATE))
}

/// `fixed_substeps` are the scene's, if it has any.
pub(crate) fn advise(def: &StructureDef, fixed_substeps: Option<u32>) -> Vec<Advice> {
    let needed = stability::substeps_needed(def, |node| def.nodes[node].fixed);
    let about = |nodes: Vec<usize>, make: &dyn Fn(&super::Span, String) -> Diagnostic, message: String| Advice {
        diagnostic: make(&def.nodes[nodes[0]].origin.0, message),
        nodes,
        cures: Vec::new(),
    };
    if needed > limits::SUBSTEPS && fixed_substeps.is_none() {
        let lightest = (0..def.nodes.len()).min_by(|&a, &b| def.nodes[a].mass.total_cmp(&def.nodes[b].mass));
        let node = stability::unstable_nodes(def, BEAMNG_SUBSTEPS).first().copied().or(lightest).unwrap_or_default();
        let message = format!(
            "node `{}` is too light for its beams: it needs more than {} Hz, which is the limit",
            def.nodes[node].id,
            hertz(limits::SUBSTEPS)
        );
        return vec![about(vec![node], &|span, message| Diagnostic::error("limit", span, message), message)];
    }
    // Nobody takes a picture's beams to BeamNG.
    if def.is_jointed() || def.tissue.is_some() && fixed_substeps.is_none() {
        return Vec::new();
    }
    let substeps = fixed_substeps.unwrap_or(BEAMNG_SUBSTEPS);
    let outcome = match fixed_substeps {
        Some(_) => format!("at this scene's {} Hz", hertz(substeps)),
        None => format!("at BeamNG's {} Hz, so here it runs at {} Hz", hertz(substeps), hertz(needed)),
    };
    let unstable = |Trouble { nodes, cures }: Trouble| {
        let cure = |&(key, value): &(TunableKey, f32)| {
            format!(
                "`{}` of at {} {}",
                key.name(),
                if key == TunableKey::NodeWeight { "least" } else { "most" },
                readable(value.into())
            )
        };
        let remedy = if cures.is_empty() {
            "raise `nodeWeight`, or lower `beamSpring` or `beamDamp`".to_owned()
        } else {
            format!("it needs a {}", cures.iter().map(cure).collect::<Vec<_>>().join(", or a "))
        };
        let message = format!("unstable at {} {outcome}; {remedy}", names(def, &nodes));
        Advice { cures, ..about(nodes, &|span, message| Diagnostic::warning("unstable", span, message), message) }
    };
    let troubles = if needed > substeps { stability::troubles(def, substeps) } else { Vec::new() };
    let mut advice: Vec<Advice> = troubles.into_iter().map(unstable).collect();
    for (code, nodes, remark) in [
        ("loose-node", bracing::loose_nodes(def), "no beam holds"),
        (
            "unbraced",
            bracing::unbraced_nodes(def),
            "these can move with no beam changing its length, as a hinge or a box with no brace does:",
        ),
    ] {
        if !nodes.is_empty() && def.tissue.is_none() && !def.beams.is_empty() {
            let message = format!("{remark} {}", names(def, &nodes));
            advice.push(about(nodes, &|span, message| Diagnostic::note(code, span, message), message));
        }
    }
    advice
}
