//! The derives of `pool-core`. Depend on that crate, which re-exports them.
//!
//! The input is parsed into a model, checked, and expanded. Parsing and checking collect their
//! errors and always produce a model. One compile therefore shows every mistake, and no mistake
//! causes further errors.

mod check;
mod errors;
mod expand;
mod host;
mod model;
mod parse;
mod spelling;
#[cfg(test)]
mod tests;
mod tokens;

use proc_macro2::TokenStream;

use crate::errors::Errors;
use crate::model::Derive;

/// Implements `Poolable`, `Reset` and `Fresh`, and declares `type NameHandle = Handle<Name>`.
///
/// It works on structs of every shape, and on enums. In an enum, put `#[reset]` on the variant that
/// each life starts in. A *life* is one use of an object, from its spawn to its release.
///
/// | On a field | Starts as | On release |
/// |---|---|---|
/// | nothing | `Fresh`, else `Default` | `Reset`, else a collection's own `clear()`, else the starting value is assigned |
/// | `#[reset = 0.0]`, `#[reset = "text"]` | the literal | it is assigned; a `String` keeps its buffer |
/// | `#[reset(-1.0)]`, `#[reset(Vec3::Y)]` | any expression, evaluated as each life begins | an old value that needs a drop is cleared by `Reset`, else by `Default`, else it stays until the spawn |
/// | `#[reset(default)]` | `Default` | `Default` is assigned |
/// | `#[reset(clear)]` | `Default`, cleared | `.clear()` |
/// | `#[reset(shrink_to = 1024)]` | `Default`, cleared | `.clear()`, then `.shrink_to(1024)` |
/// | `#[reset(with = path)]` | `Fresh`, else `Default`; then the function | `path(&mut field)` |
/// | `#[reset(keep)]` | `Fresh`, else `Default` | untouched |
/// | `#[reset(keep = EXPR)]` | the expression | untouched |
/// | `#[pool(handle)]` on a `Handle<Self>` | the object's own handle, set before the initialiser | the handle dangles |
///
/// | On a field, beside any of those | Meaning |
/// |---|---|
/// | `#[pool(owns)]` | it holds the handles of children, which are released with the object; it cannot be combined with `keep` |
/// | `#[pool(transient)]` | a restore does not overwrite it; the field must be `keep`, and the pooled type must be `Clone` |
///
/// | On the type, in `#[pool(..)]` | Meaning | Default |
/// |---|---|---|
/// | `prewarm = N` | objects built ahead of use | 0 |
/// | `max_idle = N` | idle objects kept; a release beyond it drops the object | no limit |
/// | `max_live = N` | objects in use at once | no limit |
/// | `when_full = reject` or `recycle_oldest` | what a spawn does at `max_live` | `reject` |
/// | `lifetime = 3.0`, a constant of seconds, or a `Duration` | seconds from a spawn to its release | none |
/// | `on_spawn = path`, `on_release = path` | a `fn(&mut Self)`; `on_spawn` runs after the initialiser, and `on_release` before the reset | none |
/// | `in_place` | an object stays in its slot for life, and iteration goes in slot order; it cannot be combined with `factory` | packed |
/// | `manual` | a host's `tick` and `release_all` skip this pool | |
/// | `watched` | a released object is not reset until `drain_released` has seen it | |
/// | `rollback` | snapshots, restores and prefabs copy it field by field, into its buffers; it must be `Clone` | by `clone_from` |
/// | `transient` | a host's snapshots skip this pool | |
/// | `name = "ship"` | the pool's name in saves, config files and checksums | the type's short name |
/// | `tag = N` | a fixed tag (`u8`), for peers that must agree on handle bits | automatic |
/// | `alias = false` | omits the handle alias | emitted |
/// | `from_default` | each unmarked field starts every life with its value in the struct's own `Default` | |
/// | `factory` | no `Fresh`: objects come from outside, so `keep` fields need no value | |
/// | `prefab` | allows prefabs; the type must be `Clone` | |
/// | `from_file` | prefab files can set its fields; it implies `prefab`, and needs the `serde` feature | |
/// | `implements(Draw, Debug)` | the traits that a host's `get_dyn` and `for_each_dyn` find on it | none |
/// | `crate = path` | where `pool-core` is, if renamed or re-exported | `::pool_core` |
///
/// `N` is any constant expression.
///
/// Without `from_default`, building a pool fails if the type's own `Default` gives an unmarked
/// field a value that the pool would ignore.
///
/// # Large values
///
/// An array of any size can be a field, and a boxed one is never on the stack as a whole. Each of
/// its elements is built on the stack, so keep those below a megabyte.
///
/// # Generics
///
/// No bound can say "`Fresh` or `Default`". So if a field's type mentions a type or const
/// parameter, the derive requires the traits in this table. `Vec<T>` and `Option<T>` have them
/// whatever `T` is.
///
/// | Attribute | The field's type must be |
/// |---|---|
/// | none | `Reset + Fresh` |
/// | `keep`, `with` | `Fresh` |
/// | `default`, `clear`, `shrink_to` | `Default` |
///
/// A `factory` struct needs only the bounds for resetting, and not those for building.
///
/// rustc cannot choose between two bounds that differ only in a lifetime. If a type has both a
/// `Vec<&'a T>` and a `Vec<&'b T>`, mark one of them `#[reset(clear)]`.
///
/// `rollback` needs each parameter in a copied field to be `Clone`, as `#[derive(Clone)]` does. The
/// exception is a parameter that appears only behind a `Handle<..>`, a reference, an `Rc`, an `Arc`
/// or a `PhantomData`.
///
/// If two settings contradict each other and one mentions a parameter, the error appears only when
/// the type is instantiated. `cargo check` does not get that far.
///
/// # Lints
///
/// Generated code raises no lint, and allows only the lints that you allow on the type or its
/// fields. The exception is the `discover` feature, where `linkme` allows two of clippy's
/// `pedantic` lints in its own code. With that feature, use `deny` for that group instead of
/// `forbid`.
///
/// # What it refuses
///
/// - A lifetime parameter, with `Poolable`. It works with `Reset`.
/// - Unions and `repr(packed)`. A packed struct with `Default` can be a field.
/// - `transient` in an enum of several variants, and `keep` in such an enum if it has `prefab`. A
///   change of variant would lose the field's value.
/// - `transient` in a type that derives only `Reset`. Also a field that holds a pooled type which
///   has a `transient` field.
/// - `from_default` on an enum.
/// - `from_file` on anything but a struct with named fields, or together with `factory`, or on a
///   pooled type that has a field named `extends` or `pool`.
/// - `self` in an expression, though `Self` works there. Also `Self` in `implements`: write the
///   type's name instead.
///
/// # `from_default`
///
/// Each thread keeps one default object to copy from, so that a release need not allocate. This
/// applies only if every unmarked field is `Clone` and is one of these:
///
/// - a type with nothing to drop, or a `String`;
/// - a tuple, array, `Option` or std collection of those, with the default hasher if it has one;
/// - a `Box<str>`, `Cow<str>`, `CString`, `OsString` or `PathBuf`.
///
/// Otherwise every release calls `default()`. For example, two lives must not share the contents of
/// an `Rc`. Every release also calls `default()` if the type is generic, or if the `std` feature is
/// off. Do not rely on how often it is called.
#[proc_macro_derive(Poolable, attributes(reset, pool))]
pub fn derive_poolable(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    run(Derive::Poolable, input.into()).into()
}

