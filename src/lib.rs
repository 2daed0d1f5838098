//! A 2D sandbox where node/beam structures bend, crumple and break.
//!
//! Most users want the `crumple` program. [`Simulation`] runs the same scenes from Rust:
//!
//! ```
//! let mut simulation = crumple::Simulation::open("scenes/lesson-bracing.json")?;
//! simulation.advance(1.0);
//! assert_eq!(simulation.report(false)["seconds"], 1.0);
//! # Ok::<(), crumple::Error>(())
//! ```

#![warn(missing_docs)]

mod analysis;
mod app;
mod bake;
#[cfg(feature = "benchmark-hooks")]
#[doc(hidden)]
#[path = "../benches/speed/hooks.rs"]
pub mod benchmark_hooks;
mod cli;
mod defs;
mod draw;
mod formats;
mod geom;
mod governor;
mod load;
mod output;
mod sim;
mod simulation;
mod workbench;

#[cfg(test)]
#[path = "../tests/internal/fuzz.rs"]
mod fuzz;
#[cfg(test)]
#[path = "../tests/internal/support.rs"]
mod test_support;

pub use cli::run_command_line;
pub use sim::{Event, EventKind, Material, ObjectId, Participant};
pub use simulation::{Error, Simulation};
