//! The derives of `pool-core`. Depend on that crate, which re-exports them.
//!
//! The input is parsed into a model, checked, and expanded. Parsing and checking collect their
//! errors and always leave a model behind, so one compile shows every mistake and none cascades.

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
/// It takes structs of every shape, and enums, where `#[reset]` marks the fresh variant.
///
/// | On a field | Starts as | On release |
/// |---|---|---|
/// | nothing | `Fresh`, else `Default` | `Reset` in place, else a collection's own `clear()`, else the starting value is assigned |
/// | `#[reset = 0.0]`, `#[reset = "text"]` | the literal | it is assigned; a `String` keeps its buffer |
/// | `#[reset(-1.0)]`, `#[reset(Vec3::Y)]` | any expression, evaluated as each life begins | it lets go of the old value |
/// | `#[reset(default)]` | `Default` | `Default` is assigned |
/// | `#[reset(clear)]` | `Default`, cleared | `.clear()` |
/// | `#[reset(shrink_to = 1024)]` | `Default`, cleared | `.clear()`, then `.shrink_to(1024)` |
/// | `#[reset(with = path)]` | `Fresh`, else `Default`; then the function | `path(&mut field)` |
/// | `#[reset(keep)]` | `Fresh`, else `Default` | untouched |
/// | `#[reset(keep = EXPR)]` | the expression | untouched |
/// | `#[pool(handle)]` on a `Handle<Self>` | the object's own handle, set before the initialiser | dangles |
///
/// | On a field, beside any of those | Meaning |
/// |---|---|
/// | `#[pool(owns)]` | it holds the handles of children, which are released with the object; not with `keep` |
/// | `#[pool(transient)]` | no restore overwrites it: for a `keep` field of a type that is `Clone` |
///
/// | On the type, in `#[pool(..)]` | Meaning | Default |
/// |---|---|---|
/// | `prewarm = N` | objects built ahead of use | 0 |
/// | `max_idle = N` | idle objects kept; a release beyond it drops the object | no limit |
/// | `max_live = N` | objects in use at once | no limit |
/// | `when_full = reject` or `recycle_oldest` | what a spawn does at `max_live` | `reject` |
/// | `lifetime = 3.0`, a constant of seconds, or a `Duration` | seconds from a spawn to its release | none |
/// | `on_spawn = path`, `on_release = path` | a `fn(&mut Self)`: after the initialiser; before the reset | none |
/// | `in_place` | an object stays in its slot for life, and walks go in slot order; not with `factory` | packed |
/// | `manual` | a registry's `tick` and `release_all` pass this pool by | |
/// | `watched` | a released object waits, unreset, for `drain_released` | |
/// | `rollback` | snapshots, restores and prefabs copy it field by field, into its buffers; it must be `Clone` | by `clone_from` |
/// | `transient` | a registry's snapshots pass this pool by | |
/// | `name = "ship"` | the pool's name in saves, config files and checksums | the type's short name |
/// | `tag = N` | a fixed tag (`u8`), for peers that must agree on handle bits | automatic |
/// | `alias = false` | omits the handle alias | emitted |
/// | `from_default` | each unmarked field starts every life with its value in the struct's own `Default` | |
/// | `factory` | no `Fresh`: objects come from outside, so `keep` fields need no value | |
/// | `prefab` | allows prefabs; the type must be `Clone` | |
/// | `from_file` | prefab files can set its fields; it implies `prefab`, and needs the `serde` feature | |
/// | `implements(Draw, Debug)` | the traits that a registry's `get_dyn` and `for_each_dyn` find on it | none |
/// | `crate = path` | where `pool-core` is, if renamed or re-exported | `::pool_core` |
///
/// `N` is any constant expression.
///
/// Without `from_default`, building a pool fails if the type's own `Default` gives an unmarked field a
/// value that no life would start with.
///
/// # Large values
///
/// An array of any size can be a field, and a boxed one is never on the stack as a whole. Each of its
/// elements is built on the stack, so keep those below a megabyte.
///
/// # Generics
///
/// No bound can say "`Fresh` or `Default`", so a field whose type mentions a type or const parameter
/// gets one bound. `Vec<T>` and `Option<T>` meet these without asking anything of `T`.
///
/// | Attribute | The field's type must be |
/// |---|---|
/// | none | `Reset + Fresh` |
/// | `keep`, `with` | `Fresh` |
/// | `default`, `clear`, `shrink_to` | `Default` |
///
/// A `factory` struct needs only the bounds that resetting does. rustc cannot choose between two bounds
/// that differ only in a lifetime, so of `Vec<&'a T>` and `Vec<&'b T>`, mark one `#[reset(clear)]`.
///
/// `rollback` needs each parameter in a copied field to be `Clone`, as `#[derive(Clone)]` does. One that
/// is only behind a `Handle<..>`, a reference, an `Rc`, an `Arc` or a `PhantomData` need not be.
///
/// If settings that contradict each other mention a parameter, the error comes when the type is
/// instantiated, which `cargo check` skips.
///
/// # Lints
///
/// Generated code raises no lint, and allows only those that you allow on the type or its fields. The
/// exception is the `discover` feature: `linkme` allows two of clippy's `pedantic` lints in its own
/// code, so `deny` that group instead of `forbid`.
///
/// # What it refuses
///
/// - A lifetime parameter, with `Poolable`. It works with `Reset`.
/// - Unions and `repr(packed)`. A packed struct with `Default` can be a field.
/// - In an enum of several variants: `transient`, and `keep` with `prefab`, where a change of variant
///   would lose the value.
/// - `transient` in a part, or a field that holds a pooled type which has a `transient` field.
/// - `from_default` on an enum.
/// - `from_file` on anything but a struct with named fields, with `factory`, or on a pooled type that has
///   a field named `extends` or `pool`.
/// - `self` in an expression, where `Self` works; and `Self` in `implements`, where the type's name does.
///
/// # `from_default`
///
/// The thread keeps one default to copy from,
/// so that a release need not allocate, if each unmarked field is `Clone` and is one of these:
///
/// - a type with nothing to drop, or a `String`;
/// - a tuple, array, `Option` or std collection of those, with the default hasher if it has one;
/// - a `Box<str>`, `Cow<str>`, `CString`, `OsString` or `PathBuf`.
///
/// Otherwise, as with an `Rc` that lives must not share, every release calls `default()`. So does that of
/// a generic type, and any without `std`. Do not count on how often it is called.
#[proc_macro_derive(Poolable, attributes(reset, pool))]
pub fn derive_poolable(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    run(Derive::Poolable, input.into()).into()
}

