//! `AnyHandle`, a handle whose type is known only at run time.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

use super::Handle;
use super::pool_type::PoolKey;

/// A [`Handle`] of any type. Use it for a list of children, a target or an event that can refer to
/// objects of several types.
///
/// It is 24 bytes and `Copy`, and the default one dangles. A registry takes it in
/// [`release_any`](crate::RegistryOf::release_any) and
/// [`contains_any`](crate::RegistryOf::contains_any).
///
/// With the `serde` feature, it is saved as the [bits](Handle::to_bits) of the typed handle and a
/// hash of its pool's name. After loading, that hash is all that identifies its type.
///
/// ```
/// # use pool_core::{AnyHandle, Poolable, Registry};
/// # #[derive(Poolable)]
/// # struct Ship;
/// # #[derive(Poolable)]
/// # struct Rock;
/// let mut pools = Registry::new();
/// let ship = pools.spawn::<Ship>(|_| {});
/// let target = AnyHandle::from(ship);
///
/// assert_eq!((target.downcast::<Ship>(), target.downcast::<Rock>()), (Some(ship), None));
/// assert!(pools.release_any(target) && !pools.contains_any(target));
/// ```
#[derive(Clone, Copy)]
pub struct AnyHandle {
    pub(crate) untyped: Handle<()>,
    pub(crate) pool: PoolKey,
}

impl Default for AnyHandle {
    #[inline]
    fn default() -> Self {
        Self { untyped: Handle::default(), pool: PoolKey::Name(0) }
    }
}

impl PartialEq for AnyHandle {
    fn eq(&self, other: &Self) -> bool {
        let is_same_pool = || match (self.pool, other.pool) {
            (key, PoolKey::Type(pooled)) | (PoolKey::Type(pooled), key) => key.matches(pooled()),
            (PoolKey::Name(own), PoolKey::Name(other)) => own == other,
        };
        self.untyped == other.untyped && is_same_pool()
    }
}

impl Eq for AnyHandle {}

impl PartialOrd for AnyHandle {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Compares the handles' [bits](Handle::to_bits), and then the hashes of their pools' names, so the
/// order is the same in every run. If two pools have the same name, their types' full names break
/// the tie. A handle that was loaded from a save has no type name, so its ties are not broken.
impl Ord for AnyHandle {
    fn cmp(&self, other: &Self) -> Ordering {
        let (own, others) = (self.pool, other.pool);
        let by_pool = || own.fingerprint().cmp(&others.fingerprint());
        let among_namesakes = || match (own, others) {
            (PoolKey::Type(own), PoolKey::Type(other)) => own().name.cmp(&other().name),
            _ => Ordering::Equal,
        };
        self.untyped.cmp(&other.untyped).then_with(by_pool).then_with(among_namesakes)
    }
}

impl Hash for AnyHandle {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.untyped.hash(state);
    }
}

impl fmt::Debug for AnyHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pool {
            PoolKey::Type(pooled) => write!(f, "AnyHandle<{}>", pooled().name)?,
            PoolKey::Name(_) if self.untyped.dangles() => f.write_str("AnyHandle")?,
            PoolKey::Name(fingerprint) => write!(f, "AnyHandle<#{fingerprint:x}>")?,
        }
        self.untyped.describe(f)
    }
}
