//! A run's outputs: JSON reports, CSV tables, pictures and clips.

mod error;
pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod table;

pub(crate) use error::EncodeError;
