//! Where definitions came from, kept so that the workbench can write values back. None of it takes
//! part in comparisons: a definition that only moved within its file is unchanged.

use super::{Span, TunableKey};
use std::sync::Arc;

/// A value that always compares as equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct IgnoredInEq<T>(pub T);

impl<T> PartialEq for IgnoredInEq<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The cells that give a row its tunable values. Rows in a run share one list.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ValueSpans(pub IgnoredInEq<Arc<[(TunableKey, Span)]>>);

impl ValueSpans {
    /// `None` if the value is a default.
    pub fn of(&self, key: TunableKey) -> Option<&Span> {
        self.0.0.iter().find(|(known, _)| *known == key).map(|(_, span)| span)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct VariableDef {
    pub name: String,
    pub title: String,
    pub unit: String,
    pub value: f64,
    pub range: [f64; 2],
    /// Where its value is written, or would be.
    pub edit_location: EditLocation,
}

/// A place in a file: the value at a span, or keys under it that need not be there yet.
#[derive(Clone, Debug)]
pub(crate) struct EditLocation {
    pub span: Span,
    pub keys: Vec<String>,
}

impl EditLocation {
    pub fn at(span: &Span) -> Self {
        Self { span: span.clone(), keys: Vec::new() }
    }

    pub fn under(&self, key: &str) -> Self {
        Self {
            span: self.span.clone(),
            keys: self.keys.iter().cloned().chain(key.split('.').map(str::to_owned)).collect(),
        }
    }
}

/// A scene, or one of its objects, as its file has it.
#[derive(Debug)]
pub(crate) struct SourceJson {
    /// With each path made independent of the file.
    pub json: serde_json::Value,
    /// Where its settings go. `None` if no file can hold them.
    pub edit_location: Option<EditLocation>,
}

/// A part in its slot.
#[derive(Clone, Debug)]
pub(crate) struct InstalledPart {
    pub name: String,
    pub title: String,
    pub body: Span,
}

/// A slot, with what is in it and what else would fit.
#[derive(Clone, Debug)]
pub(crate) struct SlotDef {
    pub name: String,
    pub title: String,
    /// Slots above it.
    pub depth: usize,
    /// An index into the structure's `parts`.
    pub occupant: Option<usize>,
    /// Each name with its title.
    pub choices: Vec<(String, String)>,
    /// Whether it must hold something.
    pub is_core: bool,
}

/// How a structure was put together.
#[derive(Clone, Debug, Default)]
pub(crate) struct PartTree {
    /// In the order in which their tables join. The first is the root.
    pub parts: Vec<InstalledPart>,
    /// Each before those that are under it.
    pub slots: Vec<SlotDef>,
    /// The names of the configs in its folder, and the one in use.
    pub configs: Vec<String>,
    pub config: Option<String>,
    /// If it came from a vehicle's folder.
    pub folder: Option<std::path::PathBuf>,
}
