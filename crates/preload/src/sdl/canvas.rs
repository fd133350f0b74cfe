//! The screen and the textures, as the recording knows them so far.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::abi::{Renderer, Texture};
use super::textures::Texels;
use super::writer::Writer;
use crate::geometry::{Place, Rect};
use crate::names::Lineage;
use crate::protocol::{Blend, Key, Paint, Report, Tick};
use crate::{clock, link};

/// The format's limit on a texture's side.
pub(crate) const MAX_SIDE: i32 = 16_384;
/// A game that has made this many draws in one tick is taken never to present.
const MAX_DRAWS: u32 = 1 << 22;
const MAX_DEBUG_TEXTS: usize = 256;

/// Something with texels that can be drawn.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Image {
    Texture(Texture),
    DebugText(String),
}

pub(crate) struct Canvas {
    pub(crate) writer: Writer,
    images: BTreeMap<Image, (Renderer, Texels)>,
    /// The blend modes that SDL refused, by texture. That of fills is under the null one.
    pub(crate) refused_blends: BTreeMap<Texture, u32>,
    /// What has been drawn into each target that is new in this tick.
    new_targets: BTreeMap<Key, Lineage>,
    keys: Key,
    screen: Option<[i32; 2]>,
    draws: u32,
    /// Whether the game has handed over pixels in this tick that it made in its own way.
    pub(crate) has_uploaded: bool,
}

pub(crate) static CANVAS: Mutex<Canvas> = Mutex::new(Canvas {
    writer: Writer::new(),
    images: BTreeMap::new(),
    refused_blends: BTreeMap::new(),
    new_targets: BTreeMap::new(),
    keys: 0,

    screen: None,
    draws: 0,
    has_uploaded: false,
});

impl Canvas {
    pub(crate) fn insert(&mut self, image: Image, renderer: Renderer, texels: Texels) {
        self.remove(&image);
        self.images.insert(image, (renderer, texels));
    }

    pub(crate) fn get(&mut self, image: &Image) -> Option<&mut Texels> {
        self.images.get_mut(image).map(|(_, texels)| texels)
    }

    pub(crate) fn remove(&mut self, image: &Image) {
        if let Some(key) = self.images.remove(image).and_then(|(_, texels)| texels.key) {
            self.writer.free(key);
        }
        if let Image::Texture(texture) = image {
            self.refused_blends.remove(texture);
        }
    }

    /// Removes each image that `is_gone` picks, given its renderer.
    pub(crate) fn remove_all(&mut self, is_gone: impl Fn(&Image, Renderer) -> bool) {
        let gone = self.images.iter().filter(|(image, (owner, _))| is_gone(image, *owner));
        let gone: Vec<Image> = gone.map(|(image, _)| image.clone()).collect();
        gone.iter().for_each(|image| self.remove(image));
    }

    pub(crate) fn update(&mut self, image: &Image, rect: Rect, rgba: &[u8], lineage: Lineage) {
        if let Some((_, texels)) = self.images.get_mut(image) {
            texels.update(rect, rgba, lineage, &mut self.writer);
            self.has_uploaded = true;
        }
    }

    /// An image's key, which puts it into the recording if it is not there yet.
    pub(crate) fn key(&mut self, image: &Image) -> Option<Key> {
        let Some((_, texels)) = self.images.get_mut(image) else {
            self.writer.unsupported("a texture whose pixels the recorder could not read");
            return None;
        };
        if texels.size.iter().any(|&side| side > MAX_SIDE) {
            self.writer.unsupported("a texture of more than 16,384 pixels a side");
            return None;
        }
        if texels.key.is_none() {
            self.keys += 1;
            texels.declare(self.keys, &mut self.writer);
        }
        texels.key
    }

    /// A key for a texture that is no [`Image`].
    pub(crate) fn new_key(&mut self) -> Key {
        self.keys += 1;
        self.keys
    }

    /// Has a new target named, when the tick ends, by what was drawn into it.
    pub(crate) fn name_late(&mut self, key: Key) {
        self.new_targets.insert(key, Lineage::default());
    }

    pub(crate) fn add_to_late_name(&mut self, key: Key, drawn: &Lineage) {
        self.new_targets.entry(key).and_modify(|lineage| lineage.add(drawn));
    }

