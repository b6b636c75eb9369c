//! Converting a snapshot from an older version of a game so that it uses the current types.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::fmt;

use super::RegistrySnapshot;
use super::part::{AnyPart, Part};
use super::set::{PartSource, SnapshotSet};
use crate::error::RegistryError;
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::PoolType;
use crate::host::creation::Registrable;
use crate::object::poolable::Poolable;
use crate::pool::snapshot::Snapshot;

/// A [`RegistrySnapshot`] of the set `S` that is being converted to another set.
/// [`RegistrySnapshot::migrate`] starts one.
///
/// Each call to `map`, `rename_prefab` or `discard` is one *step*. A step does not return an error.
/// If it has a mistake, [`finish`](Self::finish) fails, and reports the first such mistake.
/// Converted objects keep their handles, timers, order and prefabs.
///
/// ```
/// # use pool_core::{Poolable, Registry, RegistrySnapshot};
/// # #[derive(Poolable, Clone)] struct Coin;
/// mod old {
///     #[derive(pool_core::Poolable, Clone)]
///     pub struct Ship { pub fuel: u32 }
///     #[derive(pool_core::Poolable, Clone)]
///     pub struct Decoy;
/// }
/// #[derive(Poolable, Clone)]
/// struct Ship { fuel: u32, shield: u32 }
///
/// # let mut pools = Registry::new();
/// # pools.insert_object(old::Ship { fuel: 5 });
/// let old: RegistrySnapshot<(old::Ship, old::Decoy, Coin)> = pools.snapshot()?;
/// let new: RegistrySnapshot<(Ship, Coin)> = old
///     .migrate()
///     .map(|ship: old::Ship| Ship { fuel: ship.fuel, shield: 100 })
///     .discard::<old::Decoy>()
///     .finish()?;
/// assert_eq!(new.pool::<Ship>().unwrap().len(), 1);
/// # Ok::<(), pool_core::RegistryError>(())
/// ```
#[must_use = "a migration does nothing until it is finished"]
pub struct Migration<S: SnapshotSet> {
    old: RegistrySnapshot<S>,
    /// The types in `S` whose pools have been mapped or discarded.
    dealt_with: Vec<TypeId>,
    /// The pools that `map` has made.
    mapped: Vec<Box<dyn AnyPart>>,
    /// The children of discarded objects, each with its owner's type.
    ownerless: Vec<(PoolType, AnyHandle)>,
    first_mistake: Option<RegistryError>,
}

impl<S: SnapshotSet> RegistrySnapshot<S> {
    /// Starts to convert the snapshot to another set of types. Use it to open a save from an older
    /// version of the game, after you have loaded that save with the old types.
    pub fn migrate(self) -> Migration<S> {
        let (dealt_with, mapped, ownerless) = Default::default();
        Migration { old: self, dealt_with, mapped, ownerless, first_mistake: None }
    }
}

impl<S: SnapshotSet> Migration<S> {
    /// Converts each object in the pool of `Old`, as [`Snapshot::map`] does. O(objects).
    ///
    /// The two types must have the same pool name, because a saved [`AnyHandle`] finds its pool by
    /// that name. If you have renamed the type, give it `#[pool(name = "OldName")]`.
    pub fn map<Old: Poolable, New: Registrable + Clone>(
        mut self,
        convert: impl FnMut(Old) -> New,
    ) -> Self {
        let (old, new) = (PoolType::of::<Old>(), PoolType::of::<New>());
        let mut part = Part::<New>::unused();
        if old.name.to_string() != part.name {
            let problem = format!(
                "it would become the pool `{}`, and every saved `AnyHandle` to its objects would be \
                 dead; keep the old name by putting `#[pool(name = \"{}\")]` on the new type",
                new.name, old.name,
            );
            self.note(mistake(old, problem));
        }
        part.snapshot = self.take::<Old>().map(|snapshot| snapshot.map(convert));
        self.mapped.push(Box::new(part));
        self
    }

    /// Moves the objects of a prefab in the pool of `T` to another prefab or to none, as
    /// [`Snapshot::rename_prefab`] does. After a `map`, `T` is the new type. O(slots).
    ///
    /// It is a mistake if the saved pool has no prefab named `old`. It does nothing if the type had
    /// no pool when the game was saved.
    pub fn rename_prefab<T: Poolable>(mut self, old: &str, new: Option<&str>) -> Self {
        let snapshot = self.find::<T>().and_then(|part| part.snapshot.as_mut());
        if snapshot.is_some_and(|snapshot| !snapshot.rename_prefab(old, new)) {
            let problem = format!(
                "it has no prefab `{old}` to rename; correct the name, or remove that `rename_prefab`"
            );
            self.note(mistake(PoolType::of::<T>(), problem));
        }
        self
    }

