//! How a draw differs from its partner.

use std::collections::{HashMap, HashSet};

use laige_core::error::Result;
use laige_core::picture::Image;
use laige_core::texture::TexelRect;
use laige_frame::surface::Content;
use laige_render::Renderer;

use super::entry::Entry;
use super::settings;
use crate::edit::differing;
use crate::finding::Delta;
use crate::pixels::Pictures;

type Repaint = Option<(u64, [u32; 4])>;

pub(super) struct Differ<'a> {
    pub(super) renderer: &'a mut Renderer,
    /// The hashes of the old surfaces whose texels are not at hand.
    pub(super) guessed: &'a HashSet<u64>,
    /// Whether the tick is one texture, and little else.
    pub(super) is_one_texture: bool,
    /// By the hashes of the old texture and the new.
    pub(super) repaints: HashMap<[u64; 2], Repaint>,
}

impl Differ<'_> {
    /// The ways in which a pair differs, the weightiest first.
    pub(super) fn deltas(&mut self, old: &Entry<'_>, new: &Entry<'_>) -> Result<Vec<Delta>> {
        let (a, b, mut deltas) = (old.draw, new.draw, Vec::new());
        // A target may be named, sized and placed by what is drawn into it, as one that holds a
        // label is. The draws within it then tell the change.
        let is_target = old.listed.nested > 0 && new.listed.nested > 0;
        if is_target && a.name != b.name && a.source.size != b.source.size {
            return Ok(deltas);
        }
        let is_replaced = a.name != b.name && old.art != new.art && !is_target;
        if is_replaced {
            deltas.push(Delta::Replaced(new.name()));
        } else {
            deltas.extend(differing(Delta::Src, a.src, b.src));
        }
        if old.origin() != new.origin() {
            deltas.push(Delta::Shifted(new.origin() - old.origin()));
        }
        let edges = [old, new].map(|entry| [entry.corners().a, entry.corners().b]);
        // Another frame or texture brings its own size.
        if edges[0] != edges[1] && a.src.size() == b.src.size() {
            deltas.push(Delta::Edges(edges));
        }
        deltas.extend(differing(Delta::Tint, a.tint, b.tint));
        deltas.extend(differing(Delta::Blend, a.blend, b.blend));
        deltas.extend(differing(Delta::Flip, a.flip, b.flip));
        deltas.extend(differing(Delta::Premultiplied, a.is_premultiplied, b.is_premultiplied));
        if a.corners == b.corners && a.pixels() != b.pixels() {
            deltas.extend(differing(Delta::Clip, a.clip, b.clip));
        }
        if !is_replaced && old.art != new.art {
            deltas.extend(self.art(old, new)?);
        }
        settings::add([old, new].map(|entry| entry.listed.part.as_deref()), &mut deltas);
        Ok(deltas)
    }

    /// `None` if the texels that the draw shows are known to be the same.
    pub(super) fn art(&mut self, old: &Entry<'_>, new: &Entry<'_>) -> Result<Option<Delta>> {
        let sources = [&old.draw.source, &new.draw.source];
        if let [Content::Color(a), Content::Color(b)] =
            sources.map(|source| &source.bottom().content)
            && a != b
        {
            return Ok(Some(Delta::Cleared([*a, *b])));
        }
        let is_whole_picture = self.is_one_texture && new.listed.nested == 0;
        if self.guessed.contains(&sources[0].hash) || sources[0].size != sources[1].size {
            return Ok(Some(Delta::Repainted { texels: None, is_whole_picture }));
        }
        let textures = [self.renderer.texels(sources[0])?, self.renderer.texels(sources[1])?];
        let TexelRect { x, y, width, height } = new.draw.src;
        let is_shown = (y..y + height).any(|row| {
            let start = row as usize * sources[0].size[0] as usize + x as usize;
            let [a, b] =
                textures.each_ref().map(|texture| &texture.texels()[start..][..width as usize]);
            a != b
        });
        if !is_shown {
            return Ok(None);
        }
        let texels = *self.repaints.entry(sources.map(|source| source.hash)).or_insert_with(|| {
            let [a, b] = textures.each_ref().map(|texture| {
                let bytes =
                    Vec::from_iter(texture.texels().iter().map(|texel| texel.to_le_bytes()));
                Image::from_rgba(texture.size(), bytes.as_flattened())
            });
            let difference = Pictures::exact(&a?, &b?).difference()?;
            Some((difference.count, difference.bounds))
        });
        Ok(Some(Delta::Repainted { texels, is_whole_picture }))
    }
}
