//! OpenGL's enumerants, as the rasteriser's. One that is not known gives `None`.

use laige_raster::{Compare, Factor, Filter, Operation, StencilOp, Swizzle, Topology, Wrap};

use crate::gl;

pub(crate) fn topology(mode: u32) -> Option<Topology> {
    Some(match mode {
        gl::POINTS => Topology::Points,
        gl::LINES => Topology::Lines,
        gl::LINE_LOOP => Topology::LineLoop,
        gl::LINE_STRIP => Topology::LineStrip,
        gl::TRIANGLES => Topology::Triangles,
        gl::TRIANGLE_STRIP => Topology::TriangleStrip,
        gl::TRIANGLE_FAN => Topology::TriangleFan,
        gl::QUADS => Topology::Quads,
        gl::QUAD_STRIP => Topology::QuadStrip,
        gl::POLYGON => Topology::Polygon,
        gl::LINES_ADJACENCY => Topology::LinesAdjacency,
        gl::LINE_STRIP_ADJACENCY => Topology::LineStripAdjacency,
        gl::TRIANGLES_ADJACENCY => Topology::TrianglesAdjacency,
        gl::TRIANGLE_STRIP_ADJACENCY => Topology::TriangleStripAdjacency,
        _ => return None,
    })
}

pub(crate) fn compare(function: u32) -> Option<Compare> {
    Some(match function {
        gl::NEVER => Compare::Never,
        gl::LESS => Compare::Less,
        gl::EQUAL => Compare::Equal,
        gl::LEQUAL => Compare::LessOrEqual,
        gl::GREATER => Compare::Greater,
        gl::NOTEQUAL => Compare::NotEqual,
        gl::GEQUAL => Compare::GreaterOrEqual,
        gl::ALWAYS => Compare::Always,
        _ => return None,
    })
}

pub(crate) fn stencil_op(operation: u32) -> Option<StencilOp> {
    Some(match operation {
        gl::KEEP => StencilOp::Keep,
        gl::ZERO => StencilOp::Zero,
        gl::REPLACE => StencilOp::Replace,
        gl::INCR => StencilOp::Increment,
        gl::DECR => StencilOp::Decrement,
        gl::INVERT => StencilOp::Invert,
        gl::INCR_WRAP => StencilOp::IncrementWrap,
        gl::DECR_WRAP => StencilOp::DecrementWrap,
        _ => return None,
    })
}

pub(crate) fn operation(equation: u32) -> Option<Operation> {
    Some(match equation {
        gl::FUNC_ADD => Operation::Add,
        gl::FUNC_SUBTRACT => Operation::Subtract,
        gl::FUNC_REVERSE_SUBTRACT => Operation::ReverseSubtract,
        gl::MIN => Operation::Min,
        gl::MAX => Operation::Max,
        _ => return None,
    })
}

pub(crate) fn factor(factor: u32) -> Option<Factor> {
    Some(match factor {
        gl::ZERO => Factor::Zero,
        gl::ONE => Factor::One,
        gl::SRC_COLOR => Factor::SrcColor,
        gl::ONE_MINUS_SRC_COLOR => Factor::OneMinusSrcColor,
        gl::SRC_ALPHA => Factor::SrcAlpha,
        gl::ONE_MINUS_SRC_ALPHA => Factor::OneMinusSrcAlpha,
        gl::DST_COLOR => Factor::DstColor,
        gl::ONE_MINUS_DST_COLOR => Factor::OneMinusDstColor,
        gl::DST_ALPHA => Factor::DstAlpha,
        gl::ONE_MINUS_DST_ALPHA => Factor::OneMinusDstAlpha,
        gl::CONSTANT_COLOR => Factor::ConstantColor,
        gl::ONE_MINUS_CONSTANT_COLOR => Factor::OneMinusConstantColor,
        gl::CONSTANT_ALPHA => Factor::ConstantAlpha,
        gl::ONE_MINUS_CONSTANT_ALPHA => Factor::OneMinusConstantAlpha,
        gl::SRC1_COLOR => Factor::SecondColor,
        gl::ONE_MINUS_SRC1_COLOR => Factor::OneMinusSecondColor,
        gl::SRC1_ALPHA => Factor::SecondAlpha,
        gl::ONE_MINUS_SRC1_ALPHA => Factor::OneMinusSecondAlpha,
        gl::SRC_ALPHA_SATURATE => Factor::SrcAlphaSaturate,
        _ => return None,
    })
}

/// The filter within a level, and the one between levels.
pub(crate) fn filters(filter: u32) -> Option<(Filter, Option<Filter>)> {
    use Filter::{Linear, Nearest};
    Some(match filter {
        gl::NEAREST => (Nearest, None),
        gl::LINEAR => (Linear, None),
        gl::NEAREST_MIPMAP_NEAREST => (Nearest, Some(Nearest)),
        gl::LINEAR_MIPMAP_NEAREST => (Linear, Some(Nearest)),
        gl::NEAREST_MIPMAP_LINEAR => (Nearest, Some(Linear)),
        gl::LINEAR_MIPMAP_LINEAR => (Linear, Some(Linear)),
        _ => return None,
    })
}

pub(crate) fn wrap(mode: u32) -> Option<Wrap> {
    Some(match mode {
        gl::REPEAT => Wrap::Repeat,
        gl::MIRRORED_REPEAT => Wrap::MirroredRepeat,
        gl::CLAMP_TO_EDGE => Wrap::ClampToEdge,
        gl::CLAMP_TO_BORDER => Wrap::ClampToBorder,
        gl::MIRROR_CLAMP_TO_EDGE => Wrap::MirrorClampToEdge,
        gl::CLAMP => Wrap::Clamp,
        _ => return None,
    })
}

pub(crate) fn swizzle(source: u32) -> Option<Swizzle> {
    Some(match source {
        gl::RED => Swizzle::R,
        gl::GREEN => Swizzle::G,
        gl::BLUE => Swizzle::B,
        gl::ALPHA => Swizzle::A,
        gl::ZERO => Swizzle::Zero,
        gl::ONE => Swizzle::One,
        _ => return None,
    })
}

/// Whether a `face` means front faces, and whether it means back faces.
pub(crate) fn faces(face: u32) -> [bool; 2] {
    [face != gl::BACK, face != gl::FRONT]
}
