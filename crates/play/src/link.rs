//! The command's end of the socket to a hooked game.
//!
//! Each process that calls a hook connects. A thread reads each connection, so that the game draws its
//! next tick while the last is being written.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use laige_preload::protocol::{self, Message, Report};
use serde::Serialize;

/// How many messages a game may be ahead. It bounds the memory that they hold.
const MAX_QUEUED: usize = 8;

/// A process at the other end, by the order of connecting.
pub(crate) type Peer = usize;

pub(crate) struct Link {
    listener: socket::Listener,
    replies: Vec<Box<dyn Write>>,
    /// There is none once the game has been stopped.
    sender: Option<SyncSender<(Peer, Message)>>,
    messages: Receiver<(Peer, Message)>,
    /// What other processes sent while one was waited for.
    postponed: VecDeque<(Peer, Message)>,
    /// The ids of the processes that have connected.
    pub(crate) processes: Vec<u32>,
    reports: Vec<Report>,
}

impl Link {
    pub(crate) fn listen(scratch: &Path) -> io::Result<Self> {
        let (sender, messages) = mpsc::sync_channel(MAX_QUEUED);
        let (listener, sender) = (socket::Listener::bind(scratch)?, Some(sender));
        let (replies, postponed, processes, reports) = Default::default();
        Ok(Self { listener, replies, sender, messages, postponed, processes, reports })
    }

    /// The next message, if one comes in time.
    pub(crate) fn receive(&mut self, timeout: Duration) -> Option<(Peer, Message)> {
        self.accept();
        let next = self.postponed.pop_front();
        let (peer, message) = next.or_else(|| self.messages.recv_timeout(timeout).ok())?;
        match &message {
            Message::Hello(process) => self.processes.push(*process),
            Message::Report(report) => self.reports.push(report.clone()),
            _ => {}
        }
        Some((peer, message))
    }

    /// The answer of a process that has been asked for something, unless it has died.
    pub(crate) fn receive_from(&mut self, wanted: Peer) -> Option<Message> {
        loop {
            match self.messages.recv_timeout(Duration::from_secs(10)).ok()? {
                (peer, message) if peer == wanted => return Some(message),
                other => self.postponed.push_back(other),
            }
        }
    }

    /// The next of the messages that a game sent before it was stopped.
    pub(crate) fn receive_rest(&mut self) -> Option<(Peer, Message)> {
        self.accept();
        self.sender = None;
        // A process that escaped being stopped may hold its connection open.
        self.receive(Duration::from_secs(10))
    }

    /// If the game has gone, its ending will tell why.
    pub(crate) fn reply(&mut self, peer: Peer, reply: &impl Serialize) {
        let _ = protocol::send(&mut self.replies[peer], reply);
    }

    /// What the hooks have found, if any call has come through one.
    pub(crate) fn reports(&self) -> Option<&[Report]> {
        (!self.replies.is_empty()).then_some(&self.reports)
    }

    fn accept(&mut self) {
        while let Some(sender) = self.sender.clone()
            && let Some((reader, writer)) = self.listener.accept()
        {
            let peer = self.replies.len();
            self.replies.push(writer);
            std::thread::spawn(move || {
                let mut reader = BufReader::with_capacity(1 << 16, reader);
                while let Ok(message) = protocol::receive(&mut reader)
                    && sender.send((peer, message)).is_ok()
                {}
            });
        }
    }
}

/// The two halves of a connection.
type Halves = (Box<dyn Read + Send>, Box<dyn Write>);

#[cfg(target_os = "linux")]
mod socket {
    use std::os::fd::AsRawFd;
    use std::os::unix::net::UnixListener;

    use super::{Halves, Path, io, protocol};

    pub(super) struct Listener(UnixListener);

    impl Listener {
        pub(super) fn bind(folder: &Path) -> io::Result<Self> {
            // A socket's address holds 107 bytes, and the folder's path may be longer.
            let folder = std::fs::File::open(folder)?;
            let address = format!("/proc/self/fd/{}/{}", folder.as_raw_fd(), protocol::SOCKET);
            let listener = UnixListener::bind(address)?;
            listener.set_nonblocking(true)?;
            Ok(Self(listener))
        }

        pub(super) fn accept(&self) -> Option<Halves> {
            let (socket, _) = self.0.accept().ok()?;
            Some((Box::new(socket.try_clone().ok()?), Box::new(socket)))
        }
    }
}

/// No game is hooked on other systems.
#[cfg(not(target_os = "linux"))]
mod socket {
    use super::{Halves, Path, io};

    pub(super) enum Listener {}

    impl Listener {
        pub(super) fn bind(_: &Path) -> io::Result<Self> {
            Err(io::ErrorKind::Unsupported.into())
        }

        pub(super) fn accept(&self) -> Option<Halves> {
            match *self {}
        }
    }
}
