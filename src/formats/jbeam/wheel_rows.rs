//! The `pressureWheels` table.
//!
//! In a 2D file a row gives every value of its wheel. In a 3D file its beam values are for BeamNG's
//! two staggered rings, so the one ring here takes stiffnesses that suit its mass and its pressure.

use super::assembly::Assembly;
use super::beams::absolute_pascals;
use super::nodes::{NodeIndex, read_friction};
use super::skins;
use super::slots::STAND_IN_SECTION;
use super::table::{Row, Schema, for_each_row_with_defaults};
use super::wheels::{Tyre, WheelTemplate};
use crate::defs::{
    ATMOSPHERE, BeamDef, Diagnostic, Diagnostics, Friction, Mount, NodeDef, StructureDef, SurfaceMode, WheelDef,
    format_number, limits,
};
use crate::formats::{Pictures, Value};
use glam::DVec3;

pub(super) const SCHEMA: Schema = Schema {
    section: "pressureWheels",
    keys: &[&[
        "name",
        "node1:",
        "node2:",
        "nodeArm:",
        "wheelOffset",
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
        "tireWeight",
        "hubWeight",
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
        "cutOut",
        "optional",
    ]],
};

/// Older sections, which are read as `pressureWheels` in a 3D file.
pub(super) const HUB_WHEELS: Schema = Schema { section: "hubWheels", keys: SCHEMA.keys };
pub(super) const HUB_WHEELS_TSG: Schema = Schema { section: "hubWheelsTSG", keys: SCHEMA.keys };
/// Their tyres are held up by beams, so they may give no pressure.
const HUB_WHEEL_PSI: f32 = 30.0;

const RAYS: std::ops::RangeInclusive<f32> = 3.0..=64.0;
/// N/m for each kg of a node: about the stiffest that 2,000 Hz would allow.
const SPRING_PER_KG: f32 = 1.4e6;
/// In a 3D file, the fraction of the hub's mass that moves from the rim to the centre node.
const CENTRE_SHARE: f32 = 0.25;

#[derive(Debug, thiserror::Error)]
enum WheelError {
    #[error("it needs two existing nodes: its axle as `node1:`, and a chassis node as `nodeArm:`")]
    MissingNodes,
    #[error("its axle has no length")]
    ZeroLengthAxle,
    #[error("`nodeArm:` must be away from the axle, to take the torque")]
    ArmOnAxle,
    #[error("no node is joined to its axle to take the torque")]
    NoArm,
    #[error("it needs a `name` of its own")]
    BadName,
    #[error("`numRays` must be a whole number from {} to {}, but is {}", RAYS.start(), RAYS.end(), .0)]
    RayCount(f32),
    #[error("`hubRadius` is {0}, but must be under `radius`")]
    HubTooLarge(f32),
    #[error("its radii must be from 0.01 to 100 m")]
    RadiusOutOfRange,
    #[error("a structure may have {} nodes and {} wheels", limits::NODES, limits::WHEELS)]
    TooMany,
    /// With the least stiffness that would do, in N/m.
    #[error("`wheelTreadBeamSpring` must be over {} to hold this pressure", format_number(f64::from(*.0)))]
    BeltTooSoft(f32),
}

pub(super) fn read(
    assembly: &Assembly,
    index: &NodeIndex,
    pictures: &mut dyn Pictures,
    def: &mut StructureDef,
    diagnostics: &mut Diagnostics,
) {
    let stand_in_values = |row: &Row| {
        let axle = row.get("node1:").and_then(Value::text);
        let has_axle = |body: &&Value| {
            body.get("nodes")
                .into_iter()
                .flat_map(Value::items)
                .any(|node| node.items().first().and_then(Value::text) == axle)
        };
        let stand_ins =
            assembly.fitted.iter().map(|fitted| &fitted.part.body).filter(|body| body.get(STAND_IN_SECTION).is_some());
        stand_ins.filter(has_axle).find_map(|body| body.get(STAND_IN_SECTION)).map_or(&[][..], Value::entries)
    };
    let older = [&HUB_WHEELS, &HUB_WHEELS_TSG]
        .into_iter()
        .filter(|_| assembly.is_3d)
        .map(|schema| (schema, Some(HUB_WHEEL_PSI)));
    for (schema, default_psi) in [(&SCHEMA, None)].into_iter().chain(older) {
        for_each_row_with_defaults(assembly, schema, diagnostics, stand_in_values, |row| {
            let errors_before = row.diagnostics.error_count();
            let wheel = read_wheel(row, index, def, default_psi).unwrap_or_else(|problem| {
                // BeamNG would load the rest of the vehicle.
                row.diagnostics.push(if def.has_depth {
                    Diagnostic::warning("bad-row", row.span, format!("this wheel is dropped: {problem}"))
                } else {
                    Diagnostic::error("invalid", row.span, problem.to_string())
                });
                None
            });
            if let Some(wheel) = wheel {
                skins::add_wheel_skin(row, &wheel, pictures, def);
                def.machinery.wheels.push(wheel);
            }
            let name = row.get("name").and_then(|name| name.text()).unwrap_or_default();
            row.diagnostics.add_context(errors_before, &format!("wheel `{name}` ({})", row.span));
        });
    }
}

