//! The public API: [`World`] for games, and [`Simulation`] for scripts and tests.

mod assets;
mod error;
mod meshes;
mod object;
mod simulation;
mod world;

pub use assets::Assets;
pub use error::Error;
pub use meshes::{Mesh, Tessellator, Texture, Vertex};
pub use object::{Node, ObjectView};
pub use simulation::Simulation;
pub use world::{Controls, Placement, World};
