//! A structure's rows by their tunable values and by their groups.

use super::{Origin, StructureDef, ValueSpans};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The values that can be changed while a structure runs. A row is a node for `NodeWeight`, and else a beam.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) enum TunableKey {
    BeamSpring,
    BeamDamp,
    BeamDeform,
    BeamStrength,
    NodeWeight,
}

impl TunableKey {
    pub const ALL: [Self; 5] =
        [Self::BeamSpring, Self::BeamDamp, Self::BeamDeform, Self::BeamStrength, Self::NodeWeight];

    pub fn name(self) -> &'static str {
        ["beamSpring", "beamDamp", "beamDeform", "beamStrength", "nodeWeight"][self as usize]
    }

    pub fn unit(self) -> &'static str {
        ["N/m", "N·s/m", "N", "N", "kg"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|key| key.name() == name)
    }

    /// Why a value cannot be used, if so.
    pub fn problem_with(self, value: f64) -> Option<String> {
        match self {
            Self::BeamDeform | Self::BeamStrength => super::Threshold::try_from(value).err(),
            Self::BeamSpring | Self::BeamDamp => super::NonNegative::try_from(value).err(),
            Self::NodeWeight => super::Positive::try_from(value).err(),
        }
    }
}

impl StructureDef {
    /// Those of the `nodes` or the `beams` table. Wheels have keys of their own.
    pub fn rows(&self, key: TunableKey) -> std::ops::Range<usize> {
        0..if key == TunableKey::NodeWeight { self.written_nodes } else { self.written_beams }
    }

    pub fn value(&self, key: TunableKey, row: usize) -> f32 {
        match key {
            TunableKey::BeamSpring => self.beams[row].spring,
            TunableKey::BeamDamp => self.beams[row].damp,
            TunableKey::BeamDeform => self.beams[row].deform,
            TunableKey::BeamStrength => self.beams[row].strength,
            TunableKey::NodeWeight => self.nodes[row].mass,
        }
    }

    pub fn set_value(&mut self, key: TunableKey, row: usize, value: f32) {
        match key {
            TunableKey::BeamSpring => self.beams[row].set_spring(value),
            TunableKey::BeamDamp => self.beams[row].set_damp(value),
            TunableKey::BeamDeform => self.beams[row].deform = value,
            TunableKey::BeamStrength => self.beams[row].strength = value,
            TunableKey::NodeWeight => self.nodes[row].mass = value,
        }
    }

    /// For people: a beam's ends.
    pub fn name_of(&self, beam: usize) -> String {
        self.beams[beam].ends().map(|node| self.nodes[node].id.as_str()).join(" – ")
    }

    pub fn provenance(&self, key: TunableKey, row: usize) -> (&Origin, &ValueSpans) {
        if key == TunableKey::NodeWeight {
            (&self.nodes[row].origin, &self.nodes[row].given)
        } else {
            (&self.beams[row].origin, &self.beams[row].given)
        }
    }

    /// The nodes and the beams of each group. A beam is in the groups that both its ends are in.
    /// One that joins two groups is in the smaller, so a crumple zone has the beams that mount it.
    pub fn groups(&self) -> BTreeMap<&str, Group> {
        let mut groups: BTreeMap<&str, Group> = BTreeMap::new();
        for (index, node) in self.nodes.iter().enumerate() {
            node.groups.iter().for_each(|name| groups.entry(name).or_default().nodes.push(index));
        }
        for (index, beam) in self.beams.iter().enumerate() {
            let [a, b] = beam.ends().map(|node| &self.nodes[node].groups);
            let smallest = a.iter().chain(b).min_by_key(|name| (groups[name.as_str()].nodes.len(), *name));
            let mut names: Vec<&String> = a
                .iter()
                .filter(|name| b.contains(name))
                .chain(smallest.filter(|_| !a.is_empty() && !b.is_empty()))
                .collect();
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
