//! One lookup in a texture. A coordinate is rounded to 1/256 of a texel, and the rest is in integers.

use std::sync::Arc;

use laige_core::texture::Texture;
use laige_shader::slots::lookup::{COORDINATES, COUNT, GRADIENTS, LOD, OFFSET, REFERENCE};
use laige_shader::{Dimension, Lookup, Method, SamplerKind, Scalar};

use crate::binding::{Binding, Filter, Swizzle, Wrap};
use crate::encoding::Encoding;
use crate::pixel::{pack, saturate, unpack, unpack_srgb};

pub(crate) type Images = Binding<Arc<Texture>>;

/// Steps in a texel, and in a level.
pub(crate) const STEPS: i32 = 256;

/// The furthest that a coordinate reaches, in those steps.
pub(crate) const FAR: f32 = (1 << 30) as f32;

/// A lookup's arguments, once the face of a cube is chosen.
#[derive(Clone, Copy)]
struct Spot {
    kind: SamplerKind,
    /// From 0 to 1 across the texture.
    place: [f32; 3],
    layer: usize,
    offset: [i32; 3],
    reference: f32,
}

/// The level that a lookup reads, the weight of the next one, and the filter within each.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Detail {
    pub(crate) level: usize,
    pub(crate) weight: i32,
    pub(crate) filter: Filter,
}

/// The four words that a lookup gives.
pub(crate) fn sample(textures: &[Images], lookup: Lookup, args: [u32; COUNT]) -> [u32; 4] {
    let one = if lookup.kind.scalar == Scalar::Float { 1_f32.to_bits() } else { 1 };
    let Some(images) = textures.get(lookup.sampler as usize).filter(|it| it.is_complete()) else {
        return [0, 0, 0, if lookup.method == Method::Size { 0 } else { one }];
    };
    let texel = match lookup.method {
        Method::Size => return images.size_for(lookup.kind, args[LOD] as usize),
        Method::Fetch => match images.fetch(lookup.kind, args) {
            Some(texel) => texel,
            None => return [0; 4],
        },
        Method::Gradient | Method::Level => images.filter(lookup.kind, lookup.method, args),
    };
    images.sampler.swizzle.map(|from| match from {
        Swizzle::Zero => 0,
        Swizzle::One => one,
        channel => texel[channel as usize].to_bits(),
    })
}

impl Images {
    pub(crate) fn is_complete(&self) -> bool {
        let has_texels = |image: &Arc<Texture>| {
            image.size()[0] >= self.sampler.encoding.stride() && image.size()[1] > 0
        };
        !self.levels.is_empty()
            && self.levels.iter().all(|level| level.first().is_some_and(has_texels))
    }

    /// Whether every sample comes from one level, with one filter.
    pub(crate) fn has_one_filter(&self) -> bool {
        self.is_complete() && !self.needs_lod()
    }

    pub(crate) fn needs_lod(&self) -> bool {
        self.sampler.min != self.sampler.mag
            || (self.sampler.mipmap.is_some() && self.levels.len() > 1)
    }

    /// The texels of a level along each axis, and its layers.
    pub(crate) fn size(&self, level: usize) -> [i32; 3] {
        let [width, height] = self.levels[level][0].size();
        [width / self.sampler.encoding.stride(), height, self.levels[level].len() as u32]
            .map(u32::cast_signed)
    }

    fn size_for(&self, kind: SamplerKind, level: usize) -> [u32; 4] {
        // A level that is not given is as large as it would be.
        let [width, height, layers] = self.size(0).map(i32::cast_unsigned);
        let halved = |side: u32| (side >> level.min(31)).max(1);
        match kind.dimension {
            Dimension::Buffer => [width * height, 0, 0, 0],
            Dimension::Three => [halved(width), halved(height), halved(layers), 0],
            _ => [halved(width), halved(height), layers, 0],
        }
    }

    /// A texel's words, unless it is outside its level.
    fn words(&self, level: usize, [x, y, layer]: [i32; 3]) -> Option<&[u32]> {
        let image = self.levels.get(level)?.get(usize::try_from(layer).ok()?)?;
        let ([width, height], stride) = (image.size(), self.sampler.encoding.stride());
        let is_inside = x.cast_unsigned() < width / stride && y.cast_unsigned() < height;
        is_inside.then(|| {
            &image.texels()[y as usize * width as usize + x as usize * stride as usize..]
                [..stride as usize]
        })
    }

