//! What a tick's contacts mean beyond their forces: which wheels touch, and where it is worth a spark.

use super::island::Member;
use super::pair::{Face, Pair};
use super::slots::{Anchor, Slots};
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
    for pair in pairs.iter().filter(|pair| pair.toll.pressed && !matches!(pair.face, Face::Plane { .. })) {
        let mut rubber = false;
        for anchor in pair.anchors() {
            if let Anchor::Node(slot) = anchor {
                let member = &mut members[members.partition_point(|member| member.first_slot <= slot) - 1];
                let node = slot - member.first_slot;
                member.structure.note_touch(node);
                rubber |= member.structure.wheels().any(|(wheel, _)| wheel.tread.contains(&node));
            }
        }
        // A rolling tyre's nodes land all the time; only its slip is worth showing.
        let energy = pair.toll.rubbed + if rubber { 0.0 } else { pair.toll.struck };
        if energy > NOTICEABLE {
            let (at, velocity) = slots.track(pair.point);
            let (normal, on_terrain) =
                (pair.toll.normal.as_dvec2(), pair.anchors().iter().any(|anchor| matches!(anchor, Anchor::Fixed(_))));
            hits.push(Hit {
                at: at - normal * pair.radius,
                normal,
                velocity,
                energy: energy.into(),
                rubber,
                on_terrain,
            });
        }
    }
    hits
}
