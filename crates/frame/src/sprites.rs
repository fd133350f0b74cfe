//! Describing a mesh as placed quads, so that it can be listed, inspected and compared. They are
//! never drawn.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use laige_core::flip::Flip;
use laige_core::geometry::Corners;
use laige_core::texture::TexelRect;
use laige_engine::Blend;
use laige_raster::{Equation, Factor, Job, Operation, Read, Shape, shapes};

use crate::mesh::{Mesh, MeshDraw, Sampled};
use crate::surface::{Content, DrawKind, PlacedQuad, Surface};

/// The part of a mesh that one listed quad stands for.
#[derive(Clone, Debug)]
pub struct MeshPart {
    pub draw: MeshDraw,
    pub shape: Shape,
    /// The depth and stencil buffers as its pass last loaded them.
    pub loaded: [Option<Arc<Surface>>; 2],
    /// The texture's coordinates at the quad's three corners, in sixteenths of a texel.
    pub coordinates: [IVec2; 3],
    /// The height of its target in subpixels, if that reaches the screen upside down.
    pub mirror: Option<i64>,
}

/// The quads of a mesh. With `mirror`, each starts from the corner that is seen at the top.
///
/// A mesh that cannot be drawn has none. Drawing it tells why.
pub fn sprites(
    draw: &MeshDraw,
    loaded: &[Option<Arc<Surface>>; 2],
    mirror: Option<i64>,
) -> Vec<(PlacedQuad, MeshPart)> {
    let mesh = &*draw.mesh;
    // A vertex shader may read textures. Those that would first have to be drawn are left out.
    let at_hand = |image: &Sampled| match &image.surface.content {
        Content::Texels(texture) => Ok(texture.clone()),
        _ => Err(()),
    };
    let textures = mesh.textures.iter().map(|binding| binding.try_map(at_hand).unwrap_or_default());
    let (call, clip) = (&mesh.call, mesh.clip);
    let job = Job {
        call,
        textures: textures.collect(),
        clip,
        has_depth: false,
        has_stencil: false,
        triangles: None,
    };
    let sprite = |shape: Shape| {
        let (quad, coordinates) = quad_of(mesh, &shape, mirror.is_some());
        (quad, MeshPart { draw: draw.clone(), shape, loaded: loaded.clone(), coordinates, mirror })
    };
    shapes(&job).unwrap_or_default().into_iter().map(sprite).collect()
}

fn quad_of(mesh: &Mesh, shape: &Shape, is_mirrored: bool) -> (PlacedQuad, [IVec2; 3]) {
    let Corners { origin, a, b } = shape.corners;
    let mut quad = PlacedQuad {
        corners: if is_mirrored { Corners { origin: origin + b, a, b: -b } } else { shape.corners },
        clip: mesh.clip,
        tint: shape.tint,
        blend: nearest_blend(mesh),
        id: mesh.id.clone(),
        layer: mesh.layer.clone(),
        ..PlacedQuad::copy(DrawKind::Fill, "fill".into(), PlacedQuad::white(), [0; 2])
    };
    // An engine fills shapes from a texture of one white texel.
    let shown = |read: &Read| {
        let binding = mesh.textures.get(read.sampler as usize)?;
        let image = binding.images().next()?;
        let size =
            [image.surface.size[0] / binding.sampler.encoding.stride(), image.surface.size[1]];
        (size != [1, 1] && size[0] > 0).then_some((*read, image, glam::UVec2::from(size).as_vec2()))
    };
    let Some((read, image, size)) = shape.reads.iter().find_map(shown) else {
        return (quad, [IVec2::ZERO; 3]);
    };
    let [mut start, right, down] =
        read.coordinates.map(|it| if read.is_in_texels { it } else { it * size });
    let (across, mut along) = (right - start, down - start);
    if is_mirrored {
        (start, along) = (down, -along);
    }
    let bound = |pick: fn(Vec2, Vec2) -> Vec2| {
        (start + pick(across, Vec2::ZERO) + pick(along, Vec2::ZERO)).round()
    };
    let min = bound(Vec2::min).max(Vec2::ZERO).min(size - 1.0).as_uvec2();
    let extent = bound(Vec2::max).min(size).as_uvec2().max(min + 1) - min;
    let transpose = across.y.abs() > across.x.abs();
    let [x, y] = if transpose { [across.y, along.x] } else { [across.x, along.y] };
    quad.src = TexelRect { x: min.x, y: min.y, width: extent.x, height: extent.y };
    quad.flip = Flip { x: x < 0.0, y: y < 0.0, transpose };
    (quad.kind, quad.source, quad.name) =
        (DrawKind::Texture, image.surface.clone(), name_of(image, quad.src));
    (quad, [start, across, along].map(|it| (it * 16.0).round().as_ivec2()))
}

/// The name of the region that holds the middle of some texels, and most of them.
fn name_of(image: &Sampled, src: TexelRect) -> Arc<str> {
    let holds = |region: &TexelRect| {
        let along = |start: u32, length: u32, own: u32, own_length: u32| {
            (own..own + own_length).contains(&(start + length / 2)) && length <= 2 * own_length
        };
        along(src.x, src.width, region.x, region.width)
            && along(src.y, src.height, region.y, region.height)
    };
    image
        .regions
        .iter()
        .rev()
        .find(|(region, _)| holds(region))
        .map_or(&image.name, |(_, name)| name)
        .clone()
}

fn nearest_blend(mesh: &Mesh) -> Blend {
    match mesh.call.pipeline.blend.map(|blend| blend.color) {
        None => Blend::Replace,
        Some(
            Equation(Factor::DstColor, Operation::Add, _)
            | Equation(_, Operation::Add, Factor::SrcColor),
        ) => Blend::Modulate,
        Some(Equation(_, Operation::Add, Factor::One)) => Blend::Additive,
        Some(_) => Blend::Alpha,
    }
}
