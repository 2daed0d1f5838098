//! Why a picture cannot be baked. Each message is a clause, to follow the picture's name.

use crate::defs::{format_number, limits};
use glam::DVec2;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BakeError {
    /// `size` is that of the whole picture, in m.
    #[error(
        "it would be {} by {} m, but a pixel must be at least {} m and the whole at most {} m",
        format_number(.size.x),
        format_number(.size.y),
        format_number(limits::MIN_PIXEL_SIZE),
        format_number(limits::PICTURE_METRES)
    )]
    SizeOutOfRange { size: DVec2 },
    #[error("it is fully transparent, or fainter everywhere than the alpha threshold")]
    Transparent,
    #[error("`margin_pixels` shrinks it to nothing")]
    ErodedAway,
    #[error(
        "its outline has over {} corners; clean up its alpha channel, or scale it down",
        format_number(limits::OUTLINE_CORNERS as f64)
    )]
    TooManyCorners,
    #[error("its separate islands need more regions than `max_regions`, which is {max_regions}")]
    TooManyIslands { max_regions: usize },
    /// Both intervals are in pixels.
    #[error(
        "a `vertex_interval` of {} gives more than the {} regions of `max_regions`; an interval of {} fits",
        format_number(*.interval),
        format_number(*.max_regions as f64),
        .suggested
    )]
    TooManyRegions { interval: f64, max_regions: usize, suggested: f64 },
    #[error("node `{id}` is in the same place as another")]
    CoincidentNode { id: String },
}
