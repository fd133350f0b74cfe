//! The fixed functions around a program, as OpenGL names them. The defaults are OpenGL's too.
//!
//! A window's y is the target's row. So the row that is stored first is the bottom one to OpenGL.

use serde::{Deserialize, Serialize};

use crate::encoding::Encoding;
use crate::words::hash_words;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pipeline {
    /// The x, y, width and height that clip space fills, in pixels.
    pub viewport: [i32; 4],
    pub depth_range: [f32; 2],
    /// Holds depth within its range, in place of clipping at the near and far planes.
    pub depth_clamp: bool,
    /// A bit for each `gl_ClipDistance` that clips.
    pub clip_distances: u8,
    /// Whether front faces are dropped, and whether back faces are.
    pub cull: [bool; 2],
    /// Whether a front face's corners run clockwise, with y up.
    pub front_is_clockwise: bool,
    /// Flat varyings come from a primitive's first vertex, not its last.
    pub first_provokes: bool,
    /// `gl_Color` and `gl_SecondaryColor` are flat.
    pub flat_colors: bool,
    /// Back faces take `gl_BackColor` and `gl_BackSecondaryColor`.
    pub two_sided: bool,
    pub line_width: f32,
    /// With `None`, a point's size is its `gl_PointSize`.
    pub point_size: Option<f32>,
    /// `gl_PointCoord` grows with the window's y, which by default it runs against.
    pub point_origin_is_lower_left: bool,
    /// The factor and the units that are added to a triangle's depth.
    pub polygon_offset: [f32; 2],
    /// How a fragment's alpha must compare with a number.
    pub alpha_test: Option<(Compare, f32)>,
    /// For front faces, and for back faces. It applies only to a draw with a stencil buffer.
    pub stencil: [Stencil; 2],
    /// This and the next apply only to a draw with a depth buffer.
    pub depth_test: Compare,
    pub depth_write: bool,
    /// Which of the program's outputs the target takes.
    pub output: u8,
    /// How the target's pixels are stored.
    pub encoding: Encoding,
    pub blend: Option<Blend>,
    pub color_mask: [bool; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stencil {
    pub test: Compare,
    pub reference: u8,
    pub read_mask: u8,
    pub write_mask: u8,
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
    pub pass: StencilOp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StencilOp {
    Keep,
    Zero,
    Replace,
    Increment,
    Decrement,
    Invert,
    IncrementWrap,
    DecrementWrap,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Blend {
    pub color: Equation,
    pub alpha: Equation,
    #[serde(default)]
    pub constant: [f32; 4],
    /// The output that the `Second…` factors read.
    #[serde(default)]
    pub second_output: u8,
}

/// The source's factor, the operation, and the target's factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Equation(pub Factor, pub Operation, pub Factor);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Factor {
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
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SecondColor,
    OneMinusSecondColor,
    SecondAlpha,
    OneMinusSecondAlpha,
    SrcAlphaSaturate,
}

impl Default for Pipeline {
    fn default() -> Self {
        Self {
            viewport: [0; 4],
            depth_range: [0.0, 1.0],
            depth_clamp: false,
            clip_distances: 0,
            cull: [false; 2],
            front_is_clockwise: false,
            first_provokes: false,
            flat_colors: false,
            two_sided: false,
            line_width: 1.0,
            point_size: Some(1.0),
            point_origin_is_lower_left: false,
            polygon_offset: [0.0; 2],
            alpha_test: None,
            stencil: [Stencil::default(); 2],
            depth_test: Compare::Less,
            depth_write: true,
            output: 0,
            encoding: Encoding::Bytes,
            blend: None,
            color_mask: [true; 4],
        }
    }
}

impl Default for Stencil {
    fn default() -> Self {
        Self {
            test: Compare::Always,
            reference: 0,
            read_mask: 255,
            write_mask: 255,
            fail: StencilOp::Keep,
            depth_fail: StencilOp::Keep,
            pass: StencilOp::Keep,
        }
    }
}

impl Pipeline {
    /// The defaults, with a viewport that fills a target of this size.
    pub fn of_size([width, height]: [u32; 2]) -> Self {
        Self { viewport: [0, 0, width as i32, height as i32], ..Self::default() }
    }

    /// Whether it can change a stencil buffer.
    pub fn writes_stencil(&self) -> bool {
        self.stencil.iter().any(|face| {
            face.write_mask != 0 && [face.fail, face.depth_fail, face.pass] != [StencilOp::Keep; 3]
        })
    }

    pub fn hash(&self, seed: u64) -> u64 {
        let Self {
            viewport,
            depth_range,
            depth_clamp,
            clip_distances,
            cull,
            front_is_clockwise,
            first_provokes,
            flat_colors,
            two_sided,
            line_width,
            point_size,
            point_origin_is_lower_left,
            polygon_offset,
            alpha_test,
            stencil,
            depth_test,
            depth_write,
            output,
            encoding,
            blend,
            color_mask,
        } = *self;
        let (mut words, mut count) = ([0; 64], 0);
        let mut add = |more: &[u32]| {
            words[count..][..more.len()].copy_from_slice(more);
            count += more.len();
        };
        add(&viewport.map(i32::cast_unsigned));
        add(bytemuck::cast_slice(&[depth_range, polygon_offset]));
        let flags = [
            [depth_clamp, front_is_clockwise, first_provokes, flat_colors],
            [two_sided, point_origin_is_lower_left, depth_write, point_size.is_some()],
            [cull[0], cull[1], alpha_test.is_some(), blend.is_some()],
            color_mask,
        ];
        add(&flags.map(|flags| u32::from_le_bytes(flags.map(u8::from))));
        add(&[u32::from_le_bytes([clip_distances, depth_test as u8, output, encoding as u8])]);
        add(&[line_width, point_size.unwrap_or(0.0)].map(f32::to_bits));
        if let Some((test, reference)) = alpha_test {
            add(&[test as u32, reference.to_bits()]);
        }
        for Stencil { test, reference, read_mask, write_mask, fail, depth_fail, pass } in stencil {
            add(&[u32::from_le_bytes([test as u8, reference, read_mask, write_mask])]);
            add(&[fail, depth_fail, pass].map(|op| op as u32));
        }
        if let Some(Blend { color, alpha, constant, second_output }) = blend {
            for Equation(source, operation, target) in [color, alpha] {
                add(&[source as u32, operation as u32, target as u32]);
            }
            add(&constant.map(f32::to_bits));
            add(&[second_output.into()]);
        }
        hash_words(&words[..count], seed)
    }
}

impl Compare {
    #[inline(always)]
    pub(crate) fn holds<T: PartialOrd>(self, new: T, stored: T) -> bool {
        match self {
            Self::Never => false,
            Self::Less => new < stored,
            Self::Equal => new == stored,
            Self::LessOrEqual => new <= stored,
            Self::Greater => new > stored,
            Self::NotEqual => new != stored,
            Self::GreaterOrEqual => new >= stored,
            Self::Always => true,
        }
    }
}

impl Blend {
    pub(crate) fn has_second_color(&self) -> bool {
        use Factor::{OneMinusSecondAlpha, OneMinusSecondColor, SecondAlpha, SecondColor};
        let factors = [self.color.0, self.color.2, self.alpha.0, self.alpha.2];
        factors.iter().any(|it| {
            matches!(it, SecondColor | OneMinusSecondColor | SecondAlpha | OneMinusSecondAlpha)
        })
    }

    /// Adds the source times one factor to the target times another, in every channel.
    pub fn adding(source: Factor, target: Factor) -> Self {
        let equation = Equation(source, Operation::Add, target);
        Self { color: equation, alpha: equation, constant: [0.0; 4], second_output: 0 }
    }
}

/// The colour that a factor is made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    Source,
    Target,
    Constant,
    Second,
    Zero,
}

impl Factor {
    /// Its colour, whether it takes that one's alpha for every channel, and whether it is then taken
    /// from 1. `SrcAlphaSaturate` is held to the target's alpha as well.
    #[inline(always)]
    pub(crate) fn parts(self) -> (Operand, bool, bool) {
        match self {
            Self::Zero => (Operand::Zero, false, false),
            Self::One => (Operand::Zero, false, true),
            Self::SrcColor => (Operand::Source, false, false),
            Self::OneMinusSrcColor => (Operand::Source, false, true),
            Self::SrcAlpha | Self::SrcAlphaSaturate => (Operand::Source, true, false),
            Self::OneMinusSrcAlpha => (Operand::Source, true, true),
            Self::DstColor => (Operand::Target, false, false),
            Self::OneMinusDstColor => (Operand::Target, false, true),
            Self::DstAlpha => (Operand::Target, true, false),
            Self::OneMinusDstAlpha => (Operand::Target, true, true),
            Self::ConstantColor => (Operand::Constant, false, false),
            Self::OneMinusConstantColor => (Operand::Constant, false, true),
            Self::ConstantAlpha => (Operand::Constant, true, false),
            Self::OneMinusConstantAlpha => (Operand::Constant, true, true),
            Self::SecondColor => (Operand::Second, false, false),
            Self::OneMinusSecondColor => (Operand::Second, false, true),
            Self::SecondAlpha => (Operand::Second, true, false),
            Self::OneMinusSecondAlpha => (Operand::Second, true, true),
        }
    }
}
