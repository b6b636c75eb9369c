//! A bad connection between two peers in one process.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use ggrs::{Message, NonBlockingSocket};

pub(crate) struct Link {
    /// The share of packets that never arrive.
    pub(crate) loss: f32,
    /// In frames. The caller advances it.
    pub(crate) now: u32,
    in_flight: Vec<Packet>,
    random: Rng,
}

struct Packet {
    to: usize,
    arrives: u32,
    message: Message,
}

impl Link {
    pub(crate) fn new() -> Rc<RefCell<Self>> {
        Rc::new(RefCell::new(Self {
            loss: 0.0,
            now: 0,
            in_flight: Vec::new(),
            random: Rng::with_seed(5),
        }))
    }
}

/// One player's end of the link.
pub(crate) struct Socket(pub(crate) usize, pub(crate) Rc<RefCell<Link>>);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        let link = &mut *self.1.borrow_mut();
        if link.random.f32() >= link.loss {
            // The delays differ, so packets overtake each other.
            let arrives = link.now + link.random.u32(2..=5);
            link.in_flight.push(Packet { to, arrives, message: message.clone() });
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let (player, link) = (self.0, &mut *self.1.borrow_mut());
        let arrived = link.in_flight.extract_if(.., |it| it.to == player && it.arrives <= link.now);
        arrived.map(|packet| (1 - player, packet.message)).collect()
    }
}
