//! Turns a page's calls to its canvases into the lines of a recording.
//!
//! A script in the page sends the calls as they were made, in the form that `stream` reads.
//! A [`Page`] hands each to the selected canvas. `webgl` passes its calls on to the machine that serves
//! OpenGL. The 2D `canvas` makes a `figure` of each draw, and the `painter` writes that on the same
//! `stage`. At the end of a tick the canvases are put on the `screen`. Nothing is drawn unless the page
//! reads pixels back.
//!
//! An object is given by its id, a boolean as 0 or 1, and a text or an array of data as the bytes. A
//! property that is set is a call with its name. Beside the web's own there are these:
//!
//! | Name | Numbers | Bytes |
//! |---|---|---|
//! | `page.start` | | |
//! | `page.canvas` | a canvas, its width and its height; it is new or has been resized | |
//! | `page.2d` | a canvas, and whether it has alpha | |
//! | `page.webgl` | a canvas, its version, and `alpha`, `depth`, `stencil`, `antialias`, `premultipliedAlpha` and `preserveDrawingBuffer` | |
//! | `page.select` | the canvas of the calls that follow | |
//! | `page.address`, `page.file`, `page.pixels` | a new image, its width and its height | its address, its file, or RGBA |
//! | `page.bitmap` | a new image, its source, the rectangle to cut, its size, and whether it is flipped and premultiplied | |
//! | `page.gradient` | a new gradient, and the arguments that made it | |
//! | `page.stop` | a gradient, and an offset | the colour |
//! | `page.pattern` | a new pattern, and its source | its repetition |
//! | `page.patternTransform` | a pattern, and a matrix | |
//! | `page.forget` | an object that has been collected | |
//! | `page.font` | | JSON: its descriptors and its addresses |
//! | `page.read` | a canvas, and a rectangle; the answer is RGBA | |
//! | `page.layers` | the visible canvases from back to front: each with its box in the window, and its opacity | |
//! | `page.facts` | | JSON: all of the page's facts, by name |
//! | `page.error`, `page.refuse` | | an uncaught error, or what cannot be recorded |

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod assets;
mod canvas;
mod composite;
mod css;
mod figure;
mod guards;
mod host;
mod images;
mod labels;
mod page;
mod painter;
mod programs;
mod screen;
mod shadow;
mod source;
mod stage;
mod stream;
#[cfg(test)]
mod tests;
mod webgl;

pub use host::Host;
pub use page::Page;

type Result<T = ()> = std::result::Result<T, laige_gl::Refusal>;
