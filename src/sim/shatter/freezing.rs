//! Finds what a frozen fragment rests on, and frees it when that goes.
//!
//! It is fixed and may collide with nothing, so no solver would notice
//! its support going. The contacts are found once, as it freezes; each tick then only compares their points.

use super::support::{Anchor, Contact, Support};
use super::{Shard, ShardState};
use crate::geom::{Rect, distance_to_segment};
use crate::sim::filter::Filter;
use crate::sim::terrain::Ground;
use crate::sim::{Body, World};
use glam::{DVec2, Vec2};
use rapier2d::parry::query::contact;
use rapier2d::prelude::{Pose, RigidBodyHandle, Segment, Shape};
use std::collections::HashSet;
use std::sync::Arc;

/// m of gap or overlap within which two things touch, and by which a support may move and still be there.
const CONTACT_TOLERANCE: f64 = 0.01;
/// The least upward part of the unit normal of a contact that bears weight.
const MIN_UPWARD_NORMAL: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    Moved,
    Gone,
}

impl World {
    /// The outermost points of a shape on which a shard rests, if it does. `padding` is in m around the shape.
    fn bearing_points(&self, shard: &Shard, shape: &dyn Shape, pose: &Pose, padding: f64) -> Option<[DVec2; 2]> {
        let (up, reach) = (self.up_for(shard), CONTACT_TOLERANCE + padding);
        let own = self.rigid.colliders_of(shard.body).next()?.shape();
        let nearest = contact(self.rigid.body(shard.body).position(), own, pose, shape, reach as f32).ok()??;
        if f64::from(nearest.dist) < -reach || -nearest.normal1.as_dvec2().dot(up) < MIN_UPWARD_NORMAL {
            return None;
        }
        let frame = shard.frame(&self.rigid, 0.0);
        let mut ends = [nearest.point2.as_dvec2(); 2];
        for corner in shard.shape.islands.iter().flat_map(|island| &island.0[0]).map(|&at| frame.transform_point2(at)) {
            let point = shape.project_point(pose, corner.as_vec2(), false).point.as_dvec2();
            if point.distance(corner) > reach {
                continue;
            }
            if up.perp_dot(point - ends[0]) < 0.0 {
                ends[0] = point;
            } else if up.perp_dot(point - ends[1]) > 0.0 {
                ends[1] = point;
            }
        }
        Some(ends)
    }

    /// Against its weight; zero if it has none.
    fn up_for(&self, shard: &Shard) -> DVec2 {
        (-self.scene.settings.gravity * shard.properties.physics.gravity_scale.0).normalize_or_zero()
    }

    fn contacts_under(&self, shard: &Shard) -> Vec<Contact> {
        let area = self.rigid.bounds(shard.body).grown(CONTACT_TOLERANCE);
        let on_segment = |[from, to]: [DVec2; 2], padding: f64| {
            let (shape, pose) = (Segment::new(Vec2::ZERO, (to - from).as_vec2()), Pose::new(from.as_vec2(), 0.0));
            self.bearing_points(shard, &shape, &pose, padding).into_iter().flatten()
        };
        let mut contacts = Vec::new();
        if self.rigid.may_touch(shard.body, Filter::GROUND) {
            let edges = self.grounds.iter().flat_map(|ground| ground.edges_under(area).map(|edge| ground.edge(edge)));
            let points = edges.flat_map(|edge| on_segment(edge, 0.0));
            contacts.extend(points.map(|point| Contact { point, anchor: Anchor::Terrain }));
        }
        for body in self.rigid.bodies_around(area).filter(|&body| body != shard.body) {
            let pose = self.rigid.body(body).position();
            // A fragment that has just frozen collides no longer, but is still what this one lies on.
            let may_be_frozen = !self.rigid.body(body).is_dynamic() && !self.rigid.is_solid(body);
            for collider in self.rigid.colliders_of(body) {
                if may_be_frozen || self.rigid.may_touch(shard.body, Filter::of(collider)) {
                    for point in self.bearing_points(shard, collider.shape(), pose, 0.0).into_iter().flatten() {
                        let local = pose.inverse_transform_point(point.as_vec2());
                        contacts.push(Contact { point, anchor: Anchor::Body { body, local } });
                    }
                }
            }
        }
        for object in &self.objects {
            let Some(structure) = object.structure() else { continue };
            if !structure.is_near(area) || !self.rigid.may_touch(shard.body, structure.filter(object.id)) {
                continue;
            }
            let padding = structure.padding();
            for edge in structure.outline() {
                let ([from, to], nodes) = (structure.segment(edge), structure.def.edge_ends(edge));
                if Rect::around([from, to]).grown(padding).overlaps(&area) {
                    for point in on_segment([from, to], padding) {
                        let share = from.distance(point) / from.distance(to).max(f64::MIN_POSITIVE);
                        contacts
                            .push(Contact { point, anchor: Anchor::Edge { object: object.id, edge, nodes, share } });
                    }
                }
            }
        }
        contacts
    }

