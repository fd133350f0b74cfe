//! The limits on a shader. They may rise in a later release, and never fall.

/// Bytes of source in one stage.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;

/// Tokens of one shader, once its macros are expanded.
pub const MAX_TOKENS: usize = 1 << 18;

/// Levels of blocks, branches, loops and calls within each other; also of macros, and of types.
pub const MAX_NESTING: usize = 256;

/// Levels of an expression.
pub const MAX_EXPRESSION_DEPTH: usize = 2_048;

/// Words in a stage's variables, and in a program's uniforms.
pub const MAX_WORDS: usize = 1 << 16;

/// Operations on single words in a stage, once its calls are inlined.
pub const MAX_OPERATIONS: usize = 1 << 20;

/// Operations that the loops of one run may take. A run shades up to 64 vertices or pixels.
pub const MAX_STEPS: usize = 1 << 22;

/// Words that pass from one stage to the next.
pub const MAX_VARYINGS: usize = 512;

pub const MAX_ATTRIBUTES: usize = 64;
pub const MAX_SAMPLERS: usize = 256;

/// A geometry shader's `max_vertices`.
pub const MAX_EMITTED_VERTICES: usize = 1_024;
