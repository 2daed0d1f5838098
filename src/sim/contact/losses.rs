//! What a tick's contacts mean beyond their forces: which wheels touch, and how much energy was lost where.

use super::member::{Member, member_at};
use super::pair::Pair;
use super::proxy::Proxy;
use super::slots::Slots;
use crate::defs::TICK;
use crate::sim::contact_loss::{ContactLoss, ContactSide};
use crate::sim::events::Event;

/// Tells each structure which of its nodes were pressed on, and how hard.
pub(super) fn record_touches(pairs: &[Pair], slots: &Slots, members: &mut [Member]) {
    for pair in pairs.iter().filter(|pair| pair.work.pressed) {
        for (slot, sign) in [(pair.point, 1.0), (pair.ends[0], -1.0)] {
            let Some((member, node)) = member_at(members, slots.base_of(slot as usize)) else { continue };
            let structure = &mut *members[member].structure;
            structure.mark_wheel_contact(node);
            if let Some(soft_body) = &mut structure.soft_body
                && !pair.is_within_one_owner()
            {
                soft_body.contact_impulses.push((node, pair.work.normal_impulse));
            }
            if pair.is_with_terrain() {
                structure.record_terrain_impulse(node, pair.work.normal * pair.work.normal_impulse * sign);
            }
        }
    }
}

/// Of the pairs that lost enough to report.
pub(super) fn contact_losses(pairs: &[Pair], slots: &Slots, members: &[Member], proxies: &[Proxy]) -> Vec<ContactLoss> {
    let side = |slot: u32| {
        let slot = slots.base_of(slot as usize);
        if let Some((member, node)) = member_at(members, slot) {
            let Member { id, structure, .. } = &members[member];
            let is_tyre = structure.def.machinery.wheels.iter().any(|wheel| wheel.tread.contains(&node));
            return if is_tyre { ContactSide::Tyre(*id) } else { ContactSide::Object(*id) };
        }
        let proxy = proxies.binary_search_by_key(&slot, |proxy| proxy.slot);
        proxy.map_or(ContactSide::Terrain, |index| ContactSide::Object(proxies[index].object))
    };
    let loss = |pair: &Pair| {
        let (point, normal) = (pair.point as usize, pair.work.normal.as_dvec2());
        ContactLoss {
            sides: [pair.point, pair.ends[0]].map(side),
            position: slots.position(point) - normal * f64::from(pair.radii[0]),
            normal,
            velocities: [pair.point, pair.ends[0]].map(|slot| slots.displacement(slot as usize).as_dvec2() / TICK),
            impact_energy: pair.work.impact_energy.into(),
            friction_energy: pair.work.friction_energy.into(),
        }
    };
    let is_reported =
        |pair: &&Pair| f64::from(pair.work.impact_energy.max(pair.work.friction_energy)) >= Event::MIN_CONTACT_ENERGY;
    pairs.iter().filter(is_reported).map(loss).collect()
}
