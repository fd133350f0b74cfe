//! From a file's bytes to its layers, cels and tags.
//!
//! `aseprite-loader` parses the chunks that matter. This module walks from chunk to chunk itself,
//! because the crate's walk can overflow on a damaged size, and fails on chunks that change no
//! pixel. It also reads the palette, which the crate refuses past 256 colours.

use std::collections::HashMap;
use std::sync::Arc;

use aseprite_loader::binary::chunks::cel::{CelContent, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerType, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::tags::{AnimationDirection, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetFlags, parse_tileset_chunk};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::parse_header;

use super::blend::Mode;
use super::model::{Aseprite, Cel, CelData, Depth, Frame, Layer, TileFormat, Tileset};
use crate::base::limits;
use crate::io::codecs::{LFS_POINTER, check_size, is_lfs_pointer};
use crate::load::assets::tags::{Direction, Tag};

const CUT_SHORT: &str = "the file is damaged or cut short";

pub(in crate::load::assets) fn parse(bytes: &[u8]) -> Result<Aseprite, String> {
    if is_lfs_pointer(bytes) {
        return Err(LFS_POINTER.into());
    }
    let (mut rest, header) = parse_header(bytes).map_err(|_| "it is not an Aseprite file")?;
    let size = [header.width, header.height].map(u32::from);
    check_size(size)?;
    let depth = match header.color_depth {
        ColorDepth::Rgba => Depth::Rgba,
        ColorDepth::Grayscale => Depth::Grey,
        ColorDepth::Indexed => Depth::Indexed(header.transparent_index),
        ColorDepth::Unknown(bits) => return Err(format!("no colour mode has {bits} bits")),
    };
    let mut reader = Reader {
        file: Aseprite {
            size,
            frames: Vec::new(),
            unsupported: Vec::new(),
            depth,
            flattens_groups: header.flags & 2 != 0,
            layers: Vec::new(),
            tilesets: HashMap::new(),
            tags: Vec::new(),
        },
        has_layer_opacity: header.flags & 1 != 0,
        has_new_palette: false,
        palette: Arc::new([[0; 4]; 256]),
        groups: Vec::new(),
        cels: Vec::new(),
    };
    for number in 1..=header.frames {
        reader.frame(&mut rest).map_err(|why| format!("frame {number}: {why}"))?;
    }
    match reader.file.work() {
        _ if header.frames == 0 => Err("it has no frame".into()),
        ..=limits::FLATTENED_PIXELS => Ok(reader.file),
        _ => Err("its cels are past the limit of 4,294,967,296 pixels together".into()),
    }
}

struct Reader {
    file: Aseprite,
    has_layer_opacity: bool,
    /// Once there is a new palette chunk, the old ones are only for old readers.
    has_new_palette: bool,
    palette: Arc<[[u8; 4]; 256]>,
    /// The groups that the next layer may be in, outermost first.
    groups: Vec<usize>,
    /// The cels of the frame that is being read.
    cels: Vec<Cel>,
}

impl Reader {
    fn frame(&mut self, rest: &mut &[u8]) -> Result<(), String> {
        let mut body = sized(rest)?;
        let [magic, old_count, duration, _] = [(); 4].map(|()| word(&mut body));
        if magic? != 0xf1fa {
            return Err(CUT_SHORT.into());
        }
        let count = Some(dword(&mut body)?).filter(|&count| count > 0);
        for _ in 0..count.unwrap_or(old_count?.into()) {
            let mut chunk = sized(&mut body)?;
            match word(&mut chunk)? {
                0x0004 => self.old_palette(chunk, |sample| sample)?,
                0x0011 => self.old_palette(chunk, |sample| sample << 2 | (sample & 63) >> 4)?,
                0x2004 => self.layer(chunk)?,
                0x2005 => self.cel(chunk)?,
                0x2018 => self.tags(chunk)?,
                0x2019 => self.palette(chunk)?,
                0x2023 => self.tileset(chunk)?,
                _ => {}
            }
        }
        let mut cels = std::mem::take(&mut self.cels);
        cels.sort_by_key(|cel| cel.layer);
        if cels.windows(2).any(|pair| pair[0].layer == pair[1].layer) {
            return Err("a layer has two cels".into());
        }
        let (duration, palette) = (duration?.into(), self.palette.clone());
        self.file.frames.push(Frame { duration, palette, cels });
        Ok(())
    }

    fn layer(&mut self, chunk: &[u8]) -> Result<(), String> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        let (_, layer) = parse_layer_chunk(chunk).map_err(|_| "a layer is damaged")?;
        let (name, flags, level) = (layer.name, layer.flags.bits(), layer.child_level.into());
        if level > self.groups.len() {
            return Err(format!("layer {name:?} is in a group that is not there"));
        } else if level >= limits::NESTING {
            return Err("its groups are nested past the limit of 64 levels".into());
        }
        self.groups.truncate(level);
        let (layers, parent) = (&mut self.file.layers, self.groups.last().copied());
        let index = layers.len();
        self.groups.iter().for_each(|&group| layers[group].within.end = index + 1);

        let is_group = layer.layer_type == LayerType::Group;
        let is_background = flags & BACKGROUND != 0;
        let is_drawn =
            flags & (VISIBLE | REFERENCE) == VISIBLE && parent.is_none_or(|p| layers[p].is_drawn);
        let blends = !is_background && (!is_group || self.file.flattens_groups);
        let mode = if blends { Mode::of(layer.blend_mode) } else { Ok(Mode::Normal) };
        if let (Err(number), true) = (mode, is_drawn) {
            self.file.unsupported.push(format!("blend mode {number} of layer {name:?}"));
        }
        if let (LayerType::Unknown(number), true) = (layer.layer_type, is_drawn) {
            self.file.unsupported.push(format!("type {number} of layer {name:?}"));
        }
        layers.push(Layer {
            name: name.into(),
            parent,
            within: index + 1..index + 1,
            is_group,
            is_drawn,
            is_background,
            mode: mode.unwrap_or(Mode::Normal),
            opacity: if blends && self.has_layer_opacity { layer.opacity } else { 255 },
            tileset: layer.tileset_index,
        });
        if is_group {
            self.groups.push(index);
        }
        Ok(())
    }

    fn cel(&mut self, chunk: &[u8]) -> Result<(), String> {
        let (_, cel) = parse_cel_chunk(chunk).map_err(|_| "a cel is damaged")?;
        let index = usize::from(cel.layer_index);
        let layer = self.file.layers.get(index).ok_or("a cel is on a layer that is not there")?;
        if !layer.is_drawn || layer.is_group {
            return Ok(());
        }
        let name = &layer.name;
        let data = match cel.content {
            CelContent::Image(image) => Arc::new(CelData {
                size: [image.width, image.height].map(u32::from),
                bytes: image.data.into(),
                is_compressed: image.compressed,
                tiles: None,
            }),
            CelContent::LinkedCel { frame_position } => {
                let frame = self.file.frames.get(usize::from(frame_position));
                let linked = frame.and_then(|frame| frame.cel(index));
                linked.ok_or_else(|| format!("layer {name:?} links to no cel"))?.data.clone()
            }
            CelContent::CompressedTilemap { width, height, bits_per_tile, data, .. } => {
                if ![8, 16, 32].contains(&bits_per_tile) {
                    return Err(format!("layer {name:?} has tiles of {bits_per_tile} bits"));
                }
                // The parser gives the masks for x and y under each other's names.
                let mut masks = chunk.get(22..).ok_or(CUT_SHORT)?;
                let [id, x, y, diagonal] = [(); 4].map(|()| dword(&mut masks));
                let bytes = usize::from(bits_per_tile / 8);
                Arc::new(CelData {
                    size: [width, height].map(u32::from),
                    bytes: data.into(),
                    is_compressed: true,
                    tiles: Some(TileFormat {
                        bytes,
                        id_mask: id?,
                        flip_masks: [x?, y?, diagonal?],
                    }),
                })
            }
            CelContent::Unknown { cel_type, .. } => {
                self.file.unsupported.push(format!("cel type {cel_type} in layer {name:?}"));
                return Ok(());
            }
        };
        if !data.size.contains(&0) {
            check_size(data.size).map_err(|why| format!("a cel of layer {name:?}: {why}"))?;
        }
        let (position, z_index) = ([cel.x, cel.y].map(i32::from), cel.z_index.into());
        self.cels.push(Cel { layer: index, position, opacity: cel.opacity, z_index, data });
        Ok(())
    }

    fn tags(&mut self, chunk: &[u8]) -> Result<(), String> {
        for tag in parse_tags_chunk(chunk).map_err(|_| "a tag is damaged")?.1.tags {
            let (reverse, ping_pong) = match tag.animation_direction {
                AnimationDirection::Forward => (false, false),
                AnimationDirection::Reverse => (true, false),
                AnimationDirection::PingPong => (false, true),
                AnimationDirection::PingPongReverse => (true, true),
                AnimationDirection::Unknown(number) => {
                    self.file.unsupported.push(format!("direction {number} of tag {:?}", tag.name));
                    (false, false)
                }
            };
            self.file.tags.push(Tag {
                name: tag.name.into(),
                first: (*tag.frames.start()).into(),
                last: (*tag.frames.end()).into(),
                direction: Direction { reverse, ping_pong },
                passes: tag.animation_repeat,
            });
        }
        Ok(())
    }

    fn tileset(&mut self, chunk: &[u8]) -> Result<(), String> {
        let (_, tileset) = parse_tileset_chunk(chunk).map_err(|_| "a tileset is damaged")?;
        let (name, tile) = (tileset.name, [tileset.width, tileset.height].map(u32::from));
        check_size(tile).map_err(|why| format!("a tile of tileset {name:?}: {why}"))?;
        if u64::from(tile[0] * tile[1]) * u64::from(tileset.number_of_tiles) > 1 << 28 {
            return Err(format!("tileset {name:?} is past the limit of 268,435,456 pixels"));
        }
        if tileset.tiles.is_none() {
            self.file.unsupported.push(format!("keeping tileset {name:?} in another file"));
        }
        self.file.tilesets.entry(tileset.id).or_insert(Tileset {
            tile,
            count: tileset.number_of_tiles,
            zero_is_empty: tileset.flags.contains(TilesetFlags::TILE_0_EMPTY),
            packed: tileset.tiles.map(|tiles| tiles.data.into()),
        });
        Ok(())
    }

    fn palette(&mut self, mut chunk: &[u8]) -> Result<(), String> {
        let [_size, first, last, _, _] = [(); 5].map(|()| dword(&mut chunk));
        self.has_new_palette = true;
        // No pixel can name a later entry.
        for index in first?..=last?.min(255) {
            let has_name = word(&mut chunk)? & 1 != 0;
            Arc::make_mut(&mut self.palette)[index as usize] = take(&mut chunk)?;
            if has_name {
                let length = word(&mut chunk)?.into();
                chunk = chunk.get(length..).ok_or(CUT_SHORT)?;
            }
        }
        Ok(())
    }

    fn old_palette(&mut self, chunk: &[u8], widen: fn(u8) -> u8) -> Result<(), String> {
        if self.has_new_palette {
            return Ok(());
        }
        let (_, old) = parse_old_palette_chunk(chunk).map_err(|_| "a palette is damaged")?;
        let mut start = 0;
        for packet in old.packets {
            start += usize::from(packet.entries_to_skip);
            let entries = Arc::make_mut(&mut self.palette).iter_mut().skip(start);
            for (entry, color) in entries.zip(&packet.colors) {
                *entry = [widen(color.red), widen(color.green), widen(color.blue), 255];
            }
            start += packet.colors.len();
        }
        Ok(())
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], &'static str> {
    let (first, rest) = bytes.split_first_chunk().ok_or(CUT_SHORT)?;
    *bytes = rest;
    Ok(*first)
}

fn word(bytes: &mut &[u8]) -> Result<u16, &'static str> {
    take(bytes).map(u16::from_le_bytes)
}

fn dword(bytes: &mut &[u8]) -> Result<u32, &'static str> {
    take(bytes).map(u32::from_le_bytes)
}

/// What follows a length that counts its own four bytes.
fn sized<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], &'static str> {
    let length = (dword(bytes)? as usize).checked_sub(4).ok_or(CUT_SHORT)?;
    bytes.split_off(..length).ok_or(CUT_SHORT)
}
