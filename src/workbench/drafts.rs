//! Tuning that is not saved yet. It names what it changes by ids and keys, not by positions in the
//! text, so it outlasts edits to the files.

use crate::defs::{Command, EditLocation, ObjectDef, Scene, Shape, StructureDef, TunableKey};
use crate::formats::patch;
use crate::load::Edit;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Locator {
    /// A node's id or a beam's two ids. `repeat` counts the earlier rows with the same ids.
    Row {
        key: TunableKey,
        ids: Vec<String>,
        repeat: u32,
    },
    Path(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(super) struct Target {
    pub file: PathBuf,
    // Recovery files already on disk use this key.
    #[serde(rename = "place")]
    pub locator: Locator,
}

impl Target {
    pub fn at_location(edit_location: &EditLocation) -> Self {
        let steps = patch::parse(&edit_location.span.source)
            .map(|root| patch::find(&root, &edit_location.span).0)
            .unwrap_or_default();
        Self {
            file: edit_location.span.source.path.clone(),
            locator: Locator::Path(steps.into_iter().chain(edit_location.keys.clone()).collect()),
        }
    }

    /// The target of each row that has `key`.
    pub fn of_rows(def: &StructureDef, key: TunableKey) -> Vec<Self> {
        let mut seen: HashMap<Vec<usize>, u32> = HashMap::new();
        let target = |row: usize| {
            let nodes = if key == TunableKey::NodeWeight { vec![row] } else { def.beams[row].ends().to_vec() };
            let ids = nodes.iter().map(|&node| def.nodes[node].id.clone()).collect();
            let repeat = *seen.entry(nodes).and_modify(|count| *count += 1).or_default();
            Self { file: def.provenance(key, row).0.0.source.path.clone(), locator: Locator::Row { key, ids, repeat } }
        };
        def.rows(key).map(target).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct Change {
    /// The value to write.
    pub value: serde_json::Value,
    /// The file's text for it when it was first tuned, to detect conflicts; `None` if the file had none.
    pub was: Option<String>,
}

impl Change {
    pub fn number(&self) -> f32 {
        self.value.as_f64().map_or(f32::INFINITY, |number| number as f32)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Drafts(pub BTreeMap<Target, Change>);

impl Drafts {
    /// The changes to settings, as edits that the loader applies to the files' text.
    pub fn edits(&self) -> Vec<(PathBuf, Edit)> {
        let edit = |(target, change): (&Target, &Change)| match &target.locator {
            Locator::Path(path) => Some((target.file.clone(), Edit::Set(path.clone(), change.value.clone()))),
            Locator::Row { .. } => None,
        };
        self.0.iter().filter_map(edit).collect()
    }

    /// The changes to a structure's rows.
    pub fn rows_of(&self, def: &StructureDef) -> Vec<(TunableKey, usize, &Change)> {
        let is_tuned = |key: TunableKey| {
            let mut files: Vec<&Path> = self
                .0
                .keys()
                .filter(|target| matches!(target.locator, Locator::Row { key: own, .. } if own == key))
                .map(|target| &*target.file)
                .collect();
            files.dedup();
            def.rows(key).any(|row| files.contains(&&*def.provenance(key, row).0.0.source.path))
        };
        let of_key = |key: TunableKey| {
            Target::of_rows(def, key)
                .into_iter()
                .enumerate()
                .filter_map(move |(row, target)| Some((key, row, self.0.get(&target)?)))
        };
        TunableKey::ALL.into_iter().filter(|&key| is_tuned(key)).flat_map(of_key).collect()
    }

    pub fn tuned_object(&self, object: &ObjectDef) -> ObjectDef {
        let mut object = object.clone();
        if let Shape::Structure(def) = &mut object.shape {
            for (key, row, change) in self.rows_of(def) {
                Arc::make_mut(def).set_value(key, row, change.number());
            }
        }
        object
    }

    pub fn tuned_scene(&self, scene: &Scene) -> Scene {
        let mut scene =
            Scene { objects: scene.objects.iter().map(|object| self.tuned_object(object)).collect(), ..scene.clone() };
        for entry in &mut scene.script {
            if let Command::Spawn(object) = &mut entry.command {
                *object = Arc::new(self.tuned_object(object));
            }
        }
        scene
    }
}
