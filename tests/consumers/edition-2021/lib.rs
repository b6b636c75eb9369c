//! The strict crate, in edition 2021.

#[path = "../edition-2024/strict.rs"]
pub mod strict;

/// `gen` is a keyword in the derive's own edition, but not in this one.
#[derive(pool_core::Poolable, Clone)]
#[pool(prefab)]
pub struct Cell {
    #[reset = 1]
    gen: u32,
}

#[test]
fn a_field_can_be_named_gen() {
    assert_eq!(<Cell as pool_core::Fresh>::fresh().gen, 1);
}