    /// Leaves out the pool of `T`, with all its objects. O(objects).
    ///
    /// It is a mistake if those objects own children in a pool that stays, because nothing would
    /// ever release the children.
    pub fn discard<T: Poolable>(mut self) -> Self {
        if let Some(snapshot) = self.take::<T>() {
            let mut note = |child| self.ownerless.push((PoolType::of::<T>(), child));
            snapshot.iter().for_each(|(_, object)| object.__for_each_child(&mut note));
            snapshot.raw.ledger.orphans.iter().for_each(|orphan| note(orphan.handle));
        }
        self
    }

    /// Makes the new snapshot. It has the pools that were mapped, and each other pool whose type is
    /// in both sets. A type in `New` that gets no pool this way has no live objects after a
    /// restore, unless it is `transient`. O(pools²), and O(pools) for each child of a discarded
    /// object.
    ///
    /// # Errors
    ///
    /// If a step had a mistake, or if a pool would be lost because its type is not in `New` and it
    /// was not discarded. The error names the pool. A `transient` type has nothing to lose, and
    /// needs no step.
    pub fn finish<New: SnapshotSet>(mut self) -> Result<RegistrySnapshot<New>, RegistryError> {
        let mut new = RegistrySnapshot::<New>::default();
        new.check_names()?;
        self.first_mistake.take().map_or(Ok(()), Err)?;
        self.check_nothing_is_lost(&new)?;

        new.spare_tag = self.old.spare_tag;
        New::fill(&mut new.parts, &mut self);
        let is_live = |child: AnyHandle| {
            let pool = new.parts().find(|part| child.pool.matches(part.pooled()()));
            pool.and_then(AnyPart::saved).is_some_and(|it| it.index_of(child.untyped).is_some())
        };
        match self.ownerless.iter().find(|&&(_, child)| is_live(child)) {
            Some(&(owner, _)) => Err(mistake(
                owner,
                "its objects own children in a pool that stays, and discarding it would leak \
                 them; keep the type in the new set, and after the restore release its \
                 objects and `remove` its pool"
                    .into(),
            )),
            None => Ok(new),
        }
    }

    fn check_nothing_is_lost<New: SnapshotSet>(
        &self,
        new: &RegistrySnapshot<New>,
    ) -> Result<(), RegistryError> {
        let is_listed = |pooled: PoolType| new.parts().any(|part| part.key().matches(pooled));
        let mut mapped = self.mapped.iter().map(|part| part.pooled()());
        if let Some(pooled) = mapped.find(|&it| it.is_transient || !is_listed(it)) {
            let pool = pooled.name.to_string();
            return Err(if pooled.is_transient {
                RegistryError::TransientPool { pool }
            } else {
                RegistryError::UnlistedPool { pool }
            });
        }
        let is_lost = |pooled: &PoolType| {
            !pooled.is_transient && !self.dealt_with.contains(&pooled.id) && !is_listed(*pooled)
        };
        let lost = self.old.parts().map(|part| part.pooled()()).find(is_lost);
        let problem = "its type is not in the new set, so its objects would be lost; `map` it to a \
                       type that is, add it to the set, or `discard` it";
        lost.map_or(Ok(()), |pooled| Err(mistake(pooled, problem.into())))
    }

    /// Takes out the snapshot of `T`, so that no later step can use it.
    fn take<T: Poolable>(&mut self) -> Option<Snapshot<T>> {
        let snapshot = self.find::<T>()?.snapshot.take();
        self.mapped.retain(|part| !part.as_any().is::<Part<T>>());
        self.dealt_with.push(TypeId::of::<T>());
        snapshot
    }

    /// Finds the part that holds the snapshot of `T`, for a step that names `T`. If there is no
    /// such part, this records a mistake for `finish` to report.
    fn find<T: Poolable>(&mut self) -> Option<&mut Part<T>> {
        if self.part_mut(TypeId::of::<T>()).is_none() {
            let problem = format!(
                "a step names the type `{}`, which is not in the old set, or has already been mapped \
                 or discarded; after a `map`, name the new type",
                core::any::type_name::<T>(),
            );
            self.note(mistake(PoolType::of::<T>(), problem));
        }
        self.part_mut(TypeId::of::<T>())?.downcast_mut()
    }

    fn note(&mut self, mistake: RegistryError) {
        self.first_mistake.get_or_insert(mistake);
    }
}

impl<S: SnapshotSet> PartSource for Migration<S> {
    fn part_mut(&mut self, pooled: TypeId) -> Option<&mut dyn Any> {
        if let Some(part) = self.mapped.iter_mut().find(|part| part.pooled()().id == pooled) {
            return Some(part.as_any_mut());
        }
        let index = self.old.parts().position(|part| part.pooled()().id == pooled);
        let index = index.filter(|_| !self.dealt_with.contains(&pooled))?;
        Some(S::part_mut(&mut self.old.parts, index).as_any_mut())
    }
}

impl<S: SnapshotSet> fmt::Debug for Migration<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Migration")
            .field("first_mistake", &self.first_mistake)
            .finish_non_exhaustive()
    }
}

fn mistake(pooled: PoolType, problem: String) -> RegistryError {
    RegistryError::Migration { pool: pooled.name.to_string(), problem }
}
