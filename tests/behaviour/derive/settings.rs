//! Each `#[pool(..)]` setting reaches the pool.

use std::time::Duration;

use pool_core::{Fresh, Pool, Poolable, SpawnError};

#[test]
fn limits_are_any_constant_expression() {
    const WAVE: usize = 2;
    #[derive(Poolable)]
    #[pool(prewarm = WAVE, max_idle = WAVE + 1)]
    #[pool(max_live = Self::MOST, when_full = reject, tag = b'a' + 1)]
    struct Limited;
    impl Limited {
        const MOST: usize = 5;
    }

    let mut pool = Pool::<Limited>::new();
    assert_eq!(pool.stats().idle, 2);
    let handles = [(); 6].map(|()| pool.try_spawn(|_| {}));
    assert_eq!(
        (handles[4].unwrap().to_bits() >> 24 & 0xfff, handles[5]),
        (98, Err(SpawnError::Full))
    );
    pool.release_all();
    assert_eq!(pool.stats().idle, 3);
}

#[test]
fn recycling_evicts_the_oldest() {
    #[derive(Poolable)]
    #[pool(max_live = 2, when_full = recycle_oldest)]
    struct Decal;

    let mut pool = Pool::<Decal>::new();
    let handles = [(); 3].map(|()| pool.spawn(|_| {}));
    assert_eq!(handles.map(|handle| pool.contains(handle)), [false, true, true]);
}

#[test]
fn a_lifetime_is_exact_seconds_or_any_duration() {
    fn lifetime_of<T: Poolable + Fresh>() -> Option<Duration> {
        let mut pool = Pool::<T>::new();
        let handle = pool.spawn(|_| {});
        pool.time_left(handle)
    }
    #[derive(Poolable)]
    #[pool(lifetime = 0.3)]
    struct Fraction;
    #[derive(Poolable)]
    #[pool(lifetime = 2)]
    struct Whole;
    #[derive(Poolable)]
    #[pool(lifetime = Duration::from_secs_f32(1.5))]
    struct Computed;

    let lifetimes = [lifetime_of::<Fraction>(), lifetime_of::<Whole>(), lifetime_of::<Computed>()];
    assert_eq!(lifetimes, [300, 2000, 1500].map(|millis| Some(Duration::from_millis(millis))));
}

#[test]
fn the_alias_can_be_left_out() {
    #[derive(Poolable)]
    #[pool(alias = false)]
    struct Window;
    struct WindowHandle(pool_core::Handle<Window>);

    let mut pool = Pool::<Window>::new();
    let handle = WindowHandle(pool.spawn(|_| {}));
    assert!(pool.contains(handle.0));
}

#[test]
fn a_lifetime_can_be_a_constant_of_seconds() {
    use std::time::Duration;

    const SHORT: f32 = 0.1;
    const WHOLE: u32 = 2;
    const SECOND: Duration = Duration::from_secs(1);
    macro_rules! lifetime {
        ($given:expr) => {{
            #[derive(pool_core::Poolable)]
            #[pool(lifetime = $given)]
            struct Timed<const UNDISCOVERED: bool = true>;
            let mut pool = pool_core::Pool::<Timed>::new();
            let timed = pool.spawn(|_| {});
            pool.time_left(timed).unwrap().as_nanos()
        }};
    }
    assert_eq!([lifetime!(SHORT), lifetime!(SHORT * 2.0)], [100_000_000, 200_000_000]);
    assert_eq!([lifetime!(WHOLE), lifetime!(SECOND * 2), lifetime!(1 + 1)], [2_000_000_000; 3]);
    assert_eq!([lifetime!(1.0 / 4.0), lifetime!(Default::default())], [250_000_000, 0]);

    let negative = [|| lifetime!(SHORT - 1.0), || lifetime!(1 - 2)];
    for pool in negative {
        crate::support::assert_panics(&["`lifetime` is negative", "0 or more"], pool);
    }
}
