//! Flattening one frame's cels into a picture that is not premultiplied.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use laige_core::io::inflate::{Compression, inflate};

use super::blend::{Mode, Rgba, times};
use super::model::{Aseprite, Cel, CelData, Depth, Frame, Layer, TileFormat, Tileset};

impl Frame {
    pub(super) fn cel(&self, layer: usize) -> Option<&Cel> {
        self.cels.binary_search_by_key(&layer, |cel| cel.layer).ok().map(|at| &self.cels[at])
    }

    fn cels_of(&self, layers: Range<usize>) -> &[Cel] {
        let before = |layer| self.cels.partition_point(|cel| cel.layer < layer);
        &self.cels[before(layers.start)..before(layers.end)]
    }
}

impl Aseprite {
    /// Draws a frame over clear pixels.
    pub(crate) fn compose(&self, frame: usize, canvas: &mut [Rgba]) -> Result<(), String> {
        self.compose_group(&self.frames[frame], None, canvas)
            .map_err(|why| format!("frame {}: {why}", frame + 1))
    }

    /// The pixels that flattening every frame unpacks and blends, at most. Linked cels let a small
    /// file ask for any number.
    pub(super) fn work(&self) -> u64 {
        let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
        let of_cel = |cel: &Cel| {
            let tileset = cel.data.tiles.and(self.tileset(&self.layers[cel.layer]));
            let of_tiles = |set: &Tileset| area(set.tile) * u64::from(set.count) + area(self.size);
            area(cel.data.size) + tileset.map_or(0, of_tiles)
        };
        let cels: u64 = self.frames.iter().flat_map(|frame| &frame.cels).map(of_cel).sum();
        let of_layer = |layer: &Layer| if layer.is_group { area(self.size) } else { 0 } + 64;
        let groups: u64 = self.layers.iter().filter(|_| self.flattens_groups).map(of_layer).sum();
        cels.saturating_add(groups.saturating_mul(self.frames.len() as u64))
    }

    /// Describes the first cell whose tile its tileset no longer has. Aseprite leaves those empty.
    pub(super) fn first_stale_tile(&self) -> Option<String> {
        let mut seen = HashSet::new();
        for (frame, number) in self.frames.iter().zip(1..) {
            for Cel { layer, data, .. } in &frame.cels {
                let layer = &self.layers[*layer];
                if let Some(tileset) = self.tileset(layer)
                    && seen.insert(Arc::as_ptr(data))
                    && let Some(([column, row], id)) = data.first_stale_tile(tileset)
                {
                    return Some(format!(
                        "frame {number}: layer {:?}: cell {column},{row}: tile id {id} is out of \
                         range, so the cell is left empty",
                        layer.name
                    ));
                }
            }
        }
        None
    }

    fn tileset(&self, layer: &Layer) -> Option<&Tileset> {
        self.tilesets.get(&layer.tileset?)
    }

    fn compose_group(
        &self,
        frame: &Frame,
        group: Option<usize>,
        canvas: &mut [Rgba],
    ) -> Result<(), String> {
        for (index, cel) in self.draw_order(frame, group) {
            let layer = &self.layers[index];
            if let Some(cel) = cel {
                (self.draw(cel, layer, frame, canvas))
                    .map_err(|why| format!("layer {:?}: {why}", layer.name))?;
            } else if !frame.cels_of(layer.within.clone()).is_empty() {
                let mut flat: Vec<Rgba> = bytemuck::try_zeroed_vec(canvas.len())
                    .map_err(|()| "there is not enough memory for its groups")?;
                self.compose_group(frame, Some(index), &mut flat)?;
                for (below, above) in canvas.iter_mut().zip(flat) {
                    *below = self.mode(layer).blend(*below, above, layer.opacity);
                }
            }
        }
        Ok(())
    }

