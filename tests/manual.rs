//! Compiles and runs every Rust snippet in the READMEs and the manual.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme: "../README.md",
    core_readme: "../pool-core/README.md",
    inspect_readme: "../pool-inspect/README.md",
    sync_readme: "../pool-sync/README.md",
    architecture: "../docs/architecture.md",
    config: "../docs/config.md",
    derive: "../docs/derive.md",
    from_slotmap: "../docs/from-slotmap.md",
    from_unity: "../docs/from-unity.md",
    guarantees: "../docs/guarantees.md",
    guide: "../docs/guide.md",
    inspector: "../docs/inspector.md",
    performance: "../docs/performance.md",
    prefabs: "../docs/prefabs.md",
    saved_format: "../docs/saved-format.md",
    snapshots: "../docs/snapshots.md",
    sync: "../docs/sync.md",
}
