//! The `skins` table, and the pictures of wheels.

use super::assembly::Assembly;
use super::table::{Row, Schema, for_each_row};
use crate::bake::bind_skin;
use crate::defs::{Coordinate, Diagnostic, Diagnostics, StructureDef, WheelDef, did_you_mean};
use crate::formats::Pictures;
use crate::geom::Rect;
use glam::DVec2;

pub(super) const SCHEMA: Schema =
    Schema { section: "skins", keys: &[&["texture", "[group]:", "posX", "posY", "pixels_per_meter"]] };

pub(super) fn read(
    assembly: &Assembly,
    pictures: &mut dyn Pictures,
    def: &mut StructureDef,
    diagnostics: &mut Diagnostics,
) {
    for_each_row(assembly, &SCHEMA, diagnostics, |row| {
        let Some(texture) = row.get("texture") else {
            return row.warn("bad-row", "this skin is dropped, because it has no `texture`");
        };
        let groups: Vec<&str> = row.names("[group]:").collect();
        let is_member = |&node: &usize| {
            groups.is_empty() || def.nodes[node].groups.iter().any(|group| groups.contains(&group.as_str()))
        };
        let nodes: Vec<(usize, DVec2)> =
            (0..def.nodes.len()).filter(is_member).map(|node| (node, def.nodes[node].position.truncate())).collect();
        if nodes.is_empty() {
            let wanted = groups.first().copied().unwrap_or_default();
            let hint = did_you_mean(wanted, def.nodes.iter().flat_map(|node| &node.groups).map(String::as_str));
            return row.diagnostics.push(Diagnostic::error(
                "invalid",
                row.span,
                format!("no node is in this skin's group `{wanted}`{hint}"),
            ));
        }
        let Some(picture) = pictures.picture(texture, row.diagnostics) else { return };
        let middle = Rect::around(nodes.iter().map(|node| node.1)).center();
        let center = DVec2::from(
            [("posX", middle.x), ("posY", middle.y)]
                .map(|(key, default)| row.checked(key).map_or(default, |Coordinate(value)| value)),
        );
        let half = (picture.size() / row.positive("pixels_per_meter").unwrap_or(100.0)).as_dvec2() / 2.0;
        def.skins.push(bind_skin(picture, Rect { min: center - half, max: center + half }, nodes.into_iter()));
    });
}

/// A wheel's picture is stretched over the square around it.
pub(super) fn add_wheel_skin(row: &mut Row, wheel: &WheelDef, pictures: &mut dyn Pictures, def: &mut StructureDef) {
    if let Some(picture) = row.get("texture").and_then(|texture| pictures.picture(texture, row.diagnostics)) {
        let place = |node: usize| (node, def.nodes[node].position.truncate());
        let area = Rect::around([place(wheel.axle).1]).grown(f64::from(wheel.radius) * 1.001);
        def.skins.push(bind_skin(picture, area, std::iter::once(wheel.axle).chain(wheel.nodes()).map(place)));
    }
}