    /// `None` if the shard has weight and nothing to freeze on.
    pub(super) fn support_of(&self, shard: &Shard) -> Option<Support> {
        let mut contacts = Vec::new();
        if self.up_for(shard) != DVec2::ZERO {
            contacts = self.contacts_under(shard);
            if shard.needs_fixed_support {
                contacts.retain(|contact| match contact.anchor {
                    Anchor::Terrain => true,
                    Anchor::Body { body, .. } => !self.rigid.body(body).is_dynamic(),
                    Anchor::Edge { .. } => false,
                });
            }
            if contacts.is_empty() {
                return None;
            }
        }
        Some(Support { contacts, gravity: self.scene.settings.gravity, grounds: self.grounds.clone() })
    }

    /// `thawed` are the fragments that have been let go in this tick.
    fn change_at(&self, contact: &Contact, is_new_terrain: bool, thawed: &HashSet<RigidBodyHandle>) -> Change {
        let now = match contact.anchor {
            Anchor::Terrain => {
                let area = Rect::around([contact.point]).grown(CONTACT_TOLERANCE);
                let is_there = |ground: &Ground| {
                    let mut edges = ground.edges_under(area);
                    edges.any(|edge| distance_to_segment(contact.point, ground.edge(edge)) < CONTACT_TOLERANCE)
                };
                (!is_new_terrain || self.grounds.iter().any(is_there)).then_some(contact.point)
            }
            Anchor::Body { body, .. } if thawed.contains(&body) => None,
            Anchor::Body { body, local } => {
                self.rigid.physics.bodies.get(body).map(|body| (*body.position() * local).as_dvec2())
            }
            // A reload may have given the structure other nodes and beams.
            Anchor::Edge { object, edge, nodes: [a, b], share } => {
                self.object(object).and_then(|object| object.structure()).and_then(|structure| {
                    if edge < structure.def.beams.len() && structure.is_broken(edge) {
                        return None;
                    }
                    Some(structure.nodes.position.get(a)?.lerp(*structure.nodes.position.get(b)?, share))
                })
            }
        };
        match now {
            None => Change::Gone,
            Some(now) if now.distance(contact.point) > CONTACT_TOLERANCE => Change::Moved,
            Some(_) => Change::None,
        }
    }

    /// Whether a shard's centre of mass lies between two of the contacts, across its weight.
    fn is_balanced(&self, shard: &Shard, contacts: &[Contact]) -> bool {
        let (up, center) = (self.up_for(shard), self.rigid.rigid_motion(shard.body).center);
        let offsets = || contacts.iter().map(|contact| up.perp_dot(contact.point - center));
        offsets().any(|offset| offset <= 0.0) && offsets().any(|offset| offset >= 0.0)
    }

    /// Forgets a settled shard's lost contacts, and frees it if the rest cannot hold it. Returns whether it did.
    fn thaw_if_unsupported(&mut self, index: usize, order: usize, thawed: &HashSet<RigidBodyHandle>) -> bool {
        let shard = &self.objects[index].shards()[order];
        let (ShardState::Settled, Some(support)) = (shard.state, &shard.support) else { return false };
        let is_new_terrain = !Arc::ptr_eq(&support.grounds, &self.grounds);
        let change = |contact: &Contact| self.change_at(contact, is_new_terrain, thawed);
        let is_new_gravity = support.gravity != self.scene.settings.gravity;
        let is_intact = support.contacts.iter().all(|contact| change(contact) == Change::None);
        if is_intact && !is_new_terrain && !is_new_gravity {
            return false;
        }
        let has_moved = support.contacts.iter().any(|contact| change(contact) == Change::Moved);
        let contacts: Vec<Contact> =
            support.contacts.iter().copied().filter(|contact| change(contact) == Change::None).collect();
        let is_held = !is_new_gravity && (is_intact || self.is_balanced(shard, &contacts));
        let support = Support { contacts, gravity: support.gravity, grounds: self.grounds.clone() };
        let Body::Sprite(sprite) = &mut self.objects[index].body else { return false };
        let shard = &mut sprite.shards[order];
        if is_held {
            shard.support = Some(support);
        } else {
            shard.needs_fixed_support |= has_moved;
            shard.release(&mut self.rigid);
        }
        !is_held
    }

    /// Frees the frozen fragments whose support has gone, and with them all that rests on them.
    pub(super) fn thaw_unsupported(&mut self) {
        let (mut thawed, mut in_order) = (HashSet::new(), Vec::new());
        loop {
            let before = thawed.len();
            for index in 0..self.objects.len() {
                for order in 0..self.objects[index].shards().len() {
                    if self.thaw_if_unsupported(index, order, &thawed) {
                        let body = self.objects[index].shards()[order].body;
                        thawed.insert(body);
                        in_order.push(body);
                    }
                }
            }
            if thawed.len() == before {
                break;
            }
        }
        in_order.into_iter().for_each(|body| self.wake_area(self.rigid.bounds(body)));
    }
}
