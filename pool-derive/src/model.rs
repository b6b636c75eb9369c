//! What the user asked for, free of attribute syntax.

use std::time::Duration;

use syn::{Attribute, DeriveInput, Expr, Ident, LitStr, Member, Path, Type};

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
    /// Those of the struct, or of the fresh variant.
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
}

/// The flags in a field's `#[pool(..)]` that go beside its plan, as they were written.
#[derive(Default)]
pub(crate) struct Marks {
    pub(crate) owns: Option<Ident>,
    pub(crate) transient: Option<Ident>,
}

/// How a field starts, and how it is reset.
///
/// Parse a new one in `parse/field.rs`, and give it a bound, a starting value and a reset in
/// `expand/field.rs`. Put any logic in `derive_support`, and give generated tokens the field's `span`, so
/// that a type error lands on the field, and only once. Test it in `tests/behaviour/derive/fields.rs`, its
/// mistakes in `tests/ui`, and its lints in `strict.rs`. List it in `docs/derive.md` and `lib.rs`.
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
    /// `prewarm`'s value beside each limit that it must not exceed, and that limit's name.
    pub(crate) fn prewarm_and_limits(&self) -> impl Iterator<Item = (&Expr, &Ident, &Expr)> {
        // Objects that wait for a drain come on top of the live ones.
        let max_live = self.max_live.as_ref().filter(|_| self.watched.is_none());
        [max_live, self.max_idle.as_ref()].into_iter().flatten().filter_map(|limit| {
            Some((value_of(&self.prewarm)?, &limit.name, limit.value.as_ref()?))
        })
    }
}

/// The value of a setting that was written, and written well.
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
