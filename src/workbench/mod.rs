//! The designer's workbench, without its panels: rewinding, tuning, rerunning and saving back.

mod drafts;
mod export;
mod meter;
mod recovery;
mod saving;
mod selection;
#[cfg(test)]
mod tests;
mod timeline;
mod tuner;

pub(crate) use export::{arranged_scene, replay_scene, write_config, write_scene};
use meter::Meter;
pub(crate) use saving::Refusal;
pub(crate) use selection::Selection;
pub(crate) use timeline::Timeline;
pub(crate) use tuner::Tuner;
