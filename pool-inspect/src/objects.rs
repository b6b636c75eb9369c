//! Reading one page of the list of a pool's objects.

use std::fmt::{self, Debug, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use pool_core::__private::{ObjectView, PoolView};
use pool_core::Handle;
use serde::Serialize;

const OBJECTS_PER_PAGE: usize = 25;
const MOST_CHILDREN: usize = 8;
const LONGEST_FIELDS: usize = 2000;
/// Once `Debug` has panicked for this number of objects in a pool, it is not called again for that
/// pool.
const MOST_PANICS: usize = 8;

#[derive(Serialize)]
pub(crate) struct Page {
    objects: Vec<Object>,
    /// The slot at which the next page begins, if there is a next page.
    next_slot: Option<u32>,
}

#[derive(Serialize)]
struct Object {
    slot: u32,
    generation: u32,
    prefab: Option<String>,
    seconds_left: Option<f64>,
    site: Option<String>,
    age: Option<f64>,
    /// The first `MOST_CHILDREN` children.
    children: Vec<String>,
    child_count: usize,
    fields: Option<String>,
}

/// Reads the objects of one pool. It remembers those whose `Debug` panicked and does not format
/// them again, because each panic is slow and prints a message.
#[derive(Default)]
pub(crate) struct Reader {
    panicked: Vec<Handle<()>>,
}

impl Reader {
    pub(crate) fn page(&mut self, pool: PoolView<'_>, first_slot: usize) -> Page {
        let mut views = pool.objects(first_slot);
        let objects = views.by_ref().take(OBJECTS_PER_PAGE).map(|it| self.object(&it)).collect();
        Page { objects, next_slot: views.next().map(|it| it.handle.slot()) }
    }

    fn object(&mut self, view: &ObjectView<'_>) -> Object {
        let (mut children, mut child_count) = (Vec::new(), 0);
        view.for_each_child(&mut |child| {
            children.extend((child_count < MOST_CHILDREN).then(|| format!("{child:?}")));
            child_count += 1;
        });
        Object {
            slot: view.handle.slot(),
            generation: view.handle.generation(),
            prefab: view.prefab.map(|name| name.unwrap_or("(unnamed)").into()),
            seconds_left: view.time_left.map(|it| it.as_secs_f64()),
            site: view.origin.map(|it| it.site.to_string()),
            age: view.origin.map(|it| it.age.as_secs_f64()),
            children,
            child_count,
            fields: view.fields.map(|fields| self.fields(view.handle, fields)),
        }
    }

    fn fields(&mut self, handle: Handle<()>, fields: &dyn Debug) -> String {
        if self.panicked.len() == MOST_PANICS {
            return "(not shown, since this type's `Debug` keeps panicking)".into();
        }
        if !self.panicked.contains(&handle) {
            let mut text = Clipped(String::new());
            match catch_unwind(AssertUnwindSafe(|| write!(text, "{fields:?}"))) {
                Ok(Ok(())) => return text.0,
                Ok(Err(fmt::Error)) => return text.0 + "…",
                Err(_) => self.panicked.push(handle),
            }
        }
        "(its `Debug` panicked: see the game's output)".into()
    }
}

/// A string that holds about `LONGEST_FIELDS` bytes. Writing fails once it is full, which stops the
/// formatting.
struct Clipped(String);

impl Write for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| {
            (self.0.len() < LONGEST_FIELDS).then(|| self.0.push(letter)).ok_or(fmt::Error)
        })
    }
}
