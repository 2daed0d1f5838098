//! Builds the definitions that a scene names. Objects that ask for the same one share it.
//!
//! The scene reader calls the library, which calls the reader of each kind of object. Those get their pictures from
//! the [`FileCache`], so none of them calls back here.

use super::cache::{FileCache, named_file};
use super::paths::{has_extension, is_picture, settings_beside};
use super::vehicle::{Vehicle, is_vehicle};
use super::{Request, portable};
use crate::defs::{Diagnostic, Diagnostics, EditLocation, Source, SpriteDef, StructureDef};
use crate::formats::jbeam::{self, Choices};
use crate::formats::scene::Assets;
use crate::formats::{Entry, Value, soft, sprite};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Library {
    pub cache: FileCache,
    vehicles: HashMap<PathBuf, Option<Rc<Vehicle>>>,
    /// Only structures built with no overrides are shared.
    structures: HashMap<PathBuf, Arc<StructureDef>>,
    /// By the text of their settings.
    soft_bodies: HashMap<SettingsKey, Arc<StructureDef>>,
    sprites: HashMap<(SettingsKey, bool), Arc<SpriteDef>>,
}

impl Library {
    pub fn new(request: &Request) -> Self {
        Self { cache: FileCache::new(request), ..Self::default() }
    }

    fn build_vehicle(&mut self, path: &Path, asked: &Choices, diagnostics: &mut Diagnostics) -> Option<StructureDef> {
        if !self.vehicles.contains_key(path) {
            let vehicle = Vehicle::read(path, &mut self.cache, diagnostics).map(Rc::new);
            self.vehicles.insert(path.to_owned(), vehicle);
        }
        let vehicle = self.vehicles[path].clone()?;
        let choices = vehicle.choices(asked, &mut self.cache, diagnostics)?;
        if self.cache.is_linting {
            jbeam::report_typos(&vehicle.parts, diagnostics);
        }
        Some(jbeam::build(&vehicle.parts, &choices, &mut self.cache, diagnostics))
    }
}

/// A cache key: each setting's name, the file that sets it, and its value.
type SettingsKey = Vec<(String, PathBuf, String)>;

fn settings_key(settings: &Value) -> SettingsKey {
    let as_written = |entry: &Entry| (entry.key.clone(), entry.value.span.source.path.clone(), entry.value.to_string());
    settings.entries().iter().map(as_written).collect()
}

impl Assets for Library {
    fn structure(
        &mut self,
        value: &Value,
        choices: &Choices,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<StructureDef>> {
        let path = diagnostics.keep(named_file(value))?;
        let shareable = choices.overrides.is_empty();
        if shareable && let Some(known) = self.structures.get(&path) {
            return Some(known.clone());
        }
        let def = Arc::new(
            if is_vehicle(&path) && (path.exists() || !has_extension(&path, &["pc", "zip"]) || self.cache.exists(&path))
            {
                self.build_vehicle(&path, choices, diagnostics)?
            } else {
                jbeam::build(
                    &self.cache.parts_in(&path, &value.span, diagnostics)?,
                    choices,
                    &mut self.cache,
                    diagnostics,
                )
            },
        );
        if def.nodes.is_empty() && !self.cache.is_linting && !diagnostics.has_errors() {
            diagnostics.push(Diagnostic::error(
                "invalid",
                path.as_path(),
                "this has no nodes, so there is nothing to simulate",
            ));
        }
        if shareable {
            self.structures.insert(path, def.clone());
        }
        Some(def)
    }

    fn settings(&mut self, value: &Value, kind: &str, diagnostics: &mut Diagnostics) -> Option<Value> {
        let path = diagnostics.keep(named_file(value))?;
        if !is_picture(&path) {
            return self.cache.document(&path, Some(&value.span), diagnostics).map(|document| Value::clone(&document));
        }
        let (mut settings, beside) = (value.clone(), settings_beside(&path));
        if self.cache.exists(&beside) {
            settings.kind = self.cache.document(&beside, None, diagnostics)?.kind.clone();
            sprite::keep_keys_of(kind, &mut settings);
        }
        settings.set(&["texture"], value.clone());
        Some(settings)
    }

    fn portable(&self, value: &Value) -> serde_json::Value {
        portable::to_json(value)
    }

    fn settings_location(&self, settings: &Value) -> EditLocation {
        let path = &settings.span.source.path;
        EditLocation::at(&if is_picture(path) {
            Source::new(settings_beside(path), String::new()).span(0..0)
        } else {
            settings.span.clone()
        })
    }

    fn sprite(&mut self, settings: &Value, mirrored: bool, diagnostics: &mut Diagnostics) -> Option<Arc<SpriteDef>> {
        let key = (settings_key(settings), mirrored);
        if !self.sprites.contains_key(&key) {
            let def = Arc::new(sprite::read(settings, mirrored, &mut self.cache, diagnostics)?);
            self.sprites.insert(key.clone(), def);
        }
        self.sprites.get(&key).cloned()
    }

    fn soft_body(&mut self, settings: &Value, diagnostics: &mut Diagnostics) -> Option<Arc<StructureDef>> {
        let key = settings_key(settings);
        if !self.soft_bodies.contains_key(&key) {
            let def = Arc::new(soft::bake(settings, &mut self.cache, diagnostics)?);
            self.soft_bodies.insert(key.clone(), def);
        }
        self.soft_bodies.get(&key).cloned()
    }
}
