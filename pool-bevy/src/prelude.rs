//! The names that most games need. Import them beside `bevy::prelude::*`, with which none collides.
//!
//! Bevy has a `Handle` of its own, so [`pool_core::Handle`] is called [`PoolHandle`] here. The
//! derives write code that names `pool_core`, so a game must depend on that crate too.

#[doc(no_inline)]
pub use pool_core::{
    AnyHandle, Cause, Handle as PoolHandle, Host, Pool, Poolable, PrefabId, ReleasedRef, Reset,
};

#[cfg(feature = "inspect")]
#[doc(no_inline)]
pub use crate::PoolInspectorPlugin;
#[cfg(feature = "assets")]
#[doc(no_inline)]
pub use crate::PrefabsLoaded;
#[doc(no_inline)]
pub use crate::{
    PoolAppExt, PoolLoading, PoolPlugin, PoolReleased, PoolSettings, PoolSystems, Pooled, Pools,
};
#[cfg(feature = "sprites")]
#[doc(no_inline)]
pub use crate::{PoolPainter, PoolSprites, Quad};
