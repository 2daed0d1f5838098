//! Node/beam structures, stepped explicitly at BeamNG's rate or faster.

mod actuation;
mod air;
mod batch;
mod block;
mod chassis;
mod connectivity;
mod cuts;
mod damage;
mod force_sums;
mod graph;
mod hull;
mod integration;
mod kernel;
mod l_beams;
mod law;
mod machinery_damage;
mod meshing;
mod metrics;
mod moments;
mod node_state;
mod pieces;
mod rate;
mod side_view;
mod stepping;
mod stiffness_ramp;
mod structure;
mod stubs;
mod substep;
mod surface;
mod tumbling;

pub(crate) use cuts::BeamCut;
pub(crate) use force_sums::ForceSums;
pub(crate) use law::BeamReading;
pub(crate) use structure::{Activity, Structure};
pub(crate) use substep::{MAX_VELOCITY_CHANGE, Substep};
