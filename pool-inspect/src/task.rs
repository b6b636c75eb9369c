//! Work that the game does for a page, a little in each frame.

use std::any::TypeId;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use pool_core::__private::PoolView;
use serde_json::Value;

use crate::observer::Observer;

/// How long the inspector works in one frame. The step that is under way when this time is up still
/// finishes, so the figure is half of the millisecond that a frame may lose.
const TIME_PER_FRAME: Duration = Duration::from_micros(500);

/// How many slots a search tries between two readings of the clock.
pub(crate) const SLOTS_PER_STEP: usize = 1024;

/// A host with its type erased: a function that visits each of its pools.
pub(crate) type Pools<'a> = &'a dyn Fn(&mut dyn FnMut(PoolView<'_>));

/// One question from a page. The game's thread only copies the data, and leaves the conversion to
/// JSON to a server thread.
pub(crate) trait Task: Send {
    /// Works until the frame's budget is spent, and returns whether the task is finished. The game
    /// plays on between two calls, so any pool or object may have come or gone.
    fn advance(&mut self, frame: &mut Frame<'_>) -> bool;

    /// The answer of a finished task, as a JSON object.
    fn into_json(self: Box<Self>) -> Value;
}

/// What a task can use during one frame.
pub(crate) struct Frame<'a> {
    pub(crate) pools: Pools<'a>,
    pub(crate) observer: &'a mut Observer,
    pub(crate) budget: Budget,
}

/// The time that is left in this frame.
pub(crate) struct Budget {
    deadline: Instant,
    has_stepped: bool,
}

impl Budget {
    pub(crate) fn starting_at(start: Instant) -> Self {
        Self { deadline: start + TIME_PER_FRAME, has_stepped: false }
    }

    /// Whether there is time for one more small step. A frame's first step is always allowed, so
    /// that every task finishes even on a very slow machine.
    pub(crate) fn allows_step(&mut self) -> bool {
        !std::mem::replace(&mut self.has_stepped, true) || Instant::now() < self.deadline
    }
}

/// How far a task has come in each pool. It knows the pools by type, so it stays right if they are
/// added, removed or reordered between frames.
#[derive(Default)]
pub(crate) struct Progress {
    /// The cursor of the next step in each pool, or `None` for a pool that is finished.
    cursors: HashMap<TypeId, Option<usize>>,
}

impl Progress {
    /// Takes steps until every pool is finished or the budget is spent, and returns whether every
    /// pool is finished. `step` gets a cursor, which starts at 0 in each pool, and returns the next
    /// one, or `None` if it has finished the pool.
    pub(crate) fn advance(
        &mut self,
        frame: &mut Frame<'_>,
        mut step: impl FnMut(PoolView<'_>, &mut Observer, usize) -> Option<usize>,
    ) -> bool {
        let mut is_on_time = true;
        (frame.pools)(&mut |pool| {
            if is_on_time {
                let next = self.cursors.entry(pool.id()).or_insert(Some(0));
                while let Some(cursor) = next.filter(|_| frame.budget.allows_step()) {
                    *next = step(pool, frame.observer, cursor);
                }
                is_on_time = next.is_none();
            }
        });
        is_on_time
    }
}
