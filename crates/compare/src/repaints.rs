//! Cutting repainted tiles out of both sides' art, to be shown beside each other.

use std::collections::HashMap;
use std::sync::Arc;

use super::cause::{Cause, Repaint};
use laige_core::error::Result;
use laige_core::picture::Image;
use laige_core::texture::{TexelRect, Texture};
use laige_frame::source::Source;
use laige_frame::style::Region;

/// The most frames that one cause shows.
const MAX_FRAMES: usize = 48;
/// And the most texels, on each side. A larger frame is a backdrop, and shows well enough in its scene.
const MAX_TEXELS: u32 = 1 << 18;

/// Each frame's texels, by its sheet's name and its number.
type Frames = HashMap<(Arc<str>, u64), (Arc<Texture>, TexelRect)>;

/// Gives each change to an image the frames that it touched, as far as these ticks show them.
pub fn add_repaints(
    causes: &mut [Cause],
    [old, new]: [&dyn Source; 2],
    ticks: &[u32],
) -> Result<()> {
    if causes.iter().all(|cause| cause.art.is_none()) {
        return Ok(());
    }
    let (old, new) = (frames_of(old, ticks)?, frames_of(new, ticks)?);
    for cause in causes {
        let Some(art) = cause.art.as_ref().filter(|art| art.change.edit.is_to_image()) else {
            continue;
        };
        let mut room = MAX_TEXELS;
        for &frame in &art.change.frames {
            let key = (art.sheet.clone(), frame);
            let (Some(before), Some(after)) = (old.get(&key), new.get(&key)) else { continue };
            let texels = |rect: TexelRect| rect.width * rect.height;
            let left = room.checked_sub(texels(before.1).max(texels(after.1)));
            if let (Some(left), true) = (left, cause.repaints.len() < MAX_FRAMES) {
                room = left;
                cause.repaints.push(Repaint { frame, before: png(before)?, after: png(after)? });
            }
        }
    }
    Ok(())
}

fn frames_of(source: &dyn Source, ticks: &[u32]) -> Result<Frames> {
    let (mut frames, mut cursor) = (Frames::new(), source.full_cursor());
    for &tick in ticks {
        let frame = cursor.seek(tick)?;
        let mut add = |sheet: u32, number: u64, region: Region| {
            if let Some(texture) = region.texture.filter(|_| !region.rect.size().contains(&0)) {
                let name = frame.names().sheets[sheet as usize].name.clone();
                let texture = frame.textures()[texture as usize].clone();
                frames.insert((name, number), (texture, region.rect));
            }
        };
        for style in frame.styles() {
            add(style.sheet, style.frame, style.region);
        }
        for tile in source.hints().whole_map.iter().flat_map(|map| &map.animations) {
            for (step, &region) in tile.animation.steps().zip(&tile.regions) {
                add(tile.sheet, step.frame, region);
            }
        }
    }
    Ok(frames)
}

fn png((texture, rect): &(Arc<Texture>, TexelRect)) -> Result<Vec<u8>> {
    let places = (0..rect.height).flat_map(|y| (0..rect.width).map(move |x| [x, y]));
    let bytes: Vec<u8> = places.flat_map(|at| texture.texel(*rect, at).straight().0).collect();
    let mut png = Vec::new();
    if let Some(image) = Image::from_rgba(rect.size(), &bytes) {
        image.write_png(&mut png)?;
    }
    Ok(png)
}
