//! Hashing a scene's run, tick by tick. Stored timelines depend on every byte that is hashed here.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use laige_core::error::{Error, Result};
use laige_core::picture::Image;
use laige_core::text::thousands;
use laige_frame::Frame;
use laige_frame::source::{Cursor, Source};
use laige_render::Redrawer;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::labels;
use super::model::{Body, Hashes, RunHashes, Span, Timeline, label};
use crate::snapshot::art::{ArtHashes, paint_hash, quad_bytes};

/// The maximum number of quads over all the ticks of a timeline.
const MAX_QUADS: u64 = 1 << 32;
/// The timeline runs on to a capture past the scene's end, up to this tick.
const LAST_LATE_CAPTURE: u32 = 10_000;
/// The least number of quads for which another thread, with its own buffers, pays off.
const QUADS_FOR_A_THREAD: u64 = 50_000;

/// Fails if a source's timeline is sure to be past its limit.
pub(super) fn check_length(source: &dyn Source) -> Result<()> {
    if source.min_quads(last_tick(source)) > MAX_QUADS { Err(too_long(source)) } else { Ok(()) }
}

/// The hashes of a source's quads. To be held against a run of another length, it is hashed in that
/// run's spans, as far as both go.
pub(super) fn hash_quads(
    source: &dyn Source,
    version: u8,
    other: Option<&RunHashes>,
) -> Result<Timeline> {
    check_length(source)?;
    let end = last_tick(source);
    let (last, step) = match other {
        Some(other) => (end.min(other.last), other.step),
        None => (end, RunHashes::step_for(end)),
    };
    let mut run = RunHashes::new(last, end, step);

    let (count, work) = ((last / step + 1) as usize, source.min_quads(last) + u64::from(last));
    let threads = (work / QUADS_FOR_A_THREAD).clamp(1, rayon::current_num_threads() as u64);
    let (share, declared) = (count.div_ceil(threads as usize), AtomicU64::new(0));
    let shares: Vec<Result<_>> = ((0..count).into_par_iter().step_by(share))
        .map(|first| {
            let mut hasher = TickHasher::new(source);
            let spans = hasher.spans(&run, first..count.min(first + share), &declared)?;
            Ok((spans, hasher))
        })
        .collect();
    let mut hashers = Vec::new();
    for share in shares {
        let (spans, hasher) = share?;
        run.spans.extend(spans);
        hashers.push(hasher);
    }

    let art = hashers.iter().flat_map(|hasher| hasher.art.0.clone());
    let shows = |frame: &_| hashers.iter().any(|hasher| hasher.art.0.contains_key(frame));
    Ok(Timeline {
        version,
        owner: None,
        id: None,
        facts: labels::facts(source, version, shows),
        view: source.run().view,
        layers: labels::layers(source),
        sheets: labels::sheets(hashers[0].cursor.frame(), art),
        body: Body::Run(run),
    })
}

/// Draws the spans that `is_wanted` picks, and gives them the hashes of their pixels. A recording also
/// keeps those of the ticks in `captures`.
pub(super) fn hash_pixels(
    source: &dyn Source,
    run: &mut RunHashes,
    is_wanted: impl Fn(usize) -> bool,
    captures: &BTreeSet<u32>,
) -> Result<()> {
    let (mut hasher, mut renderer) = (TickHasher::new(source), Redrawer::default());
    let mut last_drawn = None;
    for index in (0..run.spans.len()).filter(|&index| is_wanted(index)) {
        let mut hash = 0;
        for tick in run.ticks_of(index) {
            hasher.cursor.seek(tick)?;
            hasher.record()?;
            // A tick that has the quads of the one before is not drawn again.
            let quads = xxh3_64_with_seed(&hasher.tick, 0);
            let pixels = match last_drawn {
                Some((drawn_quads, pixels)) if drawn_quads == quads => pixels,
                _ => picture_hash(renderer.draw(hasher.cursor.frame())?),
            };
            last_drawn = Some((quads, pixels));
            if let Some(draws) = source.tick_hashes().filter(|_| captures.contains(&tick)) {
                run.captures.insert(draws[tick as usize], pixels);
            }
            hash = xxh3_64_with_seed(&pixels.to_le_bytes(), hash);
        }
        run.spans[index].hashes.pixels = Some(hash);
    }
    Ok(())
}

pub fn picture_hash(picture: &Image) -> u64 {
    let [width, height] = picture.size().map(u64::from);
    twox_hash::XxHash3_64::oneshot_with_seed(width | height << 32, picture.as_rgba())
}

