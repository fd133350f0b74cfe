// Coverage, sampling and blending in 32-bit integers, which every driver computes alike.
//
// An invocation owns a cell of 4×2 pixels. It goes through its bin's quads from the front, until
// opaque texels cover every pixel, and then blends the translucent ones that it passed.
// `plan.rs` writes the tables, and `ramp.rs` explains the arithmetic. The tables are storage
// textures, which software drivers read far faster than buffers or sampled textures.

// Whether ramps are fractions to be divided, rather than fixed point.
override DIVIDE: bool;
// Whether any quad has a tint. Software drivers pay for a branch that is never taken.
override TINTED: bool;
// Whether quads have a clip and any of four blends, as placed ones do.
override PLACED: bool;
// Whether any quad has the blend mode of a Tiled layer.
override LAYER_MODES: bool;

const BIN: u32 = 16u;
const TABLE_SHIFT: u32 = 11u;
const QUAD_TEXELS: u32 = 5u;
// The low bits of a bin's entry. Quads are numbered from 1, back to front, so that 0 is none.
const QUAD_MASK: u32 = 0xfffffu;
const MAX_WAITING: u32 = 32u;
const MODULATE: u32 = 2u;
const REPLACE: u32 = 3u;
const PLUS: u32 = 4u;
const SCREEN: u32 = 6u;
const OVERLAY: u32 = 7u;
const DARKEN: u32 = 8u;
const LIGHTEN: u32 = 9u;
const COLOR_DODGE: u32 = 10u;
const COLOR_BURN: u32 = 11u;
const HARD_LIGHT: u32 = 12u;
const SOFT_LIGHT: u32 = 13u;
const DIFFERENCE: u32 = 14u;
const EXCLUSION: u32 = 15u;

