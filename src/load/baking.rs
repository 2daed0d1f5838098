//! A picture as the text of a node/beam file.

use super::cache::named_file;
use super::library::Library;
use super::portable::relative_path;
use super::{lone, paths};
use crate::defs::{Diagnostic, Diagnostics, StructureDef};
use crate::formats::{jbeam, scene, soft};
use std::path::Path;

/// `assignments` are `KEY=VALUE`. Paths in the text are relative to `output`.
pub(crate) fn bake_file(
    path: &Path,
    assignments: &[String],
    output: &Path,
) -> (Option<(StructureDef, String)>, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    let baked = bake(path, assignments, output, &mut diagnostics);
    (if diagnostics.has_errors() { None } else { baked }, diagnostics)
}

fn bake(
    path: &Path,
    assignments: &[String],
    output: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<(StructureDef, String)> {
    let mut library = Library::default();
    let mut object = lone::object(path, &mut library.cache, diagnostics)?;
    if object.get("softbody").is_none() {
        diagnostics.push(Diagnostic::error("invalid", path, "this is not a picture or a file of soft-body settings"));
        return None;
    }
    for assignment in assignments.iter().map(String::as_str).chain(["joint_type=beam", "draw_regions=false"]) {
        scene::override_in(&mut object, assignment);
    }
    let settings = scene::settings_of(&object, "softbody", &mut library, diagnostics)?;
    let def = soft::bake(&settings, &mut library.cache, diagnostics)?;
    diagnostics.refuse_warnings_in(Path::new(scene::OVERRIDE_SOURCE));
    let named = soft::PICTURE_KEYS.into_iter().filter_map(|key| Some((key, named_file(settings.get(key)?).ok()?)));
    let pictures: Vec<_> =
        named.map(|(key, picture)| (key, relative_path(paths::folder_of(output), &picture))).collect();
    let text = jbeam::write_soft_body(&def, &pictures).ok()?;
    Some((def, text))
}
