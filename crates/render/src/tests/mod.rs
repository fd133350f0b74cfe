//! Seeded random quads through every renderer, against the reference.

mod recorded;

use std::sync::Arc;

use fastrand::Rng;
use glam::I64Vec2;
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::Corners;
use laige_core::picture::Image;
use laige_core::texture::{TexelRect, Texture};
use laige_engine::{Blend, Uv};
use laige_frame::style::{Region, Style};
use laige_frame::view::View;

use super::device::Device;
use super::ramp::Ramp;
use super::{Adapter, Renderer, cpu, reference};
use crate::draw_list::{Batch, DrawList, Output};
use crate::paint::Paint;
use crate::quad::DrawQuad;

/// A draw list, and all the quads that were offered to it, each with its own paint.
struct Case {
    list: DrawList,
    corners: Vec<Corners>,
}

impl Case {
    fn new(random: &mut Rng, size: [u32; 2]) -> Self {
        let sizes = [[1, 1], [37, 23], [16, 16], [16_384, 2], [3, 16_384]];
        let textures = sizes.map(|size| Arc::new(texture(random, size))).into();
        let background = color(random).premultiplied();
        Self {
            list: DrawList {
                size,
                background,
                textures,
                output: Output::Straight,
                ..DrawList::default()
            },
            corners: Vec::new(),
        }
    }

    fn paint(&self, random: &mut Rng) -> Paint {
        let texture = [0, 1, 1, 1, 2, 2, 2, 3, 4][random.usize(..9)];
        random_paint(random, texture, self.list.textures[texture].size())
    }

    fn add(&mut self, corners: Corners, paint: Paint) {
        assert_eq!(corners.passed_limit(), None);
        let extent = I64Vec2::from(self.list.size.map(i64::from)) * 256;
        // Batches of an odd size, so that their last blocks are part empty.
        self.list.batches.resize_with(self.corners.len() / 75 + 1, Batch::default);
        let (batch, index) = (self.list.batches.last_mut().unwrap(), self.corners.len() as u32);
        let earlier = std::mem::take(&mut batch.quads).into_iter();
        batch.refill(|quads| quads.extend(earlier.chain(DrawQuad::new(corners, index, extent))));
        self.list.paints.push(paint);
        self.corners.push(corners);
    }

    fn add_random(&mut self, random: &mut Rng) {
        let paint = self.paint(random);
        self.add(
            random_corners(random, paint.flip.size(paint.frame.size()), self.list.size),
            paint,
        );
    }

    fn expected(&self) -> Vec<[u8; 4]> {
        let [width, height] = self.list.size;
        let mut pixels = vec![self.list.background; (width * height) as usize];
        for (&corners, paint) in self.corners.iter().zip(&self.list.paints) {
            let [min, max] = corners.bounds();
            let near = |axis: usize| {
                let side = self.list.size[axis].into();
                (min[axis] / 256 - 1).clamp(0, side) as u32
                    ..(max[axis] / 256 + 2).clamp(0, side) as u32
            };
            for (x, y) in near(1).flat_map(|y| near(0).map(move |x| (x, y))) {
                if let Some(texel) = reference::texel_at(corners, paint, [x, y]) {
                    let pixel = &mut pixels[(y * width + x) as usize];
                    *pixel = reference::blend(
                        *pixel,
                        &self.list.textures[paint.texture as usize],
                        paint,
                        texel,
                    );
                }
            }
        }
        pixels.iter().map(|pixel| pixel.straight().0).collect()
    }

    fn check(&self, devices: &mut [(String, Device)], what: &str) {
        let (expected, mut image) = (self.expected(), Image::default());
        for (name, device) in devices {
            device.draw(&self.list, image.reshape(self.list.size).unwrap()).unwrap();
            let actual = image.as_rgba().as_chunks::<4>().0;
            if let Some(index) = (0..expected.len()).find(|&index| actual[index] != expected[index])
            {
                panic!(
                    "{what} on {name}: pixel {index} is {:?}, not {:?}",
                    actual[index], expected[index]
                );
            }
        }
    }
}

