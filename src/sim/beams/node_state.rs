//! Where a structure's nodes are, how they move, and what they weigh. Each list has an item for each node.

use crate::defs::{Placement, StructureDef};
use crate::sim::substep_nodes::DepthMotion;
use glam::{DVec2, Vec2};

#[derive(Clone)]
pub(crate) struct NodeState {
    /// In the world's side view, in m and m/s.
    pub position: Vec<DVec2>,
    pub velocity: Vec<Vec2>,
    /// m over the last tick, for drawing between ticks.
    pub last_displacement: Vec<Vec2>,
    /// kg. Here it is quicker to reach than in the definition.
    pub mass: Vec<f32>,
    /// 1/kg; 0 for a fixed node.
    pub inverse_mass: Vec<f32>,
    /// m/s² besides gravity during the coming tick, from tools, drag and the like. Empty if there is none.
    pub external_acceleration: Vec<Vec2>,
    /// m/s of the fastest.
    pub max_speed: f32,
    /// z in m, and its motion. Both are empty for a 2D structure.
    pub(super) depth: Vec<f64>,
    pub(super) depth_motion: Vec<DepthMotion>,
}

impl NodeState {
    /// At rest, and with no mass yet.
    pub(super) fn new(def: &StructureDef, placement: Placement) -> Self {
        let count = def.nodes.len();
        let depth: Vec<f64> =
            if def.has_depth { def.nodes.iter().map(|node| node.position.z).collect() } else { Vec::new() };
        Self {
            position: def.nodes.iter().map(|node| placement.to_world(node.position.truncate())).collect(),
            velocity: vec![Vec2::ZERO; count],
            last_displacement: vec![Vec2::ZERO; count],
            mass: vec![0.0; count],
            inverse_mass: vec![0.0; count],
            external_acceleration: Vec::new(),
            max_speed: 0.0,
            depth_motion: vec![[0.0; 2]; depth.len()],
            depth,
        }
    }

    pub fn count(&self) -> usize {
        self.position.len()
    }

    pub fn is_fixed(&self, node: usize) -> bool {
        self.inverse_mass[node] == 0.0
    }

    pub fn mass_of(&self, node: usize) -> f64 {
        self.mass[node].into()
    }

    /// Where a node was `lag` ticks ago, for `lag` from 0 to 1.
    pub fn position_at(&self, node: usize, lag: f32) -> DVec2 {
        self.position[node] - (self.last_displacement[node] * lag).as_dvec2()
    }

    /// z in m, and velocity along z in m/s.
    pub fn depth_of(&self, node: usize) -> (f64, f32) {
        self.depth.get(node).map_or((0.0, 0.0), |&depth| (depth, self.depth_motion[node][1]))
    }

    /// m between two nodes.
    pub fn distance(&self, nodes: [usize; 2]) -> f64 {
        let [a, b] = nodes.map(|node| self.position[node].extend(self.depth_of(node).0));
        a.distance(b)
    }

    pub(super) fn stop(&mut self, node: usize) {
        (self.velocity[node], self.last_displacement[node]) = (Vec2::ZERO, Vec2::ZERO);
        if let Some(motion) = self.depth_motion.get_mut(node) {
            *motion = [0.0; 2];
        }
    }

    /// J.
    pub fn kinetic_energy(&self) -> f64 {
        let energy = |node: usize| {
            self.mass_of(node) * f64::from(self.velocity[node].length_squared() + self.depth_of(node).1.powi(2)) / 2.0
        };
        (0..self.count()).map(energy).sum()
    }
}
