//! Turns tuning into new contents for the files, which differ from the old in those values alone.

use super::drafts::{Drafts, Place};
use super::tuner::Base;
use crate::defs::{ObjectDef, Source, Span, StructureDef, TunableKey, to_f64_decimal};
use crate::formats::patch::{self, Splice};
use crate::formats::{Value, encode_like};
use crate::load::{self, Edit, Request, samples};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug, PartialEq)]
pub(crate) enum Refusal {
    /// It would overwrite what the text says. Insisting goes ahead.
    Overwrites(String),
    /// A tuned file is built into the program.
    BuiltIn,
    Failed(String),
}

pub(super) fn written_at(root: &Value, place: &Place) -> Option<String> {
    let Place::Path(path) = place else { return None };
    Some(patch::follow(root, path)).filter(|(_, rest)| rest.is_empty()).map(|(found, _)| found.span.text().to_owned())
}

/// A span's file, and where in it the span begins.
type PointOrObject = (PathBuf, usize);

fn spot(span: &Span) -> PointOrObject {
    (span.source.path.clone(), span.bytes().start)
}

fn is_expression(span: &Span) -> bool {
    span.text().starts_with("\"$")
}

/// What to write for a row's new value. A `scale` key may stand between the two.
fn as_written(def: &StructureDef, key: TunableKey, row: usize, value: f32) -> String {
    let written = def.provenance(key, row).1.of(key).and_then(|span| span.text().parse::<f64>().ok());
    let scale = written
        .map(|written| f64::from(def.value(key, row)) / written)
        .filter(|scale| scale.is_normal() && (scale - 1.0).abs() > 1e-6);
    if value.is_finite() {
        to_f64_decimal((f64::from(value) / scale.unwrap_or(1.0)) as f32).to_string()
    } else {
        "\"FLT_MAX\"".to_owned()
    }
}

/// Of one row: each key's new text, and the cell that gives it now.
type NewValues = BTreeMap<TunableKey, (String, Option<Span>)>;

#[derive(Default)]
struct Plan {
    /// For each shared cell, the text that every row which uses it wants; `None` if they differ.
    cells: BTreeMap<PointOrObject, Option<String>>,
    rows: BTreeMap<PointOrObject, (Span, NewValues)>,
    objections: Vec<String>,
}

impl Plan {
    fn add(&mut self, def: &StructureDef, drafts: &Drafts) {
        let changes: BTreeMap<_, _> =
            drafts.rows_of(def).into_iter().map(|(key, row, change)| ((key, row), change)).collect();
        for (key, row) in TunableKey::ALL.into_iter().flat_map(|key| def.rows(key).map(move |row| (key, row))) {
            let (origin, given) = def.provenance(key, row);
            let change = changes.get(&(key, row)).filter(|change| change.number() != def.value(key, row));
            let (cell, text) = (given.of(key), change.map(|change| as_written(def, key, row, change.number())));
            if let Some(cell) = cell {
                self.cells
                    .entry(spot(cell))
                    .and_modify(|wanted| drop(wanted.take_if(|wanted| Some(&*wanted) != text.as_ref())))
                    .or_insert(text.clone());
            }
            let (Some(change), Some(text)) = (change, text) else { continue };
            let (name, place) = (key.name(), cell.unwrap_or(&origin.0));
            if cell.map(Span::text) != change.was.as_deref() {
                self.objections.push(format!("`{name}` at {place} has been edited since it was tuned"));
            } else if cell.is_some_and(is_expression) {
                self.objections.push(format!("`{name}` at {place} is the expression {}", place.text()));
            }
            self.rows
                .entry(spot(&origin.0))
                .or_insert_with(|| (origin.0.clone(), BTreeMap::new()))
                .1
                .insert(key, (text, cell.cloned()));
        }
    }

    /// With `share`, a cell that all its rows agree on is changed; otherwise each row gets an option.
    fn texts(&self, share: bool) -> BTreeMap<PathBuf, String> {
        let mut files: BTreeMap<PathBuf, (Arc<Source>, Vec<Splice>)> = BTreeMap::new();
        let mut roots: BTreeMap<&PathBuf, Option<Value>> = BTreeMap::new();
        let mut add = |span: &Span, splices: Vec<Splice>| {
            files.entry(span.source.path.clone()).or_insert_with(|| (span.source.clone(), Vec::new())).1.extend(splices)
        };
        for ((path, _), (row, values)) in &self.rows {
            let mut options = Vec::new();
            for (key, (text, cell)) in values {
                let is_own = |cell: &Span| cell.source.path == *path && row.bytes().contains(&cell.bytes().start);
                let is_agreed = |cell: &Span| {
                    share
                        && self.cells[&spot(cell)].is_some()
                        && !is_expression(cell)
                        && cell.source.path.extension() == path.extension()
                };
                match cell.as_ref().filter(|cell| is_own(cell) || is_agreed(cell)) {
                    Some(cell) => add(cell, vec![Splice { bytes: cell.bytes(), text: text.clone() }]),
                    None => options.push((key.name(), text.clone())),
                }
            }
            if let Some(root) =
                roots.entry(path).or_insert_with(|| patch::parse(&row.source)).as_ref().filter(|_| !options.is_empty())
            {
                add(row, patch::row_options(patch::find(root, row).1, &options));
            }
        }
        files.into_iter().map(|(path, (source, splices))| (path, patch::spliced(&source.text, splices))).collect()
    }
}

