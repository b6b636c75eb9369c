//! Pools that an engine stores itself.

use pool_core::host::{Host, PoolMut, PoolRef};
use pool_core::{AnyHandle, Pool, PoolConfig, Poolable, RegistryConfig};

use crate::support::{Item, secs};

#[derive(Poolable)]
#[pool(lifetime = 1, name = "crate")]
struct Crate(#[pool(owns)] Vec<AnyHandle>);

#[derive(Default)]
struct Engine {
    items: Option<Pool<Item>>,
    crates: Pool<Crate>,
    complaints: Vec<String>,
}

impl Host for Engine {
    fn pool_count(&self) -> usize {
        2
    }

    fn pool_at(&self, index: usize) -> Option<PoolRef<'_>> {
        if index == 0 {
            self.items.as_ref().map(PoolRef::new)
        } else {
            Some(PoolRef::new(&self.crates))
        }
    }

    fn pool_at_mut(&mut self, index: usize) -> Option<PoolMut<'_>> {
        if index == 0 {
            self.items.as_mut().map(PoolMut::new)
        } else {
            Some(PoolMut::new(&mut self.crates))
        }
    }

    fn on_missing_pool(&mut self, owner: &str, child: &str) {
        self.complaints.push(format!("{owner} owns {child}"));
    }
}

impl Engine {
    /// Returns the outer of two crates, which holds the inner, which holds 40 items.
    fn pack(&mut self) -> AnyHandle {
        let items = self.items.get_or_insert_default();
        let inner = self
            .crates
            .spawn(|it| it.0.extend([(); 40].map(|()| AnyHandle::from(items.spawn(|_| {})))));
        self.crates.cancel_timer(inner);
        self.crates.spawn(|it| it.0.push(inner.into())).into()
    }

    fn counts(&self) -> Vec<(usize, usize)> {
        self.report().rows().iter().map(|row| (row.stats.live, row.stats.idle)).collect()
    }
}

#[test]
fn a_host_has_the_calls_of_a_registry() {
    let mut engine = Engine::default();
    let outer = engine.pack();
    assert!(engine.contains_any(outer));
    assert_eq!((engine.tick(secs(1)), engine.contains_any(outer)), (42, false));

    let outer = engine.pack();
    assert!(engine.release_any(outer) && !engine.release_any(outer));
    let outer = engine.pack();
    engine.crates.release(outer.downcast().unwrap());
    assert_eq!(engine.settle(), 41);
    engine.pack();
    engine.release_all();
    assert_eq!(engine.counts(), [(0, 40), (0, 2)]);

    engine.configure(&RegistryConfig::new().pool("crate", PoolConfig::new().prewarm(10))).unwrap();
    assert_eq!((engine.prewarm_some(3).done, engine.counts()), (5, vec![(0, 40), (0, 5)]));
    engine.trim();
    assert_eq!(engine.counts(), [(0, 0), (0, 5)]);
    engine.items.as_mut().unwrap().prewarm_to(9);
    engine.trim_unused();
    assert_eq!((engine.counts(), engine.complaints.len()), (vec![(0, 0), (0, 5)], 0));
    assert_eq!(
        format!("{:?}", (engine.pool_at(0).unwrap(), PoolMut::new(&mut Pool::<Crate>::new()))),
        "(PoolRef<Item>, PoolMut<crate>)"
    );
}

#[test]
fn it_is_told_of_children_whose_pool_it_lacks() {
    let mut engine = Engine::default();
    engine.pack();
    engine.items = None;
    assert_eq!(engine.tick(secs(1)), 2);
    assert_eq!(engine.complaints[0], "crate owns Item");
}
