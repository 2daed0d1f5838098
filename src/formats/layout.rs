//! Lays out new text as a careful person would type it.

use super::patch::inline_json;

/// Keys, each with the text of its value, in order.
pub(crate) type Options = Vec<(String, String)>;

/// As a value, it resets a key to its default.
pub(crate) const RESET: &str = "\"\"";

/// The entries of a JSON object.
pub(crate) fn options_of(object: &serde_json::Value) -> Options {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), inline_json(value))).collect()
}

/// A reset removes the key.
pub(crate) fn set_option(options: &mut Options, key: &str, text: &str) {
    options.retain(|(other, _)| other != key);
    if text != RESET {
        options.push((key.to_owned(), text.to_owned()));
    }
}

pub(crate) fn option<'a>(options: &'a Options, key: &str) -> Option<&'a str> {
    options.iter().find(|(other, _)| other == key).map(|(_, text)| text.as_str())
}

/// What a modifier has to say to get from the options in effect to the wanted ones.
pub(crate) fn option_changes(in_effect: &Options, wanted: &Options) -> Options {
    let changed = wanted.iter().filter(|(key, text)| option(in_effect, key) != Some(text)).cloned();
    let reset = in_effect.iter().filter(|(key, _)| option(wanted, key).is_none());
    changed.chain(reset.map(|(key, _)| (key.clone(), RESET.to_owned()))).collect()
}

/// An object on one line.
pub(crate) fn object_text(options: &[(String, String)]) -> String {
    let entries: Vec<String> =
        options.iter().map(|(key, text)| format!("{}: {text}", serde_json::json!(key))).collect();
    format!("{{{}}}", entries.join(", "))
}

/// Modifiers that set the options, each short enough for one line.
pub(crate) fn modifier_rows(mut options: &[(String, String)]) -> Vec<String> {
    const MAX_WIDTH: usize = 110;
    let mut rows = Vec::new();
    while !options.is_empty() {
        let count =
            (2..=options.len()).take_while(|&count| object_text(&options[..count]).len() <= MAX_WIDTH).count() + 1;
        rows.push(object_text(&options[..count]));
        options = &options[count..];
    }
    rows
}

/// A list or an object with a line for each item, indented by two spaces.
pub(crate) fn block([open, close]: [char; 2], items: &[String]) -> String {
    format!("{open}\n  {}\n{close}", items.join(",\n").replace('\n', "\n  "))
}

/// A length in m, to a tenth of a millimetre.
pub(crate) fn coordinate(metres: f64) -> String {
    ((metres * 1e4).round() / 1e4 + 0.0).to_string()
}
