//! Decoding base64, and decompressing data whose size is known beforehand.

use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::bufread::{GzDecoder, ZlibDecoder};

use crate::text::thousands;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    None,
    /// In a zlib or a gzip wrapper: editors take either for the other.
    Deflate,
    Zstd,
}

/// White space is skipped, and padding is optional.
pub fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    let lenient =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient);
    // Most data has no white space, and need not be copied.
    (engine.decode(text))
        .or_else(|_| engine.decode(String::from_iter(text.split_ascii_whitespace())))
        .map_err(|_| "the data is not base64, or is cut short".into())
}

/// At most `size` bytes. Decompression stops as soon as the data is known to be longer.
pub fn inflate(packed: &[u8], compression: Compression, size: usize) -> Result<Vec<u8>, String> {
    let damaged = |why: &dyn std::fmt::Display| format!("the compressed data is damaged: {why}");
    let too_long =
        || format!("the data runs past the {} bytes that it should hold", thousands(size as u64));
    let read = |decoder: &mut dyn Read| {
        let mut bytes = Vec::new();
        decoder.take(size as u64 + 1).read_to_end(&mut bytes).map_err(|why| damaged(&why))?;
        Ok::<_, String>(bytes)
    };
    let bytes = match (compression, packed) {
        (Compression::None, mut bytes) => read(&mut bytes)?,
        (Compression::Deflate, [0x1f, 0x8b, ..]) => read(&mut GzDecoder::new(packed))?,
        (Compression::Deflate, _) => read(&mut ZlibDecoder::new(packed))?,
        (Compression::Zstd, _) => {
            let decoder = zstd::Decoder::with_buffer(packed).map_err(|why| damaged(&why))?;
            read(&mut decoder.single_frame())?
        }
    };
    if bytes.len() > size { Err(too_long()) } else { Ok(bytes) }
}
