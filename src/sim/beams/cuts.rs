//! Where a blade went through a structure's beams.

use super::Structure;
use crate::geom::fit_linear_map;
use glam::{DMat2, DVec2};

/// One beam that was cut, as opposed to broken by its load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BeamCut {
    pub beam: usize,
    /// Where it was cut: 0 at its first node and 1 at its second.
    pub share: f64,
    /// The unit direction of the stroke there, in the file's own side view.
    pub direction: DVec2,
    /// m of the command's stroke before this point and after it.
    pub reach: [f64; 2],
    /// How many failures the structure had logged by then. The cuts of one command share it.
    pub earlier_failures: usize,
    /// m between the beam's nodes in side view, when it was cut.
    pub length: f64,
    /// How the beam's surroundings were turned and deformed then, from the file's side view.
    pub to_world: DMat2,
}

impl Structure {
    /// Call before the beam is broken. The stroke is in the world, and its line crosses the beam.
    pub fn record_cut(&mut self, beam: usize, [from, to]: [DVec2; 2]) {
        let [near, far] = self.segment(beam).map(|end| (to - from).perp_dot(end - from));
        let built = |node: usize| self.def.nodes[node].position.truncate();
        let arms = self.def.beams[beam].ends().into_iter().flat_map(|node| {
            let whole = self.links_of(node).filter(|&(_, link)| !self.is_broken(link));
            whole.map(move |(other, _)| (node, other))
        });
        let arms = arms
            .map(|(node, other)| (built(other) - built(node), self.nodes.position[other] - self.nodes.position[node]));
        let to_world = fit_linear_map(arms.filter(|(arm, _)| arm.length() > 1e-3), self.handedness.into());
        let direction = (to_world.inverse() * (to - from)).normalize_or(DVec2::Y);
        let ([a, b], share) = (self.segment(beam), (near / (near - far)).clamp(0.0, 1.0));
        let reach = [from, to].map(|end| end.distance(a.lerp(b, share)));
        let (earlier_failures, length) = (self.metrics.failures.len(), a.distance(b));
        self.damage.cuts.push(BeamCut { beam, share, direction, reach, earlier_failures, length, to_world });
    }
}
