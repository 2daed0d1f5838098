//! Where a soft body's picture is.
//!
//! Each corner of a patch follows the regions around it that are still joined to the patch's own.
//! Patches that are joined find the same regions, so they meet without a seam; torn ones part.

use super::Tissue;
use crate::defs::Patch;
use crate::geom::{Rect, Ring, best_fit, edges_of, ring_contains};
use crate::sim::Structure;
use glam::{DMat2, DVec2};
use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

/// One region's share of the picture.
pub(super) struct Flesh {
    pub patches: Arc<[Patch]>,
    /// For each corner of each patch, nodes with weights that sum to 1. A run with no display never needs them.
    bindings: OnceLock<Vec<Vec<Binding>>>,
    /// The edges that a cut or a tear has bared: a patch, and the corner at which the edge begins.
    wounds: OnceLock<Vec<[usize; 2]>>,
}

type Binding = Vec<(u32, f64)>;

impl Flesh {
    pub fn new(patches: Arc<[Patch]>) -> Arc<Self> {
        Arc::new(Self { patches, bindings: OnceLock::new(), wounds: OnceLock::new() })
    }
}

impl Tissue {
    /// Intervals from a change within which bindings may be out of date.
    pub(super) const SKIN_REACH: f64 = 4.0;

    pub(super) fn unbind(&mut self, node: usize) {
        self.flesh[node] = Flesh::new(self.flesh[node].patches.clone());
    }

    /// The regions next to one that a whole joint still ties it to.
    pub(super) fn joined(&self, structure: &Structure, node: usize) -> impl Iterator<Item = usize> {
        let is_tie = |&(_, beam): &(usize, usize)| self.def.hops[beam] == 1 && !structure.is_broken(beam);
        structure.links_of(node).filter(is_tie).map(|(other, _)| other)
    }

    fn find_wounds(&self, structure: &Structure, node: usize) -> Vec<[usize; 2]> {
        let has_lost_one = |node: usize| {
            structure.links_of(node).any(|(_, beam)| self.def.hops[beam] == 1 && structure.is_broken(beam))
        };
        if !has_lost_one(node) {
            return Vec::new();
        }
        let near = self.within_hops(structure, [node].into(), 2);
        let is_bare = |[from, to]: [DVec2; 2]| {
            let beyond = from.midpoint(to) - (to - from).normalize_or_zero().perp() * self.def.interval * 1e-3;
            !self.def.silhouette.is_on_outline([from, to])
                && !near
                    .iter()
                    .flat_map(|&other| self.patches(other))
                    .any(|patch| ring_contains(&patch.corners, beyond))
        };
        let solid = self.patches(node).iter().enumerate().filter(|(_, patch)| patch.solid);
        let edges = solid.flat_map(|(index, patch)| {
            edges_of(&patch.corners).enumerate().map(move |(corner, edge)| ([index, corner], edge))
        });
        edges.filter(|&(_, edge)| is_bare(edge)).map(|(wound, _)| wound).collect()
    }

    fn bind(&self, structure: &Structure, owner: usize, place: DVec2) -> Binding {
        let smoothing = self.def.settings.skin_smoothing.0;
        let radius = self.def.interval * (0.75 + smoothing);
        let distance = |node: usize| structure.def.nodes[node].position.truncate().distance(place);
        let touches = |node: usize| self.patches(node).iter().any(|patch| patch.corners.contains(&place));
        let (mut reached, mut next) = (vec![owner], 0);
        while let Some(&from) = reached.get(next) {
            for other in self.joined(structure, from) {
                if !reached.contains(&other)
                    && (distance(other) < radius.max(1.3 * self.def.interval) || touches(other))
                {
                    reached.push(other);
                }
            }
            next += 1;
        }
        // Summed in one order, so that every patch gets the very same point.
        reached.sort_unstable();
        let weight = |node: usize| {
            let own = if touches(node) { (1.0 - smoothing).max(1e-3) } else { 0.0 };
            (node as u32, own + smoothing * (1.0 - distance(node) / radius).max(0.0).powi(2))
        };
        let mut binding: Binding = reached.into_iter().map(weight).filter(|&(_, weight)| weight > 0.0).collect();
        let total: f64 = binding.iter().map(|(_, weight)| weight).sum();
        binding.iter_mut().for_each(|(_, weight)| *weight /= total);
        binding
    }
}