    /// The layers to blend, from the bottom up, each with its cel unless it is a flattened group.
    fn draw_order<'f>(
        &self,
        frame: &'f Frame,
        group: Option<usize>,
    ) -> Vec<(usize, Option<&'f Cel>)> {
        let within = group.map_or(0..self.layers.len(), |group| self.layers[group].within.clone());
        let mut steps: Vec<_> = if self.flattens_groups {
            let own = within.filter(|&index| self.layers[index].parent == group);
            own.enumerate().map(|(place, index)| (place, index, frame.cel(index))).collect()
        } else {
            frame.cels.iter().map(|cel| (cel.layer, cel.layer, Some(cel))).collect()
        };
        // A z-index moves a cel by that many layers, and past the one that it lands on. Nothing
        // goes under the background.
        steps.sort_by_key(|&(place, index, cel)| {
            let z_index = cel.map_or(0, |cel| cel.z_index);
            (!self.layers[index].is_background, place as i64 + i64::from(z_index), z_index)
        });
        steps.into_iter().map(|(_, index, cel)| (index, cel)).collect()
    }

    fn mode(&self, layer: &Layer) -> Mode {
        if self.depth == Depth::Grey { layer.mode.for_greys() } else { layer.mode }
    }

    fn draw(
        &self,
        cel: &Cel,
        layer: &Layer,
        frame: &Frame,
        canvas: &mut [Rgba],
    ) -> Result<(), String> {
        let color = |stored: &[u8], at: usize| match self.depth {
            Depth::Rgba => stored.as_chunks().0[at],
            Depth::Grey => {
                let [grey, alpha] = stored.as_chunks().0[at];
                [grey, grey, grey, alpha]
            }
            Depth::Indexed(clear) if stored[at] == clear && !layer.is_background => [0; 4],
            Depth::Indexed(_) => frame.palette[usize::from(stored[at])],
        };
        let (mode, opacity) = (self.mode(layer), times(cel.opacity, layer.opacity));
        let mut paint = |size: [u32; 2], source: &dyn Fn(u32, u32) -> Rgba| {
            let [columns, rows] = [0, 1].map(|axis| {
                let start = cel.position[axis];
                start.max(0)..(start + size[axis] as i32).min(self.size[axis] as i32)
            });
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let above = source((x - cel.position[0]) as u32, (y - cel.position[1]) as u32);
                let below = &mut canvas[y as usize * self.size[0] as usize + x as usize];
                *below = mode.blend(*below, above, opacity);
            }
        };

        let (data, [width, height]) = (&*cel.data, cel.data.size);
        let Some(format) = data.tiles else {
            let stored = data.unpack(self.depth.bytes())?;
            paint(data.size, &|x, y| color(&stored, (y * width + x) as usize));
            return Ok(());
        };
        let tileset = self.tileset(layer).ok_or("its tileset is not there")?;
        let (Some(packed), [w, h]) = (&tileset.packed, tileset.tile) else { return Ok(()) };
        let pixels = (w * h * tileset.count) as usize;
        let stored = exactly(packed, Compression::Deflate, pixels * self.depth.bytes())?;
        let tiles = data.unpack(format.bytes())?;
        paint([width * w, height * h], &|x, y| {
            let (column, row) = (x / w, y / h);
            let entry = format.entry(&tiles, (row * width + column) as usize);
            let id = entry & format.id_mask;
            if id == tileset.empty_id(format) || id >= tileset.count {
                return [0; 4];
            }
            let [flip_x, flip_y, diagonal] = format.flip_masks.map(|mask| entry & mask != 0);
            let x = if flip_x { w - 1 - x % w } else { x % w };
            let y = if flip_y { h - 1 - y % h } else { y % h };
            let (x, y) = if diagonal { (y, x) } else { (x, y) };
            let is_within = x < w && y < h;
            if is_within { color(&stored, ((id * h + y) * w + x) as usize) } else { [0; 4] }
        });
        Ok(())
    }
}

impl Depth {
    fn bytes(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grey => 2,
            Self::Indexed(_) => 1,
        }
    }
}

impl Tileset {
    fn empty_id(&self, format: TileFormat) -> u32 {
        if self.zero_is_empty { 0 } else { format.id_mask }
    }
}

impl TileFormat {
    fn bytes(self) -> usize {
        usize::from(self.bits / 8)
    }

    fn entry(&self, tiles: &[u8], at: usize) -> u32 {
        let mut entry = [0; 4];
        entry[..self.bytes()].copy_from_slice(&tiles[at * self.bytes()..][..self.bytes()]);
        u32::from_le_bytes(entry)
    }
}

impl CelData {
    /// A cell and its tile's id. Damaged data has none here, and is reported when it is drawn.
    fn first_stale_tile(&self, tileset: &Tileset) -> Option<([u32; 2], u32)> {
        let (format, [width, height]) = (self.tiles?, self.size);
        let tiles = self.unpack(format.bytes()).ok()?;
        for cell in 0..width * height {
            let id = format.entry(&tiles, cell as usize) & format.id_mask;
            if id >= tileset.count && id != tileset.empty_id(format) {
                return Some(([cell % width, cell / width], id));
            }
        }
        None
    }

    fn unpack(&self, bytes_each: usize) -> Result<Vec<u8>, String> {
        let compression = if self.is_compressed { Compression::Deflate } else { Compression::None };
        exactly(&self.bytes, compression, (self.size[0] * self.size[1]) as usize * bytes_each)
    }
}

fn exactly(packed: &[u8], compression: Compression, size: usize) -> Result<Vec<u8>, String> {
    let bytes = if size == 0 { Vec::new() } else { inflate(packed, compression, size)? };
    if bytes.len() == size { Ok(bytes) } else { Err("the data is cut short".into()) }
}
