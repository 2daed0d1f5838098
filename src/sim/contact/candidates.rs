//! Finds the pairs that could touch in what is left of the tick.
//!
//! It assumes that everything keeps its velocity, give or take [`MARGIN`]. That keeps the list
//! short; the island asks again as soon as anything strays further.

use super::features::{Edge, Forecast, Neighbours, Probe, edges_between, ground_edge, ground_peak};
use super::island::{Member, Surroundings};
use super::pair::{FORGIVEN, Face, Key, Memory, Owner, Pair, Toll};
use super::proxy::{Proxies, Proxy};
use super::slots::Anchor;
use super::tangle::{Segment, around_crossings, drop_barbs, way_out};
use super::{MARGIN, SKIN};
use crate::defs::StructureDef;
use crate::geom::{Rect, SweepList, distance_to_segment};
use crate::sim::filter::Filter;
use crate::sim::terrain::Ground;
use glam::DVec2;

/// m of overhang. A point meets a corner just past an edge's end, so that nothing slips through it.
const SEALED: f32 = SKIN as f32 / 2.0;
/// A point that would only snag on a corner ignores this much of the edge's end.
const TRIMMED: f32 = -3.0 * SKIN as f32;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Touches at no distance, as in BeamNG.
    Ground,
    /// Kept a skin apart.
    Spaced,
    /// Within one structure, whose parts may be built closer than a skin.
    Own,
}

/// Buffers that last from one search to the next.
#[derive(Default)]
pub(super) struct Search {
    /// Around each node's path, by slot, and around each member.
    node_areas: Vec<Rect>,
    areas: Vec<Rect>,
    members: SweepList,
    probes: Vec<Probe>,
    sweep: SweepList,
    outline: Vec<Segment>,
    known: Vec<Key>,
}

struct Finder<'a, 'm> {
    members: &'a [Member<'m>],
    surroundings: &'a Surroundings<'a>,
    forecast: Forecast<'a>,
    node_areas: &'a [Rect],
    known: &'a [Key],
    pairs: &'a mut Vec<Pair>,
}

