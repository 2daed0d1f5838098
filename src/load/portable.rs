//! Scenes as JSON that can be written to another folder.

use super::{files, paths, samples};
use crate::formats::{Kind, Value};
use serde_json::json;
use std::path::Path;

/// The keys whose text is the path of a file.
const PATH_KEYS: [&str; 5] = ["jbeam", "softbody", "sprite", "texture", "exclude_texture"];

/// Converts a value to JSON, resolving each path against the file that wrote it.
pub(super) fn to_json(value: &Value) -> serde_json::Value {
    match &value.kind {
        Kind::Null => serde_json::Value::Null,
        Kind::Bool(flag) => json!(flag),
        Kind::Number(number) if number.is_infinite() => json!(if *number > 0.0 { "FLT_MAX" } else { "MINUS_FLT_MAX" }),
        Kind::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => json!(*number as i64),
        Kind::Number(number) => json!(number),
        Kind::Text(text) => json!(text),
        Kind::List(items) => items.iter().map(to_json).collect(),
        Kind::Object(entries) => {
            let converted = entries.iter().map(|entry| match entry.value.text() {
                Some(path) if PATH_KEYS.contains(&entry.key.as_str()) => {
                    (entry.key.clone(), json!(files::resolve(&entry.value.span.source.path, path).to_string_lossy()))
                }
                _ => (entry.key.clone(), to_json(&entry.value)),
            });
            serde_json::Value::Object(converted.collect())
        }
    }
}

/// Rewrites such paths for a file that will be at `destination`.
pub(crate) fn relocate(json: &mut serde_json::Value, destination: &Path) {
    match json {
        serde_json::Value::Array(items) => items.iter_mut().for_each(|item| relocate(item, destination)),
        serde_json::Value::Object(entries) => {
            for (key, value) in entries {
                match value.as_str() {
                    Some(path) if PATH_KEYS.contains(&key.as_str()) => {
                        *value = json!(relative_path(paths::folder_of(destination), Path::new(path)))
                    }
                    _ => relocate(value, destination),
                }
            }
        }
        _ => {}
    }
}

/// The relative path from a folder to a file, with forward slashes.
pub(super) fn relative_path(folder: &Path, file: &Path) -> String {
    let [folder, file] = [folder, file].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let relative = if samples::is_embedded(&file) { None } else { pathdiff::diff_paths(&file, folder) };
    relative.unwrap_or(file).to_string_lossy().replace('\\', "/")
}
