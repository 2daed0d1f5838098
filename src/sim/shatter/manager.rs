//! Godot's FragmentManager: keeps fragments from piling up.

use super::{Shard, ShardState};
use crate::defs::{FragmentManager, FragmentRules, Side, TICK, ticks_in};
use crate::geom::Rect;
use crate::sim::{Body, Object, World};
use rapier2d::prelude::RigidBodyHandle;

impl Shard {
    /// `None` unless it is a fragment that the manager looks after.
    fn rules_in<'a>(&self, manager: &'a FragmentManager) -> Option<&'a FragmentRules> {
        if self.properties.managed { self.properties.side.map(|side| manager.side(side)) } else { None }
    }
}

impl World {
    /// From 1 down to 0 as a fragment's time runs out.
    pub fn opacity_of(&self, shard: &Shard) -> f32 {
        let Some(rules) = shard.rules_in(&self.scene.fragments).filter(|rules| rules.enable_ttl) else { return 1.0 };
        let left = rules.ttl_seconds.0 - (self.tick - shard.properties.birth_tick) as f64 * TICK;
        (left / rules.fade_seconds.0.min(rules.ttl_seconds.0).max(TICK)).clamp(0.0, 1.0) as f32
    }

    /// Wakes whatever rested on it. The caller takes the shard out of its sprite.
    pub(super) fn remove_shard_body(&mut self, body: RigidBodyHandle) {
        let area = self.rigid.bounds(body);
        self.rigid.remove(body);
        self.wake_area(area);
    }

    /// Takes out of a sprite the shards whose bodies have been removed, in one pass for all.
    pub(super) fn drop_removed_shards(&mut self, index: usize) {
        if let Body::Sprite(sprite) = &mut self.objects[index].body {
            sprite.shards.retain(|shard| self.rigid.physics.bodies.contains(shard.body));
        }
    }

    fn remove_shards(&mut self, index: usize, mut is_done: impl FnMut(&Shard) -> bool) {
        let Body::Sprite(sprite) = &mut self.objects[index].body else { return };
        for shard in sprite.shards.extract_if(.., |shard| is_done(shard)).collect::<Vec<_>>() {
            self.remove_shard_body(shard.body);
        }
    }

    pub fn manage_fragments(&mut self) {
        let (scene, tick, view) = (self.scene.clone(), self.tick, self.view.or(self.scene.view));
        for index in 0..self.objects.len() {
            let Body::Sprite(sprite) = &mut self.objects[index].body else { continue };
            let mut settled = Vec::new();
            for (order, shard) in sprite.shards.iter_mut().enumerate() {
                if matches!(shard.state, ShardState::Waiting { until, .. } if until <= tick) {
                    shard.release(&mut self.rigid);
                }
                let Some(rules) = shard.rules_in(&scene.fragments) else {
                    continue;
                };
                let body = self.rigid.body(shard.body);
                let is_slow = body.is_dynamic()
                    && f64::from(body.linvel().length()) <= rules.settled_linear_speed.0
                    && f64::from(body.angvel().abs()) <= rules.settled_angular_speed.0
                    && !self.mouse_joint.as_ref().is_some_and(|mouse_joint| mouse_joint.holds(shard.body));
                let is_offscreen = rules.delete_when_offscreen
                    && view.is_some_and(|view| !view.overlaps(&self.rigid.bounds(shard.body)));
                shard.slow_ticks = if is_slow { shard.slow_ticks.saturating_add(1) } else { 0 };
                shard.offscreen_ticks = if is_offscreen { shard.offscreen_ticks + 1 } else { 0 };
                if rules.enable_freeze_on_settled
                    && u64::from(shard.slow_ticks) > ticks_in(rules.settled_grace_seconds.0)
                {
                    settled.push((order, rules.disable_collision_when_frozen));
                }
            }
            self.freeze(index, &settled);
            self.remove_shards(index, |shard| {
                shard.rules_in(&scene.fragments).is_some_and(|rules| {
                    rules.enable_ttl && tick - shard.properties.birth_tick >= ticks_in(rules.ttl_seconds.0)
                        || u64::from(shard.offscreen_ticks) > ticks_in(rules.offscreen_grace_seconds.0)
                })
            });
        }
        self.thaw_unsupported();
        // One that the scene lists keeps its entry in reports, and comes back if it is repaired.
        let is_spent = |object: &mut Object| {
            !object.listed && matches!(&object.body, Body::Sprite(sprite) if sprite.shards.is_empty())
        };
        self.objects.extract_if(.., is_spent).for_each(|object| self.names.release(&object.name));
    }

    /// Fixes the shards at these indices in a sprite's list, each with whether it then stops colliding.
    /// One that nothing holds up starts its grace again instead.
    fn freeze(&mut self, index: usize, settled: &[(usize, bool)]) {
        let mut opened = Rect::EMPTY;
        for &(order, stops_colliding) in settled {
            let support = self.support_of(&self.objects[index].shards()[order]);
            let Body::Sprite(sprite) = &mut self.objects[index].body else { return };
            let shard = &mut sprite.shards[order];
            if support.is_none() {
                shard.slow_ticks = 0;
                continue;
            }
            (shard.state, shard.support) = (ShardState::Settled, support);
            self.rigid.set_fixed(shard.body, true);
            if stops_colliding {
                shard.set_colliding(false, &mut self.rigid);
                opened = opened.union(self.rigid.bounds(shard.body));
            }
        }
        if !opened.is_empty() {
            self.wake_area(opened);
        }
    }

    /// Removes the oldest of each side past its cap; of those equally old, the smallest.
    pub fn cap_fragments(&mut self) {
        for side in [Side::Inside, Side::Outside] {
            let max = self.scene.fragments.side(side).max_fragments.0;
            // 0 means no cap.
            if max < 1.0 {
                continue;
            }
            let mut members = Vec::new();
            for (index, object) in self.objects.iter().enumerate() {
                let managed = object
                    .shards()
                    .iter()
                    .filter(|shard| shard.properties.managed && shard.properties.side == Some(side));
                let age =
                    |shard: &Shard| (shard.properties.birth_tick, shard.shape.area.to_bits(), index, shard.serial);
                members.extend(managed.map(|shard| (age(shard), shard.body)));
            }
            let excess = members.len().saturating_sub(max as usize);
            if excess > 0 {
                members.sort_unstable_by_key(|&(age, _)| age);
                members[..excess].iter().for_each(|&(_, body)| self.remove_shard_body(body));
                (0..self.objects.len()).for_each(|index| self.drop_removed_shards(index));
            }
        }
    }
}
