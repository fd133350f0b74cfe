//! Turns a game's calls to OpenGL, up to 3.3 and ES 3.0, into the lines of a recording.
//!
//! A [`Machine`] keeps the state that a driver would: each `context`, and the `objects` that they
//! share. The modules of `calls` change that state. `draw` reads it to make a mesh, and the `canvas`
//! writes the lines. Nothing is drawn unless the game reads pixels back.
//!
//! It expects only the calls that a driver has accepted, and does not repeat the driver's checks.
//! Any others give some picture or a [`Refusal`], and never a panic.
//!
//! What cannot be followed ends in one of two ways. A call with unknown effects is refused at once.
//! A draw that cannot be reproduced *taints* its target, and becomes an `unsupported` line only if
//! those pixels reach the screen, since engines draw much that is never seen.
//!
//! Beside OpenGL's own, there are calls for what the window system and the driver know:
//!
//! | Name | Numbers | Bytes |
//! |---|---|---|
//! | `createContext` | its id, and the id of one whose objects it shares, or 0 | |
//! | `makeCurrent` | a context, its API (0 compatibility, 1 core, 2 ES), and a window or 0 | |
//! | `window` | width, height; whether it has alpha, depth, stencil and sRGB; its samples | |
//! | `swap`, `endFrame` | | |
//! | `memory` | the address of client arrays or indices for the next draw | those bytes |
//! | `attributeLocation`, `blockIndex` | a linked program, the location or index, a block's binding | the name |
//! | `uniformLocation` | a linked program, the location, and a sampler's unit | the name, with its index |

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod call;
mod calls;
mod canvas;
mod context;
mod draw;
mod enums;
mod format;
mod generators;
mod gl;
mod host;
mod image;
mod machine;
mod matrices;
mod number;
mod objects;
mod pixels;
mod refusal;
mod settings;
mod shared;

pub use call::Call;
pub use canvas::Drawn;
pub use host::{Memory, Name, Names};
pub use machine::Machine;
pub use refusal::Refusal;
