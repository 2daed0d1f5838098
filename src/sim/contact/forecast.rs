//! The straight path that each vertex is expected to take for the rest of the tick, give or take [`MARGIN`].

use super::aabb::{Aabb, Boxed};
use super::collider::Collider;
use super::slots::Slots;
use super::{MARGIN, SKIN};
use crate::defs::TICK;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Forecast {
    /// What the boxes are measured from.
    origin: DVec2,
    /// By slot: the displacement at the start of the tick in x and y, and the velocity in z and w.
    lines: Vec<Vec4>,
    /// By slot: around what is left of its path, with the margin.
    boxes: Vec<Aabb>,
    /// Those of every collider, each around its path and with its index in its mesh.
    points: Vec<Boxed>,
    edges: Vec<Boxed>,
    /// For each point.
    slots: Vec<u32>,
    pub colliders: Vec<Swept>,
}

/// A collider's part of the forecast.
pub(super) struct Swept {
    points: Range<usize>,
    edges: Range<usize>,
    /// Around all of its paths, and around its vertices when the forecast was made.
    pub bounds: Aabb,
    pub vertex_bounds: Aabb,
    is_terrain: bool,
}

impl Forecast {
    /// Each collider then has to be renewed.
    pub fn begin_tick<'a>(&mut self, colliders: impl Iterator<Item = Collider<'a>>, slots: &Slots) {
        self.origin = slots.start.first().copied().unwrap_or_default();
        self.lines.resize(slots.len(), Vec4::ZERO);
        self.boxes.resize(slots.len(), Aabb::EMPTY);
        self.colliders.clear();
        let (mut points, mut edges) = (0..0, 0..0);
        for collider in colliders {
            points = points.end..points.end + collider.points().len();
            edges = edges.end..edges.end + collider.edges().len();
            self.colliders.push(Swept {
                points: points.clone(),
                edges: edges.clone(),
                bounds: Aabb::EMPTY,
                vertex_bounds: Aabb::EMPTY,
                is_terrain: collider.ground.is_some(),
            });
        }
        self.points.resize(points.end, (Aabb::EMPTY, 0));
        self.slots.resize(points.end, 0);
        self.edges.resize(edges.end, (Aabb::EMPTY, 0));
    }

    /// `elapsed` is the time in s since the tick began.
    pub fn renew(&mut self, index: usize, collider: &Collider, slots: &Slots, elapsed: f32) {
        let swept = &mut self.colliders[index];
        let margin = if swept.is_terrain { 0.0 } else { MARGIN + SKIN / 2.0 };
        let (mut bounds, mut vertex_bounds) = (Aabb::EMPTY, Aabb::EMPTY);
        let own = self.points[swept.points.clone()].iter_mut().zip(&mut self.slots[swept.points.clone()]);
        for ((index, point), (boxed, own_slot)) in
            collider.points().zip(&collider.mesh.points[collider.points()]).zip(own)
        {
            let slot = collider.slot(point.vertex);
            let state = slots.state(slot);
            let now = (slots.start[slot] - self.origin).as_vec2() + state.xy();
            self.lines[slot] = state - Vec4::new(state.z, state.w, 0.0, 0.0) * elapsed;
            let path = Aabb::at(now).union(Aabb::at(now + state.zw() * (TICK as f32 - elapsed))).grown(margin);
            self.boxes[slot] = path;
            (*boxed, *own_slot) = ((path.grown(point.radius), index as u32), slot as u32);
            (bounds, vertex_bounds) = (bounds.union(boxed.0), vertex_bounds.union(Aabb::at(now)));
        }
        let own = &mut self.edges[swept.edges.clone()];
        for ((index, edge), boxed) in collider.shell.edges.clone().zip(collider.edges()).zip(own) {
            let [from, to] = collider.ends(edge);
            *boxed = (self.boxes[from].union(self.boxes[to]).grown(edge.radius), index as u32);
        }
        swept.bounds = if swept.is_terrain { bounds.extended_down() } else { bounds };
        swept.vertex_bounds = vertex_bounds;
    }

    pub fn points_of(&self, collider: usize) -> &[Boxed] {
        &self.points[self.colliders[collider].points.clone()]
    }

    pub fn edges_of(&self, collider: usize) -> &[Boxed] {
        &self.edges[self.colliders[collider].edges.clone()]
    }

    /// Around the part of a collider that is solid within `area`. A hollow in terrain is no part of it.
    pub fn solid_within(&self, collider: usize, area: Aabb) -> Aabb {
        if !self.colliders[collider].is_terrain {
            return self.colliders[collider].bounds;
        }
        let columns = self.edges_of(collider).iter().map(|(swept, _)| swept.extended_down());
        columns.filter(|column| column.overlaps(area)).fold(Aabb::EMPTY, Aabb::union)
    }

    /// Whether a substep of `h` s would take any vertex of a collider further than [`MARGIN`] from its path.
    pub fn has_strayed(&self, collider: usize, slots: &Slots, elapsed: f32, h: f32) -> bool {
        let swept = &self.colliders[collider];
        let error = |&slot: &u32| {
            let (state, line) = (slots.state(slot as usize), self.lines[slot as usize]);
            let error = state - line + state.zwzw() * h - line.zwzw() * (elapsed + h);
            let squares = error * error;
            squares + squares.yxwz()
        };
        !swept.is_terrain
            && self.slots[swept.points.clone()].iter().map(error).fold(Vec4::ZERO, Vec4::max).x > MARGIN * MARGIN
    }

    /// Whether a point's path comes within reach of an edge's, from `elapsed` s on.
    #[inline]
    pub fn may_touch(&self, slot: usize, ends: [usize; 2], reach: f32, slots: &Slots, elapsed: f32) -> bool {
        let (point, far) = (self.lines[slot] - self.lines[ends[0]], self.lines[ends[1]] - self.lines[ends[0]]);
        // x and y now, then x and y when the tick ends.
        let times = Vec4::new(elapsed, elapsed, TICK as f32, TICK as f32);
        let at_both =
            |start: Vec2, line: Vec4| Vec4::new(start.x, start.y, start.x, start.y) + line.xyxy() + line.zwzw() * times;
        let offset = at_both(slots.start_offset(ends[0], slot), point);
        let span = at_both(slots.start_offset(ends[0], ends[1]), far);
        let dot = |a: Vec4, b: Vec4| a * b + (a * b).yxwz();
        let (square, along, cross) = (dot(span, span), dot(span, offset), span * offset.yxwz());
        // How far the point is outside the edge, times its length: to its left and its right; before it and after it.
        let across = cross - cross.yxwz();
        let beyond = Vec4::new(-along.x, along.x - square.x, -along.z, along.z - square.z);
        let is_clear = |outside: Vec4| {
            let mask = (outside * outside.abs()).cmpgt(square * (reach * reach)).bitmask();
            mask & (mask >> 2) != 0
        };
        if square.x == 0.0 {
            // A disc.
            let reach = Vec4::splat(reach);
            return [offset, -offset]
                .into_iter()
                .all(|outside| !outside.xy().min(outside.zw()).cmpgt(reach.xy()).any());
        }
        !is_clear(across) && !is_clear(beyond)
    }
}
