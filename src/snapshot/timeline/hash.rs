//! Hashing a scene's ticks. Stored timelines depend on every byte that is hashed here.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64, xxh3_64_with_seed};

use super::{Label, Span, Timeline};
use crate::base::error::{Error, Result};
use crate::base::text::thousands;
use crate::frame::PlainFrame;
use crate::frame::source::{Cursor, Source};
use crate::frame::style::Style;
use crate::frame::view::{DrawOrder, Projection};

/// Quads over all the ticks of a timeline.
const MOST_QUADS: u64 = 1 << 32;
/// The timeline runs on to a capture past the scene's end, up to this tick.
const LAST_LATE_CAPTURE: u32 = 10_000;
/// Less work than this is not worth a thread with buffers of its own.
const QUADS_FOR_A_THREAD: u64 = 50_000;

fn label(hash: u64) -> Label {
    hash as u32 & 0xff_ffff
}

impl Timeline {
    pub(crate) fn of(scene: &dyn Source) -> Result<Self> {
        Self::check_length(scene)?;
        let last = last_tick(scene);
        Self::until(scene, last, Self::step_for(last))
    }

    /// Fails if a scene's timeline is sure to be past its limit.
    pub(crate) fn check_length(scene: &dyn Source) -> Result<()> {
        if scene.least_quads(last_tick(scene)) > MOST_QUADS { Err(too_long(scene)) } else { Ok(()) }
    }

    pub(crate) fn until(scene: &dyn Source, last: u32, step: u32) -> Result<Self> {
        let work = scene.least_quads(last);
        let mut timeline = Self {
            last,
            step,
            view: settings(scene),
            layers: Vec::new(),
            art: BTreeMap::new(),
            spans: Vec::new(),
        };
        let spans = (last / step + 1) as usize;
        let threads = ((work + u64::from(last)) / QUADS_FOR_A_THREAD)
            .clamp(1, rayon::current_num_threads() as u64);
        let share = spans.div_ceil(threads as usize);
        let declared = AtomicU64::new(0);
        let parts: Vec<Result<_>> = ((0..spans).into_par_iter().step_by(share))
            .map(|first| {
                Hasher::new(scene).spans(&timeline, first..spans.min(first + share), &declared)
            })
            .collect();
        for part in parts {
            let (spans, art) = part?;
            timeline.spans.extend(spans);
            for ((sheet, frame), hash) in art {
                let sheet = &scene.run().names.sheets[sheet as usize];
                if sheet.has_image {
                    timeline
                        .art
                        .entry(sheet.name.to_string())
                        .or_default()
                        .insert(frame, label(hash));
                }
            }
        }
        timeline.name_layers(scene);
        Ok(timeline)
    }

    /// Lists the layers that show, and numbers them by that list instead of by the scene's.
    fn name_layers(&mut self, scene: &dyn Source) {
        let shown: BTreeSet<u32> = self
            .spans
            .iter()
            .flat_map(|span| span.layers.iter().map(|&(layer, _)| layer))
            .collect();
        let shown = Vec::from_iter(shown);
        self.layers = shown
            .iter()
            .map(|&layer| scene.run().names.layers[layer as usize].name.to_string())
            .collect();
        for span in &mut self.spans {
            let renumbered = |&(layer, label): &(u32, Label)| {
                (shown.partition_point(|&other| other < layer) as u32, label)
            };
            span.layers = span.layers.iter().map(renumbered).collect();
        }
    }
}

fn last_tick(scene: &dyn Source) -> u32 {
    let late = scene.run().captures.iter().rfind(|&&tick| tick <= LAST_LATE_CAPTURE);
    scene.run().ticks.max(late.copied().unwrap_or(0))
}

fn settings(scene: &dyn Source) -> Vec<(String, String)> {
    let view = &scene.run().view;
    let settings = [
        ("size", format!("{}x{}", view.size[0], view.size[1])),
        ("background", view.background.to_string()),
        (
            "projection",
            if view.projection == Projection::Isometric { "isometric" } else { "orthogonal" }
                .into(),
        ),
        ("tile", format!("{}x{}", view.tile.x, view.tile.y)),
        ("draw_order", if view.draw_order == DrawOrder::Depth { "depth" } else { "groups" }.into()),
    ];
    settings.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

fn too_long(scene: &dyn Source) -> Error {
    let limit = thousands(MOST_QUADS);
    Error::in_file(
        &scene.run().names.path,
        format!(
            "the timeline is past the limit of {limit} quads over all its ticks; lower \"ticks\", or turn \"timeline\" off in \"golden\""
        ),
    )
}

/// The hash of each frame's texels, by sheet and frame.
type ArtHashes = HashMap<(u32, u64), u64>;

/// One thread's buffers.
struct Hasher<'s> {
    scene: &'s dyn Source,
    cursor: Box<dyn Cursor>,
    art: ArtHashes,
    /// The hash of each of the frame's styles, once a visible quad has needed it.
    paints: Vec<Option<u64>>,
    /// The bytes of the whole tick, and of each layer's quads.
    tick: Vec<u8>,
    layers: Vec<Vec<u8>>,
}