/// A soft body at one moment.
pub(crate) struct Posed<'a> {
    structure: &'a Structure,
    pub tissue: &'a Tissue,
    lag: f32,
    /// For each region, the map from the picture to the world: where its origin goes, and the rest.
    frames: Vec<OnceCell<(DVec2, DMat2)>>,
}

impl<'a> Posed<'a> {
    /// `lag` is in ticks. `None` unless it is a soft body.
    pub fn of(structure: &'a Structure, lag: f32) -> Option<Self> {
        let tissue = structure.tissue.as_deref()?;
        Some(Self { structure, tissue, lag, frames: vec![OnceCell::new(); structure.position.len()] })
    }

    fn frame(&self, node: usize) -> &(DVec2, DMat2) {
        self.frames[node].get_or_init(|| {
            let Self { structure, tissue, lag, .. } = *self;
            let site = |node: usize| structure.def.nodes[node].position.truncate();
            let (here, handedness) = (structure.position_at(node, lag), f64::from(structure.handedness));
            let arm = |other: usize| (site(other) - site(node), structure.position_at(other, lag) - here);
            let map = if tissue.joined(structure, node).next().is_some() {
                best_fit(tissue.joined(structure, node).map(arm), handedness)
            } else {
                DMat2::from_angle(tissue.turn[node].into()) * DMat2::from_diagonal(DVec2::new(handedness, 1.0))
            };
            (here - map * site(node), map)
        })
    }

    /// A region's patches, each with its corners in the world.
    pub fn patches(&self, node: usize) -> impl Iterator<Item = (&'a Patch, Ring)> {
        let flesh = &self.tissue.flesh[node];
        let bind =
            |patch: &Patch| patch.corners.iter().map(|&place| self.tissue.bind(self.structure, node, place)).collect();
        let bindings = flesh.bindings.get_or_init(|| flesh.patches.iter().map(bind).collect());
        let carried = move |(&place, binding): (&DVec2, &Binding)| {
            let share = |&(node, weight): &(u32, f64)| {
                let (origin, map) = self.frame(node as usize);
                (*origin + *map * place) * weight
            };
            binding.iter().map(share).sum::<DVec2>()
        };
        let posed = move |(patch, bindings): (&'a Patch, &Vec<Binding>)| {
            (patch, patch.corners.iter().zip(bindings).map(carried).collect())
        };
        flesh.patches.iter().zip(bindings).map(posed)
    }

    /// A region's cut and torn edges, in the world.
    pub fn wounds(&self, node: usize) -> Vec<[DVec2; 2]> {
        let wounds = self.tissue.flesh[node].wounds.get_or_init(|| self.tissue.find_wounds(self.structure, node));
        let rings: Vec<Ring> = self.patches(node).take_while(|_| !wounds.is_empty()).map(|(_, ring)| ring).collect();
        wounds
            .iter()
            .map(|&[patch, corner]| [corner, corner + 1].map(|index| rings[patch][index % rings[patch].len()]))
            .collect()
    }

    /// The regions whose art may be in an area.
    pub fn regions_near(&self, area: Rect) -> impl Iterator<Item = usize> {
        let area = area.grown(3.0 * self.tissue.def.interval);
        (0..self.frames.len()).filter(move |&node| area.contains(self.structure.position[node]))
    }

    pub fn region_at(&self, point: DVec2) -> Option<usize> {
        self.regions_near(Rect::around([point]))
            .find(|&node| self.patches(node).any(|(patch, corners)| patch.solid && ring_contains(&corners, point)))
    }

    /// Around its solid art.
    pub fn bounds(&self) -> Rect {
        let outer = (0..self.frames.len()).filter(|&node| !self.tissue.sheltered[node]);
        let patches = outer.flat_map(|node| self.patches(node)).filter(|(patch, _)| patch.solid);
        Rect::around(patches.flat_map(|(_, corners)| corners))
    }
}
