//! The programs that are compiled.

use std::fmt;
use std::path::Path;

/// How a program keeps its objects.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Usage {
    Pool,
    Registry,
    Rollback,
    Discover,
    Hecs,
    SlotMap,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pool => "A `Pool`",
            Self::Registry => "A `Registry`",
            Self::Rollback => "That, and a snapshot and restore",
            Self::Discover => "A `Registry`, with `discover`",
            Self::Hecs => "hecs",
            Self::SlotMap => "slotmap",
        })
    }
}

impl Usage {
    pub(crate) fn dependency(self) -> String {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../pool-core");
        match self {
            Self::Hecs => r#"hecs = "0.11""#.into(),
            Self::SlotMap => r#"slotmap = "1""#.into(),
            Self::Discover => {
                format!(r#"pool-core = {{ path = {path:?}, features = ["discover"] }}"#)
            }
            _ => format!("pool-core = {{ path = {path:?} }}"),
        }
    }

    fn attributes(self) -> &'static str {
        match self {
            Self::Hecs | Self::SlotMap => "#[derive(Default)]",
            Self::Rollback => "#[derive(pool_core::Poolable, Clone)] #[pool(rollback)]",
            _ => "#[derive(pool_core::Poolable)]",
        }
    }

    /// The type of what all the objects are kept in, and a new one.
    fn world(self) -> (&'static str, &'static str) {
        match self {
            Self::Pool | Self::SlotMap => ("()", "()"),
            Self::Registry | Self::Rollback => ("pool_core::Registry", "Default::default()"),
            Self::Discover => ("pool_core::Registry", "pool_core::Registry::discover()"),
            Self::Hecs => ("hecs::World", "Default::default()"),
        }
    }

    /// Spawns, iterates, looks up and releases a `T`.
    fn life(self) -> &'static str {
        match self {
            Self::Pool => {
                "let mut pool = black_box(pool_core::Pool::<T>::new());
                let key = pool.spawn(fill);
                for (_, it) in pool.iter_mut() { step(it) }
                black_box(pool.get(key));
                pool.release(black_box(key));"
            }
            Self::Registry | Self::Rollback | Self::Discover => {
                "let key = world.spawn::<T>(fill);
                for (_, it) in world.iter_mut::<T>() { step(it) }
                black_box(world.get(key));
                world.release(black_box(key));"
            }
            Self::Hecs => {
                "let mut new = T::default();
                fill(&mut new);
                let key = world.spawn((new,));
                for it in world.query_mut::<&mut T>() { step(it) }
                black_box(world.get::<&T>(key).ok());
                world.despawn(black_box(key)).unwrap();"
            }
            Self::SlotMap => {
                "let (mut map, mut new) = (black_box(slotmap::SlotMap::new()), T::default());
                fill(&mut new);
                let key = map.insert(new);
                for (_, it) in map.iter_mut() { step(it) }
                black_box(map.get(key));
                map.remove(black_box(key));"
            }
        }
    }
}

/// A program in which each of the `types` has one object, which lives one life. No two types have
/// the same size.
pub(crate) fn game(usage: Usage, is_in_place: bool, types: usize) -> String {
    let (attributes, life, (world, new_world)) = (usage.attributes(), usage.life(), usage.world());
    let layout = if is_in_place { "#[pool(in_place)]" } else { "" };
    let each = |text: &dyn Fn(usize) -> String| (1..=types).map(text).collect::<String>();
    let modules = each(&|n| {
        format!(
            "mod m{n} {{
                use std::hint::black_box;
                {attributes} {layout}
                pub struct T{n} {{ at: f32, speed: f32, hits: [u64; {n}], name: String, trail: Vec<u32> }}
                use T{n} as T;
                fn fill(it: &mut T) {{ it.speed = 2.0; it.name.push('x'); it.trail.push(1); }}
                fn step(it: &mut T) {{ it.at += it.speed; it.hits[0] += 1; }}
                #[inline(never)]
                pub fn play(world: &mut {world}) {{ black_box(&mut *world); {life} }}
            }}\n"
        )
    });
    let plays = each(&|n| format!("m{n}::play(&mut world);"));
    let rollback = match usage {
        Usage::Rollback => format!(
            "let saved = world.snapshot::<({})>().unwrap(); world.restore(&saved).unwrap();",
            each(&|n| format!("m{n}::T{n},"))
        ),
        _ => String::new(),
    };
    format!("{modules} fn main() {{ let mut world: {world} = {new_world}; {plays} {rollback} }}")
}

/// A program with this number of `structs`. Each has ten fields and the `derive`.
pub(crate) fn derives(derive: &str, structs: usize) -> String {
    const FIELDS: &str = "a: f32, b: u32, c: bool, d: [f32; 3], e: String, f: Vec<u32>, \
                          g: Option<u64>, h: (i16, i16), i: Vec<String>, j: std::time::Duration";
    let item = |n| format!("#[derive({derive})]\npub struct S{n} {{ {FIELDS} }}\n");
    format!("#![allow(dead_code)]\n{}fn main() {{}}", (0..structs).map(item).collect::<String>())
}
