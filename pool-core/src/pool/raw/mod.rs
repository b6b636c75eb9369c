//! `RawPool`: a pool with its object type erased. This code is compiled once, instead of once for
//! each pooled type.
//!
//! The files of this module share these terms:
//!
//! - A *life* is the time from one spawn of an object to its release.
//! - A *slot* is the index in a handle. When a life ends, a later life can reuse its slot.
//! - A *waiting* object has been released from a `watched` pool, and has yet to be drained.
//! - A *cell* is an element of the pool's `Vec` of objects. A live object's *position* is the index
//!   of its cell.
//! - The *ledger* records which handles are live, and all else that is known about each life.
//! - The *stock* records which cells hold idle or waiting objects. A *shelf* is a list of such
//!   cells: one for the waiting objects, and one for each prefab's idle objects. An `in_place` pool
//!   also has one for its plain idle objects and one for its fillers. The shelves are *closed*, and
//!   cost nothing, until the pool needs them and *opens* them.
//! - An object's *source* is the prefab that it comes from. A *plain* object comes from none.
//! - An object's *provenance* is its source, and which version of that source's template built it.
//!   The object is *outdated* if that version is no longer current, and is then never reused.
//! - A *column* is a table in the ledger with one entry for each slot, such as the timers.
//! - A *filler* is a placeholder object in a gap of an `in_place` pool. See `fillers.rs`.
//! - A *lent* object has been moved out of the `Vec` for a drain or for `try_spawn_with`. The
//!   caller is expected to bring it back.
//! - A *host* is a set of pools, such as a registry or a struct that derives `Host`.
//! - An *orphan* is a child whose owner has been released, and which has yet to be released itself.

mod capacity;
pub(crate) mod fast_path;
mod fillers;
mod idle;
pub(crate) mod loading;
pub(crate) mod objects;
pub(crate) mod overwrite;
mod prefabs;
pub(crate) mod recipe;
pub(crate) mod release;
pub(crate) mod restore;
mod scratch;
mod settings;
pub(crate) mod spawn;
pub(crate) mod trace;

use self::fast_path::FastPath;
use self::objects::{AnyObjects, Objects};
use self::recipe::RecipeFacts;
use self::scratch::Scratch;
use self::trace::Trace;
use super::ledger::Ledger;
use super::prefab::catalogue::Catalogue;
use super::prefab::source::Source;
use super::stats::{Counts, Stats};
use super::stock::Stock;
use crate::handle::name::ShortName;
use crate::handle::pool_type::{PoolKey, PoolType, SortKey};
use crate::handle::{Handle, Tag};
use crate::object::poolable::Poolable;
use crate::object::visit::Visit;
use crate::settings::Settings;

/// The inside of a [`Pool`](super::Pool). A reference to a `RawPool<Objects<T>>` coerces to a
/// reference to `RawPool`, which erases the type.
pub(crate) struct RawPool<O: ?Sized = dyn AnyObjects> {
    pub(crate) ledger: Ledger,
    pub(super) stock: Stock,
    pub(crate) catalogue: Catalogue,
    pub(crate) settings: Settings,
    /// The settings that the pool was built with, before any later configuration.
    pub(crate) built_with: Settings,
    pub(crate) counts: Counts,
    pub(super) fast_path: FastPath,
    pub(crate) scratch: Scratch,
    trace: Trace,
    recipe: RecipeFacts,
    sort_key: SortKey,
    pub(super) objects: O,
}

/// Lets one method serve both a typed pool, `RawPool<Objects<T>>`, and an erased one. The method
/// calls `erase` when it needs code that exists only for the erased pool.
///
/// A method that is generic over this trait is compiled once for the erased pool, with virtual
/// calls. It is compiled again, without virtual calls, for each type that has prefabs or children.
/// With virtual calls, spawning and releasing an owner and its two children takes a tenth longer.
pub(crate) trait Erase: AnyObjects {
    fn erase(pool: &mut RawPool<Self>) -> &mut RawPool;
}

impl Erase for dyn AnyObjects {
    #[inline(always)]
    fn erase(pool: &mut RawPool) -> &mut RawPool {
        pool
    }
}

impl<T: Poolable> Erase for Objects<T> {
    #[inline(always)]
    fn erase(pool: &mut RawPool<Self>) -> &mut RawPool {
        pool
    }
}

impl RawPool<()> {
    pub(super) fn new(settings: &Settings, recipe: RecipeFacts, pooled: fn() -> PoolType) -> Self {
        let (tag, is_in_place) =
            (settings.tag.map_or_else(Tag::automatic, Tag::fixed), pooled().is_in_place);
        Self {
            ledger: Ledger::new(tag, is_in_place),
            stock: Stock::new(is_in_place, pooled().are_idle_alike),
            catalogue: Catalogue::new(),
            settings: *settings,
            built_with: *settings,
            counts: Counts::default(),
            fast_path: FastPath::CLOSED,
            scratch: Scratch::default(),
            trace: Trace::default(),
            recipe,
            sort_key: SortKey::new(pooled),
            objects: (),
        }
    }

    /// Gives the pool its objects. The caller must then [start](RawPool::start) the result.
    pub(super) fn with<O>(self, objects: O) -> RawPool<O> {
        RawPool {
            ledger: self.ledger,
            stock: self.stock,
            catalogue: self.catalogue,
            settings: self.settings,
            built_with: self.built_with,
            counts: self.counts,
            fast_path: self.fast_path,
            scratch: self.scratch,
            trace: self.trace,
            recipe: self.recipe,
            sort_key: self.sort_key,
            objects,
        }
    }
}

impl RawPool {
    pub(super) fn start(&mut self) {
        self.apply_settings();
        self.prewarm_unless_lazy(Source::Plain);
    }

    #[inline]
    pub(crate) fn key(&self) -> PoolKey {
        self.sort_key.pool()
    }

    #[inline]
    pub(crate) fn sort_key(&self) -> SortKey {
        self.sort_key
    }

    #[inline]
    pub(crate) fn pooled(&self) -> PoolType {
        (self.sort_key.pooled)()
    }

    fn type_name(&self) -> ShortName {
        ShortName(self.pooled().name.type_name)
    }

    #[inline]
    fn can_build(&self, source: Source) -> bool {
        source != Source::Plain || self.recipe.has_factory
    }

    /// The live handles, in iteration order.
    pub(crate) fn live_handles(&self) -> impl Iterator<Item = Handle<()>> {
        self.ledger.slots.live_handles(&self.objects)
    }

    /// Visits the children of the live object at `position`.
    pub(crate) fn for_each_child(&self, position: usize, visit: Visit<'_>) {
        self.objects.for_each_child(position, visit);
    }

    pub(crate) fn stats(&self) -> Stats {
        self.counts.stats(&self.ledger, &self.stock)
    }
}

impl<O: ?Sized> RawPool<O> {
    #[inline]
    fn live(&self) -> usize {
        self.ledger.slots.live()
    }

    #[inline]
    fn is_in_place(&self) -> bool {
        self.ledger.slots.is_in_place()
    }
}
