use pool_core::{Poolable, Reset};

#[derive(Poolable)]
union Bits {
    number: u32,
}

#[derive(Poolable)]
struct Borrowing<'a>(&'a str);

#[derive(Reset)]
#[repr(C, packed(2))]
struct Packed(u8, u32);

#[derive(Reset)]
enum Unmarked {
    Idle,
}

#[derive(Reset)]
enum Marked {
    #[reset = 1]
    First,
    #[reset]
    Second,
    #[pool(factory)]
    Third(#[reset(keep)] u8),
}

#[derive(Poolable, Clone)]
#[pool(prefab)]
enum Crate {
    #[reset]
    Whole(#[reset(keep)] Vec<u8>),
    Broken,
}

fn main() {}
