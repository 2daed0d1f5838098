//! The designer's workbench, without its panels: building, rewinding, tuning, rerunning and saving back.

mod baseline;
mod drafts;
pub(crate) mod editing;
mod export;
mod history;
mod phase_timer;
mod recovery;
mod relocation;
mod saving;
mod selection;
#[cfg(test)]
mod tests;
mod timeline;
mod tuner;

pub(crate) use export::{ExportError, arranged_scene, replay_scene, write_config, write_scene};
use phase_timer::PhaseTimer;
pub(crate) use recovery::has_untitled_level;
pub(crate) use saving::SaveError;
pub(crate) use selection::Selection;
pub(crate) use timeline::Timeline;
pub(crate) use tuner::Tuner;