impl Search {
    /// Adds to `pairs`; those already there stay where they are.
    pub fn run(
        &mut self,
        members: &mut [Member],
        proxies: &Proxies,
        surroundings: &Surroundings,
        forecast: Forecast,
        pairs: &mut Vec<Pair>,
    ) {
        self.known.clear();
        self.known.extend(pairs.iter().map(|pair| pair.key));
        self.known.sort_unstable();
        let node_count = members.last().map_or(0, |last| last.slots().end);
        self.node_areas.clear();
        self.node_areas.extend((0..node_count).map(|slot| forecast.node_area(slot)));
        let area_of = |member: &Member| {
            let around = self.node_areas[member.slots()].iter().copied().fold(Rect::EMPTY, Rect::union);
            around.grown(SKIN + MARGIN + member.structure.padding())
        };
        self.areas.clear();
        self.areas.extend(members.iter().map(area_of));
        self.members.refill(self.areas.iter().copied().enumerate());
        let crowded = members.len() > 1 || !proxies.list.is_empty();
        for (member, &area) in members.iter_mut().zip(&self.areas) {
            if crowded
                || member.structure.collides_with_itself
                || surroundings.grounds.iter().any(|ground| ground.edges_under(area).len() > 1)
            {
                member.structure.renew_surface();
            }
        }

        let members = &*members;
        let mut finder =
            Finder { members, surroundings, forecast, node_areas: &self.node_areas, known: &self.known, pairs };
        let mut buffers = Buffers { probes: &mut self.probes, sweep: &mut self.sweep, outline: &mut self.outline };
        for (member, &area) in self.areas.iter().enumerate() {
            let meets = |other: Filter| surroundings.rigid.exclusions.allow(members[member].filter(), other);
            let grounds = surroundings.grounds.iter().enumerate();
            for (index, ground) in grounds.filter(|(_, ground)| ground.reaches(area) && meets(Filter::GROUND)) {
                let first = finder.pairs.len();
                finder.with_ground(member, area, ground, Owner::Ground(index), &mut buffers);
                // Only ground that rises and falls again can be run through.
                let edges = Some(ground.edges_under(area)).filter(|edges| edges.len() > 1).unwrap_or_default();
                finder.untangle(first, member, None, edges.map(|edge| (ground.edge(edge), None)), buffers.outline);
            }
            if meets(members[member].filter()) {
                finder.nodes_on_beams(member, member, area, &mut buffers);
            }
            for other in
                self.members.overlapping(area).filter(|&other| other > member && meets(members[other].filter()))
            {
                let first = finder.pairs.len();
                finder.nodes_on_beams(member, other, self.areas[other], &mut buffers);
                finder.nodes_on_beams(other, member, area, &mut buffers);
                if members[member].structure.tissue.is_some() || members[other].structure.tissue.is_some() {
                    finder.dig_out(first, [member, other], area, buffers.outline);
                    continue;
                }
                let other = &members[other];
                finder.untangle(first, member, Some(other), other.outline_in(area, forecast.slots), buffers.outline);
            }
        }
        for proxy in &proxies.list {
            let area = finder.area_of(proxy);
            let meets = |&member: &usize| surroundings.rigid.may_touch(proxy.handle, members[member].filter());
            for member in self.members.overlapping(area).filter(meets) {
                for part in proxy.parts.clone() {
                    buffers.probes.clear();
                    proxies.probes(proxy, part, forecast, |probe| buffers.probes.push(probe));
                    let (first, corners) = (finder.pairs.len(), buffers.probes.len());
                    finder.with_part(member, &mut buffers);
                    let outline =
                        edges_between(&buffers.probes[..corners]).map(|edge| (edge.paths.map(|path| path[0]), None));
                    finder.untangle(first, member, None, outline, buffers.outline);
                }
            }
        }
    }
}

struct Buffers<'a> {
    probes: &'a mut Vec<Probe>,
    sweep: &'a mut SweepList,
    outline: &'a mut Vec<Segment>,
}

impl Finder<'_, '_> {
    /// For the pairs from `first` on, which are between `member` and the owner of `outline`.
    fn untangle(
        &mut self,
        first: usize,
        member: usize,
        other: Option<&Member>,
        outline: impl Iterator<Item = Segment>,
        buffer: &mut Vec<Segment>,
    ) {
        buffer.clear();
        buffer.extend(outline.take_while(|_| self.pairs.len() > first));
        if !buffer.is_empty() {
            drop_barbs(self.pairs, first, self.forecast.slots, &self.members[member], other, buffer);
        }
    }

    /// A soft body would seep through the gap that `untangle` opens. So where its outline crosses
    /// another, each node that is inside is held against the nearest edge instead, and pushed out.
    fn dig_out(&mut self, first: usize, both: [usize; 2], area: Rect, buffer: &mut Vec<Segment>) {
        let (members, forecast) = (self.members, self.forecast);
        buffer.clear();
        buffer.extend(members[both[1]].outline_in(area, forecast.slots));
        let Some(overlap) = around_crossings(&members[both[0]], buffer, forecast.slots) else { return };
        for [guest, host] in [both, [both[1], both[0]]] {
            let edges: Vec<Edge> = members[host]
                .structure
                .surface()
                .map(|(beam, sides)| members[host].edge(beam, sides, forecast))
                .collect();
            for (_, probe) in self.colliding_nodes(guest, overlap).collect::<Vec<_>>() {
                if let Some(edge) = way_out(probe.path[0], &edges) {
                    self.pairs
                        .extract_if(first.., |pair| pair.key.0 == probe.feature && pair.key.1.is_of(edge.feature))
                        .for_each(drop);
                    let face = Face::Edge {
                        ends: edge.ends,
                        sides: edge.sides,
                        overhang: [[edge.paths[0][0].distance(edge.paths[1][0]) as f32 / 2.0; 2]; 2],
                    };
                    self.add(&probe, edge, face, Kind::Spaced, true);
                }
            }
        }
    }