fn random_paint(random: &mut Rng, texture: usize, size: [u32; 2]) -> Paint {
    let [[x, width], [y, height]] = size.map(|side| {
        let length = if random.bool() { side } else { random.u32(1..=side) };
        [random.u32(..=side - length), length]
    });
    Paint {
        texture: texture as u32,
        frame: TexelRect { x, y, width, height },
        flip: Flip { x: random.bool(), y: random.bool(), transpose: random.u8(..4) == 0 },
        tint: if random.bool() { Color::WHITE } else { color(random) }.premultiplied(),
        blend: if random.u8(..5) == 0 { Blend::Additive } else { Blend::Alpha },
    }
}

/// A quad near a view, for a frame of this size.
fn random_corners(random: &mut Rng, frame: [u32; 2], view: [u32; 2]) -> Corners {
    let [n, m] = frame.map(i64::from);
    // Coarse grids put pixel centres exactly on edges and between texels.
    let grid = [1, 1, 64, 128, 256][random.usize(..5)];
    let (kind, zoom) = (random.u8(..20), random.i64(1..4));
    let mut within = |reach: i64| random.i64(-reach..=reach) / grid * grid;
    let mut vector = |reach: i64| I64Vec2::new(within(reach), within(reach));
    let (a, b) = match kind {
        0..3 => (I64Vec2::X * n * 256, I64Vec2::Y * m * 256),
        3..5 => (I64Vec2::X * n * 256 * zoom, I64Vec2::Y * m * 256 * zoom),
        5..7 => (vector(9_000).with_y(0), vector(9_000).with_x(0)),
        7..9 => (vector(9_000).with_x(0), vector(9_000).with_y(0)),
        9 => (vector(1 << 28).with_y(0), vector(1 << 28).with_x(0)),
        10 => (vector(1 << 23), vector(1 << 23)),
        11 => (vector(1 << 18), vector(1 << 18)),
        12 => (vector(1 << 23), vector(600)),
        13 => (vector(300), vector(300)),
        14 => {
            let long = vector(1 << 22);
            (long, long + vector(3))
        }
        _ => (vector(9_000), vector(9_000)),
    };
    let view = I64Vec2::from(view.map(i64::from)) * 128;
    let middle = view + vector(view.max_element() + 4_000);
    Corners { origin: middle - (a + b) / 2 / grid * grid, a, b }
}

fn color(random: &mut Rng) -> Color {
    let alpha = [0, 255, 255, random.u8(..)][random.usize(..4)];
    Color([random.u8(..), random.u8(..), random.u8(..), alpha])
}

fn texture(random: &mut Rng, size: [u32; 2]) -> Texture {
    // Two in three are cutouts, which take a shorter way, or miss being one by a single texel.
    let kind = random.u8(..3);
    let fill = |texels: &mut [[u8; 4]]| {
        texels.fill_with(|| color(random).0);
        if kind > 0 {
            texels.iter_mut().for_each(|texel| texel[3] = if texel[3] < 128 { 0 } else { 255 });
        }
        if kind > 1 {
            texels[random.usize(..texels.len())][3] = 128;
        }
        Ok(())
    };
    Texture::from_straight(size, fill).unwrap()
}

pub(crate) fn adapters() -> Vec<Adapter> {
    let adapters = Adapter::all();
    if adapters.is_empty() && cfg!(feature = "wgpu") {
        assert!(
            std::env::var_os("LAIGE_REQUIRE_WGPU").is_none_or(|set| set != "1"),
            "no wgpu adapter"
        );
        // Written directly, since the test harness hides what `eprintln!` prints.
        std::io::Write::write_all(
            &mut std::io::stderr(),
            b"SKIPPED: wgpu, for want of an adapter\n",
        )
        .unwrap();
    }
    adapters
}