/// `Ok(None)` for a row that asks for no wheel, or that was dropped with a diagnostic of its own.
fn read_wheel(
    row: &mut Row,
    index: &NodeIndex,
    def: &mut StructureDef,
    default_psi: Option<f32>,
) -> Result<Option<WheelDef>, WheelError> {
    let rays = row.signed("numRays").unwrap_or(10.0);
    if rays == 0.0 {
        return Ok(None);
    }
    let second = if def.has_depth { "node2:" } else { "nodeArm:" };
    let [first, second] = match ["node1:", second].map(|column| index.linked(row, column)) {
        [Some(first), Some(second)] => [first as usize, second as usize],
        _ if def.has_depth => return Ok(None),
        _ => {
            return Err(WheelError::MissingNodes);
        }
    };
    let across = def.nodes[second].position - def.nodes[first].position;
    if across.length() < 0.01 {
        return Err(if def.has_depth { WheelError::ZeroLengthAxle } else { WheelError::ArmOnAxle });
    }
    if def.has_depth && across.z.abs() < across.truncate().length() {
        let message = "this wheel is left out, because its axle does not point across the vehicle";
        row.diagnostics.push(Diagnostic::note("unsupported", row.span, message));
        return Ok(None);
    }
    let mut template =
        read_template(row, rays, def, if def.has_depth { across.length() as f32 } else { 0.25 }, default_psi)?;
    let (axle, arm, mount) = if def.has_depth {
        derive_beams(row, &mut template);
        let arm = find_arm(row, index, def, [first, second]).ok_or(WheelError::NoArm)?;
        let mount = add_mount(row, def, &mut template, [first, second], arm);
        (def.nodes.len() - 1, arm, Some(mount))
    } else {
        read_beams(row, &mut template)?;
        (first, second, None)
    };
    let built = template.build(axle, arm, def);
    // A 3D file can be a bicycle or a lorry, so its default is 0.2% of its weight.
    let resistance =
        if def.has_depth { 0.02 * def.mass_of_first_nodes(def.written_nodes) as f32 * built.radius } else { 15.0 };
    Ok(Some(WheelDef {
        burst_pressure: row.threshold("maxPressurePSI").map_or(f32::INFINITY, absolute_pascals),
        brake_torque: row.non_negative("brakeTorque").unwrap_or(0.0),
        friction_torque: row.non_negative("frictionTorque").unwrap_or(resistance),
        // BeamNG writes this one as a number.
        driven: row
            .get("propulsed")
            .and_then(|value| value.number())
            .map_or_else(|| row.flag("propulsed") == Some(true), |number| number != 0.0),
        mount,
        ..built
    }))
}

