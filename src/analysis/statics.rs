//! The forces in a structure that stands still, by the direct stiffness method for small displacements.

use crate::defs::{BeamDef, BeamKind, StructureDef};
use glam::{DVec2, DVec3};

/// 1/s². Each node is tied to its place by its mass times this, so that a mechanism has a solution too.
const REGULARISATION: f64 = 1e-3;
/// Beam visits after which the solver gives up, so that editing stays quick.
const MAX_WORK: usize = 20_000_000;
/// Of the residual, against the load.
const TOLERANCE: f64 = 1e-7;

/// m. A node that moves further is held by the regularisation alone, which lets it fall 10 km.
const MECHANISM_TRAVEL: f64 = 10.0;

pub(crate) struct Statics {
    /// N, positive in tension, for each beam. A wheel's own beams get 0.
    pub forces: Vec<f32>,
    /// The nodes that no beam holds up against the load. Counting beams misses some, such as those of a straight chain.
    pub falling: Vec<usize>,
}

struct Bar {
    ends: [usize; 2],
    direction: DVec3,
    /// N/m, and the N of tension before anything moves.
    stiffness: f64,
    preload: f64,
}

impl Bar {
    fn force(&self, displacement: &[DVec3]) -> f64 {
        self.stiffness * self.direction.dot(displacement[self.ends[1]] - displacement[self.ends[0]])
    }
}

/// For each node, 1 along the axes that it is free to move along, and else 0. A structure with no supports stands on
/// its axles, or else on its lowest nodes.
fn freedom(def: &StructureDef) -> Vec<DVec3> {
    /// m above the lowest node within which another stands on the ground too.
    const SAME_HEIGHT: f64 = 0.02;
    const ROLLING: DVec3 = DVec3::new(1.0, 0.0, 1.0);
    let nodes = &def.nodes[..def.written_nodes];
    let of_node = |node: &crate::defs::NodeDef| match (node.fixed, node.on_rollers) {
        (true, _) => DVec3::ZERO,
        (_, true) => ROLLING,
        _ => DVec3::ONE,
    };
    let mut freedom: Vec<DVec3> = nodes.iter().map(of_node).collect();
    if freedom.iter().all(|&free| free == DVec3::ONE) {
        let wheels = def.machinery.wheels.iter();
        let mut feet: Vec<usize> =
            wheels.flat_map(|wheel| wheel.mount.as_ref().map_or([wheel.axle; 2], |mount| mount.ends)).collect();
        if feet.is_empty() {
            let lowest = nodes.iter().map(|node| node.position.y).fold(f64::INFINITY, f64::min);
            feet.extend((0..nodes.len()).filter(|&node| nodes[node].position.y < lowest + SAME_HEIGHT));
        }
        feet.into_iter().for_each(|node| freedom[node] = ROLLING);
    }
    freedom
}

/// `gravity` is in the file's frame, and `cargo` adds kg to nodes. `None` if the structure is too large to solve in time.
pub(crate) fn solve_statics(def: &StructureDef, gravity: DVec2, cargo: &[(usize, f64)]) -> Option<Statics> {
    /// Each round takes out the ropes that were found pushed and the supports that were found pulled.
    const ROUNDS: usize = 4;
    let (count, freedom) = (def.written_nodes, freedom(def));
    let mut masses: Vec<f64> = def.nodes[..count].iter().map(|node| node.mass.into()).collect();
    cargo.iter().for_each(|&(node, mass)| masses[node] += mass);
    let bar = |beam: &BeamDef| {
        let (span, is_written) = (def.span_of(beam), beam.ends().iter().all(|&node| node < count));
        let length = span.length() as f32;
        let stiffness = if is_written { f64::from(beam.spawn_stiffness_and_damping(length).0) } else { 0.0 };
        let preload = stiffness * f64::from(length - beam.precompression.rest_length(length));
        Bar {
            ends: if is_written { beam.ends() } else { [0; 2] },
            direction: span.normalize_or_zero(),
            stiffness,
            preload,
        }
    };
    let mut bars: Vec<Bar> = def.beams.iter().map(bar).collect();
    let (mut forces, mut falling) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let displacement = solve(&bars, &masses, &freedom, gravity.extend(0.0))?;
        forces = bars.iter().map(|bar| (bar.preload + bar.force(&displacement)) as f32).collect();
        falling = (0..count).filter(|&node| displacement[node].y.abs() > MECHANISM_TRAVEL).collect();
        let mut has_changed = false;
        for ((bar, beam), force) in bars.iter_mut().zip(&def.beams).zip(&mut forces) {
            if *force < 0.0 && beam.buckling_load == 0.0
                || *force > 0.0 && matches!(beam.kind, BeamKind::Support { .. })
            {
                (bar.stiffness, bar.preload, *force, has_changed) = (0.0, 0.0, 0.0, true);
            }
        }
        if !has_changed {
            break;
        }
    }
    Some(Statics { forces, falling })
}

