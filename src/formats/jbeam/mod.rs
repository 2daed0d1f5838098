//! JBeam parts to a structure: choose parts, evaluate `$` cells, join tables, read their rows.

mod actuators;
mod assembly;
mod beams;
mod coverage;
mod drivetrain;
mod grouped;
mod nodes;
mod parts;
mod rails;
mod skins;
mod table;
mod tissue;
mod variables;
mod wheels;

pub(crate) use assembly::Choices;
pub(crate) use parts::{Part, parts_of};
pub(crate) use tissue::write as write_tissue;

use super::Value;
use crate::defs::{Diagnostics, FittedPart, Picture, StructureDef};
use assembly::Assembly;
use std::sync::Arc;

/// Gives a part the pictures that it names.
pub(crate) trait Pictures {
    /// `path` is the text value that names the file; it is relative to the file that holds it.
    fn picture(&mut self, path: &Value, diagnostics: &mut Diagnostics) -> Option<Arc<Picture>>;
}

/// Builds the main part, or else the first, with everything in its slots.
pub(crate) fn build(
    parts: &[Part],
    choices: &Choices,
    pictures: &mut dyn Pictures,
    diagnostics: &mut Diagnostics,
) -> StructureDef {
    let mut def = StructureDef::default();
    let assembly = Assembly::new(parts, choices, diagnostics);
    let index = nodes::read(&assembly, &mut def, diagnostics);
    rails::read(&assembly, &index, &mut def, diagnostics);
    beams::read(&assembly, &index, &mut def, diagnostics);
    (def.written_nodes, def.written_beams) = (def.nodes.len(), def.beams.len());
    actuators::read(&assembly, &index, &mut def, diagnostics);
    skins::read(&assembly, pictures, &mut def, diagnostics);
    if !def.has_depth && !def.nodes.is_empty() {
        wheels::read(&assembly, &index, pictures, &mut def, diagnostics);
    }
    drivetrain::read(&assembly, &index, &mut def.machinery, diagnostics);
    tissue::read(&assembly, pictures, &mut def, diagnostics);
    grouped::apply(&choices.overrides, &mut def, diagnostics);
    def.variables.0 = assembly.variables.declared.clone();
    def.parts.0 = assembly
        .fitted
        .iter()
        .map(|fitted| FittedPart { name: fitted.part.name.clone(), body: fitted.part.body.span.clone() })
        .collect();
    coverage::report(&assembly, &def, diagnostics);
    def
}
