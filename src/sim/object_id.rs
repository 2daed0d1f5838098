//! The handle of an object.

/// Names an object of a world. It is never reused within that world, and means nothing in another, except a clone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(crate) u32);
