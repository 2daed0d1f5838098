//! Sorts structures and rigid bodies into islands: sets that cannot affect each other this tick.

use super::{MARGIN, SKIN};
use crate::defs::TICK;
use crate::geom::{DisjointSets, Rect, SweepList};
use crate::sim::beams::{Activity, Structure};
use crate::sim::rigid::{RigidWorld, index_of};
use rapier2d::prelude::RigidBodyHandle;
use std::cell::OnceCell;

#[derive(Default)]
pub(crate) struct IslandMembers {
    /// Indices into the structures given, in order.
    pub structures: Vec<usize>,
    /// Fixed bodies pass nothing on, so one can be in several groups.
    pub bodies: Vec<RigidBodyHandle>,
    /// m that anything in it might move this tick.
    pub reach: f64,
}

#[derive(Clone, Copy)]
enum Item {
    Structure(usize),
    Body(RigidBodyHandle),
}

/// Of a body as the tick began.
#[derive(Clone)]
struct Measure {
    bounds: Rect,
    /// m/s.
    max_speed: f64,
    is_solid: bool,
}

/// An impact can send something off at twice the speed of what hit it.
fn reach_at(speed: f64) -> f64 {
    2.0 * speed * TICK + f64::from(SKIN + MARGIN)
}

/// Every group holds a structure. A sleeping one is in a group only if something awake is near it.
pub(crate) fn group_islands<'a>(structures: &[&'a Structure], rigid: &RigidWorld) -> Vec<IslandMembers> {
    let swept = |(index, structure): (usize, &&'a Structure)| {
        let travel = f64::from(structure.nodes.max_speed) * TICK;
        structure.pieces.bounds.iter().map(move |bounds| (index, bounds.grown(travel)))
    };
    // A body is asked about by each of its neighbours.
    let measures = vec![OnceCell::new(); rigid.index_count()];
    let measure = |body: RigidBodyHandle| -> &Measure {
        measures[index_of(body)].get_or_init(|| Measure {
            bounds: rigid.bounds_at(body, &rigid.state_before(body).pose),
            max_speed: rigid.max_speed(body),
            is_solid: rigid.is_solid(body),
        })
    };
    let bodies_near = |area: Rect| {
        let swept_into = move |&body: &RigidBodyHandle| {
            let Measure { bounds, max_speed, is_solid } = measure(body);
            *is_solid && bounds.grown(max_speed * TICK).overlaps(&area)
        };
        rigid.bodies_near(area.grown(rigid.max_displacement)).filter(swept_into)
    };
    let is_moving = |body: RigidBodyHandle| rigid.body(body).is_dynamic() && !rigid.body(body).is_sleeping();
    let any_moving = rigid.physics.active_bodies().any(|(body, _)| is_moving(body));
    let is_seed = |&index: &usize| match structures[index].activity {
        Activity::Awake => true,
        Activity::Asleep => {
            let mut pieces = structures[index].pieces.bounds.iter();
            any_moving && pieces.any(|bounds| bodies_near(bounds.grown(reach_at(0.0))).any(is_moving))
        }
        Activity::Frozen { .. } => false,
    };
    let mut seeds: Vec<usize> = (0..structures.len()).filter(is_seed).collect();
    if seeds.is_empty() {
        return Vec::new();
    }
    // The fastest go first, so that their reach passes to whatever they may hit.
    seeds.sort_by(|&a, &b| structures[b].nodes.max_speed.total_cmp(&structures[a].nodes.max_speed));
    let mut sweep = SweepList::default();
    sweep.refill(structures.iter().enumerate().filter(|(_, structure)| !structure.is_frozen()).flat_map(swept));

    let number = |item: Item| match item {
        Item::Structure(index) => index,
        Item::Body(body) => structures.len() + index_of(body),
    };
    let count = structures.len() + rigid.index_count();
    let mut sets = DisjointSets::new(count);
    let mut seen = vec![false; count];
    // Each with the item that it belongs with, and its reach.
    let mut found: Vec<(Item, usize, f64)> = Vec::new();
    let mut waiting = Vec::new();
    for seed in seeds {
        waiting.push((Item::Structure(seed), 0.0));
        while let Some((item, inherited)) = waiting.pop() {
            if std::mem::replace(&mut seen[number(item)], true) {
                continue;
            }
            let (pieces, speed) = match item {
                Item::Structure(index) => {
                    (&structures[index].pieces.bounds[..], structures[index].nodes.max_speed.into())
                }
                Item::Body(body) => (std::slice::from_ref(&measure(body).bounds), measure(body).max_speed),
            };
            let reach = reach_at(speed).max(inherited);
            found.push((item, number(item), reach));
            let near =
                |area: Rect| sweep.overlapping(area).map(Item::Structure).chain(bodies_near(area).map(Item::Body));
            for other in pieces.iter().flat_map(|bounds| near(bounds.grown(reach))) {
                if matches!(other, Item::Body(body) if !rigid.body(body).is_dynamic()) {
                    found.push((other, number(item), 0.0));
                } else {
                    sets.join(number(item), number(other));
                    if !seen[number(other)] {
                        waiting.push((other, reach));
                    }
                }
            }
        }
    }

    found.iter_mut().for_each(|(_, owner, _)| *owner = sets.find(*owner));
    found.sort_by_key(|&(item, set, _)| (set, number(item)));
    found.dedup_by_key(|&mut (item, set, _)| (set, number(item)));
    let collect = |members: &[(Item, usize, f64)]| {
        let mut group = IslandMembers::default();
        for &(item, _, reach) in members {
            group.reach = group.reach.max(reach);
            match item {
                Item::Structure(index) => group.structures.push(index),
                Item::Body(body) => group.bodies.push(body),
            }
        }
        group
    };
    found.chunk_by(|a, b| a.1 == b.1).map(collect).collect()
}
