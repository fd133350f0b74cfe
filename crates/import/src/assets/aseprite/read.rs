//! From a file's bytes to its layers, cels and tags.
//!
//! Every block has a length, so the chunks that change no pixel are stepped over unread.

use std::collections::HashMap;
use std::sync::Arc;

use laige_core::io::codecs::{LFS_POINTER, check_size, is_lfs_pointer};
use laige_core::limits;

use super::blend::Mode;
use super::bytes::{Bytes, CutShort};
use super::chunks::{
    CelChunk, CelContent, Header, LayerChunk, LayerKind, TagEntry, TilesetChunk, read_old_palette,
    read_palette, read_slice,
};
use super::model::{Aseprite, Cel, CelData, Depth, Frame, Layer, Tileset};
use crate::assets::cut_sheet::Unapplied;
use crate::assets::tags::{Direction, Tag};

pub(in crate::assets) fn parse(bytes: &[u8]) -> Result<Aseprite, String> {
    if is_lfs_pointer(bytes) {
        return Err(LFS_POINTER.into());
    }
    let mut rest = Bytes(bytes);
    let Ok(Some(header)) = Header::read(&mut rest) else {
        return Err("it is not an Aseprite file".into());
    };
    check_size(header.size)?;
    let depth = match header.bits_per_pixel {
        32 => Depth::Rgba,
        16 => Depth::Grey,
        8 => Depth::Indexed(header.transparent_index),
        bits => return Err(format!("no colour mode has {bits} bits")),
    };
    if header.frames == 0 {
        return Err("it has no frame".into());
    }
    let mut unapplied = Vec::new();
    if let [width @ 1..=255, height @ 1..=255] = header.pixel_ratio
        && width != height
    {
        unapplied.push(Unapplied::of_sheet("pixel ratio", format!("{width}:{height}")));
    }
    let mut reader = Reader {
        file: Aseprite {
            size: header.size,
            frames: Vec::new(),
            warnings: Vec::new(),
            unsupported: Vec::new(),
            unapplied,
            depth,
            flattens_groups: header.flattens_groups,
            layers: Vec::new(),
            tilesets: HashMap::new(),
            tags: Vec::new(),
        },
        has_layer_opacity: header.has_layer_opacity,
        speed: header.speed,
        has_new_palette: false,
        palette: Arc::new([[0; 4]; 256]),
        groups: Vec::new(),
        cels: Vec::new(),
    };
    for number in 1..=header.frames {
        reader.frame(&mut rest).map_err(|why| format!("frame {number}: {why}"))?;
    }
    let mut file = reader.file;
    if file.work() > limits::FLATTENED_PIXELS {
        return Err("its cels are past the limit of 4,294,967,296 pixels together".into());
    }
    file.warnings.extend(file.first_stale_tile());
    Ok(file)
}

struct Reader {
    file: Aseprite,
    has_layer_opacity: bool,
    /// Milliseconds for a frame whose own duration is 0.
    speed: u16,
    /// Once there is a new palette chunk, the old ones are only for old readers.
    has_new_palette: bool,
    palette: Arc<[[u8; 4]; 256]>,
    /// The groups that the next layer may be in, outermost first.
    groups: Vec<usize>,
    /// The cels of the frame that is being read.
    cels: Vec<Cel>,
}

impl Reader {
    fn frame(&mut self, rest: &mut Bytes<'_>) -> Result<(), String> {
        let mut body = rest.block()?;
        let (magic, old_count, duration) = (body.word()?, body.word()?, body.word()?);
        if magic != 0xf1fa {
            return Err(CutShort.into());
        }
        body.skip(2)?;
        let count = body.dword()?;
        for _ in 0..if count > 0 { count } else { old_count.into() } {
            let mut chunk = body.block()?;
            match chunk.word()? {
                0x0004 => self.old_palette(chunk, |sample| sample)?,
                0x0011 => self.old_palette(chunk, |sample| sample << 2 | (sample & 63) >> 4)?,
                0x2004 => self.layer(chunk)?,
                0x2005 => self.cel(chunk)?,
                0x2018 => self.tags(chunk)?,
                0x2019 => self.palette(chunk)?,
                0x2022 => self.slice(chunk),
                0x2023 => self.tileset(chunk)?,
                _ => {}
            }
        }
        let mut cels = std::mem::take(&mut self.cels);
        cels.sort_by_key(|cel| cel.layer);
        if cels.windows(2).any(|pair| pair[0].layer == pair[1].layer) {
            return Err("a layer has two cels".into());
        }
        let duration = if duration > 0 { duration } else { self.speed }.into();
        self.file.frames.push(Frame { duration, palette: self.palette.clone(), cels });
        Ok(())
    }