struct Dispatch {
    // The strip of the picture that is drawn, in bins.
    bins: vec2<u32>,
    // The first row of the strip in the picture.
    top: u32,
    // The first dispatch of a strip starts from the background, and the others from its pixels.
    is_first: u32,
    background: u32,
    // The page holds 2^shift texels a row.
    page_shift: u32,
    page_texels: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> this_dispatch: Dispatch;
// Where each bin's list starts, then the lists. An entry is a quad's number, and above it a bit for
// each of the 4 columns and 8 rows of cells that its box reaches.
@group(0) @binding(1) var bins: texture_storage_2d<r32uint, read>;
@group(0) @binding(2) var quads: texture_storage_2d<rgba32uint, read>;
// A run of texels, which are numbered through all the textures.
@group(0) @binding(3) var page: texture_storage_2d<r32uint, read>;
@group(0) @binding(4) var<storage, read_write> pixels: array<vec4<u32>>;

fn place(index: u32, shift: u32) -> vec2<u32> {
    return vec2(index & ((1u << shift) - 1u), index >> shift);
}

fn bin_word(index: u32) -> u32 {
    return textureLoad(bins, place(index, TABLE_SHIFT)).x;
}

fn quad_words(index: u32) -> vec4<u32> {
    return textureLoad(quads, place(index, TABLE_SHIFT));
}

// Four 64-bit numbers, in wrapping arithmetic.
struct Wide {
    low: vec4<u32>,
    high: vec4<u32>,
}

fn add(a: Wide, b: Wide) -> Wide {
    let low = a.low + b.low;
    return Wide(low, a.high + b.high + vec4<u32>(low < a.low));
}

// Each factor is below 2^16.
fn times(number: Wide, factor: vec4<u32>) -> Wide {
    let middle = (number.low >> vec4(16u)) * factor + (((number.low & vec4(0xffffu)) * factor) >> vec4(16u));
    return Wide(number.low * factor, number.high * factor + (middle >> vec4(16u)));
}

fn splat(numbers: Wide, index: u32) -> Wide {
    return Wide(vec4(numbers.low[index]), vec4(numbers.high[index]));
}

// A number times 0, 1, 2 and 3.
fn steps(number: Wide) -> Wide {
    let odd = vec4(0u, ~0u, 0u, ~0u);
    let upper = vec4(0u, 0u, ~0u, ~0u);
    let twice = add(number, number);
    return add(Wide(number.low & odd, number.high & odd), Wide(twice.low & upper, twice.high & upper));
}

// The quotient if it is below 2^15. Larger and negative ones give 2^15 − 1, which is past any frame.
fn divide(dividend: Wide, divisor: vec2<u32>) -> vec4<u32> {
    var rest = dividend;
    var part = vec2(divisor.x << 14u, (divisor.y << 14u) | (divisor.x >> 18u));
    var quotient = vec4(0u);
    for (var bit = 1u << 14u; bit != 0u; bit >>= 1u) {
        let borrow = vec4<u32>(rest.low < vec4(part.x));
        let fits = rest.high >= vec4(part.y) + borrow;
        rest.high = select(rest.high, rest.high - part.y - borrow, fits);
        rest.low = select(rest.low, rest.low - part.x, fits);
        quotient |= select(vec4(0u), vec4(bit), fits);
        part = vec2((part.x >> 1u) | (part.y << 31u), part.y >> 1u);
    }
    return quotient;
}

// A ramp's whole part. `scale` is its divisor, or how far its high word is shifted.
fn index_of(value: Wide, scale: vec2<u32>) -> vec4<u32> {
    if DIVIDE {
        return divide(value, scale);
    }
    return value.high >> vec4(scale.x);
}

// Rounds two products of bytes in each word to the nearest multiple of 255, and divides.
fn by_255(products: vec4<u32>) -> vec4<u32> {
    let rounded = products + 0x00800080u;
    return ((rounded + ((rounded >> vec4(8u)) & vec4(0x00ff00ffu))) >> vec4(8u)) & vec4(0x00ff00ffu);
}

fn tinted(texels: vec4<u32>, tint: vec4<u32>) -> vec4<u32> {
    let odd = texels >> vec4(8u);
    let red = (texels & vec4(0xffu)) * (tint & vec4(0xffu));
    let green = (odd & vec4(0xffu)) * ((tint >> vec4(8u)) & vec4(0xffu));
    let blue = (texels & vec4(0xff0000u)) * ((tint >> vec4(16u)) & vec4(0xffu));
    let alpha = (odd & vec4(0xff0000u)) * (tint >> vec4(24u));
    return by_255(red | blue) | (by_255(green | alpha) << vec4(8u));
}

// source + below·keep/255 on two channels in each word, held at 255.
fn mix_pair(source: vec4<u32>, below: vec4<u32>, keep: vec4<u32>) -> vec4<u32> {
    let mask = vec4(0x00ff00ffu);
    let sum = (source & mask) + by_255((below & mask) * keep);
    let carries = sum & vec4(0x01000100u);
    return (sum | (carries - (carries >> vec4(8u)))) & mask;
}

// source over below, or their sum if `covers` is 0 and not 255.
fn blended(source: vec4<u32>, below: vec4<u32>, covers: u32) -> vec4<u32> {
    let keep = 255u - ((source >> vec4(24u)) & vec4(covers));
    return mix_pair(source, below, keep) | (mix_pair(source >> vec4(8u), below >> vec4(8u), keep) << vec4(8u));
}

struct Paint {
    // The frame's first texel, counted from the page's, and the texels from one row to the next.
    first: u32,
    stride: u32,
    size: vec2<u32>,
    tint: u32,
    scales: vec4<u32>,
}

fn texel(index: u32) -> u32 {
    return textureLoad(page, place(index, this_dispatch.page_shift)).x;
}

// What a quad shows in one row of a cell.
struct Row {
    // Clear where the quad does not cover the pixel.
    texels: vec4<u32>,
    covered: vec4<bool>,
}

fn fetch_row(paint: Paint, u: Wide, v: Wide, in_clip: vec4<bool>) -> Row {
    let column = index_of(u, paint.scales.xy);
    let row = index_of(v, paint.scales.zw);
    let anywhere = paint.first + row * paint.stride + column;
    // A texel on another page is drawn in that page's dispatch.
    let covered = (column < vec4(paint.size.x)) & (row < vec4(paint.size.y))
        & (anywhere < vec4(this_dispatch.page_texels)) & in_clip;
    let index = select(vec4(0u), anywhere, covered);
    let texels = select(vec4(0u), vec4(texel(index.x), texel(index.y), texel(index.z), texel(index.w)), covered);
    if TINTED {
        return Row(tinted(texels, vec4(paint.tint)), covered);
    }
    return Row(texels, covered);
}

// What a quad shows in a cell.
struct Texels {
    upper: Row,
    lower: Row,
    // 255 for alpha blending, and 0 for the blends that alpha does not weigh.
    covers: u32,
    blend: u32,
    // The alpha of its tint.
    opacity: u32,
}

// A row without the pixels that an opaque texel of a quad in front covers.
fn shown(row: Row, front: vec4<u32>, quad: u32) -> Row {
    let open = front < vec4(quad);
    return Row(select(vec4(0u), row.texels, open), row.covered & open);
}

// The pixels of a row at which nothing below matters.
fn hides(row: Row, quad: Texels) -> vec4<bool> {
    if PLACED && quad.blend == REPLACE {
        return row.covered;
    }
    return ((row.texels >> vec4(24u)) & vec4(quad.covers)) == vec4(255u);
}

// Whether a row changes a pixel that it does not hide.
fn mixes(row: Row, hidden: vec4<bool>, quad: Texels) -> bool {
    if PLACED && quad.blend == MODULATE {
        return any(row.covered);
    }
    return any(select(row.texels, vec4(0u), hidden) != vec4(0u));
}

fn div_255(products: vec4<u32>) -> vec4<u32> {
    return (products + 127u) / 255u;
}

// The square root of numbers below 2^24, rounded down. A driver's own may be off by one.
fn isqrt(number: vec4<u32>) -> vec4<u32> {
    let root = vec4<u32>(sqrt(vec4<f32>(number)));
    return root + vec4<u32>((root + 1u) * (root + 1u) <= number) - vec4<u32>(root * root > number);
}

// As `mixed` in `layer_modes.rs`. Both sides of a `select` are computed, so no divisor may be 0.
fn mixed(mode: u32, s: vec4<u32>, sa: vec4<u32>, d: vec4<u32>, da: vec4<u32>) -> vec4<u32> {
    let zero = vec4(0u);
    let one = vec4(1u);
    let both = sa * da;
    let light = both - 2u * (da - d) * (sa - s);
    var result = s * d;
    switch mode {
        case SCREEN: { result = s * da + d * sa - s * d; }
        case OVERLAY: { result = select(light, 2u * s * d, 2u * d < da); }
        case HARD_LIGHT: { result = select(light, 2u * s * d, 2u * s < sa); }
        case DARKEN: { result = min(s * da, d * sa); }
        case LIGHTEN: { result = max(s * da, d * sa); }
        case COLOR_DODGE: {
            result = select(min(both, d * sa * sa / max(sa - s, one)), both * vec4<u32>(d > zero), s == sa);
        }
        case COLOR_BURN: {
            result = select(both - min(both, (da - d) * sa * sa / max(s, one)), both * vec4<u32>(d == da), s == zero);
        }
        case SOFT_LIGHT: {
            let darker = d * sa - (sa - 2u * s) * d * (da - d) / max(da, one);
            let low = (2u * s - sa) * d * (16u * d * d + 3u * da * da - 12u * d * da) / max(da * da, one);
            let high = (2u * s - sa) * (isqrt(256u * d * da) - 16u * d) / 16u;
            result = select(d * sa + select(high, low, 4u * d <= da), darker, 2u * s < sa);
        }
        case DIFFERENCE: { result = max(s * da, d * sa) - min(s * da, d * sa); }
        case EXCLUSION: { result = s * da + d * sa - 2u * s * d; }
        default: {}
    }
    return result;
}

// One channel of four pixels, in its place in their words.
fn channel_in_layer_mode(source: vec4<u32>, below: vec4<u32>, quad: Texels, shift: u32) -> vec4<u32> {
    let s = (source >> vec4(shift)) & vec4(0xffu);
    let d = (below >> vec4(shift)) & vec4(0xffu);
    let sa = source >> vec4(24u);
    let da = below >> vec4(24u);
    var result = sa + div_255(da * (255u - sa));
    if quad.blend == PLUS {
        result = d + min(s, div_255((255u - d) * quad.opacity));
    } else if shift < 24u {
        result = min(result, div_255(mixed(quad.blend, s, sa, d, da) + s * (255u - da) + d * (255u - sa)));
    }
    return result << vec4(shift);
}

fn blended_in_layer_mode(source: vec4<u32>, below: vec4<u32>, quad: Texels) -> vec4<u32> {
    return channel_in_layer_mode(source, below, quad, 0u) | channel_in_layer_mode(source, below, quad, 8u)
        | channel_in_layer_mode(source, below, quad, 16u) | channel_in_layer_mode(source, below, quad, 24u);
}

fn drawn(row: Row, below: vec4<u32>, quad: Texels) -> vec4<u32> {
    if PLACED && quad.blend == MODULATE {
        return select(below, tinted(below, row.texels | vec4(0xff000000u)), row.covered);
    }
    if PLACED && quad.blend == REPLACE {
        return select(below, row.texels, row.covered);
    }
    if LAYER_MODES && quad.blend >= PLUS {
        return blended_in_layer_mode(row.texels, below, quad);
    }
    return blended(row.texels, below, quad.covers);
}

fn fetch(quad: u32, corner: vec2<u32>) -> Texels {
    let at = (quad - 1u) * (QUAD_TEXELS + u32(PLACED));
    let fill = quad_words(at);
    let starts = quad_words(at + 1u);
    // du/dx, dv/dx, du/dy and dv/dy.
    let slopes = Wide(quad_words(at + 2u), quad_words(at + 3u));
    var scales = vec4((fill.y >> 16u) & 31u, 0u, (fill.y >> 21u) & 31u, 0u);
    if DIVIDE {
        scales = quad_words(at + 4u);
    }
    let paint = Paint(fill.x, fill.y & 0xffffu, vec2(fill.z & 0xffffu, fill.z >> 16u), fill.w, scales);

    let moved = times(slopes, corner.xxyy);
    let here = add(Wide(starts.xyxy, starts.zwzw), add(moved, Wide(moved.low.zwxy, moved.high.zwxy)));
    let u = add(splat(here, 0u), steps(splat(slopes, 0u)));
    let v = add(splat(here, 1u), steps(splat(slopes, 1u)));

    var upper_in_clip = vec4(true);
    var lower_in_clip = vec4(true);
    if PLACED {
        // The clip's least and greatest corner, each as two halves of a word.
        let extra = quad_words(at + QUAD_TEXELS);
        let x = corner.x + vec4(0u, 1u, 2u, 3u);
        let y = corner.y + vec2(0u, 1u);
        let columns = (x >= vec4(extra.x & 0xffffu)) & (x < vec4(extra.y & 0xffffu));
        let rows = (y >= vec2(extra.x >> 16u)) & (y < vec2(extra.y >> 16u));
        upper_in_clip = columns & vec4(rows.x);
        lower_in_clip = columns & vec4(rows.y);
    }
    let lower = fetch_row(paint, add(u, splat(slopes, 2u)), add(v, splat(slopes, 3u)), lower_in_clip);
    return Texels(fetch_row(paint, u, v, upper_in_clip), lower, (fill.y >> 31u) * 255u, (fill.y >> 26u) & 15u, fill.w >> 24u);
}

// The part of its bin's list that a cell has yet to go through.
var<private> first: u32;
var<private> end: u32;
// The bits of an entry that reaches the cell.
var<private> reach: u32;

// Takes the frontmost or the backmost of the quads that reach the cell, or gives 0.
fn take(from_front: bool) -> u32 {
    var quad = 0u;
    if first < end {
        loop {
            let entry = bin_word(select(first, end - 1u, from_front));
            first += u32(!from_front);
            end -= u32(from_front);
            quad = select(0u, entry & QUAD_MASK, (entry & reach) == reach);
            continuing {
                break if quad != 0u || first == end;
            }
        }
    }
    return quad;
}

// A workgroup draws a bin. It has one dimension, since Mesa's software drivers fill their SIMD lanes
// along x alone, and let lanes past its end run loops on other bins' numbers.
@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let cell = vec2(index % 4u, index / 4u);
    let corner = group.xy * BIN + cell * vec2(4u, 2u);
    let stride = this_dispatch.bins.x * (BIN / 4u);
    let out = corner.y * stride + corner.x / 4u;
    var upper = vec4(this_dispatch.background);
    var lower = upper;
    if this_dispatch.is_first == 0u {
        upper = pixels[out];
        lower = pixels[out + stride];
    }
    let bin = group.y * this_dispatch.bins.x + group.x;
    first = bin_word(bin);
    end = bin_word(bin + 1u);
    reach = (1u << (20u + cell.x)) | (1u << (24u + cell.y));

