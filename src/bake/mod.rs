//! Pictures to definitions.

mod skin;

pub(crate) use skin::bind_skin;
