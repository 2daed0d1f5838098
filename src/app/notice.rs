//! A short message to the user, shown under the top bar.

use std::time::Instant;

/// s for which a notice shows. An error shows three times as long.
const LIFETIME: f32 = 2.5;

#[derive(Debug, PartialEq)]
pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
    posted: Instant,
}

impl Notice {
    pub fn info(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: false, posted: Instant::now() }
    }

    pub fn error(error: impl ToString) -> Self {
        Self { text: error.to_string(), is_error: true, posted: Instant::now() }
    }

    pub fn is_visible(&self) -> bool {
        self.posted.elapsed().as_secs_f32() < LIFETIME * if self.is_error { 3.0 } else { 1.0 }
    }
}
