//! Lets things that have passed into each other come apart again.
//!
//! In a violent crash a node can end up behind what it hit, with its beams running through it. It
//! would then catch like a barb. So wherever two outlines cross, the contacts nearby that would
//! hold the two together are dropped. A true hook crosses nothing, and holds.

use super::features::Edge;
use super::island::Member;
use super::pair::{FORGIVEN, Face, Pair};
use super::slots::{Anchor, Slots};
use crate::defs::Friction;
use crate::geom::{Rect, distance_to_segment, segments_cross};
use glam::DVec2;

/// m from a crossing within which contacts are judged.
const NEARBY: f64 = 0.8;
/// Cosines between a contact's push and the way apart. Under the first it is a barb against a body
/// or terrain, and under the second against a structure, where crossed slivers lock like scissors.
/// Up to the third it could still wedge, so it loses its friction.
const AGAINST: (f64, f64, f64) = (-0.2, 0.1, 0.6);

/// An edge of an outline, with a node of its piece if it is a structure's.
pub(super) type Segment = ([DVec2; 2], Option<usize>);

impl Member<'_> {
    pub(super) fn outline_in(&self, area: Rect, slots: &Slots) -> impl Iterator<Item = Segment> {
        let segments = self.structure.surface().map(|(beam, _)| {
            let ends = self.structure.def.edge_ends(beam);
            (ends.map(|node| slots.place(self.first_slot + node)), Some(ends[0]))
        });
        segments.filter(move |(ends, _)| Rect::around(*ends).overlaps(&area))
    }

    /// From a point toward the middle of the piece that a node is in.
    fn inward(&self, node: Option<usize>, from: DVec2) -> DVec2 {
        node.map_or(DVec2::ZERO, |node| {
            (self.structure.bulk(self.structure.piece_with(node)).center - from).normalize_or_zero()
        })
    }
}

/// Where two segments cross by more than a contact may overlap.
fn crossing(a: [DVec2; 2], b: [DVec2; 2]) -> Option<DVec2> {
    let stands_clear = |line: [DVec2; 2], ends: [DVec2; 2]| {
        ends.iter().all(|&end| (line[1] - line[0]).normalize().perp_dot(end - line[0]).abs() > FORGIVEN)
    };
    if Rect::around(a).overlaps(&Rect::around(b)) {
        segments_cross(a, b).filter(|_| stands_clear(a, b) && stands_clear(b, a))
    } else {
        None
    }
}

/// An area that holds whatever has passed between a member's outline and another, if they cross.
pub(super) fn around_crossings(member: &Member, outline: &[Segment], slots: &Slots) -> Option<Rect> {
    let own = member.outline_in(Rect::around(outline.iter().flat_map(|(ends, _)| *ends)), slots);
    let crossing_ends = own.flat_map(|(ends, _)| {
        let crosses = move |(other, _): &&Segment| {
            Rect::around(ends).overlaps(&Rect::around(*other)) && segments_cross(ends, *other).is_some()
        };
        outline.iter().filter(crosses).flat_map(move |(other, _)| ends.into_iter().chain(*other))
    });
    Some(Rect::around(crossing_ends))
        .filter(|area| !area.is_empty())
        .map(|area| area.grown(area.size().max_element() / 2.0))
}

/// The nearest edge of an outline, if the point is inside it.
pub(super) fn way_out(point: DVec2, edges: &[Edge]) -> Option<&Edge> {
    let ends = |edge: &Edge| edge.paths.map(|path| path[0]);
    let left = |edge: &Edge| (ends(edge)[1] - ends(edge)[0]).normalize_or_zero().perp_dot(point - ends(edge)[0]);
    // At a corner two edges are equally near, and the one that faces the point more squarely decides.
    let rank = |edge: &Edge| distance_to_segment(point, ends(edge)) - 1e-3 * left(edge).abs();
    let nearest = edges.iter().map(|edge| (rank(edge), edge)).min_by(|a, b| a.0.total_cmp(&b.0))?.1;
    let is_outside = if left(nearest) > 0.0 { nearest.sides.left } else { nearest.sides.right };
    (!is_outside).then_some(nearest)
}

/// Drops the barbs among `pairs[first..]`, which are all between `member` and one other thing.
/// `other` is that thing if it is a structure, and `outline` is its outline nearby.
pub(super) fn drop_barbs(
    pairs: &mut Vec<Pair>,
    first: usize,
    slots: &Slots,
    member: &Member,
    other: Option<&Member>,
    outline: &[Segment],
) {
    let area = Rect::around(outline.iter().flat_map(|(ends, _)| *ends));
    for (ends, node) in member.outline_in(area, slots) {
        for &(other_ends, other_node) in outline {
            let Some(at) = crossing(ends, other_ends) else { continue };
            let apart = (member.inward(node, at) - other.map_or(DVec2::ZERO, |other| other.inward(other_node, at)))
                .normalize_or_zero();
            let is_barb = |pair: &mut Pair| {
                let Face::Edge { ends, sides, .. } = pair.face else { return false };
                let (point, [from, to]) = (slots.track(pair.point).0, ends.map(|end| slots.track(end).0));
                let left = (to - from).normalize_or_zero().perp();
                let normal = if sides.left && (!sides.right || left.dot(point - from) >= 0.0) { left } else { -left };
                let is_members_point = matches!(pair.point, Anchor::Node(slot) if member.slots().contains(&slot));
                let helps = apart.dot(if is_members_point { normal } else { -normal });
                if point.distance(at) > NEARBY {
                    return false;
                }
                if other.is_some() && helps < AGAINST.2 {
                    pair.friction = Friction::uniform(0.0);
                }
                helps < if other.is_some() { AGAINST.1 } else { AGAINST.0 }
            };
            pairs.extract_if(first.., is_barb).for_each(drop);
        }
    }
}
