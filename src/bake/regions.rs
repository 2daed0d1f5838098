//! Divides a silhouette into the regions of a soft body.

use super::sites::Lattice;
use crate::defs::{RegionDef, ShapeType, Silhouette, SkinPatch, SoftSettings};
use crate::geom::{Faces, Polygon, Rect, SweepList, centroid, clip, is_convex, ring_area, voronoi_borders};
use glam::DVec2;
use std::collections::{BTreeSet, HashMap};

pub(super) struct Partition {
    /// Where each region's node or body is.
    pub sites: Vec<DVec2>,
    /// The faces of each region.
    faces: Vec<Vec<Polygon>>,
}

fn voronoi_faces(silhouette: &Silhouette, sites: &[DVec2]) -> Faces {
    let bounds = silhouette.bounds();
    Faces::new(clip::slice(
        &silhouette.islands,
        voronoi_borders(sites, bounds.grown(bounds.size().max_element() / 64.0)),
    ))
}

fn nearest(sites: &[DVec2], point: DVec2) -> Option<usize> {
    (0..sites.len()).min_by(|&a, &b| sites[a].distance_squared(point).total_cmp(&sites[b].distance_squared(point)))
}

impl Partition {
    fn gather(sites: Vec<DVec2>, faces: Faces, owners: Vec<usize>) -> Self {
        debug_assert_eq!(owners.len(), faces.list.len());
        let mut gathered = vec![Vec::new(); sites.len()];
        faces.list.into_iter().zip(owners).for_each(|(face, owner)| gathered[owner].push(face));
        Self { sites, faces: gathered }
    }

    /// One region around each of some distinct nodes. There must be at least one.
    pub fn around_nodes(silhouette: &Silhouette, nodes: Vec<DVec2>, interval: f64) -> Self {
        let faces = voronoi_faces(silhouette, &nodes);
        let mut owners = vec![None; faces.list.len()];
        for (node, &site) in nodes.iter().enumerate() {
            faces.near(site, interval * 2e-3).for_each(|face| owners[face] = Some(node));
        }
        let owners =
            faces.flood_fill_owners(owners, |island| nearest(&nodes, faces.list[island[0]].centroid()).unwrap_or(0));
        Self::gather(nodes, faces, owners)
    }

    /// One region for each cell of a lattice that holds enough of the picture. An island under
    /// `min_island_area` m² joins a nearby region, if there is one.
    pub fn into_cells(silhouette: &Silhouette, lattice: Lattice, min_share: f64, min_island_area: f64) -> Self {
        /// A face under this fraction of a cell never gets a body of its own, whatever `min_area` says.
        const MIN_CELL_FRACTION: f64 = 0.01;
        let faces = voronoi_faces(silhouette, &lattice.points(silhouette.bounds()));
        let mut sites = Vec::new();
        let add_site = |sites: &mut Vec<DVec2>, face: &Polygon| {
            sites.push(face.centroid());
            sites.len() - 1
        };
        let least = min_share.clamp(MIN_CELL_FRACTION, 1.0 - MIN_CELL_FRACTION) * lattice.cell_area();
        let owners = faces.list.iter().map(|face| (face.area() >= least).then(|| add_site(&mut sites, face))).collect();
        let owners = faces.flood_fill_owners(owners, |island| {
            let (largest, area) =
                (&faces.list[island[0]], island.iter().map(|&face| faces.list[face].area()).sum::<f64>());
            let is_near = |&site: &usize| sites[site].distance(largest.centroid()) < 2.0 * lattice.interval;
            let carrier =
                if area < min_island_area { nearest(&sites, largest.centroid()).filter(is_near) } else { None };
            carrier.unwrap_or_else(|| add_site(&mut sites, largest))
        });
        let mut partition = Self::gather(sites, faces, owners);
        for (site, faces) in partition.sites.iter_mut().zip(&partition.faces) {
            let middle = centroid(faces.iter().flat_map(|face| &face.0));
            let of_largest_part = || {
                let parts = faces.iter().flat_map(Polygon::convex_parts);
                parts.max_by(|a, b| ring_area(a).total_cmp(&ring_area(b))).map_or(middle, |part| centroid([&part]))
            };
            *site = if faces.iter().any(|face| face.contains(middle)) { middle } else { of_largest_part() };
        }
        partition
    }

