//! Bounding volume hierarchies.

mod dynamic;
mod packed;
#[cfg(test)]
mod tests;

pub(crate) use self::dynamic::DynamicTree;
pub(crate) use self::packed::PackedTree;
