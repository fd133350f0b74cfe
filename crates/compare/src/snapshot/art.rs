//! Hashes of what a quad shows. Stored timelines depend on every byte that is hashed here.

use foldhash::HashMap;
use laige_core::geometry::Corners;
use laige_core::texture::{TexelRect, Texture};
use laige_frame::Frame;
use laige_frame::style::{Region, Style};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// The maximum number of texels that are gathered to be hashed at once.
const BUFFERED: usize = 4_096;

/// The hash of each frame's texels, by sheet and frame. Each is worked out once.
#[derive(Default)]
pub(crate) struct ArtHashes(pub HashMap<(u32, u64), (u64, Region)>);

impl ArtHashes {
    pub(crate) fn get(&mut self, frame: &Frame, of: (u32, u64), region: Region) -> u64 {
        self.0.entry(of).or_insert_with(|| (art_hash(frame, of.0, region), region)).0
    }

    pub(crate) fn of_style(&mut self, frame: &Frame, style: &Style) -> u64 {
        self.get(frame, (style.sheet, style.frame), style.region)
    }
}

fn art_hash(frame: &Frame, sheet: u32, Region { texture, rect, .. }: Region) -> u64 {
    if let Some(texture) = texture.map(|texture| &frame.textures()[texture as usize]) {
        return texture.frame_hash(rect, || texels_hash(texture, rect));
    }
    let mut hasher = start(false, rect.size());
    hasher.update([rect.x, rect.y].map(u32::to_le_bytes).as_flattened());
    hasher.update(frame.names().sheets[sheet as usize].name.as_bytes());
    hasher.digest()
}

fn texels_hash(texture: &Texture, rect: TexelRect) -> u64 {
    let mut hasher = start(true, rect.size());
    let rows = texture.texels().chunks(texture.size()[0] as usize);
    // Gather rows into a buffer first. The hasher is several times as fast on one long slice.
    let mut buffer = Vec::with_capacity((rect.width as usize * rect.height as usize).min(BUFFERED));
    for row in rows.skip(rect.y as usize).take(rect.height as usize) {
        let texels = &row[rect.x as usize..][..rect.width as usize];
        if buffer.len() + texels.len() > BUFFERED {
            hasher.update(bytemuck::cast_slice(&buffer));
            buffer.clear();
        }
        buffer.extend(texels.iter().map(|texel| texel.to_le()));
    }
    hasher.update(bytemuck::cast_slice(&buffer));
    hasher.digest()
}

/// The hash that a frame of this size has if all its texels are clear.
pub(crate) fn blank_art_hash(size: [u32; 2]) -> u64 {
    let (mut hasher, row) = (start(true, size), vec![0; 4 * size[0] as usize]);
    (0..size[1]).for_each(|_| hasher.update(&row));
    hasher.digest()
}

fn start(has_image: bool, size: [u32; 2]) -> Xxh3Default {
    let mut hasher = Xxh3Default::new();
    hasher.update(&[has_image.into()]);
    hasher.update(size.map(u32::to_le_bytes).as_flattened());
    hasher
}

/// The hash of a style's tint, material, blend and flip, together with that of its art.
pub(crate) fn paint_hash(art: u64, style: &Style) -> u64 {
    let flip =
        u8::from(style.flip.x) | u8::from(style.flip.y) << 1 | u8::from(style.flip.transpose) << 2;
    let mut bytes = [0; 18];
    bytes[..8].copy_from_slice(&art.to_le_bytes());
    bytes[8..12].copy_from_slice(&style.tint.0);
    bytes[12..16].copy_from_slice(&style.group.material.to_le_bytes());
    bytes[16..].copy_from_slice(&[style.group.blend as u8, flip]);
    xxh3_64(&bytes)
}

/// A visible quad's corners, key and paint, as a timeline hashes them.
#[inline]
pub(crate) fn quad_bytes(Corners { origin, a, b }: Corners, key: u32, paint: u64) -> [u8; 36] {
    let [o, a, b] = [origin, a, b].map(|vector| vector.as_ivec2().as_uvec2());
    let words = [o.x, o.y, a.x, a.y, b.x, b.y, key, paint as u32, (paint >> 32) as u32];
    bytemuck::cast(words.map(u32::to_le))
}
