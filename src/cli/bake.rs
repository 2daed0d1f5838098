//! `crumple bake`.

use super::error::ValueError;
use super::{print, save};
use crate::defs::{format_count, format_number};
use crate::load;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A picture, or a file of soft-body settings
    picture: PathBuf,
    /// The node/beam file to write
    #[arg(short, long, value_name = "OUT.jbeam", value_parser = parse_output)]
    output: PathBuf,
    /// Change a setting, as in vertex_interval=20 or preset=clay; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_assignment)]
    set: Vec<String>,
}

/// Rejects a picture's extension: a mistyped command would overwrite the picture itself.
fn parse_output(text: &str) -> Result<PathBuf, ValueError> {
    let path = PathBuf::from(text);
    if load::is_picture(&path) { Err(ValueError::OutputIsPicture) } else { Ok(path) }
}

fn parse_assignment(text: &str) -> Result<String, ValueError> {
    let well_formed = text.split_once('=').is_some_and(|(key, value)| !key.is_empty() && !value.is_empty());
    if well_formed { Ok(text.to_owned()) } else { Err(ValueError::SettingAssignment) }
}

pub(super) fn run(arguments: &Arguments) -> bool {
    let (baked, mut diagnostics) = load::bake_file(&arguments.picture, &arguments.set, &arguments.output);
    if let Some((def, text)) = baked
        && diagnostics.keep(save(&arguments.output, Ok(text.into_bytes()))).is_some()
    {
        let [nodes, beams] = [format_count(def.nodes.len(), "node"), format_count(def.beams.len(), "beam")];
        let mass = format_number(def.mass_of_first_nodes(def.nodes.len()));
        print(format!("wrote {}: {nodes}, {beams}, {mass} kg", arguments.output.display()));
    }
    eprint!("{diagnostics}");
    !diagnostics.has_errors()
}
