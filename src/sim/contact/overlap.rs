//! Brings apart two shells that are inside each other as a tick begins: from a spawn, a tear, or a
//! crash too violent for the solver.
//!
//! A point that is a little way in goes back out through the nearest edge that faces it. Where
//! that does not explain the overlap, nearest edges would pull against each other, so the two are
//! pushed apart along one direction: that of the least translation between their convex hulls.

use super::BACKFACE_TOLERANCE;
use super::aabb::{Boxed, for_each_overlap};
use super::collider::{Collider, Relation};
use super::pair::{ContactMaterial, ContactWork, Face, Pair};
use super::slots::Slots;
use super::warm_start::WarmStart;
use crate::defs::Friction;
use crate::geom::closest_on_segment;
use crate::sim::collision_mesh::{MeshEdge, MeshPoint};
use glam::{DVec2, Vec2};

/// m. A point that is further from any way out is deep.
const SHALLOW: f64 = 0.15;
/// m/s² of the lighter piece with which a deep overlap is pushed apart: enough to lift it or to slide it.
const SEPARATING_ACCELERATION: f32 = 30.0;

/// The points and the edges of a collider that are near another, by their indices in its mesh.
#[derive(Default)]
pub(super) struct Nearby {
    pub points: Vec<Boxed>,
    pub edges: Vec<Boxed>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// Or overlapping only a little.
    Apart,
    /// The first is pushed this way, and the second the opposite way.
    Separating(Vec2),
    /// A wheel that has come off lies over its vehicle until it is clear of it.
    Ignore,
}

/// A place of one collider that is within the other.
struct Intruder {
    /// The collider that it is of: 0 or 1.
    side: usize,
    slot: usize,
    /// The pair that would take it out, with its normal, if it is shallow.
    exit: Option<(Pair, Vec2)>,
}

/// An edge of each collider, and how far along each they cross.
struct Crossing {
    edges: [usize; 2],
    shares: [f32; 2],
}

/// Buffers.
#[derive(Default)]
pub(super) struct Overlap {
    crossings: Vec<Crossing>,
    intruders: Vec<Intruder>,
}

impl Overlap {
    /// Adds the pairs that part the two. `is_in_bounds` says whether a place is within the bounds of one.
    pub fn resolve(
        &mut self,
        colliders: &[Collider; 2],
        nearby: &mut [Nearby; 2],
        relation: Relation,
        is_in_bounds: impl Fn(usize, DVec2) -> bool,
        slots: &mut Slots,
        pairs: &mut Vec<Pair>,
    ) -> Verdict {
        self.find_crossings(colliders, nearby, relation, slots);
        // With no crossing, one can still be wholly within the other.
        let enclosed_core = |side: usize| {
            let (own, other) = (&colliders[side], &colliders[1 - side]);
            let point = &own.mesh.points[own.shell.points.start];
            let core = own.triangles().first().map_or(slots.start[own.slot(point.vertex)], |triangle| {
                triangle.iter().map(|&vertex| slots.start[own.slot(vertex)]).sum::<DVec2>() / 3.0
            });
            let counts = own.ground.is_none() && other.ground.is_none() && own.point_meets(point, other, relation);
            (counts && is_in_bounds(1 - side, core) && other.contains(core, slots)).then_some((side, core))
        };
        let core = enclosed_core(0).or_else(|| enclosed_core(1));
        let has_terrain = colliders.iter().any(|collider| collider.ground.is_some());
        if self.crossings.is_empty() && core.is_none() && !has_terrain {
            return Verdict::Apart;
        }
        if relation == Relation::SameStructure && colliders.iter().any(|collider| collider.shell.is_wheel) {
            return Verdict::Ignore;
        }
        self.find_intruders(colliders, nearby, relation, slots);
        if relation == Relation::SamePiece {
            // A lone node within its own structure is a joint of its suspension, or the like.
            if colliders.iter().all(|collider| !collider.edges().is_empty()) {
                pairs.extend(self.intruders.iter().filter_map(|intruder| Some(intruder.exit?.0)));
            }
            return Verdict::Apart;
        }
        let is_pierced = |crossing: &Crossing| {
            (0..2).all(|side| {
                let mut ends = colliders[side].ends(&colliders[side].mesh.edges[crossing.edges[side]]).into_iter();
                !ends.any(|end| colliders[1 - side].contains(slots.start[end], slots))
            })
        };
        let core = core.filter(|_| self.intruders.is_empty() && self.crossings.is_empty() && colliders[0].mesh.depth_ranges.is_empty());
        let is_deep = core.is_some()
            || self.intruders.iter().any(|intruder| intruder.exit.is_none())
            || self.crossings.iter().any(is_pierced);
        if !is_deep {
            pairs.extend(self.intruders.iter().filter_map(|intruder| Some(intruder.exit?.0)));
            return Verdict::Apart;
        }
        let direction = self.least_translation(colliders, slots);
        self.push_apart(colliders, core, direction, slots, pairs);
        Verdict::Separating(direction)
    }

