//! The calls that have not been sent yet, in the encoding that the command reads.

use std::sync::Mutex;

use super::gl;
use crate::link;
use crate::protocol::{Message, Request};
use crate::session::locked;
use crate::text::Text;

/// With this many bytes waiting, they are sent, so that the command works while the game does.
const BATCH_BYTES: usize = 1 << 16;

/// A context, its API, and a window, as the `makeCurrent` call gives them.
pub(crate) type Binding = [usize; 3];

struct Stream {
    bytes: Vec<u8>,
    /// What the calls so far have left current. Each thread of the game has its own.
    binding: Binding,
}

static STREAM: Mutex<Stream> = Mutex::new(Stream { bytes: Vec::new(), binding: [0; 3] });

/// The arguments of one call.
#[derive(Default)]
pub(crate) struct Arguments {
    numbers: Vec<u8>,
    bytes: Vec<u8>,
}

impl Arguments {
    pub(crate) fn of<const N: usize>(numbers: [impl Number; N]) -> Self {
        let mut arguments = Self::default();
        numbers.into_iter().for_each(|number| arguments.push(number));
        arguments
    }

    pub(crate) fn push(&mut self, number: impl Number) {
        self.numbers.extend(number.to_f64().to_le_bytes());
    }

    pub(crate) fn with_bytes(self, bytes: &[u8]) -> Self {
        Self { bytes: bytes.into(), ..self }
    }
}

impl Stream {
    fn add(&mut self, binding: Binding, name: &str, arguments: &Arguments) {
        if std::mem::replace(&mut self.binding, binding) != binding {
            self.write("makeCurrent", &Arguments::of(binding));
        }
        self.write(name, arguments);
    }

    fn write(&mut self, name: &str, Arguments { numbers, bytes }: &Arguments) {
        for field in [name.as_bytes(), numbers, bytes] {
            self.bytes.extend((field.len() as u32).to_le_bytes());
            self.bytes.extend(field);
        }
    }

    fn flush(&mut self) {
        link::send(&Message::Calls { stream: std::mem::take(&mut self.bytes), waits: false });
    }
}

/// Adds a call that was made with this context current.
pub(crate) fn add(binding: Binding, name: &str, arguments: &Arguments) {
    locked(&STREAM, |stream| {
        stream.add(binding, name, arguments);
        if stream.bytes.len() >= BATCH_BYTES {
            stream.flush();
        }
    });
}

pub(crate) fn flush() {
    locked(&STREAM, Stream::flush);
}

/// Adds a call that reads or writes the game's pixels, and serves the command until it is done.
///
/// # Safety
/// The driver must have accepted the call. The command asks for no bytes but those that OpenGL
/// defines it to read or write, so they are then the game's to give.
pub(crate) unsafe fn add_and_serve(binding: Binding, name: &str, arguments: &Arguments) {
    let serve = |request| match request {
        // SAFETY: This is the caller's promise.
        Request::Read(address, length) => unsafe {
            Some(std::slice::from_raw_parts(address as *const u8, length).to_vec())
        },
        Request::Write(address, bytes) => {
            // SAFETY: This is the caller's promise.
            unsafe { bytes.as_ptr().copy_to(address as *mut u8, bytes.len()) };
            None
        }
        Request::WritePackBuffer(offset, bytes) => {
            let write = original!(glBufferSubData: extern "C" fn(u32, u64, usize, *const u8));
            write(gl::PIXEL_PACK_BUFFER, offset, bytes.len(), bytes.as_ptr());
            None
        }
        Request::Done => None,
    };
    locked(&STREAM, |stream| {
        stream.add(binding, name, arguments);
        link::converse(std::mem::take(&mut stream.bytes), serve);
    });
}

/// A C number. A double holds each exactly, and an address too, since those have at most 52 bits.
pub(crate) trait Number: Copy {
    fn to_f64(self) -> f64;
}

/// An argument of a function in a table.
pub(crate) trait Argument {
    /// # Safety
    /// A pointer that is not null must point to `count` values.
    unsafe fn add_to(self, arguments: &mut Arguments, count: usize);
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Number for $type {
            fn to_f64(self) -> f64 {
                self as f64
            }
        }

        impl Argument for $type {
            unsafe fn add_to(self, arguments: &mut Arguments, _: usize) {
                arguments.push(self);
            }
        }
    )*};
}

numbers!(i8 u8 i16 u16 i32 u32 usize f32 f64);

impl<T: Number> Argument for *const T {
    unsafe fn add_to(self, arguments: &mut Arguments, count: usize) {
        for index in (0..count).filter(|_| !self.is_null()) {
            // SAFETY: This is the caller's promise.
            arguments.push(unsafe { self.add(index).read_unaligned() });
        }
    }
}

/// The contents for a buffer or a compressed texture.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Bytes(pub(crate) *const u8);

impl Argument for Bytes {
    unsafe fn add_to(self, arguments: &mut Arguments, count: usize) {
        arguments.bytes.extend(Text::at(self.0.cast()).first(count));
    }
}

impl Argument for Text {
    unsafe fn add_to(self, arguments: &mut Arguments, _: usize) {
        arguments.bytes.extend(self.bytes());
    }
}
