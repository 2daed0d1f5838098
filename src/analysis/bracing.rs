//! Which nodes of a structure nothing holds in place.

use crate::defs::StructureDef;
use crate::geom::DisjointSets;

/// Those with no beam, rail or fixing.
pub(crate) fn loose_nodes(def: &StructureDef) -> Vec<usize> {
    let mut held: Vec<bool> = def.nodes.iter().map(|node| node.fixed).collect();
    let on_rails = def
        .machinery
        .slides
        .iter()
        .map(|slide| slide.node)
        .chain(def.machinery.torsion_bars.iter().flat_map(|bar| bar.nodes));
    def.beams.iter().flat_map(|beam| beam.ends()).chain(on_rails).for_each(|node| held[node] = true);
    (0..def.written_nodes).filter(|&node| !held[node]).collect()
}

/// Jacobs and Hendrickson's pebble game. Each node has two pebbles, one for each way that it can
/// move, and a beam that takes away a freedom takes up a pebble.
struct PebbleGame {
    /// For each node, the far ends of the beams that its pebbles lie on.
    spent_on: Vec<Vec<usize>>,
    /// For searches: the search that last reached each node, and from where.
    reached: Vec<(u32, usize)>,
    searches: u32,
}

impl PebbleGame {
    fn free(&self, node: usize) -> usize {
        2 - self.spent_on[node].len()
    }

    /// Brings a free pebble to a node, from anywhere but `kept`.
    fn fetch(&mut self, to: usize, kept: usize) -> bool {
        self.searches += 1;
        (self.reached[to], self.reached[kept]) = ((self.searches, to), (self.searches, kept));
        let mut waiting = std::collections::VecDeque::from([to]);
        while let Some(node) = waiting.pop_front() {
            if node != to && self.free(node) > 0 {
                let mut at = node;
                while at != to {
                    let from = self.reached[at].1;
                    self.spent_on[from].retain(|&end| end != at);
                    self.spent_on[at].push(from);
                    at = from;
                }
                return true;
            }
            for &next in &self.spent_on[node] {
                if self.reached[next].0 != self.searches {
                    self.reached[next] = (self.searches, node);
                    waiting.push_back(next);
                }
            }
        }
        false
    }

    /// Gathers as many pebbles as it can on two nodes. Four mean that they can move apart.
    fn gather(&mut self, [a, b]: [usize; 2]) -> usize {
        while self.free(a) < 2 && self.fetch(a, b) || self.free(b) < 2 && self.fetch(b, a) {}
        self.free(a) + self.free(b)
    }

    fn add(&mut self, ends: [usize; 2]) {
        if self.gather(ends) == 4 {
            self.spent_on[ends[0]].push(ends[1]);
        }
    }

    /// The nodes that can move while the ends of a beam stay put.
    fn mobile_against(&mut self, ends: [usize; 2]) -> Vec<bool> {
        self.gather(ends);
        let mut leading_to = vec![Vec::new(); self.spent_on.len()];
        for (node, far_ends) in self.spent_on.iter().enumerate() {
            far_ends.iter().for_each(|&end| leading_to[end].push(node));
        }
        let mut mobile: Vec<bool> =
            (0..leading_to.len()).map(|node| self.free(node) > 0 && !ends.contains(&node)).collect();
        let mut waiting: Vec<usize> = (0..mobile.len()).filter(|&node| mobile[node]).collect();
        while let Some(node) = waiting.pop() {
            let fresh = leading_to[node]
                .iter()
                .filter(|&other| !ends.contains(other) && !std::mem::replace(&mut mobile[*other], true));
            waiting.extend(fresh.collect::<Vec<_>>());
        }
        mobile
    }
}

/// The nodes of a 2D structure that can move without any beam changing its length, against its
/// fixed nodes or else against its best braced part.
pub(crate) fn unbraced_nodes(def: &StructureDef) -> Vec<usize> {
    /// The game takes quadratic time.
    const MAX_NODES: usize = 3_000;
    let count = def.written_nodes;
    if def.has_depth || count > MAX_NODES {
        return Vec::new();
    }
    let springs = def.beams.iter().filter(|beam| beam.spring > 0.0).map(|beam| beam.ends());
    let fixed: Vec<usize> = (0..count).filter(|&node| def.nodes[node].fixed).collect();
    let ground = (1..fixed.len())
        .flat_map(|index| fixed[index.saturating_sub(2)..index].iter().map(move |&earlier| (earlier, index)));
    let ground: Vec<[usize; 2]> = ground.map(|(earlier, index)| [earlier, fixed[index]]).collect();
    let bars: Vec<[usize; 2]> =
        ground.iter().copied().chain(springs).filter(|ends| ends.iter().all(|&end| end < count)).collect();
    let mut game = PebbleGame { spent_on: vec![Vec::new(); count], reached: vec![(0, 0); count], searches: 0 };
    let (mut degree, mut pieces) = (vec![0; count], DisjointSets::new(count));
    for &[a, b] in &bars {
        game.add([a, b]);
        pieces.join(a, b);
        (degree[a], degree[b]) = (degree[a] + 1, degree[b] + 1);
    }
    let busiest = bars.iter().rev().max_by_key(|ends| degree[ends[0]].min(degree[ends[1]]));
    let Some(&anchor) = ground.first().or(busiest) else { return Vec::new() };
    let mobile = game.mobile_against(anchor);
    let slides = |node: usize| def.machinery.slides.iter().any(|slide| slide.node == node);
    (0..count).filter(|&node| mobile[node] && pieces.find(node) == pieces.find(anchor[0]) && !slides(node)).collect()
}
