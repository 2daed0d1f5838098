//! Shattering on impact. A blow is foreseen one tick ahead, so that what deals it meets loose
//! fragments and carries on, instead of bouncing off a sprite that then falls apart.

use super::cutter::Job;
use super::{Shard, Sprite};
use crate::defs::{Mask, NonNegative, Point, SeedDensity, Spot, TICK};
use crate::geom::Rect;
use crate::sim::filter::Filter;
use crate::sim::{Body, Object, World};
use glam::DVec2;
use rapier2d::parry::query::contact;
use rapier2d::prelude::{Capsule, Collider, Pose, Shape};

/// m. Structures keep a little short of what they hit.
const TOUCHING: f64 = 0.006;
/// Ticks of travel that are looked ahead.
const FORESIGHT: f64 = 1.5;

/// Something that may be about to hit a shard.
struct Striker<'a> {
    shape: &'a dyn Shape,
    pose: Pose,
    /// kg; infinite if it cannot move.
    mass: f64,
    velocity: &'a dyn Fn(DVec2) -> DVec2,
}

impl World {
    /// Where a blow lands, if it has the energy of the shard hitting a wall at `least_speed` in m/s.
    fn blow(&self, shard: &Shard, striker: &Striker, least_speed: f64, reach: f64) -> Option<DVec2> {
        let (body, bulk) = (self.rigid.body(shard.body), self.rigid.bulk(shard.body));
        let shape = self.rigid.colliders_of(shard.body).next()?.shape();
        let nearest = contact(body.position(), shape, &striker.pose, striker.shape, reach as f32).ok()??;
        let at = nearest.point1.as_dvec2();
        let closing = nearest.normal1.as_dvec2().dot(bulk.velocity_at(at) - (striker.velocity)(at));
        let own_give = if body.is_dynamic() { shard.mass().recip() } else { 0.0 };
        let share = (1.0 / (own_give + striker.mass.recip()) / shard.mass()).min(1.0);
        (closing * share.sqrt() >= least_speed && f64::from(nearest.dist) < closing * FORESIGHT * TICK + TOUCHING)
            .then_some(at)
    }

    /// `fastest` is the speed of anything in the world, in m/s.
    fn coming_blow(&self, shard: &Shard, least_speed: f64, fastest: f64) -> Option<DVec2> {
        let own_speed = self.rigid.top_speed(shard.body);
        let reach = (own_speed + fastest) * FORESIGHT * TICK + TOUCHING;
        let area = self.rigid.bounds(shard.body).grown(reach);
        let from_collider = |collider: &Collider| {
            let bulk = collider.parent().map(|body| (self.rigid.bulk(body), body));
            let speed = bulk.map_or(0.0, |(_, body)| self.rigid.top_speed(body));
            if collider.parent() == Some(shard.body)
                || own_speed + speed < least_speed
                || !self.rigid.may_touch(shard.body, Filter::of(collider))
            {
                return None;
            }
            let moving = bulk.filter(|&(_, body)| self.rigid.body(body).is_dynamic());
            let mass = moving.map_or(f64::INFINITY, |(bulk, _)| bulk.mass);
            let velocity = |at: DVec2| bulk.map_or(DVec2::ZERO, |(bulk, _)| bulk.velocity_at(at));
            let pose = collider.parent().map_or(Pose::IDENTITY, |body| *self.rigid.body(body).position());
            self.blow(shard, &Striker { shape: collider.shape(), pose, mass, velocity: &velocity }, least_speed, reach)
        };
        let from_structure = |object: &Object| {
            let structure = object.structure().filter(|structure| structure.is_near(area))?;
            if own_speed + f64::from(structure.top_speed) < least_speed
                || !self.rigid.may_touch(shard.body, structure.filter(object.id))
            {
                return None;
            }
            let bulks = structure.piece_bulks();
            let radius = |node: usize| structure.tissue.as_ref().map_or(0.0, |tissue| tissue.node_radius(node));
            let crumbs =
                structure.tissue.iter().flat_map(|tissue| (0..tissue.loose.len()).filter(|&node| tissue.loose[node]));
            let mut edges =
                structure.outline().map(|beam| structure.def.edge_ends(beam)).chain(crumbs.map(|node| [node; 2]));
            edges.find_map(|[node, other]| {
                let ([from, to], radius) =
                    ([node, other].map(|end| structure.position[end]), radius(node).min(radius(other)));
                if !Rect::around([from, to]).grown(radius).overlaps(&area) {
                    return None;
                }
                // As a whole, so that a spinning tyre or a ringing panel is no blow.
                let bulk = bulks[structure.piece_of[node] as usize];
                let shape = Capsule::new(glam::Vec2::ZERO, (to - from).as_vec2(), radius as f32);
                let striker = Striker {
                    shape: &shape,
                    pose: Pose::new(from.as_vec2(), 0.0),
                    mass: bulk.mass,
                    velocity: &|at| bulk.velocity_at(at),
                };
                self.blow(shard, &striker, least_speed, reach)
            })
        };
        let grounds = self.rigid.ground_colliders.iter().map(|&ground| &self.rigid.physics.colliders[ground]);
        let bodies = self.rigid.bodies_around(area).flat_map(|body| self.rigid.colliders_of(body));
        grounds.chain(bodies).find_map(from_collider).or_else(|| self.objects.iter().find_map(from_structure))
    }

