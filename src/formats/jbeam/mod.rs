//! JBeam parts to a structure: choose parts, evaluate `$` cells, join tables, read their rows.

mod assembly;
mod beams;
mod coverage;
mod nodes;
mod parts;
mod table;
mod variables;

pub(crate) use assembly::Choices;
pub(crate) use parts::{Part, parts_of};

use crate::defs::{Diagnostics, StructureDef};
use assembly::Assembly;

/// Builds the main part, or else the first, with everything in its slots.
pub(crate) fn build(parts: &[Part], choices: &Choices, diagnostics: &mut Diagnostics) -> StructureDef {
    let mut def = StructureDef::default();
    let assembly = Assembly::new(parts, choices, diagnostics);
    let index = nodes::read(&assembly, &mut def, diagnostics);
    beams::read(&assembly, &index, &mut def, diagnostics);
    coverage::report(&assembly, diagnostics);
    def
}
