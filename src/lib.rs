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

mod app;
mod bake;
#[cfg(feature = "benchmark-hooks")]
#[doc(hidden)]
pub mod benchmark_hooks;
mod cli;
mod defs;
mod draw;
mod formats;
#[cfg(test)]
mod fuzz;
mod geom;
mod governor;
mod load;
mod render;
mod report;
mod sim;
mod simulation;
mod table;
#[cfg(test)]
mod testing;
mod workbench;

pub use cli::run_command_line;
pub use simulation::{Error, Simulation};
