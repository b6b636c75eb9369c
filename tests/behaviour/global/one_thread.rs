//! The singleton on one thread. Each test isolates itself, or has types of its own.

use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use pool_core::{Pool, Poolable, Progress, global};

use crate::host::registry::{Music, Numbered, Shell, Texture, for_64_types, names};
use crate::support::{Item, assert_panics, assert_says, catch, secs, without_hanging};

#[test]
fn calls_over_all_pools_mirror_the_registry() {
    let _pools = global::isolate();
    global::register::<Shell>();
    let music = Music::with_pool(|pool| pool.spawn(|_| {}));
    assert_eq!(Shell::pool().stats().created, 0);
    assert_eq!(global::prewarm_some(1), Progress { done: 3, total: 6 });
    global::prewarm();
    assert_eq!(Shell::pool().stats().idle, 4);

    (0..5).for_each(|_| _ = Shell::pool().spawn(|_| {}));
    let item = Item::pool().spawn(|_| {});
    Item::pool().release_after(item, secs(1));
    assert_eq!((global::tick_except::<(Shell,)>(secs(1)), global::tick(secs(1))), (1, 5));
    Item::pool().spawn(|_| {});
    global::release_all();
    global::trim();
    assert!(Music::pool().contains(music));
    assert_eq!((Shell::pool().stats().idle, Item::pool().stats().dropped), (4, 1));
    assert_says(format!("{:?}", Item::pool()), &["Pool<Item>"]);
}

#[test]
fn insert_keeps_a_pools_place_in_the_order_and_remove_gives_it_up() {
    let _pools = global::isolate();
    assert_panics(&["`Texture`", "`global::insert`"], || Texture::pool().len());
    assert_panics(&["`Texture`", "`global::insert`"], || global::pools::<(Texture,)>().0.len());
    assert!(global::insert(Pool::with_factory(|| Texture(7)).build().unwrap()).is_none());
    let texture = Texture::pool().spawn(|_| {});
    drop(global::pools::<(Item, Shell)>());

    assert!(global::insert(Pool::<Item>::new()).is_some());
    assert_eq!(global::remove::<Texture>().unwrap()[texture].0, 7);
    assert!(global::remove::<Texture>().is_none());
    global::insert(Pool::<Texture>::without_factory().build().unwrap());
    assert_eq!(names(&global::report()), ["Item", "Shell", "Texture"]);
}

#[test]
fn asking_for_a_held_pool_names_both_call_sites() {
    without_hanging(|| {
        let _pools = global::isolate();
        let _other = Music::pool();
        let (_held, first) = (Item::pool(), line!());
        let (again, second) = (|| Item::pool().len(), line!());
        let sites = [first, second].map(|line| format!("{}:{line}:", file!()));
        assert_panics(
            &["`Item`", &format!("since {}", sites[0]), &format!("at {}", sites[1])],
            again,
        );

        assert_panics(&[&sites[0]], || Item::with_pool(|pool| pool.len()));
        assert_panics(&[&sites[0]], || global::pools::<(Shell, Item)>().0.len());
        assert_panics(&[&sites[0]], || global::register::<Item>());
        assert_panics(&[&sites[0]], global_remove_item);
        assert_panics(&["`Shell`", "twice"], || global::pools::<(Shell, Shell)>().0.len());
        assert_eq!(Shell::pool().len(), 0);
    });

    fn global_remove_item() {
        global::remove::<Item>();
    }
}

#[test]
fn calls_over_all_pools_check_before_they_change_anything() {
    without_hanging(|| {
        let _pools = global::isolate();
        let shell = Shell::pool().spawn(|_| {});
        let held = Item::pool();
        assert_panics(&["`Item`"], || global::tick(secs(1)));
        assert_panics(&["`Item`"], || global::release_all());
        assert_panics(&["`Item`"], || global::discover());
        drop(held);
        assert_eq!(Shell::pool().time_left(shell), Some(secs(1)));
        assert_eq!(global::report().rows().len(), 2);
    });
}

#[test]
fn a_pool_that_a_tick_skips_may_be_held() {
    without_hanging(|| {
        let _pools = global::isolate();
        Shell::pool().spawn(|_| {});
        let _held = Item::pool();
        assert_eq!(global::tick_except::<(Item,)>(secs(1)), 1);
        assert_panics(&["`Item`"], || global::tick_except::<(Shell,)>(secs(1)));
    });
}

#[test]
fn reentry_is_caught_however_many_pools_are_held() {
    fn hold<const N: usize>(guards: &mut Vec<Box<dyn Any>>) {
        guards.push(Box::new(Numbered::<N>::pool()));
    }
    without_hanging(|| {
        let _pools = global::isolate();
        let mut guards = Vec::new();
        for_64_types!(hold(&mut guards));
        assert_panics(&["Numbered<63>", "an earlier call"], || Numbered::<63>::pool().len());
        guards.clear();

        let _held = Item::pool();
        assert_panics(&[concat!("since ", file!())], || Item::pool().len());
    });
}

