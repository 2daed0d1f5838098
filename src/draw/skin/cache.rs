//! Caches layouts between frames. A layout changes only when its skin is cut, or when a beam of a cut skin breaks.

use super::layout::Layout;
use super::strokes::trace_strokes;
use crate::defs::StructureDef;
use crate::sim::{BeamCut, Structure};
use std::collections::HashMap;
use std::sync::Arc;

/// Keyed by the definition's address and the skin's index.
#[derive(Default)]
pub(crate) struct LayoutCache(HashMap<(usize, usize), Vec<Entry>>);

struct Entry {
    /// Held so that no other definition can take its address.
    _def: Arc<StructureDef>,
    cuts: Vec<BeamCut>,
    broken: Vec<usize>,
    layout: Arc<Layout>,
    is_used: bool,
}

impl LayoutCache {
    pub(super) fn of(&mut self, structure: &Structure, index: usize) -> Arc<Layout> {
        let (def, skin) = (&structure.def, &structure.def.skins[index]);
        let is_in_skin = |beam: usize| def.beams[beam].ends().iter().all(|node| skin.cell_of.contains_key(node));
        let cuts: Vec<BeamCut> = structure.damage.cuts.iter().copied().filter(|cut| is_in_skin(cut.beam)).collect();
        let mut broken = Vec::new();
        if !cuts.is_empty() {
            broken.extend((0..def.beams.len()).filter(|&beam| structure.is_broken(beam) && is_in_skin(beam)));
        }
        let entries = self.0.entry((Arc::as_ptr(def).addr(), index)).or_default();
        if let Some(entry) = entries.iter_mut().find(|entry| entry.cuts == cuts && entry.broken == broken) {
            entry.is_used = true;
            return entry.layout.clone();
        }
        let intact: Vec<usize> = structure.intact_beams().filter(|&beam| is_in_skin(beam)).collect();
        let layout = Arc::new(Layout::new(skin, &trace_strokes(structure, skin, &cuts, &intact)));
        entries.push(Entry { _def: def.clone(), cuts, broken, layout: layout.clone(), is_used: true });
        layout
    }

    /// Call once a frame.
    pub fn drop_unused(&mut self) {
        self.0.retain(|_, entries| {
            entries.retain_mut(|entry| std::mem::take(&mut entry.is_used));
            !entries.is_empty()
        });
    }
}
