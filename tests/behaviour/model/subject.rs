//! A pooled type that logs every call into user code, and can panic in any of them.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use pool_core::{Fresh, FromTemplate, Handle, Pool, Poolable, Reset};
use pool_sync::SyncSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A place where a pool runs user code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Site {
    Factory,
    Clone,
    CloneFrom,
    Init,
    TypeOnSpawn,
    PoolOnSpawn,
    Visit,
    TypeOnRelease,
    PoolOnRelease,
    Reset,
    Drop,
    SortKey,
    /// It is not logged: how many fillers a pool builds is its own business.
    Filler,
}

pub(super) const SITES: [Site; 12] = {
    use Site::*;
    [
        Factory,
        Clone,
        CloneFrom,
        Init,
        TypeOnSpawn,
        PoolOnSpawn,
        Visit,
        TypeOnRelease,
        PoolOnRelease,
        Reset,
        Drop,
        SortKey,
    ]
};

pub(super) struct Blown;

/// The calls of one operation, and the one among them that is to panic.
#[derive(Clone, Default)]
pub(super) struct Calls {
    pub(super) log: Vec<Site>,
    /// The site, and which call of it, from 1.
    pub(super) fuse: Option<(Site, usize)>,
}

impl Calls {
    pub(super) fn call(&mut self, site: Site) -> Result<(), Blown> {
        if site == Site::Filler {
            return if self.fuse.take_if(|(it, _)| *it == site).is_some() {
                Err(Blown)
            } else {
                Ok(())
            };
        }
        self.log.push(site);
        // The count stops just past the fuse, since nested loops can make the log very long.
        let calls = self.log.iter().filter(|&&logged| logged == site);
        match self.fuse {
            Some((at, nth)) if at == site && calls.take(nth + 1).count() == nth => Err(Blown),
            _ => Ok(()),
        }
    }
}

#[derive(Default)]
pub(super) struct Probe {
    pub(super) calls: Calls,
    pub(super) created: u64,
    pub(super) dropped: u64,
}

thread_local! {
    pub(super) static PROBE: RefCell<Probe> = RefCell::default();
}

pub(super) const BLOWN: &str = "the fuse blew";

pub(super) fn call(site: Site) {
    if PROBE.with_borrow_mut(|probe| probe.calls.call(site)).is_err() {
        std::panic::panic_any(BLOWN);
    }
}

/// Runs `work` unseen: for objects that are not the pool's, such as templates.
pub(super) fn unobserved<R>(work: impl FnOnce() -> R) -> R {
    let probe = PROBE.take();
    let outcome = work();
    PROBE.set(probe);
    outcome
}

/// The same type, in each layout.
pub(super) trait Subject: FromTemplate + Fresh + SyncSet + DerefMut<Target = Value> {
    const IS_IN_PLACE: bool;

    fn new(prefab: Option<usize>, value: u32) -> Self;
    fn own(&self) -> Handle<Self>;
    /// The prefab that this object was cloned from.
    fn prefab(&self) -> Option<usize>;
    /// Only a packed pool has a sort, so generic code cannot call it.
    fn sort(pool: &mut Pool<Self>, key: &dyn Fn(&Self) -> u32);
}

macro_rules! subject {
    ($name:ident, fresh = $fresh:expr, sort = $sort:expr, is_in_place = $is_in_place:literal $(, $layout:ident)?) => {
        #[derive(Poolable)]
        #[pool(prefab, on_spawn = |_| call(Site::TypeOnSpawn), on_release = |_| call(Site::TypeOnRelease))]
        $(#[pool($layout)])?
        pub(super) struct $name {
            #[pool(handle)]
            own: Handle<Self>,
            #[reset(keep = $fresh)]
            body: Body,
            value: Value,
        }

        impl Subject for $name {
            const IS_IN_PLACE: bool = $is_in_place;

            fn new(prefab: Option<usize>, value: u32) -> Self {
                let body = Body::built_at(Site::Factory, prefab);
                Self { own: Handle::default(), body, value: Value(value) }
            }

            fn own(&self) -> Handle<Self> {
                self.own
            }

            fn prefab(&self) -> Option<usize> {
                assert!(!self.body.is_filler);
                self.body.prefab
            }

            fn sort(pool: &mut Pool<Self>, key: &dyn Fn(&Self) -> u32) {
                $sort(pool, key);
            }
        }

        impl Clone for $name {
            fn clone(&self) -> Self {
                let body = Body::built_at(Site::Clone, self.body.prefab);
                Self { own: self.own, body, value: self.value.clone() }
            }

            fn clone_from(&mut self, source: &Self) {
                (self.own, self.body.prefab) = (source.own, source.body.prefab);
                self.value.clone_from(&source.value);
            }
        }

        impl Serialize for $name {
            fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
                self.value.0.serialize(serializer)
            }
        }

        /// A client only copies from what it deserializes. So, like a filler, that is not counted.
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let body = Body { prefab: None, is_filler: true };
                Ok(Self { own: Handle::default(), body, value: Value(u32::deserialize(deserializer)?) })
            }
        }

        impl Deref for $name {
            type Target = Value;

            fn deref(&self) -> &Value {
                &self.value
            }
        }

        impl DerefMut for $name {
            fn deref_mut(&mut self) -> &mut Value {
                &mut self.value
            }
        }
    };
}

subject!(
    Packed,
    fresh = Body::built_at(Site::Factory, None),
    sort = Pool::sort_by_key,
    is_in_place = false
);
// Its pools never build from `Fresh`, so that whatever does is a filler.
subject!(
    InPlace,
    fresh = Body::built_at(Site::Filler, None),
    sort = |_, _| panic!("no script sorts in place"),
    is_in_place = true,
    in_place
);

struct Body {
    prefab: Option<usize>,
    is_filler: bool,
}

impl Body {
    fn built_at(site: Site, prefab: Option<usize>) -> Self {
        call(site);
        let is_filler = site == Site::Filler;
        PROBE.with_borrow_mut(|probe| probe.created += u64::from(!is_filler));
        Self { prefab, is_filler }
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        if !self.is_filler {
            PROBE.with_borrow_mut(|probe| probe.dropped += 1);
            call(Site::Drop);
        }
    }
}

/// It panics halfway, holding [`HALF_DONE`], which must never be seen again.
pub(super) struct Value(pub(super) u32);

pub(super) const HALF_DONE: u32 = 1_000_000;

impl Value {
    pub(super) fn set_at(&mut self, site: Site, value: u32) {
        self.0 = HALF_DONE;
        call(site);
        self.0 = value;
    }
}

impl Fresh for Value {
    fn fresh() -> Self {
        Self(0)
    }
}

impl Reset for Value {
    fn reset(&mut self) {
        self.set_at(Site::Reset, 0);
    }
}

impl Clone for Value {
    fn clone(&self) -> Self {
        Self(self.0)
    }

    fn clone_from(&mut self, source: &Self) {
        self.set_at(Site::CloneFrom, source.0);
    }
}
