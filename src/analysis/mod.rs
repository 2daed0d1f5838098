//! What can be worked out from a definition without running it: its stability, its bracing, and advice on both.

mod advice;
mod bracing;
pub(crate) mod stability;

pub(crate) use advice::{Advice, advise};
mod statics;
pub(crate) use statics::static_forces;