/// Why a structure as it would reload differs from how it is tuned, if it does.
fn mismatch(tuned: &ObjectDef, reloaded: &ObjectDef) -> Option<String> {
    let (tuned, reloaded) = (tuned.structure()?, reloaded.structure()?);
    if !tuned.has_shape_of(reloaded) {
        return Some("its rows cannot take options".to_owned());
    }
    let rows = |key: TunableKey| {
        (0..if key == TunableKey::NodeWeight { tuned.nodes.len() } else { tuned.beams.len() })
            .map(move |row| (key, row))
    };
    let differs = |&(key, row): &(TunableKey, usize)| {
        // A 3D wheel's axle takes its stiffness from its nodes' weights.
        let is_axle = key != TunableKey::NodeWeight
            && tuned.machinery.wheels.iter().any(|wheel| wheel.mount.is_some() && wheel.hub_beams.start == row + 1);
        let (wanted, found) = (tuned.value(key, row), reloaded.value(key, row));
        wanted != found && !is_axle && !(-1e-6..1e-6).contains(&(wanted / found - 1.0))
    };
    let (key, row) = TunableKey::ALL.into_iter().flat_map(rows).find(differs)?;
    let (origin, given) = reloaded.provenance(key, row);
    Some(format!(
        "`{}` of the row at {} would come from {} instead",
        key.name(),
        origin.0,
        given.of(key).unwrap_or(&origin.0)
    ))
}

/// The new bytes of each file. They have been loaded, and found to give the tuned values.
pub(super) fn prepare(
    request: &Request,
    base: &Base,
    drafts: &Drafts,
    insist: bool,
) -> Result<Vec<(PathBuf, Vec<u8>)>, Refusal> {
    if drafts.0.keys().any(|target| samples::is_embedded(&target.file)) {
        return Err(Refusal::BuiltIn);
    }
    if let Some(archive) = drafts.0.keys().find_map(|target| load::archive_of(&target.file)) {
        return Err(Refusal::Failed(format!("Nothing was saved: unpack {} to edit it", archive.display())));
    }
    let mut plan = Plan::default();
    base.objects().filter_map(ObjectDef::structure).for_each(|def| plan.add(def, drafts));
    let mut texts = BTreeMap::new();
    for (target, change) in drafts.0.iter().filter(|(target, _)| matches!(target.place, Place::Path(_))) {
        let on_disk = load::read_text(&target.file, &[]);
        if patch::parse(&on_disk).and_then(|root| written_at(&root, &target.place)) != change.was {
            plan.objections.push(format!("a tuned setting in {} has been edited since", target.file.display()));
        }
        texts.entry(target.file.clone()).or_insert_with(|| load::read_text(&target.file, &request.edits).text.clone());
    }
    if let Some(first) = plan.objections.first().filter(|_| !insist) {
        let others = plan.objections.iter().any(|other| other != first);
        return Err(Refusal::Overwrites(format!("{first}{}", if others { ", and there are more" } else { "" })));
    }
    let attempt = |share: bool| {
        let texts: BTreeMap<PathBuf, String> = texts.clone().into_iter().chain(plan.texts(share)).collect();
        let edits = texts.iter().map(|(path, text)| (path.clone(), Edit::Replace(text.clone()))).collect();
        let (Some(reloaded), ..) = Base::load(&Request { edits, ..request.clone() }) else {
            return Err("the files would not load".to_owned());
        };
        base.objects()
            .zip(reloaded.objects())
            .find_map(|(old, new)| mismatch(&drafts.tuned_object(old), new))
            .map_or(Ok(texts), Err)
    };
    let texts = attempt(true)
        .or_else(|_| attempt(false))
        .map_err(|cause| Refusal::Failed(format!("Nothing was saved, because {cause}")))?;
    let encoded = |(path, text): (PathBuf, String)| {
        let (bytes, fingerprint) = load::read_with_fingerprint(&path);
        let failure = |cause: &str| Refusal::Failed(format!("Nothing was saved, because {} {cause}", path.display()));
        if base.files.get(&path).is_some_and(|&known| known != fingerprint) {
            return Err(failure("has changed on disk and has not reloaded"));
        }
        let bytes = encode_like(&bytes, &text).ok_or_else(|| failure("holds bytes that could not be kept"))?;
        Ok((path, bytes))
    };
    texts.into_iter().map(encoded).collect()
}