pub(super) fn last_tick(source: &dyn Source) -> u32 {
    let late = source.run().captures.iter().rfind(|&&tick| tick <= LAST_LATE_CAPTURE);
    source.run().ticks.max(late.copied().unwrap_or(0))
}

fn too_long(source: &dyn Source) -> Error {
    let message = format!(
        "the timeline is past the limit of {} quads over all its ticks; lower \"ticks\", or turn \
         \"timeline\" off in \"golden\"",
        thousands(MAX_QUADS)
    );
    Error::in_file(&source.run().names.path, message)
}

/// The hash of each of these ticks on its own. Two ticks with one hash draw the same picture.
pub fn tick_hashes(source: &dyn Source, ticks: Range<u32>) -> Result<Vec<u64>> {
    let mut hasher = TickHasher::new(source);
    let of_tick = |tick| {
        hasher.cursor.seek(tick)?;
        hasher.record()?;
        Ok(xxh3_64_with_seed(&hasher.tick, 0))
    };
    ticks.map(of_tick).collect()
}

/// One thread's buffers.
struct TickHasher<'s> {
    source: &'s dyn Source,
    cursor: Box<dyn Cursor>,
    art: ArtHashes,
    /// The hash of each of the frame's styles, once a visible quad has needed it.
    paints: Vec<Option<u64>>,
    /// The bytes of the whole tick, and of each layer's quads.
    tick: Vec<u8>,
    layers: Vec<Vec<u8>>,
}

impl<'s> TickHasher<'s> {
    fn new(source: &'s dyn Source) -> Self {
        Self {
            source,
            cursor: source.cursor(),
            art: ArtHashes::default(),
            paints: Vec::new(),
            tick: Vec::new(),
            layers: vec![Vec::new(); source.run().names.layers.len()],
        }
    }

    /// `declared` counts the quads of all threads, for the limit.
    fn spans(
        &mut self,
        run: &RunHashes,
        spans: Range<usize>,
        declared: &AtomicU64,
    ) -> Result<Vec<Span>> {
        let of_span = |span| {
            let (mut hash, mut camera) = (0, 0);
            let mut layers = vec![(0, false); self.layers.len()];
            for tick in run.ticks_of(span) {
                if let Some(known) = self.source.tick_hashes() {
                    hash = xxh3_64_with_seed(&known[tick as usize].to_le_bytes(), hash);
                    continue;
                }
                let frame = self.cursor.seek(tick)?;
                let quads = frame.quads().len() as u64;
                if declared.fetch_add(quads, Ordering::Relaxed) + quads > MAX_QUADS {
                    return Err(too_long(self.source));
                }
                camera = xxh3_64_with_seed(camera_bytes(frame).as_flattened(), camera);
                self.record()?;
                hash = xxh3_64_with_seed(&self.tick, hash);
                for ((hash, shows), bytes) in layers.iter_mut().zip(&self.layers) {
                    *hash = xxh3_64_with_seed(bytes, *hash);
                    *shows |= !bytes.is_empty();
                }
            }
            let shown = (0..).zip(layers).filter(|(_, (_, shows))| *shows);
            let layers = shown.map(|(layer, (hash, _))| (layer, label(hash))).collect();
            Ok(Span { hashes: Hashes { quads: hash, pixels: None, layers }, camera: label(camera) })
        };
        spans.map(of_span).collect()
    }

    /// Fills the buffers with the bytes of the cursor's frame.
    fn record(&mut self) -> Result<()> {
        let Self { cursor, art, paints, tick, layers, .. } = self;
        let frame = cursor.frame();
        if let Some(hash) = frame.hash() {
            *tick = hash.to_le_bytes().into();
            return Ok(());
        }
        paints.clear();
        paints.resize(frame.styles().len(), None);
        layers.iter_mut().for_each(Vec::clear);
        tick.clear();
        tick.extend(frame.view.size.map(u32::to_le_bytes).as_flattened());
        tick.extend(frame.view.background.0);
        frame.for_each_visible(|quad, corners| {
            let paint = *paints[quad.instance.style as usize]
                .get_or_insert_with(|| paint_hash(art.of_style(frame, quad.style), quad.style));
            let bytes = quad_bytes(corners, quad.instance.key.to_bits(), paint);
            tick.extend_from_slice(&bytes);
            layers[quad.style.layer as usize].extend_from_slice(&bytes);
        })
    }
}

fn camera_bytes(frame: &Frame) -> [[u8; 4]; 3] {
    let (camera, zoom) = (frame.viewport.camera, frame.viewport.zoom as i32);
    [camera.x.to_bits(), camera.y.to_bits(), zoom].map(i32::to_le_bytes)
}
