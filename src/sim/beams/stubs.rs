//! What is left of a cut beam at each of its ends. Stubs have no mass, and give a cut its faces, so
//! that the two sides meet where their pictures do.

use super::Structure;
use glam::{DVec2, Vec2};

/// m that a cut takes from each side.
const KERF: f64 = 0.01;
/// A stub is at most this many times as long as the beam that carries it, which it would wrench otherwise.
const MAX_LEVER_RATIO: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Stub {
    pub node: usize,
    /// The cut beam's other end.
    pub lost_node: usize,
    /// The intact beam at `node` that it turns with, and that beam's other end.
    carrier: usize,
    pub carrier_node: usize,
    /// From `node` to its tip, as a complex multiple of the carrier.
    pub offset: Vec2,
    /// m, when it was cut.
    length: f64,
}

#[derive(Clone, Default)]
pub(super) struct Stubs(pub Vec<Stub>);

impl Stubs {
    /// m.
    pub fn longest(&self) -> f64 {
        self.0.iter().map(|stub| stub.length).fold(0.0, f64::max)
    }
}

impl Structure {
    pub(super) fn stub_tip(&self, stub: &Stub) -> DVec2 {
        let root = self.nodes.position[stub.node];
        root + stub.offset.as_dvec2().rotate(self.nodes.position[stub.carrier_node] - root)
    }

    /// `None` if no beam is left to carry it.
    fn stub_to(&self, node: usize, lost_node: usize, tip: DVec2) -> Option<Stub> {
        let (root, length) = (self.nodes.position[node], self.nodes.position[node].distance(tip));
        let span = |other: usize| self.nodes.position[other] - root;
        let carriers = self.links_of(node).filter(|&(_, beam)| self.can_collide(beam));
        let (carrier_node, carrier) = carriers.max_by(|a, b| span(a.0).length().total_cmp(&span(b.0).length()))?;
        let along = span(carrier_node);
        let offset = DVec2::new(along.dot(tip - root), along.perp_dot(tip - root)) / along.length_squared();
        (offset.length() < MAX_LEVER_RATIO && length > KERF).then_some(Stub {
            node,
            lost_node,
            carrier,
            carrier_node,
            offset: offset.as_vec2(),
            length,
        })
    }

    /// For the cuts from `first_cut` on, once their beams are broken.
    pub fn add_stubs(&mut self, first_cut: usize) {
        let faces = &self.def.hull.faces;
        let was_surface = |beam: usize| {
            self.graph.is_solid[beam]
                && self.is_on_outline(beam)
                && (faces.is_empty() || faces.iter().any(|face| face.edges.contains(&beam)))
        };
        let mut added = Vec::new();
        for cut in self.damage.cuts[first_cut..].iter().filter(|cut| was_surface(cut.beam)) {
            let ([a, b], [from, to]) = (self.def.beams[cut.beam].ends(), self.segment(cut.beam));
            let at = from.lerp(to, cut.share);
            for (node, lost_node) in [(a, b), (b, a)] {
                added.extend(self.stub_to(node, lost_node, at.move_towards(self.nodes.position[node], KERF)));
            }
        }
        self.damage.stubs.0.extend(added);
        self.update_bounds();
    }

    /// Moves each stub whose carrier has broken onto another beam, or drops it.
    pub(super) fn update_stubs(&mut self) {
        let kept = |stub: &Stub| {
            if self.is_broken(stub.carrier) {
                self.stub_to(stub.node, stub.lost_node, self.stub_tip(stub))
            } else {
                Some(*stub)
            }
        };
        self.damage.stubs.0 = self.damage.stubs.0.iter().filter_map(kept).collect();
    }

    /// The pairs of stubs that are two sides of one cut triangle.
    pub(super) fn cut_faces(&self) -> Vec<[usize; 2]> {
        let stubs = &self.damage.stubs.0;
        let mut by_node: Vec<usize> = (0..stubs.len()).collect();
        by_node.sort_by_key(|&stub| stubs[stub].node);
        let at_node = |node: usize| {
            let first = by_node.partition_point(|&stub| stubs[stub].node < node);
            by_node[first..].iter().copied().take_while(move |&stub| stubs[stub].node == node)
        };
        let mut faces = Vec::new();
        for (first, stub) in stubs.iter().enumerate() {
            let of_tip = at_node(stub.node)
                .filter(|&other| self.joint_between(stub.lost_node, stubs[other].lost_node).is_some());
            let neighbours = self.links_of(stub.node).filter(|&(_, beam)| self.can_collide(beam));
            let of_base = neighbours
                .flat_map(|(node, _)| at_node(node))
                .filter(|&other| stubs[other].lost_node == stub.lost_node);
            faces.extend(of_tip.chain(of_base).filter(|&second| second > first).map(|second| [first, second]));
        }
        faces
    }
}