/// The built-in renderer at every SIMD level, and every adapter.
fn devices() -> Vec<(String, Device)> {
    let cpus = cpu::levels()
        .into_iter()
        .map(|(name, level)| (name.into(), Device::Cpu(cpu::Cpu::new(level))));
    let gpus = adapters()
        .into_iter()
        .map(|adapter| (adapter.to_string(), adapter.renderer().unwrap().device));
    cpus.chain(gpus).collect()
}

#[test]
fn random_quads_match_the_reference() {
    let mut devices = devices();
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let size = [random.u32(1..100), random.u32(1..80)];
        let mut case = Case::new(random, size);
        (0..[1, 4, 30, 200][seed as usize % 4]).for_each(|_| case.add_random(random));
        case.check(&mut devices, &format!("seed {seed}"));
    }
}

#[test]
fn quads_that_are_repeated_match_the_reference() {
    let mut devices = devices();
    devices.retain(|(_, device)| matches!(device, Device::Cpu(_)));
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let mut case = Case::new(random, [90, 70]);
        let paint = case.paint(random);
        let texels = paint.flip.size(paint.frame.size());
        let mut corners = random_corners(random, texels, case.list.size);
        if random.bool() {
            // Texels of a whole number of subpixels look alike from several places within a pixel.
            let [a, b] =
                texels.map(|count| (i64::from(count) * (random.i64(-4..4) | 1)) << random.u8(..8));
            let (x, y) =
                if random.bool() { (I64Vec2::X, I64Vec2::Y) } else { (I64Vec2::Y, I64Vec2::X) };
            (corners.a, corners.b) = (x * a, y * b);
        }
        let phases = [(); 4]
            .map(|()| I64Vec2::new(random.i64(0..8), random.i64(0..8)) * 32 - random.i64(0..2));
        let reach = (corners.a + corners.b) / 512 * 256;
        for index in 0..100 {
            let pixel = I64Vec2::new(random.i64(-5..95), random.i64(-5..75));
            case.add(Corners { origin: pixel * 256 + phases[index % 4] - reach, ..corners }, paint);
        }
        for batch in &mut case.list.batches {
            batch.quads.iter_mut().for_each(|quad| quad.paint = 0);
        }
        case.check(&mut devices, &format!("seed {seed}"));
    }
}

#[test]
fn a_view_past_the_largest_side_is_drawn_in_parts() {
    for size in [[65_536, 2], [2, 20_000]] {
        let random = &mut Rng::with_seed(5);
        let mut case = Case::new(random, [1, 1]);
        case.list.size = size;
        let view = View::of_screen(size, case.list.background.straight());
        let mut styles = Vec::new();
        for _ in 0..60 {
            let paint = case.paint(random);
            let mut corners = random_corners(random, paint.flip.size(paint.frame.size()), [2, 2]);
            corners.origin += I64Vec2::from(size.map(|side| random.i64(0..side.into()))) * 256;
            let region = Region { texture: Some(paint.texture), rect: paint.frame, uv: Uv::FULL };
            let (flip, tint, blend) = (paint.flip, paint.tint.straight(), paint.blend);
            styles.push(Style::on_screen(corners, region, flip, tint, blend));
            case.corners.push(corners);
            case.list.paints.push(paint);
        }
        let mut frame = crate::probe::frame_of(view, &case.list.textures, styles.into_iter());
        let expected = case.expected();
        for (name, device) in devices() {
            let picture = Renderer::on(device).picture_of(&frame).unwrap();
            assert!(picture.as_rgba() == expected.as_flattened(), "{size:?} on {name}");
        }
        frame.view.size = [65_536, 16_385];
        let error = Renderer::cpu().picture_of(&frame).unwrap_err();
        assert!(error.to_string().contains("past the limit of 4 GiB"), "{error}");
    }
}

