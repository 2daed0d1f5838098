//! Settings that are given in layers, such as a preset, a file, and one command.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::marker::PhantomData;

/// The keys of `T` that one layer gives. Each value has been read as part of a `T` before.
#[derive(Debug)]
pub(crate) struct SettingsLayer<T> {
    pub values: Map<String, Value>,
    settings: PhantomData<T>,
}

impl<T> SettingsLayer<T> {
    /// From a JSON object.
    pub fn new(given: Value) -> Self {
        Self { values: if let Value::Object(given) = given { given } else { Map::new() }, settings: PhantomData }
    }

    /// With the keys of `base` where it has none of its own.
    pub fn over(&self, base: &Self) -> Self {
        let mut merged = base.clone();
        merge(&mut merged.values, &self.values);
        merged
    }
}

impl<T: Default + Serialize + DeserializeOwned> SettingsLayer<T> {
    /// The layer that gives every key.
    pub fn defaults() -> Self {
        Self::new(serde_json::to_value(T::default()).expect("settings are plain data"))
    }

    /// With defaults for the rest.
    pub fn resolved(&self) -> T {
        serde_json::from_value(self.over(&Self::defaults()).values.into())
            .expect("every layer was checked as it was read")
    }
}

fn merge(base: &mut Map<String, Value>, top: &Map<String, Value>) {
    for (key, value) in top {
        match (base.get_mut(key), value) {
            (Some(Value::Object(below)), Value::Object(above)) => merge(below, above),
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}

impl<T> Clone for SettingsLayer<T> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), settings: PhantomData }
    }
}

impl<T> Default for SettingsLayer<T> {
    fn default() -> Self {
        Self::new(Value::Null)
    }
}

impl<T> PartialEq for SettingsLayer<T> {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}
