//! SDL's triangles as a recording's mesh.

use laige_preload::protocol::Mesh;
use laige_raster::{
    Array, Binding, Blend, Equation, Factor, Filter, Operation, Pipeline, Sampler, Step, Wrap,
    calls,
};
use laige_recording::line::{Key, MeshLine};

pub(crate) fn line(mesh: &Mesh) -> MeshLine {
    let positions = Vec::from_iter(mesh.vertices.iter().map(|vertex| vertex.position));
    let colors = Vec::from_iter(mesh.vertices.iter().map(|vertex| vertex.color));
    let uvs = Vec::from_iter(mesh.vertices.iter().map(|vertex| vertex.uv));
    let pipeline = Pipeline {
        blend: mesh.blend.map(blend),
        color_mask: [true, true, true, mesh.writes_alpha],
        ..Pipeline::of_size(mesh.size)
    };
    let filter = if mesh.is_linear { Filter::Linear } else { Filter::Nearest };
    let [across, down] = mesh.repeats.map(|it| if it { Wrap::Repeat } else { Wrap::ClampToEdge });
    let sampler = Sampler {
        mag: filter,
        min: filter,
        wrap: [across, down, Wrap::ClampToEdge],
        ..Sampler::default()
    };
    MeshLine {
        call: calls::geometry(&positions, &colors, mesh.source.map(|_| &uvs[..]), pipeline),
        textures: Vec::from_iter(
            mesh.source.map(|key| Binding::of(Key::Number(key.into()), sampler)),
        ),
        depth: None,
        stencil: None,
        id: None,
    }
}

/// SDL packs a mode as an operation and two factors for colour, and above them the same for alpha.
fn blend(mode: u32) -> Blend {
    use Factor::*;
    use Operation::*;
    const OPERATIONS: [Operation; 5] = [Add, Subtract, ReverseSubtract, Min, Max];
    const FACTORS: [Factor; 10] = [
        Zero,
        One,
        SrcColor,
        OneMinusSrcColor,
        SrcAlpha,
        OneMinusSrcAlpha,
        DstColor,
        OneMinusDstColor,
        DstAlpha,
        OneMinusDstAlpha,
    ];
    let [color, alpha] = [0, 16].map(|start| {
        let [operation, source, target] =
            [0, 4, 8].map(|at| (mode >> (start + at) & 15).saturating_sub(1) as usize);
        let factor = |index| FACTORS.get(index).copied().unwrap_or(Zero);
        Equation(factor(source), OPERATIONS.get(operation).copied().unwrap_or(Add), factor(target))
    });
    Blend { color, alpha, ..Blend::adding(One, Zero) }
}

/// The same triangles, white if they have a texture and black if not, each corner with its own alpha.
pub(crate) fn without_colors(mesh: &MeshLine) -> MeshLine {
    let (mut mesh, level) = (mesh.clone(), if mesh.textures.is_empty() { 0_f32 } else { 1.0 });
    if let Some(index) = mesh.call.program.attributes.iter().position(|it| it.name == "color") {
        let colors = mesh.call.attributes[index].array.words().as_chunks::<4>().0;
        let plain = colors
            .iter()
            .flat_map(|color| [level.to_bits(), level.to_bits(), level.to_bits(), color[3]]);
        mesh.call.set_attribute("color", Array::new(4, Vec::from_iter(plain)), Step::Vertex);
    }
    mesh
}