    fn find_crossings(&mut self, colliders: &[Collider; 2], nearby: &mut [Nearby; 2], relation: Relation, slots: &Slots) {
        self.crossings.clear();
        let [first, second] = nearby;
        let has_terrain = colliders.iter().any(|collider| collider.ground.is_some());
        for_each_overlap(&mut first.edges, &mut second.edges, |a, b| {
            let edges = [&colliders[0].mesh.edges[a], &colliders[1].mesh.edges[b]];
            let segments = [0, 1].map(|side| colliders[side].ends(edges[side]).map(|end| slots.start[end]));
            if let Some(shares) = crossing_shares(segments)
                && edges.iter().all(|edge| edge.is_boundary && (edge.meets_terrain || !has_terrain))
                && (relation == Relation::Separate || colliders[0].shares_depth(&edges[0].ends, &edges[1].ends, slots))
            {
                self.crossings.push(Crossing { edges: [a, b], shares });
            }
        });
    }

    fn find_intruders(&mut self, colliders: &[Collider; 2], nearby: &[Nearby; 2], relation: Relation, slots: &Slots) {
        self.intruders.clear();
        for side in 0..2 {
            let (own, other) = (&colliders[side], &colliders[1 - side]);
            if own.ground.is_some() && self.crossings.is_empty() {
                continue;
            }
            for point in nearby[side].points.iter().map(|&(_, index)| &own.mesh.points[index as usize]) {
                let slot = own.slot(point.vertex);
                if !own.point_meets(point, other, relation) || !other.contains(slots.start[slot], slots) {
                    continue;
                }
                let may_meet = |edge: &MeshEdge| {
                    (edge.meets_terrain || own.ground.is_none())
                        && (relation == Relation::Separate || own.shares_depth(&[point.vertex], &edge.ends, slots))
                };
                if nearest_edge(other, slots.start[slot], slots).is_some_and(|(edge, _)| !may_meet(edge)) {
                    continue;
                }
                let exit = shallow_exit(own, point, other, slots).map(|(edge, side)| {
                    let mut pair = own.pair(point, other, edge, relation, slots);
                    pair.warm_start.side = side;
                    let Face::Edge { span, overhang, .. } = &mut pair.face else { return (pair, Vec2::ZERO) };
                    // In a hollow, the nearest point of the outline is the very end of an edge.
                    let beyond = (-pair.offset.dot(*span)).max((pair.offset - *span).dot(*span)) / span.length();
                    *overhang = [beyond.max(0.0) + BACKFACE_TOLERANCE; 2];
                    let normal = span.normalize_or_zero().perp() * f32::from(side);
                    (pair, normal)
                });
                self.intruders.push(Intruder { side, slot, exit });
            }
        }
    }

