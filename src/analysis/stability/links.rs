//! A structure as springs between pairs of nodes.

use super::{DamperLimit, Link, System};
use crate::defs::{BeamDef, JointType, StructureDef, TorsionDef};
use glam::DVec3;

/// A pair of nodes, and how far an element stretches for each metre that they move apart along each axis.
type Term = ([usize; 2], DVec3);

/// An element that is stretched by more than two nodes.
struct Element {
    terms: Vec<Term>,
    spring: f32,
    damp: f32,
}

impl Element {
    fn of_bar(def: &StructureDef, bar: &TorsionDef) -> Self {
        let ([first, from, to, second], twist) = (bar.nodes, bar.twist(bar.nodes.map(|node| def.nodes[node].position)));
        let of_lever = |(lever, tip): (usize, usize)| {
            let (slope, foot) = (twist.gradients[lever], twist.axis_fractions[lever]);
            [([from, tip], slope * (1.0 - foot)), ([to, tip], slope * foot)]
        };
        Self {
            terms: [first, second].into_iter().enumerate().flat_map(of_lever).collect(),
            spring: bar.spring,
            damp: bar.damp,
        }
    }

    fn of_l_beam(def: &StructureDef, beam: &BeamDef, (spring, damp): (f32, f32)) -> Option<Self> {
        let (corner, along) = (beam.corner()?.node, def.span_of(beam).normalize_or_zero());
        let term = |tip: usize| {
            let arm = (def.nodes[tip].position - def.nodes[corner].position).normalize_or_zero();
            ([corner, tip], along - arm * arm.dot(along))
        };
        Some(Self { terms: beam.ends().map(term).into(), spring, damp })
    }

    /// `gain` gives a term's share of the stiffness, from its own slope and the sum of all.
    fn links(self, gain: impl Fn(f64, f64) -> f64) -> impl Iterator<Item = Link> {
        let total: f64 = self.terms.iter().map(|(_, slope)| slope.length()).sum();
        self.terms.into_iter().map(move |(ends, slope)| {
            let share = gain(slope.length(), total);
            let (spring, damp) = (f64::from(self.spring) * share, f64::from(self.damp) * share);
            Link { ends, direction: slope.normalize_or_zero(), spring, damp, damp_cutoff: 0.0 }
        })
    }
}

fn link_of(def: &StructureDef, beam: &BeamDef, (spring, damp): (f32, f32)) -> Link {
    let direction = def.span_of(beam).normalize_or_zero();
    Link { ends: beam.ends(), direction, spring: spring.into(), damp: damp.into(), damp_cutoff: beam.damp_cutoff }
}

impl System {
    /// Every element at its stiffest, and all collinear. No pose or damage gives a larger eigenvalue.
    pub(super) fn worst_case(def: &StructureDef, limits: &[DamperLimit], is_fixed: impl Fn(usize) -> bool) -> Self {
        let (machinery, mut links) = (&def.machinery, Vec::with_capacity(def.beams.len()));
        let mut max_damps = vec![f32::INFINITY; def.beams.len()];
        limits.iter().for_each(|limit| max_damps[limit.beam] = limit.max_damp);
        for (beam, max_damp) in def.beams.iter().zip(max_damps) {
            let (spring, damp) = beam.max_stiffness_and_damping(def.span_of(beam).length() as f32);
            let slopes = (spring, damp.min(max_damp));
            match Element::of_l_beam(def, beam, slopes) {
                Some(element) => links.extend(element.links(|_, _| 2.0)),
                None => links.push(link_of(def, beam, slopes)),
            }
        }
        if let Some(soft_body) =
            def.soft_body.as_ref().filter(|soft_body| soft_body.settings.joint_type == JointType::Pin)
        {
            // A pin also rotates its regions, which divides the effective mass at the anchor by this factor.
            for (link, beam) in links.iter_mut().zip(&def.beams) {
                let factor = 1.0 + def.span_of(beam).length_squared() / 4.0 / soft_body.inertia_per_mass();
                (link.spring, link.damp) = (link.spring * factor, link.damp * factor);
            }
        }
        // By the Cauchy-Schwarz inequality, these links together are at least as stiff as the element.
        let bound = |own: f64, total: f64| own * total;
        for bar in &machinery.torsion_bars {
            links.extend(
                Element::of_bar(def, bar).links(|own, total| bound(own, total) / TorsionDef::MIN_LEVER.powi(2)),
            );
        }
        for (axle, mount) in machinery.wheels.iter().filter_map(|wheel| Some((wheel.axle, wheel.mount.as_ref()?))) {
            let terms = mount
                .ends
                .into_iter()
                .zip([1.0 - mount.share, mount.share])
                .map(|(end, share)| ([end, axle], DVec3::X * f64::from(share)));
            links.extend(Element { terms: terms.collect(), spring: mount.spring, damp: mount.damp }.links(bound));
        }
        // A slide node can be anywhere on its rail, so it counts as tied to every node of it.
        for slide in &machinery.slides {
            let terms = slide.rail.iter().map(|&node| ([slide.node, node], DVec3::X)).collect();
            links.extend(Element { terms, spring: slide.spring, damp: slide.damp }.links(|_, _| 1.0));
        }
        links.iter_mut().for_each(|link| link.direction = DVec3::X);
        Self::new(def, links, is_fixed)
    }

    /// What BeamNG would see. It does not say how it steps torsion bars, and its wheels are not built as
    /// those of a 3D file are here, so both are left out.
    pub(super) fn as_spawned(def: &StructureDef) -> Self {
        let count = if def.has_depth { def.written_beams + def.machinery.hydros.len() } else { def.beams.len() };
        let (mut links, alone) = (Vec::with_capacity(count), |own: f64, _| own * own);
        for beam in &def.beams[..count] {
            let slopes = beam.spawn_stiffness_and_damping(def.span_of(beam).length() as f32);
            match Element::of_l_beam(def, beam, slopes) {
                Some(element) => links.extend(element.links(alone)),
                None => links.push(link_of(def, beam, slopes)),
            }
        }

        Self::new(def, links, |node| def.nodes[node].fixed)
    }
}
