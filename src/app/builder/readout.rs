//! What can be said of a structure before it runs: its mass, its cost, its weak spots and its static loads.

use crate::analysis::{advise, loose_nodes, solve_statics, unbraced_nodes};
use crate::defs::{BeamDef, BeamMaterial, ObjectDef, Placement, Scene};
use glam::{DVec2, DVec3};
use std::collections::BTreeSet;

pub(in crate::app) struct Readout {
    /// kg.
    pub mass: f64,
    /// $.
    pub cost: f64,
    /// In the file's frame.
    pub center: DVec3,
    pub unbraced: Vec<usize>,
    pub unstable: Vec<usize>,
    /// Each beam's force as a share of its limit, positive in tension. `None` if the structure is too large to solve.
    pub utilisation: Option<Vec<f32>>,
    /// False if it would fold under its own weight. What hangs on a rope or a hinge is not judged.
    pub stands: bool,
    pub has_road: bool,
}

impl Readout {
    /// `test_load` kg stand on each node of the road in turn, and each beam gets its worst case.
    pub(super) fn of(object: &ObjectDef, scene: &Scene, test_load: f64) -> Option<Self> {
        /// So that a long road stays quick to edit.
        const MAX_LOAD_CASES: usize = 24;
        let def = object.structure()?;
        let mass: f64 = def.nodes.iter().map(|node| f64::from(node.mass)).sum();
        let nodes_of = |material| -> BTreeSet<usize> {
            def.beams.iter().filter(|beam| beam.is_made_of(material)).flat_map(BeamDef::ends).collect()
        };
        let (road, rope) = (nodes_of(BeamMaterial::Road), nodes_of(BeamMaterial::Rope));
        let gravity = Placement { position: DVec2::ZERO, ..object.placement }.to_local(scene.settings.gravity);
        let shares = |forces: &[f32]| {
            def.beams.iter().zip(forces).map(|(beam, &force)| beam.utilisation(force)).collect::<Vec<f32>>()
        };
        let solve = |cargo: &[(usize, f64)]| Some(shares(&solve_statics(def, gravity, cargo)?.forces));
        let unloaded = solve_statics(def, gravity, &[]);
        let mut utilisation = unloaded.as_ref().map(|statics| shares(&statics.forces));
        let cases = road.iter().step_by(road.len().div_ceil(MAX_LOAD_CASES).max(1)).filter(|_| test_load > 0.0);
        if let Some(worst) = &mut utilisation {
            for loaded in cases.filter_map(|&node| solve(&[(node, test_load)])) {
                for (worst, share) in worst.iter_mut().zip(loaded).filter(|(worst, share)| share.abs() > worst.abs()) {
                    *worst = share;
                }
            }
        }
        let advice = advise(def, scene.settings.fixed_substeps);
        let unstable = advice.into_iter().filter(|advice| advice.diagnostic.code == "unstable");
        // A rope is meant to swing, and a pin has only its hinge.
        let is_meant_to_move = |node: &usize| rope.contains(node) || def.nodes.len() == 1;
        let falling: Vec<usize> =
            unloaded.into_iter().flat_map(|statics| statics.falling).filter(|node| !is_meant_to_move(node)).collect();
        let is_hinged = scene.is_hinged(&object.name);
        let stands = falling.is_empty() || is_hinged || !rope.is_empty();
        // Counting beams would take all that hangs on a rope for loose.
        let floppy = if rope.is_empty() { unbraced_nodes(def) } else { Vec::new() };
        let unbraced = loose_nodes(def).into_iter().chain(floppy).filter(|node| !is_meant_to_move(node));
        let unbraced = unbraced.chain(falling.into_iter().filter(|_| !is_hinged));
        Some(Self {
            mass,
            cost: def.cost(),
            center: def.nodes.iter().map(|node| node.position * f64::from(node.mass)).sum::<DVec3>() / mass,
            unbraced: unbraced.filter(|&node| node < def.written_nodes).collect::<BTreeSet<_>>().into_iter().collect(),
            unstable: unstable.flat_map(|advice| advice.nodes).collect(),
            utilisation,
            stands,
            has_road: !road.is_empty(),
        })
    }

    /// The beam that is nearest to its limit, and its share of that.
    pub fn worst(&self) -> Option<(usize, f32)> {
        self.utilisation
            .as_ref()
            .filter(|_| self.stands)?
            .iter()
            .copied()
            .enumerate()
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
    }
}
