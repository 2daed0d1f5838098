//! Where the forces on a structure's nodes are added up during a substep.
//!
//! In a large structure each block sums its own beams' forces, and each node then adds up its blocks' in order.
//! Sums for each thread would make the result depend on how many threads there are.

use super::block::Block;
use super::kernel::{self, Overload, Stages};
use super::substep::Substep;
use crate::sim::substep_nodes::Nodes;

#[derive(Default)]
pub(crate) struct ForceSums {
    /// N. They are zero between substeps.
    side: Vec<[f32; 2]>,
    depth: Vec<f32>,
    blocks: BlockSums,
}

#[derive(Default)]
pub(super) struct BlockSums(Vec<BlockSum>);

#[derive(Default)]
struct BlockSum {
    /// N on the block's nodes, unless it is the only block.
    side: Vec<[f32; 2]>,
    depth: Vec<f32>,
    stages: Stages,
}

impl ForceSums {
    /// The sums in side view and along z, for so many nodes each.
    pub(super) fn for_nodes(&mut self, side: usize, depth: usize) -> (&mut [[f32; 2]], &mut [f32], &mut BlockSums) {
        if self.side.len() < side {
            self.side.resize(side, [0.0; 2]);
            self.depth.resize(side, 0.0);
        }
        (&mut self.side[..side], &mut self.depth[..depth], &mut self.blocks)
    }
}

impl BlockSums {
    /// A lone block adds to `nodes` at once. The sums of several wait for `collect`.
    pub fn add_forces(&mut self, substep: Substep, blocks: &mut [Block], nodes: &mut Nodes, takes_readings: bool) {
        if self.0.len() < blocks.len() {
            self.0.resize_with(blocks.len(), BlockSum::default);
        }
        let (motion, depth_motion) = (nodes.motion, nodes.depth_motion);
        let run = |block: &mut Block, force: &mut [[f32; 2]], depth_force: &mut [f32], stages: &mut Stages| {
            let depth_motion = depth_motion.get(block.nodes.clone()).unwrap_or_default();
            let nodes = Nodes { motion: &motion[block.nodes.clone()], force, depth_motion, depth_force };
            kernel::add_forces(substep.kernel, block, nodes, stages, takes_readings);
        };
        if let [block] = blocks {
            let range = block.nodes.clone();
            let depth_force = nodes.depth_force.get_mut(range.clone()).unwrap_or_default();
            return run(block, &mut nodes.force[range], depth_force, &mut self.0[0].stages);
        }
        substep.threads.for_each_zipped(&mut self.0[..blocks.len()], blocks, |sum, block| {
            sum.side.clear();
            sum.side.resize(block.nodes.len(), [0.0; 2]);
            sum.depth.clear();
            sum.depth.resize(block.nodes.len().min(depth_motion.len()), 0.0);
            run(block, &mut sum.side, &mut sum.depth, &mut sum.stages);
        });
    }

    /// For each block, those that the latest substep found.
    pub fn overloads(&mut self) -> impl Iterator<Item = &mut Vec<Overload>> {
        self.0.iter_mut().map(|sum| &mut sum.stages.overloads)
    }

    /// Adds the blocks' sums to `force`, which is for the nodes from `first` on.
    #[inline]
    pub fn collect(&self, blocks: &[Block], first: usize, force: &mut [[f32; 2]]) {
        if blocks.len() < 2 {
            return;
        }
        for (sum, block) in self.0.iter().zip(blocks) {
            let start = block.nodes.start.max(first);
            if let (Some(totals), Some(parts)) =
                (force.get_mut(start - first..), sum.side.get(start - block.nodes.start..))
            {
                totals.as_flattened_mut().iter_mut().zip(parts.as_flattened()).for_each(|(total, part)| *total += part);
            }
        }
    }

    /// Likewise along z, for all the nodes.
    pub fn collect_depth(&self, blocks: &[Block], force: &mut [f32]) {
        if blocks.len() < 2 || force.is_empty() {
            return;
        }
        for (sum, block) in self.0.iter().zip(blocks) {
            force[block.nodes.clone()].iter_mut().zip(&sum.depth).for_each(|(total, part)| *total += part);
        }
    }
}
