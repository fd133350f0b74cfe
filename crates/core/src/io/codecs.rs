//! Decoding image files to 8-bit RGBA, with their samples as stored.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use image::{ColorType, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::files;
use super::store::Stream;
use crate::limits;
use crate::text::thousands;

/// An image whose header has been read, and whose sides are within the limit.
pub struct Decoder<'a> {
    inner: Box<dyn ImageDecoder + 'a>,
    lossy: bool,
}

impl Decoder<'static> {
    pub fn open(path: &Path) -> Result<Self, String> {
        Self::new(BufReader::new(files::open(path)?), path)
    }
}

impl<'a> Decoder<'a> {
    /// The format is told from the bytes; `name` matters only to TGA, which has no signature.
    pub fn new(bytes: impl Stream + 'a, name: &Path) -> Result<Self, String> {
        // With one type of reader, each format's decoder is compiled only once.
        Self::of_stream(Box::new(bytes), name)
    }

    fn of_stream(mut bytes: Box<dyn Stream + 'a>, name: &Path) -> Result<Self, String> {
        let head = bytes.fill_buf().map_err(|cause| cause.to_string())?;
        let format = match image::guess_format(head) {
            _ if head.is_empty() => return Err("the file is empty".into()),
            _ if is_lfs_pointer(head) => return Err(LFS_POINTER.into()),
            Ok(format) if format.reading_enabled() => format,
            _ if files::has_extension(name, "tga") => ImageFormat::Tga,
            _ => return Err("it is not a PNG, BMP, GIF, TGA, WebP or JPEG image".into()),
        };
        let lossy = match format {
            ImageFormat::WebP => {
                is_lossy_webp(&mut bytes).map_err(|cause| describe(cause.into()))?
            }
            format => format == ImageFormat::Jpeg,
        };
        let mut reader = ImageReader::with_format(bytes, format);
        let mut allowed = image::Limits::no_limits();
        allowed.max_alloc = Some(limits::IMAGE_BYTES);
        reader.limits(allowed);
        let decoder = Self { inner: Box::new(reader.into_decoder().map_err(describe)?), lossy };
        check_size(decoder.size())?;
        Ok(decoder)
    }

    pub fn size(&self) -> [u32; 2] {
        self.inner.dimensions().into()
    }

    /// Whether other decoders may give other texels.
    pub fn is_lossy(&self) -> bool {
        self.lossy
    }

    /// Decodes into one entry a pixel.
    pub fn read(self, pixels: &mut [[u8; 4]]) -> Result<(), String> {
        let color = self.inner.color_type();
        if color == ColorType::Rgba8 {
            return self.inner.read_image_boxed(pixels.as_flattened_mut()).map_err(describe);
        }
        let mut stored: Vec<u8> = bytemuck::try_zeroed_vec(self.inner.total_bytes() as usize)
            .map_err(|()| "there is not enough memory to decode it")?;
        self.inner.read_image_boxed(&mut stored).map_err(describe)?;
        if color.bytes_per_pixel() == 2 * color.channel_count() {
            let narrow =
                |sample: &[u8; 2]| ((u32::from(u16::from_ne_bytes(*sample)) + 128) / 257) as u8;
            stored = stored.as_chunks().0.iter().map(narrow).collect();
        }
        match color.channel_count() {
            1 => expand(&stored, pixels, |[v]| [v, v, v, 255]),
            2 => expand(&stored, pixels, |[v, a]| [v, v, v, a]),
            3 => expand(&stored, pixels, |[r, g, b]| [r, g, b, 255]),
            _ => expand(&stored, pixels, |rgba| rgba),
        }
        Ok(())
    }
}

fn expand<const N: usize>(
    stored: &[u8],
    pixels: &mut [[u8; 4]],
    rgba: impl Fn([u8; N]) -> [u8; 4],
) {
    for (pixel, &samples) in pixels.iter_mut().zip(stored.as_chunks().0) {
        *pixel = rgba(samples);
    }
}

/// Refuses an image with no pixels, or with a side past the limit.
pub fn check_size([width, height]: [u32; 2]) -> Result<(), String> {
    if width.max(height) > limits::SIDE {
        let limit = thousands(limits::SIDE);
        Err(format!("it is {width}×{height}, past the limit of {limit} pixels a side"))
    } else if width.min(height) == 0 {
        Err("it has no pixels".into())
    } else {
        Ok(())
    }
}

pub const LFS_POINTER: &str = "it is a Git LFS pointer, not the file itself; run `git lfs pull`";

pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

/// Walks the RIFF chunks to the first picture, and rewinds.
fn is_lossy_webp(bytes: &mut (impl Read + Seek)) -> std::io::Result<bool> {
    bytes.seek(SeekFrom::Start(12))?;
    let lossy = loop {
        let mut header = [[0; 4]; 2];
        bytes.read_exact(header.as_flattened_mut())?;
        let length = i64::from(u32::from_le_bytes(header[1]));
        match &header[0] {
            b"VP8 " => break true,
            b"VP8L" => break false,
            // An animation frame holds chunks of its own, after 16 bytes.
            b"ANMF" => bytes.seek_relative(16)?,
            _ => bytes.seek_relative(length + length % 2)?,
        }
    };
    bytes.rewind()?;
    Ok(lossy)
}

fn describe(error: ImageError) -> String {
    match error {
        ImageError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
            "the image is truncated".into()
        }
        ImageError::Limits(_) => {
            format!("the image is past the limit of {} pixels a side", thousands(limits::SIDE))
        }
        other => format!("the image is damaged: {}", other.to_string().trim_end()),
    }
}
