//! A pool whose type is forgotten. This code is compiled once, and not for each pooled type.

mod enter;
mod fast_path;
mod fillers;
mod growth;
mod idle;
mod leave;
mod loading;
mod matching;
mod overwrite_in_place;
mod overwrite_packed;
mod prefab_map;
mod prefabs;
mod restore;
mod settings;
mod trace;

pub(super) use self::enter::{Eviction, Vacancy};
use self::fast_path::FastPath;
pub(super) use self::fast_path::Work;
pub(super) use self::leave::not_watched;
pub(crate) use self::loading::Loading;
use self::loading::Plan;
use self::matching::Matching;
use self::prefabs::Outdated;
pub(crate) use self::restore::{Copying, Mismatch};
pub(super) use self::restore::{Restoring, restore};
pub use self::trace::Origin;
pub(crate) use self::trace::Site;
use self::trace::Trace;
use super::Stats;
use super::objects::{AnyObjects, Objects};
use super::recipe::RecipeFacts;
use super::stats::Counts;
use crate::handle::{PoolKey, PoolType, ShortName, Tag};
use crate::ledger::Ledger;
use crate::prefab::{Catalogue, Source};
use crate::settings::Settings;
use crate::stock::Stock;
use crate::{AnyHandle, Handle, Poolable};

/// The inside of a [`Pool`](super::Pool). A reference to it coerces to one with the default `O`.
pub(crate) struct RawPool<O: ?Sized = dyn AnyObjects> {
    pub(crate) ledger: Ledger,
    pub(super) stock: Stock,
    pub(crate) catalogue: Catalogue,
    outdated: Outdated,
    pub(crate) settings: Settings,
    /// The settings that it was built with.
    pub(crate) built_with: Settings,
    pub(crate) counts: Counts,
    pub(super) fast_path: FastPath,
    matching: Matching,
    plan: Option<Plan>,
    trace: Trace,
    recipe: RecipeFacts,
    pub(crate) pooled: fn() -> PoolType,
    pub(super) objects: O,
}

/// The objects of a pool, with or without their type. A step that is generic over it is compiled once
/// with virtual calls, and again with none for each type that has prefabs or children.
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
            stock: Stock::new(is_in_place),
            catalogue: Catalogue::new(),
            outdated: Outdated::default(),
            settings: *settings,
            built_with: *settings,
            counts: Counts::default(),
            fast_path: FastPath::CLOSED,
            matching: Matching::default(),
            plan: None,
            trace: None,
            recipe,
            pooled,
            objects: (),
        }
    }

    /// The result must be [started](RawPool::start).
    pub(super) fn with<O>(self, objects: O) -> RawPool<O> {
        RawPool {
            ledger: self.ledger,
            stock: self.stock,
            catalogue: self.catalogue,
            outdated: self.outdated,
            settings: self.settings,
            built_with: self.built_with,
            counts: self.counts,
            fast_path: self.fast_path,
            matching: self.matching,
            plan: self.plan,
            trace: self.trace,
            recipe: self.recipe,
            pooled: self.pooled,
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
        PoolKey::Type(self.pooled)
    }

    #[inline]
    pub(crate) fn pooled(&self) -> PoolType {
        (self.pooled)()
    }

    fn type_name(&self) -> ShortName {
        ShortName(self.pooled().name.type_name)
    }

    #[inline]
    fn can_build(&self, source: Source) -> bool {
        source != Source::Plain || self.recipe.has_factory
    }

    /// In the order of a walk.
    pub(crate) fn live_handles(&self) -> impl Iterator<Item = Handle<()>> {
        self.ledger.slots.live_handles(&self.objects)
    }

    /// Visits the children of the live object at `position`.
    pub(crate) fn for_each_child(&self, position: usize, visit: &mut dyn FnMut(AnyHandle)) {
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
