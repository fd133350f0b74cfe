//! The memory of a game that waits in a call, reached over the link.

use laige_gl::Memory;
use laige_preload::protocol::{Message, Request};

use crate::link::{Link, Peer};

pub(crate) struct GameMemory<'a> {
    link: &'a mut Link,
    /// There is none if the game has gone on, as it does after any call that moves no pixels.
    waiting: Option<Peer>,
}

impl<'a> GameMemory<'a> {
    pub(crate) fn new(link: &'a mut Link, waiting: Option<Peer>) -> Self {
        Self { link, waiting }
    }

    /// Lets the game go on.
    pub(crate) fn finish(mut self) {
        self.request(&Request::Done);
    }

    fn request(&mut self, request: &Request) {
        if let Some(peer) = self.waiting {
            self.link.reply(peer, request);
        }
    }
}

impl Memory for GameMemory<'_> {
    fn read(&mut self, address: u64, length: usize) -> Option<Vec<u8>> {
        self.request(&Request::Read(address, length));
        match self.link.receive_from(self.waiting?)? {
            Message::Memory(bytes) => Some(bytes),
            _ => None,
        }
    }

    fn write(&mut self, address: u64, bytes: &[u8]) {
        self.request(&Request::Write(address, bytes.into()));
    }

    fn write_pack_buffer(&mut self, offset: u64, bytes: &[u8]) {
        self.request(&Request::WritePackBuffer(offset, bytes.into()));
    }
}
