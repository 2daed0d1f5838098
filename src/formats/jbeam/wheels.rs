//! The `pressureWheels` table. One row becomes a spoked rim, and a tyre on a lattice of sidewalls.

use super::assembly::Assembly;
use super::beams::absolute_pascals;
use super::nodes::{NodeIndex, read_friction};
use super::table::{Row, Schema, for_each_row};
use super::{Pictures, skins};
use crate::defs::{
    ATMOSPHERE, BeamDef, BeamKind, Diagnostic, Diagnostics, Extension, Friction, NodeDef, Precompression, Solid,
    StructureDef, Travel, WheelDef, limits, readable,
};
use glam::DVec2;
use std::f64::consts::{PI, TAU};
use std::ops::Range;

pub(super) const SCHEMA: Schema = Schema {
    section: "pressureWheels",
    keys: &[&[
        "name",
        "node1:",
        "nodeArm:",
        "group",
        "hubGroup",
        "radius",
        "hubRadius",
        "tireWidth",
        "numRays",
        "hasTire",
        "pressurePSI",
        "maxPressurePSI",
        "nodeWeight",
        "hubNodeWeight",
        "frictionCoef",
        "slidingFrictionCoef",
        "hubFrictionCoef",
        "hubBeamSpring",
        "hubBeamDamp",
        "hubBeamDeform",
        "hubBeamStrength",
        "wheelTreadBeamSpring",
        "wheelTreadBeamDamp",
        "wheelTreadBeamDeform",
        "wheelTreadBeamStrength",
        "wheelSideBeamSpring",
        "wheelSideBeamDamp",
        "wheelSideBeamDeform",
        "wheelSideBeamStrength",
        "wheelSideBeamSpringExpansion",
        "wheelSideBeamDampExpansion",
        "brakeTorque",
        "frictionTorque",
        "propulsed",
        "texture",
        "optional",
    ]],
};

const RAYS: std::ops::RangeInclusive<f32> = 3.0..=64.0;

pub(super) fn read(
    assembly: &Assembly,
    index: &NodeIndex,
    pictures: &mut dyn Pictures,
    def: &mut StructureDef,
    diagnostics: &mut Diagnostics,
) {
    for_each_row(assembly, &SCHEMA, diagnostics, |row| {
        let errors_before = row.diagnostics.error_count();
        if let Some(plan) = Plan::read(row, index, def) {
            let wheel = plan.build(row, def);
            skins::dress_wheel(row, &wheel, pictures, def);
            def.machinery.wheels.push(wheel);
        }
        let name = row.get("name").and_then(|name| name.text()).unwrap_or_default();
        row.diagnostics.add_context(errors_before, &format!("wheel `{name}` ({})", row.span));
    });
}

struct Plan<'a> {
    name: &'a str,
    axle: usize,
    arm: usize,
    /// In each ring. BeamNG staggers two rings of `numRays`, which side view sees as one.
    node_count: usize,
    hub_radius: f32,
    /// Radius in m and absolute pressure in Pa.
    tyre: Option<(f32, f32)>,
}

