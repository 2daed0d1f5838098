//! What a tick's contacts mean beyond their forces: which wheels touch, and where it is worth a spark.

use super::member::{Member, member_at};
use super::pair::Pair;
use super::slots::Slots;
use glam::DVec2;

/// Energy that one contact of a structure turned into heat during a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub at: DVec2,
    pub normal: DVec2,
    pub velocity: DVec2,
    /// J.
    pub energy: f64,
    /// Whether it was a tyre.
    pub rubber: bool,
    pub on_terrain: bool,
}

pub(super) fn report(pairs: &[Pair], slots: &Slots, members: &mut [Member]) -> Vec<Hit> {
    /// J in one tick.
    const NOTICEABLE: f32 = 8.0;
    let mut hits = Vec::new();
    for pair in pairs.iter().filter(|pair| pair.work.pressed) {
        let (mut rubber, on_terrain) = (false, pair.is_with_terrain());
        for (slot, sign) in [(pair.point, 1.0), (pair.ends[0], -1.0)] {
            if let Some((member, node)) = member_at(members, slots.base_of(slot as usize)) {
                let member = &mut members[member];
                member.structure.note_touch(node);
                if let Some(tissue) = member.structure.tissue.as_mut().filter(|_| !pair.is_within_one_owner()) {
                    tissue.contact_impulses.push((node, pair.work.normal_impulse));
                }
                if on_terrain {
                    member.structure.note_landing(node, pair.work.normal * pair.work.normal_impulse * sign);
                }
                rubber |= member.structure.wheels().any(|(wheel, _)| wheel.tread.contains(&node));
            }
        }
        // A rolling tyre's nodes land all the time; only its slip is worth showing.
        let energy = pair.work.friction_energy + if rubber { 0.0 } else { pair.work.impact_energy };
        if energy > NOTICEABLE {
            let (point, normal) = (pair.point as usize, pair.work.normal.as_dvec2());
            hits.push(Hit {
                at: slots.position(point) - normal * f64::from(pair.radii[0]),
                normal,
                velocity: slots.velocity(point).as_dvec2(),
                energy: energy.into(),
                rubber,
                on_terrain,
            });
        }
    }
    hits
}
