//! The rows of a structure that are left out of the picture.

use crate::defs::{Span, StructureDef};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Default)]
pub(crate) struct Hidden<'a>(pub &'a [Span]);

impl Hidden<'_> {
    /// The texts of the parts that have these names.
    pub fn bodies(def: &StructureDef, names: &BTreeSet<String>) -> Vec<Span> {
        def.fitting.0.parts.iter().filter(|part| names.contains(&part.name)).map(|part| part.body.clone()).collect()
    }

    #[inline]
    pub fn node(self, def: &StructureDef, node: usize) -> bool {
        self.0.iter().any(|body| body.holds(&def.nodes[node].origin.0))
    }

    #[inline]
    pub fn beam(self, def: &StructureDef, beam: usize) -> bool {
        self.0.iter().any(|body| body.holds(&def.beams[beam].origin.0))
    }
}
