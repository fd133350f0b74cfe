//! Seeded random draws at every SIMD level, against the reference and against a frozen hash.

use std::sync::Arc;

use fastrand::Rng;
use fearless_simd::Level;
use laige_core::geometry::PixelRect;
use laige_core::texture::Texture;
use laige_shader::{Program, Sources};

use crate::*;

const VERTEX: &str = "#version 330
    in vec4 place, colour; in vec2 at; in float choice;
    out vec4 tint; out vec2 uv; flat out int which; noperspective out float fade;
    void main() {
        gl_Position = vec4(place.xyz * place.w, place.w); gl_PointSize = 9.0 * colour.a;
        tint = colour; uv = at; which = int(choice); fade = colour.g;
    }";

const HEAD: &str = "#version 330
    in vec4 tint; in vec2 uv; flat in int which; noperspective in float fade;
    uniform sampler2D art[2]; uniform vec4 table[5]; out vec4 pixel, second;";

const FRAGMENTS: [&str; 9] = [
    "void main() { pixel = tint; }",
    "void main() { pixel = texture(art[0], uv) * tint; }",
    "void main() { pixel = mix(texture(art[1], uv), vec4(1), 0.0); }",
    "void main() { vec4 c; if (which < 2) c = texture(art[0], uv); else c = texture(art[1], uv); pixel = c * tint; }",
    "void main() { pixel = textureOffset(art[0], uv, ivec2(1, -2), 0.3); if (pixel.a < fade) discard;
        second = texelFetch(art[1], ivec2(gl_FragCoord.xy) / 4, 0); gl_FragDepth = tint.r; }",
    "void main() { float a[4]; for (int i = 0; i < 4; i++) a[i] = tint[i];
        int n = 0; while (n < int(uv.x * 5.0) && n < 9) { n++; if (n == which) continue;
            for (int k = 0; k < n; k++) { if (a[k] > 0.9) break; a[(k + n) % 4] += table[k].y * 0.1; }
            if (a[0] > 1.2) { pixel = table[n]; return; } }
        pixel = vec4(a[0], a[1], a[which], dFdx(a[3]) + 0.5); }",
    "float f(inout vec2 p, int k) { switch (k) { case 0: p = p.yx; case 1: return sin(p.x * 9.0); case 3: break;
            default: p *= fwidth(p.y) * 20.0; } return pow(abs(p.y), 1.5); }
        void main() { vec2 p = uv; float v = f(p, int(tint.b * 5.0));
        pixel = vec4(v, v > 0.5 ? texture(art[which % 2], p).g : exp(-v), smoothstep(0.0, 1.0, p.x), gl_FrontFacing); }",
    "void main() { vec2 z = uv, w = tint.rg; int i = 0; do { vec2 t = z; z = w; w = t * t + 0.3; } while (++i < 7 && dot(z, z) < 2.0);
        pixel = vec4(z, float(i) / 7.0, gl_PointCoord.y + gl_FragCoord.z); second = vec4(inverse(mat2(z, w))); }",
    "void main() { uint h = floatBitsToUint(log(uv.x)) * 2654435761u >> uint(which);
        pixel = vec4(unpackHalf2x16(h), atan(uv.y, uv.x), h % 7u) + textureLod(art[0], uv, fade * 3.0); }",
];

fn pick<T: Copy>(random: &mut Rng, all: &[T]) -> T {
    all[random.u32(..all.len() as u32) as usize]
}

fn fraction(random: &mut Rng) -> f32 {
    f32::from(random.u16(..=1_000)) / 1_000.0
}

fn image(random: &mut Rng, size: [u32; 2], encoding: Encoding) -> Texture {
    let mut texture = Texture::clear([size[0] * encoding.stride(), size[1]]).unwrap();
    let is_float = matches!(encoding, Encoding::Float | Encoding::Depth);
    texture
        .texels_mut()
        .fill_with(|| if is_float { fraction(random).to_bits() } else { random.u32(..) });
    texture
}

