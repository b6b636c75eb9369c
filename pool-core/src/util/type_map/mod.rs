//! Maps keyed by type.
//!
//! A `TypeId` is a hash already, and known at compile time. So once a look-up is inlined, its
//! bucket is a constant, for generic and hand-written types as well as derived ones.

mod ordered;
#[cfg(feature = "std")]
mod shared;

use core::hash::{Hash, Hasher};

pub(crate) use self::ordered::OrderedTypeMap;
#[cfg(feature = "std")]
pub(crate) use self::shared::SharedTypeMap;

#[inline(always)]
fn hash_of(id: impl Hash) -> usize {
    struct Fold(u64);

    impl Hasher for Fold {
        #[inline(always)]
        fn write_u64(&mut self, bits: u64) {
            self.0 ^= bits;
        }

        // Unused by today's `TypeId`, which writes one `u64` but does not promise to.
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
        }

        #[inline(always)]
        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut hasher = Fold(0);
    id.hash(&mut hasher);
    hasher.finish() as usize
}