    /// Makes the screen the target, at the size that the window has now.
    pub(crate) fn target_screen(&mut self, size: [i32; 2]) {
        self.writer.target(None);
        self.resize_screen(size);
    }

    pub(crate) fn resize_screen(&mut self, size: [i32; 2]) {
        if self.screen.replace(size) != Some(size) {
            self.writer.screen(size);
        }
    }

    /// Makes an image the target, and gives its size.
    pub(crate) fn target_image(&mut self, image: &Image) -> Option<[i32; 2]> {
        let is_new = self.get(image).is_some_and(|texels| {
            texels.is_target = true;
            texels.key.is_none()
        });
        let key = self.key(image)?;
        self.writer.target(Some(key));
        let (_, texels) = &self.images[image];
        if is_new {
            self.new_targets.insert(key, texels.lineage.clone());
        }
        if is_new && !texels.has_alpha && texels.is_blank() {
            self.writer.clear([0, 0, 0, 255]);
        }
        Some(texels.size)
    }

    pub(crate) fn fill(&mut self, place: Place, paint: Paint) {
        self.count_draw();
        self.writer.fill(place, paint);
    }

    /// The key of an image that is about to be drawn. Its name passes to the target.
    pub(crate) fn source(&mut self, image: &Image) -> Option<Key> {
        let key = self.key(image)?;
        let lineage = self.new_targets.get(&key).unwrap_or(&self.images[image].1.lineage);
        if let Some(target) =
            self.writer.current_target().filter(|it| self.new_targets.contains_key(it))
        {
            self.add_to_late_name(target, &lineage.clone());
        }
        Some(key)
    }

    pub(crate) fn draw(&mut self, image: &Image, src: Rect, place: Place, flip: u32, paint: Paint) {
        self.count_draw();
        let Some(key) = self.source(image) else { return };
        if self.writer.current_target() == Some(key) {
            let inputs = quad_inputs(src, place, flip, paint.tint);
            return self.writer.unsupported_draw("a texture drawn into itself", inputs, None);
        }
        let (_, texels) = &self.images[image];
        // A target with no alpha is opaque, whatever alpha the recording's copy has been given.
        let is_solid = !texels.has_alpha && texels.is_target && paint.tint[3] == 255;
        let blend =
            if is_solid && paint.blend == Blend::Alpha { Blend::Replace } else { paint.blend };
        self.writer.draw(key, src, place, flip, Paint { blend, ..paint });
    }

    pub(crate) fn count_draw(&mut self) {
        clock::note_work();
        self.draws += 1;
        if self.draws > MAX_DRAWS {
            link::stop(Report::EndlessTick);
        }
    }

    pub(crate) fn present(&mut self, note: String) -> Tick {
        let new_targets = std::mem::take(&mut self.new_targets);
        let name = |key| {
            let drawn = new_targets.get(&key)?.name();
            Some(drawn.map_or("target".into(), |drawn| format!("target of {drawn}")))
        };
        let commands = self.writer.finish(note, name);
        if !new_targets.is_empty() {
            for (_, texels) in self.images.values_mut() {
                if let Some(lineage) = texels.key.and_then(|key| new_targets.get(&key)) {
                    texels.lineage = lineage.clone();
                }
            }
        }
        // A counter's text is new in each tick, so lines of debugging text are not kept for long.
        let texts = self.images.range(Image::DebugText(String::new())..).count();
        if texts > MAX_DEBUG_TEXTS {
            self.remove_all(|image, _| matches!(image, Image::DebugText(_)));
        }
        let is_upload = std::mem::take(&mut self.has_uploaded) && self.draws <= 4;
        self.draws = 0;
        Tick { commands, time: clock::now(), is_upload }
    }
}

/// The numbers that describe a quad, for [`Writer::unsupported_draw`].
fn quad_inputs(src: Rect, place: Place, flip: u32, tint: [u8; 4]) -> Vec<f32> {
    let src = [src.x, src.y, src.w, src.h].map(|texels| texels as f32);
    [&src[..], &place.o, &place.a, &place.b, &[flip as f32], &tint.map(f32::from)].concat()
}
