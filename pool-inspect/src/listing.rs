//! Finding the objects that a page asks for: one page of a pool, or some that it already shows.

use pool_core::__private::PoolView;
use pool_core::Handle;
use serde_json::{Value, json};

use crate::objects::{Detail, Object, Reader};
use crate::task::{Budget, Frame, SLOTS_PER_STEP, Task};

pub(crate) const OBJECTS_PER_PAGE: usize = 25;

/// The objects that are still to be found. Turning back a page goes through each variant in turn.
pub(crate) enum Wanted {
    /// The page that ends before this slot.
    Before(usize),
    /// The page that begins at this slot.
    From(usize),
    /// Those of these objects that are live.
    Only(Vec<Handle<()>>),
}

pub(crate) struct Listing {
    /// The pool's type. With `None`, it is the first pool.
    pool: Option<String>,
    wanted: Wanted,
    detail: Detail,
    /// The handles that the search in progress has found.
    found: Vec<Handle<()>>,
    first_slot: Option<usize>,
    /// The slot at which the next page begins, if there is a next page.
    next_slot: Option<u32>,
    objects: Vec<Object>,
    /// How many of the objects have had their children looked up.
    linked: usize,
}

impl Listing {
    pub(crate) fn new(pool: Option<String>, wanted: Wanted, detail: Detail) -> Self {
        let (found, objects) = (Vec::new(), Vec::new());
        Self { pool, wanted, detail, found, first_slot: None, next_slot: None, objects, linked: 0 }
    }

    /// Finds and reads objects until the budget is spent, and returns whether it has read them all.
    fn read(&mut self, pool: PoolView<'_>, reader: &mut Reader, budget: &mut Budget) -> bool {
        while !matches!(&self.wanted, Wanted::Only(handles) if handles.is_empty()) {
            if !budget.allows_step() {
                return false;
            }
            match &mut self.wanted {
                &mut Wanted::Before(slot) => self.wanted = self.search_back(pool, slot),
                &mut Wanted::From(slot) => self.wanted = self.search_forward(pool, slot),
                Wanted::Only(handles) => {
                    let view = pool.object(handles.remove(0));
                    self.objects.extend(view.map(|it| reader.read(&it, self.detail)));
                }
            }
        }
        true
    }

    fn search_back(&mut self, pool: PoolView<'_>, end: usize) -> Wanted {
        let end = end.min(pool.slot_count());
        let start = end.saturating_sub(SLOTS_PER_STEP);
        if self.gather(pool.live_in(start..end).rev()) {
            // There are objects before this page, so the page begins at its own first object.
            let first_slot = self.found[OBJECTS_PER_PAGE - 1].slot() as usize;
            self.found.clear();
            Wanted::From(first_slot)
        } else if start == 0 {
            self.found.clear();
            Wanted::From(0)
        } else {
            Wanted::Before(start)
        }
    }

    fn search_forward(&mut self, pool: PoolView<'_>, start: usize) -> Wanted {
        self.first_slot.get_or_insert(start);
        let end = start.saturating_add(SLOTS_PER_STEP);
        if self.gather(pool.live_in(start..end)) {
            self.next_slot = self.found.pop().map(Handle::slot);
        } else if end < pool.slot_count() {
            return Wanted::From(end);
        }
        Wanted::Only(std::mem::take(&mut self.found))
    }

    /// Adds `handles` to those found, and returns whether there is one more than a page holds.
    fn gather(&mut self, handles: impl Iterator<Item = Handle<()>>) -> bool {
        self.found.extend(handles.take(OBJECTS_PER_PAGE + 1 - self.found.len()));
        self.found.len() > OBJECTS_PER_PAGE
    }

    /// Looks up the children in their own pools, and returns whether it has done them all.
    fn link_children(&mut self, frame: &mut Frame<'_>) -> bool {
        for object in &mut self.objects[self.linked..] {
            if !object.children.first.is_empty() {
                if !frame.budget.allows_step() {
                    return false;
                }
                (frame.pools)(&mut |pool| object.children.look_up_in(pool));
            }
            self.linked += 1;
        }
        true
    }
}

impl Task for Listing {
    fn advance(&mut self, frame: &mut Frame<'_>) -> bool {
        // If the pool is gone, none of its objects is live, so there is nothing more to read.
        let mut has_read_all = true;
        (frame.pools)(&mut |pool| {
            if self.pool.get_or_insert_with(|| pool.type_name().into()) == pool.type_name() {
                has_read_all = (frame.observer.find(pool.id()))
                    .is_some_and(|it| self.read(pool, &mut it.reader, &mut frame.budget));
            }
        });
        has_read_all && self.link_children(frame)
    }

    fn into_json(self: Box<Self>) -> Value {
        json!({
            "objects": self.objects.iter().map(Object::to_json).collect::<Value>(),
            "first_slot": self.first_slot,
            "next_slot": self.next_slot,
        })
    }
}
