//! Fork and join on rayon's threads.
//!
//! How work is divided never depends on how many threads there are, and its parts share nothing that
//! they change. So the result is the same with any number.

use rayon::prelude::*;

/// Nodes in one part of a pass over nodes: about 5 µs of work.
pub(crate) const NODES_PER_CHUNK: usize = 4_096;

/// Whether parts of a job may run at once.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Threads(pub bool);

impl Threads {
    /// For a job that is worth sharing out only on a condition.
    pub fn only_if(self, condition: bool) -> Self {
        Self(self.0 && condition)
    }

    /// Runs a job on one of the pool's threads. From there a fork costs nanoseconds, and from elsewhere a wake-up.
    pub fn enter<R: Send>(self, job: impl FnOnce() -> R + Send) -> R {
        if self.0 { rayon::scope(|_| job()) } else { job() }
    }

    pub fn join<R: Send>(self, first: impl FnOnce() -> R + Send, second: impl FnOnce() -> R + Send) -> [R; 2] {
        if self.0 { rayon::join(first, second).into() } else { [first(), second()] }
    }

    /// `job` is given each item with its index.
    pub fn for_each<T: Send>(self, items: &mut [T], job: impl Fn(usize, &mut T) + Sync) {
        if self.0 && items.len() > 1 {
            items.par_iter_mut().enumerate().for_each(|(index, item)| job(index, item));
        } else {
            items.iter_mut().enumerate().for_each(|(index, item)| job(index, item));
        }
    }

    /// For two lists of the same length.
    pub fn for_each_zipped<A: Send, B: Send>(
        self,
        first: &mut [A],
        second: &mut [B],
        job: impl Fn(&mut A, &mut B) + Sync,
    ) {
        if self.0 && first.len() > 1 {
            first.par_iter_mut().zip(second).for_each(|(a, b)| job(a, b));
        } else {
            first.iter_mut().zip(second).for_each(|(a, b)| job(a, b));
        }
    }

    /// For two lists with an item for each node. `job` is given each chunk of both with the index of its first node.
    pub fn for_each_chunk<A: Send, B: Send>(
        self,
        first: &mut [A],
        second: &mut [B],
        job: impl Fn(usize, &mut [A], &mut [B]) + Sync,
    ) {
        if self.0 && first.len() > NODES_PER_CHUNK {
            // A power of two of even chunks, so that halving them gives even shares.
            let size = first.len().div_ceil(first.len().div_ceil(NODES_PER_CHUNK).next_power_of_two());
            let chunks = first.par_chunks_mut(size).zip(second.par_chunks_mut(size));
            chunks.enumerate().for_each(|(index, (a, b))| job(index * size, a, b));
        } else {
            job(0, first, second);
        }
    }
}
