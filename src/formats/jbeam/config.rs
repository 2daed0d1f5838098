//! What a scene, the command line or a `.pc` config asks of a vehicle.

use crate::defs::{Diagnostic, Diagnostics, Fitting};
use crate::formats::{Entry, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    /// `$name` sets a variable, and `parts.SLOT` fills a slot. Any other key replaces that value in every row that takes it.
    pub overrides: Vec<Entry>,
    /// A `.pc` file.
    pub config: Option<Value>,
    /// What is known of it before any part is fitted.
    pub fitting: Fitting,
}

impl Choices {
    /// The config's `parts` or `vars`. An old config is its `parts` and nothing else.
    pub(super) fn configured(&self, key: &str) -> Option<&Value> {
        let config = self.config.as_ref()?;
        config.get(key).or((key == "parts" && config.get("format").is_none()).then_some(config))
    }

    /// Configs often name slots and variables that are not fitted, so only what is surely a slip is reported.
    pub(super) fn check_config(&self, slots: &[&str], variables: &[&str], diagnostics: &mut Diagnostics) {
        let tables = [
            (self.config.as_ref(), &["format", "parts", "vars", "mainPartName"][..], None),
            (self.configured("parts"), slots, Some("a part's name")),
            (self.configured("vars"), variables, Some("a number")),
        ];
        for (table, known, wanted) in tables {
            for Entry { key, key_span, value } in table.map_or(&[][..], Value::entries) {
                let is_fit = if wanted == Some("a number") { value.number().is_some() } else { value.text().is_some() };
                if !known.contains(&key.as_str()) {
                    if let Some(meant) = known.iter().find(|known| known.eq_ignore_ascii_case(key)) {
                        diagnostics.push(Diagnostic::warning(
                            "unknown-key",
                            key_span,
                            format!("unknown key `{key}` is ignored; did you mean `{meant}`?"),
                        ));
                    }
                } else if let Some(wanted) = wanted.filter(|_| !is_fit) {
                    let message = format!("`{key}` cannot be used: it must be {wanted}, but is {}", value.describe());
                    diagnostics.push(Diagnostic::warning("invalid", &value.span, message));
                }
            }
        }
    }
}
