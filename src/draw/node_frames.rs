//! A local frame for each node, to orient stubs and skin. A node has no rotation, so one is fitted to its beams.

use super::strain::limit_stretch;
use crate::geom::fit_linear_map;
use crate::sim::Structure;
use glam::DMat2;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct NodeFrames<'a> {
    structure: &'a Structure,
    lag: f32,
    /// The nodes whose last beam was cut, each with its deformation at that moment.
    cut_free: OnceCell<BTreeMap<usize, DMat2>>,
}

impl<'a> NodeFrames<'a> {
    pub fn new(structure: &'a Structure, lag: f32) -> Self {
        Self { structure, lag, cut_free: OnceCell::new() }
    }

    /// A node's linear map from the rest pose to the world, with its principal stretches clamped to `limits`.
    pub fn of(&self, node: usize, limits: [f64; 2]) -> DMat2 {
        let map = if !self.structure.is_loose(node) {
            self.fit(node, |beam| !self.structure.is_broken(beam))
        } else if let Some(&map) = self.cut_free.get_or_init(|| self.find_cut_free()).get(&node) {
            map
        } else {
            // It keeps facing its former neighbours, so it does not jump as its last beam breaks.
            return limit_stretch(self.fit(node, |_| true), self.structure.handedness.into(), [1.0; 2]);
        };
        limit_stretch(map, self.structure.handedness.into(), limits)
    }

    fn fit(&self, node: usize, counts: impl Fn(usize) -> bool) -> DMat2 {
        /// A beam shorter than this many m in side view points at the viewer, so it says nothing about rotation.
        const MIN_EDGE_LENGTH: f64 = 1e-3;
        let Self { structure, lag, .. } = *self;
        let rest_position = |node: usize| structure.def.nodes[node].position.truncate();
        let arms = structure.links_of(node).filter(|&(_, beam)| counts(beam)).map(|(other, _)| {
            (
                rest_position(other) - rest_position(node),
                structure.nodes.position_at(other, lag) - structure.nodes.position_at(node, lag),
            )
        });
        fit_linear_map(arms.filter(|(arm, _)| arm.length() > MIN_EDGE_LENGTH), structure.handedness.into())
    }

    fn find_cut_free(&self) -> BTreeMap<usize, DMat2> {
        let (def, cuts, failures) =
            (&self.structure.def, &self.structure.damage.cuts, &self.structure.metrics.failures);
        let cut_nodes: BTreeSet<usize> = cuts.iter().flat_map(|cut| def.beams[cut.beam].ends()).collect();
        let mut last_break = BTreeMap::new();
        for failure in failures.iter().filter(|failure| failure.broke) {
            let ends = def.beams[failure.beam].ends().into_iter();
            last_break.extend(ends.filter(|node| cut_nodes.contains(node)).map(|node| (node, failure.tick)));
        }
        let mut cut_free = BTreeMap::new();
        for cut in cuts {
            let tick = failures.get(cut.earlier_failures).map(|failure| failure.tick);
            for node in def.beams[cut.beam].ends() {
                if last_break.get(&node).copied() == tick {
                    cut_free.insert(node, cut.to_world);
                }
            }
        }
        cut_free
    }
}
