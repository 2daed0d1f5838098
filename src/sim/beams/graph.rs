//! Which beams meet at which node, and which break together.

use crate::defs::{Solid, StructureDef};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub node: u32,
    pub beam: u32,
}

pub(super) struct Graph {
    /// Where each node's links begin, and then their total.
    starts: Vec<u32>,
    links: Vec<Link>,
    /// The beams of each break group.
    pub group_members: Vec<Vec<usize>>,
    /// Whether each beam can collide while it is whole. Here it is quicker to reach than in the definition.
    pub is_solid: Vec<bool>,
}

impl Graph {
    pub fn new(def: &StructureDef) -> Self {
        let mut group_members = vec![Vec::new(); def.break_groups.len()];
        let mut directed = Vec::with_capacity(def.beams.len() * 2);
        for (index, beam) in def.beams.iter().enumerate() {
            let [a, b] = beam.nodes;
            directed.extend([(a, Link { node: b, beam: index as u32 }), (b, Link { node: a, beam: index as u32 })]);
            beam.break_groups.iter().for_each(|&group| group_members[group as usize].push(index));
        }
        directed.sort_unstable();
        let starts = (0..=def.nodes.len() as u32)
            .map(|node| directed.partition_point(|&(from, _)| from < node) as u32)
            .collect();
        let is_solid = def.beams.iter().map(|beam| match beam.surface {
            Solid::OnOutline => beam.ends().iter().all(|&node| def.nodes[node].collision),
            other => other != Solid::Never,
        });
        Self {
            is_solid: is_solid.collect(),
            starts,
            links: directed.into_iter().map(|(_, link)| link).collect(),
            group_members,
        }
    }

    /// Sorted by the node at the far end. Broken beams are included.
    pub fn links_of(&self, node: usize) -> &[Link] {
        &self.links[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// The nodes that make a triangle with `ends`, through beams that `counts` accepts.
    pub fn apexes(&self, ends: [usize; 2], counts: impl Fn(usize) -> bool + Copy) -> impl Iterator<Item = usize> {
        let [mut few, mut many] = ends.map(|node| self.links_of(node));
        if few.len() > many.len() {
            std::mem::swap(&mut few, &mut many);
        }
        let closes = move |apex: u32| {
            let from = many.partition_point(|link| link.node < apex);
            many[from..].iter().take_while(|link| link.node == apex).any(|link| counts(link.beam as usize))
        };
        few.iter().filter(move |link| counts(link.beam as usize) && closes(link.node)).map(|link| link.node as usize)
    }
}
