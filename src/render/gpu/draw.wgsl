// Coverage, sampling and blending in 32-bit integers, which every driver computes alike.
//
// An invocation owns 4×2 pixels, and draws its bin's quads on them from back to front. `plan.rs`
// writes the tables, and `ramp.rs` explains the arithmetic. The tables are textures, since software
// drivers read those far faster than storage buffers.

// Whether ramps are fractions to be divided, rather than fixed point.
override DIVIDE: bool;
// Whether any quad has a tint. Software drivers pay for a branch that is never taken.
override TINTED: bool;

const BIN: u32 = 16u;
const TABLE_SHIFT: u32 = 11u;
const QUAD_TEXELS: u32 = 6u;

struct Pass {
    // The strip of the picture that is drawn, in bins.
    bins: vec2<u32>,
    // The first row of the strip in the picture.
    top: u32,
    // The first pass of a strip starts from the background, and the others from its pixels.
    is_first: u32,
    background: u32,
    // The page holds 2^shift texels a row.
    page_shift: u32,
    page_texels: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> this_pass: Pass;
// Where each bin's list starts, then the lists: indices of quads.
@group(0) @binding(1) var bins: texture_2d<u32>;
@group(0) @binding(2) var quads: texture_2d<u32>;
// A run of the scene's texels, which are numbered through all its textures.
@group(0) @binding(3) var page: texture_2d<u32>;
@group(0) @binding(4) var<storage, read_write> pixels: array<vec4<u32>>;

fn place(index: u32, shift: u32) -> vec2<u32> {
    return vec2(index & ((1u << shift) - 1u), index >> shift);
}

fn bin_word(index: u32) -> u32 {
    return textureLoad(bins, place(index, TABLE_SHIFT), 0).x;
}

fn quad_words(index: u32) -> vec4<u32> {
    return textureLoad(quads, place(index, TABLE_SHIFT), 0);
}

// Four 64-bit numbers, in wrapping arithmetic.
struct Wide {
    low: vec4<u32>,
    high: vec4<u32>,
}

fn splat(number: vec2<u32>) -> Wide {
    return Wide(vec4(number.x), vec4(number.y));
}

fn add(a: Wide, b: Wide) -> Wide {
    let low = a.low + b.low;
    return Wide(low, a.high + b.high + vec4<u32>(low < a.low));
}

// Each factor is below 2^16.
fn times(number: vec2<u32>, factor: vec4<u32>) -> Wide {
    let middle = (number.x >> 16u) * factor + (((number.x & 0xffffu) * factor) >> vec4(16u));
    return Wide(number.x * factor, number.y * factor + (middle >> vec4(16u)));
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

fn tinted(texels: vec4<u32>, tint: u32) -> vec4<u32> {
    let odd = texels >> vec4(8u);
    let red = (texels & vec4(0xffu)) * (tint & 0xffu);
    let green = (odd & vec4(0xffu)) * ((tint >> 8u) & 0xffu);
    let blue = (texels & vec4(0xff0000u)) * ((tint >> 16u) & 0xffu);
    let alpha = (odd & vec4(0xff0000u)) * (tint >> 24u);
    return by_255(red | blue) | (by_255(green | alpha) << vec4(8u));
}

// source + below·keep/255 on two channels in each word, held at 255.
fn mix_pair(source: vec4<u32>, below: vec4<u32>, keep: vec4<u32>) -> vec4<u32> {
    let mask = vec4(0x00ff00ffu);
    let sum = (source & mask) + by_255((below & mask) * keep);
    let carries = sum & vec4(0x01000100u);
    return (sum | (carries - (carries >> vec4(8u)))) & mask;
}

struct Paint {
    // The frame's first texel, counted from the page's, and the texels from one row to the next.
    first: u32,
    stride: u32,
    size: vec2<u32>,
    tint: u32,
    // 255 for alpha blending, and 0 for additive, which keeps all that is below.
    covers: u32,
    scales: vec4<u32>,
}

fn texel(index: u32) -> u32 {
    return textureLoad(page, place(index, this_pass.page_shift), 0).x;
}

fn draw_row(below: vec4<u32>, paint: Paint, u: Wide, v: Wide, in_box: vec4<bool>) -> vec4<u32> {
    let column = index_of(u, paint.scales.xy);
    let row = index_of(v, paint.scales.zw);
    let anywhere = paint.first + row * paint.stride + column;
    // A texel on another page is drawn in that page's pass.
    let covered = in_box & (column < vec4(paint.size.x)) & (row < vec4(paint.size.y))
        & (anywhere < vec4(this_pass.page_texels));
    let index = select(vec4(0u), anywhere, covered);
    var source = select(vec4(0u), vec4(texel(index.x), texel(index.y), texel(index.z), texel(index.w)), covered);
    if TINTED {
        source = tinted(source, paint.tint);
    }
    let keep = 255u - ((source >> vec4(24u)) & vec4(paint.covers));
    return mix_pair(source, below, keep) | (mix_pair(source >> vec4(8u), below >> vec4(8u), keep) << vec4(8u));
}

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let corner = id.xy * vec2(4u, 2u);
    if corner.y >= this_pass.bins.y * BIN {
        return;
    }
    let stride = this_pass.bins.x * (BIN / 4u);
    let out = corner.y * stride + id.x;
    var upper = vec4(this_pass.background);
    var lower = upper;
    if this_pass.is_first == 0u {
        upper = pixels[out];
        lower = pixels[out + stride];
    }

    let bin = corner.y / BIN * this_pass.bins.x + corner.x / BIN;
    let end = bin_word(bin + 1u);
    for (var entry = bin_word(bin); entry < end; entry++) {
        let quad = bin_word(entry) * QUAD_TEXELS;
        let area = quad_words(quad);
        let starts = quad_words(quad + 1u);
        let dx = quad_words(quad + 2u);
        let dy = quad_words(quad + 3u);
        let fill = quad_words(quad + 4u);
        var scales = vec4(fill.w & 0xffu, 0u, fill.w >> 8u, 0u);
        if DIVIDE {
            scales = quad_words(quad + 5u);
        }
        let paint = Paint(area.z, area.w, vec2(fill.x & 0xffffu, fill.x >> 16u), fill.y, fill.z, scales);

        // Left of the box and above it, these wrap around and fail the comparisons.
        let x = corner.x + vec4(0u, 1u, 2u, 3u) - (area.x & 0xffffu);
        let y = this_pass.top + corner.y + vec2(0u, 1u) - (area.x >> 16u);
        let in_columns = x < vec4(area.y & 0xffffu);
        let in_rows = y < vec2(area.y >> 16u);

        let u = add(splat(starts.xy), times(dx.xy, x));
        let v = add(splat(starts.zw), times(dx.zw, x));
        let upper_y = vec4(y.x);
        let lower_y = vec4(y.y);
        upper = draw_row(upper, paint, add(u, times(dy.xy, upper_y)), add(v, times(dy.zw, upper_y)), in_columns & vec4(in_rows.x));
        lower = draw_row(lower, paint, add(u, times(dy.xy, lower_y)), add(v, times(dy.zw, lower_y)), in_columns & vec4(in_rows.y));
    }
    pixels[out] = upper;
    pixels[out + stride] = lower;
}
