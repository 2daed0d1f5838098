//! Removes nodes and beams, with every row that could not do without them.

use super::frame::{BeamRow, Frame, mirror_twin};
use crate::formats::Value;
use serde_json::json;
use std::collections::BTreeSet;

/// The simulated tables that name nodes, and the keys by which they do.
const LINKED_SECTIONS: [&str; 9] = [
    "beams",
    "hydros",
    "thrusters",
    "pressureWheels",
    "triangles",
    "quads",
    "torsionbars",
    "torsionHydros",
    "slidenodes",
];
const LINK_KEYS: [&str; 8] = ["id:", "id1:", "id2:", "id3:", "id4:", "node1:", "node2:", "nodeArm:"];

impl Frame<'_> {
    /// `beams` index the definition's, and may be hydros. Nodes that lose their last beam go too. In 3D the mirror
    /// twins of the beams go, and every node stays.
    pub fn remove(&mut self, nodes: &[usize], beams: &[usize]) {
        let def = self.def;
        let mut gone: BTreeSet<usize> = nodes.iter().copied().filter(|_| !def.has_depth).collect();
        let twins: Vec<_> = beams.iter().map(|&beam| def.beams[beam].ends().map(|end| mirror_twin(def, end))).collect();
        let is_removed = |beam: usize, gone: &BTreeSet<usize>| {
            let [a, b] = def.beams[beam].ends();
            let is_twin = twins.contains(&[Some(a), Some(b)]) || twins.contains(&[Some(b), Some(a)]);
            beams.contains(&beam) || is_twin || gone.contains(&a) || gone.contains(&b)
        };
        let (removed, kept): (Vec<usize>, Vec<usize>) = def.members().partition(|&beam| is_removed(beam, &gone));
        if !def.has_depth {
            let held: BTreeSet<usize> = kept.iter().flat_map(|&beam| def.beams[beam].ends()).collect();
            gone.extend(removed.iter().flat_map(|&beam| def.beams[beam].ends()).filter(|end| !held.contains(end)));
        }
        removed.iter().for_each(|&beam| self.rows.remove(&def.beams[beam].origin.0));
        self.beams.retain(|beam| !matches!(beam.row, BeamRow::Written(index) if removed.contains(&index)));
        self.is_empty = gone.len() == self.nodes.len();
        if !gone.is_empty() {
            self.remove_node_rows(&gone);
        }
        self.displaced.extend(gone);
    }

    fn remove_node_rows(&mut self, gone: &BTreeSet<usize>) {
        let def = self.def;
        let ids: BTreeSet<&str> = gone.iter().map(|&node| def.nodes[node].id.as_str()).collect();
        let is_gone = |cell: &Value| ids.contains(cell.span.text().trim_matches('"'));
        // A node that is written twice would come back as its earlier row.
        for (section, keys) in
            LINKED_SECTIONS.map(|section| (section, &LINK_KEYS[..])).into_iter().chain([("nodes", &["id"][..])])
        {
            for row in self.parts.rows(section, |_| true) {
                if keys.iter().filter_map(|key| row.name(key)).any(|id| ids.contains(id)) {
                    self.rows.remove(&row.value.span);
                }
            }
        }
        let kept = || (0..def.written_nodes).filter(|node| !gone.contains(node)).map(|node| &def.nodes[node]);
        for skin in self.parts.rows("skins", |_| true) {
            let groups = skin.get("[group]:").filter(|groups| groups.contains('"'));
            let has_member =
                |groups: &str| kept().flat_map(|node| &node.groups).any(|own| groups.contains(&json!(own).to_string()));
            if groups.is_some_and(|groups| !has_member(groups)) {
                self.rows.remove(&skin.value.span);
            }
        }
        for body in self.parts.0.iter().map(|part| &part.body) {
            let rails = body.get("rails").into_iter().flat_map(Value::entries);
            for link in
                rails.filter_map(|rail| rail.value.get("links:")).flat_map(Value::items).filter(|link| is_gone(link))
            {
                self.rows.remove(&link.span);
            }
            let mount = body.get("mainEngine").and_then(|engine| engine.get("node:")).filter(|cell| is_gone(cell));
            if let (Some(cell), Some(old)) = (mount, def.machinery.engine.as_ref().and_then(|engine| engine.node)) {
                let distance = |node: &crate::defs::NodeDef| node.position.distance(def.nodes[old].position);
                if let Some(nearest) = kept().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                    self.rows.replace(&cell.span, json!(nearest.id).to_string());
                }
            }
        }
    }
}
