//! The hash of 32-bit words.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Hashes words as their little-endian bytes.
pub fn hash_words(words: &[u32], seed: u64) -> u64 {
    if cfg!(target_endian = "little") {
        return xxh3_64_with_seed(bytemuck::cast_slice(words), seed);
    }
    xxh3_64_with_seed(&Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())), seed)
}
