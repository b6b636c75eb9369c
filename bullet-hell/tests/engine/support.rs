//! Helpers that several of these tests share.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::ecs::error::ErrorContext;
use bevy::prelude::*;
use pool_bevy::prelude::*;

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// An error handler that keeps each message for [`assert_logged`]. Bevy is built without
/// `multi_threaded`, so a test's systems all run on that test's thread.
pub(crate) fn log(error: BevyError, _: ErrorContext) {
    LOG.with_borrow_mut(|log| log.push(error.to_string()));
}

/// Asserts that the messages since the last call are one for each of these `phrases`.
#[track_caller]
pub(crate) fn assert_logged(phrases: &[&str]) {
    let log = LOG.take();
    let is_match = log.iter().zip(phrases).all(|(message, phrase)| message.contains(phrase));
    assert!(is_match && log.len() == phrases.len(), "{log:#?}");
}

pub(crate) fn pool<T: Poolable + Send + Sync>(app: &mut App) -> &mut Pool<T> {
    app.world_mut().resource_mut::<Pooled<T>>().into_inner()
}

/// Makes a folder that holds only an empty `assets`.
pub(crate) fn new_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("assets")).unwrap();
    folder
}

/// Calls `is_done` until it returns `true`. The deadline is only there to end a test that has failed.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
