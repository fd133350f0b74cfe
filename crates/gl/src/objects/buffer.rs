//! Buffers of vertices, indices, uniforms or pixels.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::refusal::{Refusal, Result};

const MAX_BYTES: u64 = 1 << 30;

/// A clone keeps the contents as they are now, and is cheap.
#[derive(Clone, Default)]
pub(crate) struct Buffer {
    bytes: Rc<Vec<u8>>,
    /// No other contents have had this number. It is 0 for contents that are not worth caching.
    pub(crate) version: u64,
}

impl Buffer {
    /// Bytes that one draw uses.
    pub(crate) fn temporary(bytes: Vec<u8>) -> Self {
        Self { bytes: bytes.into(), version: 0 }
    }

    /// It has `size` bytes, which are zero after those of `start`.
    pub(crate) fn new(size: u64, start: &[u8]) -> Result<Self> {
        let size = Refusal::unless_within(size, MAX_BYTES, "bytes in a buffer")?;
        let mut buffer = Self::temporary(vec![0; size]);
        buffer.write(0, start);
        Ok(buffer)
    }

    /// Up to `length` bytes from an offset on.
    pub(crate) fn range(&self, offset: u64, length: u64) -> &[u8] {
        let rest = self.bytes.get(offset as usize..).unwrap_or_default();
        rest.get(..length as usize).unwrap_or(rest)
    }

    /// What does not fit is left out.
    pub(crate) fn write(&mut self, offset: u64, bytes: &[u8]) {
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        self.version = VERSIONS.fetch_add(1, Relaxed);
        let room = Rc::make_mut(&mut self.bytes).get_mut(offset as usize..).unwrap_or_default();
        let length = room.len().min(bytes.len());
        room[..length].copy_from_slice(&bytes[..length]);
    }
}
