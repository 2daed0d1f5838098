//! Pictures to definitions.

mod coverage;
mod error;
mod grains;
mod material;
mod outline;
mod regions;
mod sites;
mod skin;
mod soft_body;

pub(crate) use outline::{TraceSettings, trace};
pub(crate) use skin::bind_skin;
pub(crate) use soft_body::{attach_picture, bake, soft_silhouette};