    // The quad whose opaque texel covers each pixel, and the translucent quads before those.
    var upper_floor = vec4(0u);
    var lower_floor = vec4(0u);
    var waiting: array<u32, MAX_WAITING>;
    var count = 0u;
    // If too many wait, the rest of the list is blended from the back instead.
    var descending = true;

    // One loop goes both ways and is tested at its end, since software drivers run a loop's body
    // once more after a `break`, and once even if it is never entered.
    var quad = take(true);
    if quad != 0u {
        loop {
            let texels = fetch(quad, corner + vec2(0u, this_dispatch.top));
            let upper_shown = shown(texels.upper, upper_floor, quad);
            let lower_shown = shown(texels.lower, lower_floor, quad);
            let upper_opaque = hides(upper_shown, texels);
            let lower_opaque = hides(lower_shown, texels);
            if descending {
                upper = select(upper, upper_shown.texels, upper_opaque);
                lower = select(lower, lower_shown.texels, lower_opaque);
                upper_floor = select(upper_floor, vec4(quad), upper_opaque);
                lower_floor = select(lower_floor, vec4(quad), lower_opaque);
                waiting[count] = quad;
                count += u32(mixes(upper_shown, upper_opaque, texels) | mixes(lower_shown, lower_opaque, texels));
                if all(min(upper_floor, lower_floor) != vec4(0u)) {
                    first = end;
                }
                descending = count < MAX_WAITING;
            } else {
                upper = drawn(upper_shown, upper, texels);
                lower = drawn(lower_shown, lower, texels);
            }

            quad = take(descending);
            if quad == 0u && count > 0u {
                descending = false;
                count -= 1u;
                quad = waiting[count];
            }
            continuing {
                break if quad == 0u;
            }
        }
    }
    pixels[out] = upper;
    pixels[out + stride] = lower;
}