    fn layer(&mut self, chunk: Bytes<'_>) -> Result<(), String> {
        let layer = LayerChunk::read(chunk).map_err(|_| "a layer is damaged")?;
        let LayerChunk { name, level, is_background, .. } = layer;
        if level > self.groups.len() {
            return Err(format!("layer {name:?} is in a group that is not there"));
        } else if level >= limits::NESTING {
            return Err("its groups are nested past the limit of 64 levels".into());
        }
        self.groups.truncate(level);
        let (layers, parent) = (&mut self.file.layers, self.groups.last().copied());
        let index = layers.len();
        self.groups.iter().for_each(|&group| layers[group].within.end = index + 1);

        let is_group = layer.kind == LayerKind::Group;
        let is_drawn =
            layer.is_visible && !layer.is_reference && parent.is_none_or(|p| layers[p].is_drawn);
        let blends = !is_background && (!is_group || self.file.flattens_groups);
        let mode = if blends { Mode::of(layer.blend_mode) } else { Some(Mode::Normal) };
        if is_drawn && mode.is_none() {
            self.file
                .unsupported
                .push(format!("blend mode {} of layer {name:?}", layer.blend_mode));
        }
        if is_drawn && let LayerKind::Unknown(number) = layer.kind {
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
            tileset: match layer.kind {
                LayerKind::Tilemap { tileset } => Some(tileset),
                _ => None,
            },
        });
        if is_group {
            self.groups.push(index);
        }
        Ok(())
    }

    fn cel(&mut self, chunk: Bytes<'_>) -> Result<(), String> {
        let cel = CelChunk::read(chunk).map_err(|_| "a cel is damaged")?;
        let CelChunk { layer: index, position, opacity, z_index, .. } = cel;
        let layer = self.file.layers.get(index).ok_or("a cel is on a layer that is not there")?;
        if !layer.is_drawn || layer.is_group {
            return Ok(());
        }
        let name = &layer.name;
        let data = match cel.content {
            CelContent::Image { size, pixels, is_compressed } => {
                Arc::new(CelData { size, bytes: pixels.into(), is_compressed, tiles: None })
            }
            CelContent::Link { frame } => {
                let linked = self.file.frames.get(frame).and_then(|frame| frame.cel(index));
                linked.ok_or_else(|| format!("layer {name:?} links to no cel"))?.data.clone()
            }
            CelContent::Tilemap { size, tiles, format } => {
                if ![8, 16, 32].contains(&format.bits) {
                    return Err(format!("layer {name:?} has tiles of {} bits", format.bits));
                }
                let bytes = tiles.into();
                Arc::new(CelData { size, bytes, is_compressed: true, tiles: Some(format) })
            }
            CelContent::Unknown(cel_type) => {
                self.file.unsupported.push(format!("cel type {cel_type} in layer {name:?}"));
                return Ok(());
            }
        };
        if !data.size.contains(&0) {
            check_size(data.size).map_err(|why| format!("a cel of layer {name:?}: {why}"))?;
        }
        self.cels.push(Cel { layer: index, position, opacity, z_index, data });
        Ok(())
    }

    fn tags(&mut self, chunk: Bytes<'_>) -> Result<(), String> {
        for tag in TagEntry::read_all(chunk).map_err(|_| "a tag is damaged")? {
            let (reverse, ping_pong) = match tag.direction {
                0 => (false, false),
                1 => (true, false),
                2 => (false, true),
                3 => (true, true),
                number => {
                    self.file.unsupported.push(format!("direction {number} of tag {:?}", tag.name));
                    (false, false)
                }
            };
            self.file.tags.push(Tag {
                name: tag.name.into(),
                first: tag.from.into(),
                last: tag.to.into(),
                direction: Direction { reverse, ping_pong },
                passes: tag.repeat,
            });
        }
        Ok(())
    }

    /// A slice changes no pixel, so a damaged one is skipped.
    fn slice(&mut self, chunk: Bytes<'_>) {
        if let Ok(Some((name, keys))) = read_slice(chunk) {
            let slice = Unapplied::of_sheet(format!("slice {name}"), format!("{keys:?}"));
            self.file.unapplied.push(slice);
        }
    }

    fn tileset(&mut self, chunk: Bytes<'_>) -> Result<(), String> {
        let tileset = TilesetChunk::read(chunk).map_err(|_| "a tileset is damaged")?;
        let TilesetChunk { name, id, count, tile, zero_is_empty, pixels } = tileset;
        check_size(tile).map_err(|why| format!("a tile of tileset {name:?}: {why}"))?;
        if u64::from(tile[0] * tile[1]) * u64::from(count) > 1 << 28 {
            return Err(format!("tileset {name:?} is past the limit of 268,435,456 pixels"));
        }
        if pixels.is_none() {
            self.file.unsupported.push(format!("keeping tileset {name:?} in another file"));
        }
        let packed = pixels.map(Vec::from);
        self.file.tilesets.entry(id).or_insert(Tileset { tile, count, zero_is_empty, packed });
        Ok(())
    }

    fn palette(&mut self, chunk: Bytes<'_>) -> Result<(), &'static str> {
        self.has_new_palette = true;
        read_palette(chunk, Arc::make_mut(&mut self.palette)).map_err(|_| "a palette is damaged")
    }

    fn old_palette(&mut self, chunk: Bytes<'_>, widen: fn(u8) -> u8) -> Result<(), &'static str> {
        if self.has_new_palette {
            return Ok(());
        }
        let palette = Arc::make_mut(&mut self.palette);
        read_old_palette(chunk, widen, palette).map_err(|_| "a palette is damaged")
    }
}
