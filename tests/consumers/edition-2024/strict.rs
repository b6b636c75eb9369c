//! Every kind of generated code, under every lint. `forbid` also fails on any generated `allow`.

#![forbid(unsafe_code, unused, deprecated, nonstandard_style)]
// Not forbidden: with the `discover` feature, `linkme` allows two of these in its own code.
#![deny(clippy::pedantic, clippy::nursery)]
// All the lints that stable rustc allows by default, and that apply to a module.
#![forbid(
    absolute_paths_not_starting_with_crate,
    ambiguous_negative_literals,
    closure_returning_async_block,
    deprecated_in_future,
    deprecated_safe_2024,
    deref_into_dyn_supertrait,
    edition_2024_expr_fragment_specifier,
    elided_lifetimes_in_paths,
    explicit_outlives_requirements,
    ffi_unwind_calls,
    if_let_rescope,
    impl_trait_overcaptures,
    impl_trait_redundant_captures,
    keyword_idents_2018,
    keyword_idents_2024,
    let_underscore_drop,
    macro_use_extern_crate,
    meta_variable_misuse,
    missing_copy_implementations,
    missing_debug_implementations,
    missing_docs,
    missing_unsafe_on_extern,
    redundant_imports,
    redundant_lifetimes,
    rust_2021_incompatible_closure_captures,
    rust_2021_incompatible_or_patterns,
    rust_2021_prelude_collisions,
    rust_2024_incompatible_pat,
    rust_2024_prelude_collisions,
    single_use_lifetimes,
    tail_expr_drop_order,
    trivial_casts,
    trivial_numeric_casts,
    unit_bindings,
    unnameable_types,
    unreachable_pub,
    unsafe_attr_outside_unsafe,
    unsafe_op_in_unsafe_fn,
    unstable_features,
    unused_extern_crates,
    unused_import_braces,
    unused_lifetimes,
    unused_macro_rules,
    unused_qualifications,
    unused_results,
    variant_size_differences
)]

use std::borrow::Cow;
use std::time::Duration;

use pool_core::{Handle, Poolable, Reset};

const WAVE: usize = 4;

/// Every field attribute and setting.
#[derive(Poolable, Clone, Debug)]
#[pool(prewarm = WAVE, max_idle = WAVE, max_live = WAVE * 2, when_full = recycle_oldest)]
#[pool(lifetime = 1.5, on_spawn = Self::wake, on_release = |it| it.kept += 1)]
#[pool(manual, tag = 1, prefab)]
pub struct Everything {
    plain: Vec<u8>,
    unit: (),
    #[reset = 1.0]
    literal: f32,
    #[reset = "text"]
    text: String,
    #[reset(-1)]
    expression: i32,
    #[reset(default)]
    defaulted: Option<u8>,
    #[reset(clear)]
    cleared: Vec<u8>,
    #[reset(shrink_to = 8)]
    shrunk: Vec<u8>,
    #[reset(with = Vec::clear)]
    with: Vec<u8>,
    #[reset(keep)]
    kept: u32,
    #[reset(keep = 1)]
    _kept_value: u32,
    #[pool(handle)]
    own: Handle<Self>,
    hidden: Private<u8>,
}

impl Everything {
    const fn wake(&mut self) {
        self.kept += 1;
    }
}

#[derive(Poolable, Clone, Debug)]
struct Private<T>(Vec<T>);

/// A public generic type with a private part.
#[derive(Poolable, Clone, Debug)]
#[pool(prefab, prewarm = N, max_live = N + 1, lifetime = Duration::from_secs(1))]
pub struct Generic<T: Clone = u8, const N: usize = 1>([T; N], Private<T>);

/// No fields.
#[derive(Poolable, Clone, Copy, Debug)]
#[pool(prefab, factory)]
pub struct Unit;

/// Several variants.
#[derive(Poolable, Clone, Debug)]
#[pool(prefab)]
pub enum Several {
    /// The fresh one.
    #[reset]
    Fresh(Vec<u8>, #[reset = 1] u8, #[pool(handle)] Handle<Self>),
    /// Another.
    Other(Vec<u8>),
}

/// No data.
#[derive(Poolable, Clone, Copy, Debug)]
#[pool(prefab)]
pub enum Switch {
    /// The fresh one.
    #[reset]
    Off,
    /// Another.
    On,
}

/// One variant.
#[derive(Poolable, Clone, Copy, Debug)]
#[pool(prefab)]
pub enum Single {
    /// The only one.
    #[reset]
    Only,
}

/// A lifetime, and a field on its way out.
#[derive(Reset, Debug)]
pub struct Borrowing<'a> {
    /// Some text.
    #[reset = "text"]
    pub text: Cow<'a, str>,
    /// Still reset, with no warning.
    #[deprecated]
    pub old: u8,
}

