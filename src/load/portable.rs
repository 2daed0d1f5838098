//! Scenes as JSON that can be written to another folder.

use super::{files, samples};
use crate::formats::{Kind, Value};
use serde_json::json;
use std::path::{Component, Path, PathBuf};

/// The keys whose text is the path of a file.
const PATH_KEYS: [&str; 5] = ["jbeam", "softbody", "sprite", "texture", "exclude_texture"];

/// With each path as this process would open it.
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
            let converted = entries.iter().map(|entry| {
                match entry.value.text().filter(|_| PATH_KEYS.contains(&entry.key.as_str())) {
                    Some(path) => (
                        entry.key.clone(),
                        json!(files::resolve(&entry.value.span.source.path, path).to_string_lossy()),
                    ),
                    None => (entry.key.clone(), to_json(&entry.value)),
                }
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
                match value.as_str().filter(|_| PATH_KEYS.contains(&key.as_str())) {
                    Some(path) => *value = json!(path_from(files::folder_of(destination), Path::new(path))),
                    None => relocate(value, destination),
                }
            }
        }
        _ => {}
    }
}

/// The way from a folder to a file, with forward slashes.
pub(super) fn path_from(folder: &Path, file: &Path) -> String {
    let [folder, file] = [folder, file].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .filter(|_| shared > 0 && !samples::is_embedded(&file));
    up.chain(file.components().skip(shared)).collect::<PathBuf>().to_string_lossy().replace('\\', "/")
}