    fn decode(&self, words: &[u32]) -> [f32; 4] {
        match self.sampler.encoding {
            Encoding::Bytes => unpack(words[0]),
            Encoding::Srgb => unpack_srgb(words[0]),
            Encoding::Depth => [f32::from_bits(words[0]), 0.0, 0.0, 1.0],
            Encoding::Float | Encoding::Integer => {
                std::array::from_fn(|it| f32::from_bits(words[it]))
            }
        }
    }

    fn fetch(&self, kind: SamplerKind, args: [u32; COUNT]) -> Option<[f32; 4]> {
        let mut at = [0, 1, 2]
            .map(|axis| args[COORDINATES + axis].wrapping_add(args[OFFSET + axis]).cast_signed());
        if kind.dimension == Dimension::Buffer {
            at = [at[0] % self.size(0)[0], at[0] / self.size(0)[0], 0];
        }
        Some(self.decode(self.words(args[LOD] as usize, at)?))
    }

    fn filter(&self, kind: SamplerKind, method: Method, args: [u32; COUNT]) -> [f32; 4] {
        let floats = |first: usize| [0, 1, 2].map(|axis| f32::from_bits(args[first + axis]));
        let size = self.size(0).map(|side| side as f32);
        let (mut place, mut gradients) =
            (floats(COORDINATES), [floats(GRADIENTS), floats(GRADIENTS + 3)]);
        let mut layer = 0;
        if kind.is_array {
            layer = ((place[2] + 0.5).floor() as usize).min(size[2] as usize - 1);
        } else if kind.dimension == Dimension::Cube {
            (layer, place, gradients) = on_cube(place, gradients);
        } else if kind.dimension == Dimension::Rectangle {
            let scaled = |[x, y, _]: [f32; 3]| [x / size[0], y / size[1], 0.0];
            (place, gradients) = (scaled(place), gradients.map(scaled));
        }
        let offset = [0, 1, 2].map(|axis| args[OFFSET + axis].cast_signed().clamp(-1_024, 1_024));
        let spot = Spot { kind, place, layer, offset, reference: f32::from_bits(args[REFERENCE]) };
        let square = |way: [f32; 3]| {
            let [x, y, z] = [0, 1, 2].map(|axis| way[axis] * size[axis]);
            x * x + y * y + z * z
        };
        let Detail { level, weight, filter } = match self.needs_lod() {
            true => self.detail(method, f32::from_bits(args[LOD]), gradients.map(square)),
            false => self.magnified(),
        };
        mix(weight, |next| self.in_level(level + next as usize, filter, spot))
    }

    pub(crate) fn magnified(&self) -> Detail {
        Detail { level: 0, weight: 0, filter: self.sampler.mag }
    }

    /// Chooses the levels from a lookup's level or bias, and the squares of its gradients in texels.
    pub(crate) fn detail(&self, method: Method, lod: f32, squares: [f32; 2]) -> Detail {
        let sampler = &self.sampler;
        let mut lod = lod + sampler.lod_bias;
        if method == Method::Gradient {
            lod += 0.5 * libm::log2f(squares[0].max(squares[1]));
        }
        let lod = lod.max(sampler.lod_range[0]).min(sampler.lod_range[1]);
        let steps = (lod * STEPS as f32).round_ties_even() as i32;
        let held = steps.min((self.levels.len() as i32 - 1) * STEPS);
        let (level, weight) = match sampler.mipmap {
            _ if steps <= 0 => return self.magnified(),
            None => (0, 0),
            Some(Filter::Nearest) => ((held + STEPS / 2 - 1) / STEPS, 0),
            Some(Filter::Linear) => (held / STEPS, held % STEPS),
        };
        Detail { level: level as usize, weight, filter: sampler.min }
    }