/// K u = f, by conjugate gradients with a Jacobi preconditioner.
fn solve(bars: &[Bar], masses: &[f64], freedom: &[DVec3], gravity: DVec3) -> Option<Vec<DVec3>> {
    let dot = |a: &[DVec3], b: &[DVec3]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f64>();
    let mut diagonal: Vec<f64> = masses.iter().map(|mass| mass * REGULARISATION).collect();
    let mut residual: Vec<DVec3> = masses.iter().map(|&mass| gravity * mass).collect();
    for bar in bars {
        for (node, sign) in bar.ends.into_iter().zip([1.0, -1.0]) {
            diagonal[node] += bar.stiffness;
            residual[node] += bar.direction * bar.preload * sign;
        }
    }
    residual.iter_mut().zip(freedom).for_each(|(residual, free)| *residual *= *free);
    let precondition = |residual: &[DVec3]| {
        residual.iter().zip(&diagonal).map(|(part, stiffness)| *part / *stiffness).collect::<Vec<_>>()
    };
    let (mut displacement, mut direction) = (vec![DVec3::ZERO; masses.len()], precondition(&residual));
    let (goal, mut product) = (dot(&residual, &residual) * TOLERANCE * TOLERANCE, dot(&residual, &direction));
    for _ in 0..MAX_WORK / (bars.len() + masses.len()).max(1) {
        if dot(&residual, &residual) <= goal {
            return Some(displacement);
        }
        let mut response: Vec<DVec3> =
            direction.iter().zip(masses).map(|(part, mass)| *part * mass * REGULARISATION).collect();
        for bar in bars {
            let force = bar.direction * bar.force(&direction);
            response[bar.ends[0]] -= force;
            response[bar.ends[1]] += force;
        }
        let step = product / dot(&direction, &response);
        for node in 0..masses.len() {
            displacement[node] += direction[node] * step;
            residual[node] -= response[node] * freedom[node] * step;
        }
        let scaled = precondition(&residual);
        let previous = std::mem::replace(&mut product, dot(&residual, &scaled));
        direction.iter_mut().zip(scaled).for_each(|(part, scaled)| *part = scaled + *part * (product / previous));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::{Edit, Request, load};

    #[test]
    fn a_loaded_triangle_on_a_pin_and_rollers_has_the_forces_of_the_method_of_joints() {
        let text = r#"nodes: [["id" "posX" "posY"] ["a" 0 0 {fixed: true}] ["b" 8 0 {rollers: true}] ["top" 4 3 {nodeWeight: 50}]]
            beams: [["id1:" "id2:"] {beamSpring: 1e8} ["a" "top"] ["b" "top"] ["a" "b"]]"#;
        let edits = vec![("truss.jbeam".into(), Edit::Replace(text.to_owned()))];
        let scene = load(&Request { edits, ..Request::new("truss.jbeam") }).scene.unwrap();
        let forces =
            solve_statics(scene.objects[0].structure().unwrap(), DVec2::new(0.0, -10.0), &[(2, 10.0)]).unwrap().forces;
        // 600 N on a 3-4-5 triangle.
        for (found, expected) in forces.into_iter().zip([-500.0, -500.0, 400.0]) {
            assert!((found - expected).abs() < 0.5, "{found} is not {expected}");
        }
    }
}
