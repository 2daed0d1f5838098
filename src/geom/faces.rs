//! A planar subdivision: point location, and flood filling of faces that have no owner.

use super::clip::GRID;
use super::{Polygon, Rect, SweepList};
use glam::DVec2;

pub(crate) struct Faces {
    pub list: Vec<Polygon>,
    sweep: SweepList,
}

impl Faces {
    pub fn new(list: Vec<Polygon>) -> Self {
        Self { sweep: SweepList::of(list.iter().map(Polygon::bounds)), list }
    }

    pub fn at(&self, point: DVec2) -> Option<usize> {
        self.sweep.overlapping(Rect::around([point])).find(|&face| self.list[face].contains(point))
    }

    /// Those within `reach` of a point.
    pub fn near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = usize> {
        let candidates = self.sweep.overlapping(Rect::around([point]).grown(reach));
        candidates.filter(move |&face| self.list[face].distance_to(point) <= reach)
    }

    /// The faces beside one, with the longest shared edge first.
    fn adjacent(&self, face: usize) -> Vec<usize> {
        let across = |[from, to]: [DVec2; 2]| {
            let outside = from.midpoint(to) - (to - from).normalize_or_zero().perp() * 2.0 * GRID;
            Some((from.distance(to), self.at(outside).filter(|&other| other != face)?))
        };
        let mut found: Vec<(f64, usize)> = self.list[face].edges().filter_map(across).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, other)| other).collect()
    }

    /// Gives each face with no owner the owner of a face beside it. Where a whole island has none,
    /// `adopt` names one for it, given its faces with the largest first.
    pub fn flood_fill_owners(
        &self,
        mut owners: Vec<Option<usize>>,
        mut adopt: impl FnMut(&[usize]) -> usize,
    ) -> Vec<usize> {
        debug_assert_eq!(owners.len(), self.list.len());
        let adjacent = |face: usize| if owners[face].is_none() { self.adjacent(face) } else { Vec::new() };
        let adjacent: Vec<Vec<usize>> = (0..self.list.len()).map(adjacent).collect();
        let mut waiting: Vec<usize> = (0..self.list.len()).filter(|&face| owners[face].is_none()).collect();
        loop {
            let offer = |&face: &usize| Some((face, adjacent[face].iter().find_map(|&other| owners[other])?));
            let taken: Vec<(usize, usize)> = waiting.iter().filter_map(offer).collect();
            if taken.is_empty() {
                break;
            }
            taken.into_iter().for_each(|(face, owner)| owners[face] = Some(owner));
            waiting.retain(|&face| owners[face].is_none());
        }
        let mut sets = super::DisjointSets::new(self.list.len());
        waiting.iter().for_each(|&face| adjacent[face].iter().for_each(|&other| sets.join(face, other)));
        let mut stranded: Vec<(usize, f64, usize)> =
            waiting.into_iter().map(|face| (sets.find(face), self.list[face].area(), face)).collect();
        stranded.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        for island in stranded.chunk_by(|a, b| a.0 == b.0) {
            let faces: Vec<usize> = island.iter().map(|entry| entry.2).collect();
            let owner = adopt(&faces);
            faces.into_iter().for_each(|face| owners[face] = Some(owner));
        }
        debug_assert!(owners.iter().all(Option::is_some));
        owners.into_iter().flatten().collect()
    }
}
