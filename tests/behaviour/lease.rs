//! `lease` and `Recycler`.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;

use pool_core::{Lease, OwnedLease, Recycler, Reset, lease};

use crate::support::{assert_says, catch, without_hanging};

#[derive(Reset)]
#[pool(factory)]
struct Counted {
    #[reset(keep)]
    _alive: Arc<()>,
    data: Vec<u8>,
}

/// Counts the objects that its recyclers have built, and those that still exist.
#[derive(Clone, Default)]
struct Census {
    built: Arc<AtomicUsize>,
    alive: Arc<()>,
}

impl Census {
    fn object(&self) -> Counted {
        Counted { _alive: Arc::clone(&self.alive), data: vec![9] }
    }

    fn recycler(&self) -> Recycler<Counted> {
        let (built, alive) = (Arc::clone(&self.built), Arc::downgrade(&self.alive));
        Recycler::with_factory(move || {
            built.fetch_add(1, Relaxed);
            Counted { _alive: alive.upgrade().unwrap(), data: vec![9] }
        })
    }

    fn built(&self) -> usize {
        self.built.load(Relaxed)
    }

    fn alive(&self) -> usize {
        Arc::strong_count(&self.alive) - 1
    }
}

fn lease_many(recycler: &Recycler<Counted>, count: usize) -> Vec<Lease<'_, Counted>> {
    (0..count).map(|_| recycler.lease()).collect()
}

#[test]
fn an_object_comes_back_reset_with_its_buffer() {
    let recycler = Arc::new(Recycler::<String>::default());
    let mut text = recycler.lease();
    text.push_str("first");
    assert_eq!(format!("{text:?}"), "\"first\"");
    let buffer = text.as_ptr();
    drop(text);

    let mut text = recycler.lease_owned();
    assert_eq!((text.as_str(), text.as_ptr()), ("", buffer));
    text.push_str("mine");
    assert_eq!(OwnedLease::detach(text), "mine");
    assert_eq!(Lease::detach(recycler.lease()).capacity(), 0);
}

#[test]
fn each_type_has_its_own_leases() {
    lease::<Vec<u16>>().push(1);
    assert_eq!(lease::<Vec<i16>>().capacity(), 0);
    let list = lease::<Vec<u16>>();
    assert!(list.is_empty() && list.capacity() > 0);
}

#[test]
fn max_idle_holds_to_within_eight_for_each_thread() {
    for (max_idle, kept) in [(None, 256 + 8), (Some(20), 20 + 8), (Some(3), 3 + 3), (Some(0), 0)] {
        let census = Census::default();
        let recycler = max_idle.into_iter().fold(census.recycler(), Recycler::max_idle);
        drop(lease_many(&recycler, 500));
        assert_eq!(census.alive(), kept);
        let recycler = recycler.max_idle(1);
        assert_eq!(census.alive(), kept.min(1));
        drop(lease_many(&recycler, 5));
        drop(recycler);
        assert_eq!(census.alive(), 0);
    }
}

#[test]
fn stock_is_reset_and_stays_within_max_idle() {
    let census = Census::default();
    let recycler = census.recycler().max_idle(10);
    assert_says(format!("{recycler:?}"), &["{ idle: 0"]);
    drop(recycler.lease());
    recycler.add_idle(census.object());
    recycler.prewarm_to(5);
    assert_eq!((census.built(), census.alive()), (4, 5));
    assert_says(format!("{recycler:?}"), &["idle: 5", "max_idle: 10"]);

    recycler.prewarm_to(usize::MAX);
    recycler.add_idle(census.object());
    assert_eq!((census.built(), census.alive()), (10, 11));
    assert!(lease_many(&recycler, 11).iter().all(|object| object.data.is_empty()));
    assert_eq!(census.built(), 10);
}

#[test]
fn objects_flow_back_from_a_consumer_to_a_producer() {
    let census = Census::default();
    let recycler = census.recycler();
    let (sender, receiver) = mpsc::sync_channel::<Lease<'_, Counted>>(16);
    thread::scope(|scope| {
        scope.spawn(move || assert!(receiver.into_iter().all(|packet| packet.data == [1])));
        for _ in 0..20_000 {
            let mut packet = recycler.lease();
            packet.data.push(1);
            sender.send(packet).unwrap();
        }
        drop(sender);
    });
    // The channel, the consumer's cache, and one in each thread's hands.
    assert!(census.built() <= 16 + 8 + 2, "{}", census.built());
}

#[test]
fn ten_thousand_short_threads_share_one_object() {
    let census = Census::default();
    let recycler = Arc::new(census.recycler());
    for _ in 0..10_000 {
        let recycler = Arc::clone(&recycler);
        thread::spawn(move || recycler.lease_owned().data.push(1)).join().unwrap();
    }
    assert_eq!((census.built(), census.alive()), (1, 1));
}

