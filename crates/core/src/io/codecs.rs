//! Decoding image files to 8-bit RGBA, with their samples as stored.
//!
//! Every decoder works in integers, or in floats whose results IEEE 754 defines. JPEG's has other
//! code for some processors, which is turned off. So a file gives the same texels on any machine.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use image::{ColorType, ImageDecoder, ImageError, ImageFormat, ImageReader};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::files;
use super::store::Stream;
use crate::limits;
use crate::text::thousands;

/// An image whose header has been read, and whose sides are within the limit.
pub struct Decoder<'a> {
    codec: Codec<'a>,
    size: [u32; 2],
}

enum Codec<'a> {
    /// All of the file.
    Jpeg(Vec<u8>),
    Other(Box<dyn ImageDecoder + 'a>),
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
            Ok(format) if format.reading_enabled() || format == ImageFormat::Jpeg => format,
            _ if files::has_extension(name, "tga") => ImageFormat::Tga,
            _ => return Err("it is not a PNG, BMP, GIF, TGA, WebP or JPEG image".into()),
        };
        let decoder = if format == ImageFormat::Jpeg {
            let mut file = Vec::new();
            bytes.take(limits::IMAGE_BYTES).read_to_end(&mut file).map_err(|it| it.to_string())?;
            let mut header = jpeg_decoder(&file);
            header.decode_headers().map_err(describe_jpeg)?;
            let (width, height) = header.dimensions().unwrap_or_default();
            Self { size: [width as u32, height as u32], codec: Codec::Jpeg(file) }
        } else {
            let mut reader = ImageReader::with_format(bytes, format);
            let mut allowed = image::Limits::no_limits();
            allowed.max_alloc = Some(limits::IMAGE_BYTES);
            reader.limits(allowed);
            let inner = reader.into_decoder().map_err(describe)?;
            Self { size: inner.dimensions().into(), codec: Codec::Other(Box::new(inner)) }
        };
        check_size(decoder.size)?;
        Ok(decoder)
    }

    /// The image's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Decodes into one entry a pixel.
    pub fn read(self, pixels: &mut [[u8; 4]]) -> Result<(), String> {
        let inner = match self.codec {
            Codec::Jpeg(file) => {
                let decoded = jpeg_decoder(&file).decode_into(pixels.as_flattened_mut());
                return decoded.map_err(describe_jpeg);
            }
            Codec::Other(inner) => inner,
        };
        let color = inner.color_type();
        if color == ColorType::Rgba8 {
            return inner.read_image_boxed(pixels.as_flattened_mut()).map_err(describe);
        }
        let mut stored: Vec<u8> = bytemuck::try_zeroed_vec(inner.total_bytes() as usize)
            .map_err(|()| "there is not enough memory to decode it")?;
        inner.read_image_boxed(&mut stored).map_err(describe)?;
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

/// A decoder to RGBA that takes no path for a particular processor.
fn jpeg_decoder(file: &[u8]) -> JpegDecoder<ZCursor<&[u8]>> {
    let options = DecoderOptions::default()
        .set_use_unsafe(false)
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    JpegDecoder::new_with_options(ZCursor::new(file), options)
}

fn describe_jpeg(error: DecodeErrors) -> String {
    format!("the image is damaged: {}", error.to_string().trim_end())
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
