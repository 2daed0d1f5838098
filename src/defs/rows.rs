//! A structure's rows by their tunable values and by their groups.

use super::{MassParts, Origin, StructureDef, TunableKey, ValueSpans};
use std::collections::BTreeMap;

impl StructureDef {
    /// The rows of the `nodes` or `beams` table, whichever has `key`. Rows generated for wheels are left out.
    pub fn rows(&self, key: TunableKey) -> std::ops::Range<usize> {
        0..if key == TunableKey::NodeWeight { self.written_nodes } else { self.written_beams }
    }

    pub fn value(&self, key: TunableKey, row: usize) -> f32 {
        match key {
            TunableKey::BeamSpring => self.beams[row].spring,
            TunableKey::BeamDamp => self.beams[row].damp,
            TunableKey::BeamDeform => self.beams[row].deform,
            TunableKey::BeamStrength => self.beams[row].strength,
            TunableKey::NodeWeight => self.nodes[row].mass_parts.map_or(self.nodes[row].mass, |parts| parts.own),
        }
    }

    pub fn set_value(&mut self, key: TunableKey, row: usize, value: f32) {
        match key {
            TunableKey::BeamSpring => self.beams[row].set_spring(value),
            TunableKey::BeamDamp => self.beams[row].set_damp(value),
            TunableKey::BeamDeform => self.beams[row].deform = value,
            TunableKey::BeamStrength => self.beams[row].strength = value,
            TunableKey::NodeWeight => {
                let node = &mut self.nodes[row];
                node.mass_parts = node.mass_parts.map(|parts| MassParts { own: value, ..parts });
                node.mass = value + node.mass_parts.map_or(0.0, |parts| parts.of_beams);
            }
        }
    }

    /// For people: a beam's ends.
    pub fn beam_label(&self, beam: usize) -> String {
        self.beams[beam].ends().map(|node| self.nodes[node].id.as_str()).join(" – ")
    }

    pub fn provenance(&self, key: TunableKey, row: usize) -> (&Origin, &ValueSpans) {
        if key == TunableKey::NodeWeight {
            (&self.nodes[row].origin, &self.nodes[row].value_spans)
        } else {
            (&self.beams[row].origin, &self.beams[row].value_spans)
        }
    }

    /// The nodes and the beams of each group. A beam is in the groups that both its ends are in.
    /// A beam between two groups also belongs to the one with fewer nodes, so a crumple zone includes its mounts.
    pub fn groups(&self) -> BTreeMap<&str, Group> {
        let mut groups: BTreeMap<&str, Group> = BTreeMap::new();
        for (index, node) in self.nodes.iter().enumerate() {
            node.groups.iter().for_each(|name| groups.entry(name).or_default().nodes.push(index));
        }
        for (index, beam) in self.beams.iter().enumerate() {
            let [a, b] = beam.ends().map(|node| &self.nodes[node].groups);
            let smallest = a.iter().chain(b).min_by_key(|name| (groups[name.as_str()].nodes.len(), *name));
            let mut names: Vec<&String> = a.iter().filter(|name| b.contains(name)).collect();
            // A beam between two groups belongs to the one with fewer nodes.
            if !a.is_empty() && !b.is_empty() {
                names.extend(smallest);
            }
            names.sort();
            names.dedup();
            names.into_iter().for_each(|name| groups.entry(name).or_default().beams.push(index));
        }
        groups
    }

    /// The rows of a key, within a group if one is named.
    pub fn rows_in(&self, key: TunableKey, group: Option<&str>) -> Vec<usize> {
        let Some(name) = group else { return self.rows(key).collect() };
        let Group { nodes, beams } = self.groups().remove(name).unwrap_or_default();
        (if key == TunableKey::NodeWeight { nodes } else { beams })
            .into_iter()
            .filter(|row| self.rows(key).contains(row))
            .collect()
    }
}

#[derive(Default)]
pub(crate) struct Group {
    pub nodes: Vec<usize>,
    pub beams: Vec<usize>,
}
