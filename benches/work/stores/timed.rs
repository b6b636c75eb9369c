//! Pools whose timers do the counting that the other stores do in their `retain`.

use std::time::Duration;

use pool_core::{Handle, Pool, WhenFull};

use super::Store;
use crate::objects::Object;

pub const FRAME: Duration = Duration::from_micros(16_667);

/// Each object has a timer of its own.
pub struct OwnTimers<O>(Pool<O>);

/// The README's settings: every object lives `FRAMES` frames, and a full pool recycles. With
/// `FAR_OFF`, one more object is due in a day.
pub struct SharedLifetime<O, const FRAMES: u32, const FAR_OFF: bool>(Pool<O>);

/// The calls that do not depend on who sets the timers.
macro_rules! ticking_store {
    () => {
        const NAME: &str = O::LAYOUT;
        type Key = Handle<O>;

        fn release(&mut self, key: Handle<O>) {
            self.0.release(key);
        }

        #[inline(always)]
        fn look_up(&mut self, keys: impl Iterator<Item = Handle<O>>) -> u64 {
            self.0.look_up(keys)
        }

        #[inline(always)]
        fn for_each(&mut self, visit: impl FnMut(&mut O)) {
            self.0.for_each(visit);
        }

        #[inline(always)]
        fn step_all(&mut self) {
            self.for_each(|object| _ = object.body().step());
            self.0.tick(FRAME);
        }
    };
}

impl<O: Object> Store<O> for OwnTimers<O> {
    ticking_store!();

    fn with_capacity(objects: usize) -> Self {
        Self(Store::with_capacity(objects))
    }

    #[inline(always)]
    fn spawn(&mut self, id: u32, frames: u32) -> Handle<O> {
        let handle = Store::spawn(&mut self.0, id, frames);
        self.0.release_after(handle, FRAME * frames);
        handle
    }
}

impl<O: Object, const FRAMES: u32, const FAR_OFF: bool> Store<O>
    for SharedLifetime<O, FRAMES, FAR_OFF>
{
    ticking_store!();

    fn with_capacity(objects: usize) -> Self {
        let objects = objects + usize::from(FAR_OFF);
        let builder = Pool::builder().prewarm(objects).max_live(objects).lifetime(FRAME * FRAMES);
        let mut pool = builder.when_full(WhenFull::RecycleOldest).build().unwrap();
        if FAR_OFF {
            let straggler = pool.spawn(|_| {});
            pool.release_after(straggler, Duration::from_secs(24 * 60 * 60));
        }
        Self(pool)
    }

    #[inline(always)]
    fn spawn(&mut self, id: u32, frames: u32) -> Handle<O> {
        Store::spawn(&mut self.0, id, frames)
    }
}