fn binding(random: &mut Rng) -> Binding<Arc<Texture>> {
    use Wrap::*;
    let filters = [Filter::Nearest, Filter::Linear];
    let (mag, is_plain) = (pick(random, &filters), random.bool());
    let mut sampler = Sampler { mag, min: mag, border: [0.2, 0.9, 0.4, 0.7], ..Sampler::default() };
    sampler.wrap.fill_with(|| {
        pick(
            random,
            &[Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge, Clamp],
        )
    });
    if !is_plain {
        (sampler.min, sampler.mipmap) =
            (pick(random, &filters), pick(random, &[None, Some(filters[0]), Some(filters[1])]));
        sampler.encoding =
            pick(random, &[Encoding::Bytes, Encoding::Bytes, Encoding::Srgb, Encoding::Float]);
        sampler.swizzle[0] = pick(random, &[Swizzle::R, Swizzle::A, Swizzle::One]);
    }
    let size = pick(random, &[[1, 1], [5, 3], [32, 32], [60, 41]]);
    let level = |level: u32| {
        Few::from_buf([Arc::new(image(
            random,
            size.map(|side: u32| (side >> level).max(1)),
            sampler.encoding,
        ))])
    };
    Binding { levels: (0..3).map(level).collect(), sampler }
}

fn pipeline(random: &mut Rng, size: [u32; 2], encoding: Encoding) -> Pipeline {
    use {Compare::*, Factor::*, Operation::*, StencilOp::*};
    let mut equation = || {
        let factors = [
            Factor::Zero,
            One,
            SrcColor,
            SrcAlpha,
            OneMinusSrcAlpha,
            OneMinusDstColor,
            DstAlpha,
            ConstantColor,
            OneMinusSecondAlpha,
            SrcAlphaSaturate,
        ];
        Equation(
            pick(random, &factors),
            pick(random, &[Add, Add, Subtract, ReverseSubtract, Min, Max]),
            pick(random, &factors),
        )
    };
    let odd = Blend {
        color: equation(),
        alpha: equation(),
        constant: [0.1, 0.5, 0.8, 0.3],
        second_output: 1,
    };
    let stencil = Stencil {
        test: pick(random, &[Always, NotEqual]),
        read_mask: 1,
        pass: pick(random, &[Invert, IncrementWrap]),
        ..Stencil::default()
    };
    Pipeline {
        blend: pick(random, &[None, Some(Blend::adding(SrcAlpha, OneMinusSrcAlpha)), Some(odd)]),
        color_mask: [true, true, random.u32(..4) > 0, random.bool()],
        alpha_test: pick(random, &[None, None, None, Some((Greater, 0.3))]),
        depth_test: pick(random, &[Less, GreaterOrEqual]),
        stencil: [stencil, Stencil { depth_fail: Replace, ..stencil }],
        line_width: pick(random, &[1.0, 3.0]),
        point_size: None,
        encoding,
        ..Pipeline::of_size(size)
    }
}