    /// Moves sites away from the outline, but never out of their own regions.
    pub fn inset_sites(&mut self, silhouette: &Silhouette, clearance: f64) {
        let room =
            |point: DVec2| silhouette.nearest_on_outline(point, clearance).map_or(clearance, |at| at.distance(point));
        for (site, faces) in self.sites.iter_mut().zip(&self.faces) {
            // A corner takes one move for each of its sides.
            for _ in 0..3 {
                let Some(edge) = silhouette.nearest_on_outline(*site, clearance) else { break };
                let step = (*site - edge).normalize_or_zero() * (clearance - site.distance(edge));
                let fits = |&to: &DVec2| {
                    let beyond = to + step.normalize_or_zero() * clearance / 4.0;
                    room(to) >= room(*site) * 0.999 && faces.iter().any(|face| face.contains(beyond))
                };
                *site = [1.0, 0.5, 0.25].into_iter().map(|share| *site + step * share).find(fits).unwrap_or(*site);
            }
        }
    }

    /// The pairs of regions that share a corner, each with its lower index first.
    pub fn neighbours(&self) -> BTreeSet<[u32; 2]> {
        let mut at_corner: HashMap<[u64; 2], Vec<u32>> = HashMap::new();
        let mut pairs = BTreeSet::new();
        for (region, faces) in (0..).zip(&self.faces) {
            for corner in faces.iter().flat_map(|face| face.0.iter().flatten()) {
                let known = at_corner.entry((*corner + 0.0).to_array().map(f64::to_bits)).or_default();
                if known.last() != Some(&region) {
                    pairs.extend(known.iter().map(|&other| [other, region]));
                    known.push(region);
                }
            }
        }
        pairs
    }

    /// m² of each region.
    pub fn areas(&self) -> Vec<f64> {
        self.faces.iter().map(|faces| faces.iter().map(Polygon::area).sum()).collect()
    }

    pub fn regions(&self, silhouette: &Silhouette, widths: Vec<f64>) -> Vec<RegionDef> {
        let region = |(faces, width): (&Vec<Polygon>, f64)| {
            let solid = faces.iter().flat_map(|face| match &face.0[..] {
                [only] if is_convex(only) => vec![only.clone()],
                _ => face.triangles(),
            });
            let rim: Vec<_> =
                faces.iter().flat_map(Polygon::edges).filter(|&edge| silhouette.is_on_outline(edge)).collect();
            let fringe = rim.iter().filter_map(|&edge| silhouette.fringe_of(edge));
            let patches = (solid.map(|corners| SkinPatch { corners, solid: true }))
                .chain(fringe.map(|corners| SkinPatch { corners, solid: false }));
            RegionDef { patches: patches.collect(), width, touches_outline: !rim.is_empty() }
        };
        self.faces.iter().zip(widths).map(region).collect()
    }

    /// The width in m of each region's collider: `full`, less what would overlap the outline or a region that it can
    /// hit.
    pub fn fit_shapes(
        &self,
        silhouette: &Silhouette,
        settings: &SoftSettings,
        full: f64,
        can_hit: impl Fn([u32; 2]) -> bool,
    ) -> Vec<f64> {
        /// Share of its full width that a shape keeps, however near the outline is.
        const MIN_WIDTH_RATIO: f64 = 0.4;
        let gap = |offset: DVec2| match settings.shape_type {
            ShapeType::Circle => offset.length(),
            ShapeType::Rectangle => offset.abs().max_element(),
        };
        let sweep = SweepList::of(self.sites.iter().map(|&site| Rect::around([site])));
        let width = |(region, &site): (usize, &DVec2)| {
            let edge = if settings.edge_clearance.0 == 0.0 { None } else { silhouette.nearest_on_outline(site, full) };
            let room = edge.map_or(full, |edge| (2.0 * gap(edge - site)).clamp(MIN_WIDTH_RATIO * full, full));
            let others = sweep.overlapping(Rect::around([site]).grown(2.0 * full));
            let colliding = others.filter(|&other| {
                other != region && can_hit([region.min(other), region.max(other)].map(|end| end as u32))
            });
            colliding.map(|other| gap(self.sites[other] - site) * 0.98).fold(room, f64::min)
        };
        self.sites.iter().enumerate().map(width).collect()
    }
}
