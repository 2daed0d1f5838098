//! Reads one layer of settings, and the files that hold them.

use super::{Kind, Value, typed};
use crate::defs::{Diagnostics, Layer};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// `also` lists the keys that the caller reads by itself.
pub(super) fn read<T: Serialize + DeserializeOwned>(
    value: &Value,
    also: &[&'static str],
    diagnostics: &mut Diagnostics,
) -> Option<Layer<T>> {
    let mut settings = serde_json::to_value(typed::read::<T>(value, also, diagnostics)?).ok()?;
    keep_given(&mut settings, value);
    Some(Layer::new(settings))
}

fn keep_given(settings: &mut serde_json::Value, written: &Value) {
    if let (Some(settings), Kind::Object(_)) = (settings.as_object_mut(), &written.kind) {
        settings.retain(|key, value| written.get(key).inspect(|written| keep_given(value, written)).is_some());
    }
}
