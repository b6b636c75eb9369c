//! The singleton and the leases under contention. Each test has types of its own.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Barrier, mpsc};
use std::thread;

use pool_core::{Poolable, global, lease};

use crate::support::{assert_says, catch, secs, without_hanging};

#[test]
fn hammering_with_hooks_across_pools_keeps_exact_counts() {
    const WORKERS: u64 = 4;
    const ROUNDS: u64 = 3000;
    static BURSTS: AtomicU64 = AtomicU64::new(0);

    #[derive(Poolable)]
    #[pool(lifetime = 1, on_release = Self::burst)]
    struct Rocket;
    #[derive(Poolable)]
    #[pool(lifetime = 1, on_release = |_| _ = BURSTS.fetch_add(1, Relaxed))]
    struct Burst;
    impl Rocket {
        fn burst(&mut self) {
            lease::<Vec<u64>>().push(1);
            Burst::pool().spawn(|_| {});
        }
    }

    fn work() {
        for round in 0..ROUNDS {
            let mut scratch = lease::<Vec<u64>>();
            assert!(scratch.is_empty());
            scratch.push(round);
            let rocket = match round % 3 {
                0 => Rocket::pool().spawn(|_| {}),
                1 => global::pools::<(Rocket, Burst)>().0.spawn(|_| {}),
                _ => global::pools::<(Burst, Rocket)>().1.spawn(|_| {}),
            };
            if round % 2 == 0 {
                Rocket::pool().release(rocket);
            }
        }
    }

    without_hanging(|| {
        let done = AtomicBool::new(false);
        thread::scope(|scope| {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    global::tick(secs(1));
                }
            });
            let workers = [(); WORKERS as usize].map(|()| scope.spawn(work));
            let outcomes = workers.map(|worker| worker.join());
            done.store(true, Relaxed);
            assert!(outcomes.iter().all(Result::is_ok));
        });
        global::tick(secs(1));
        global::tick(secs(1));

        let (rockets, bursts) = global::pools::<(Rocket, Burst)>();
        let (rockets, bursts) = (rockets.stats(), bursts.stats());
        let counts = [rockets.spawned, rockets.released, bursts.spawned, BURSTS.load(Relaxed)];
        assert_eq!(counts, [WORKERS * ROUNDS; 4]);
    });
}

#[test]
fn a_cycle_of_waiting_threads_panics_in_one_and_frees_the_rest() {
    #[derive(Poolable)]
    struct Fork<const N: usize>;
    fn dine<const LEFT: usize, const RIGHT: usize>(table: &Barrier) -> Option<String> {
        let _left = Fork::<LEFT>::pool();
        table.wait();
        catch(|| Fork::<RIGHT>::pool().len()).err().map(|panic| panic.message)
    }

    without_hanging(|| {
        for _meal in 0..20 {
            let table = &Barrier::new(3);
            let panics: Vec<_> = thread::scope(|scope| {
                let diners = [dine::<0, 1>, dine::<1, 2>, dine::<2, 0>];
                let diners = diners.map(|dine| scope.spawn(move || dine(table)));
                diners.into_iter().filter_map(|diner| diner.join().unwrap()).collect()
            });
            assert_eq!(panics.len(), 1);
            assert_says(&panics[0], &["deadlock", "`Fork<", "global::pools", file!()]);
        }
    });
}

#[test]
fn a_cycle_is_found_however_many_guards_came_and_went() {
    #[derive(Poolable)]
    struct Key<const N: usize>;
    macro_rules! guards {
        ($($n:literal)*) => { ($(Key::<$n>::pool(),)*) };
    }

    without_hanging(|| {
        let first = guards!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
        let last = Key::<32>::pool();
        drop(first);
        let meeting = Barrier::new(2);
        thread::scope(|scope| {
            let other = scope.spawn(|| {
                let _held = Key::<0>::pool();
                meeting.wait();
                catch(|| Key::<32>::pool().len()).is_err()
            });
            meeting.wait();
            let has_panicked = catch(|| Key::<0>::pool().len()).is_err();
            drop(last);
            assert_ne!(has_panicked, other.join().unwrap());
        });
    });
}

/// Tests that need a thread to be waiting for a pool, which only the kernel can tell them.
#[cfg(target_os = "linux")]
mod blocked {
    use std::fs;
    use std::path::PathBuf;
    use std::sync::OnceLock;

    use super::*;

    /// Stands for one thread's next call.
    #[derive(Default)]
    struct Wait(OnceLock<PathBuf>);

    impl Wait {
        fn begin(&self) {
            self.0.set(fs::canonicalize("/proc/thread-self").unwrap().join("stat")).unwrap();
        }

        fn until_asleep(&self) {
            while !self.0.get().is_some_and(|it| fs::read_to_string(it).unwrap().contains(") S ")) {
                thread::yield_now();
            }
        }
    }

    #[test]
    fn waits_that_form_no_cycle_are_no_deadlock() {
        #[derive(Poolable)]
        struct Door<const N: usize>;

        without_hanging(|| {
            let (holding, for_first, for_second) =
                (Barrier::new(3), Wait::default(), Wait::default());
            let first = Door::<0>::pool();
            thread::scope(|scope| {
                scope.spawn(|| {
                    let _second = Door::<1>::pool();
                    holding.wait();
                    for_second.until_asleep();
                });
                scope.spawn(|| {
                    let _third = Door::<2>::pool();
                    holding.wait();
                    for_first.begin();
                    drop(Door::<0>::pool());
                });
                holding.wait();
                for_first.until_asleep();
                // A thread waits for our first door, but it is not the one that holds the second.
                for_second.begin();
                assert!(Door::<1>::pool().is_empty());
                drop(first);
            });
        });
    }

    #[test]
    fn a_wait_that_is_over_is_no_deadlock() {
        #[derive(Poolable)]
        struct Door<const N: usize>;

        without_hanging(|| {
            let (meeting, for_first, for_second) =
                (Barrier::new(2), Wait::default(), Wait::default());
            let first = Door::<0>::pool();
            thread::scope(|scope| {
                scope.spawn(|| {
                    let _second = Door::<1>::pool();
                    for_first.begin();
                    drop(Door::<0>::pool());
                    meeting.wait();
                    for_second.until_asleep();
                });
                for_first.until_asleep();
                drop(first);
                meeting.wait();
                let _first = Door::<0>::pool();
                for_second.begin();
                assert!(Door::<1>::pool().is_empty());
            });
        });
    }
}

#[test]
fn waiting_for_a_set_holds_none_of_it() {
    #[derive(Poolable)]
    struct Gate<const N: usize>;
    fn hold_one_then_take_the_other<const HELD: usize, const NEXT: usize>() {
        let held = Gate::<HELD>::pool();
        let (started, has_started) = mpsc::channel();
        let both = thread::spawn(move || {
            started.send(()).unwrap();
            global::pools::<(Gate<0>, Gate<1>)>().0.len()
        });
        has_started.recv().unwrap();
        for _ in 0..2000 {
            thread::yield_now();
            assert!(Gate::<NEXT>::pool().is_empty());
        }
        drop(held);
        assert_eq!(both.join().unwrap(), 0);
    }

    without_hanging(hold_one_then_take_the_other::<0, 1>);
    without_hanging(hold_one_then_take_the_other::<1, 0>);
}
