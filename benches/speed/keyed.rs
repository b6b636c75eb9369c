//! Finding a pool by type, against finding it by name.

use std::any::Any;
use std::collections::HashMap;
use std::hint::black_box;
use std::sync::Mutex;

use pool_benches::objects::{Object, Plain};
use pool_core::{Fresh, Handle, Pool, Poolable, Registry};

use crate::race::{Contestant, race};
use crate::table::{Against, NO_TARGET, Tables};

type ByName = HashMap<String, Box<dyn Any + Send>>;

trait Named: Poolable + Fresh + Send + Sync {
    const NAME: &str;
    fn fill(&mut self, id: u32);
}

macro_rules! named {
    ($($name:ident),*) => {
        $(
            #[derive(Poolable)]
            struct $name(Plain);

            impl Named for $name {
                const NAME: &str = stringify!($name);

                #[inline]
                fn fill(&mut self, id: u32) {
                    self.0.fill(id, 0);
                }
            }
        )*

        fn by_name() -> ByName {
            let boxed: [(&str, Box<dyn Any + Send>); _] = [$(($name::NAME, Box::new(Pool::<$name>::new()))),*];
            boxed.into_iter().map(|(name, pool)| (name.to_owned(), pool)).collect()
        }

        /// Spawns a batch of each type in turn, and releases it.
        fn cycle(pools: &mut impl Pools) -> u64 {
            0 $(+ batch::<$name>(pools))*
        }

        const TYPES: usize = [$($name::NAME),*].len();
    };
}

named!(Bullet, Missile, Enemy, Spark);

trait Pools {
    fn spawn<T: Named>(&mut self, id: u32) -> Handle<T>;
    fn release<T: Named>(&mut self, handle: Handle<T>) -> bool;
}

impl Pools for Registry {
    #[inline]
    fn spawn<T: Named>(&mut self, id: u32) -> Handle<T> {
        Registry::spawn::<T>(self, |object| object.fill(id))
    }

    #[inline]
    fn release<T: Named>(&mut self, handle: Handle<T>) -> bool {
        Registry::release(self, handle)
    }
}

/// Implements [`Pools`] from an expression for the pool of `T`.
macro_rules! pools {
    ($type:ty, |$this:pat_param| $pool:expr) => {
        impl Pools for $type {
            #[inline]
            fn spawn<T: Named>(&mut self, id: u32) -> Handle<T> {
                let $this = self;
                $pool.spawn(|object| object.fill(id))
            }

            #[inline]
            fn release<T: Named>(&mut self, handle: Handle<T>) -> bool {
                let $this = self;
                $pool.release(handle)
            }
        }
    };
}

struct Singleton;

pools!(ByName, |map| find::<T>(map));
pools!(&Mutex<ByName>, |map| find::<T>(&mut map.lock().unwrap()));
pools!(Singleton, |_| T::pool());

#[inline]
fn find<T: Named>(map: &mut ByName) -> &mut Pool<T> {
    map.get_mut(T::NAME).unwrap().downcast_mut().unwrap()
}

const BATCH: usize = 64;

/// `black_box` makes every call find its pool again, as calls from all over a game must.
#[inline(never)]
fn batch<T: Named>(pools: &mut impl Pools) -> u64 {
    let handles: [Handle<T>; BATCH] =
        std::array::from_fn(|id| black_box(&mut *pools).spawn(id as u32));
    handles.into_iter().map(|handle| u64::from(black_box(&mut *pools).release(handle))).sum()
}

fn contestant<'a>(name: &'static str, mut pools: impl Pools + 'a) -> Contestant<'a, usize> {
    (name, Box::new(move |&cycles| (0..cycles).map(|_| cycle(&mut pools)).sum()))
}

pub(crate) fn registries(tables: &mut Tables, _: &[usize]) {
    const CYCLES: usize = 100;
    let locked = Mutex::new(by_name());
    let timed = |ours, theirs| race(CYCLES * TYPES * BATCH, || CYCLES, vec![ours, theirs]);
    tables.section("One spawn and one release, each finding its pool");

    let times =
        timed(contestant("pool-core", Registry::new()), contestant("HashMap by name", by_name()));
    tables.row("Registry", None, &times, &[(Against::Fastest, NO_TARGET)]);

    let times =
        timed(contestant("pool-core", Singleton), contestant("that map in a Mutex", &locked));
    tables.row("Singleton", None, &times, &[(Against::Fastest, NO_TARGET)]);
}
