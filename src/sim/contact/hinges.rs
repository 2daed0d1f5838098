//! A hinge as four contacts: its one anchor is kept from passing the other in each direction along each axis.

use super::context::StepContext;
use super::member::Member;
use super::pair::{ContactMaterial, ContactWork, Face, Pair};
use super::proxy::Proxy;
use super::slots::Slots;
use crate::defs::Friction;
use crate::sim::hinges::Anchor;
use glam::Vec2;

/// Keeps a hinge's features apart from those of points, edges and pieces.
const HINGE_BITS: u32 = 0b111 << 28;
/// N with which its anchors are drawn back together, from 1 mm apart.
const MAX_PULL: f32 = 1e6;

/// For the hinges whose anchors are both in the island.
pub(super) fn add_hinges(
    members: &[Member],
    proxies: &[Proxy],
    context: &StepContext,
    slots: &mut Slots,
    pairs: &mut Vec<Pair>,
) {
    let mut find = |anchor: Anchor| match anchor {
        Anchor::Node(id, node) => {
            let member = members.iter().find(|member| member.id == id && member.mesh.is_some())?;
            Some((member.owner(), member.first_slot + node))
        }
        Anchor::Body(handle, local) => {
            let proxy = proxies.iter().find(|proxy| proxy.handle == handle)?;
            let arm = proxy.pose.rotation * (local - context.rigid.body(handle).local_center_of_mass());
            Some((proxy.owner(), proxy.attach(arm, slots)))
        }
    };
    let found: Vec<_> =
        (0..).zip(context.hinges).filter_map(|(index, &[a, b])| Some((index, find(a)?, find(b)?))).collect();
    for (index, (owner, point), (other_owner, other)) in found {
        for (side, normal) in (0..).zip([Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]) {
            let feature: u32 = HINGE_BITS | index << 2 | side;
            let key = (owner.feature(feature), other_owner.feature(feature));
            pairs.push(Pair {
                key,
                point: point as u32,
                ends: [other as u32; 2],
                offset: slots.start_offset(other, point),
                face: Face::Plane { normal },
                radii: [0.0; 2],
                standoff: 0.0,
                material: ContactMaterial {
                    friction: Friction::uniform(0.0),
                    max_friction: f32::INFINITY,
                    restitution: 0.0,
                    max_push: MAX_PULL,
                },
                warm_start: context.cache.get(key),
                work: ContactWork::default(),
            });
        }
    }
}
