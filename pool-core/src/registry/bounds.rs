//! What a registry asks of a type. Users never name these traits; they read their errors.

use alloc::boxed::Box;
use core::any::Any;

use crate::type_name::ShortName;
use crate::{Fresh, Pool, PoolBuilder, Poolable};

/// A poolable type that is `Fresh`, or that was derived with `#[pool(factory)]`.
#[diagnostic::on_unimplemented(
    message = "a registry cannot create the pool of `{Self}`",
    note = "derive `Poolable`, or implement `Reset`, `Fresh` and `Poolable` by hand",
    note = "in generic code, ask for `Poolable + Fresh`"
)]
pub trait Registrable: Poolable {
    /// The pool that first use creates. A `factory` type has none.
    fn default_pool() -> Option<PoolBuilder<Self>> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T: Poolable + Fresh> Registrable for T {
    fn default_pool() -> Option<PoolBuilder<Self>> {
        Some(Pool::builder())
    }
}

/// When a pool that a registry creates is prewarmed.
#[derive(Clone, Copy)]
pub(crate) enum Prewarm {
    Now,
    WhenLoading,
}

impl Prewarm {
    /// Creates the pool of a type that has none yet.
    #[cold]
    pub(crate) fn create<T: Registrable>(self) -> Option<Pool<T>> {
        let builder = T::default_pool()?;
        Some(match self {
            Self::Now => builder.assemble(),
            Self::WhenLoading => builder.lazy().assemble(),
        })
    }
}

#[cold]
#[track_caller]
pub(crate) fn needs_inserting<T>(insert: &str) -> ! {
    panic!(
        "there is no pool of `{}`, and a `#[pool(factory)]` type cannot create its own; build one \
         with `Pool::with_factory` or `Pool::without_factory`, and `{insert}` it first",
        ShortName::of::<T>()
    )
}

/// Which of the two registries this is.
pub trait Kind: 'static {
    /// What its pools are erased to.
    type Erased: ?Sized;

    /// Forgets the auto traits, for a downcast.
    fn as_any(pool: &Self::Erased) -> &dyn Any;

    /// Forgets the auto traits, for a downcast.
    fn as_any_mut(pool: &mut Self::Erased) -> &mut dyn Any;

    /// Forgets the auto traits, for a downcast.
    fn into_any(pool: Box<Self::Erased>) -> Box<dyn Any>;
}

/// A type that a registry of kind `K` can hold.
#[diagnostic::on_unimplemented(
    message = "a `Registry` cannot hold `{Self}`",
    label = "this must be `Poolable`, `Send` and `Sync`",
    note = "if it has a field such as an `Rc` or a `Cell`, use a `LocalRegistry`, which has the same calls"
)]
pub trait FitsIn<K: Kind>: Poolable {
    /// Boxes a pool of this type.
    fn erase(pool: Pool<Self>) -> Box<K::Erased>;
}

macro_rules! kind {
    ($(#[$doc:meta])* $kind:ident $(: $($auto:ident),*)?) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $kind {}

        impl Kind for $kind {
            type Erased = dyn Any $($(+ $auto)*)?;

            #[inline]
            fn as_any(pool: &Self::Erased) -> &dyn Any {
                pool
            }

            #[inline]
            fn as_any_mut(pool: &mut Self::Erased) -> &mut dyn Any {
                pool
            }

            fn into_any(pool: Box<Self::Erased>) -> Box<dyn Any> {
                pool
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Poolable $($(+ $auto)*)?> FitsIn<$kind> for T {
            fn erase(pool: Pool<T>) -> Box<<$kind as Kind>::Erased> {
                Box::new(pool)
            }
        }
    };
}

kind! {
    /// The kind of [`Registry`](super::Registry).
    Shared: Send, Sync
}

kind! {
    /// The kind of [`LocalRegistry`](super::LocalRegistry).
    Local
}