impl<'a> Plan<'a> {
    fn read(row: &mut Row<'a>, index: &NodeIndex, def: &StructureDef) -> Option<Self> {
        let rays = row.signed("numRays").unwrap_or(10.0);
        if rays == 0.0 {
            return None;
        }
        let (axle, arm) = (index.linked(row, "node1:"), index.linked(row, "nodeArm:"));
        let (name, radius) = (row.text("name").unwrap_or_default(), row.positive("radius"));
        let hub_radius = row.positive("hubRadius").unwrap_or(0.65 * radius.unwrap_or(0.5));
        let tyre = radius
            .zip(row.non_negative("pressurePSI").map(absolute_pascals))
            .filter(|_| row.flag("hasTire").unwrap_or(true));
        let problem = match axle.zip(arm).map(|(axle, arm)| [axle, arm].map(|node| def.nodes[node as usize].position)) {
            None => "it needs two existing nodes: its axle as `node1:`, and a chassis node as `nodeArm:`".to_owned(),
            Some([axle, arm]) if axle.distance(arm) < 0.01 => {
                "`nodeArm:` must be away from the axle, to take the torque".to_owned()
            }
            _ if name.is_empty() || def.machinery.wheels.iter().any(|other| other.name == name) => {
                "it needs a `name` of its own".to_owned()
            }
            _ if !RAYS.contains(&rays) || rays.fract() != 0.0 => {
                format!("`numRays` must be a whole number from {} to {}, but is {rays}", RAYS.start(), RAYS.end())
            }
            _ if tyre.is_some_and(|(radius, _)| hub_radius >= radius) => {
                format!("`hubRadius` is {hub_radius}, but must be under `radius`")
            }
            _ if !(0.01..100.0).contains(&hub_radius) || tyre.is_some_and(|(radius, _)| radius > 100.0) => {
                "its radii must be from 0.01 to 100 m".to_owned()
            }
            _ if def.nodes.len() > limits::NODES => format!("a structure may have {} nodes", limits::NODES),
            _ => {
                return Some(Self {
                    name,
                    axle: axle? as usize,
                    arm: arm? as usize,
                    node_count: 2 * rays as usize,
                    hub_radius,
                    tyre,
                });
            }
        };
        row.diagnostics.push(Diagnostic::error("invalid", row.span, problem));
        None
    }

    /// `phase` is the angle of its first node, in steps.
    fn add_ring(&self, def: &mut StructureDef, label: &str, radius: f32, phase: f64, like: NodeDef) -> Range<usize> {
        let first = def.nodes.len();
        def.nodes.extend((0..self.node_count).map(|step| {
            let arm =
                DVec2::from_angle(TAU * (step as f64 + phase) / self.node_count as f64 - PI / 2.0) * f64::from(radius);
            NodeDef {
                id: format!("{}.{label}{step}", self.name),
                position: like.position + arm.extend(0.0),
                ..like.clone()
            }
        }));
        first..def.nodes.len()
    }

    /// One beam for each step around the wheel.
    fn add_beams(&self, def: &mut StructureDef, like: &BeamDef, ends: impl Fn(usize, usize) -> [usize; 2]) {
        let beam = |step: usize| BeamDef {
            nodes: ends(step, (step + 1) % self.node_count).map(|node| node as u32),
            ..like.clone()
        };
        def.beams.extend((0..self.node_count).map(beam));
    }

    fn build(&self, row: &mut Row, def: &mut StructureDef) -> WheelDef {
        let center = NodeDef::new(String::new(), def.nodes[self.axle].position, row.origin());
        let groups = |key| row.names(key).map(str::to_owned).collect();
        let (hub_groups, tyre_groups) = (groups("hubGroup"), groups("group"));
        let rim_node = NodeDef {
            mass: row.positive("hubNodeWeight").unwrap_or(0.7),
            friction: Friction::uniform(row.non_negative("hubFrictionCoef").unwrap_or(0.5)),
            groups: hub_groups,
            ..center.clone()
        };
        let rim = self.add_ring(def, "rim", self.hub_radius, 0.0, rim_node);
        let first_beam = def.beams.len();
        let hub = read_beam_values(row, "hubBeam", [1_000_000.0, 80.0, 40_000.0, 80_000.0]);
        self.add_beams(def, &hub, |step, _| [self.axle, rim.start + step]);
        self.add_beams(def, &BeamDef { surface: Solid::Outward, ..hub }, |step, next| {
            [rim.start + step, rim.start + next]
        });
        let mut wheel = WheelDef {
            name: self.name.to_owned(),
            axle: self.axle,
            arm: self.arm,
            tread: rim.end..rim.end,
            rim,
            hub_beams: first_beam..def.beams.len(),
            tyre_beams: 0..0,
            radius: self.tyre.map_or(self.hub_radius, |(radius, _)| radius),
            width: row.positive("tireWidth").unwrap_or(0.25),
            pressure: self.tyre.map_or(ATMOSPHERE, |(_, pressure)| pressure),
            burst_pressure: row.threshold("maxPressurePSI").map_or(f32::INFINITY, absolute_pascals),
            brake_torque: row.non_negative("brakeTorque").unwrap_or(0.0),
            friction_torque: row.non_negative("frictionTorque").unwrap_or(15.0),
            // BeamNG writes this one as a number.
            driven: row
                .get("propulsed")
                .and_then(|value| value.number())
                .map_or_else(|| row.flag("propulsed") == Some(true), |number| number != 0.0),
        };
        if self.tyre.is_some() {
            let tread_node = NodeDef {
                mass: row.positive("nodeWeight").unwrap_or(0.4),
                friction: read_friction(row),
                groups: tyre_groups,
                ..center
            };
            self.add_tyre(row, def, &mut wheel, tread_node);
        }
        wheel
    }

