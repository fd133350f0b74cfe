//! The table of buffers, and the hooks that see what a game wrote through a mapping.

use crate::opengl::follow::recorded;
use crate::opengl::stream::{Arguments, Bytes};
use crate::opengl::{driver, gl};
use crate::session::{inside, wants_system_call};
use crate::text::Text;

followed! { Setting:
    glBindBuffer(target: u32, buffer: u32);
    glBindBufferBase(target: u32, index: u32, buffer: u32);
    glBindBufferRange(target: u32, index: u32, buffer: u32, offset: usize, size: usize);
    glBufferData | glBufferStorage(target: u32, size: usize, data: Bytes [size], usage: u32);
    glBufferSubData(target: u32, offset: usize, size: usize, data: Bytes [size]);
    glCopyBufferSubData(from: u32, to: u32, read: usize, write: usize, size: usize);
    glDeleteBuffers(count: i32, names: *const u32 [count]);
}

/// Records a part of a mapping that the game flushes, or all of one that needs no flush.
fn record_written(target: u32, flushed: Option<[usize; 2]>) {
    let Some(current) = recorded() else { return };
    let (start, [access, offset, length]) = inside(|| {
        let names = [gl::BUFFER_ACCESS_FLAGS, gl::BUFFER_MAP_OFFSET, gl::BUFFER_MAP_LENGTH];
        driver::quietly(|| {
            let start = driver::pointer(|out| {
                driver::glGetBufferPointerv(target, gl::BUFFER_MAP_POINTER, out)
            });
            (start, names.map(|name| driver::buffer_parameter(target, name)))
        })
    });
    let has = |bit: u32| access as u32 & bit != 0;
    if !has(gl::MAP_WRITE_BIT) || has(gl::MAP_FLUSH_EXPLICIT_BIT) != flushed.is_some() {
        return;
    }
    let [from, count] = flushed.unwrap_or([0, length]);
    let mapping = Text::at(start as *const _);
    if let Some(bytes) = mapping.first(length).get(from..from.saturating_add(count)) {
        let arguments = Arguments::of([target as usize, offset + from, count]).with_bytes(bytes);
        current.add("glBufferSubData", &arguments);
    }
}

hooks! { real if wants_system_call;
    fn glFlushMappedBufferRange(target: u32, offset: usize, length: usize) -> () {
        record_written(target, Some([offset, length]));
        inside(|| real(target, offset, length));
    }

    fn glUnmapBuffer(target: u32) -> u8 {
        record_written(target, None);
        inside(|| real(target))
    }
}