    /// Whole sprites and their slices are; fragments only while they are large.
    fn is_brittle(&self, sprite: &Sprite, shard: &Shard) -> bool {
        /// Ticks in which a new fragment gets clear of the blow that made it.
        const GRACE: u64 = 25;
        shard.traits.side.is_none()
            || (self.tick - shard.traits.born > GRACE && shard.form.area > sprite.def.silhouette.area() / 8.0)
    }

    pub fn shatter_on_impact(&mut self) {
        let mut fastest = None;
        let mut blows = Vec::new();
        for (index, object) in self.objects.iter().enumerate() {
            let Body::Sprite(sprite) = &object.body else { continue };
            let Some(least_speed) = sprite.def.settings.shatter_speed else { continue };
            for shard in sprite.shards.iter().filter(|shard| self.is_brittle(sprite, shard)) {
                let fastest = *fastest.get_or_insert_with(|| self.fastest_speed());
                if 2.0 * fastest >= least_speed.0 {
                    let blow = self.coming_blow(shard, least_speed.0, fastest);
                    blows.extend(blow.map(|at| (index, shard.serial, shard.traits.side, at, sprite.def.clone())));
                }
            }
        }
        let mut any = false;
        for (index, serial, side, at, def) in blows {
            let mut cutter = def.cutter_in(&self.scene.cutter).resolved();
            if side.is_some_and(|side| !cutter.side(side).allow_recutted_fragments) {
                continue;
            }
            any = true;
            (cutter.voronoi_seed_density_mode, cutter.voronoi_seed_center_node) =
                (SeedDensity::TowardNodeCenter, Some(Spot::Point(Point(at))));
            // The blow itself is all the impulse there is.
            (cutter.inside.force_base_strength, cutter.inside.torque_impulse.0) = (NonNegative(0.0), 0.0);
            let everything = Mask::circle(at, 4.0 * def.silhouette.size.length());
            self.shatter_shards(index, &[serial], &Job { cutter, area: everything.bounds(), masks: vec![&everything] });
        }
        if any {
            self.cap_fragments();
        }
    }

    /// m/s of any point of anything.
    fn fastest_speed(&self) -> f64 {
        let bodies = self.rigid.physics.bodies.iter().filter(|(_, body)| body.is_dynamic() && !body.is_sleeping());
        let nodes = self.objects.iter().filter_map(Object::structure).map(|structure| f64::from(structure.top_speed));
        bodies.map(|(body, _)| self.rigid.top_speed(body)).chain(nodes).fold(0.0, f64::max)
    }
}
