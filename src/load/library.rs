//! The files of one load. Each is read once, however many objects use it.

use super::edits::{Edit, edited};
use super::files;
use super::reader::Reader;
use super::vehicle::{Vehicle, is_vehicle};
use super::{Request, lone, portable};
use crate::defs::{
    Diagnostic, Diagnostics, EditLocation, Picture, Place, Severity, Source, Span, SpriteDef, StructureDef,
    did_you_mean,
};
use crate::formats::jbeam::{self, Choices, Part, Pictures};
use crate::formats::scene::{Assets, is_scene};
use crate::formats::{Entry, Value, decode_text, parse_document, soft, sprite};
use serde::Serialize;
use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct PartSummary {
    pub name: String,
    pub node_rows: usize,
    pub beam_rows: usize,
}

#[derive(Default)]
pub(super) struct Library {
    pub reader: Reader,
    pub bytes_read: u64,
    /// The errors in files of a vehicle that were left out.
    pub skipped: Vec<Diagnostic>,
    pub parts: Vec<PartSummary>,
    pub is_linting: bool,
    may_skip: Option<Vec<PathBuf>>,
    vehicles: HashMap<PathBuf, Option<Rc<Vehicle>>>,
    edits: Vec<(PathBuf, Edit)>,
    documents: HashMap<PathBuf, Option<Rc<Value>>>,
    parts_by_file: HashMap<PathBuf, Rc<[Part]>>,
    pictures: HashMap<PathBuf, Arc<Picture>>,
    /// Those built with no overrides.
    structures: HashMap<PathBuf, Arc<StructureDef>>,
    /// By the text of their settings.
    soft_bodies: HashMap<Wording, Arc<StructureDef>>,
    sprites: HashMap<(Wording, bool), Arc<SpriteDef>>,
}

impl Library {
    pub fn new(request: &Request) -> Self {
        let mut reader = Reader::default();
        reader.memory = request.memory.clone();
        Self {
            reader,
            is_linting: request.is_linting,
            may_skip: request.may_skip.clone(),
            edits: request.edits.clone(),
            ..Self::default()
        }
    }

    /// For a file that is optional. It is watched either way.
    pub fn exists(&mut self, path: &Path) -> bool {
        let contents = self.reader.read(path);
        self.is_edited(path) || !contents.is_err_and(|error| error.kind() == ErrorKind::NotFound)
    }

    fn is_edited(&self, path: &Path) -> bool {
        self.edits.iter().any(|(edited, _)| edited == path)
    }

    /// `named_at` is where another file names this one.
    fn bytes(&mut self, path: &Path, named_at: Option<&Span>) -> Result<Vec<u8>, Diagnostic> {
        let contents = self.reader.read(path);
        // Tuning a lone picture makes up the file for its settings.
        let is_to_be_made = self.is_edited(path) && lone::is_settings_of_picture(path);
        let contents = contents.or_else(|error| {
            if is_to_be_made && error.kind() == ErrorKind::NotFound { Ok(Vec::new()) } else { Err(error) }
        });
        self.bytes_read += contents.as_ref().map_or(0, |bytes| bytes.len() as u64);
        contents.map_err(|error| read_failure(path, named_at, &error))
    }

    /// The files of a vehicle under a folder.
    pub fn list(&mut self, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        self.reader.vehicle_files(folder).map_err(|error| read_failure(folder, None, &error))
    }

