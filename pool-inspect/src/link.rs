//! The channel between the game's thread and the server's threads. The page sends questions and the
//! game answers them. The game's end never blocks.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::state::{Query, State};

/// How long to wait for an answer. A game that takes longer counts as paused.
const PATIENCE: Duration = Duration::from_secs(1);
const BETWEEN_CHECKS: Duration = Duration::from_millis(5);
const MOST_QUESTIONS: usize = 16;

/// The page's request to turn tracing on or off. It is `None` again once the game has taken it.
type Switch = Arc<Mutex<Option<bool>>>;

pub(crate) struct Question {
    pub(crate) query: Query,
    deadline: Instant,
    reply: SyncSender<State>,
}

impl Question {
    pub(crate) fn answer(self, state: State) {
        // The server may have stopped waiting for this answer, so ignore a failure.
        _ = self.reply.try_send(state);
    }
}

pub(crate) struct GameEnd {
    /// The mutex is never locked. It is here only to make `Inspector` `Sync`, as an engine's
    /// resource must be.
    questions: Mutex<Receiver<Question>>,
    switch: Switch,
}

#[derive(Clone)]
pub(crate) struct PageEnd {
    questions: SyncSender<Question>,
    switch: Switch,
}

pub(crate) fn new() -> (GameEnd, PageEnd) {
    let ((sender, receiver), switch) = (mpsc::sync_channel(MOST_QUESTIONS), Switch::default());
    let game = GameEnd { questions: Mutex::new(receiver), switch: Arc::clone(&switch) };
    (game, PageEnd { questions: sender, switch })
}

impl GameEnd {
    pub(crate) fn take_switch(&self) -> Option<bool> {
        self.switch.try_lock().ok()?.take()
    }

    /// The next question to answer. It skips those that timed out while the game was paused.
    pub(crate) fn next_question(&mut self, now: Instant) -> Option<Question> {
        self.questions.get_mut().ok()?.try_iter().find(|it| now < it.deadline)
    }
}

impl PageEnd {
    pub(crate) fn set_switch(&self, is_on: bool) {
        *self.switch.lock().expect("nothing panics with this lock") = Some(is_on);
    }

    /// Asks the game for its state, and waits for the answer. Returns `None` if the game is paused.
    pub(crate) fn ask(&self, query: Query) -> Option<State> {
        let (reply, answer) = mpsc::sync_channel(1);
        let deadline = Instant::now() + PATIENCE;
        self.questions.try_send(Question { query, deadline, reply }).ok()?;
        // Poll instead of blocking on the channel. Otherwise the game's thread would wake this one,
        // and might lose its core to it.
        while Instant::now() < deadline {
            thread::sleep(BETWEEN_CHECKS);
            if let Ok(state) = answer.try_recv() {
                return Some(state);
            }
        }
        None
    }
}
