//! Counting an object's children, and listing the first few.

use pool_core::__private::{ObjectView, PoolView, untyped};
use pool_core::{AnyHandle, Handle};
use serde_json::{Value, json};

use crate::query::id_of;

pub(crate) struct Child {
    handle: AnyHandle,
    /// The type of the child's pool, if the host has that pool.
    pool: Option<&'static str>,
    is_live: bool,
}

#[derive(Default)]
pub(crate) struct Children {
    pub(crate) first: Vec<Child>,
    pub(crate) count: usize,
    /// Whether the children are unknown, because listing them panics or is too slow.
    is_unread: bool,
}

impl Children {
    /// Counts the children, and keeps the first `most`.
    pub(crate) fn of(owner: &ObjectView<'_>, most: usize) -> Self {
        let mut children = Self::default();
        owner.for_each_child(&mut |handle| children.add(handle, most));
        children
    }

    pub(crate) fn unread() -> Self {
        Self { is_unread: true, ..Self::default() }
    }

    fn add(&mut self, handle: AnyHandle, most: usize) {
        if untyped(handle) != Handle::dangling() {
            self.count += 1;
            if self.count <= most {
                self.first.push(Child { handle, pool: None, is_live: false });
            }
        }
    }

    /// Fills in the children that belong to this `pool`.
    pub(crate) fn look_up_in(&mut self, pool: PoolView<'_>) {
        for child in self.first.iter_mut().filter(|it| it.pool.is_none()) {
            if let Some(is_live) = pool.is_live(child.handle) {
                (child.pool, child.is_live) = (Some(pool.type_name()), is_live);
            }
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        let first = self.first.iter().map(|child| {
            let handle = untyped(child.handle);
            json!({
                "pool": child.pool,
                "id": id_of(handle),
                "slot": handle.slot(),
                "generation": handle.generation(),
                "is_live": child.is_live,
            })
        });
        json!({
            "first": first.collect::<Value>(),
            "count": self.count,
            "is_unread": self.is_unread,
        })
    }
}
