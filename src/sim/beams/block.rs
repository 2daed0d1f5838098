//! How a structure's beams are laid out for the kernel: in blocks, which threads share out, of batches of eight.

use super::batch::{Batch, Curves};
use crate::defs::StructureDef;
use crate::sim::simd::{LANES, Lanes};
use std::ops::Range;
use std::sync::Arc;

/// Beams that are worth a block of their own: about 5 µs of work.
const BEAMS_PER_BLOCK: usize = 4_096;
const MAX_BLOCKS: usize = 64;
/// Beams from which a run with empty lanes is still quicker than gathering them.
const MIN_RUN_FILL: usize = 4;

/// Batches of one kind, in a row.
#[derive(Clone, Copy, Default)]
pub(super) struct Segment {
    pub batch_count: usize,
    /// Whether each batch joins eight consecutive nodes to eight others, as the beams of a lattice or a ring do.
    /// Those load and store with no gather.
    pub are_runs: bool,
    pub are_curved: bool,
}

/// Beams among a range of the nodes. Their ends are counted from the start of that range.
#[derive(Clone)]
pub(super) struct Block {
    pub nodes: Range<usize>,
    pub segments: [Segment; 4],
    pub batches: Vec<Batch>,
    /// For the last so many batches.
    pub curves: Vec<Curves>,
    /// For each lane of each batch, its beam; and that beam's spawn length in m, which is infinite for an empty lane.
    pub beams: Arc<[[u32; LANES]]>,
    pub spawn_lengths: Arc<[Lanes]>,
}

/// Where a beam is.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub batch: u32,
    pub block: u8,
    pub lane: u8,
}

/// A beam, and its nodes with the lower first.
#[derive(Clone, Copy)]
struct Edge {
    beam: u32,
    nodes: [u32; 2],
}

/// The beams of a batch, and the nodes of all its lanes.
struct Draft {
    beams: [Option<u32>; LANES],
    ends: [[u32; LANES]; 2],
}

/// The blocks have empty lanes. `spawn_length` gives a beam's in m.
pub(super) fn lay_out(def: &StructureDef, spawn_length: impl Fn(usize) -> f32) -> (Vec<Block>, Vec<Place>) {
    let edge = |(beam, [a, b]): (u32, [u32; 2])| Edge { beam, nodes: [a.min(b), a.max(b)] };
    let mut edges: Vec<Edge> = (0..).zip(def.beams.iter().map(|beam| beam.nodes)).map(edge).collect();
    edges.sort_by_key(|edge| edge.nodes[0]);
    let mut places = vec![Place::default(); edges.len()];
    let block = |(index, edges): (u8, &[Edge])| {
        let nodes = node_range(edges);
        let (segments, drafts) = sort_into_batches(def, edges, &nodes);
        for (batch, draft) in (0..).zip(&drafts) {
            for (lane, beam) in (0..).zip(draft.beams) {
                if let Some(beam) = beam {
                    places[beam as usize] = Place { batch, block: index, lane };
                }
            }
        }
        let mut unused = Curves::default();
        (0..LANES).for_each(|lane| unused.set_plain(lane, 0.0));
        let length = |beam: Option<u32>| beam.map_or(f32::INFINITY, |beam| spawn_length(beam as usize));
        Block {
            nodes,
            segments,
            batches: drafts.iter().map(|draft| Batch { ends: draft.ends, ..Batch::EMPTY }).collect(),
            curves: vec![unused; segments[2].batch_count + segments[3].batch_count],
            beams: drafts.iter().map(|draft| draft.beams.map(Option::unwrap_or_default)).collect(),
            spawn_lengths: drafts.iter().map(|draft| draft.beams.map(length)).collect(),
        }
    };
    let blocks = (0..).zip(edges.chunks(block_size(&edges, def.nodes.len()))).map(block).collect();
    (blocks, places)
}

fn node_range(edges: &[Edge]) -> Range<usize> {
    let last = edges.iter().map(|edge| edge.nodes[1]).max().unwrap_or(0);
    edges[0].nodes[0] as usize..last as usize + 1
}

