//! What a broken beam leaves on each of its nodes.

use super::node_frames::NodeFrames;
use super::{Canvas, Color};
use crate::sim::{BeamCut, Structure};
use glam::DVec2;
use std::collections::HashMap;

/// Share of a snapped beam's length that stays on each node.
const SNAPPED_SHARE: f64 = 0.28;
/// m. A long cable leaves no more than this.
const MAX_STUB_LENGTH: f64 = 0.5;
/// The length that a cut removes from each side, in m and at least in points, so that a fresh cut shows.
const KERF: (f64, f64) = (0.01, 2.5);
/// Stubs follow the shear of the beams around them, within these principal stretches.
const STRETCH: [f64; 2] = [0.6, 1.4];

pub(super) struct Stub {
    pub beam: usize,
    pub node: usize,
    /// In the world: the node, then the broken end.
    pub ends: [DVec2; 2],
}

impl Stub {
    /// Extends one screen point past the broken end, to cap the outline. `width` is in points.
    pub fn draw_outline(&self, canvas: &mut Canvas, width: f32, color: Color) {
        let [root, tip] = self.ends.map(|end| canvas.camera.to_screen(end));
        canvas.screen_line([root, tip + (tip - root).normalize_or_zero()], width, color);
    }
}

/// The stubs of the broken beams that `wanted` accepts. It never visits intact beams.
pub(super) fn stubs_of(canvas: &Canvas, structure: &Structure, lag: f32, wanted: impl Fn(&usize) -> bool) -> Vec<Stub> {
    let def = &structure.def;
    let cuts: HashMap<usize, &BeamCut> = structure.damage.cuts.iter().map(|cut| (cut.beam, cut)).collect();
    let kerf = KERF.0.max(KERF.1 / canvas.camera.zoom);
    let (node_frames, mut frame_of, mut stubs) = (NodeFrames::new(structure, lag), HashMap::new(), Vec::new());
    for beam in
        structure.metrics.failures.iter().filter(|failure| failure.broke).map(|failure| failure.beam).filter(wanted)
    {
        let span = def.span_of(&def.beams[beam]).truncate();
        let lengths = match cuts.get(&beam) {
            Some(cut) => {
                [cut.share, 1.0 - cut.share].map(|share| share * cut.length).map(|full| (full - kerf).max(full / 2.0))
            }
            None => [(span.length() * SNAPPED_SHARE).min(MAX_STUB_LENGTH); 2],
        };
        for ((node, arm), length) in def.beams[beam].ends().into_iter().zip([span, -span]).zip(lengths) {
            let frame = *frame_of.entry(node).or_insert_with(|| node_frames.of(node, STRETCH));
            let root = structure.nodes.position_at(node, lag);
            stubs.push(Stub { beam, node, ends: [root, root + (frame * arm).normalize_or_zero() * length] });
        }
    }
    stubs
}
