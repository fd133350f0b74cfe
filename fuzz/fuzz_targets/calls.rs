//! A game's calls to OpenGL: the reader of calls, and the machine that follows them.

#![no_main]

use laige_gl::{Machine, Memory, Name, Names};

/// A game whose memory holds the same byte everywhere, in a project with no art.
struct Plain;

impl Memory for Plain {
    fn read(&mut self, _: u64, length: usize) -> Option<Vec<u8>> {
        (length < 1 << 20).then(|| vec![0x3c; length])
    }

    fn write(&mut self, _: u64, _: &[u8]) {}

    fn write_pack_buffer(&mut self, _: u64, _: &[u8]) {}
}

impl Names for Plain {
    fn name(&mut self, _: [u32; 2], _: &[u8]) -> Option<Name> {
        None
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut machine = Machine::new(Box::new(Plain));
    let _ = machine.run(bytes, &mut Plain).and_then(|()| machine.end_tick());
});
