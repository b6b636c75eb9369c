//! Looking into a snapshot, and changing it to fit a later version of a game.

use alloc::string::String;

use super::{RawSnapshot, Snapshot};
use crate::Handle;
use crate::handle::PoolKey;
use crate::prefab::Source;

impl<T> Snapshot<T> {
    /// The object, if it was live. O(1).
    #[inline]
    #[must_use]
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        self.objects.get(self.raw.place_of(handle.cast())?)
    }

    /// The live objects with their handles, in the order that the pool had them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Handle<T>, &T)> {
        let mut handles = self.raw.live_handles();
        let objects = self.objects[..self.len()].iter();
        objects.map(move |object| (handles.next().expect("each has a handle").cast(), object))
    }

    /// How many objects were live.
    #[must_use]
    pub fn len(&self) -> usize {
        self.raw.ledger.slots.live()
    }

    /// Whether no object was live.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Converts each live and waiting object to another type. O(objects).
    ///
    /// Handles keep their [bits](Handle::to_bits), and timers, order and prefabs stay. So declare a
    /// handle in an old type as one of the new type, and it needs no converting. An
    /// [`AnyHandle`](crate::AnyHandle) knows its pool by name, so keep that with `#[pool(name = ..)]`.
    ///
    /// ```
    /// # use pool_core::{Handle, Pool, Poolable};
    /// #[derive(Poolable, Clone)]
    /// struct OldShip { fuel: u8 }
    /// #[derive(Poolable, Clone)]
    /// struct Ship { fuel: u32, shield: u32 }
    ///
    /// let (mut old, mut ships) = (Pool::new(), Pool::new());
    /// let bits = old.insert(OldShip { fuel: 9 }).to_bits();
    /// ships.restore(&old.snapshot().map(|ship| Ship { fuel: ship.fuel.into(), shield: 100 }))?;
    /// assert_eq!(ships[Handle::from_bits(bits).unwrap()].fuel, 9);
    /// # Ok::<(), pool_core::RestoreError>(())
    /// ```
    #[must_use]
    pub fn map<New>(mut self, convert: impl FnMut(T) -> New) -> Snapshot<New> {
        self.objects.truncate(self.raw.places());
        self.raw.know_orphans_by_name();
        Snapshot { raw: self.raw, objects: self.objects.into_iter().map(convert).collect() }
    }

    /// Gives the objects of the prefab named `old` to the one named `new`, which may have some
    /// already, or with `None` makes them plain. Returns whether there was such a prefab. O(slots).
    pub fn rename_prefab(&mut self, old: &str, new: Option<&str>) -> bool {
        self.raw.rename_prefab(old, new)
    }
}

impl RawSnapshot {
    /// As a save does, since their types may be about to change too.
    fn know_orphans_by_name(&mut self) {
        for orphan in self.ledger.orphans.iter_mut() {
            orphan.handle.pool = PoolKey::Name(orphan.handle.pool.fingerprint());
        }
    }

    fn rename_prefab(&mut self, old: &str, new: Option<&str>) -> bool {
        let find = |name| self.prefab_names.iter().position(|it| it.as_deref() == Some(name));
        let Some(index) = find(old) else { return false };
        let (mut names, heir) = (self.prefab_names.clone(), new.and_then(find));
        if new.is_some() && heir.is_none_or(|heir| heir == index) {
            names[index] = new.map(String::from);
        } else {
            names.remove(index);
            self.ledger.renumber_prefabs(names.len(), |source| {
                let prefab =
                    source.prefab().and_then(|it| if it == index { heir } else { Some(it) });
                prefab.map_or(Source::Plain, |it| Source::Prefab(it - usize::from(it > index)))
            });
        }
        self.revision = None;
        self.set_prefab_names(names);
        true
    }
}
