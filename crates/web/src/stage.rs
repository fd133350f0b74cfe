//! The recording that all of a page's canvases write to, and the keys of their textures.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use laige_core::color::Color;
use laige_core::texture::TexelRect;
use laige_frame::surface::Surface;
use laige_gl::{Drawn, Machine, Name, Names, Refusal};
use laige_recording::line::{Key, Line, Texels};
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;

/// The browser collects garbage when it likes. So that a recording does not show when, collected
/// textures are freed only once they take this much.
const MAX_GARBAGE_BYTES: u64 = 256 << 20;

/// Textures that hold something for one draw only.
pub(crate) const PATH: Key = Key::Number(1);
pub(crate) const LAYER: Key = Key::Number(2);

pub(crate) struct Stage {
    pub(crate) machine: Machine,
    pub(crate) names: KnownNames,
    last_key: i128,
    /// Textures by their hash and name, each with whether this tick has used it.
    recent: BTreeMap<(u64, Arc<str>), (Key, bool)>,
    garbage: Vec<Key>,
    garbage_bytes: u64,
}

/// The names of pixels that have passed through here, by their hash. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct KnownNames(Rc<RefCell<HashMap<u64, Name>>>);

impl KnownNames {
    pub(crate) fn add(&self, rgba: &[u8], name: Option<Name>) {
        self.0.borrow_mut().extend(name.map(|name| (xxh3_64(rgba), name)));
    }

    pub(crate) fn get(&self, rgba: &[u8]) -> Option<Name> {
        self.0.borrow().get(&xxh3_64(rgba)).cloned()
    }
}

/// A game in WebAssembly decodes its own images, so pixels that are not known are looked for.
struct KnownFirst(KnownNames, Box<dyn Names>);

impl Names for KnownFirst {
    fn name(&mut self, size: [u32; 2], rgba: &[u8]) -> Option<Name> {
        self.0.get(rgba).or_else(|| self.1.name(size, rgba))
    }
}

/// `rgba` has four bytes for each texel.
pub(crate) fn surface(size: [u32; 2], rgba: &[u8]) -> Result<Arc<Surface>> {
    Surface::of_rgba(size, rgba).map_err(Refusal::new)
}

impl Stage {
    pub(crate) fn new(others: Box<dyn Names>, keeps_history: bool) -> Self {
        let (names, recent, garbage, garbage_bytes): (KnownNames, _, _, _) = Default::default();
        let new = if keeps_history { Machine::new } else { Machine::without_history };
        let machine = new(Box::new(KnownFirst(names.clone(), others)));
        Self { machine, names, last_key: 2, recent, garbage, garbage_bytes }
    }

    pub(crate) fn new_key(&mut self) -> Key {
        self.last_key += 1;
        Key::Number(self.last_key)
    }

    pub(crate) fn push(&mut self, line: Line) -> Result {
        self.machine.push(line)
    }

    /// Makes or replaces a texture that is never a target.
    pub(crate) fn define(
        &mut self,
        key: &Key,
        name: Option<Arc<str>>,
        texels: Arc<Surface>,
    ) -> Result {
        self.push(Line::Texture { key: key.clone(), name, texels: Texels::Given(texels) })
    }

    /// Makes or replaces a clear texture to draw on.
    pub(crate) fn define_target(&mut self, key: &Key, size: [u32; 2]) -> Result {
        self.machine.aim(None, None)?;
        let (key, name) = (key.clone(), Some("target".into()));
        self.push(Line::Texture { key, name, texels: Texels::Blank(size) })
    }

    /// Sets every pixel of a target, or with `None` of the screen.
    pub(crate) fn clear(&mut self, target: Option<Key>, color: Color) -> Result {
        self.machine.aim(target, None)?;
        self.push(Line::Clear(color))
    }

    /// A texture that lives until a tick goes by without it.
    pub(crate) fn recent(&mut self, name: &Arc<str>, texels: Arc<Surface>) -> Result<Key> {
        if let Some((key, is_used)) = self.recent.get_mut(&(texels.hash, name.clone())) {
            *is_used = true;
            return Ok(key.clone());
        }
        let key = self.new_key();
        self.recent.insert((texels.hash, name.clone()), (key.clone(), true));
        self.define(&key, Some(name.clone()), texels).map(|()| key)
    }

    /// A rectangle of a texture as it stands, with clear texels where it reaches past the edges.
    pub(crate) fn read(
        &mut self,
        key: &Key,
        [x, y]: [i64; 2],
        size: [u32; 2],
    ) -> Result<Vec<[u8; 4]>> {
        let texture = self.machine.pixels(key)?;
        let whole = TexelRect::of_size(texture.size());
        let texel = |column: i64, row: i64| {
            let place = [u32::try_from(column).ok()?, u32::try_from(row).ok()?];
            (place[0] < whole.width && place[1] < whole.height)
                .then(|| texture.texel(whole, place).0)
        };
        let [columns, rows] =
            [(x, size[0]), (y, size[1])].map(|(from, count)| from..from + i64::from(count));
        let places = rows.flat_map(|row| columns.clone().map(move |column| (column, row)));
        Ok(places.map(|(column, row)| texel(column, row).unwrap_or_default()).collect())
    }

    /// Takes a texture that the page can no longer reach.
    pub(crate) fn discard(&mut self, key: Key, [width, height]: [u32; 2]) {
        self.garbage.push(key);
        self.garbage_bytes += 4 * u64::from(width) * u64::from(height) + 1_024;
    }

    /// Ends the tick.
    pub(crate) fn finish(&mut self) -> Result<Drawn> {
        self.machine.aim(None, None)?;
        let unused = self.recent.extract_if(.., |_, (_, is_used)| !std::mem::take(is_used));
        let mut freed = Vec::from_iter(unused.map(|(_, (key, _))| key));
        if self.garbage_bytes > MAX_GARBAGE_BYTES {
            freed.append(&mut self.garbage);
            self.garbage_bytes = 0;
        }
        freed.into_iter().try_for_each(|key| self.push(Line::Free(key)))?;
        self.machine.end_tick()
    }
}
