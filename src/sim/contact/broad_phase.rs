//! Finds the pairs that could touch in what is left of the tick.
//!
//! It assumes that every vertex keeps its velocity, give or take [`MARGIN`]. That keeps the list
//! short. When a vertex strays further, its shell gets a new forecast and is searched again.

use super::aabb::{Aabb, Boxed, for_each_overlap};
use super::collider::{Collider, PieceId, Relation};
use super::intersection::{Intersection, Nearby};
use super::pair::Pair;
use super::separation::{Overlap, Separation};
use super::slots::Slots;
use super::warm_start::{ContactKey, WarmStart, WarmStartCache};
use super::{MARGIN, SKIN};
use crate::defs::TICK;
use crate::sim::collision_mesh::{MeshEdge, MeshPoint};
use crate::sim::filter::Exclusions;
use crate::sim::terrain::Ground;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

/// The straight path that each vertex is expected to take.
#[derive(Default)]
struct Forecast {
    /// What the boxes are measured from.
    origin: DVec2,
    /// By slot: the displacement at the start of the tick in x and y, and the velocity in z and w.
    lines: Vec<Vec4>,
    /// Around what is left of each path, by slot, with the margin.
    boxes: Vec<Aabb>,
    /// The slots that have a path, and the range of them that each collider has.
    slots: Vec<u32>,
    ranges: Vec<std::ops::Range<usize>>,
    /// Around each collider.
    bounds: Vec<Aabb>,
}

/// Buffers that last from one search to the next.
#[derive(Default)]
pub(super) struct BroadPhase {
    forecast: Forecast,
    /// For each collider, whether its forecast has failed.
    stale: Vec<bool>,
    is_first_search: bool,
    shells: [Vec<Boxed>; 2],
    shell_pairs: Vec<[usize; 2]>,
    nearby: [Nearby; 2],
    overlaps: Vec<Overlap>,
    separation: Separation,
    /// What the latest search has added: two colliders, the side whose points they are, and a range of the pairs.
    added: Vec<([usize; 2], usize, std::ops::Range<usize>)>,
    known: KnownPairs,
}

/// A linked list of pairs for each point, so that none is added twice.
#[derive(Default)]
struct KnownPairs {
    /// Indices plus 1, or 0 at a list's end: by slot, and by pair.
    first: Vec<u32>,
    next: Vec<u32>,
}

impl KnownPairs {
    /// Takes in the pairs that have been added since the last call.
    fn update(&mut self, pairs: &[Pair]) {
        for (index, pair) in pairs.iter().enumerate().skip(self.next.len()) {
            let first = self.first.get_mut(pair.point as usize);
            self.next.push(first.map_or(0, |first| std::mem::replace(first, index as u32 + 1)));
        }
    }

    fn find(&self, pairs: &[Pair], point: usize, ends: [usize; 2]) -> Option<usize> {
        let link = |link: u32| (link as usize).checked_sub(1);
        let mut indices = std::iter::successors(link(*self.first.get(point)?), |&index| link(self.next[index]));
        indices.find(|&index| pairs[index].ends.map(|end| end as usize) == ends)
    }
}

/// What a search reads.
pub(super) struct Query<'a, Colliders> {
    /// Gives a collider by its index.
    pub collider: Colliders,
    pub exclusions: &'a Exclusions,
    pub grounds: &'a [Ground],
    pub cache: &'a WarmStartCache,
    /// s since the tick began.
    pub elapsed: f32,
}

impl Forecast {
    fn renew(&mut self, index: usize, collider: &Collider, slots: &Slots, elapsed: f32) {
        let (mut bounds, mut radius) = (Aabb::EMPTY, 0.0_f32);
        for point in &collider.mesh.points[collider.points()] {
            let slot = collider.slot(point.vertex);
            let state = slots.state(slot);
            let now = (slots.start[slot] - self.origin).as_vec2() + state.xy();
            let intercept = state.xy() - state.zw() * elapsed;
            self.lines[slot] = Vec4::new(intercept.x, intercept.y, state.z, state.w);
            let path = Aabb::at(now).union(Aabb::at(now + state.zw() * (TICK as f32 - elapsed)));
            self.boxes[slot] = path.grown(if collider.ground.is_some() { 0.0 } else { MARGIN + SKIN / 2.0 });
            (bounds, radius) = (bounds.union(self.boxes[slot]), radius.max(point.radius));
        }
        self.bounds[index] = if collider.ground.is_some() { bounds.extended_down() } else { bounds.grown(radius) };
    }

