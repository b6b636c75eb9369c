//! A leaked guard locks a pool of the singleton for good, so this has a process of its own.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pool_core::Poolable;

#[derive(Poolable)]
struct Ship;

#[test]
fn a_later_thread_is_not_taken_for_the_one_that_leaked() {
    thread::spawn(|| std::mem::forget(Ship::pool())).join().unwrap();

    // This thread reuses the stack, and so the addresses, of the one that has ended.
    let (running, ended) = mpsc::channel::<()>();
    thread::spawn(move || {
        running.send(()).unwrap();
        drop(Ship::pool());
    });
    ended.recv().unwrap();
    assert_eq!(ended.recv_timeout(Duration::from_millis(300)), Err(RecvTimeoutError::Timeout));
}
