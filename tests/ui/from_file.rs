use pool_core::{Poolable, PrefabFile, Reset};

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Unnamed(u32);

#[derive(Reset, Clone)]
#[pool(from_file)]
enum Mood {
    #[reset]
    Calm,
}

#[derive(Poolable, Clone)]
#[pool(from_file, factory)]
struct Texture {
    width: u32,
}

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Garden {
    pool: bool,
}

#[derive(Poolable)]
#[pool(from_file)]
struct NotClone {
    hull: u32,
}

#[derive(Poolable, Clone)]
struct Unmarked;

fn load(_: PrefabFile<(Garden, Unmarked)>) {}

#[derive(pool_core::Reset, Clone, serde::Serialize)]
#[pool(from_file)]
#[serde(try_from = "u8")]
struct Checked {
    #[serde(flatten)]
    extra: std::collections::BTreeMap<String, u8>,
}

fn main() {}
