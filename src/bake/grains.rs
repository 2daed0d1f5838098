//! Gathers a soft body's regions into grains, so that it tears into blobs and not into threads.

use crate::defs::StructureDef;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The grain of each region. `size` is the target number of regions in a grain; `hops` has an entry for each beam.
pub(super) fn find_grains(def: &StructureDef, hops: &[u32], interval: f64, size: Option<u32>) -> Vec<u32> {
    /// The default grain size, and the fewest regions that a body needs to get grains by default.
    const DEFAULT_SIZE: u32 = 12;
    const MIN_REGIONS: usize = 50;
    let count = def.nodes.len();
    let size = size.unwrap_or(if count < MIN_REGIONS { 1 } else { DEFAULT_SIZE });
    if size <= 1 {
        return (0..count as u32).collect();
    }
    let mut neighbours = vec![Vec::new(); count];
    for [a, b] in def.beams.iter().zip(hops).filter(|&(_, &hops)| hops == 1).map(|(beam, _)| beam.ends()) {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut grain_of = grow_from_seeds(def, &neighbours, interval * f64::from(size).sqrt());
    // A region that only one joint ties to its grain would dangle from it.
    for node in (0..count).cycle().take(3 * count) {
        let ties = |grain: u32| neighbours[node].iter().filter(|&&other| grain_of[other] == grain).count();
        if ties(grain_of[node]) < 2
            && let Some(best) = neighbours[node].iter().map(|&other| grain_of[other]).max_by_key(|&grain| ties(grain))
        {
            grain_of[node] = best;
        }
    }
    grain_of
}

/// A Voronoi diagram along the joints, by Dijkstra's method, about seeds that are `spacing` m apart.
/// Inner regions become seeds first, since a grain about one on the outline is half the size.
fn grow_from_seeds(def: &StructureDef, neighbours: &[Vec<usize>], spacing: f64) -> Vec<u32> {
    let count = neighbours.len();
    let (mut grain_of, mut distances) = (vec![0; count], vec![f64::INFINITY; count]);
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&node| Reverse(neighbours[node].len().min(6)));
    for seed in order {
        if distances[seed] < spacing {
            continue;
        }
        // The bits of a positive number sort as it does.
        let mut frontier = BinaryHeap::from([Reverse((0, seed))]);
        while let Some(Reverse((bits, node))) = frontier.pop() {
            let distance = f64::from_bits(bits);
            if distance < distances[node].min(spacing) {
                (grain_of[node], distances[node]) = (seed as u32, distance);
                let step = |other: usize| def.nodes[node].position.distance(def.nodes[other].position);
                frontier
                    .extend(neighbours[node].iter().map(|&other| Reverse(((distance + step(other)).to_bits(), other))));
            }
        }
    }
    grain_of
}
