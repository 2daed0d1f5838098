//! All disk access: reading scenes and the files that they name, the embedded samples, watching.

mod baking;
mod files;
mod library;
mod lone;
mod output;
mod pictures;
pub(crate) mod samples;
mod watch;

pub(crate) use baking::bake_file;
pub(crate) use library::PartSummary;
pub(crate) use lone::is_picture;
pub(crate) use output::write_atomically;
pub(crate) use watch::Watcher;

use crate::defs::{BEAMNG_SUBSTEPS, StructureDef, TICK_RATE, limits, quoted_list, readable};
use crate::defs::{Command, Diagnostic, Diagnostics, ObjectDef, Scene, Shape, Source, stability};
use crate::formats::{Value, parse_document, scene};
use files::Fingerprints;
use library::Library;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What to open.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub path: PathBuf,
    /// `OBJECT.KEY=VALUE`.
    pub overrides: Vec<String>,
    /// Names and files of objects that were spawned by hand. They reload with the scene.
    pub copies: Vec<(String, PathBuf)>,
    /// Whether a file with no nodes is fine, as it is for `check`.
    pub allow_empty: bool,
}

impl Request {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

pub(crate) struct Loaded {
    /// `None` if there are errors.
    pub scene: Option<Arc<Scene>>,
    pub copies: Vec<ObjectDef>,
    pub parts: Vec<PartSummary>,
    pub diagnostics: Diagnostics,
    /// Every file that was read or looked for.
    pub files: Fingerprints,
}

pub(crate) fn load(request: &Request) -> Loaded {
    let mut diagnostics = Diagnostics::default();
    let mut library = Library::new(request.allow_empty);
    let scene = read_scene(request, &mut library, &mut diagnostics);
    let copy = |(name, path): &(String, PathBuf)| read_copy(name, path, &mut library, &mut diagnostics);
    let copies: Vec<ObjectDef> = request.copies.iter().filter_map(copy).collect();
    if let Some(scene) = &scene {
        check_stability(scene, &copies, &mut diagnostics);
    }
    let scene = scene.filter(|_| !diagnostics.has_errors()).map(Arc::new);
    Loaded { scene, copies, parts: library.parts, diagnostics, files: library.files }
}

/// Reads a file as one object, with the files that this took.
pub(crate) fn load_copy(name: &str, path: &Path) -> Result<(ObjectDef, Fingerprints), Diagnostics> {
    let (mut library, mut diagnostics) = (Library::new(false), Diagnostics::default());
    let object = read_copy(name, path, &mut library, &mut diagnostics);
    check_stability(&Scene::default(), object.as_slice(), &mut diagnostics);
    object.filter(|_| !diagnostics.has_errors()).map(|object| (object, library.files)).ok_or(diagnostics)
}

/// Reads one script action from text. Paths in it are relative to `beside`.
pub(crate) fn load_command(text: &str, beside: &Path) -> Result<Command, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let root = parse_document(&Source::new(beside.with_file_name("action"), text.to_owned()), &mut diagnostics);
    let command = root.and_then(|root| scene::read_command(&root, &mut Library::new(false), &mut diagnostics));
    command.filter(|_| !diagnostics.has_errors()).ok_or(diagnostics)
}

fn read_copy(name: &str, path: &Path, library: &mut Library, diagnostics: &mut Diagnostics) -> Option<ObjectDef> {
    scene::read_object(&lone::object(path, library, diagnostics)?, name, library, diagnostics)
}

fn read_scene(request: &Request, library: &mut Library, diagnostics: &mut Diagnostics) -> Option<Scene> {
    let document =
        if is_picture(&request.path) { None } else { Some(library.document(&request.path, None, diagnostics)?) };
    let written = document.filter(|document| scene::is_scene(document)).map(|document| Value::clone(&document));
    let is_scene = written.is_some();
    let mut root = written.or_else(|| lone::scene(&request.path, library, diagnostics))?;
    for assignment in &request.overrides {
        diagnostics.keep(scene::apply_override(&mut root, assignment));
    }
    let mut scene = scene::read(&root, library, diagnostics)?;
    // A run that ignored an override would answer another question than the one asked.
    diagnostics.refuse_warnings_in(Path::new(scene::OVERRIDE_SOURCE));
    if !is_scene {
        lone::set_on_ground(&mut scene);
    }
    Some(scene)
}

fn check_stability(scene: &Scene, copies: &[ObjectDef], diagnostics: &mut Diagnostics) {
    let mut checked: Vec<&Arc<StructureDef>> = Vec::new();
    for object in scene.all_objects().chain(copies) {
        if let Shape::Structure(def) = &object.shape
            && !def.is_jointed()
            && !checked.iter().any(|other| Arc::ptr_eq(def, other))
        {
            checked.push(def);
            diagnostics.keep(judge_stability(def, scene.settings.fixed_substeps));
        }
    }
}

fn judge_stability(def: &StructureDef, fixed_substeps: Option<u32>) -> Result<(), Diagnostic> {
    let substeps = fixed_substeps.unwrap_or(BEAMNG_SUBSTEPS);
    let unstable = stability::unstable_nodes(def, substeps);
    let needed = stability::substeps_needed(def, |node| def.nodes[node].fixed);
    let names = quoted_list(unstable.iter().map(|&node| def.nodes[node].id.as_str()), 6);
    let hertz = |substeps: u32| readable(f64::from(substeps) * f64::from(TICK_RATE));
    if needed > limits::SUBSTEPS && fixed_substeps.is_none() {
        let lightest = (0..def.nodes.len()).min_by(|&a, &b| def.nodes[a].mass.total_cmp(&def.nodes[b].mass));
        let node = &def.nodes[unstable.first().copied().or(lightest).unwrap_or_default()];
        let message = format!(
            "node `{}` is too light for its beams: it needs more than {} Hz, which is the limit",
            node.id,
            hertz(limits::SUBSTEPS)
        );
        return Err(Diagnostic::error("limit", &node.origin.0, message));
    }
    // Nobody takes a picture's beams to BeamNG.
    let Some(&worst) = unstable.first().filter(|_| def.tissue.is_none() || fixed_substeps.is_some()) else {
        return Ok(());
    };
    let outcome = match fixed_substeps {
        Some(_) => format!("at this scene's {} Hz", hertz(substeps)),
        None => format!("at BeamNG's {} Hz, so here it runs at {} Hz", hertz(substeps), hertz(needed)),
    };
    let message = format!("unstable at {names} {outcome}; raise `nodeWeight`, or lower `beamSpring` or `beamDamp`");
    Err(Diagnostic::warning("unstable", &def.nodes[worst].origin.0, message))
}
