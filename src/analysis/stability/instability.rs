//! Where a structure is unstable at a given rate, and what would cure it.

use super::{Link, System};
use crate::defs::{StructureDef, TICK, TunableKey};
use crate::geom::DisjointSets;

/// Nodes that shake together, worst first, and what would each calm them.
pub(crate) struct Instability {
    pub nodes: Vec<usize>,
    /// The least `nodeWeight` of the nodes, or the greatest `beamSpring` or `beamDamp` of their beams.
    pub fixes: Vec<(TunableKey, f32)>,
}

impl System {
    fn is_stable(&self, h: f64) -> bool {
        /// The estimate approaches the true eigenvalue from below.
        const LIMIT: f64 = 0.99;
        self.upper_bound(h) < LIMIT || self.fastest_mode(h, 100).0 < LIMIT
    }

    /// Sets of nodes that shake, each found with those before it held still. Also whether the rest is calm.
    fn trouble_spots(mut self, h: f64) -> (Vec<Vec<usize>>, bool) {
        /// Each costs an eigenvalue search.
        const MAX_SPOTS: usize = 12;
        let mut spots = Vec::new();
        while self.upper_bound(h) >= 1.0 {
            let (eigenvalue, mode) = self.fastest_mode(h, 200);
            if eigenvalue < 1.0 || spots.len() == MAX_SPOTS {
                return (spots, eigenvalue < 1.0);
            }
            let share = |node: usize| mode[node].length_squared();
            let greatest = (0..mode.len()).map(share).fold(0.0, f64::max);
            let mut shaking: Vec<usize> = (0..mode.len()).filter(|&node| share(node) > greatest / 4.0).collect();
            shaking.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
            shaking.iter().for_each(|&node| self.inverse_mass[node] = 0.0);
            spots.push(shaking);
        }
        (spots, true)
    }

    /// Some nodes and those within two beams of them, with all others held still.
    fn around(&self, nodes: &[usize]) -> Self {
        let mut near = vec![false; self.inverse_mass.len()];
        nodes.iter().for_each(|&node| near[node] = true);
        let touching = |near: &[bool]| {
            self.links.iter().filter(|link| link.ends.iter().any(|&end| near[end])).cloned().collect::<Vec<_>>()
        };
        for _ in 0..2 {
            touching(&near).iter().flat_map(|link| link.ends).for_each(|end| near[end] = true);
        }
        let inverse_mass =
            self.inverse_mass.iter().zip(&near).map(|(&inverse, &near)| if near { inverse } else { 0.0 }).collect();
        Self { links: touching(&near), inverse_mass }
    }

    /// The value nearest to the present ones that makes it stable, to three digits.
    fn fix(&self, nodes: &[usize], key: TunableKey, h: f64) -> Option<f32> {
        /// The range that is searched, as a factor.
        const FURTHEST: f64 = 1e4;
        let mut chosen = vec![false; self.inverse_mass.len()];
        nodes.iter().for_each(|&node| chosen[node] = true);
        let is_chosen = |link: &Link| link.ends.iter().any(|&end| chosen[end]);
        // It is a cap on each, so for a weight it is on the inverse.
        let works = |cap: f64| {
            let mut capped = self.clone();
            let links = capped.links.iter_mut().filter(|link| is_chosen(link));
            match key {
                TunableKey::NodeWeight => {
                    nodes.iter().for_each(|&node| capped.inverse_mass[node] = cap.min(self.inverse_mass[node]))
                }
                TunableKey::BeamSpring => links.for_each(|link| link.spring = link.spring.min(cap)),
                _ => links.for_each(|link| link.damp = link.damp.min(cap)),
            }
            capped.is_stable(h)
        };
        let of_links =
            |value: fn(&Link) -> f64| self.links.iter().filter(|link| is_chosen(link)).map(value).fold(0.0, f64::max);
        let mut failing = match key {
            TunableKey::NodeWeight => nodes.iter().map(|&node| self.inverse_mass[node]).fold(0.0, f64::max),
            TunableKey::BeamSpring => of_links(|link| link.spring),
            _ => of_links(|link| link.damp),
        };
        let mut working = Some(failing / FURTHEST).filter(|&cap| cap > 0.0 && works(cap))?;
        while failing / working > 1.005 {
            let middle = (failing * working).sqrt();
            *(if works(middle) { &mut working } else { &mut failing }) = middle;
        }
        let (value, round): (f64, fn(f64) -> f64) =
            if key == TunableKey::NodeWeight { (working.recip(), f64::ceil) } else { (working, f64::floor) };
        let step = 10.0_f64.powf(value.log10().floor() - 2.0);
        Some((round(value / step) * step) as f32)
    }
}

/// The nodes that would shake themselves apart with this many substeps per tick, worst first.
pub(crate) fn unstable_nodes(def: &StructureDef, substeps: u32) -> Vec<usize> {
    System::as_spawned(def).trouble_spots(TICK / f64::from(substeps)).0.concat()
}

pub(crate) fn instabilities(def: &StructureDef, substeps: u32) -> Vec<Instability> {
    let (system, h) = (System::as_spawned(def), TICK / f64::from(substeps));
    let (mut spots, rest_is_calm) = system.clone().trouble_spots(h);
    if !rest_is_calm {
        // The trouble is all over. Gershgorin's bound passes over only the nodes that are surely calm.
        let (named, bounds) = (spots.concat(), system.node_bounds(h));
        let others = (0..bounds.len()).filter(|node| bounds[*node] >= 0.99 && !named.contains(node));
        spots = vec![named.iter().copied().chain(others).collect()];
    }
    // Spots that are close shake each other, so they need one cure.
    let mut spot_of = vec![None; system.inverse_mass.len()];
    spots.iter().enumerate().for_each(|(index, spot)| spot.iter().for_each(|&node| spot_of[node] = Some(index)));
    let mut sets = DisjointSets::new(spots.len());
    for (index, spot) in spots.iter().enumerate() {
        let near = system.around(spot).inverse_mass;
        (0..near.len())
            .filter(|&node| near[node] > 0.0)
            .filter_map(|node| spot_of[node])
            .for_each(|other| sets.join(index, other));
    }
    let (labels, count) = sets.into_labels();
    let mut joined = vec![Vec::new(); count];
    spots.into_iter().zip(labels).for_each(|(spot, label)| joined[label as usize].extend(spot));
    let instability = |nodes: Vec<usize>| {
        let near = system.around(&nodes);
        let keys = [TunableKey::NodeWeight, TunableKey::BeamSpring, TunableKey::BeamDamp];
        Instability {
            fixes: keys.into_iter().filter_map(|key| Some((key, near.fix(&nodes, key, h)?))).collect(),
            nodes,
        }
    };
    joined.into_iter().map(instability).collect()
}
