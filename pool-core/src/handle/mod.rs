//! `Handle`, and the `Tag` that ties a handle to its pool.
//!
//! A handle names one *life*, which is one use of an object from its spawn to its release. From the
//! top, its 64 bits are:
//!
//! - 28 bits of *generation*, which counts the lives of the slot;
//! - 12 bits of *tag*, which identifies the pool;
//! - 24 bits of *slot*, which is an index that the pool reuses.
//!
//! Saved games contain these bits, so the layout must not change.

pub(crate) mod any;
pub(crate) mod name;
pub(crate) mod pool_type;
#[cfg(feature = "bevy_reflect")]
mod reflect;
#[cfg(feature = "serde")]
mod saved;

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::num::NonZeroU64;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use self::name::ShortName;
use crate::util::counter::Counter;

const SLOT_BITS: u32 = 24;
const TAG_BITS: u32 = 12;
const ONE_GENERATION: NonZeroU64 = NonZeroU64::new(1 << (SLOT_BITS + TAG_BITS)).unwrap();

/// How many slots a pool can have. Slots are numbered from 0, so no pool has a slot with this
/// number, and the dangling handle uses it.
pub(crate) const MAX_SLOTS: usize = (1 << SLOT_BITS) - 1;

/// Marks the tags that pools have *adopted*. A pool that restores another pool's snapshot takes
/// over that pool's tag, so that the saved handles still resolve.
///
/// `Tag::automatic` skips a marked tag once, and clears the mark. Dropping a pool does not clear
/// its mark, so if `automatic` kept the marks, it could run out of tags.
static ADOPTED: [AtomicBool; Tag::COUNT] = [const { AtomicBool::new(false) }; Tag::COUNT];

/// Tells one pool's handles from another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(crate) struct Tag(u16);

impl Tag {
    const COUNT: usize = 1 << TAG_BITS;
    const FIXED: usize = 1 << u8::BITS;

    pub(crate) const fn fixed(tag: u8) -> Self {
        Self(tag as u16)
    }

    pub(crate) fn automatic() -> Self {
        static POOLS: Counter = Counter::new();
        loop {
            let tag = Self::FIXED + POOLS.next() % (Self::COUNT - Self::FIXED);
            if !ADOPTED[tag].load(Relaxed) {
                return Self(tag as u16);
            }
            ADOPTED[tag].store(false, Relaxed);
        }
    }

    /// Records that this tag has been taken over from a snapshot, so that `Tag::automatic` skips it
    /// the next time that its counter gets there. Another pool may have the tag already, or get it
    /// after the counter has wrapped.
    pub(crate) fn note_adopted(self) {
        ADOPTED[usize::from(self.0)].store(true, Relaxed);
    }

    pub(crate) fn to_bits(self) -> u16 {
        self.0
    }

    pub(crate) fn from_bits(bits: u16) -> Option<Self> {
        Some(Self(bits)).filter(|tag| tag.is_valid())
    }

    pub(crate) fn is_valid(self) -> bool {
        usize::from(self.0) < Self::COUNT
    }
}

/// Names one object in a [`Pool`](crate::Pool) for one *life*: from its spawn to its release.
///
/// A handle is 8 bytes, as is an `Option` of one, and it borrows nothing. Once its object is
/// released it does not resolve again, however often the object is reused, unless you restore an
/// earlier snapshot. The default handle dangles: no pool resolves it.
///
/// A handle also carries its pool's tag, so another pool refuses it. Tags 0 to 255 are reserved for
/// you to assign with the `tag` setting. Other pools take their tags from a process-wide counter,
/// which wraps after 3,840 values. After that, a new pool can get the same tag as an old one, and
/// those two pools cannot tell each other's handles from their own.
///
/// ```
/// # use pool_core::{Handle, HandleError, Pool, Poolable};
/// #[derive(Poolable)]
/// struct Enemy;
///
/// let mut enemies = Pool::<Enemy>::new();
/// let first: Handle<Enemy> = enemies.spawn(|_| {});
/// enemies.release(first);
/// let second = enemies.spawn(|_| {}); // the same object, in a new life
///
/// assert_eq!(enemies.check(first), Err(HandleError::Stale));
/// assert_eq!(Pool::new().check(second), Err(HandleError::Foreign));
/// ```
pub struct Handle<T> {
    bits: NonZeroU64,
    // A handle holds no `T`, so this marker keeps it `Send` and `Sync` whatever `T` is.
    pooled: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    /// The handle that no pool resolves. It is also the default one.
    #[doc(alias = "null")]
    #[inline]
    #[must_use]
    pub const fn dangling() -> Self {
        Self::new(NonZeroU64::MAX)
    }

    /// The handle as a number, for a script, a physics engine's user data or a packet.
    #[doc(alias = "as_ffi")]
    #[inline]
    #[must_use]
    pub const fn to_bits(self) -> u64 {
        self.bits.get()
    }

