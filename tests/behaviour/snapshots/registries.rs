//! Snapshots of a whole registry. The world model covers the rollback itself.

use crate::saves::registries::{Comet, Ship, Spark, World, eventful, launch, registry};
use crate::support::{Item, assert_panics, assert_says, secs};
use allocation_counter::measure;
use pool_core::{Cause, LocalRegistry, Pool, Poolable, Registry, RegistryError, global};

#[test]
fn a_forgotten_pool_is_named_with_both_fixes() {
    let mut pools = registry();
    let spark = pools.spawn::<Spark>(|_| {});
    let mut saved = pools.snapshot::<(Item,)>().unwrap();
    pools.register::<Ship>();
    let errors = [
        pools.snapshot::<(Item,)>().err(),
        pools.snapshot_into(&mut saved).err(),
        pools.restore(&saved).err(),
    ];
    for error in errors {
        assert_says(error.unwrap(), &["`ship`", "add its type", "`#[pool(transient)]`"]);
    }

    let listed = pools.snapshot::<(World, Spark)>().unwrap();
    assert_says(format!("{listed:?}"), &[r#""Spark": 0"#]);
    pools.release(spark);
    let later = pools.spawn::<Spark>(|_| {});
    pools.restore(&listed).unwrap();
    assert!(pools.contains(later), "a transient pool is skipped even if it is listed");
    assert_says(pools.snapshot::<(World, Ship)>().unwrap_err(), &["two pools are named `ship`"]);
}

#[test]
fn a_type_with_no_pool_is_an_unused_pool() {
    let (mut pools, mut other) = (LocalRegistry::with_tag(7), LocalRegistry::with_tag(7));
    let mut nothing = pools.snapshot::<World>().unwrap();
    other.restore(&nothing).unwrap();
    assert_eq!(other.report().rows().len(), 3);
    assert_eq!(other.snapshot::<World>().unwrap().checksum(), nothing.checksum());

    let first = (pools.spawn::<Ship>(|_| {}), pools.spawn::<Comet>(|_| {}));
    assert_eq!((first.0.to_bits() >> 24 & 0xfff, first.1.to_bits() >> 24 & 0xfff), (7, 200));
    pools.release_all();
    pools.restore(&nothing).unwrap();
    assert_eq!(pools.drain_released::<Ship>(|_, _| {}), 0);
    assert_eq!((pools.spawn(|_| {}), pools.spawn(|_| {})), first);

    pools.snapshot_into(&mut nothing).unwrap();
    pools.remove::<Comet>();
    pools.snapshot_into(&mut nothing).unwrap();
    assert_eq!(format!("{nothing:?}"), r#"RegistrySnapshot {"ship": 1, "Item": 0, "Comet": 0}"#);
}

#[test]
fn a_restore_changes_every_pool_or_none() {
    #[derive(Poolable, Clone)]
    #[pool(factory)]
    struct Texture;

    let mut source = eventful();
    source.insert(Pool::with_factory(|| Texture).build().unwrap());
    let unused_texture = source.snapshot::<(World, Texture)>().unwrap();
    source.spawn::<Texture>(|_| {});
    let used_texture = source.snapshot::<(World, Texture)>().unwrap();

    let mut pools = Registry::new();
    let comet = pools.spawn::<Comet>(|_| {});
    let error = pools.restore_lenient(&unused_texture).unwrap_err();
    assert_says(&error, &["pool `Item`", "the prefab \"crate\""]);
    assert!(matches!(error, RegistryError::Restore { .. }));
    assert!(pools.contains(comet) && pools.report().rows().len() == 1);

    let mut pools = registry();
    assert_says(pools.restore(&used_texture).unwrap_err(), &["`Texture`", "`insert`"]);
    assert_eq!(pools.report().rows().len(), 1);
    assert_eq!((pools.restore(&unused_texture), pools.iter::<Ship>().len()), (Ok(()), 3));
}

#[test]
fn the_orphans_of_a_snapshot_are_settled_after_a_restore() {
    let mut pools = eventful();
    let saved = pools.snapshot::<World>().unwrap();
    assert_eq!(pools.settle(), 2);
    pools.restore(&saved).unwrap();
    assert_eq!(pools.settle(), 2);
}

#[test]
fn a_lenient_restore_orphans_the_children_of_what_it_evicts() {
    let mut source = eventful();
    source.settle();
    let saved = source.snapshot::<World>().unwrap();

    let _pools = global::isolate();
    global::insert(registry().remove::<Item>().unwrap());
    global::insert(Pool::<Ship>::builder().max_live(1).build().unwrap());
    assert_says(global::restore(&saved).unwrap_err(), &["`ship`", "`max_live` is 1"]);
    global::restore_lenient(&saved).unwrap();
    assert_eq!((global::report().rows().len(), global::settle(), Item::pool().len()), (3, 4, 2));

    let mut causes = Vec::new();
    global::drain_released::<Ship>(|ship| causes.push((ship.fuel, ship.cause())));
    assert_eq!(causes, [1, 2, 3, 4].map(|fuel| (fuel, Cause::Evicted)));
    let _held = Comet::pool();
    assert_panics(&["`Comet`", "held"], || global::restore(&saved));
}

#[test]
fn checksums_name_the_pool_that_differs_whatever_the_order_of_the_set() {
    let (ours, mut theirs) = (eventful().snapshot::<World>().unwrap(), eventful());
    assert_eq!(theirs.snapshot::<(Comet, Item, Ship)>().unwrap().checksum(), ours.checksum());
    theirs.pool::<Item>().as_mut_slice()[0].value += 1;
    let theirs = theirs.snapshot::<World>().unwrap();
    let differing = ours.checksums().zip(theirs.checksums()).filter(|(a, b)| a != b);
    assert!(
        differing.map(|((name, _), _)| name).eq(["Item"]) && ours.checksum() != theirs.checksum()
    );
}

#[test]
fn a_warm_cascade_drain_and_rollback_allocate_nothing() {
    let mut pools = registry();
    let mut saved = pools.snapshot::<World>().unwrap();
    let mut frame = |launches: u32| {
        (0..launches).for_each(|fuel| launch(&mut pools, fuel));
        pools.snapshot_into(&mut saved).unwrap();
        pools.release_all();
        pools.restore(&saved).unwrap();
        assert_ne!(saved.checksum(), 0);
        pools.tick(secs(2));
        pools.drain_released::<Ship>(|_, pools| _ = pools.spawn::<Spark>(|_| {}));
        pools.drain_released::<Item>(|_, _| {});
    };
    (0..40).for_each(|_| frame(9));
    assert_eq!(measure(|| (0..60).for_each(|round| frame(round * 7 % 9))).count_total, 0);
}

#[derive(Poolable, Clone)]
#[pool(transient)]
struct Glow;

#[derive(Poolable, Clone)]
#[pool(rollback, in_place)]
struct Lamp {
    #[pool(owns)]
    glows: Vec<GlowHandle>,
}

fn light(pools: &mut Registry, lamp: LampHandle) -> GlowHandle {
    let glow = pools.spawn::<Glow>(|_| {});
    pools[lamp].glows.push(glow);
    glow
}

#[test]
fn a_restore_releases_the_cosmetic_children_that_no_restored_owner_lists() {
    let mut pools = Registry::new();
    let [kept, unsettled] = [(); 2].map(|()| pools.spawn::<Lamp>(|_| {}));
    let early = [kept, unsettled].map(|lamp| light(&mut pools, lamp));
    let unowned = pools.spawn::<Glow>(|_| {});
    let saved = pools.snapshot::<(Lamp,)>().unwrap();

    let play_and_roll_back = |pools: &mut Registry| {
        let new = pools.spawn::<Lamp>(|_| {});
        let late = [kept, unsettled, new].map(|lamp| light(pools, lamp));
        pools.pool().release(unsettled);
        pools.restore(&saved).unwrap();
        assert_eq!(late.map(|glow| pools.contains(glow)), [false; 3]);
        pools.settle();
        assert!(early.iter().chain([&unowned]).all(|&glow| pools.contains(glow)));
        assert_eq!(pools.count::<Glow>(), 3);
    };
    (0..3).for_each(|_| play_and_roll_back(&mut pools));
    assert_eq!(measure(|| play_and_roll_back(&mut pools)).count_total, 0);
}
