//! Types and helpers that many tests share.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, mpsc};
use std::thread;
use std::time::Duration;

use pool_core::{Pool, Poolable};
use serde::{Deserialize, Serialize};

#[derive(Poolable, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[pool(prefab)]
pub(crate) struct Item {
    pub(crate) value: u32,
    pub(crate) buffer: Vec<u8>,
}

pub(crate) fn item(value: u32) -> Item {
    Item { value, buffer: Vec::new() }
}

pub(crate) fn values(pool: &Pool<Item>) -> Vec<u32> {
    pool.as_slice().iter().map(|item| item.value).collect()
}

pub(crate) const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub(crate) struct Panic {
    pub(crate) message: String,
    pub(crate) file: String,
}

thread_local! {
    /// `Some` while a panic is expected on this thread; it receives the panic's file.
    static EXPECTED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`, and catches a panic without printing it.
pub(crate) fn catch<R>(work: impl FnOnce() -> R) -> Result<R, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            EXPECTED.with_borrow_mut(|expected| match expected {
                Some(file) => *file = info.location().unwrap().file().to_owned(),
                None => print(info),
            });
        }));
    });

    let outer = EXPECTED.replace(Some(String::new()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let file = EXPECTED.replace(outer).unwrap();
    outcome.map_err(|payload| {
        let literal = payload.downcast_ref::<&str>().map(|message| message.to_string());
        Panic {
            message: literal.or_else(|| payload.downcast_ref().cloned()).unwrap_or_default(),
            file,
        }
    })
}

/// Asserts that `work` panics with all these phrases, and blames the calling test's file.
#[track_caller]
pub(crate) fn assert_panics<R>(phrases: &[&str], work: impl FnOnce() -> R) {
    let Err(Panic { message, file }) = catch(work) else { panic!("it did not panic") };
    assert_says(&message, phrases);
    assert_eq!(file, panic::Location::caller().file(), "{message}");
}

#[track_caller]
pub(crate) fn assert_says(message: impl ToString, phrases: &[&str]) {
    let message = message.to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "{phrase:?} is not in {message:?}");
    }
}

/// Runs `work` on its own thread, so that a deadlock fails the test instead of hanging it.
pub(crate) fn without_hanging(work: impl FnOnce() + Send + 'static) {
    let (running, finished) = mpsc::channel::<()>();
    let worker = thread::spawn(move || {
        let _running = running;
        work();
    });
    assert_eq!(finished.recv_timeout(secs(120)), Err(mpsc::RecvTimeoutError::Disconnected));
    worker.join().unwrap();
}