    /// The reverse of [`to_bits`](Self::to_bits). Returns `None` if no handle could have these
    /// bits.
    #[doc(alias = "from_ffi")]
    #[inline]
    #[must_use]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        match NonZeroU64::new(bits) {
            Some(bits) if bits.get() >= ONE_GENERATION.get() => Some(Self::new(bits)),
            _ => None,
        }
    }

    /// The handle's slot, which you can use to index a table of your own. No two live objects of a
    /// pool share a slot. Slots count up from 0 and are reused. The dangling handle's slot is
    /// 2²⁴ − 1.
    #[inline]
    #[must_use]
    pub const fn slot(self) -> u32 {
        self.index() as u32
    }

    /// The number that tells the lives of one slot apart. It goes up by one with each life. It
    /// starts at 1, or higher in a slot that was added after `Pool::shrink_slots`.
    #[inline]
    #[must_use]
    pub const fn generation(self) -> u32 {
        (self.to_bits() / ONE_GENERATION.get()) as u32
    }

    /// The placeholder for a child's handle in a prefab's template. It dangles, but it differs from
    /// the default handle, so a spawn can tell which fields are waiting for a child.
    #[cfg(feature = "serde")]
    pub(crate) const CHILD_TO_COME: Self = Self::new(NonZeroU64::new(u64::MAX >> 1).unwrap());

    const fn new(bits: NonZeroU64) -> Self {
        Self { bits, pooled: PhantomData }
    }

    /// The same bits, as a handle of another type.
    #[inline]
    pub(crate) fn cast<U>(self) -> Handle<U> {
        Handle::new(self.bits)
    }

    fn first_life(slot: usize, tag: Tag) -> Self {
        Self::new(ONE_GENERATION | (u64::from(tag.0) << SLOT_BITS) | slot as u64)
    }

    /// Builds a handle. Returns `None` if the slot, the generation or the tag is out of range.
    pub(crate) fn from_parts(slot: usize, generation: u32, tag: Tag) -> Option<Self> {
        let first = (slot < MAX_SLOTS && tag.is_valid()).then(|| Self::first_life(slot, tag))?;
        let later = ONE_GENERATION.get().checked_mul(u64::from(generation).checked_sub(1)?)?;
        first.bits.checked_add(later).map(Self::new)
    }

    /// The next handle of the same slot, unless its generations have run out.
    #[inline]
    pub(crate) fn next_life(self) -> Option<Self> {
        self.bits.checked_add(ONE_GENERATION.get()).map(Self::new)
    }

    /// Disguises this handle, so that a free slot can store the next handle that it will give out.
    /// In the in-place layout, a handle counts as live if it equals the value stored in its slot,
    /// so a free slot must not store a real handle of its own.
    ///
    /// The *parked* form is the handle's bits minus one. That changes the slot index, so no handle
    /// of this slot equals it. `unparked` adds the one back.
    #[inline]
    pub(crate) fn parked(self) -> Self {
        Self::new(NonZeroU64::new(self.to_bits() - 1).unwrap_or(NonZeroU64::MIN))
    }

    /// The [next handle](Self::next_life) of this slot, in its [parked](Self::parked) form. The
    /// result must not be used if the slot's generations have run out.
    #[inline]
    pub(crate) fn parked_next_life(self) -> Self {
        Self::new(self.bits.saturating_add(ONE_GENERATION.get() - 1))
    }

    #[inline]
    pub(crate) fn unparked(self) -> Self {
        Self::new(self.bits.saturating_add(1))
    }

    /// The slot, as an index.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.to_bits() as usize & MAX_SLOTS
    }

    #[inline]
    pub(crate) fn tag(self) -> Tag {
        Tag(((self.to_bits() >> SLOT_BITS) % Tag::COUNT as u64) as u16)
    }

    #[inline]
    pub(crate) fn dangles(self) -> bool {
        self.index() == MAX_SLOTS
    }
}

impl<T> Default for Handle<T> {
    #[inline]
    fn default() -> Self {
        Self::dangling()
    }
}

// The traits below are implemented by hand, because a derive would require them of `T` too.

impl<T> Clone for Handle<T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Handle<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.bits.cmp(&other.bits)
    }
}

impl<T> Hash for Handle<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cast().typed_as(ShortName::of::<T>()).fmt(f)
    }
}

impl Handle<()> {
    /// Returns a value whose `Debug` output is that of a handle of the `pooled` type.
    pub(crate) fn typed_as(self, pooled: ShortName) -> impl fmt::Debug {
        struct Typed(Handle<()>, ShortName);

        impl fmt::Debug for Typed {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "Handle<{}>", self.1)?;
                self.0.describe(f)
            }
        }

        Typed(self, pooled)
    }

    /// Writes what follows the type in `Debug` output.
    fn describe(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.dangles() {
            return f.write_str("(dangling)");
        }
        write!(f, "(slot {}, generation {}, tag {})", self.slot(), self.generation(), self.tag().0)
    }
}