    /// For a file of a vehicle, which loads without it as it would in BeamNG. It is not kept.
    pub fn document_or_skip(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Value> {
        let mut own = Diagnostics::default();
        self.document(path, None, &mut own);
        let may_skip = self.may_skip.as_ref().is_none_or(|known| known.iter().any(|known| known == path));
        for diagnostic in own.iter().cloned() {
            if diagnostic.severity == Severity::Error && diagnostic.code != "limit" && may_skip {
                self.skipped.push(diagnostic);
            } else {
                diagnostics.push(diagnostic);
            }
        }
        self.documents.remove(path).flatten().map(Rc::unwrap_or_clone)
    }

    pub fn parts_of(&mut self, root: Value, diagnostics: &mut Diagnostics) -> Vec<Part> {
        let parts = jbeam::parts_of(root, diagnostics);
        let summary = |part: &Part| PartSummary {
            name: part.name.clone(),
            node_rows: part.data_rows("nodes"),
            beam_rows: part.data_rows("beams"),
        };
        self.parts.extend(parts.iter().map(summary));
        parts
    }

    fn build_vehicle(&mut self, path: &Path, asked: &Choices, diagnostics: &mut Diagnostics) -> Option<StructureDef> {
        if !self.vehicles.contains_key(path) {
            let vehicle = Vehicle::read(path, self, diagnostics).map(Rc::new);
            self.vehicles.insert(path.to_owned(), vehicle);
        }
        let vehicle = self.vehicles[path].clone()?;
        let choices = vehicle.choices(asked, self, diagnostics)?;
        if self.is_linting {
            jbeam::report_typos(&vehicle.parts, diagnostics);
        }
        Some(jbeam::build(&vehicle.parts, &choices, self, diagnostics))
    }

    pub fn document(
        &mut self,
        path: &Path,
        named_at: Option<&Span>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Rc<Value>> {
        if let Some(known) = self.documents.get(path) {
            return known.clone();
        }
        let text = self.bytes(path, named_at).map(|bytes| decode_text(&bytes)).and_then(|text| {
            let is_binary = text.trim_end_matches('\0').contains('\0');
            if is_binary {
                Err(Diagnostic::error("unsupported", path, "this is not a scene or a node/beam file"))
            } else {
                Ok(text)
            }
        });
        let document = diagnostics
            .keep(text)
            .and_then(|text| parse_document(&edited(Source::new(path, text), &self.edits), diagnostics))
            .map(Rc::new);
        self.documents.insert(path.to_owned(), document.clone());
        document
    }

    fn parts_in(&mut self, path: &Path, named_at: &Span, diagnostics: &mut Diagnostics) -> Option<Rc<[Part]>> {
        if let Some(known) = self.parts_by_file.get(path) {
            return Some(known.clone());
        }
        let document = self.document(path, Some(named_at), diagnostics)?;
        if is_scene(&document) {
            diagnostics.push(Diagnostic::error(
                "invalid",
                named_at,
                format!("{} is a scene, not a node/beam file", path.display()),
            ));
            return None;
        }
        // A large file takes ten times its size as values, so they are moved and not copied.
        self.documents.remove(path);
        let parts: Rc<[Part]> = self.parts_of(Rc::unwrap_or_clone(document), diagnostics).into();
        self.parts_by_file.insert(path.to_owned(), parts.clone());
        Some(parts)
    }
}

fn read_failure(path: &Path, named_at: Option<&Span>, error: &std::io::Error) -> Diagnostic {
    let cause = if error.kind() == ErrorKind::NotFound {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        format!("there is no such file{}", did_you_mean(&name, files::neighbours(path).iter().map(String::as_str)))
    } else {
        error.to_string()
    };
    let code = if error.kind() == ErrorKind::FileTooLarge { "limit" } else { "file" };
    Diagnostic::error(
        code,
        named_at.map_or_else(|| Place::from(path), Place::from),
        format!("cannot read {}: {cause}", path.display()),
    )
}

/// Each key of some settings, the file that gives it, and its value.
type Wording = Vec<(String, PathBuf, String)>;

fn wording(settings: &Value) -> Wording {
    let as_written = |entry: &Entry| (entry.key.clone(), entry.value.span.source.path.clone(), entry.value.to_string());
    settings.entries().iter().map(as_written).collect()
}

/// The file that a text value names.
pub(super) fn named_file(value: &Value) -> Result<PathBuf, Diagnostic> {
    let problem = || {
        Diagnostic::error(
            "invalid",
            &value.span,
            format!("this must be the path of a file, but is {}", value.describe()),
        )
    };
    Ok(files::resolve(&value.span.source.path, value.text().ok_or_else(problem)?))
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
        if let Some(known) = self.structures.get(&path).filter(|_| shareable) {
            return Some(known.clone());
        }
        let def = Arc::new(
            if is_vehicle(&path)
                && (path.exists() || !files::has_extension(&path, &["pc", "zip"]) || self.exists(&path))
            {
                self.build_vehicle(&path, choices, diagnostics)?
            } else {
                jbeam::build(&self.parts_in(&path, &value.span, diagnostics)?, choices, self, diagnostics)
            },
        );
        if def.nodes.is_empty() && !self.is_linting && !diagnostics.has_errors() {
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

    fn settings(&mut self, value: &Value, diagnostics: &mut Diagnostics) -> Option<Value> {
        let path = diagnostics.keep(named_file(value))?;
        if !super::is_picture(&path) {
            return self.document(&path, Some(&value.span), diagnostics).map(|document| Value::clone(&document));
        }
        let mut settings = value.clone();
        settings.set(&["texture"], value.clone());
        Some(settings)
    }

    fn portable(&self, value: &Value) -> serde_json::Value {
        portable::to_json(value)
    }

    fn settings_location(&self, settings: &Value) -> EditLocation {
        let path = &settings.span.source.path;
        EditLocation::at(&if super::is_picture(path) {
            Source::new(lone::settings_beside(path), String::new()).span(0..0)
        } else {
            settings.span.clone()
        })
    }

    fn sprite(&mut self, settings: &Value, mirrored: bool, diagnostics: &mut Diagnostics) -> Option<Arc<SpriteDef>> {
        let key = (wording(settings), mirrored);
        if !self.sprites.contains_key(&key) {
            let def = Arc::new(sprite::read(settings, mirrored, self, diagnostics)?);
            self.sprites.insert(key.clone(), def);
        }
        self.sprites.get(&key).cloned()
    }

    fn soft_body(&mut self, settings: &Value, diagnostics: &mut Diagnostics) -> Option<Arc<StructureDef>> {
        let key = wording(settings);
        if !self.soft_bodies.contains_key(&key) {
            let def = Arc::new(soft::bake(settings, self, diagnostics)?);
            self.soft_bodies.insert(key.clone(), def);
        }
        self.soft_bodies.get(&key).cloned()
    }
}

impl Pictures for Library {
    fn picture(&mut self, value: &Value, diagnostics: &mut Diagnostics) -> Option<Arc<Picture>> {
        let path = diagnostics.keep(named_file(value))?;
        if !self.pictures.contains_key(&path) {
            let bytes = diagnostics.keep(self.bytes(&path, Some(&value.span)))?;
            let refusal =
                |cause| Diagnostic::error("file", &value.span, format!("cannot read {}: {cause}", path.display()));
            self.pictures
                .insert(path.clone(), Arc::new(diagnostics.keep(super::pictures::decode(&bytes).map_err(refusal))?));
        }
        self.pictures.get(&path).cloned()
    }
}
