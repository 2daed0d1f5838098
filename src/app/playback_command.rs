//! What the window sends to the stepping thread.

use super::trace::PlottedBeam;
use crate::defs::{Command, ObjectDef, Scene};
use std::sync::Arc;

/// The scene and the hand-spawned objects as last loaded, with unsaved tuning applied.
#[derive(Clone)]
pub(super) struct Definitions {
    pub scene: Arc<Scene>,
    pub copies: Vec<ObjectDef>,
}

/// A request to the stepping thread.
#[derive(Clone)]
pub(super) enum PlaybackCommand {
    Apply(Command),
    /// Stores new definitions. The world takes them at once, unless it is rewound: then at its next tick or command.
    Redefine(Definitions),
    /// Applies the stored definitions now, even to a rewound world.
    Reload,
    SetPaused(bool),
    /// Advances one tick. `Step`, `Seek` and `Rewind` all pause.
    Step,
    Seek(u64),
    /// Goes back this many ticks.
    Rewind(u64),
    /// Replays the player's commands with the current values. The old run becomes the ghost.
    Rerun,
    ClearGhost,
    Plot(Option<PlottedBeam>),
}