fn call(random: &mut Rng, program: &Arc<Program>, size: [u32; 2], encoding: Encoding) -> Call {
    use Topology::*;
    let topology = pick(random, &[Triangles, Triangles, TriangleStrip, Quads, LineLoop, Points]);
    let mut call = Call::new(program.clone(), topology, 8, pipeline(random, size, encoding));
    let (is_aligned, is_deep, is_white) = (random.bool(), random.u32(..4) == 0, random.bool());
    let (mut places, mut uvs) = (Vec::new(), Vec::new());
    for _ in 0..8 {
        // Corners on whole and half pixels put centres on edges, and texels on pixels.
        let [x, y] = size.map(|side| {
            random.i32(-20..2 * side as i32 + 20) as f32 / 2.0
                + if is_aligned { 0.0 } else { fraction(random) }
        });
        let w = if is_deep { 3.0 * fraction(random) - 0.3 } else { 1.0 };
        places.extend([
            2.0 * x / size[0] as f32 - 1.0,
            2.0 * y / size[1] as f32 - 1.0,
            2.2 * fraction(random) - 1.1,
            w,
        ]);
        uvs.extend(
            [x, y].map(|it| if is_aligned { it / 32.0 } else { 4.0 * fraction(random) - 1.5 }),
        );
    }
    let mut numbers =
        |count, scale: f32| Vec::from_iter((0..count).map(|_| scale * fraction(random)));
    let (colours, choices, table) = (numbers(32, 1.0), numbers(8, 4.0), numbers(20, 1.0));
    call.set_attribute("place", Array::of_floats(4, &places), Step::Vertex);
    call.set_attribute("at", Array::of_floats(2, &uvs), Step::Vertex);
    call.set_attribute(
        "colour",
        Array::of_floats(4, if is_white { &[1.0; 32] } else { &colours }),
        Step::Vertex,
    );
    call.set_attribute("choice", Array::of_floats(1, &choices), Step::Vertex);
    call.set_uniform("table", table.into_iter().map(f32::to_bits));
    call
}

fn link(vertex: &str, fragment: &str) -> Arc<Program> {
    let sources = Sources {
        vertex: vec![vertex.into()],
        fragment: vec![fragment.into()],
        ..Sources::default()
    };
    Arc::new(Program::link(sources).unwrap())
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    between.into_iter().flatten().chain([Level::baseline(), best]).collect()
}

