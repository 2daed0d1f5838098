//! The figures of a world as one row of a table, for `run --csv`, `sweep` and the window's comparison.

use super::EncodeError;
use crate::defs::did_you_mean;
use crate::sim::{Object, World};

/// `OBJECT.NODE:NODE`: a distance to measure.
#[derive(Clone, Debug)]
pub(crate) struct Distance(pub String);

#[derive(Debug, thiserror::Error)]
pub(crate) enum DistanceError {
    #[error("`{0}` must be OBJECT.NODE:NODE, of a structure that is in the scene")]
    NoSuchStructure(String),
    #[error("`{object}` has no node `{id}`{suggestion}")]
    NoSuchNode { object: String, id: String, suggestion: String },
}

impl Distance {
    fn nodes_in(&self, object: &Object) -> Option<Result<[usize; 2], DistanceError>> {
        let (a, b) = self.0.strip_prefix(object.name.as_str())?.strip_prefix('.')?.split_once(':')?;
        let nodes = &object.structure()?.def.nodes;
        let find = |id: &str| {
            let missing = || DistanceError::NoSuchNode {
                object: object.name.clone(),
                id: id.to_owned(),
                suggestion: did_you_mean(id, nodes.iter().map(|node| node.id.as_str())),
            };
            nodes.iter().position(|node| node.id == id).ok_or_else(missing)
        };
        Some(find(a).and_then(|a| Ok([a, find(b)?])))
    }

    /// The present distance, in m.
    pub fn in_world(&self, world: &World) -> Result<f64, DistanceError> {
        let found = world.objects.iter().find_map(|object| Some((object.structure()?, self.nodes_in(object)?)));
        let (structure, nodes) = found.ok_or_else(|| DistanceError::NoSuchStructure(self.0.clone()))?;
        nodes.map(|nodes| structure.nodes.distance(nodes))
    }
}

/// An object's figures by name, in SI units.
pub(crate) fn figures(world: &World, object: &Object) -> Vec<(String, f64)> {
    let summary = world.summary(object);
    let common = [
        ("x", summary.center.x),
        ("y", summary.center.y),
        ("vx", summary.velocity.x),
        ("vy", summary.velocity.y),
        ("kinetic_energy", summary.kinetic_energy),
        ("pieces", summary.pieces as f64),
    ];
    let named = |(name, value): (&str, f64)| (name.to_owned(), value);
    let mut figures = Vec::from(common.map(named));
    if let Some(structure) = object.structure() {
        let crash = [
            ("deceleration", structure.metrics.accelerometer.now),
            ("peak_deceleration", structure.metrics.accelerometer.peak),
            ("crush", structure.crush()),
            ("deformed", summary.deformed as f64),
            ("broken", summary.broken as f64),
            ("absorbed", structure.absorbed()),
        ];
        figures.extend(crash.map(named));
        for (group, energy) in structure.absorbed_by_group() {
            figures.push((format!("absorbed@{group}"), energy));
        }
    }
    figures
}

/// Each column's name, with its value.
pub(crate) fn row(world: &World, distances: &[Distance]) -> Vec<(String, f64)> {
    let of_objects = world.objects.iter().flat_map(|object| {
        figures(world, object).into_iter().map(|(name, value)| (format!("{}.{name}", object.name), value))
    });
    of_objects
        .chain(distances.iter().filter_map(|distance| Some((distance.0.clone(), distance.in_world(world).ok()?))))
        .collect()
}

/// Rows of cells by column name. A column first seen in a later row is empty in the earlier ones.
#[derive(Default)]
pub(crate) struct Table {
    columns: Vec<String>,
    index_of: std::collections::HashMap<String, usize>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn push(&mut self, cells: impl IntoIterator<Item = (String, String)>) {
        let mut row = Vec::new();
        for (name, cell) in cells {
            let index = *self.index_of.entry(name).or_insert_with_key(|name| {
                self.columns.push(name.clone());
                self.columns.len() - 1
            });
            row.resize(row.len().max(index + 1), String::new());
            row[index] = cell;
        }
        self.rows.push(row);
    }

    pub fn to_csv(&self) -> Result<Vec<u8>, EncodeError> {
        // A spreadsheet would run text that begins like a formula.
        let as_text = |cell: &str| {
            let is_formula =
                cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && !cell.parse::<f64>().is_ok_and(f64::is_finite);
            if is_formula { format!("'{cell}") } else { cell.to_owned() }
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in std::iter::once(&self.columns).chain(&self.rows) {
            let cells = (0..self.columns.len()).map(|index| as_text(row.get(index).map_or("", String::as_str)));
            writer.write_record(cells)?;
        }
        writer.into_inner().map_err(|error| error.into_error().into())
    }
}