    /// The way in which the first collider gets clear soonest. Of terrain only the crossed edges count,
    /// and nothing leaves it downward.
    fn least_translation(&self, colliders: &[Collider; 2], slots: &Slots) -> Vec2 {
        const DIRECTIONS: u8 = 16;
        /// s. Of two ways about as short, it takes the one by which they came.
        const LOOK_BACK: f32 = 0.02;
        let origin = colliders[0].slot(colliders[0].mesh.points[colliders[0].shell.points.start].vertex);
        let vertices = [0, 1].map(|side| -> Vec<(usize, f32)> {
            let collider = &colliders[side];
            if collider.ground.is_some() {
                let crossed = self.crossings.iter().map(|crossing| &collider.mesh.edges[crossing.edges[side]]);
                crossed.flat_map(|edge| collider.ends(edge)).map(|slot| (slot, 0.0)).collect()
            } else {
                let points = &collider.mesh.points[collider.points()];
                points.iter().map(|point| (collider.slot(point.vertex), point.radius)).collect()
            }
        });
        let velocity = |side: usize| {
            vertices[side].iter().map(|&(slot, _)| slots.velocity(slot)).sum::<Vec2>() / vertices[side].len().max(1) as f32
        };
        let relative_velocity = velocity(0) - velocity(1);
        let support = |side: usize, direction: Vec2| {
            let reach = |&(slot, radius): &(usize, f32)| slots.start_offset(origin, slot).dot(direction) + radius;
            vertices[side].iter().map(reach).fold(f32::NEG_INFINITY, f32::max)
        };
        let cost = |direction: Vec2| {
            support(1, direction) + support(0, -direction) + LOOK_BACK * relative_velocity.dot(direction).min(0.0)
        };
        let directions = (0..DIRECTIONS)
            .map(|step| Vec2::from_angle(std::f32::consts::TAU * f32::from(step) / f32::from(DIRECTIONS)))
            .filter(|direction| colliders[1].ground.is_none() || direction.y > -0.1);
        directions.map(|direction| (cost(direction), direction)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::Y, |best| best.1)
    }

    /// Adds a pair along `direction` at each intruder and each crossing. None of them contradicts another.
    fn push_apart(
        &self,
        colliders: &[Collider; 2],
        core: Option<(usize, DVec2)>,
        direction: Vec2,
        slots: &mut Slots,
        pairs: &mut Vec<Pair>,
    ) {
        // A slot of each collider.
        let mut anchors: Vec<[usize; 2]> = Vec::new();
        let nearest_on = |side: usize, place: DVec2, slots: &mut Slots| {
            let collider = &colliders[side];
            match nearest_edge(collider, place, slots) {
                Some((edge, share)) => slots.point_between(collider.ends(edge), share),
                None => collider.slot(collider.mesh.points[collider.shell.points.start].vertex),
            }
        };
        for intruder in &self.intruders {
            let way_out = if intruder.side == 0 { direction } else { -direction };
            match intruder.exit {
                Some((pair, normal)) if normal.dot(way_out) > 0.2 || colliders[1 - intruder.side].ground.is_some() => {
                    pairs.push(pair);
                }
                _ => {
                    let host = nearest_on(1 - intruder.side, slots.start[intruder.slot], slots);
                    anchors.push(if intruder.side == 0 { [intruder.slot, host] } else { [host, intruder.slot] });
                }
            }
        }
        for Crossing { edges, shares } in &self.crossings {
            let ends = |side: usize| colliders[side].ends(&colliders[side].mesh.edges[edges[side]]);
            anchors.push([0, 1].map(|side| slots.point_between(ends(side), shares[side])));
        }
        anchors.extend(core.map(|(_, place)| [0, 1].map(|side| nearest_on(side, place, slots))));

        let force = SEPARATING_ACCELERATION * colliders[0].shell.mass.min(colliders[1].shell.mass);
        let material = ContactMaterial {
            friction: Friction::uniform(0.0),
            max_friction: 0.0,
            restitution: 0.0,
            max_push: (force / anchors.len() as f32).min(super::row::MAX_PUSH),
        };
        pairs.extend(anchors.into_iter().map(|[point, host]| Pair {
            key: (colliders[0].info.owner.feature(u32::MAX), colliders[1].info.owner.feature(u32::MAX)),
            point: point as u32,
            ends: [host as u32; 2],
            // Far enough in to stay so for the tick.
            offset: -direction,
            face: Face::Plane { normal: direction },
            radii: [0.0; 2],
            standoff: 0.0,
            material,
            warm_start: WarmStart::default(),
            active: false,
            work: ContactWork::default(),
        }));
    }
}

