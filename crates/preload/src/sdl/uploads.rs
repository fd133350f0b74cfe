//! The ways in which pixels get into a texture: from a surface, by an update, or through a lock.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::abi::{self, Renderer, Surface, Texture};
use super::canvas::{CANVAS, Canvas, Image};
use super::pixels::{self, Rows};
use super::textures::Texels;
use super::{blend, software, sources};
use crate::geometry::Rect;
use crate::names::{self, Lineage};
use crate::session::{inside, locked};

/// The part of each locked texture that the game is writing: its rectangle, address and pitch.
static LOCKS: Mutex<BTreeMap<Texture, (Rect, usize, i32)>> = Mutex::new(BTreeMap::new());
/// The indices of SDL3's textures with a palette, which may change between draws.
static INDICES: Mutex<BTreeMap<Texture, Vec<u8>>> = Mutex::new(BTreeMap::new());

/// Follows a new texture, which holds the pixels of `surface` unless that is null. It returns it.
pub(crate) fn created(renderer: Renderer, texture: Texture, surface: Surface) -> Texture {
    if texture == Texture::NULL {
        return texture;
    }
    let lineage = sources::of_surface(surface);
    locked(&INDICES, |indices| indices.remove(&texture));
    locked(&CANVAS, |canvas| {
        let (format, size) = abi::describe(texture);
        let texels = match surface {
            Surface::NULL => Some(Texels::blank(size, pixels::has_alpha(format))),
            _ => pixels::of_surface(surface).map(|(size, rgba)| {
                Texels::of(
                    size,
                    rgba,
                    if lineage.is_empty() { names::take_opened() } else { lineage },
                )
            }),
        };
        texels
            .into_iter()
            .for_each(|texels| canvas.insert(Image::Texture(texture), renderer, texels));
    });
    // SDL 3.4 keeps a surface's indices and its palette, which the game may change later.
    if let Some(fields) = surface.fields().filter(|fields| !fields.pixels.is_null())
        && inside(|| [abi::describe(texture).0, surface.format().0]) == [pixels::INDEX8; 2]
    {
        // SAFETY: The surface has a byte for each pixel.
        let indices =
            unsafe { Rows { start: fields.pixels, pitch: fields.pitch }.packed(fields.size) };
        store_indices(texture, Rect::of_size(fields.size), &indices);
    }
    texture
}

pub(crate) fn destroying(texture: Texture) {
    locked(&INDICES, |indices| indices.remove(&texture));
    locked(&CANVAS, |canvas| canvas.remove(&Image::Texture(texture)));
}

/// Names a texture by the file that it was loaded from, and returns it.
pub(crate) fn named(texture: Texture, lineage: Lineage) -> Texture {
    locked(&CANVAS, |canvas| {
        if let (Some(texels), false) = (canvas.get(&Image::Texture(texture)), lineage.is_empty()) {
            texels.lineage = lineage;
        }
    });
    texture
}

/// The part of a texture that `rect` covers. A null one covers all of it.
pub(crate) fn area(texture: Texture, rect: Option<&Rect>) -> Rect {
    let whole = Rect::of_size(inside(|| abi::describe(texture)).1);
    rect.map_or(whole, |rect| rect.intersection(whole))
}

/// Copies what the game has just given SDL for `rect`, in the texture's format or in `other_format`.
///
/// # Safety
/// `rows` must hold that rectangle's pixels, in that format.
pub(crate) unsafe fn updated(texture: Texture, rect: Rect, rows: Rows, other_format: Option<u32>) {
    if rect.is_empty() {
        return;
    }
    let (lineage, (format, size)) =
        (sources::of_pixels(rows.start), inside(|| abi::describe(texture)));
    if format == pixels::INDEX8 {
        // SAFETY: The caller promises a byte for each pixel.
        return store_indices(texture, rect, &unsafe { rows.packed([rect.w, rect.h]) });
    }
    // SAFETY: This is the caller's promise.
    let rgba = inside(|| unsafe { rows.to_rgba(other_format.unwrap_or(format), [rect.w, rect.h]) });
    let holder = sources::holder(rows.start);
    match rgba {
        Some(rgba) if rect == Rect::of_size(size) && is_composed(texture, holder, &rgba) => {}
        Some(rgba) => {
            locked(&CANVAS, |it| it.update(&Image::Texture(texture), rect, &rgba, lineage))
        }
        None => locked(&CANVAS, |canvas| {
            canvas.writer.unsupported("a texture in a format that SDL cannot convert");
        }),
    }
}

/// Whether a texture's new pixels are those of a composed surface, and have been recorded as that.
fn is_composed(texture: Texture, holder: Option<Surface>, rgba: &[u8]) -> bool {
    let mut mode = blend::NONE;
    inside(|| abi::SDL_GetTextureBlendMode(texture, &mut mode));
    software::upload(texture, holder, rgba, mode != blend::NONE)
}

fn store_indices(texture: Texture, rect: Rect, new: &[u8]) {
    let whole = area(texture, None);
    locked(&INDICES, |indices| {
        let all = indices.entry(texture).or_insert_with(|| vec![0; whole.area()]);
        for (y, row) in (rect.y..).zip(new.chunks(rect.w as usize)) {
            all[(y * whole.w + rect.x) as usize..][..row.len()].copy_from_slice(row);
        }
    });
}

/// The same for YUV in planes: Y, and then either U and V, or the two interleaved.
///
/// # Safety
/// The planes must hold that rectangle's samples, with one U and one V for each 2×2 pixels.
pub(crate) unsafe fn updated_planes(texture: Texture, rect: Rect, luma: Rows, chroma: &[Rows]) {
    let size = [(rect.w + 1) / 2 * 2 / chroma.len() as i32, (rect.h + 1) / 2];
    // SAFETY: The caller promises each plane, and one after another they are the format's layout.
    unsafe {
        let mut bytes = luma.packed([rect.w, rect.h]);
        chroma.iter().for_each(|plane| bytes.extend(plane.packed(size)));
        let rows = Rows { start: bytes.as_ptr(), pitch: rect.w };
        updated(texture, rect, rows, (chroma.len() == 2).then_some(pixels::IYUV));
    }
}

/// Notes where the game may write until it unlocks the texture.
///
/// # Safety
/// `rows` must be what SDL gave for that rectangle.
pub(crate) unsafe fn lock(texture: Texture, rect: Rect, rows: Rows) {
    locked(&LOCKS, |locks| locks.insert(texture, (rect, rows.start as usize, rows.pitch)));
}

pub(crate) fn unlocking(texture: Texture) {
    if let Some((rect, start, pitch)) = locked(&LOCKS, |locks| locks.remove(&texture)) {
        // SAFETY: SDL gave these rows for this rectangle, and the texture is still locked.
        unsafe { updated(texture, rect, Rows { start: start as *const u8, pitch }, None) }
    }
}

/// Brings a texture of indices up to date with its palette, just before it is drawn.
pub(crate) fn apply_palette(canvas: &mut Canvas, texture: Texture) {
    locked(&INDICES, |indices| {
        let Some(indices) = indices.get(&texture) else { return };
        let colors = abi::SDL_GetTexturePalette(texture).map_or(&[][..], abi::Palette::colors);
        let color = |&index: &u8| colors.get(usize::from(index)).copied().unwrap_or([255; 4]);
        let rgba: Vec<u8> = indices.iter().flat_map(color).collect();
        canvas.update(&Image::Texture(texture), area(texture, None), &rgba, Lineage::default());
    });
}
