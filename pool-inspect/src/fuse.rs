//! Protecting the game from its own code, such as a `Debug` that panics or is slow.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use pool_core::Handle;

/// The time above which a call is slow. A debug build gets longer, since it would otherwise refuse
/// to show objects of an ordinary size.
const SLOW: Duration = Duration::from_millis(if cfg!(debug_assertions) { 10 } else { 1 });
/// How long a slow call is held against its object and its pool.
const SUSPICION: Duration = Duration::from_secs(10);
/// Once the fuse has blown for this many objects, or suspects this many at once, it refuses every
/// object of the pool. The second rule catches slow objects that die before their second call.
const MOST_FAULTS: usize = 8;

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
    /// The objects whose last call was slow, and when that was. It takes two slow calls in a row to
    /// blow the fuse, because one may only mean that the thread lost its core.
    suspects: Vec<(Handle<()>, Instant)>,
}

impl Fuse {
    pub(crate) fn call<T>(
        &mut self,
        object: Handle<()>,
        call: impl FnOnce() -> T,
    ) -> Result<T, Fault> {
        self.forget_old_suspects(Instant::now());
        if let Some(&(_, fault)) = self.blown.iter().find(|it| it.0 == object) {
            return Err(fault);
        } else if self.blown.len().max(self.suspects.len()) == MOST_FAULTS {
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

    fn forget_old_suspects(&mut self, now: Instant) {
        self.suspects.retain(|&(_, since)| now - since < SUSPICION);
    }

    fn note_time(&mut self, object: Handle<()>, time: Duration) {
        let was_slow = self.suspects.iter().any(|it| it.0 == object);
        self.suspects.retain(|it| it.0 != object);
        if time > SLOW && was_slow {
            self.blown.push((object, Fault::Slow));
        } else if time > SLOW {
            self.suspects.push((object, Instant::now()));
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

    #[test]
    fn many_objects_that_are_each_slow_once_stop_the_pools_calls_for_a_while() {
        let mut fuse = Fuse::default();
        for slot in 0..MOST_FAULTS as u64 {
            fuse.note_time(Handle::from_bits(1 << 63 | slot).unwrap(), SLOW * 9);
        }
        assert_eq!(fuse.call(Handle::dangling(), || ()), Err(Fault::TooMany));
        fuse.forget_old_suspects(Instant::now() + SUSPICION);
        assert_eq!(fuse.call(Handle::dangling(), || ()), Ok(()));
    }
}
