//! Cutting a soft body. The joints across the stroke go, and the regions that they joined trade
//! whatever skin lies on the wrong side, so that the edge follows the stroke.

use super::skin::{PosedSkin, RegionSkin};
use crate::defs::SkinPatch;
use crate::geom::{Ring, edges_of, segments_cross};
use crate::sim::Structure;
use glam::DVec2;
use std::collections::BTreeMap;

/// A patch's two sides, left then right, given how far left of the stroke each corner is. Each has
/// its corners in the picture.
fn split(corners: &[DVec2], heights: &[f64]) -> [Ring; 2] {
    let mut sides = [Ring::new(), Ring::new()];
    for (index, [from, to]) in edges_of(corners).enumerate() {
        let (here, there) = (heights[index], heights[(index + 1) % heights.len()]);
        sides[usize::from(here <= 0.0)].push(from);
        if (here > 0.0) != (there > 0.0) {
            // Always from the left end, so that the patch across this edge finds the same point.
            let crossing =
                if here > 0.0 { from.lerp(to, here / (here - there)) } else { to.lerp(from, there / (there - here)) };
            sides.iter_mut().for_each(|side| side.push(crossing));
        }
    }
    sides
}

impl Structure {
    /// Cuts the beams for whose nodes and segment `cutter` gives a stroke that crosses them.
    pub fn cut_along(&mut self, cutter: impl Fn([usize; 2], [DVec2; 2]) -> Option<[DVec2; 2]>) {
        let crossed: Vec<(usize, [DVec2; 2])> = self
            .intact_beams()
            .filter_map(|beam| Some((beam, cutter(self.def.beams[beam].ends(), self.segment(beam))?)))
            .collect();
        let first_cut = self.damage.cuts.len();
        let mut by_stroke: BTreeMap<[[u64; 2]; 2], Vec<usize>> = BTreeMap::new();
        for &(beam, stroke) in &crossed {
            if self.soft_body.is_none() {
                self.record_cut(beam, stroke);
            }
            by_stroke.entry(stroke.map(|end| end.to_array().map(f64::to_bits))).or_default().push(beam);
        }
        for (stroke, beams) in by_stroke {
            self.split_skin_along(stroke.map(|end| DVec2::from(end.map(f64::from_bits))), &beams);
        }
        self.break_beams(&crossed.into_iter().map(|(beam, _)| beam).collect::<Vec<_>>());
        self.add_stubs(first_cut);
    }

    pub fn cut(&mut self, stroke: [DVec2; 2]) {
        self.cut_along(|_, beam| segments_cross(stroke, beam).map(|_| stroke));
    }

    fn split_skin_along(&mut self, [from, to]: [DVec2; 2], beams: &[usize]) {
        let Some(posed) = PosedSkin::of(self, 0.0) else { return };
        let mut parted_from: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &beam in beams.iter().filter(|&&beam| posed.soft_body.def.hops[beam] == 1) {
            let [a, b] = self.def.beams[beam].ends();
            parted_from.entry(a).or_default().push(b);
            parted_from.entry(b).or_default().push(a);
        }
        let left = (to - from).normalize_or_zero().perp();
        let height = |point: DVec2| left.dot(point - from);
        let mut traded: BTreeMap<usize, Vec<SkinPatch>> = parted_from.keys().map(|&node| (node, Vec::new())).collect();
        for (&node, across) in &parted_from {
            let own_side = usize::from(height(self.nodes.position[node]) < height(self.nodes.position[across[0]]));
            for (patch, corners) in posed.patches(node) {
                let heights: Vec<f64> = corners.into_iter().map(height).collect();
                for (side, corners) in
                    split(&patch.corners, &heights).into_iter().enumerate().filter(|(_, ring)| ring.len() > 2)
                {
                    let center = corners.iter().sum::<DVec2>() / corners.len() as f64;
                    let distance = |&other: &usize| self.def.nodes[other].position.truncate().distance(center);
                    let nearest = across.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                    let owner = if side == own_side { node } else { nearest.unwrap_or(node) };
                    traded.entry(owner).or_default().push(SkinPatch { corners, solid: patch.solid });
                }
            }
        }
        if let Some(soft_body) = &mut self.soft_body {
            traded.into_iter().for_each(|(node, patches)| soft_body.skin[node] = RegionSkin::new(patches.into()));
        }
    }
}
