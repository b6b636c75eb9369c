//! The model: what the user asked for, with the attribute syntax parsed away.

use std::time::Duration;

use syn::{Attribute, DeriveInput, Expr, ExprPath, Ident, LitStr, Member, Path, Type};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Derive {
    Poolable,
    Reset,
}

pub(crate) struct Model<'a> {
    pub(crate) derive: Derive,
    pub(crate) input: &'a DeriveInput,
    pub(crate) settings: Settings,
    pub(crate) shape: Shape<'a>,
    /// The fields of the struct, or of the enum's fresh variant, which is the one marked
    /// `#[reset]`.
    pub(crate) fields: Vec<Field<'a>>,
    /// An enum's other variants. A reset replaces them, so their fields have no plans.
    pub(crate) others: Vec<(&'a Ident, Vec<Field<'a>>)>,
}

impl<'a> Model<'a> {
    /// Whether generated code builds every field, so that each has a starting value.
    pub(crate) fn is_ever_built(&self) -> bool {
        self.settings.factory.is_none() || self.shape.can_change_variant()
    }

    pub(crate) fn all_fields_mut(&mut self) -> impl Iterator<Item = &mut Field<'a>> {
        self.fields.iter_mut().chain(self.others.iter_mut().flat_map(|(_, fields)| fields))
    }
}

pub(crate) enum Shape<'a> {
    Struct,
    Enum {
        fresh: &'a Ident,
        has_others: bool,
    },
    /// An error has been reported, and the impls are stubs.
    Broken,
}

impl Shape<'_> {
    /// Whether a reset may find another variant, and so have to build every field.
    pub(crate) fn can_change_variant(&self) -> bool {
        matches!(self, Self::Enum { has_others: true, .. })
    }
}

pub(crate) struct Field<'a> {
    pub(crate) member: Member,
    pub(crate) ty: &'a Type,
    pub(crate) plan: Plan,
    /// The attribute that chose the plan.
    pub(crate) attribute: Option<&'a Attribute>,
    pub(crate) marks: Marks,
    pub(crate) reading: Reading,
}

/// What a field's `serde` attributes say about reading it from a prefab file.
#[derive(Default)]
pub(crate) struct Reading {
    /// The names that a file can use, beside the field's name in Rust.
    pub(crate) names: Vec<String>,
    /// The function from `with` or `deserialize_with`.
    pub(crate) function: Option<ExprPath>,
}

/// The flags in a field's `#[pool(..)]` that can be combined with any plan. Each keeps its token,
/// so that an error can point at it.
#[derive(Default)]
pub(crate) struct Marks {
    pub(crate) owns: Option<Ident>,
    pub(crate) transient: Option<Ident>,
}

/// How a field starts, and how it is reset.
///
/// To add a plan:
///
/// 1. Parse it in `parse/field.rs`.
/// 2. Give it a bound, a starting value and a reset in `expand/field.rs`. Give the generated tokens
///    the field's `span`, so that a type error points at the field and appears only once.
/// 3. Put any logic in the `private` module of `pool-core`.
/// 4. Test it in `tests/behaviour/derive/fields.rs`, its mistakes in `tests/ui`, and its lints in
///    `strict.rs`.
/// 5. List it in `docs/derive.md` and `lib.rs`.
pub(crate) enum Plan {
    ByTrait,
    Value(Expr),
    Text(LitStr),
    Default,
    Clear {
        shrink_to: Option<Expr>,
    },
    With(Expr),
    Keep(Option<Expr>),
    OwnHandle,
    /// An error has been reported, and the field is left alone.
    Broken,
}

/// A setting, with the name that it was written under.
#[derive(Clone)]
pub(crate) struct Setting<T> {
    pub(crate) name: Ident,
    /// `None` if an error has been reported for it.
    pub(crate) value: Option<T>,
}

#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) prewarm: Option<Setting<Expr>>,
    pub(crate) max_idle: Option<Setting<Expr>>,
    pub(crate) max_live: Option<Setting<Expr>>,
    pub(crate) when_full: Option<Setting<WhenFull>>,
    pub(crate) lifetime: Option<Setting<Lifetime>>,
    pub(crate) on_spawn: Option<Setting<Expr>>,
    pub(crate) on_release: Option<Setting<Expr>>,
    pub(crate) in_place: Option<Setting<()>>,
    pub(crate) manual: Option<Setting<()>>,
    pub(crate) watched: Option<Setting<()>>,
    pub(crate) rollback: Option<Setting<()>>,
    pub(crate) transient: Option<Setting<()>>,
    pub(crate) name: Option<Setting<LitStr>>,
    pub(crate) tag: Option<Setting<Expr>>,
    pub(crate) alias: Option<Setting<bool>>,
    pub(crate) from_default: Option<Setting<()>>,
    pub(crate) factory: Option<Setting<()>>,
    pub(crate) prefab: Option<Setting<()>>,
    pub(crate) from_file: Option<Setting<()>>,
    pub(crate) implements: Option<Setting<Vec<Path>>>,
    pub(crate) krate: Option<Setting<Path>>,
}

impl Settings {
    /// Yields `prewarm`'s value with the name and value of each limit that it must not exceed.
    pub(crate) fn prewarm_and_limits(&self) -> impl Iterator<Item = (&Expr, &Ident, &Expr)> {
        // In a `watched` pool, released objects wait for a drain and do not count as live, so
        // `prewarm` may exceed `max_live`.
        let max_live = self.max_live.as_ref().filter(|_| self.watched.is_none());
        [max_live, self.max_idle.as_ref()].into_iter().flatten().filter_map(|limit| {
            Some((value_of(&self.prewarm)?, &limit.name, limit.value.as_ref()?))
        })
    }
}

/// The value of a setting, if it was written and had no error.
pub(crate) fn value_of<T>(setting: &Option<Setting<T>>) -> Option<&T> {
    setting.as_ref()?.value.as_ref()
}

#[derive(PartialEq)]
pub(crate) enum WhenFull {
    Reject,
    RecycleOldest,
}

pub(crate) enum Lifetime {
    Seconds(Duration),
    Expr(Box<Expr>),
}
