//! The screen and the textures, as the recording knows them so far.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::blend::{Blend, Paint};
use crate::geometry::{Place, Rect};
use crate::names::Lineage;
use crate::protocol::Report;
use crate::sdl::{Renderer, Texture};
use crate::session;
use crate::textures::Texels;
use crate::writer::{self, Key, Writer};

/// The format's limit on a texture's side.
const LARGEST_SIDE: i32 = 16_384;
/// A game that has made this many draws in one tick is taken never to present.
const MOST_DRAWS: u32 = 1 << 22;
const MOST_DEBUG_TEXTS: usize = 256;

/// Something with texels that can be drawn.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Image {
    Texture(Texture),
    WindowSurface,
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
    /// The header, until it has been taken with the first tick.
    header: String,
    screen: Option<[i32; 2]>,
    draws: u32,
    has_uploaded: bool,
}

pub(crate) static CANVAS: Mutex<Canvas> = Mutex::new(Canvas {
    writer: Writer::new(),
    images: BTreeMap::new(),
    refused_blends: BTreeMap::new(),
    new_targets: BTreeMap::new(),
    keys: 0,
    header: String::new(),
    screen: None,
    draws: 0,
    has_uploaded: false,
});

/// A finished tick.
pub(crate) struct Tick {
    pub(crate) lines: String,
    /// Whether it did little but show pixels that the game had just uploaded.
    pub(crate) is_upload: bool,
}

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
    fn key(&mut self, image: &Image) -> Option<Key> {
        let Some((_, texels)) = self.images.get_mut(image) else {
            self.writer.unsupported("a texture whose pixels the recorder could not read");
            return None;
        };
        if texels.size.iter().any(|&side| side > LARGEST_SIDE) {
            self.writer.unsupported("a texture of more than 16,384 pixels a side");
            return None;
        }
        if texels.key.is_none() {
            self.keys += 1;
            texels.declare(self.keys, &mut self.writer);
        }
        texels.key
    }

    /// Makes the screen the target, at the size that the window has now.
    pub(crate) fn target_screen(&mut self, size: [i32; 2]) {
        self.writer.target(None);
        self.resize_screen(size);
    }

    pub(crate) fn resize_screen(&mut self, size: [i32; 2]) {
        match self.screen.replace(size) {
            None => self.header = writer::header(size),
            Some(old) if old != size => self.writer.screen(size),
            Some(_) => {}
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

    pub(crate) fn draw(&mut self, image: &Image, src: Rect, place: Place, flip: u32, paint: Paint) {
        self.count_draw();
        let Some(key) = self.key(image) else { return };
        if self.writer.current_target() == Some(key) {
            return self.writer.unsupported("a texture drawn into itself");
        }
        let (_, texels) = &self.images[image];
        let lineage = self.new_targets.get(&key).unwrap_or(&texels.lineage);
        if let Some(target) = self.writer.current_target()
            && let Some(mut drawn) = self.new_targets.get(&target).cloned()
        {
            drawn.add(lineage);
            self.new_targets.insert(target, drawn);
        }
        // A target with no alpha is opaque, whatever alpha the recording's copy has been given.
        let is_solid = !texels.has_alpha && texels.is_target && paint.tint[3] == 255;
        let blend =
            if is_solid && paint.blend == Blend::Alpha { Blend::Replace } else { paint.blend };
        self.writer.draw(key, src, place, flip, Paint { blend, ..paint });
    }

    pub(crate) fn count_draw(&mut self) {
        self.draws += 1;
        if self.draws > MOST_DRAWS {
            session::stop(Report::EndlessTick);
        }
    }

    pub(crate) fn present(&mut self, note: &str) -> Tick {
        let new_targets = std::mem::take(&mut self.new_targets);
        let name = |key| {
            let drawn = new_targets.get(&key).and_then(Lineage::name);
            Some(drawn.map_or("target".into(), |drawn| format!("target of {drawn}")))
        };
        let mut lines = self.writer.present(note, name);
        lines.insert_str(0, &std::mem::take(&mut self.header));
        if !new_targets.is_empty() {
            for (_, texels) in self.images.values_mut() {
                if let Some(lineage) = texels.key.and_then(|key| new_targets.get(&key)) {
                    texels.lineage = lineage.clone();
                }
            }
        }
        // A counter's text is new in each tick, so lines of debugging text are not kept for long.
        let texts = self.images.range(Image::DebugText(String::new())..).count();
        if texts > MOST_DEBUG_TEXTS {
            self.remove_all(|image, _| matches!(image, Image::DebugText(_)));
        }
        let is_upload = std::mem::take(&mut self.has_uploaded) && self.draws <= 4;
        self.draws = 0;
        Tick { lines, is_upload }
    }
}