/// How far along each of two segments they cross, if they do so by more than a contact may overlap.
fn crossing_shares(segments: [[DVec2; 2]; 2]) -> Option<[f32; 2]> {
    let share = |[from, to]: [DVec2; 2], other: [DVec2; 2]| {
        let line = other[1] - other[0];
        let [before, after] = [from, to].map(|end| line.perp_dot(end - other[0]));
        let stands_clear = before.abs().min(after.abs()).powi(2) > f64::from(BACKFACE_TOLERANCE).powi(2) * line.length_squared();
        (before * after < 0.0 && stands_clear).then(|| (before / (before - after)) as f32)
    };
    Some([share(segments[0], segments[1])?, share(segments[1], segments[0])?])
}

/// The boundary edge that is nearest to a place, and how far along it.
fn nearest_edge<'a>(collider: &Collider<'a>, place: DVec2, slots: &Slots) -> Option<(&'a MeshEdge, f32)> {
    let measure = |edge: &'a MeshEdge| {
        let [from, to] = collider.ends(edge).map(|end| slots.start[end]);
        let nearest = closest_on_segment(place, [from, to]);
        (nearest.distance_squared(place), edge, nearest.distance(from) / from.distance(to).max(f64::MIN_POSITIVE))
    };
    let edges = collider.edges().iter().filter(|edge| edge.is_boundary).map(measure);
    edges.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edge, share)| (edge, share as f32))
}

/// The edge of `other` through which a point inside it came, if it is near, and the side of it that is outside.
fn shallow_exit<'a>(own: &Collider, point: &MeshPoint, other: &Collider<'a>, slots: &Slots) -> Option<(&'a MeshEdge, i8)> {
    /// Cosine between the normals of the point's own outline and of the edge, over which they face the same way.
    const SAME_WAY: f32 = 0.3;
    /// m past an edge at which it is tested for being outermost.
    const PROBE: f64 = 0.002;
    let place = slots.start[own.slot(point.vertex)];
    if let Some(ground) = other.ground {
        // Terrain has an outside at any depth.
        let index = ground.way_out(place, 0.0)?;
        let edge = other.edges().iter().find(|edge| edge.id as usize == index);
        return edge.or_else(|| Some(nearest_edge(other, place, slots)?.0)).map(|edge| (edge, 1));
    }
    let outward = own.outward_at(point, slots);
    let mut best = None;
    let mut least = SHALLOW;
    for edge in other.edges().iter().filter(|edge| edge.is_boundary && !edge.is_disc()) {
        let [from, to] = other.ends(edge).map(|end| slots.start[end]);
        let nearest = closest_on_segment(place, [from, to]);
        if nearest.distance_squared(place) >= least * least {
            continue;
        }
        let left = (to - from).normalize_or_zero().perp();
        let is_left = if edge.sides.left && edge.sides.right { left.dot(place - from) < 0.0 } else { edge.sides.left };
        let normal = if is_left { left } else { -left };
        if normal.dot(place - from) < PROBE
            && outward.dot(normal.as_vec2()) < SAME_WAY
            && !other.contains(nearest.move_towards(from.midpoint(to), 2.0 * PROBE) + normal * PROBE, slots)
        {
            (best, least) = (Some((edge, if is_left { 1 } else { -1 })), nearest.distance(place));
        }
    }
    best
}
