//! Pictures to definitions.

mod coverage;
mod grains;
mod material;
mod outline;
mod regions;
mod sites;
mod skin;
mod tissue;

pub(crate) use outline::{Tracing, trace};
pub(crate) use skin::bind_skin;
pub(crate) use tissue::{bake, dress, soft_silhouette};
