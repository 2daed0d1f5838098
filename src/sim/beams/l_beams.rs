//! L-beams. Each is an anisotropic beam between two tips, whose rest length follows the arms from
//! its corner so that only a change of angle stretches it.

use crate::defs::LBeamCorner;
use crate::sim::substep_nodes::Nodes;
use glam::{DVec2, Vec3};

#[derive(Clone)]
pub(super) struct LBeam {
    pub beam: usize,
    tips: [usize; 2],
    corner: LBeamCorner,
    /// m from the corner to each tip, as the tick began.
    arms: [Vec3; 2],
    /// How the rest length grows as each tip moves, in this substep.
    slopes: [Vec3; 2],
}

impl LBeam {
    pub fn new(beam: usize, tips: [usize; 2], corner: LBeamCorner) -> Self {
        Self { beam, tips, corner, arms: [Vec3::ZERO; 2], slopes: [Vec3::ZERO; 2] }
    }

    pub fn begin_tick(&mut self, position: &[DVec2], depth: &[f64]) {
        let point = |node: usize| position[node].extend(depth.get(node).copied().unwrap_or(0.0));
        self.arms = self.tips.map(|tip| (point(tip) - point(self.corner.node)).as_vec3());
    }

    /// In m: its length, the length that would have the corner's angle, and how much that grows in a second.
    pub fn measure(&mut self, nodes: &Nodes) -> (f32, f32, f32) {
        let state = |node: usize| {
            let (side, depth) = (nodes.motion[node], nodes.depth_motion.get(node).copied().unwrap_or_default());
            (Vec3::new(side[0], side[1], depth[0]), Vec3::new(side[2], side[3], depth[1]))
        };
        let ((shift, velocity), tips) = (state(self.corner.node), self.tips.map(state));
        let arms = [0, 1].map(|arm| self.arms[arm] + tips[arm].0 - shift);
        let (span, growth) = self.corner.span(arms.map(Vec3::length));
        self.slopes = [0, 1].map(|arm| arms[arm].normalize_or_zero() * growth[arm]);
        (
            arms[0].distance(arms[1]),
            span,
            self.slopes[0].dot(tips[0].1 - velocity) + self.slopes[1].dot(tips[1].1 - velocity),
        )
    }

    /// Cancels what a tension between the tips does along the arms, which leaves a pure moment.
    pub fn add_forces(&self, tension: f32, nodes: &mut Nodes) {
        for (tip, slope) in self.tips.into_iter().zip(self.slopes) {
            nodes.add_force(tip, slope * tension);
            nodes.add_force(self.corner.node, -slope * tension);
        }
    }
}
