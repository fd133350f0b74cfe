//! Writing a dump. Nothing is held back, so a long one takes no more memory than a frame.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use glam::I64Vec2;
use laige_core::color::Color;
use laige_core::error::Result;
use laige_core::flip::Flip;
use laige_core::geometry::{Corners, PIXEL};
use laige_engine::fixed::Decimal;
use laige_engine::{Blend, Group, WorldPos};
use laige_frame::Frame;
use laige_frame::quad::Quad;
use laige_frame::shape::Shape;
use laige_frame::view::Space;

use crate::snapshot::state::count_groups;

/// What a dump holds. By default, every declared quad, without screen geometry.
#[derive(Clone, Copy, Debug, Default)]
pub struct DumpOptions {
    visible: bool,
    screen: bool,
}

impl DumpOptions {
    /// Lists and counts only the visible quads.
    #[must_use]
    pub fn visible(self, visible: bool) -> Self {
        Self { visible, ..self }
    }

    /// Adds each quad's corner and edges on the screen, and its rectangle of texels.
    #[must_use]
    pub fn screen(self, screen: bool) -> Self {
        Self { screen, ..self }
    }
}

/// Streams frames into one JSON document.
#[derive(Debug)]
pub struct DumpWriter<W> {
    out: W,
    options: DumpOptions,
    started: bool,
    line: String,
}

const OPENING: &str = "{\"version\":1,\"frames\":[\n";

impl<W: Write> DumpWriter<W> {
    /// Adds a frame.
    pub fn write(&mut self, frame: &impl AsRef<Frame>) -> Result<()> {
        self.add(frame.as_ref())
    }

    /// A dump to `out`, which is written a line at a time and is best buffered.
    pub fn new(out: W, options: DumpOptions) -> Self {
        Self { out, options, started: false, line: String::new() }
    }

