//! Where each of SDL's streams and surfaces came from. A name follows the pixels through conversions
//! and blits.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::abi::{Stream, Surface};
use crate::geometry::Rect;
use crate::names::{Lineage, take_opened};
use crate::session::locked;

#[derive(Default)]
struct Known {
    /// Where its pixels began when it was made.
    start: usize,
    /// This tells it from a later surface at the same address, if its freeing was not seen.
    size: [i32; 2],
    lineage: Lineage,
    /// The surface that it is a cut of.
    owner: Option<Surface>,
    /// The letters that were blitted on it and where the last went, if nothing else was.
    letters: Option<(String, Rect)>,
}

struct Surfaces {
    known: BTreeMap<Surface, Known>,
    /// Those that are no cuts, by the start of their pixels.
    owners: BTreeMap<usize, Surface>,
    window: Option<Surface>,
}

static SURFACES: Mutex<Surfaces> =
    Mutex::new(Surfaces { known: BTreeMap::new(), owners: BTreeMap::new(), window: None });
static STREAMS: Mutex<BTreeMap<Stream, Lineage>> = Mutex::new(BTreeMap::new());

pub(crate) fn name_stream(stream: Stream, lineage: Lineage) {
    locked(&STREAMS, |streams| streams.insert(stream, lineage));
}

pub(crate) fn take_stream(stream: Stream) -> Option<Lineage> {
    locked(&STREAMS, |streams| streams.remove(&stream))
}

impl Surfaces {
    fn remove(&mut self, surface: Surface) {
        self.window.take_if(|window| *window == surface);
        if let Some(Known { start, .. }) = self.known.remove(&surface)
            && self.owners.get(&start) == Some(&surface)
        {
            self.owners.remove(&start);
        }
    }

    fn get(&mut self, surface: Surface) -> Option<&mut Known> {
        let size = surface.fields()?.size;
        let known = self.known.entry(surface).or_default();
        if known.size != size {
            *known = Known { size, start: known.start, ..Known::default() };
        }
        Some(known)
    }

    fn holder(&self, pixel: usize) -> Option<Surface> {
        let (&start, &surface) = self.owners.range(..=pixel).next_back()?;
        let fields = surface.fields().filter(|fields| fields.pixels as usize == start)?;
        (pixel - start < fields.pitch.max(0) as usize * fields.size[1] as usize).then_some(surface)
    }
}

/// Notes a new surface. One whose pixels lie within another's is a cut of that.
pub(crate) fn add(surface: Surface, lineage: Lineage) {
    let Some(fields) = surface.fields() else { return };
    locked(&SURFACES, |surfaces| {
        surfaces.remove(surface);
        let start = fields.pixels as usize;
        let owner = surfaces.holder(start);
        if owner.is_none() && start != 0 {
            surfaces.owners.insert(start, surface);
        }
        surfaces
            .known
            .insert(surface, Known { start, size: fields.size, lineage, owner, letters: None });
    });
}

pub(crate) fn remove(surface: Surface) {
    locked(&SURFACES, |surfaces| surfaces.remove(surface));
}

/// The window's surface, which SDL makes and frees out of sight.
pub(crate) fn window() -> Option<Surface> {
    locked(&SURFACES, |surfaces| surfaces.window)
}

pub(crate) fn set_window(surface: Surface) {
    locked(&SURFACES, |surfaces| surfaces.window = Some(surface));
}

pub(crate) fn is_window(surface: Surface) -> bool {
    window() == Some(surface)
}

/// The surface that owns this one's pixels, and this one's corner in it. Most own theirs.
pub(crate) fn owner(surface: Surface) -> (Surface, [i32; 2]) {
    let find = |surfaces: &mut Surfaces| {
        let (owner, cut) = (surfaces.get(surface)?.owner?, surface.fields()?);
        surfaces.holder(cut.pixels as usize).filter(|&holder| holder == owner)?;
        let (whole, bytes) = (owner.fields()?, i32::from(owner.format().0 as u8));
        let offset = i32::try_from(cut.pixels as usize - whole.pixels as usize).ok()?;
        if cut.pitch != whole.pitch || bytes == 0 || bytes != i32::from(surface.format().0 as u8) {
            return None;
        }
        let corner = [offset % whole.pitch / bytes, offset / whole.pitch];
        let rect = Rect::of_size(cut.size).moved(corner);
        (rect.intersection(Rect::of_size(whole.size)) == rect).then_some((owner, corner))
    };
    locked(&SURFACES, find).unwrap_or((surface, [0; 2]))
}

pub(crate) fn of_surface(surface: Surface) -> Lineage {
    locked(&SURFACES, |surfaces| surfaces.get(surface).map(|it| it.lineage.clone()))
        .unwrap_or_default()
}

/// The surface that holds a pixel in memory.
pub(crate) fn holder(pixel: *const u8) -> Option<Surface> {
    locked(&SURFACES, |surfaces| surfaces.holder(pixel as usize))
}

/// The lineage of pixels in memory: that of the surface that holds them, or of the file just opened.
pub(crate) fn of_pixels(pixels: *const u8) -> Lineage {
    holder(pixels).map_or_else(take_opened, of_surface)
}

pub(crate) fn rename(surface: Surface, lineage: Lineage) {
    locked(&SURFACES, |surfaces| {
        surfaces.get(surface).map(|known| (known.lineage, known.letters) = (lineage, None))
    });
}

pub(crate) fn add_name(surface: Surface, lineage: &Lineage) {
    locked(&SURFACES, |surfaces| {
        if let Some(known) = surfaces.get(surface) {
            known.lineage.add(lineage);
            known.letters = None;
        }
    });
}

/// Names a surface by the text that is spelt on it letter by letter. It is false if it holds more.
pub(crate) fn add_letter(surface: Surface, letter: char, place: Rect) -> bool {
    let add = |surfaces: &mut Surfaces| {
        let known =
            surfaces.get(surface).filter(|it| it.letters.is_some() || it.lineage.is_empty())?;
        let (text, last) = known.letters.get_or_insert_with(|| (String::new(), place));
        let is_on_line = 2 * (place.y - last.y).abs() < last.h;
        // A letter is drawn again at nearly the same place for its shadow or its outline.
        if !(text.ends_with(letter) && is_on_line && 2 * (place.x - last.x).abs() < last.w) {
            let has_gap = !is_on_line || 8 * (place.x - last.x - last.w) > last.h;
            text.extend((has_gap && !text.ends_with(' ')).then_some(' '));
            text.push(letter);
        }
        *last = place;
        known.lineage = Lineage::of_text(text);
        Some(())
    };
    locked(&SURFACES, add).is_some()
}
