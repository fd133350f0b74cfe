//! Debugging views, drawn over a frame's picture, with a legend below it.

mod canvas;
mod contact_sheet;
mod coverage;
mod legend;

use std::collections::HashMap;

use canvas::{Canvas, Rgb, mix};
pub use contact_sheet::ContactSheet;
use coverage::Cover;
use laige_core::error::{Error, Problem, Result};
use laige_core::geometry::{Corners, PIXEL};
use laige_core::picture::Image;
use laige_core::text::thousands;
use laige_frame::Frame;
use laige_frame::quad::Quad;
use laige_frame::style::Owner;
use legend::Legend;

/// Colours that stay apart for most kinds of colour vision.
const LAYER_COLORS: [Rgb; 10] = [
    [86, 160, 240],
    [245, 165, 30],
    [20, 190, 140],
    [235, 95, 160],
    [240, 230, 80],
    [160, 120, 250],
    [235, 85, 50],
    [130, 230, 240],
    [160, 200, 70],
    [215, 215, 215],
];
/// From cold to hot, and from back to front.
const HEAT: [Rgb; 7] = [
    [45, 40, 140],
    [35, 120, 210],
    [30, 185, 165],
    [130, 210, 70],
    [250, 220, 50],
    [248, 135, 35],
    [230, 45, 55],
];
/// The least overdraw for each colour of [`HEAT`].
const OVERDRAW_STEPS: [u32; 7] = [1, 2, 3, 4, 6, 10, 20];
const NOTHING: Rgb = [12, 12, 16];
/// More labels than this cannot be read.
const MAX_LABELS: usize = 48;
/// An overlay takes 7 bytes for each pixel, beside the picture's 4.
const MAX_PIXELS: u64 = 1 << 28;

/// A debugging view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlay {
    /// Each pixel is coloured by the depth key of the quad in front, and sprites show their keys.
    Keys,
    /// Each pixel is coloured by the layer in front.
    Layers,
    /// Each pixel is coloured by the number of quads that cover it, clear texels included.
    Overdraw,
    /// Each quad's edges are drawn in its layer's colour, and sprites show their ids.
    Outlines,
}

impl Overlay {
    /// Draws it over the frame's own picture.
    ///
    /// The legend goes below, so pixels keep their places. The size is the same at every tick.
    pub fn draw(self, frame: &impl AsRef<Frame>, picture: &Image) -> Result<Image> {
        let frame = frame.as_ref();
        if picture.size() != frame.view.size {
            return Err(
                Problem::new("an overlay is drawn over the picture of its own frame").into()
            );
        }
        let [width, height] = frame.view.size;
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            let limit = thousands(MAX_PIXELS);
            let message =
                format!("an overlay of {width}×{height} is past the limit of {limit} pixels");
            return Err(Error::in_file(&frame.names().path, message));
        }
        frame.check()?;
        let quads: Vec<Quad<'_>> = frame.quads().filter(Quad::is_drawable).collect();
        let mut canvas = Canvas::over(picture)?;
        let legend = match self {
            Self::Keys => keys(frame, &quads, &mut canvas)?,
            Self::Layers => {
                let colors = quads.iter().map(|quad| layer_color(quad.style.layer));
                dye_by_front(&mut canvas, frame, &quads, &Vec::from_iter(colors))?;
                layers("The layer in front, and its visible quads", frame, &quads)
            }
            Self::Overdraw => overdraw(frame, &quads, &mut canvas)?,
            Self::Outlines => {
                canvas.dim();
                // Sprites go last, so that no tile's edge crosses theirs.
                for quad in quads
                    .iter()
                    .filter(|quad| !is_sprite(quad))
                    .chain(quads.iter().filter(|quad| is_sprite(quad)))
                {
                    let Corners { origin, a, b } = quad.corners();
                    let corners = [origin, origin + a, origin + a + b, origin + b];
                    canvas.polygon(
                        corners,
                        layer_color(quad.style.layer),
                        if is_sprite(quad) { 255 } else { 110 },
                    );
                }
                label_sprites(&quads, &mut canvas, |quad| quad.id().to_string());
                layers("Outlines by layer, and its visible quads", frame, &quads)
            }
        };
        legend.below(canvas)
    }
}

fn is_sprite(quad: &Quad<'_>) -> bool {
    matches!(quad.style.owner, Owner::Sprite(_))
}

fn layer_color(layer: u32) -> Rgb {
    LAYER_COLORS[layer as usize % LAYER_COLORS.len()]
}

