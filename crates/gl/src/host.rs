//! What a machine asks of the program that runs it.

use std::sync::Arc;

/// The game's memory, where the pixels of uploads and read-backs lie.
pub trait Memory {
    /// These bytes, unless the game has gone.
    fn read(&mut self, address: u64, length: usize) -> Option<Vec<u8>>;
    fn write(&mut self, address: u64, bytes: &[u8]);
    /// Writes into the driver's copy of the bound pixel pack buffer, which the game may map.
    fn write_pack_buffer(&mut self, offset: u64, bytes: &[u8]);
}

/// Finds what pixels are called.
pub trait Names {
    /// The name of an image with these RGBA bytes, if there is one.
    fn name(&mut self, size: [u32; 2], rgba: &[u8]) -> Option<Name>;
}

#[derive(Clone)]
pub struct Name {
    pub text: Arc<str>,
    /// Whether a file of the project has these very bytes, so that a golden need not keep them.
    pub is_file: bool,
}