    fn add_tyre(&self, row: &mut Row, def: &mut StructureDef, wheel: &mut WheelDef, tread_node: NodeDef) {
        wheel.tread = self.add_ring(def, "tread", wheel.radius, 0.5, tread_node);
        let (rim, tread, first_beam) = (wheel.rim.start, wheel.tread.start, def.beams.len());

        // The belt is made short by just what the air stretches it, so the tyre spawns at rest.
        let mut belt = read_beam_values(row, "wheelTreadBeam", [700_000.0, 40.0, f32::INFINITY, 120_000.0]);
        let half_step = (PI / self.node_count as f64) as f32;
        let tension = (wheel.pressure - ATMOSPHERE) * wheel.width * wheel.radius * half_step.cos();
        let least_spring = tension / (1.2 * wheel.radius * half_step.sin());
        if belt.spring <= least_spring {
            let message =
                format!("`wheelTreadBeamSpring` must be over {} to hold this pressure", readable(least_spring.into()));
            row.diagnostics.push(Diagnostic::error("invalid", row.span, message));
        }
        belt.surface = Solid::Outward;
        belt.precompression = Precompression::Offset(-tension / belt.spring);
        self.add_beams(def, &belt, |step, next| [tread + step, tread + next]);

        let mut side = read_beam_values(row, "wheelSideBeam", [8_000.0, 40.0, f32::INFINITY, 60_000.0]);
        side.kind = BeamKind::Anisotropic(Extension {
            spring: row.non_negative("wheelSideBeamSpringExpansion").unwrap_or(150_000.0),
            damp: row.non_negative("wheelSideBeamDampExpansion").unwrap_or(side.damp),
            transition: 0.0,
            snaps_after: Travel::Metres(f32::INFINITY),
        });
        // They cross like a bicycle's spokes, or the tyre would wind up under torque.
        let (count, skip) = (self.node_count, self.node_count / 16);
        self.add_beams(def, &side, |step, _| [tread + step, rim + (step + count - skip) % count]);
        self.add_beams(def, &side, |step, next| [tread + step, rim + (next + skip) % count]);
        wheel.tyre_beams = first_beam..def.beams.len();
    }
}

/// The defaults are of `Spring`, `Damp`, `Deform` and `Strength` after the prefix.
fn read_beam_values(row: &mut Row, prefix: &str, [spring, damp, deform, strength]: [f32; 4]) -> BeamDef {
    BeamDef {
        spring: row.non_negative(&format!("{prefix}Spring")).unwrap_or(spring),
        damp: row.non_negative(&format!("{prefix}Damp")).unwrap_or(damp),
        deform: row.threshold(&format!("{prefix}Deform")).unwrap_or(deform),
        strength: row.threshold(&format!("{prefix}Strength")).unwrap_or(strength),
        surface: Solid::Never,
        ..BeamDef::new([0; 2], row.origin())
    }
}