/// Reads the geometry and masses, but not the beam values. `width` is the default tyre width, in m.
fn read_template(
    row: &mut Row,
    rays: f32,
    def: &StructureDef,
    width: f32,
    default_psi: Option<f32>,
) -> Result<WheelTemplate, WheelError> {
    let (name, radius) = (row.text("name").unwrap_or_default(), row.positive("radius"));
    let hub_radius = row.positive("hubRadius").unwrap_or(0.65 * radius.unwrap_or(0.5));
    let pressure = row.non_negative("pressurePSI").or(default_psi).map(absolute_pascals);
    let tyre = match (radius, pressure) {
        (Some(radius), Some(pressure)) if row.flag("hasTire").unwrap_or(true) => Some((radius, pressure)),
        _ => None,
    };
    if name.is_empty() || def.machinery.wheels.iter().any(|other| other.name == name) {
        return Err(WheelError::BadName);
    } else if !RAYS.contains(&rays) || rays.fract() != 0.0 {
        return Err(WheelError::RayCount(rays));
    } else if tyre.is_some_and(|(radius, _)| hub_radius >= radius) {
        return Err(WheelError::HubTooLarge(hub_radius));
    } else if !(0.01..100.0).contains(&hub_radius) || tyre.is_some_and(|(radius, _)| radius > 100.0) {
        return Err(WheelError::RadiusOutOfRange);
    } else if def.nodes.len() > limits::NODES || def.machinery.wheels.len() >= limits::WHEELS {
        return Err(WheelError::TooMany);
    }
    let (node, beam) = (
        NodeDef::new(String::new(), DVec3::ZERO, row.origin()),
        BeamDef { surface: SurfaceMode::Never, ..BeamDef::new([0; 2], row.origin()) },
    );
    let [tyre_share, hub_share] =
        ["tireWeight", "hubWeight"].map(|key| Some(row.in_3d(key, Row::positive)? / (2.0 * rays)));
    let node_weight = row.positive("nodeWeight");
    let tyre = tyre.map(|(radius, pressure)| Tyre {
        radius,
        pressure,
        node: NodeDef {
            mass: tyre_share.or(node_weight).unwrap_or(0.4),
            friction: read_friction(row),
            groups: row.names("group").map(str::to_owned).collect(),
            ..node.clone()
        },
        belt: beam.clone(),
        side: beam.clone(),
        side_expansion: (0.0, 0.0),
    });
    let rim_node = NodeDef {
        mass: hub_share.or(row.positive("hubNodeWeight")).or(node_weight.filter(|_| def.has_depth)).unwrap_or(0.7),
        friction: Friction::uniform(row.non_negative("hubFrictionCoef").unwrap_or(0.5)),
        groups: row.names("hubGroup").map(str::to_owned).collect(),
        ..node
    };
    let width = row.positive("tireWidth").unwrap_or(width);
    Ok(WheelTemplate {
        name: name.to_owned(),
        node_count: 2 * rays as usize,
        hub_radius,
        width,
        rim_node,
        hub: beam,
        tyre,
    })
}

fn read_beams(row: &mut Row, template: &mut WheelTemplate) -> Result<(), WheelError> {
    let mut read = |beam: &mut BeamDef, prefix: &str, [spring, damp, deform, strength]: [f32; 4]| {
        beam.spring = row.non_negative(&format!("{prefix}Spring")).unwrap_or(spring);
        beam.damp = row.non_negative(&format!("{prefix}Damp")).unwrap_or(damp);
        beam.deform = row.threshold(&format!("{prefix}Deform")).unwrap_or(deform);
        beam.strength = row.threshold(&format!("{prefix}Strength")).unwrap_or(strength);
    };
    read(&mut template.hub, "hubBeam", [1_000_000.0, 80.0, 40_000.0, 80_000.0]);
    let least = template.min_belt_spring();
    let Some(tyre) = &mut template.tyre else { return Ok(()) };
    read(&mut tyre.belt, "wheelTreadBeam", [700_000.0, 40.0, f32::INFINITY, 120_000.0]);
    read(&mut tyre.side, "wheelSideBeam", [8_000.0, 40.0, f32::INFINITY, 60_000.0]);
    tyre.side_expansion = (
        row.non_negative("wheelSideBeamSpringExpansion").unwrap_or(150_000.0),
        row.non_negative("wheelSideBeamDampExpansion").unwrap_or(tyre.side.damp),
    );
    if tyre.belt.spring <= least {
        return Err(WheelError::BeltTooSoft(least));
    }
    Ok(())
}

