//! Compiles and runs every Rust snippet in the README and the manual.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme: "../README.md",
    architecture: "../docs/architecture.md",
    derive: "../docs/derive.md",
    from_unity: "../docs/from-unity.md",
    guarantees: "../docs/guarantees.md",
    guide: "../docs/guide.md",
    performance: "../docs/performance.md",
    snapshots: "../docs/snapshots.md",
}
