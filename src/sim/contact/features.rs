//! The points and edges of structures, bodies and grounds, each with where it is heading.

use super::MARGIN;
use super::pair::{Feature, Owner};
use super::proxy::{Part, Proxies, Proxy};
use super::slots::{Anchor, Slots};
use super::{SKIN, island::Member};
use crate::defs::Friction;
use crate::geom::Rect;
use crate::sim::beams::Sides;
use crate::sim::terrain::Ground;
use glam::DVec2;

/// Where an anchor is, and where its present velocity takes it by the end of the tick.
pub(super) type Path = [DVec2; 2];

#[derive(Clone, Copy)]
pub(super) struct Forecast<'a> {
    pub slots: &'a Slots,
    /// s left of the tick.
    pub time: f64,
}

impl Forecast<'_> {
    pub fn path(&self, anchor: Anchor) -> Path {
        let (position, velocity) = self.slots.track(anchor);
        [position, position + velocity * self.time]
    }

    pub fn node_area(&self, slot: usize) -> Rect {
        let now = self.slots.place(slot);
        let then = now + self.slots.speed(slot).as_dvec2() * self.time;
        Rect { min: now.min(then), max: now.max(then) }
    }
}

/// What lies next to a point on its own outline.
#[derive(Clone, Copy)]
pub(super) enum Neighbours {
    /// Those of a node: the index of its structure in the island, and its own.
    OfNode { member: usize, node: usize },
    /// Offsets to the two next vertices.
    Offsets([DVec2; 2]),
    /// A ball, or the end of a ground, which may butt against another. It never acts at an edge's end.
    Blunt,
}

#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub anchor: Anchor,
    pub feature: Feature,
    pub path: Path,
    pub radius: f64,
    pub friction: Friction,
    pub neighbours: Neighbours,
}

impl Probe {
    pub fn area(&self) -> Rect {
        Rect::around(self.path).grown(self.radius + SKIN + MARGIN)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub ends: [Anchor; 2],
    pub feature: Feature,
    pub paths: [Path; 2],
    pub sides: Sides,
    pub friction: Friction,
}

impl Member<'_> {
    pub(super) fn probe(&self, member: usize, node: usize, forecast: Forecast) -> Probe {
        let anchor = Anchor::Node(self.first_slot + node);
        Probe {
            anchor,
            feature: Owner::Structure(self.id.0).feature(node),
            path: forecast.path(anchor),
            radius: self.structure.tissue.as_ref().map_or(0.0, |tissue| tissue.node_radius(node)),
            friction: self.structure.def.nodes[node].friction,
            neighbours: Neighbours::OfNode { member, node },
        }
    }

    pub(super) fn edge(&self, beam: usize, sides: Sides, forecast: Forecast) -> Edge {
        let def = &self.structure.def;
        let [a, b] = def.edge_ends(beam);
        let ends = [a, b].map(|node| Anchor::Node(self.first_slot + node));
        Edge {
            ends,
            feature: Owner::Structure(self.id.0).feature(beam),
            paths: ends.map(|end| forecast.path(end)),
            sides,
            friction: def.nodes[a].friction.mean(def.nodes[b].friction),
        }
    }
}

impl Proxies {
    /// A part's vertices, or a ball's centre.
    pub fn probes(&self, proxy: &Proxy, part: usize, forecast: Forecast, mut found: impl FnMut(Probe)) {
        let mut probe = |index: usize, arm: DVec2, radius: f64, neighbours: Neighbours| {
            let anchor = proxy.anchor(arm);
            let feature = proxy.owner().feature((part - proxy.parts.start) << 12 | index);
            found(Probe { anchor, feature, path: forecast.path(anchor), radius, friction: proxy.friction, neighbours });
        };
        match &self.parts[part] {
            Part::Ball { center, radius } => probe(0, *center, *radius, Neighbours::Blunt),
            Part::Polygon(range) => {
                let corners = &self.corners[range.clone()];
                for (index, &corner) in corners.iter().enumerate() {
                    let next_to =
                        [index + 1, index + corners.len() - 1].map(|other| corners[other % corners.len()] - corner);
                    probe(index, corner, 0.0, Neighbours::Offsets(next_to));
                }
            }
        }
    }
}

/// The edges of a convex part, given its vertices.
pub(super) fn edges_between(vertices: &[Probe]) -> impl Iterator<Item = Edge> {
    vertices.iter().zip(vertices.iter().cycle().skip(1)).map(|(from, to)| Edge {
        ends: [from.anchor, to.anchor],
        feature: from.feature,
        paths: [from.path, to.path],
        sides: Sides::LEFT,
        friction: from.friction,
    })
}

pub(super) fn ground_edge(ground: &Ground, owner: Owner, index: usize) -> Edge {
    let ends = ground.edge(index);
    Edge {
        ends: ends.map(Anchor::Fixed),
        feature: owner.feature(index),
        paths: ends.map(|end| [end; 2]),
        sides: Sides::LEFT,
        friction: ground.friction,
    }
}

/// `None` unless the vertex sticks out.
pub(super) fn ground_peak(ground: &Ground, owner: Owner, vertex: usize) -> Option<Probe> {
    let at = ground.outline[vertex];
    (ground.turn_at(vertex) < 0.0).then(|| Probe {
        anchor: Anchor::Fixed(at),
        feature: owner.feature(vertex),
        path: [at; 2],
        radius: 0.0,
        friction: ground.friction,
        neighbours: if ground.is_end(vertex) {
            Neighbours::Blunt
        } else {
            Neighbours::Offsets([ground.outline[vertex - 1] - at, ground.outline[vertex + 1] - at])
        },
    })
}