#[test]
fn a_hook_may_use_any_pool_but_its_own_and_a_panic_poisons_nothing() {
    #[derive(Poolable)]
    #[pool(lifetime = 1, on_release = |_| _ = Shell::pool().spawn(|_| {}))]
    struct Bomb;
    #[derive(Poolable)]
    #[pool(on_release = |_| _ = Self::pool().len())]
    struct Selfish;

    without_hanging(|| {
        let _pools = global::isolate();
        Bomb::pool().spawn(|_| {});
        assert_eq!(global::tick(secs(1)), 1);
        assert_eq!(Shell::pool().len(), 1, "a pool registered during a tick waits for the next");

        Selfish::pool().spawn(|_| {});
        assert_says(catch(global::release_all).unwrap_err().message, &["`Selfish`", "hook"]);
        assert_eq!(Selfish::pool().stats().dropped, 1);
        assert_eq!(global::pools::<(Selfish,)>().0.len(), 0);
    });
}

#[test]
fn isolation_is_per_thread_nests_and_ends_in_any_order() {
    #[derive(Poolable)]
    struct Marker;
    let spawn = |count| (0..count).for_each(|_| _ = Marker::pool().spawn(|_| {}));
    let live = || Marker::pool().len();

    spawn(1);
    let outer = global::isolate();
    spawn(2);
    assert_eq!((live(), thread::spawn(live).join().unwrap()), (2, 1));
    assert_says(format!("{outer:?}"), &["Isolation"]);

    drop(global::isolate());
    assert_eq!(live(), 2);
    let inner = global::isolate();
    spawn(3);
    drop(outer);
    assert_eq!(live(), 3);
    drop(inner);
    assert_eq!(live(), 1);
}

#[test]
fn ending_isolation_drops_its_objects_inside_it() {
    static DROPS: AtomicUsize = AtomicUsize::new(0);
    #[derive(Poolable)]
    struct Parent;
    #[derive(Poolable)]
    struct Orphan;
    impl Drop for Parent {
        fn drop(&mut self) {
            Orphan::pool().spawn(|_| {});
        }
    }
    impl Drop for Orphan {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Relaxed);
        }
    }

    let pools = global::isolate();
    Parent::pool().spawn(|_| {});
    drop(pools);
    assert_eq!((DROPS.load(Relaxed), Orphan::pool().stats().created), (1, 0));
}

#[test]
fn a_guard_that_outlives_its_isolation_stays_good_and_leaks_into_no_other() {
    without_hanging(|| {
        let pools = global::isolate();
        let mut guard = Item::pool();
        let item = guard.spawn(|it| it.value = 5);
        drop(pools);
        assert_eq!(guard[item].value, 5);
        drop(guard);

        let _pools = global::isolate();
        assert!(global::report().rows().is_empty());
    });
}

#[test]
fn into_iter_on_a_guard_borrows_the_pool() {
    let _pools = global::isolate();
    let handle = Item::pool().spawn(|_| {});
    assert!(Item::pool().into_iter().map(|(handle, _)| handle).eq([handle]));
    assert_eq!(Item::pool().len(), 1);
}

#[test]
fn prefabs_are_found_by_name_and_objects_by_their_traits() {
    use std::fmt::Debug;

    #[derive(Poolable, Clone, Debug)]
    #[pool(prefab, implements(Debug))]
    struct Wall;

    #[derive(Poolable, Debug)]
    #[pool(implements(Debug))]
    struct Door;

    let _pools = global::isolate();
    assert_eq!(global::find_prefab::<Wall>("brick"), None);
    Wall::pool().add_prefab(pool_core::Prefab::new(Wall).named("brick")).unwrap();
    let wall = global::spawn_from::<Wall>(global::find_prefab("brick").unwrap(), |_| {});
    Door::pool().spawn(|_| {});

    let mut shown = Vec::new();
    global::for_each_dyn::<dyn Debug>(|_, object| shown.push(format!("{object:?}")));
    global::for_each_dyn_mut::<dyn Debug>(|_, object| shown.push(format!("{object:?}")));
    assert_eq!(shown, ["Door", "Wall", "Door", "Wall"]);
    let show = || global::with_dyn::<dyn Debug, _>(wall.into(), |object| format!("{object:?}"));
    assert_eq!(show().as_deref(), Some("Wall"));
    global::release(wall);
    assert_eq!(show(), None);
}

#[test]
fn a_visitor_that_creates_a_pool_visits_no_object_twice() {
    use std::fmt::Debug;

    #[derive(Poolable, Debug)]
    #[pool(implements(Debug))]
    struct Door;

    #[derive(Poolable, Debug)]
    #[pool(implements(Debug))]
    struct Wall;

    let (_pools, mut shown) = (global::isolate(), Vec::new());
    Wall::pool().spawn(|_| {});
    global::for_each_dyn::<dyn Debug>(|_, object| {
        shown.push(format!("{object:?}"));
        Door::pool().spawn(|_| {});
    });
    assert_eq!(shown, ["Wall"]);
}