#[test]
fn a_new_recycler_never_gets_a_dropped_ones_objects() {
    let census = Census::default();
    for _ in 0..50 {
        let old = census.recycler();
        drop(old.lease());
        thread::spawn(move || drop(old)).join().unwrap();
        let new = Recycler::<String>::new();
        new.lease().push('x');
        assert_eq!(new.lease().capacity(), 8);
    }
    assert!(census.alive() < 25, "{} objects outlived their recyclers", census.alive());
}

#[test]
fn a_leased_object_can_own_a_lease_of_its_own_type() {
    #[derive(Reset)]
    struct Node {
        next: Option<Lease<'static, Node>>,
        #[reset(keep)]
        lives: u32,
    }
    fn chain(length: usize) -> Option<Lease<'static, Node>> {
        (0..length).fold(None, |next, _| {
            let mut node = lease::<Node>();
            assert!(node.next.is_none());
            (node.next, node.lives) = (next, node.lives + 1);
            Some(node)
        })
    }

    without_hanging(|| {
        drop(chain(300));
        let again = chain(200);
        let nodes = std::iter::successors(again.as_ref(), |node| node.next.as_ref());
        assert_eq!(nodes.filter(|node| node.lives == 2).count(), 200);
    });
}

#[test]
fn a_drop_that_leases_runs_outside_any_lock() {
    static DROPS: AtomicUsize = AtomicUsize::new(0);
    #[derive(Reset)]
    struct Nosy;
    impl Drop for Nosy {
        fn drop(&mut self) {
            if DROPS.fetch_add(1, Relaxed) == 0 {
                drop(lease::<Nosy>());
            }
        }
    }

    without_hanging(|| drop((0..300).map(|_| lease::<Nosy>()).collect::<Vec<_>>()));
    assert_eq!(DROPS.load(Relaxed), 300 - 256);
}

#[test]
fn leases_work_inside_thread_local_destructors() {
    struct LastWords(Arc<Recycler<Counted>>, Option<OwnedLease<Counted>>);
    impl Drop for LastWords {
        fn drop(&mut self) {
            self.1.take();
            self.0.lease().data.push(1);
            lease::<Vec<i8>>().push(1);
        }
    }
    thread_local! {
        static BEFORE: RefCell<Option<LastWords>> = const { RefCell::new(None) };
        static AFTER: RefCell<Option<LastWords>> = const { RefCell::new(None) };
    }

    let census = Census::default();
    let recycler = Arc::new(census.recycler());
    let shared = Arc::clone(&recycler);
    // One is registered before the thread's caches and one after, so one outlives them.
    let work = move || {
        BEFORE.set(None);
        let [a, b] = [(); 2].map(|()| LastWords(Arc::clone(&shared), Some(shared.lease_owned())));
        BEFORE.set(Some(a));
        AFTER.set(Some(b));
    };
    thread::spawn(work).join().unwrap();
    assert!(lease_many(&recycler, 2).iter().all(|object| object.data.is_empty()));
    assert_eq!((census.built(), census.alive()), (2, 2));
}

#[test]
fn a_lease_dropped_in_a_panic_or_whose_reset_panics_is_discarded() {
    #[derive(Reset)]
    struct Brittle(#[reset(with = |cracked| assert!(!*cracked))] bool);

    let census = Census::default();
    let recycler = census.recycler();
    assert!(catch(|| recycler.lease().data[0]).is_err());
    assert_eq!((census.built(), census.alive()), (1, 0));

    assert!(catch(|| lease::<Brittle>().0 = true).is_err());
    assert!(!lease::<Brittle>().0);
}

#[test]
fn unwanted_objects_are_discarded_and_idle_ones_trimmed() {
    let census = Census::default();
    let recycler = census.recycler().discard_if(|it| it.data.len() > 3).max_idle(50);
    let alive = || Arc::strong_count(&census.alive) - 1;
    let mut leases = [(); 30].map(|()| recycler.lease());
    leases[0].data.extend([0; 4]);
    leases[1].data.extend([0; 3]);
    drop(leases);
    assert_eq!(alive(), 29);

    Lease::discard(recycler.lease());
    assert_eq!(alive(), 28);
    assert_says(format!("{recycler:?}"), &["idle: 28"]);
    recycler.trim_to(5);
    assert_eq!(alive(), 5);
    drop([(); 5].map(|()| recycler.lease()));
    recycler.trim_to(0);
    assert_eq!((alive(), census.built()), (0, 30));
}