    fn area_of(&self, proxy: &Proxy) -> Rect {
        let slots = self.forecast.slots;
        let [now, then] = self.forecast.path(Anchor::Node(proxy.slot)).map(|center| center - slots.start[proxy.slot]);
        let turn = f64::from(slots.shift(proxy.slot + 1).x.abs())
            + f64::from(slots.speed(proxy.slot + 1).x.abs()) * self.forecast.time;
        Rect { min: proxy.bounds.min + now.min(then), max: proxy.bounds.max + now.max(then) }
            .grown(turn.min(2.0) * proxy.radius + MARGIN)
    }

    fn colliding_nodes(&self, member: usize, area: Rect) -> impl Iterator<Item = (usize, Probe)> {
        let owner = &self.members[member];
        let area = area.grown(SKIN + MARGIN + owner.structure.padding());
        let near = self.node_areas[owner.slots()].iter().enumerate().filter(move |(_, own)| own.overlaps(&area));
        let nodes = near.map(|(node, _)| node).filter(|&node| owner.structure.node_collides(node));
        nodes.map(move |node| (node, owner.probe(member, node, self.forecast)))
    }

    fn with_ground(&mut self, member: usize, area: Rect, ground: &Ground, owner: Owner, buffers: &mut Buffers) {
        let def = &self.members[member].structure.def;
        let edges = ground.edges_under(area);
        let top = ground.outline[edges.start..=edges.end].iter().map(|point| point.y).fold(f64::NEG_INFINITY, f64::max);
        let low_nodes = self.colliding_nodes(member, Rect { min: area.min, max: area.max.with_y(top) });
        buffers.probes.clear();
        buffers.probes.extend(low_nodes.filter(|&(node, _)| def.nodes[node].terrain_collision).map(|(_, probe)| probe));
        for probe in &*buffers.probes {
            let way_out = ground.way_out(probe.path[0], FORGIVEN);
            for index in ground.edges_under(probe.area()).filter(|&index| Some(index) != way_out).chain(way_out) {
                let (edge, buried) = (ground_edge(ground, owner, index), Some(index) == way_out);
                if buried || may_touch(probe, &edge) {
                    let face = Face::Edge {
                        ends: edge.ends,
                        sides: edge.sides,
                        overhang: [ground_overhang(ground, index); 2],
                    };
                    self.add(probe, &edge, face, Kind::Ground, buried);
                }
            }
        }
        buffers.probes.clear();
        let peaks = (edges.start + 1..edges.end).filter_map(|vertex| ground_peak(ground, owner, vertex));
        buffers.probes.extend(peaks.filter(|peak| area.contains(peak.path[0])));
        self.on_surface(member, buffers, |finder, probe, beam, edge| {
            if def.edge_ends(beam).iter().all(|&node| def.nodes[node].terrain_collision) {
                finder.add_on_edge(probe, edge, Kind::Ground);
            }
        });
    }

    /// Calls `found` for each of the buffered probes that may touch a surface beam of the member.
    fn on_surface(
        &mut self,
        member: usize,
        buffers: &mut Buffers,
        mut found: impl FnMut(&mut Self, &Probe, usize, &Edge),
    ) {
        buffers.sweep.refill(buffers.probes.iter().map(Probe::area).enumerate());
        if buffers.sweep.is_empty() {
            return;
        }
        let owner = &self.members[member];
        let reach = buffers.probes.iter().map(Probe::area).fold(Rect::EMPTY, Rect::union);
        let meets_backstops = !matches!(buffers.probes[0].anchor, Anchor::Node(_));
        for (beam, sides) in
            owner.structure.surface().chain(owner.structure.backstops().take_while(|_| meets_backstops))
        {
            let [from, to] = owner.structure.def.edge_ends(beam).map(|node| self.node_areas[owner.first_slot + node]);
            let area = from.union(to).grown(MARGIN);
            if !area.overlaps(&reach) {
                continue;
            }
            let edge = owner.edge(beam, sides, self.forecast);
            for probe in buffers.sweep.overlapping(area).map(|index| &buffers.probes[index]) {
                let is_end = edge
                    .ends
                    .iter()
                    .any(|end| matches!((end, probe.anchor), (&Anchor::Node(a), Anchor::Node(b)) if a == b));
                if !is_end && may_touch(probe, &edge) {
                    found(self, probe, beam, &edge);
                }
            }
        }
    }

