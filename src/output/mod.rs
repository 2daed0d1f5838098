//! What a run leaves behind: JSON reports, CSV tables, pictures and clips.

pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod table;
