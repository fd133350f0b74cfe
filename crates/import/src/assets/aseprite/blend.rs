//! Aseprite's blend modes, on colours that are not premultiplied.
//!
//! The formulas are those of the W3C's *Compositing and Blending*. Each rounding is where Aseprite
//! has it, so that a frame equals Aseprite's export of it.

pub(super) type Rgba = [u8; 4];

#[derive(Clone, Copy)]
pub(super) enum Mode {
    Normal,
    /// Mixes each channel alone, from below and from above.
    Channels(fn(i32, i32) -> i32),
    /// Mixes whole colours, as fractions.
    Colors(fn([f64; 3], [f64; 3]) -> [f64; 3]),
}

impl Mode {
    /// The mode that a file stores as this number, if there is one.
    pub(super) fn of(number: u16) -> Option<Self> {
        Some(match number {
            0 => Self::Normal,
            1 => Self::Channels(mul),
            2 => Self::Channels(screen),
            3 => Self::Channels(overlay),
            4 => Self::Channels(darken),
            5 => Self::Channels(lighten),
            6 => Self::Channels(color_dodge),
            7 => Self::Channels(color_burn),
            8 => Self::Channels(hard_light),
            9 => Self::Channels(soft_light),
            10 => Self::Channels(difference),
            11 => Self::Channels(exclusion),
            12 => Self::Colors(hue),
            13 => Self::Colors(saturation),
            14 => Self::Colors(color),
            15 => Self::Colors(luminosity),
            16 => Self::Channels(addition),
            17 => Self::Channels(subtract),
            18 => Self::Channels(divide),
            _ => return None,
        })
    }

    /// A greyscale file has no modes for whole colours.
    pub(super) fn for_greys(self) -> Self {
        if matches!(self, Self::Colors(_)) { Self::Normal } else { self }
    }

    #[inline]
    pub(super) fn blend(self, below: Rgba, above: Rgba, opacity: u8) -> Rgba {
        if above == [0; 4] {
            return below;
        }
        let plain = over(below, above, opacity);
        let [r, g, b] = match self {
            _ if below[3] == 0 => return plain,
            Self::Normal => return plain,
            Self::Channels(mix) => [0, 1, 2].map(|c| mix(below[c].into(), above[c].into()) as u8),
            Self::Colors(mix) => {
                let fractions = |color: Rgba| [0, 1, 2].map(|c| f64::from(color[c]) / 255.0);
                mix(fractions(below), fractions(above)).map(|channel| (255.0 * channel) as u8)
            }
        };
        // The mode counts for as much as there is below to blend with.
        let mixed = over(below, [r, g, b, above[3]], opacity);
        let overlap = times(below[3], times(above[3], opacity));
        between(between(plain, mixed, below[3]), mixed, overlap)
    }
}

/// `a·b/255`, rounded. `a` may be negative.
fn mul(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

pub(super) fn times(a: u8, b: u8) -> u8 {
    mul(a.into(), b.into()) as u8
}

fn over(below: Rgba, above: Rgba, opacity: u8) -> Rgba {
    let alpha = times(above[3], opacity);
    if below[3] == 0 {
        return [above[0], above[1], above[2], alpha];
    }
    let (below, alpha) = (below.map(i32::from), i32::from(alpha));
    let total = alpha + below[3] - mul(below[3], alpha);
    let channel = |c: usize| below[c] + (i32::from(above[c]) - below[c]) * alpha / total;
    [channel(0), channel(1), channel(2), total].map(|value| value as u8)
}

/// `part`/255 of the way between two colours that are not clear.
fn between(from: Rgba, to: Rgba, part: u8) -> Rgba {
    let (from, to) = (from.map(i32::from), to.map(i32::from));
    [0, 1, 2, 3].map(|c| (from[c] + mul(to[c] - from[c], part.into())) as u8)
}

fn screen(below: i32, above: i32) -> i32 {
    below + above - mul(below, above)
}

fn overlay(below: i32, above: i32) -> i32 {
    hard_light(above, below)
}

fn darken(below: i32, above: i32) -> i32 {
    below.min(above)
}

fn lighten(below: i32, above: i32) -> i32 {
    below.max(above)
}

fn color_dodge(below: i32, above: i32) -> i32 {
    divide(below, 255 - above)
}

fn color_burn(below: i32, above: i32) -> i32 {
    255 - divide(255 - below, above)
}

fn difference(below: i32, above: i32) -> i32 {
    (below - above).abs()
}

fn exclusion(below: i32, above: i32) -> i32 {
    below + above - 2 * mul(below, above)
}

fn addition(below: i32, above: i32) -> i32 {
    (below + above).min(255)
}

fn subtract(below: i32, above: i32) -> i32 {
    (below - above).max(0)
}

fn hard_light(below: i32, above: i32) -> i32 {
    if above < 128 { mul(below, 2 * above) } else { screen(below, 2 * above - 255) }
}

fn divide(dividend: i32, divisor: i32) -> i32 {
    match dividend {
        0 => 0,
        _ if dividend >= divisor => 255,
        _ => (255 * dividend + divisor / 2) / divisor,
    }
}

fn soft_light(below: i32, above: i32) -> i32 {
    let [b, s] = [below, above].map(|channel| f64::from(channel) / 255.0);
    let mixed = if s <= 0.5 {
        b - (1.0 - 2.0 * s) * b * (1.0 - b)
    } else {
        let lifted = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
        b + (2.0 * s - 1.0) * (lifted - b)
    };
    (mixed * 255.0 + 0.5) as i32
}

fn hue(below: [f64; 3], above: [f64; 3]) -> [f64; 3] {
    with_luma(saturated(above, spread(below)), luma(below))
}

fn saturation(below: [f64; 3], above: [f64; 3]) -> [f64; 3] {
    with_luma(saturated(below, spread(above)), luma(below))
}

fn color(below: [f64; 3], above: [f64; 3]) -> [f64; 3] {
    with_luma(above, luma(below))
}

fn luminosity(below: [f64; 3], above: [f64; 3]) -> [f64; 3] {
    with_luma(below, luma(above))
}

fn luma([r, g, b]: [f64; 3]) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn extremes([r, g, b]: [f64; 3]) -> (f64, f64) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn spread(color: [f64; 3]) -> f64 {
    let (least, most) = extremes(color);
    most - least
}

fn with_luma(color: [f64; 3], wanted: f64) -> [f64; 3] {
    let shift = wanted - luma(color);
    let mut color = color.map(|channel| channel + shift);
    let (grey, (least, most)) = (luma(color), extremes(color));
    if least < 0.0 {
        color = color.map(|channel| grey + (channel - grey) * grey / (grey - least));
    }
    if most > 1.0 {
        color = color.map(|channel| grey + (channel - grey) * (1.0 - grey) / (most - grey));
    }
    color
}

/// Stretches a colour's channels from 0 to `wanted`, as Aseprite has done since 1.3.15.1. Before,
/// it went wrong where two channels were equal.
fn saturated(color: [f64; 3], wanted: f64) -> [f64; 3] {
    let (least, most) = extremes(color);
    if least == most {
        return [0.0; 3];
    }
    color.map(|channel| (channel - least) * wanted / (most - least))
}