    /// Lists the points and the edges of a collider that reach into another's bounds.
    fn gather(&self, collider: &Collider, bounds: Aabb, nearby: &mut Nearby) {
        nearby.points.clear();
        nearby.edges.clear();
        for index in collider.points() {
            let point = &collider.mesh.points[index];
            let path = self.boxes[collider.slot(point.vertex)].grown(point.radius);
            if path.overlaps(bounds) {
                nearby.points.push((path, index as u32));
            }
        }
        for (index, edge) in collider.shell.edges.clone().zip(collider.edges()) {
            let [from, to] = collider.ends(edge);
            let swept = self.boxes[from].union(self.boxes[to]).grown(edge.radius);
            if swept.overlaps(bounds) {
                nearby.edges.push((swept, index as u32));
            }
        }
    }

    /// Whether a point's path comes within reach of an edge's, from `elapsed` s on.
    fn may_touch(&self, slot: usize, ends: [usize; 2], reach: f32, slots: &Slots, elapsed: f32) -> bool {
        let (point, far) = (self.lines[slot] - self.lines[ends[0]], self.lines[ends[1]] - self.lines[ends[0]]);
        let (offset, span) =
            (slots.start_offset(ends[0], slot) + point.xy(), slots.start_offset(ends[0], ends[1]) + far.xy());
        // How far the point is outside the edge: to its left, to its right, before it and after it.
        let [now, then] = [elapsed, TICK as f32].map(|time| {
            let (offset, span) = (offset + point.zw() * time, span + far.zw() * time);
            let (direction, length) = span.normalize_and_length();
            let (along, left) = (direction.dot(offset), direction.perp_dot(offset));
            Vec4::new(left, -left, -along, along - length)
        });
        now.min(then).max_element() < reach
    }
}

