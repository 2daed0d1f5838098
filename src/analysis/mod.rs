//! What can be worked out from a definition without running it: its stability, its bracing, and advice on both.

mod advice;
mod bracing;
pub(crate) mod stability;
mod statics;

pub(crate) use advice::{Advice, advise};
pub(crate) use bracing::{loose_nodes, unbraced_nodes};
pub(crate) use statics::solve_statics;
