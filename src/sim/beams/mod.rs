//! Node/beam structures, stepped explicitly at BeamNG's rate or faster.

mod batch;
mod block;
mod bulk;
mod cuts;
mod damper_limits;
mod driving;
mod easing;
mod force_sums;
mod graph;
mod hull;
mod integration;
mod kernel;
mod l_beams;
mod law;
mod meshing;
mod pieces;
mod side_view;
mod stepping;
mod structure;
mod stubs;
mod surface;
mod tumbling;

pub(crate) use bulk::Bulk;
pub(crate) use cuts::BeamCut;
pub(crate) use force_sums::ForceSums;
pub(crate) use kernel::Nodes;
pub(crate) use law::BeamReading;
pub(crate) use stepping::{RUNAWAY, Substep};
pub(crate) use structure::{Activity, Structure};
