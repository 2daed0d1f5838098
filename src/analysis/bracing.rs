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
/// move, and each independent beam uses one. It tests generic rigidity in the plane (Laman's condition).
struct PebbleGame {
    /// For each node, the far ends of the beams that its pebbles lie on.
    out_edges: Vec<Vec<usize>>,
    /// For each node, the number of the last search that visited it, and its parent in that search.
    visited: Vec<(u32, usize)>,
    searches: u32,
}

impl PebbleGame {
    fn free(&self, node: usize) -> usize {
        debug_assert!(self.out_edges[node].len() <= 2);
        2 - self.out_edges[node].len()
    }

    /// Moves a free pebble to `to` by breadth-first search, reversing the edges on the way. It takes none from `kept`.
    fn find_pebble(&mut self, to: usize, kept: usize) -> bool {
        self.searches += 1;
        (self.visited[to], self.visited[kept]) = ((self.searches, to), (self.searches, kept));
        let mut pending = std::collections::VecDeque::from([to]);
        while let Some(node) = pending.pop_front() {
            if node != to && self.free(node) > 0 {
                let mut at = node;
                while at != to {
                    let from = self.visited[at].1;
                    self.out_edges[from].retain(|&end| end != at);
                    self.out_edges[at].push(from);
                    at = from;
                }
                return true;
            }
            for &next in &self.out_edges[node] {
                if self.visited[next].0 != self.searches {
                    self.visited[next] = (self.searches, node);
                    pending.push_back(next);
                }
            }
        }
        false
    }

    /// Gathers as many pebbles as it can on two nodes. Four mean that they can move apart.
    fn gather(&mut self, [a, b]: [usize; 2]) -> usize {
        while self.free(a) < 2 && self.find_pebble(a, b) || self.free(b) < 2 && self.find_pebble(b, a) {}
        self.free(a) + self.free(b)
    }

    fn add(&mut self, ends: [usize; 2]) {
        if self.gather(ends) == 4 {
            self.out_edges[ends[0]].push(ends[1]);
        }
    }

    /// The nodes that can move while the ends of a beam stay put.
    fn mobile_against(&mut self, ends: [usize; 2]) -> Vec<bool> {
        self.gather(ends);
        let mut in_edges = vec![Vec::new(); self.out_edges.len()];
        for (node, far_ends) in self.out_edges.iter().enumerate() {
            far_ends.iter().for_each(|&end| in_edges[end].push(node));
        }
        let mut mobile: Vec<bool> =
            (0..in_edges.len()).map(|node| self.free(node) > 0 && !ends.contains(&node)).collect();
        let mut pending: Vec<usize> = (0..mobile.len()).filter(|&node| mobile[node]).collect();
        while let Some(node) = pending.pop() {
            let fresh = in_edges[node]
                .iter()
                .filter(|&other| !ends.contains(other) && !std::mem::replace(&mut mobile[*other], true));
            pending.extend(fresh.collect::<Vec<_>>());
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
    let springs = springs.filter(|ends| ends.iter().all(|&end| end < count));
    let mut fixed: Vec<usize> = (0..count).filter(|&node| def.nodes[node].fixed).collect();
    // Rollers hold a node as a bar to a fixed point far below would. That point is one node more.
    let (far_below, is_anchored) = (count, !fixed.is_empty());
    let rollers: Vec<[usize; 2]> =
        (0..count).filter(|&node| is_anchored && def.nodes[node].on_rollers).map(|node| [node, far_below]).collect();
    fixed.extend((!rollers.is_empty()).then_some(far_below));
    let ground = (1..fixed.len())
        .flat_map(|index| fixed[index.saturating_sub(2)..index].iter().map(move |&earlier| (earlier, index)));
    let ground: Vec<[usize; 2]> = ground.map(|(earlier, index)| [earlier, fixed[index]]).collect();
    let bars: Vec<[usize; 2]> = ground.iter().copied().chain(springs).chain(rollers).collect();
    let mut game = PebbleGame { out_edges: vec![Vec::new(); count + 1], visited: vec![(0, 0); count + 1], searches: 0 };
    let (mut degree, mut pieces) = (vec![0; count + 1], DisjointSets::new(count + 1));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::{Edit, Request, load};

    #[test]
    fn two_triangles_on_one_pin_are_braced_only_with_rollers_under_both() {
        for (on_rollers, expected) in [(true, vec![]), (false, vec![3, 4])] {
            let text = format!(
                r#"nodes: [["id" "posX" "posY"] ["pin" 0 0 {{fixed: true}}] ["a" -1 2] ["b" -3 0 {{rollers: true}}] ["c" 1 2] ["d" 3 0 {{rollers: {on_rollers}}}]]
                beams: [["id1:" "id2:"] ["pin" "a"] ["a" "b"] ["b" "pin"] ["pin" "c"] ["c" "d"] ["d" "pin"]]"#
            );
            let edits = vec![("spans.jbeam".into(), Edit::Replace(text))];
            let scene = load(&Request { edits, ..Request::new("spans.jbeam") }).scene.unwrap();
            assert_eq!(unbraced_nodes(scene.objects[0].structure().unwrap()), expected);
        }
    }
}
