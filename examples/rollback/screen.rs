//! What the player sees. It is not rolled back, so it must not live through a replayed frame twice.

use ggrs::Frame;
use pool_core::{Pool, Poolable};

use crate::game::{CARRIERS, FRAME};

#[derive(Poolable)]
#[pool(prewarm = 64, max_live = 64, when_full = recycle_oldest, lifetime = 0.5)]
struct Flash {
    explosion: Explosion,
}

/// When and where. A handle would not do, since a replay may give the carrier another.
pub(crate) type Explosion = (Frame, i32);

pub(crate) struct Screen {
    flashes: Pool<Flash>,
    /// The latest frame that has been played.
    newest: Frame,
    /// Each flash that has ended, and how many frames after its explosion.
    pub(crate) shown: Vec<(Explosion, Frame)>,
}

impl Screen {
    pub(crate) fn new(frames: Frame) -> Self {
        Self {
            flashes: Pool::new(),
            newest: -1,
            shown: Vec::with_capacity(frames as usize * CARRIERS),
        }
    }

    /// A replay mostly repeats an explosion, but it may find one that the guess missed. A flash
    /// outlasts the longest rollback, so it is still there to say which.
    pub(crate) fn explode(&mut self, explosion: Explosion) {
        if self.flashes.iter().all(|(_, flash)| flash.explosion != explosion) {
            self.flashes.spawn(|flash| flash.explosion = explosion);
        }
    }

    /// Time passes only the first time that a frame is played.
    pub(crate) fn finish(&mut self, frame: Frame) {
        if frame > self.newest {
            self.newest = frame;
            self.flashes.tick_with(FRAME, |_, flash| {
                self.shown.push((flash.explosion, frame - flash.explosion.0));
            });
        }
    }
}
