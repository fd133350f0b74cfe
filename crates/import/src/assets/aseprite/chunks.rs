//! The header and the chunks that affect a picture, field by field as Aseprite's
//! `ase-file-specs.md` lays them out. What the values mean is left to [`read`](super::read).

use std::borrow::Cow;

use super::bytes::{Bytes, CutShort};
use super::model::TileFormat;

pub(super) struct Header {
    pub(super) frames: u16,
    pub(super) size: [u32; 2],
    pub(super) bits_per_pixel: u16,
    pub(super) has_layer_opacity: bool,
    pub(super) flattens_groups: bool,
    /// Milliseconds for each frame that has no duration of its own.
    pub(super) speed: u16,
    pub(super) transparent_index: u8,
    /// The width and height of a pixel. A 0 means that pixels are square.
    pub(super) pixel_ratio: [u8; 2],
}

impl Header {
    /// It is `None` for a file of another kind.
    pub(super) fn read(file: &mut Bytes<'_>) -> Result<Option<Self>, CutShort> {
        let mut bytes = Bytes(file.take(128)?);
        let (_file_size, magic) = (bytes.dword()?, bytes.word()?);
        if magic != 0xa5e0 {
            return Ok(None);
        }
        let (frames, size, bits_per_pixel) = (bytes.word()?, bytes.size()?, bytes.word()?);
        let (flags, speed) = (bytes.dword()?, bytes.word()?);
        bytes.skip(8)?;
        let transparent_index = bytes.byte()?;
        bytes.skip(5)?;
        Ok(Some(Self {
            frames,
            size,
            bits_per_pixel,
            has_layer_opacity: flags & 1 != 0,
            flattens_groups: flags & 2 != 0,
            speed,
            transparent_index,
            pixel_ratio: bytes.array()?,
        }))
    }
}

pub(super) struct LayerChunk<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) kind: LayerKind,
    pub(super) is_visible: bool,
    pub(super) is_background: bool,
    pub(super) is_reference: bool,
    /// The number of groups around it.
    pub(super) level: usize,
    pub(super) blend_mode: u16,
    pub(super) opacity: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LayerKind {
    Image,
    Group,
    Tilemap { tileset: u32 },
    Unknown(u16),
}

impl<'a> LayerChunk<'a> {
    pub(super) fn read(mut bytes: Bytes<'a>) -> Result<Self, CutShort> {
        let (flags, kind, level) = (bytes.word()?, bytes.word()?, bytes.word()?);
        let (_default_size, blend_mode, opacity) = (bytes.size()?, bytes.word()?, bytes.byte()?);
        bytes.skip(3)?;
        let name = bytes.string()?;
        let kind = match kind {
            0 => LayerKind::Image,
            1 => LayerKind::Group,
            2 => LayerKind::Tilemap { tileset: bytes.dword()? },
            _ => LayerKind::Unknown(kind),
        };
        Ok(Self {
            name,
            kind,
            is_visible: flags & 1 != 0,
            is_background: flags & 8 != 0,
            is_reference: flags & 64 != 0,
            level: level.into(),
            blend_mode,
            opacity,
        })
    }
}

pub(super) struct CelChunk<'a> {
    pub(super) layer: usize,
    pub(super) position: [i32; 2],
    pub(super) opacity: u8,
    pub(super) z_index: i32,
    pub(super) content: CelContent<'a>,
}

pub(super) enum CelContent<'a> {
    Image { size: [u32; 2], pixels: &'a [u8], is_compressed: bool },
    Link { frame: usize },
    Tilemap { size: [u32; 2], tiles: &'a [u8], format: TileFormat },
    Unknown(u16),
}

impl<'a> CelChunk<'a> {
    pub(super) fn read(mut bytes: Bytes<'a>) -> Result<Self, CutShort> {
        let layer = bytes.word()?.into();
        let position = [bytes.short()?.into(), bytes.short()?.into()];
        let (opacity, kind, z_index) = (bytes.byte()?, bytes.word()?, bytes.short()?.into());
        bytes.skip(5)?;
        let content = match kind {
            0 | 2 => {
                let size = bytes.size()?;
                CelContent::Image { size, pixels: bytes.0, is_compressed: kind == 2 }
            }
            1 => CelContent::Link { frame: bytes.word()?.into() },
            3 => {
                let (size, bits, id_mask) = (bytes.size()?, bytes.word()?, bytes.dword()?);
                let flip_masks = [bytes.dword()?, bytes.dword()?, bytes.dword()?];
                bytes.skip(10)?;
                let format = TileFormat { bits, id_mask, flip_masks };
                CelContent::Tilemap { size, tiles: bytes.0, format }
            }
            _ => CelContent::Unknown(kind),
        };
        Ok(Self { layer, position, opacity, z_index, content })
    }
}

/// One entry of the chunk of tags.
pub(super) struct TagEntry<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) from: u16,
    pub(super) to: u16,
    pub(super) direction: u8,
    pub(super) repeat: u16,
}