/// A type on its way out.
#[deprecated]
#[derive(Poolable, Clone, Copy, Debug)]
pub struct Retiring;

/// Every attribute that a world adds.
#[derive(Poolable, Clone, Debug)]
#[pool(watched, rollback, transient, prefab, name = "owner")]
pub struct Owner<T: Clone> {
    /// Its children.
    #[pool(owns)]
    pub children: Vec<Handle<Child<T>>>,
    /// It stays with the object.
    #[reset(keep)]
    #[pool(transient)]
    pub entity: u32,
    /// A part.
    pub state: Copied,
    /// Parts, some levels down.
    pub nested: Vec<(Copied, Option<T>)>,
}

/// A child.
#[derive(Poolable, Clone, Debug)]
#[pool(rollback)]
pub enum Child<T: Clone> {
    /// Its own child.
    #[reset]
    Parent(#[pool(owns)] pool_core::AnyHandle),
    /// Some value.
    Value(T),
    /// Nothing.
    Empty,
}

/// A part with nothing to copy.
#[derive(Reset, Clone, Copy, Debug)]
#[pool(rollback)]
pub struct Copied;

/// Defaults that need the bounds of other parameters.
#[derive(Poolable, Debug)]
pub struct Projected<T: Iterator, V, U = <T as Iterator>::Item, W = Vec<<V as Iterator>::Item>>(
    Vec<(T, U, V, W)>,
)
where
    V: Iterator;

const SECONDS: f32 = 1.5;

/// It starts from its own `Default`.
#[derive(Poolable, Default, Debug)]
#[pool(from_default, lifetime = SECONDS)]
pub struct Defaulted(u8, String, #[reset = 1] u8, [[u8; 2]; 2]);

/// Likewise, with nothing marked.
#[derive(Reset, Default, Clone, Copy, Debug)]
#[pool(from_default)]
pub struct DefaultedPart<T>(Option<T>);

#[test]
fn the_generated_code_runs() {
    let mut pool = pool_core::Pool::<Everything>::new();
    let first: EverythingHandle = pool.spawn(|it| it.plain.push(1));
    assert!(pool.release(first));
    let second = pool.spawn(|_| {});
    assert_eq!((pool[second].plain.len(), pool[second].kept, pool[second].own), (0, 3, second));
}

/// Its own bounds are those that the derive adds.
#[derive(Poolable, Debug)]
pub struct Bounded<T: Reset + pool_core::Fresh + pool_core::Owns>(#[pool(owns)] T);

/// It keeps its slot.
#[derive(Poolable, Debug)]
#[pool(in_place)]
pub struct Placed<T>(pub Vec<T>);

/// It is found by a trait.
#[derive(Poolable, Debug)]
#[pool(implements(core::fmt::Debug))]
pub struct Listed<T>(#[pool(owns)] pub Mount, pub Vec<T>);

/// A part with a child.
#[derive(Reset, Clone, Copy, Debug)]
pub struct Mount(#[pool(owns)] pub pool_core::AnyHandle);

/// A file sets it.
#[derive(Poolable, Clone, Debug)]
#[pool(from_file)]
pub struct Filed<T: Clone> {
    /// Key by key.
    pub part: FiledPart,
    /// By name.
    #[pool(owns)]
    pub child: Handle<Placed<u8>>,
    /// Never.
    pub rest: Vec<T>,
}

/// It has no keys.
#[derive(Reset, Clone, Copy, Debug)]
#[pool(from_file)]
pub struct FiledPart {}

/// It has every kind of field that is found by its traits.
#[derive(Poolable, Clone, Debug)]
#[pool(from_file, rollback)]
pub struct Probed {
    /// It is evaluated when a life begins.
    #[reset(String::with_capacity(WAVE))]
    pub evaluated: String,
    /// Its children need no mark.
    pub mounts: [[Mount; 2]; 2],
    /// Its elements are copied apart.
    pub pair: (String, Option<Mount>),
    /// It is shared.
    pub name: std::sync::Arc<String>,
}

/// It holds pools beside other fields.
#[derive(pool_core::Host, Debug)]
pub struct Game<'a, T> {
    /// A pool.
    pub probed: pool_core::Pool<Probed>,
    /// A generic one.
    pub others: pool_core::Pool<T>,
    /// No pool.
    pub part: FiledPart,
    /// A borrow.
    pub title: &'a str,
}