/// Implements `Reset` and `Fresh`. Use it for the types of a poolable type's fields, and for leased
/// types.
///
/// It takes the same `#[reset]` attributes as [`Poolable`], and of the `#[pool(..)]` settings only
/// `factory`, `from_default`, `from_file`, `rollback` and `crate`. The type may have lifetime
/// parameters.
///
/// If the type has a `#[pool(owns)]` field, the derive implements `Owns` too. The children are then
/// released with whichever object holds the value, and that object's field needs no mark.
#[proc_macro_derive(Reset, attributes(reset, pool))]
pub fn derive_reset(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    run(Derive::Reset, input.into()).into()
}

/// Implements `Host` for a struct of pools, which gives the struct the methods that work across
/// several pools.
///
/// It takes each field whose type is a `Pool`, even through an alias, and leaves the other fields
/// alone. It does not look inside an `Option`, a `Box`, a reference or another struct. The struct
/// can be generic.
///
/// If `pool-core` is renamed or re-exported, write `#[pool(crate = path)]` on the struct.
///
/// # What it refuses
///
/// - An enum, a union, or a struct that has no pool.
/// - Two pools of one type. If a type parameter is what makes them the same, the host's calls panic
///   instead.
/// - An owner whose child has no pool in the struct. The compiler reports this for a `Handle`, or a
///   list, set or map of them, in the owner's own `#[pool(owns)]` field. It cannot check an
///   `AnyHandle`, a handle in any other type or in a nested struct, or a generic host, and it cannot
///   tell apart two types of the same name. In those cases the host panics when the owner is
///   released, and names the pool to add.
#[proc_macro_derive(Host, attributes(pool))]
pub fn derive_host(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let mut errors = Errors::default();
    let host = host::derive(&input, &mut errors);
    let mut output = errors.into_compile_errors();
    output.extend(host);
    output.into()
}

fn run(derive: Derive, input: TokenStream) -> TokenStream {
    let mut input: syn::DeriveInput = match syn::parse2(tokens::keep_precedence(input)) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut errors = Errors::default();
    parse::clean_parameters(&mut input.generics, &mut errors);
    let mut model = parse::model(derive, &input, &mut errors);
    check::model(&mut model, &mut errors);

    let mut output = errors.into_compile_errors();
    output.extend(expand::model(&model));
    output
}
