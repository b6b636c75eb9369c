//! The idle objects that all threads share.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use std::sync::Mutex;

use crate::util::sync::lock;

/// An idle object. It is boxed so that a lease only moves a pointer, and untyped because a
/// thread-local cannot be generic.
pub(super) type Idle = Box<dyn Any + Send>;

/// A bounded stack. It never drops an object while it is locked, since a drop runs user code.
pub(super) struct SharedStack(Mutex<Stack>);

struct Stack {
    objects: Vec<Idle>,
    limit: usize,
}

impl SharedStack {
    pub(super) fn new(limit: usize) -> Self {
        Self(Mutex::new(Stack { objects: Vec::new(), limit }))
    }

    pub(super) fn len(&self) -> usize {
        lock(&self.0).objects.len()
    }

    pub(super) fn limit(&self) -> usize {
        lock(&self.0).limit
    }

    pub(super) fn set_limit(&self, limit: usize) {
        lock(&self.0).limit = limit;
    }

    /// Drops all but `kept` objects.
    pub(super) fn trim_to(&self, kept: usize) {
        let mut stack = lock(&self.0);
        let kept = kept.min(stack.objects.len());
        let surplus = stack.objects.split_off(kept);
        stack.objects.shrink_to_fit();
        drop(stack);
        drop(surplus);
    }

    pub(super) fn take(&self) -> Option<Idle> {
        lock(&self.0).objects.pop()
    }

    /// Keeps the object, or drops it if the stack is full or cannot grow. Returns whether it was
    /// kept.
    pub(super) fn put(&self, object: Idle) -> bool {
        let mut stack = lock(&self.0);
        let has_room = stack.objects.len() < stack.limit && stack.objects.try_reserve(1).is_ok();
        if has_room {
            stack.objects.push(object);
        }
        // Locals are dropped before parameters, so the lock is released before a refused object is
        // dropped.
        has_room
    }
}
