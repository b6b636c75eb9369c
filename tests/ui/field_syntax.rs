use pool_core::{Handle, Poolable, Reset};

#[derive(Poolable)]
struct Unknown {
    #[reset(claer)]
    a: Vec<u8>,
    #[reset(gravity)]
    b: f32,
    #[reset(skip)]
    c: u8,
    #[reset(value = 1)]
    d: u8,
    #[pool(handel)]
    e: Handle<Self>,
    #[pool(other)]
    f: u8,
}

#[derive(Poolable)]
struct Malformed {
    #[reset]
    a: u8,
    #[reset()]
    b: u8,
    #[reset(1 +)]
    c: u8,
    #[reset(clear = true)]
    d: Vec<u8>,
    #[reset(shrink_to)]
    e: Vec<u8>,
    #[reset(shrink_to = -1)]
    f: Vec<u8>,
    #[reset(with = "Vec::clear")]
    g: Vec<u8>,
    #[pool]
    h: u8,
}

#[derive(Poolable)]
struct Conflicting {
    #[reset(keep, keep)]
    a: u8,
    #[reset(clear, shrink_to = 8)]
    b: Vec<u8>,
    #[reset = 1]
    #[reset(keep)]
    c: u8,
    #[pool(handle)]
    #[reset(default)]
    d: Handle<Self>,
}

#[derive(Poolable)]
#[reset(default)]
struct Misplaced<#[reset(keep)] T> {
    #[reset(prewarm = 8)]
    a: Vec<T>,
    #[pool(max_live = 8)]
    b: u8,
    #[pool(keep)]
    c: u8,
    #[reset(handle)]
    d: Handle<Self>,
}

#[derive(Poolable)]
#[pool(factory)]
struct Surplus {
    #[pool(handle)]
    a: Handle<Self>,
    #[pool(handle)]
    b: Handle<Self>,
    #[reset(keep = 1)]
    c: u8,
}

#[derive(Reset)]
struct Part(#[pool(handle)] Handle<Self>);

fn main() {}