    pub fn add(&mut self, frame: &Frame) -> Result<()> {
        frame.check()?;
        let DumpOptions { visible, screen } = self.options;
        // A placed quad has no place but the one on the screen.
        let screen = screen || frame.instances().is_none();
        let quads = frame.quads().filter(|quad| !visible || quad.is_visible());
        let (draw_calls, groups) = count_groups(quads.clone().map(|quad| quad.style.group));

        let lead = if std::mem::replace(&mut self.started, true) { ",\n" } else { OPENING };
        let (tick, camera, zoom) =
            (frame.tick, Point(frame.viewport.camera), frame.viewport.zoom as f64 / PIXEL as f64);
        write!(
            self.out,
            r#"{lead}{{"tick":{tick},"camera":{{"position":{camera},"zoom":{zoom}}}"#
        )?;
        write!(self.out, ",\"draw_calls\":{draw_calls},\n\"groups\":[")?;
        for (index, (Group { atlas, material, blend, .. }, count)) in groups.into_iter().enumerate()
        {
            let comma = if index > 0 { "," } else { "" };
            let atlas = Quoted(&frame.names().atlases[atlas as usize]);
            write!(
                self.out,
                r#"{comma}{{"atlas":{atlas},"material":{material},"blend":"{blend}","#
            )?;
            write!(self.out, r#""quads":{count}}}"#)?;
        }
        self.out.write_all(b"],\n\"quads\":[")?;
        for (index, quad) in quads.enumerate() {
            self.line.clear();
            self.line.push_str(if index > 0 { ",\n" } else { "\n" });
            write_quad(&mut self.line, quad, screen).map_err(io::Error::other)?;
            self.out.write_all(self.line.as_bytes())?;
        }
        Ok(self.out.write_all(b"\n]}")?)
    }

    /// Ends the document, flushes it, and gives the writer back.
    pub fn finish(mut self) -> Result<W> {
        writeln!(self.out, "{}]}}", if self.started { "" } else { OPENING })?;
        self.out.flush()?;
        Ok(self.out)
    }
}

/// The dump of a frame's visible quads, as a golden stores it.
pub fn of_visible(frame: &Frame) -> Result<Vec<u8>> {
    let mut dump = DumpWriter::new(Vec::new(), DumpOptions::default().visible(true));
    dump.add(frame)?;
    dump.finish()
}

fn write_quad(out: &mut String, quad: Quad<'_>, screen: bool) -> fmt::Result {
    let style = quad.style;
    let (id, key, position) = (Quoted(quad.id()), quad.instance.key, Point(quad.instance.position));
    write!(
        out,
        r#"{{"id":{id},"key":"{key}","position":{position},"height":{}"#,
        quad.instance.height
    )?;
    let (sheet, frame, [u0, v0, u1, v1]) =
        (Quoted(&*quad.sheet().name), style.frame, style.region.uv.to_array());
    write!(out, r#","sheet":{sheet},"frame":{frame},"uv":[{u0},{v0},{u1},{v1}]"#)?;
    match style.shape_of(quad.instance.item) {
        Shape::Flat { half } => {
            let (x, y) = (Decimal(2 * half.x), Decimal(2 * half.y));
            write!(out, r#","placement":"flat","size":[{x},{y}]"#)?;
        }
        Shape::Upright { size, corner } => {
            let (size, corner) = (Pixels(size), Pixels(corner));
            write!(out, r#","placement":"upright","size":{size},"corner":{corner}"#)?;
        }
    }
    if style.outline.space() != Space::World {
        write!(out, r#","space":"{}""#, style.outline.space())?;
    }
    if style.rotation.degrees != 0.0 {
        write!(out, r#","rotation":{}"#, style.rotation.degrees)?;
    }
    if style.flip != Flip::default() {
        write!(out, r#","flip":"{}""#, style.flip)?;
    }
    if style.tint != Color::WHITE {
        write!(out, r#","tint":"{}""#, style.tint)?;
    }
    if style.group.blend != Blend::Alpha {
        write!(out, r#","blend":"{}""#, style.group.blend)?;
    }
    if style.group.material != 0 {
        write!(out, r#","material":{}"#, style.group.material)?;
    }
    if screen {
        let Corners { origin, a, b } = quad.corners();
        let ([o, a, b], [x, y, w, h]) = ([origin, a, b].map(Pixels), style.region.rect.to_array());
        write!(out, r#","screen":{{"o":{o},"a":{a},"b":{b},"texels":[{x},{y},{w},{h}]}}"#)?;
    }
    out.write_char('}')
}

struct Point(WorldPos);

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", self.0.x, self.0.y)
    }
}

/// A pair of subpixels, as exact pixels.
struct Pixels(I64Vec2);

impl fmt::Display for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (lead, value) in [("[", self.0.x), (",", self.0.y)] {
            write!(f, "{lead}{}{}", if value < 0 { "-" } else { "" }, value.abs() / PIXEL)?;
            let fraction = value.abs() % PIXEL;
            if fraction != 0 {
                // Each factor of two that is left in 256/fraction takes one decimal place.
                let places = 8 - fraction.trailing_zeros();
                let digits = fraction * 10_i64.pow(places) / PIXEL;
                write!(f, ".{digits:0width$}", width = places as usize)?;
            }
        }
        f.write_char(']')
    }
}

/// Prints its value as a JSON string.
pub struct Quoted<T>(pub T);

impl<T: fmt::Display> fmt::Display for Quoted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Escaping<'a, 'f>(&'a mut fmt::Formatter<'f>);

        impl fmt::Write for Escaping<'_, '_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                if !text.bytes().any(|byte| matches!(byte, b'"' | b'\\' | ..0x20)) {
                    return self.0.write_str(text);
                }
                let quoted = serde_json::Value::from(text).to_string();
                self.0.write_str(&quoted[1..quoted.len() - 1])
            }
        }

        f.write_char('"')?;
        write!(Escaping(f), "{}", self.0)?;
        f.write_char('"')
    }
}
