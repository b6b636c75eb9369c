//! The names of types and pools.

use core::cmp::Ordering;
use core::{fmt, iter};

/// Shows a type's name without module paths or lifetimes: `Shell<Vec<u8>>`.
#[derive(Clone, Copy)]
pub(crate) struct ShortName(pub(crate) &'static str);

impl ShortName {
    pub(crate) fn of<T>() -> Self {
        Self(core::any::type_name::<T>())
    }

    fn pieces(self) -> impl Iterator<Item = &'static str> {
        without_lifetimes(self.0).flat_map(without_modules)
    }
}

fn without_modules(name: &str) -> impl Iterator<Item = &str> {
    let paths = name.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ';', '&', ' ']);
    paths.filter_map(|path| path.rsplit("::").next())
}

/// Whether `a` and `b` name the same type. Lifetimes are ignored, since compilers differ on them.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    without_lifetimes(a).flat_map(str::bytes).eq(without_lifetimes(b).flat_map(str::bytes))
}

/// Yields the pieces of a type name with its lifetimes left out, which is how Rust 1.85 spells it.
/// Later compilers write `Cow<'_, str>` and `Loan<'_>`.
pub(crate) fn without_lifetimes(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(name);
    iter::from_fn(move || {
        let Some((before, after)) = rest?.split_once("'_") else { return rest.take() };
        let after = after.trim_start_matches(", '_");
        let unless_alone = (before, after.trim_start_matches([',', ' ']));
        let (before, after) =
            before.strip_suffix('<').zip(after.strip_prefix('>')).unwrap_or(unless_alone);
        rest = Some(after);
        Some(before)
    })
}

impl fmt::Display for ShortName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|piece| f.write_str(piece))
    }
}

/// A pool's name: the one in `#[pool(name = ..)]`, or else its type's short name.
///
/// Names are ordered by their text, and then by the types' full names.
#[derive(Clone, Copy)]
pub(crate) struct PoolName {
    pub(crate) given: Option<&'static str>,
    pub(crate) type_name: &'static str,
}

impl PoolName {
    fn pieces(self) -> impl Iterator<Item = &'static str> {
        let unless_given = if self.given.is_some() { "" } else { self.type_name };
        self.given.into_iter().chain(ShortName(unless_given).pieces())
    }

    pub(super) fn bytes(self) -> impl Iterator<Item = u8> {
        self.pieces().flat_map(str::bytes)
    }

    /// Returns two fingerprints of the name. A fingerprint is the low 48 bits of a 64-bit FNV-1a
    /// hash. Saved games contain it, so the algorithm must not change.
    ///
    /// The first is of the name without lifetimes, and is the one that is saved now. The second is
    /// of the name with lifetimes, as this compiler spells them. It is needed to load a game that
    /// was saved in version 2 of the save format, which hashed the lifetimes too.
    pub(super) fn fingerprints(self) -> [u64; 2] {
        fn hash(bytes: impl Iterator<Item = u8>) -> u64 {
            let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            bytes.fold(0xcbf2_9ce4_8422_2325, step) % (1 << 48)
        }
        let own = hash(self.bytes());
        let has_lifetimes = self.given.is_none() && self.type_name.contains('\'');
        [
            own,
            if has_lifetimes {
                hash(without_modules(self.type_name).flat_map(str::bytes))
            } else {
                own
            },
        ]
    }
}

impl Ord for PoolName {
    fn cmp(&self, other: &Self) -> Ordering {
        // Stripping the module paths from a name is slow, and a name is often compared with itself.
        if (self.given, self.type_name) == (other.given, other.type_name) {
            return Ordering::Equal;
        }
        self.bytes().cmp(other.bytes()).then(self.type_name.cmp(other.type_name))
    }
}

impl PartialOrd for PoolName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for PoolName {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for PoolName {}

impl fmt::Display for PoolName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|piece| f.write_str(piece))
    }
}
