//! Protecting the game from its own code, such as a `Debug` that panics or is slow.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use pool_core::Handle;

/// The time above which a call is slow. A debug build gets longer, since it would otherwise refuse
/// to show objects of an ordinary size.
const SLOW: Duration = Duration::from_millis(if cfg!(debug_assertions) { 10 } else { 1 });
/// How many calls in a row must be slow. One slow call may only mean that the thread lost its core.
const SLOW_CALLS_TO_BLOW: u8 = 2;
/// Once the fuse has blown for this many objects, it refuses every object of the pool.
const MOST_BLOWN: usize = 8;
/// The limit on the objects whose last call is remembered as slow. It covers two pages of them.
const MOST_SUSPECTS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    Panicked,
    Slow,
    /// The call was not made, because it has failed for too many other objects.
    TooMany,
}

/// Remembers the objects of one pool for which a call has failed, so that it is not made again. A
/// call cannot be interrupted, and each panic is slow and prints a message.
#[derive(Default)]
pub(crate) struct Fuse {
    blown: Vec<(Handle<()>, Fault)>,
    /// The objects whose last call was slow, and how many slow calls in a row each has had.
    suspects: Vec<(Handle<()>, u8)>,
}

impl Fuse {
    pub(crate) fn call<T>(
        &mut self,
        object: Handle<()>,
        call: impl FnOnce() -> T,
    ) -> Result<T, Fault> {
        if let Some(&(_, fault)) = self.blown.iter().find(|it| it.0 == object) {
            return Err(fault);
        } else if self.blown.len() == MOST_BLOWN {
            return Err(Fault::TooMany);
        }
        let began = Instant::now();
        let result = catch_unwind(AssertUnwindSafe(call)).map_err(|_| Fault::Panicked);
        match result {
            Ok(_) => self.note_time(object, began.elapsed()),
            Err(fault) => self.blown.push((object, fault)),
        }
        result
    }

    fn note_time(&mut self, object: Handle<()>, time: Duration) {
        let index = self.suspects.iter().position(|it| it.0 == object);
        let slow_calls = index.map_or(0, |index| self.suspects.remove(index).1) + 1;
        if time > SLOW && slow_calls == SLOW_CALLS_TO_BLOW {
            self.blown.push((object, Fault::Slow));
        } else if time > SLOW {
            self.suspects.truncate(MOST_SUSPECTS - 1);
            self.suspects.insert(0, (object, slow_calls));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_slow_calls_in_a_row_blow_the_fuse() {
        let (mut fuse, object) = (Fuse::default(), Handle::dangling());
        for time in [SLOW * 9, SLOW / 2, SLOW * 9] {
            fuse.note_time(object, time);
        }
        assert_eq!(fuse.blown, []);
        fuse.note_time(object, SLOW * 9);
        assert_eq!(fuse.call(object, || ()), Err(Fault::Slow));
    }
}