/// Implements `Reset` and `Fresh`: for the parts of a poolable type, and for leased types.
///
/// It takes the same `#[reset]` attributes as [`Poolable`], and of the `#[pool(..)]` settings only
/// `factory`, `from_default`, `from_file`, `rollback` and `crate`. The type may have lifetime parameters.
///
/// With a `#[pool(owns)]` field it implements `Owns` too. Its children go with whatever holds it, with
/// no further mark.
#[proc_macro_derive(Reset, attributes(reset, pool))]
pub fn derive_reset(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    run(Derive::Reset, input.into()).into()
}

/// Implements `Host` for a struct of pools, which gives it the calls that concern several pools.
///
/// It takes each field whose type is a `Pool`, even through an alias, and leaves the other fields alone.
/// It does not look inside an `Option`, a `Box`, a reference or another struct. The struct can be generic.
///
/// If `pool-core` is renamed or re-exported, write `#[pool(crate = path)]` on the struct.
///
/// # What it refuses
///
/// - An enum, a union, or a struct that has no pool.
/// - Two pools of one type. If a type parameter is what makes them the same, the host's calls panic instead.
/// - An owner whose child has no pool in the struct. A field can hold children of any type, so this shows
///   only when such an owner is released: then the host panics, and names the pool to add.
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