    fn in_level(&self, level: usize, filter: Filter, spot: Spot) -> [f32; 4] {
        let (sampler, size) = (&self.sampler, self.size(level));
        let filter = if sampler.encoding == Encoding::Integer { Filter::Nearest } else { filter };
        // Along each axis: the two texels that are mixed, and the weight of the second.
        let along = |axis: usize| {
            let wrap = match spot.kind.dimension {
                Dimension::Cube => Wrap::ClampToEdge,
                Dimension::One if axis == 1 => Wrap::ClampToEdge,
                _ => wrap_for(sampler.wrap[axis], filter),
            };
            let steps = in_steps(spot.place[axis], wrap, size[axis]) + spot.offset[axis] * STEPS;
            let steps = if filter == Filter::Linear { steps - STEPS / 2 } else { steps & -STEPS };
            ([0, 1].map(|next| wrapped((steps >> 8) + next, wrap, size[axis])), steps & (STEPS - 1))
        };
        let ((xs, across), (ys, down)) = (along(0), along(1));
        let (zs, deep) = if spot.kind.dimension == Dimension::Three {
            along(2)
        } else {
            ([spot.layer as i32; 2], 0)
        };
        let words = |x: i32, y: i32, z: i32| {
            self.words(level, [xs[x as usize], ys[y as usize], zs[z as usize]])
        };
        let compare = sampler.compare.filter(|_| spot.kind.is_shadow);
        mix(deep, |z| {
            if sampler.encoding == Encoding::Bytes && compare.is_none() {
                let texel =
                    |x, y| words(x, y, z).map_or_else(|| pack(sampler.border), |words| words[0]);
                return unpack(mix_bytes(down, |y| mix_bytes(across, |x| texel(x, y))));
            }
            let texel = |x, y| {
                let texel = words(x, y, z).map_or(sampler.border, |words| self.decode(words));
                let holds = |test: crate::Compare| test.holds(saturate(spot.reference), texel[0]);
                compare.map_or(texel, |test| [u8::from(holds(test)).into(), 0.0, 0.0, 1.0])
            };
            mix(down, |y| mix(across, |x| texel(x, y)))
        })
    }
}

/// `Clamp` never reaches the border with the nearest texel.
#[inline(always)]
pub(crate) fn wrap_for(wrap: Wrap, filter: Filter) -> Wrap {
    if (wrap, filter) == (Wrap::Clamp, Filter::Nearest) { Wrap::ClampToEdge } else { wrap }
}

/// A coordinate in steps, within one period of its wrap. A NaN is 0.
fn in_steps(coordinate: f32, wrap: Wrap, size: i32) -> i32 {
    let coordinate = match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::MirroredRepeat => coordinate - (coordinate * 0.5).floor() * 2.0,
        Wrap::Clamp => coordinate.clamp(0.0, 1.0),
        _ => coordinate,
    };
    (coordinate * (size * STEPS) as f32).clamp(-FAR, FAR).round_ties_even() as i32
}

/// The texel that an index stands for. It is outside the texture for the border.
fn wrapped(index: i32, wrap: Wrap, size: i32) -> i32 {
    match wrap {
        Wrap::Repeat => index.rem_euclid(size),
        Wrap::MirroredRepeat => index.rem_euclid(2 * size).min((!index).rem_euclid(2 * size)),
        Wrap::MirrorClampToEdge => index.max(!index).min(size - 1),
        Wrap::ClampToEdge => index.clamp(0, size - 1),
        Wrap::ClampToBorder | Wrap::Clamp => index,
    }
}

/// Goes so many steps from the first of two values towards the second.
fn mix(weight: i32, value: impl Fn(i32) -> [f32; 4]) -> [f32; 4] {
    let first = value(0);
    if weight == 0 {
        return first;
    }
    let (second, share) = (value(1), weight as f32 / STEPS as f32);
    std::array::from_fn(|it| first[it] + (second[it] - first[it]) * share)
}

/// The same for bytes, rounded to the nearest.
fn mix_bytes(weight: i32, value: impl Fn(i32) -> u32) -> u32 {
    if weight == 0 {
        return value(0);
    }
    let [first, second] = [0, 1].map(|it| value(it).to_le_bytes().map(i32::from));
    let mixed = |it: usize| {
        ((first[it] * (STEPS - weight) + second[it] * weight + STEPS / 2) / STEPS) as u8
    };
    u32::from_le_bytes(std::array::from_fn(mixed))
}

/// The face of a cube that a direction points at, the place on it, and its gradients there.
fn on_cube(way: [f32; 3], gradients: [[f32; 3]; 2]) -> (usize, [f32; 3], [[f32; 3]; 2]) {
    let [x, y, z] = way.map(f32::abs);
    let major = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    let face = 2 * major + usize::from(way[major] < 0.0);
    let on_face = |[x, y, z]: [f32; 3]| {
        let [s, t] = [[-z, -y], [z, -y], [x, z], [x, -z], [x, -y], [-x, -y]][face];
        [s, t, 0.0].map(|it| it / way[major].abs() * 0.5)
    };
    (face, on_face(way).map(|it| it + 0.5), gradients.map(on_face))
}