impl<'s> Hasher<'s> {
    fn new(scene: &'s dyn Source) -> Self {
        let layers = vec![Vec::new(); scene.run().names.layers.len()];
        Self {
            scene,
            cursor: scene.cursor(),
            art: HashMap::new(),
            paints: Vec::new(),
            tick: Vec::new(),
            layers,
        }
    }

    fn spans(
        mut self,
        of: &Timeline,
        spans: Range<usize>,
        declared: &AtomicU64,
    ) -> Result<(Vec<Span>, ArtHashes)> {
        let spans = spans.map(|span| {
            let (mut hash, mut camera) = (0, 0);
            let mut layers = vec![(0, false); self.layers.len()];
            for tick in of.ticks_of(span) {
                let quads = self.cursor.seek(tick)?.quads().len() as u64;
                if declared.fetch_add(quads, Ordering::Relaxed) + quads > MOST_QUADS {
                    return Err(too_long(self.scene));
                }
                self.record()?;
                hash = xxh3_64_with_seed(&self.tick, hash);
                let (position, zoom) =
                    (self.cursor.frame().viewport.camera, self.cursor.frame().viewport.zoom as i32);
                camera = xxh3_64_with_seed(
                    [position.x.to_bits(), position.y.to_bits(), zoom]
                        .map(i32::to_le_bytes)
                        .as_flattened(),
                    camera,
                );
                for ((hash, shows), bytes) in layers.iter_mut().zip(&self.layers) {
                    (*hash, *shows) =
                        (xxh3_64_with_seed(bytes, *hash), *shows || !bytes.is_empty());
                }
            }
            let shown = (0..)
                .zip(layers)
                .filter(|(_, (_, shows))| *shows)
                .map(|(layer, (hash, _))| (layer, label(hash)));
            Ok(Span { hash, camera: label(camera), layers: shown.collect() })
        });
        Ok((spans.collect::<Result<_>>()?, self.art))
    }

    /// Fills the buffers with the bytes of the frame.
    fn record(&mut self) -> Result<()> {
        let Self { cursor, art, paints, tick, layers, .. } = self;
        let frame = cursor.frame();
        paints.clear();
        paints.resize(frame.styles().len(), None);
        layers.iter_mut().for_each(Vec::clear);
        tick.clear();
        tick.extend(frame.view.size.map(u32::to_le_bytes).as_flattened());
        tick.extend(frame.view.background.0);
        frame.for_each_visible(|quad, corners| {
            let paint = *paints[quad.instance.style as usize]
                .get_or_insert_with(|| paint_hash(frame, quad.style, art));
            let [o, a, b] =
                [corners.origin, corners.a, corners.b].map(|vector| vector.as_ivec2().as_uvec2());
            let words = [
                o.x,
                o.y,
                a.x,
                a.y,
                b.x,
                b.y,
                quad.instance.key.to_bits(),
                paint as u32,
                (paint >> 32) as u32,
            ];
            let record = words.map(u32::to_le_bytes);
            tick.extend_from_slice(record.as_flattened());
            layers[quad.style.layer as usize].extend_from_slice(record.as_flattened());
        })
    }
}

fn paint_hash(frame: &PlainFrame, style: &Style, art: &mut ArtHashes) -> u64 {
    let art = *art.entry((style.sheet, style.frame)).or_insert_with(|| art_hash(frame, style));
    let flip =
        u8::from(style.flip.x) | u8::from(style.flip.y) << 1 | u8::from(style.flip.transpose) << 2;
    let mut bytes = [0; 18];
    bytes[..8].copy_from_slice(&art.to_le_bytes());
    bytes[8..12].copy_from_slice(&style.tint.0);
    bytes[12..16].copy_from_slice(&style.group.material.to_le_bytes());
    bytes[16..].copy_from_slice(&[style.group.blend as u8, flip]);
    xxh3_64(&bytes)
}

fn art_hash(frame: &PlainFrame, style: &Style) -> u64 {
    let (rect, mut hasher) = (style.region.rect, Xxh3Default::new());
    hasher.update(&[style.region.texture.is_some().into()]);
    hasher.update(rect.size().map(u32::to_le_bytes).as_flattened());
    match style.region.texture.map(|texture| &frame.textures[texture as usize]) {
        Some(texture) => {
            let mut bytes: Vec<[u8; 4]> = Vec::new();
            for row in texture
                .texels()
                .chunks(texture.size()[0] as usize)
                .skip(rect.y as usize)
                .take(rect.height as usize)
            {
                bytes.clear();
                bytes.extend(
                    row[rect.x as usize..][..rect.width as usize]
                        .iter()
                        .map(|texel| texel.to_le_bytes()),
                );
                hasher.update(bytes.as_flattened());
            }
        }
        None => {
            hasher.update([rect.x, rect.y].map(u32::to_le_bytes).as_flattened());
            hasher.update(frame.names.sheets[style.sheet as usize].name.as_bytes());
        }
    }
    hasher.digest()
}