impl BroadPhase {
    /// Call once the slots of every collider are there.
    pub fn begin_tick<'a>(&mut self, colliders: impl Iterator<Item = Collider<'a>>, slots: &Slots) {
        let forecast = &mut self.forecast;
        forecast.origin = slots.start.first().copied().unwrap_or_default();
        forecast.lines.resize(slots.len(), Vec4::ZERO);
        forecast.boxes.resize(slots.len(), Aabb::EMPTY);
        forecast.slots.clear();
        forecast.ranges.clear();
        for collider in colliders {
            let first = forecast.slots.len();
            if collider.ground.is_none() {
                let points = &collider.mesh.points[collider.points()];
                forecast.slots.extend(points.iter().map(|point| collider.slot(point.vertex) as u32));
            }
            forecast.ranges.push(first..forecast.slots.len());
        }
        forecast.bounds.resize(forecast.ranges.len(), Aabb::EMPTY);
        self.stale.clear();
        self.stale.resize(forecast.ranges.len(), true);
        self.is_first_search = true;
        self.separation = Separation::default();
        self.known.next.clear();
        self.known.first.clear();
        self.known.first.resize(slots.len(), 0);
    }

    /// What the cache has to keep of the pieces that are being pushed apart.
    pub fn separations(&self) -> impl Iterator<Item = (ContactKey, WarmStart)> {
        self.separation.cache_entries()
    }

    /// Whether a substep of `h` s would take any vertex further than [`MARGIN`] from its path.
    pub fn needs_search(&mut self, slots: &Slots, elapsed: f32, h: f32) -> bool {
        if self.is_first_search {
            return !self.stale.is_empty();
        }
        let forecast = &self.forecast;
        let strays = |&slot: &u32| {
            let (state, line) = (slots.state(slot as usize), forecast.lines[slot as usize]);
            let error = state - line + state.zwzw() * h - line.zwzw() * (elapsed + h);
            error.xy().length_squared() > MARGIN * MARGIN
        };
        for (stale, range) in self.stale.iter_mut().zip(&forecast.ranges) {
            *stale = forecast.slots[range.clone()].iter().any(strays);
        }
        self.stale.contains(&true)
    }

    /// Adds to `pairs`; those already there stay where they are.
    pub fn search<'a>(
        &mut self,
        query: &Query<impl Fn(usize) -> Collider<'a>>,
        slots: &mut Slots,
        pairs: &mut Vec<Pair>,
    ) {
        for index in (0..self.stale.len()).filter(|&index| self.stale[index]) {
            self.forecast.renew(index, &(query.collider)(index), slots, query.elapsed);
        }
        self.find_shell_pairs();
        self.known.update(pairs);
        self.added.clear();
        for order in 0..self.shell_pairs.len() {
            let indices = self.shell_pairs[order];
            let colliders = indices.map(&query.collider);
            if let Some(relation) = colliders[0].relation_to(&colliders[1], query.exclusions) {
                self.search_between(indices, &colliders, relation, query, slots, pairs);
            }
        }
        let mut exits = Vec::new();
        if std::mem::take(&mut self.is_first_search) {
            let load_on = |pieces: [PieceId; 2]| {
                let mut load = Vec2::ZERO;
                for (indices, side, range) in &self.added {
                    let [own, other] = [*side, 1 - side].map(|side| (query.collider)(indices[side]).piece());
                    if [own, other] == pieces || [other, own] == pieces {
                        let force = |pair: &Pair| pair.start_normal() * pair.warm_start.sustained_force();
                        load += pairs[range.clone()].iter().map(force).sum::<Vec2>()
                            * if own == pieces[0] { 1.0 } else { -1.0 };
                    }
                }
                load
            };
            exits =
                self.separation.resolve(&self.overlaps, &query.collider, load_on, query.grounds, query.cache, slots);
            self.overlaps.clear();
        }
        if !self.separation.is_empty() {
            for (indices, side, range) in self.added.drain(..) {
                self.separation.release_barbs(indices, &indices.map(&query.collider), side, &mut pairs[range]);
            }
        }
        if !exits.is_empty() {
            self.known.update(pairs);
        }
        for mut exit in exits {
            exit.warm_start = WarmStart { side: exit.warm_start.side, ..query.cache.get(exit.key) };
            match self.known.find(pairs, exit.point as usize, exit.ends.map(|end| end as usize)) {
                Some(index) => pairs[index] = exit,
                None => pairs.push(exit),
            }
        }
    }

    /// Those whose bounds overlap, and of which one is stale. Each shell is paired with itself too.
    fn find_shell_pairs(&mut self) {
        let [stale, all] = &mut self.shells;
        all.clear();
        all.extend(self.forecast.bounds.iter().copied().zip(0..));
        stale.clear();
        stale.extend(all.iter().filter(|(_, index)| self.stale[*index as usize]));
        self.shell_pairs.clear();
        for_each_overlap(stale, all, |a, b| {
            if a <= b || !self.stale[b] {
                self.shell_pairs.push([a.min(b), a.max(b)]);
            }
        });
        self.shell_pairs.sort_unstable();
    }

    fn search_between<'a, Colliders>(
        &mut self,
        indices: [usize; 2],
        colliders: &[Collider<'a>; 2],
        relation: Relation,
        query: &Query<Colliders>,
        slots: &Slots,
        pairs: &mut Vec<Pair>,
    ) {
        let side_count = if relation == Relation::SameShell { 1 } else { 2 };
        for side in 0..side_count {
            self.forecast.gather(&colliders[side], self.forecast.bounds[indices[1 - side]], &mut self.nearby[side]);
        }
        if self.is_first_search && relation != Relation::SameShell {
            let Forecast { bounds, origin, .. } = &self.forecast;
            let is_in_bounds = |side: usize, place: DVec2| bounds[indices[side]].contains((place - origin).as_vec2());
            if let Some(intersection) = Intersection::find(colliders, &mut self.nearby, relation, is_in_bounds, slots) {
                self.overlaps.push((indices, relation, intersection));
            }
        }
        for side in 0..side_count {
            let (own, other) = (&colliders[side], &colliders[1 - side]);
            let ([first, second], first_pair) = (&mut self.nearby, pairs.len());
            let (points, edges) = match (side_count, side) {
                (1, _) => (&mut first.points, &mut first.edges),
                (_, 0) => (&mut first.points, &mut second.edges),
                _ => (&mut second.points, &mut first.edges),
            };
            for_each_overlap(points, edges, |point, edge| {
                let (point, edge): (&MeshPoint, &MeshEdge) = (&own.mesh.points[point], &other.mesh.edges[edge]);
                let (slot, ends) = (own.slot(point.vertex), other.ends(edge));
                let margins = if own.ground.is_some() || other.ground.is_some() { MARGIN } else { 2.0 * MARGIN };
                let is_candidate = !ends.contains(&slot)
                    && own.point_meets(point, other, relation)
                    && (edge.meets_terrain || own.ground.is_none())
                    && self.forecast.may_touch(
                        slot,
                        ends,
                        point.radius + edge.radius + SKIN + margins,
                        slots,
                        query.elapsed,
                    )
                    && self.known.find(pairs, slot, ends).is_none()
                    && (relation == Relation::Separate || own.shares_depth(&[point.vertex], &edge.ends, slots))
                    && (relation != Relation::SameShell || own.can_fold_onto(point, edge, slots));
                if is_candidate {
                    let mut pair = own.pair(point, other, edge, relation, slots);
                    if self.is_first_search {
                        pair.warm_start = query.cache.get(pair.key);
                    }
                    pairs.push(pair);
                }
            });
            self.added.push((indices, side, first_pair..pairs.len()));
        }
    }
}
