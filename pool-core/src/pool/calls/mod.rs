//! A pool's public calls, by topic.

mod access;
mod configure;
mod detach;
mod diff;
mod idle;
mod insert;
#[cfg(feature = "rayon")]
mod parallel;
mod prefabs;
mod release;
mod restore;
mod snapshot;
mod sort;
mod spawn;
mod time;
mod trace;
mod visit;
mod visit_in_place;
mod watch;

pub use self::detach::IntoIter;
pub use self::diff::Change;
pub use self::visit::Entry;
pub(crate) use self::watch::Drain;
pub use self::watch::{Released, ReleasedRef};
