//! Contact between structures, terrain and Rapier's bodies, solved inside the beam substeps.
//!
//! Whatever could touch during a tick forms an island. An island's nodes, and a proxy for each of
//! its rigid bodies, share one array of slots, so that every contact is the same kind of thing: a
//! point against a face, pushing on up to four slots. `docs/architecture.md` has the reasons.

mod candidates;
mod features;
mod grouping;
mod hits;
mod island;
mod pair;
mod proxy;
mod slots;
mod solver;
mod tangle;

pub(crate) use grouping::{Group, group_islands};
pub(crate) use hits::Hit;
pub(crate) use island::{Island, Outcome, Surroundings};
pub(crate) use pair::Memories;

/// m kept between a structure and anything but terrain. It makes "which side" a safe question.
const SKIN: f64 = 0.004;
/// m that a slot may stray from its predicted path before candidates are looked for again.
const MARGIN: f64 = 0.02;
