//! The `torsionbars` and `torsionHydros` tables.

use super::assembly::Assembly;
use super::nodes::NodeIndex;
use super::table::{Row, Schema, for_each_row};
use crate::defs::{Diagnostic, Diagnostics, StructureDef, TorsionDef, TorsionDrive};

const KEYS: &[&str] =
    &["id1:", "id2:", "id3:", "id4:", "spring", "damp", "deform", "strength", "precompressionAngle", "optional"];
pub(super) const BARS: Schema = Schema { section: "torsionbars", keys: &[KEYS] };
pub(super) const HYDROS: Schema = Schema {
    section: "torsionHydros",
    keys: &[
        KEYS,
        &[
            "inputSource",
            "factor",
            "extentFactor",
            "inputFactor",
            "inLimit",
            "outLimit",
            "inExtent",
            "outExtent",
            "inRate",
        ],
    ],
};

pub(super) fn read(assembly: &Assembly, index: &NodeIndex, def: &mut StructureDef, diagnostics: &mut Diagnostics) {
    for (schema, is_driven) in [(&BARS, false), (&HYDROS, true)] {
        for_each_row(assembly, schema, diagnostics, |row| {
            let bar = read_bar(row, index, def, is_driven);
            def.machinery.torsion_bars.extend(bar);
        });
    }
}

fn read_bar(row: &mut Row, index: &NodeIndex, def: &StructureDef, is_driven: bool) -> Option<TorsionDef> {
    /// m.
    const MIN_LENGTH: f64 = 1e-3;
    let [a, b, c, d] =
        ["id1:", "id2:", "id3:", "id4:"].map(|column| index.linked(row, column).map(|node| node as usize));
    let nodes = [a?, b?, c?, d?];
    let Some(spring) = row.non_negative("spring") else {
        row.warn("bad-row", "this torsion bar is dropped, because it has no `spring`");
        return None;
    };
    let mut bar = TorsionDef {
        nodes,
        spring,
        damp: row.non_negative("damp").unwrap_or(0.0),
        deform: row.threshold("deform").unwrap_or(f32::INFINITY),
        strength: row.threshold("strength").unwrap_or(f32::INFINITY),
        rest_angle: 0.0,
        min_levers: [0.0; 2],
        drive: is_driven.then(|| TorsionDrive {
            channel: row.text("inputSource").unwrap_or("steering").to_owned(),
            limits: read_limits(row),
            rate: row.threshold("inRate").unwrap_or(2.0),
        }),
    };
    let places = nodes.map(|node| def.nodes[node].position);
    let twist = bar.twist(places);
    if twist.levers[0].min(twist.levers[1]).min(places[1].distance(places[2])) < MIN_LENGTH || !def.has_depth {
        row.warn(
            "zero-length",
            "this torsion bar is dropped: it needs an axis with some length and two tips away from it, in 3D",
        );
        return None;
    }
    limit_stiffness(&mut bar, twist.levers, twist.axis_fractions, def, row);
    bar.rest_angle = twist.angle as f32 + row.signed("precompressionAngle").unwrap_or(0.0);
    bar.min_levers = twist.levers.map(|lever| (lever * TorsionDef::MIN_LEVER) as f32);
    Some(bar)
}

/// Radians at the inputs -1 and 1.
fn read_limits(row: &mut Row) -> [f32; 2] {
    let is_reversed = row.signed("inputFactor").is_some_and(|factor| factor < 0.0);
    let mut either = |first, second| row.signed(first).or_else(|| row.signed(second));
    let (least, most) = (either("inExtent", "inLimit").unwrap_or(-1.0), either("outExtent", "outLimit").unwrap_or(1.0));
    either("extentFactor", "factor")
        .map_or(if is_reversed { [most, least] } else { [least, most] }, |factor| [-factor, factor])
}

/// A stiff bar on a short lever would slow the whole vehicle down, and be no more rigid to the eye.
fn limit_stiffness(bar: &mut TorsionDef, levers: [f64; 2], feet: [f64; 2], def: &StructureDef, row: &mut Row) {
    /// rad/s at which its nodes may ring, and 1/s at which they may be damped: twice what 2,000 Hz allows.
    const MAX_RATE: f64 = 8_000.0;
    let [first, from, to, second] =
        bar.nodes.map(|node| if def.nodes[node].fixed { 0.0 } else { f64::from(def.nodes[node].mass).recip() });
    let inverse_inertia = |lever: usize, tip: f64| {
        (tip + from * (1.0 - feet[lever]).powi(2) + to * feet[lever].powi(2)) / levers[lever].powi(2)
    };
    let inertia = (inverse_inertia(0, first) + inverse_inertia(1, second)).recip();
    let [spring, damp] = [MAX_RATE * MAX_RATE, MAX_RATE].map(|rate| (inertia * rate) as f32);
    if bar.spring > spring || bar.damp > damp {
        let message = "this torsion bar is too stiff for its nodes to follow, so it acts as the stiffest that they can";
        row.diagnostics.push(Diagnostic::note("unsupported", row.span, message));
        (bar.spring, bar.damp) = (bar.spring.min(spring), bar.damp.min(damp));
    }
}
