//! The singleton.

mod one_thread;
mod threads;