/// Each block sums forces on its own range of nodes. Where a file's order scatters neighbours those
/// ranges overlap, and fewer blocks are quicker.
fn block_size(edges: &[Edge], node_count: usize) -> usize {
    /// Times the nodes that the ranges may add up to.
    const MAX_OVERLAP: usize = 4;
    let size = |count: usize| edges.len().div_ceil(count).max(1);
    let mut count = (edges.len() / BEAMS_PER_BLOCK).clamp(1, MAX_BLOCKS).next_power_of_two();
    while edges.chunks(size(count)).map(|edges| node_range(edges).len()).sum::<usize>() > MAX_OVERLAP * node_count {
        count /= 2;
    }
    size(count)
}

fn sort_into_batches(def: &StructureDef, edges: &[Edge], nodes: &Range<usize>) -> ([Segment; 4], Vec<Draft>) {
    let (mut segments, mut drafts) = ([Segment::default(); 4], Vec::new());
    for (pair, are_curved) in segments.chunks_mut(2).zip([false, true]) {
        let of_kind = edges.iter().filter(|edge| Curves::needed_by(&def.beams[edge.beam as usize]) == are_curved);
        let local = |edge: &Edge| Edge { nodes: edge.nodes.map(|node| node - nodes.start as u32), ..*edge };
        let (runs, rest) = find_runs(of_kind.map(local).collect(), nodes.len() as u32);
        let gathered = deal_out(&rest);
        pair[0] = Segment { batch_count: runs.len(), are_runs: true, are_curved };
        pair[1] = Segment { batch_count: gathered.len(), are_runs: false, are_curved };
        drafts.extend(runs.into_iter().chain(gathered));
    }
    (segments, drafts)
}

/// Returns the runs, and the edges that are in none.
fn find_runs(mut edges: Vec<Edge>, node_count: u32) -> (Vec<Draft>, Vec<Edge>) {
    let stride = |edge: &Edge| edge.nodes[1] - edge.nodes[0];
    edges.sort_by_key(stride);
    let (mut runs, mut rest, mut waiting) = (Vec::new(), Vec::new(), &edges[..]);
    while let [edge, ..] = waiting {
        let mut beams = [None; LANES];
        // Near the last node a run starts early, so that its empty lanes have nodes too.
        let first = node_count.checked_sub(stride(edge) + LANES as u32).map(|last| last.min(edge.nodes[0]));
        let fits = |other: &&Edge| {
            let lane = first.filter(|_| stride(other) == stride(edge)).map(|first| other.nodes[0] - first);
            lane.and_then(|lane| beams.get_mut(lane as usize))
                .is_some_and(|lane| *lane.get_or_insert(other.beam) == other.beam)
        };
        let count = waiting.iter().take_while(fits).count();
        if let Some(first) = first
            && count >= MIN_RUN_FILL
        {
            let ends = [first, first + stride(edge)].map(|start| std::array::from_fn(|lane| start + lane as u32));
            runs.push(Draft { beams, ends });
            waiting = &waiting[count..];
        } else {
            rest.push(*edge);
            waiting = &waiting[1..];
        }
    }
    (runs, rest)
}

/// Neighbours in the list share nodes. Dealt out across batches, their sums do not wait on each other.
fn deal_out(edges: &[Edge]) -> Vec<Draft> {
    let count = edges.len().div_ceil(LANES);
    let draft = |batch: usize| {
        let lanes: [Option<&Edge>; LANES] = std::array::from_fn(|lane| edges.get(lane * count + batch));
        Draft {
            beams: lanes.map(|edge| Some(edge?.beam)),
            ends: [0, 1].map(|end| lanes.map(|edge| edge.map_or(0, |edge| edge.nodes[end]))),
        }
    };
    (0..count).map(draft).collect()
}

impl Block {
    pub fn batch_mut(&mut self, index: usize) -> (&mut Batch, Option<&mut Curves>) {
        let curves = (index + self.curves.len()).checked_sub(self.batches.len());
        (&mut self.batches[index], curves.map(|index| &mut self.curves[index]))
    }
}
