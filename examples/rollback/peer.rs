//! One player's copy of the game, doing what `ggrs` asks: save, load, or play a frame.

use ggrs::{Config, Frame, GgrsRequest, PredictRepeatLast};
use pool_core::{Registry, RegistrySnapshot};

use crate::game::{self, Drone, Input, World};
use crate::screen::Screen;

/// The most frames that `ggrs` may play on a guess, and so go back.
pub(crate) const MAX_PREDICTION: usize = 8;

/// A desync is noticed some frames after it began, and explaining it takes the snapshots of that
/// frame.
const KEPT_FRAMES: usize = 8 * MAX_PREDICTION;

pub(crate) struct Session;

impl Config for Session {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    /// `ggrs` would drop each state for the next. We keep ours, and write over them.
    type State = ();
    type Address = usize;
}

pub(crate) struct Peer {
    pools: Registry,
    pub(crate) screen: Screen,
    frame: Frame,
    /// The newest frames, in a ring.
    snapshots: Vec<RegistrySnapshot<World>>,
    /// The checksum of each frame, as it was last played.
    pub(crate) checksums: Vec<u64>,
    pub(crate) rollbacks: usize,
    pub(crate) allocations: u64,
    /// A frame in which this peer has a bug.
    pub(crate) slips_in: Option<Frame>,
}

impl Peer {
    /// It keeps the checksums of frames 0 to `last_frame`.
    pub(crate) fn new(last_frame: Frame) -> Self {
        let mut pools = game::new_world();
        let snapshot = |pools: &Registry| pools.snapshot::<World>().expect("every pool is listed");

        // Warming up: the pools and snapshots all take their largest size once, and keep the
        // memory.
        let start = snapshot(&pools);
        game::crowd(&mut pools);
        let snapshots: Vec<_> = (0..KEPT_FRAMES).map(|_| snapshot(&pools)).collect();
        let _ = snapshots[0].checksum();
        pools.release_all();
        pools.restore(&start).expect("it is this registry's own");

        let checksums = vec![0; last_frame as usize + 1];
        Self {
            pools,
            screen: Screen::new(last_frame),
            frame: 0,
            snapshots,
            checksums,
            rollbacks: 0,
            allocations: 0,
            slips_in: None,
        }
    }

    pub(crate) fn fulfil(&mut self, requests: &[GgrsRequest<Session>]) {
        let counted = allocation_counter::measure(|| {
            for request in requests {
                match request {
                    GgrsRequest::SaveGameState { cell, frame } => {
                        cell.save(*frame, None, Some(self.save().into()))
                    }
                    GgrsRequest::LoadGameState { frame, .. } => self.load(*frame),
                    GgrsRequest::AdvanceFrame { inputs } => {
                        self.advance([inputs[0].0, inputs[1].0])
                    }
                }
            }
        });
        self.allocations += counted.count_total;
    }

    pub(crate) fn save(&mut self) -> u64 {
        let place = self.frame as usize % self.snapshots.len();
        let saved = &mut self.snapshots[place];
        self.pools.snapshot_into(saved).expect("every pool is listed");
        let checksum = saved.checksum();
        if let Some(kept) = self.checksums.get_mut(self.frame as usize) {
            *kept = checksum;
        }
        checksum
    }

    fn load(&mut self, frame: Frame) {
        let saved = &self.snapshots[frame as usize % self.snapshots.len()];
        self.pools.restore(saved).expect("it is this registry's own");
        self.frame = frame;
        self.rollbacks += 1;
    }

    pub(crate) fn advance(&mut self, inputs: [Input; 2]) {
        game::step(&mut self.pools, inputs, |at| self.screen.explode((self.frame, at)));
        self.screen.finish(self.frame);
        self.frame += 1;
        if self.slips_in == Some(self.frame) {
            self.pools.iter_mut::<Drone>().take(1).for_each(|(_, drone)| drone.charge += 12);
        }
    }

    /// The snapshot of one of the last `KEPT_FRAMES` frames.
    pub(crate) fn snapshot(&self, frame: Frame) -> &RegistrySnapshot<World> {
        &self.snapshots[frame as usize % KEPT_FRAMES]
    }
}
