//! Where each of SDL's streams and surfaces came from. A name follows the pixels through conversions
//! and blits.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::abi::{Stream, Surface};
use crate::names::{Lineage, take_opened};
use crate::session::locked;

struct Named {
    /// Where its pixels are. This also tells it from a later surface at the same address.
    pixels: std::ops::Range<usize>,
    lineage: Lineage,
}

static SURFACES: Mutex<BTreeMap<Surface, Named>> = Mutex::new(BTreeMap::new());
static STREAMS: Mutex<BTreeMap<Stream, Lineage>> = Mutex::new(BTreeMap::new());

pub(crate) fn name_stream(stream: Stream, lineage: Lineage) {
    locked(&STREAMS, |streams| streams.insert(stream, lineage));
}

pub(crate) fn take_stream(stream: Stream) -> Option<Lineage> {
    locked(&STREAMS, |streams| streams.remove(&stream))
}

fn pixels_of(surface: Surface) -> Option<std::ops::Range<usize>> {
    let fields = surface.fields()?;
    let start = fields.pixels as usize;
    Some(start..start + fields.pitch.max(0) as usize * fields.size[1] as usize)
}

/// Gives a surface this lineage in place of any other, and returns it.
pub(crate) fn name_surface(surface: Surface, lineage: Lineage) -> Surface {
    locked(&SURFACES, |surfaces| match pixels_of(surface) {
        Some(pixels) if !lineage.is_empty() => surfaces.insert(surface, Named { pixels, lineage }),
        _ => surfaces.remove(&surface),
    });
    surface
}

pub(crate) fn of_surface(surface: Surface) -> Lineage {
    locked(&SURFACES, |surfaces| {
        // Run-length encoding moves a surface's pixels, so only their amount is compared.
        let length = pixels_of(surface).map(|pixels| pixels.len());
        let named = surfaces.get(&surface).filter(|named| Some(named.pixels.len()) == length);
        named.map(|named| named.lineage.clone()).unwrap_or_default()
    })
}

/// The lineage of pixels in memory: that of the surface that holds them, or of the file just opened.
pub(crate) fn of_pixels(pixels: *const u8) -> Lineage {
    let holder = locked(&SURFACES, |surfaces| {
        let holder = surfaces.values().find(|named| named.pixels.contains(&(pixels as usize)));
        holder.map(|named| named.lineage.clone())
    });
    holder.unwrap_or_else(take_opened)
}

pub(crate) fn blit(from: Surface, to: Surface) {
    let mut lineage = of_surface(to);
    lineage.add(&of_surface(from));
    name_surface(to, lineage);
}

/// Forgets a surface that the game is about to free, unless others still hold it.
pub(crate) fn release(surface: Surface) {
    if surface.fields().is_some_and(|fields| fields.references <= 1) {
        name_surface(surface, Lineage::default());
    }
}