#[test]
fn a_span_holds_just_the_pixels_that_are_within_the_frame() {
    let random = &mut Rng::with_seed(4);
    let mut case = Case::new(random, [60, 40]);
    (0..400).for_each(|_| case.add_random(random));
    for quad in case.list.quads() {
        let (paint, width) = (&case.list.paints[quad.paint as usize], quad.pixels.columns().len());
        for ramp in Ramp::pair(quad.corners(), paint, quad.pixels) {
            for y in 0..quad.pixels.rows().len() {
                assert!(ramp.span(y, width).eq((0..width).filter(|&x| ramp.at(x, y).is_some())));
            }
        }
    }
}

#[test]
fn the_widest_and_the_tallest_view_match_the_reference() {
    let mut devices = devices();
    for (seed, size) in [(1, [16_384, 3]), (2, [3, 16_384])] {
        let random = &mut Rng::with_seed(seed);
        let mut case = Case::new(random, size);
        (0..400).for_each(|_| case.add_random(random));
        case.check(&mut devices, &format!("{size:?}"));
    }
}

#[test]
fn every_one_of_100_000_quads_on_one_spot_is_drawn() {
    let mut devices = devices();
    for (count, thin) in [(100_000, false), (3_000, true)] {
        let random = &mut Rng::with_seed(3);
        let mut case = Case::new(random, [16, 16]);
        for index in 0..count {
            // Each pixel has a stretch of the list to itself, so a stretch that is dropped shows.
            let pixel = index * 256 / count;
            let origin = I64Vec2::new(pixel % 16, pixel / 16) * 256;
            let corners = match thin {
                false => Corners { origin, a: I64Vec2::X * 256, b: I64Vec2::Y * 256 },
                true => {
                    let a = I64Vec2::new(1 << 23, 3 << 20);
                    Corners { origin: origin - a / 2, a, b: I64Vec2::new(1, 200) }
                }
            };
            let paint =
                Paint { tint: Color([255, 200, 90, 20]).premultiplied(), ..case.paint(random) };
            case.add(corners, paint);
        }
        case.check(&mut devices, &format!("{count} quads"));
    }
}

#[cfg(feature = "wgpu")]
#[test]
fn an_adapter_with_small_limits_draws_in_strips_and_pages() {
    let small = |adapter: Adapter| {
        let gpu = super::gpu::Gpu::within(&adapter, 8 << 10, 64).unwrap();
        (adapter.to_string(), Device::Gpu(Box::new(gpu)))
    };
    let mut devices: Vec<_> = adapters().into_iter().map(small).collect();
    for seed in 0..8 {
        let random = &mut Rng::with_seed(seed);
        let mut case = Case::new(random, [70, 75]);
        (0..30).for_each(|_| case.add_random(random));
        case.check(&mut devices, &format!("seed {seed}"));
    }
    recorded::check_recorded(devices, 3);
}

#[cfg(feature = "wgpu")]
#[test]
fn a_lost_device_is_an_error_of_the_machine() {
    for adapter in adapters() {
        let mut gpu = super::gpu::Gpu::open(&adapter).unwrap();
        let case = Case::new(&mut Rng::with_seed(0), [8, 8]);
        gpu.draw(&case.list, &mut [0; 64]).unwrap();
        gpu.lose_device();
        let error = gpu.draw(&case.list, &mut [0; 64]).unwrap_err();
        assert_eq!(error.kind(), laige_core::error::ErrorKind::Machine);
        assert!(error.to_string().contains("--backend cpu"), "{error}");
    }
}

#[test]
fn layer_modes_are_drawn_as_the_reference_does() {
    let mut devices = devices();
    for (mode, seed) in Blend::LAYER_MODES.into_iter().zip(0..) {
        let random = &mut Rng::with_seed(seed);
        let mut case = Case::new(random, [70, 50]);
        for _ in 0..150 {
            let paint = case.paint(random);
            let paint = Paint { blend: if random.bool() { mode } else { paint.blend }, ..paint };
            let frame = paint.flip.size(paint.frame.size());
            case.add(random_corners(random, frame, case.list.size), paint);
        }
        case.check(&mut devices, mode.name());
    }
}
