//! Follows up the beams that have yielded or broken, and reports them.

use super::events::{Event, EventKind, Material, Participant};
use super::{Body, Structure, World};

impl Structure {
    /// At the middle of a beam.
    fn beam_event(&self, kind: EventKind, beam: usize, whole: Participant, strength: f32) -> Event {
        let [a, b] = self.def.beams[beam].ends();
        let is_tyre = self.def.machinery.wheels.iter().any(|wheel| wheel.tyre_beams.contains(&beam));
        Event {
            participants: [
                Some(if is_tyre { Participant { material: Material::Rubber, ..whole } } else { whole }),
                None,
            ],
            velocity: self.nodes.velocity[a].midpoint(self.nodes.velocity[b]).as_dvec2().into(),
            strength: strength.into(),
            ..Event::new(kind, self.nodes.position[a].midpoint(self.nodes.position[b]))
        }
    }
}

impl World {
    /// Call after each tick and each command.
    pub(super) fn process_damage(&mut self) {
        for object in &mut self.objects {
            let participant = object.as_participant();
            let Body::Structure(structure) = &mut object.body else { continue };
            let [yielded, broken] = structure.log_failures(self.tick);
            self.damage.yielded += yielded;
            self.damage.broken += broken;
            if let Some((beam, work)) = structure.take_plastic_work() {
                self.events.push(self.tick, structure.beam_event(EventKind::Yield, beam, participant, work));
            }
            if structure.damage.recent_breaks.is_empty() {
                continue;
            }
            structure.with_soft_body(|soft_body, structure| soft_body.process_breaks(structure, self.tick));
            let kind = if structure.soft_body.is_some() { EventKind::Tear } else { EventKind::Break };
            for beam in std::mem::take(&mut structure.damage.recent_breaks) {
                let energy = structure.released_energy(beam);
                self.events.push(self.tick, structure.beam_event(kind, beam, participant, energy));
            }
        }
    }
}