/// Derives a 3D file's beam values from its masses and pressure, in the proportions of the hatchback's tyres.
fn derive_beams(row: &mut Row, template: &mut WheelTemplate) {
    let derive = |beam: &mut BeamDef, spring: f32, mass: f32, damping: f32| {
        (beam.spring, beam.damp, beam.deform) = (spring, damping * (spring * mass).sqrt(), f32::INFINITY);
    };
    template.rim_node.mass *= 1.0 - CENTRE_SHARE;
    derive(&mut template.hub, SPRING_PER_KG * template.rim_node.mass, template.rim_node.mass, 0.1);
    // One spoke stands for the two that BeamNG gives each node.
    template.hub.deform = row.threshold("hubBeamDeform").map_or(f32::INFINITY, |force| 2.0 * force);
    template.hub.strength = row.threshold("hubBeamStrength").map_or(f32::INFINITY, |force| 2.0 * force);
    let least = template.min_belt_spring();
    let Some(tyre) = &mut template.tyre else { return };
    // N/m that the air puts on the tread. A flat tyre still has its rubber.
    let (air, mass) = ((tyre.pressure - ATMOSPHERE).max(ATMOSPHERE / 2.0) * template.width, tyre.node.mass);
    derive(&mut tyre.belt, (1.9 * least).max(SPRING_PER_KG * mass), mass, 0.06);
    let expansion = 43.0 * air / template.node_count as f32;
    derive(&mut tyre.side, expansion, mass, 0.15);
    (tyre.side.spring, tyre.side_expansion) = (expansion / 19.0, (expansion, tyre.side.damp));
}

/// `nodeArm:`, or else the furthest from the axle of the nodes that are joined to it.
fn find_arm(row: &mut Row, index: &NodeIndex, def: &StructureDef, axle: [usize; 2]) -> Option<usize> {
    /// m.
    const MIN_LEVER: f64 = 0.03;
    let lever =
        |node: usize| (def.nodes[node].position - point_of(def, axle, foot_of(def, axle, node))).truncate().length();
    let cell = row.get("nodeArm:").filter(|cell| cell.text().is_some());
    let named = cell.and_then(|cell| {
        index
            .find(cell)
            .map_err(|cause| {
                row.warn("missing-node", format!("another node takes this wheel's torque, because {cause}"))
            })
            .ok()
    });
    let joined = def.beams[..def.written_beams]
        .iter()
        .map(BeamDef::ends)
        .filter(|ends| ends.iter().any(|end| axle.contains(end)))
        .flatten();
    let is_long = |&node: &usize| lever(node) > MIN_LEVER;
    named
        .map(|node| node as usize)
        .filter(is_long)
        .or_else(|| joined.filter(is_long).max_by(|&a, &b| lever(a).total_cmp(&lever(b))))
}

/// Where the axle's line is at a node's depth: 0 at its first end and 1 at its second.
fn foot_of(def: &StructureDef, axle: [usize; 2], node: usize) -> f64 {
    let [from, to, at] = [axle[0], axle[1], node].map(|node| def.nodes[node].position.z);
    (at - from) / (to - from)
}

fn point_of(def: &StructureDef, [from, to]: [usize; 2], share: f64) -> DVec3 {
    def.nodes[from].position.lerp(def.nodes[to].position, share)
}

/// Adds the wheel's centre as the last node, and a beam that keeps the axle's length as BeamNG's spokes do.
fn add_mount(
    row: &mut Row,
    def: &mut StructureDef,
    template: &mut WheelTemplate,
    ends: [usize; 2],
    arm: usize,
) -> Mount {
    let length = def.nodes[ends[0]].position.distance(def.nodes[ends[1]].position);
    let share = (0.5 + f64::from(row.signed("wheelOffset").unwrap_or(0.0)) / length).clamp(-10.0, 10.0);
    let count = template.node_count as f32;
    let mass = template.rim_node.mass * count * CENTRE_SHARE / (1.0 - CENTRE_SHARE);
    let whole = mass + count * (template.rim_node.mass + template.tyre.as_ref().map_or(0.0, |tyre| tyre.node.mass));
    let lightest = ends.map(|end| def.nodes[end].mass).into_iter().fold(mass, f32::min);
    let (spring, damp) = (SPRING_PER_KG * lightest, 0.2 * lightest * SPRING_PER_KG.sqrt());
    def.beams.push(BeamDef {
        nodes: ends.map(|end| end as u32),
        spring,
        damp,
        deform: f32::INFINITY,
        strength: f32::INFINITY,
        ..template.hub.clone()
    });
    let (id, position) = (format!("{}.centre", template.name), point_of(def, ends, share));
    def.nodes.push(NodeDef { id, position, mass, ..template.rim_node.clone() });
    Mount {
        ends,
        share: share as f32,
        arm_share: foot_of(def, ends, arm) as f32,
        spring,
        damp,
        mass_share: mass / whole,
    }
}
