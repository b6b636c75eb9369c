//! Bevy's `Reflect` for handles. Rust's orphan rule forbids these impls in `pool-bevy`.
//!
//! A handle is reflected as one opaque value, so that an editor cannot change its bits. A scene
//! saves it through `serde`.

use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{ReflectDeserialize, ReflectSerialize, impl_reflect_opaque};

use super::Handle;
use super::any::AnyHandle;

impl_reflect_opaque!(
    (in pool_core) Handle<T>(Clone, Debug, Default, Hash, PartialEq, Serialize, Deserialize)
);
impl_reflect_opaque!(
    (in pool_core) AnyHandle(Clone, Debug, Default, Hash, PartialEq, Serialize, Deserialize)
);