impl<'a> TagEntry<'a> {
    pub(super) fn read_all(mut bytes: Bytes<'a>) -> Result<Vec<Self>, CutShort> {
        let count = bytes.word()?;
        bytes.skip(8)?;
        let mut tags = Vec::new();
        for _ in 0..count {
            let (from, to) = (bytes.word()?, bytes.word()?);
            let (direction, repeat) = (bytes.byte()?, bytes.word()?);
            bytes.skip(10)?;
            tags.push(Self { name: bytes.string()?, from, to, direction, repeat });
        }
        Ok(tags)
    }
}

pub(super) struct TilesetChunk<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) id: u32,
    pub(super) count: u32,
    pub(super) tile: [u32; 2],
    pub(super) zero_is_empty: bool,
    /// Compressed, and absent if they are only in another file.
    pub(super) pixels: Option<&'a [u8]>,
}

impl<'a> TilesetChunk<'a> {
    pub(super) fn read(mut bytes: Bytes<'a>) -> Result<Self, CutShort> {
        const LINKS_TO_FILE: u32 = 1;
        const HOLDS_PIXELS: u32 = 2;
        const ZERO_IS_EMPTY: u32 = 4;
        let (id, flags) = (bytes.dword()?, bytes.dword()?);
        let (count, tile) = (bytes.dword()?, bytes.size()?);
        bytes.skip(16)?;
        let name = bytes.string()?;
        if flags & LINKS_TO_FILE != 0 {
            bytes.skip(8)?;
        }
        let mut pixels = None;
        if flags & HOLDS_PIXELS != 0 {
            let length = bytes.dword()?;
            pixels = Some(bytes.take(length as usize)?);
        }
        Ok(Self { name, id, count, tile, zero_is_empty: flags & ZERO_IS_EMPTY != 0, pixels })
    }
}

/// A slice's name, and the numbers of all its keys.
type Slice<'a> = (Cow<'a, str>, Vec<i32>);

/// Reads a slice, if it has a pivot or a nine-patch centre.
pub(super) fn read_slice<'a>(mut bytes: Bytes<'a>) -> Result<Option<Slice<'a>>, CutShort> {
    const NINE_PATCH_OR_PIVOT: u32 = 3;
    let (_keys, flags, _reserved) = (bytes.dword()?, bytes.dword()?, bytes.dword()?);
    let name = bytes.string()?;
    let numbers = bytes.0.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect();
    Ok((flags & NINE_PATCH_OR_PIVOT != 0).then_some((name, numbers)))
}

/// Sets the colours that a palette chunk changes. No pixel can name one past the first 256.
pub(super) fn read_palette(
    mut bytes: Bytes<'_>,
    palette: &mut [[u8; 4]; 256],
) -> Result<(), CutShort> {
    let (_size, first, last) = (bytes.dword()?, bytes.dword()?, bytes.dword()?);
    bytes.skip(8)?;
    for index in first..=last.min(255) {
        let has_name = bytes.word()? & 1 != 0;
        palette[index as usize] = bytes.array()?;
        if has_name {
            bytes.string()?;
        }
    }
    Ok(())
}

/// The same for the two older chunks. `widen` makes 8 bits of a stored sample.
pub(super) fn read_old_palette(
    mut bytes: Bytes<'_>,
    widen: fn(u8) -> u8,
    palette: &mut [[u8; 4]; 256],
) -> Result<(), CutShort> {
    let mut index = 0;
    for _packet in 0..bytes.word()? {
        index += usize::from(bytes.byte()?);
        let count = bytes.byte()?;
        for _ in 0..if count == 0 { 256 } else { u16::from(count) } {
            let [r, g, b] = bytes.array()?.map(widen);
            if let Some(color) = palette.get_mut(index) {
                *color = [r, g, b, 255];
            }
            index += 1;
        }
    }
    Ok(())
}
