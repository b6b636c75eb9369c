//! Reading one object: its fields, timer, origin and children.

use std::fmt::{self, Debug, Write};
use std::time::Duration;

use pool_core::__private::ObjectView;
use pool_core::{Handle, Origin};
use serde_json::{Value, json};

use crate::children::Children;
use crate::fuse::{Fault, Fuse};
use crate::query::id_of;

/// The longest collection with which an object's fields are still shown. `Debug` takes about a
/// quarter of a millisecond to pass over that many items.
const LONGEST_LIST: usize = 50_000;

/// How much of an object to read.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    most_children: usize,
    /// The limit on the text of the fields, in bytes.
    longest_text: usize,
    /// Whether to put each field on a line of its own.
    is_pretty: bool,
}

impl Detail {
    /// For a row in the list of a pool's objects.
    pub(crate) const ROW: Self = Self { most_children: 3, longest_text: 300, is_pretty: false };
    /// For the view of one object.
    pub(crate) const WHOLE: Self = Self { most_children: 100, longest_text: 8000, is_pretty: true };
}

pub(crate) struct Object {
    handle: Handle<()>,
    prefab: Option<String>,
    time_left: Option<Duration>,
    origin: Option<Origin>,
    pub(crate) children: Children,
    /// The text of the fields, or the reason why there is none.
    fields: Result<String, &'static str>,
}

impl Object {
    pub(crate) fn to_json(&self) -> Value {
        json!({
            "id": id_of(self.handle),
            "slot": self.handle.slot(),
            "generation": self.handle.generation(),
            "prefab": self.prefab,
            "seconds_left": self.time_left.map(|it| it.as_secs_f64()),
            "site": self.origin.map(|it| it.site.to_string()),
            "age": self.origin.map(|it| it.age.as_secs_f64()),
            "children": self.children.to_json(),
            "fields": self.fields.as_ref().ok(),
            "why_no_fields": self.fields.as_ref().err(),
        })
    }
}

/// Reads the objects of one pool. Reading runs the game's own code, so each such call has a fuse.
#[derive(Default)]
pub(crate) struct Reader {
    fields: Fuse,
    children: Fuse,
}

impl Reader {
    pub(crate) fn read(&mut self, view: &ObjectView<'_>, detail: Detail) -> Object {
        let children = self.children.call(view.handle, || Children::of(view, detail.most_children));
        let is_crowd =
            children.as_ref().map_or_else(|&fault| fault == Fault::Slow, Children::are_a_crowd);
        let children = children.unwrap_or_else(|_| Children::unread());
        let fields = match view.fields {
            None => Err("To see the fields, put `#[pool(implements(Debug))]` on the type."),
            // The `Debug` of a list goes through every item, even after the text is full.
            Some(_) if is_crowd => Err("Not shown, since `Debug` would visit every child."),
            Some(_) if view.longest_list > LONGEST_LIST => {
                Err("Not shown, since `Debug` would visit every item of a very long list.")
            }
            Some(fields) => {
                self.fields.call(view.handle, || text_of(fields, detail)).map_err(why_no_fields)
            }
        };
        Object {
            handle: view.handle,
            prefab: view.prefab.map(|name| name.unwrap_or("(unnamed)").into()),
            time_left: view.time_left,
            origin: view.origin,
            children,
            fields,
        }
    }
}

fn why_no_fields(fault: Fault) -> &'static str {
    match fault {
        Fault::Panicked => "Its `Debug` panicked. The game's output has the message.",
        Fault::Slow => "Not shown, since its `Debug` is slow enough to hold up the game.",
        Fault::TooMany => "Not shown, since this type's `Debug` keeps panicking or being slow.",
    }
}

fn text_of(fields: &dyn Debug, detail: Detail) -> String {
    let mut clipped = Clipped { text: String::new(), limit: detail.longest_text };
    let result = if detail.is_pretty {
        write!(clipped, "{fields:#?}")
    } else {
        write!(clipped, "{fields:?}")
    };
    clipped.text + if result.is_ok() { "" } else { "…" }
}

/// A string that holds about `limit` bytes. Writing fails once it is full, which stops the
/// formatting.
struct Clipped {
    text: String,
    limit: usize,
}

impl Write for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| {
            (self.text.len() < self.limit).then(|| self.text.push(letter)).ok_or(fmt::Error)
        })
    }
}