    fn nodes_on_beams(&mut self, member: usize, other: usize, other_area: Rect, buffers: &mut Buffers) {
        let structure = &*self.members[member].structure;
        let own = member == other;
        if own && !structure.collides_with_itself {
            return;
        }
        buffers.probes.clear();
        let nodes = self
            .colliding_nodes(member, other_area)
            .filter(|&(node, _)| !own || structure.def.nodes[node].self_collision);
        buffers.probes.extend(nodes.map(|(_, probe)| probe));
        self.on_surface(other, buffers, |finder, probe, beam, edge| match probe.neighbours {
            Neighbours::OfNode { node, .. } if own => {
                let is_apart = structure.piece_of[node] != structure.piece_of[structure.def.edge_ends(beam)[0]];
                if (is_apart || !structure.def.is_3d_vehicle()) && can_meet_own_beam(&structure.def, node, beam) {
                    finder.add_on_edge(probe, edge, Kind::Own);
                }
            }
            _ => finder.add_on_edge(probe, edge, Kind::Spaced),
        });
    }

    /// A structure against the convex part whose probes are in the buffer.
    fn with_part(&mut self, member: usize, buffers: &mut Buffers) {
        self.on_surface(member, buffers, |finder, probe, _, edge| finder.add_on_edge(probe, edge, Kind::Spaced));
        let vertex_count = buffers.probes.len();
        let area = buffers.probes.iter().map(Probe::area).fold(Rect::EMPTY, Rect::union);
        buffers.probes.extend(self.colliding_nodes(member, area).map(|(_, probe)| probe));
        let (vertices, nodes) = buffers.probes.split_at(vertex_count);
        for node in nodes {
            if let [ball] = vertices {
                let as_edge = edges_between(vertices).next().expect("a ball has one probe");
                self.add(node, &as_edge, Face::Round { center: ball.anchor, radius: ball.radius }, Kind::Spaced, false);
                continue;
            }
            let height = |edge: &Edge| {
                (edge.paths[1][0] - edge.paths[0][0]).normalize_or_zero().perp_dot(node.path[0] - edge.paths[0][0])
            };
            let way_out = edges_between(vertices)
                .max_by(|a, b| height(a).total_cmp(&height(b)))
                .filter(|edge| height(edge) < -FORGIVEN);
            if let Some(edge) = way_out {
                self.add(
                    node,
                    &edge,
                    Face::Edge { ends: edge.ends, sides: edge.sides, overhang: [[SEALED; 2]; 2] },
                    Kind::Spaced,
                    true,
                );
            } else {
                edges_between(vertices)
                    .filter(|edge| may_touch(node, edge))
                    .for_each(|edge| self.add_on_edge(node, &edge, Kind::Spaced));
            }
        }
    }

    fn add_on_edge(&mut self, probe: &Probe, edge: &Edge, kind: Kind) {
        let left = (edge.paths[1][0] - edge.paths[0][0]).normalize_or_zero().perp();
        let overhang =
            [(edge.sides.left, left), (edge.sides.right, -left)].map(|(solid, normal)| match probe.neighbours {
                _ if probe.radius > 0.0 => [0.0; 2],
                _ if solid && self.leads(probe, normal) => [SEALED; 2],
                _ => [TRIMMED; 2],
            });
        self.add(probe, edge, Face::Edge { ends: edge.ends, sides: edge.sides, overhang }, kind, false);
    }

