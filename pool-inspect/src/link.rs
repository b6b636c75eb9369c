//! The channel between the game's thread and the server's threads. The page sends questions and the
//! game answers them. The game's end never blocks.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use crate::task::{Frame, Task};

/// A game that plays no frame for this long counts as paused.
const PATIENCE: Duration = Duration::from_secs(1);
const BETWEEN_CHECKS: Duration = Duration::from_millis(5);
/// The limit on the questions that the game works on, and on those that wait their turn.
const MOST_QUESTIONS: usize = 32;

struct Shared {
    /// A random name for this run of the game, by which a page notices a restart.
    run: String,
    /// The page's request to turn tracing on or off. It is `None` again once the game has taken it.
    switch: Mutex<Option<bool>>,
    /// How many times the game has checked for questions. While this rises, the game is playing.
    pulse: AtomicUsize,
}

struct Question {
    task: Box<dyn Task>,
    /// Where the finished task goes. The server drops its end if it stops waiting.
    reply: Weak<SyncSender<Box<dyn Task>>>,
}

struct Questions {
    waiting: Receiver<Question>,
    begun: VecDeque<Question>,
}

pub(crate) struct GameEnd {
    /// The mutex is never locked. It is here only to make `Inspector` `Sync`, as an engine's
    /// resource must be.
    questions: Mutex<Questions>,
    shared: Arc<Shared>,
}

#[derive(Clone)]
pub(crate) struct PageEnd {
    questions: SyncSender<Question>,
    shared: Arc<Shared>,
}

pub(crate) fn new() -> (GameEnd, PageEnd) {
    let run = format!("{:08x}", RandomState::new().hash_one(SystemTime::now()) as u32);
    let shared = Arc::new(Shared { run, switch: Mutex::default(), pulse: AtomicUsize::new(0) });
    let (sender, waiting) = mpsc::sync_channel(MOST_QUESTIONS);
    let questions = Mutex::new(Questions { waiting, begun: VecDeque::new() });
    (GameEnd { questions, shared: Arc::clone(&shared) }, PageEnd { questions: sender, shared })
}

impl GameEnd {
    pub(crate) fn take_switch(&self) -> Option<bool> {
        self.shared.switch.try_lock().ok()?.take()
    }

    pub(crate) fn take_questions(&mut self) {
        self.shared.pulse.fetch_add(1, Relaxed);
        let Questions { waiting, begun } = self.questions();
        begun.extend(waiting.try_iter().take(MOST_QUESTIONS - begun.len()));
    }

    /// Works on the questions until the frame's budget is spent. An unfinished question goes to the
    /// back of the queue, so that a long search does not hold up the others.
    pub(crate) fn answer(&mut self, frame: &mut Frame<'_>) {
        let begun = &mut self.questions().begun;
        while let Some(mut question) = begun.pop_front() {
            let Some(reply) = question.reply.upgrade() else { continue };
            if !question.task.advance(frame) {
                return begun.push_back(question);
            }
            // The server may just have stopped waiting for this answer, so ignore a failure.
            _ = reply.try_send(question.task);
        }
    }

    fn questions(&mut self) -> &mut Questions {
        self.questions.get_mut().expect("a mutex that is never locked cannot be poisoned")
    }
}

impl PageEnd {
    pub(crate) fn run(&self) -> &str {
        &self.shared.run
    }

    pub(crate) fn set_switch(&self, is_on: bool) {
        *self.shared.switch.lock().expect("nothing panics with this lock") = Some(is_on);
    }

    /// Has the game do the `task`, and returns its answer, or `null` if the game is paused.
    pub(crate) fn ask(&self, task: Box<dyn Task>) -> Value {
        let Some(task) = self.wait_for(task) else { return Value::Null };
        let mut answer = task.into_json();
        answer["run"] = self.run().into();
        answer
    }

    fn wait_for(&self, task: Box<dyn Task>) -> Option<Box<dyn Task>> {
        let (reply, answer) = mpsc::sync_channel(1);
        let reply = Arc::new(reply);
        self.questions.try_send(Question { task, reply: Arc::downgrade(&reply) }).ok()?;
        let (mut pulse, mut last_heard) = (self.shared.pulse.load(Relaxed), Instant::now());
        // Poll instead of blocking. Otherwise the game's thread would wake this one, and might lose
        // its core to it.
        while last_heard.elapsed() < PATIENCE {
            thread::sleep(BETWEEN_CHECKS);
            if let Ok(task) = answer.try_recv() {
                return Some(task);
            }
            if pulse != self.shared.pulse.load(Relaxed) {
                (pulse, last_heard) = (self.shared.pulse.load(Relaxed), Instant::now());
            }
        }
        None
    }
}