/// Dyes each pixel in the colour of the quad in front. There is a colour for each quad.
fn dye_by_front(
    canvas: &mut Canvas,
    frame: &Frame,
    quads: &[Quad<'_>],
    colors: &[Rgb],
) -> Result<()> {
    let color = |cover: Cover| cover.front.map_or(NOTHING, |index| colors[index as usize]);
    coverage::dye(canvas, frame, quads, &color).map(drop)
}

fn layers(title: &str, frame: &Frame, quads: &[Quad<'_>]) -> Legend {
    let mut counts = vec![0_u32; frame.names().layers.len()];
    quads.iter().for_each(|quad| counts[quad.style.layer as usize] += 1);
    let layers = frame.names().layers.iter().zip(0..).filter(|(layer, _)| !layer.is_hidden);
    let entries = layers.map(|(layer, index)| {
        (layer_color(index), layer.name.to_string(), thousands(counts[index as usize]))
    });
    Legend { title: title.into(), entries: entries.collect() }
}

fn keys(frame: &Frame, quads: &[Quad<'_>], canvas: &mut Canvas) -> Result<Legend> {
    let mut keys: Vec<_> = quads.iter().map(|quad| quad.instance.key).collect();
    keys.sort_unstable();
    keys.dedup();
    // Colour keys by rank. By value, the gaps between layers would take up the whole scale.
    let (last_key, last_color) = (keys.len().saturating_sub(1), HEAT.len() - 1);
    let color = |quad: &Quad<'_>| {
        let place = keys.partition_point(|&key| key < quad.instance.key) * last_color * 256
            / last_key.max(1);
        mix(HEAT[place / 256], HEAT[last_color.min(place / 256 + 1)], place as u8)
    };
    dye_by_front(canvas, frame, quads, &Vec::from_iter(quads.iter().map(color)))?;
    label_sprites(quads, canvas, |quad| format!("{:08X}", quad.instance.key.to_bits()));
    let entry = |(step, &color): (usize, &Rgb)| {
        let key = keys.get(step * last_key / last_color).map_or(0, |key| key.to_bits());
        (color, format!("{key:08X}"), String::new())
    };
    Ok(Legend {
        title: "Depth keys, from back to front".into(),
        entries: HEAT.iter().enumerate().map(entry).collect(),
    })
}

fn overdraw(frame: &Frame, quads: &[Quad<'_>], canvas: &mut Canvas) -> Result<Legend> {
    let step_of = |count: u32| OVERDRAW_STEPS.iter().rposition(|&least| least <= count);
    let color = |cover: Cover| step_of(cover.count).map_or(NOTHING, |step| HEAT[step]);
    let totals = coverage::dye(canvas, frame, quads, &color)?;
    let entry = |(step, &least): (usize, &u32)| {
        let label = match OVERDRAW_STEPS.get(step + 1) {
            Some(&next) if next == least + 1 => least.to_string(),
            Some(next) => format!("{least}-{}", next - 1),
            None => format!("{least}+"),
        };
        (HEAT[step], label, String::new())
    };
    let entries = [(NOTHING, "0".into(), String::new())]
        .into_iter()
        .chain(OVERDRAW_STEPS.iter().enumerate().map(entry));
    let mean = totals.sum as f64 / canvas.pixels.len() as f64;
    Ok(Legend {
        title: format!("Quads on a pixel: mean {mean:.2}, most {}", thousands(totals.most)),
        entries: entries.collect(),
    })
}

/// Labels the sprites in front, each below its position, as far as the labels keep apart. Scattered
/// copies come last, and only one of each sprite: rain must not crowd out the hero.
fn label_sprites(quads: &[Quad<'_>], canvas: &mut Canvas, text: impl Fn(&Quad<'_>) -> String) {
    let mut copies = HashMap::<_, usize>::new();
    let sprite_of = |quad: &Quad<'_>| match quad.style.owner {
        Owner::Sprite(index) => Some((quad.style.layer, index)),
        _ => None,
    };
    let mut is_first = |quad: &&Quad<'_>| {
        let count = copies.entry(sprite_of(quad)).or_default();
        *count += 1;
        *count == 1
    };
    let mut sprites: Vec<_> =
        quads.iter().rev().filter(|quad| is_sprite(quad) && is_first(quad)).collect();
    sprites.sort_by_key(|quad| copies[&sprite_of(quad)] > 1);
    for quad in sprites.into_iter().take(MAX_LABELS) {
        let [min, max] = quad.corners().bounds();
        let foot = quad.foot().clamp(min, max);
        canvas.label(&text(quad), (foot / PIXEL).as_ivec2());
    }
}