    /// Whether the point is the part of its outline that would meet a face with this normal first.
    ///
    /// Where two corners meet, only such points may act. The others would lock flush sides together.
    fn leads(&self, probe: &Probe, normal: DVec2) -> bool {
        /// Sine of the angle by which a neighbour may be ahead.
        const LEAN: f64 = 0.5;
        let is_ahead = |offset: DVec2| {
            let ahead = -offset.dot(normal);
            ahead > 0.0 && ahead * ahead > LEAN * LEAN * offset.length_squared()
        };
        match probe.neighbours {
            Neighbours::OfNode { member, node } => {
                let structure = &self.members[member].structure;
                !structure
                    .solid_neighbours(node)
                    .any(|other| is_ahead(structure.position[other] - structure.position[node]))
            }
            Neighbours::Offsets(offsets) => !offsets.into_iter().any(is_ahead),
            Neighbours::Blunt => false,
        }
    }

    /// A `buried` point is held from the start, however deep it is.
    fn add(&mut self, probe: &Probe, edge: &Edge, face: Face, kind: Kind, buried: bool) {
        let key = (probe.feature, edge.feature);
        if self.known.binary_search(&key).is_err() {
            let memory = self.surroundings.memories.recall(key);
            self.pairs.push(Pair {
                key,
                point: probe.anchor,
                radius: probe.radius,
                face,
                clearance: if kind == Kind::Ground { 0.0 } else { SKIN },
                friction: probe.friction.against(edge.friction),
                separates: kind != Kind::Own,
                memory: Memory {
                    side: if buried { if edge.sides.left { 1 } else { -1 } } else { memory.side },
                    ..memory
                },
                active: false,
                toll: Toll::default(),
            });
        }
    }
}

fn may_touch(probe: &Probe, edge: &Edge) -> bool {
    let reach = probe.radius + SKIN + 2.0 * MARGIN;
    let [now, then] = [0, 1].map(|when| {
        let (from, to) = (edge.paths[0][when], edge.paths[1][when]);
        let (length, offset) = (from.distance(to), probe.path[when] - from);
        let along = (to - from).dot(offset) / length;
        // Each is how far the point is outside the edge: to its left, to its right, before and after.
        let left = (to - from).perp_dot(offset) / length;
        [left, -left, -along, along - length]
    });
    (0..4).all(|way| now[way].min(then[way]) < reach)
}

fn ground_overhang(ground: &Ground, index: usize) -> [f32; 2] {
    let is_wall = index == 0 || index + 2 == ground.outline.len();
    [index, index + 1].map(|vertex| match ground.turn_at(vertex) {
        // In a hollow, a node that is slightly buried in one edge must still meet the next.
        turn if turn > 0.0 => 0.02,
        // Two grounds may butt together, and a node must slide from one to the other.
        _ if is_wall => -FORGIVEN as f32,
        _ => 1e-4,
    })
}

/// False for a node that was built on the beam, or at another depth than it.
fn can_meet_own_beam(def: &StructureDef, node: usize, beam: usize) -> bool {
    /// m.
    const SAME_DEPTH: f64 = 0.05;
    let (point, [a, b]) = (def.nodes[node].position, def.edge_ends(beam).map(|end| def.nodes[end].position));
    // Where a soft body's outline wrinkles, contact between close neighbours would tie it in a knot.
    let on_rim = def.tissue.as_ref().filter(|tissue| {
        def.edge_ends(beam).into_iter().chain([node]).all(|each| tissue.regions[each].touches_outline)
    });
    let least = on_rim.map_or(SKIN / 2.0, |tissue| 1.5 * tissue.interval);
    (a.z.min(b.z) - SAME_DEPTH..a.z.max(b.z) + SAME_DEPTH).contains(&point.z)
        && distance_to_segment(point.truncate(), [a.truncate(), b.truncate()]) > least
}
