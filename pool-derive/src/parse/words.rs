//! The words that each attribute takes. Each attribute's parser also checks the other lists, so
//! that it can say where a misplaced word belongs.

/// In `#[reset(..)]`, on a field.
pub(super) const RESET_OPTIONS: &[&str] = &["default", "clear", "shrink_to", "with", "keep"];

/// In `#[pool(..)]`, on a field.
pub(super) const FIELD_FLAGS: &[&str] = &["handle", "owns", "transient"];

/// The [`SETTINGS`] that need no pool, and so work with `#[derive(Reset)]` too.
pub(super) const PART_SETTINGS: &[&str] =
    &["factory", "from_default", "from_file", "rollback", "crate"];

/// In `#[pool(..)]`, on the type.
pub(super) const SETTINGS: &[&str] = &[
    "prewarm",
    "max_idle",
    "max_live",
    "when_full",
    "lifetime",
    "on_spawn",
    "on_release",
    "in_place",
    "manual",
    "watched",
    "rollback",
    "transient",
    "name",
    "tag",
    "alias",
    "factory",
    "from_default",
    "prefab",
    "from_file",
    "implements",
    "crate",
];