/// The pixels of three images after `draw`.
fn drawn(start: &[Texture; 3], draw: impl FnOnce(&mut Buffers<'_>)) -> [Vec<u32>; 3] {
    let mut all = start.each_ref().map(|image| image.texels().to_vec());
    let mut buffers =
        all.iter_mut().zip(start).map(|(pixels, image)| Buffer { size: image.size(), pixels });
    draw(&mut Buffers { color: buffers.next(), depth: buffers.next(), stencil: buffers.next() });
    all
}

/// Draws jobs at every SIMD level, and gives the reference's pixels.
fn assert_like_reference(seed: u64, start: &[Texture; 3], jobs: &[Job<'_>]) -> [Vec<u32>; 3] {
    let expected =
        drawn(start, |buffers| jobs.iter().for_each(|job| reference::draw(job, buffers)));
    for level in levels() {
        let found = drawn(start, |buffers| Rasteriser::new(level).draw(jobs, buffers).unwrap());
        let mut pairs = found.concat().into_iter().zip(expected.concat()).enumerate();
        assert_eq!(pairs.find(|(_, (a, b))| a != b), None, "seed {seed} at {level:?}");
    }
    expected
}

#[test]
fn random_draws_match_the_reference_and_the_frozen_answer() {
    let programs = FRAGMENTS.map(|main| link(VERTEX, &format!("{HEAD}{main}")));
    let mut hash = 0;
    for seed in 0..270 {
        let random = &mut Rng::with_seed(seed);
        let size = [random.u32(1..40), random.u32(1..45)];
        let encoding = pick(
            random,
            &[Encoding::Bytes, Encoding::Bytes, Encoding::Bytes, Encoding::Srgb, Encoding::Float],
        );
        let start = [encoding, Encoding::Depth, Encoding::Bytes]
            .map(|encoding| image(random, size, encoding));
        let calls = [0; 2].map(|_| call(random, &programs[seed as usize % 9], size, encoding));
        let jobs = calls.each_ref().map(|call| Job {
            call,
            textures: vec![binding(random), binding(random)],
            clip: PixelRect {
                corner: [random.u32(..3), random.u32(..3)].into(),
                size: size.into(),
            },
            has_depth: random.u32(..3) == 0,
            has_stencil: random.u32(..3) == 0,
            triangles: None,
        });
        let expected = assert_like_reference(seed, &start, &jobs);
        hash = hash_words(&expected.concat(), hash);
    }
    // `scripts/elsewhere` holds other processors to this.
    assert_eq!(hash, 1_110_477_795_814_244_330);
}

/// Shaders that come to a tint, or nearly do.
const SPRITE_FRAGMENTS: [&str; 8] = [
    "void main() { pixel = texture(art[0], uv) * tint; }",
    "void main() { pixel = tint; }",
    "void main() { pixel = texture(art[0], uv) * (tint / 255.0) * 255.0; }",
    "void main() { pixel = texture(art[1], uv) * tint; if (pixel.a < table[0].x) discard; }",
    "void main() { pixel = texture(art[0], uv); if (abs(pixel.a - 0.5) < 0.2) discard; }",
    "void main() { pixel = texture(art[0], uv) * -tint + 0.0; }",
    "void main() { vec4 t = texture(art[0], uv); pixel = vec4(t.r * t.r, t.gba); }",
    "void main() { vec4 t = texture(art[0], uv); pixel = vec4(t.rgb * t.a, t.a); }",
];

/// Three rectangles along the axes, each with its texture at some scale.
fn sprites(random: &mut Rng, program: &Arc<Program>, size: [u32; 2], encoding: Encoding) -> Call {
    use Factor::*;
    let mut pipeline = pipeline(random, size, encoding);
    let over = Blend::adding(SrcAlpha, OneMinusSrcAlpha);
    let keeping_alpha = Blend { alpha: Equation(Zero, Operation::Add, One), ..over };
    let usual =
        [over, keeping_alpha, Blend::adding(One, OneMinusSrcAlpha), Blend::adding(SrcAlpha, One)];
    if random.bool() {
        pipeline.blend = Some(pick(random, &usual));
    }
    let (mut places, mut uvs, mut colours) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..3 {
        let shift = pick(random, &[0.0, 0.0, 0.3]);
        let corner = size.map(|side| random.i32(-9..side as i32 / 2) as f32 + shift);
        let extent = size.map(|side| random.u32(1..side + 9) as f32);
        let scale = pick(random, &[1.0, 1.0, -1.0, 0.0, 1.0 / 3.0, 1.7, 3.0, 6.0]);
        let (first, colour) = (random.u32(..9) as f32, [0; 4].map(|_| fraction(random)));
        let (colour, is_gradient) = (pick(random, &[colour, [1.0; 4]]), random.u32(..5) == 0);
        for [x, y] in [[0.0, 0.0], [extent[0], 0.0], extent, [0.0, extent[1]]] {
            let clip = |axis: usize, at: f32| 2.0 * (corner[axis] + at) / size[axis] as f32 - 1.0;
            places.extend([clip(0, x), clip(1, y), 0.0, 1.0]);
            uvs.extend([(first + x * scale) / ART[0] as f32, (first + y * scale) / ART[1] as f32]);
            colours.extend(colour.map(|it| if is_gradient { fraction(random) } else { it }));
        }
    }
    let mut call = Call::new(program.clone(), Topology::Quads, 12, pipeline);
    call.set_attribute("place", Array::of_floats(4, &places), Step::Vertex);
    call.set_attribute("at", Array::of_floats(2, &uvs), Step::Vertex);
    call.set_attribute("colour", Array::of_floats(4, &colours), Step::Vertex);
    call.set_uniform("table", [fraction(random).to_bits()]);
    call
}

const ART: [u32; 2] = [128, 64];

/// A texture whose rows are clear, opaque or neither, with a random sampler of one filter.
fn art(random: &mut Rng) -> Binding<Arc<Texture>> {
    let mut texture = image(random, ART, Encoding::Bytes);
    for row in texture.texels_mut().chunks_mut(ART[0] as usize) {
        let (kept, set) = pick(random, &[(!0, 0), (0xff_ffff, 0), (!0, 0xff00_0000)]);
        row.iter_mut().for_each(|texel| *texel = *texel & kept | set);
    }
    let Sampler { mag, wrap, border, swizzle, .. } = binding(random).sampler;
    Binding::of(
        Arc::new(texture),
        Sampler { mag, min: mag, wrap, border, swizzle, ..Sampler::default() },
    )
}

#[test]
fn sprites_match_the_reference() {
    let programs = SPRITE_FRAGMENTS.map(|main| link(VERTEX, &format!("{HEAD}{main}")));
    for seed in 0..320 {
        let random = &mut Rng::with_seed(seed);
        let size = [random.u32(1..60), random.u32(1..40)];
        let encoding = pick(random, &[Encoding::Bytes, Encoding::Bytes, Encoding::Float]);
        let start = [encoding, Encoding::Depth, Encoding::Bytes].map(|it| image(random, size, it));
        let call = sprites(random, &programs[seed as usize % programs.len()], size, encoding);
        let job = Job::untested(&call, vec![art(random), art(random)], PixelRect::of_size(size));
        assert_like_reference(seed, &start, &[Job { has_stencil: random.u32(..5) == 0, ..job }]);
    }
}

#[test]
fn sprites_of_floats_match_the_reference() {
    let programs = SPRITE_FRAGMENTS.map(|main| link(VERTEX, &format!("{HEAD}{main}")));
    let odd = [-0.0, -3.0, 70_000.0, 1e-42, f32::INFINITY, f32::NAN].map(f32::to_bits);
    for seed in 0..160 {
        let random = &mut Rng::with_seed(seed);
        let size = [random.u32(1..60), random.u32(1..40)];
        let encoding = pick(random, &[Encoding::Bytes, Encoding::Float]);
        let start = [encoding, Encoding::Depth, Encoding::Bytes].map(|it| image(random, size, it));
        let call = sprites(random, &programs[seed as usize % programs.len()], size, encoding);
        let mut texture = image(random, ART, Encoding::Float);
        texture.texels_mut().iter_mut().step_by(37).for_each(|word| *word = pick(random, &odd));
        let sampler = Sampler { encoding: Encoding::Float, ..art(random).sampler };
        let textures = vec![Binding::of(Arc::new(texture), sampler); 2];
        let job = Job::untested(&call, textures, PixelRect::of_size(size));
        assert_like_reference(seed, &start, &[Job { has_stencil: random.u32(..5) == 0, ..job }]);
    }
}

/// The vertex code of one program serves any floats, and is made anew for other integers.
#[test]
fn each_draw_gets_its_own_uniforms() {
    let vertex =
        "#version 130\nuniform vec2 corner; uniform int turns; uniform float rows; out float red;
        void main() { red = float(turns) / 255.0; float down = 0.0; ROWS
            gl_Position = vec4((corner + vec2(0.5, 0.5 + down)) / 4.0 - 1.0, 0, 1); }";
    let fragment = "#version 130\nin float red; void main() { gl_FragColor = vec4(red, 0, 0, 0); }";
    for rows in ["down = rows;", "while (down < rows) down++;"] {
        let program = link(&vertex.replace("ROWS", rows), fragment);
        let calls = [1, 2, 3].map(|index: u32| {
            let mut call =
                Call::new(program.clone(), Topology::Points, 1, Pipeline::of_size([8, 8]));
            call.set_uniform("corner", [index as f32, 1.0].map(f32::to_bits));
            call.set_uniform("rows", [(index as f32).to_bits()]);
            call.set_uniform("turns", [index.min(2)]);
            call
        });
        let jobs =
            calls.each_ref().map(|it| Job::untested(it, Vec::new(), PixelRect::of_size([8, 8])));
        let start = [0; 3].map(|_| Texture::clear([8, 8]).unwrap());
        let [pixels, ..] =
            drawn(&start, |it| Rasteriser::new(Level::new()).draw(&jobs, it).unwrap());
        let set = (0..64).filter(|&at| pixels[at] != 0).map(|at| (at % 8, at / 8, pixels[at]));
        assert_eq!(Vec::from_iter(set), [(1, 2, 1), (2, 3, 2), (3, 4, 2)]);
    }
}

/// Draws a call on 8×8 pixels that start as 0.
fn picture(call: &Call) -> Result<Vec<u32>, laige_shader::Error> {
    let (clip, mut pixels) = (PixelRect::of_size([8, 8]), vec![0; 64]);
    let job = Job {
        call,
        textures: Vec::new(),
        clip,
        has_depth: false,
        has_stencil: false,
        triangles: None,
    };
    let buffers = &mut Buffers {
        color: Some(Buffer { size: [8, 8], pixels: &mut pixels }),
        ..Buffers::default()
    };
    Rasteriser::new(Level::new()).draw(&[job], buffers).map(|()| pixels)
}

#[test]
fn a_fan_covers_each_pixel_once() {
    let rim = [[0.5, 0.5], [3.5, 0.5], [7.5, 0.5], [7.5, 7.5], [0.5, 7.5], [0.5, 0.5]];
    let corners = Vec::from_iter(rim.windows(2).flat_map(|edge| [[3.5, 3.5], edge[0], edge[1]]));
    let adding = Pipeline {
        blend: Some(Blend::adding(Factor::One, Factor::One)),
        ..Pipeline::of_size([8, 8])
    };
    let call = calls::geometry(&corners, &[[1.0 / 255.0, 0.0, 0.0, 0.0]; 15], None, adding);
    assert_eq!(
        picture(&call).unwrap(),
        Vec::from_iter((0..64).map(|it| u32::from(it % 8 < 7 && it / 8 < 7)))
    );
}

#[test]
fn a_geometry_shader_makes_a_square_of_each_instance() {
    let text = |text: &str| vec![format!("#version 330\n{text}")];
    let sources = Sources {
        vertex: text("out V { int n; } v; void main() { v.n = gl_InstanceID; gl_Position = vec4(v.n - 1, v.n - 1, 0, 1); }"),
        geometry: text(
            "layout(points) in; layout(triangle_strip, max_vertices = 4) out; in V { int n; } v[]; flat out int m;
            void main() { if (v[0].n == 2) return; for (int i = 0; i < 9; i++) {
                m = v[0].n + 1; gl_Position = gl_in[0].gl_Position + vec4(i % 2, i / 2, 0, 0); EmitVertex(); } }",
        ),
        fragment: text("flat in int m; out vec4 pixel; void main() { pixel = vec4(m, 0, 0, 0) / 255; }"),
    };
    let program = Arc::new(Program::link(sources).unwrap());
    let call =
        Call { instances: 3, ..Call::new(program, Topology::Points, 1, Pipeline::of_size([8, 8])) };
    let expected = (0..64).map(|it| if it % 8 / 4 == it / 32 { 1 + it / 32 } else { 0 });
    assert_eq!(picture(&call).unwrap(), Vec::from_iter(expected));
}

#[test]
fn endless_loops_and_huge_draws_are_refused() {
    let cover =
        "#version 130\nvoid main() { gl_Position = vec4(gl_VertexID % 2, gl_VertexID / 2, 0, 1); }";
    for body in [
        "for (;;) {}",
        "float x = gl_FragCoord.x; while (x > 0.0) x += 1.0; gl_FragColor = vec4(x);",
    ] {
        let program = link(cover, &format!("void main() {{ {body} }}"));
        let call = Call::new(program, Topology::Triangles, 3, Pipeline::of_size([8, 8]));
        assert!(
            picture(&call)
                .unwrap_err()
                .to_string()
                .starts_with("the fragment shader: a loop does not end")
        );
        assert!(
            picture(&Call { instances: u32::MAX, ..call }).unwrap_err().message.contains("limit")
        );
    }
}
