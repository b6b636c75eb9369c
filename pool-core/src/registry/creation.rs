//! Creating the pool of a type that has none yet.

use crate::Pool;
use crate::bounds::Registrable;
use crate::type_name::ShortName;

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
