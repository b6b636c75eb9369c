//! Counting an object's children, and listing the first few.

use pool_core::__private::{ChildVisitor, ObjectView, PoolView, untyped};
use pool_core::{AnyHandle, Handle};
use serde_json::{Value, json};

use crate::query::id_of;

/// How many handles of one owner are looked at. That takes about a tenth of a millisecond.
const MOST_HANDLES: usize = 20_000;

pub(crate) struct Child {
    handle: AnyHandle,
    /// The type of the child's pool, if the host has that pool.
    pool: Option<&'static str>,
    is_live: bool,
}

#[derive(Default)]
pub(crate) struct Children {
    pub(crate) first: Vec<Child>,
    /// How many children to keep in `first`.
    most: usize,
    count: usize,
    /// How many handles have been looked at. Unlike `count`, this includes the dangling ones.
    handles: usize,
    /// Whether the children are unknown, because listing them panics or is too slow.
    is_unread: bool,
}

impl Children {
    /// Counts the children, and keeps the first `most`.
    pub(crate) fn of(owner: &ObjectView<'_>, most: usize) -> Self {
        let mut children = Self { most, ..Self::default() };
        owner.for_each_child(&mut children);
        children
    }

    pub(crate) fn unread() -> Self {
        Self { is_unread: true, ..Self::default() }
    }

    /// Whether the owner has so many handles that counting stopped early.
    pub(crate) fn are_a_crowd(&self) -> bool {
        self.handles > MOST_HANDLES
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
            "is_crowd": self.are_a_crowd(),
            "is_unread": self.is_unread,
        })
    }
}

impl ChildVisitor for Children {
    fn child(&mut self, handle: AnyHandle) {
        self.handles += 1;
        if untyped(handle) != Handle::dangling() {
            self.count += 1;
            if self.count <= self.most {
                self.first.push(Child { handle, pool: None, is_live: false });
            }
        }
    }

    fn most_items(&self) -> usize {
        (MOST_HANDLES + 1).saturating_sub(self.handles)
    }
}
