//! A timeline as text.
//!
//! It is laid out for git. No line depends on the whole file, a frame always has the same line, and
//! facts and parts have blank lines between them. So edits to different places merge.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use laige_frame::facts::Fact;
use laige_frame::view::{DrawOrder, Projection, View};

use super::model::{Body, Hashes, Label, LayerEntry, RunHashes, SheetEntry, Span, Timeline};
use crate::snapshot::dump::Quoted;

pub(super) const SIGNATURE: &str = "laige-scene timeline ";

impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{SIGNATURE}{}", self.version)?;
        if let Some(owner) = &self.owner {
            writeln!(f, "owner {}", Quoted(owner))?;
        }
        if let Some(id) = &self.id {
            writeln!(f, "id {}", Quoted(id))?;
        }
        match &self.body {
            Body::Run(run) => writeln!(f, "ticks {} step {}", run.last, run.step)?,
            Body::Map(map) => {
                write!(f, "map ticks={} tick_rate={} part={}", map.ticks, map.tick_rate, map.side)?;
                if let Some(background) = map.background {
                    write!(f, " background={background}")?;
                }
                writeln!(f)?;
            }
        }
        f.write_str("view")?;
        for (name, value) in view_settings(&self.view) {
            write!(f, " {name}={value}")?;
        }
        writeln!(f)?;
        for (index, layer) in self.layers.iter().enumerate() {
            write_layer(f, index, layer)?;
        }
        for (name, sheet) in &self.sheets {
            write_sheet(f, name, sheet)?;
        }
        for Fact { subject, name, value, .. } in &self.facts {
            writeln!(f, "\nfact {} {} {}", Quoted(subject), Quoted(name), Quoted(value))?;
        }
        match &self.body {
            Body::Run(run) => {
                write_spans(f, run)?;
                for (draws, picture) in &run.captures {
                    writeln!(f, "capture {draws:016x} {picture:016x}")?;
                }
            }
            Body::Map(map) => {
                for (rect, part) in map.grid(&self.view).squares().zip(&map.parts) {
                    write!(f, "\npart {},{}", rect.corner.x, rect.corner.y)?;
                    write_hashes(f, part)?;
                    write_layer_labels(f, &[], &part.layers)?;
                }
            }
        }
        f.write_str("end\n")
    }
}

/// Each setting's name and value, as a timeline spells them.
pub(crate) fn view_settings(view: &View) -> [(&'static str, String); 5] {
    let is_isometric = view.projection == Projection::Isometric;
    [
        ("size", format!("{}x{}", view.size[0], view.size[1])),
        ("background", view.background.to_string()),
        ("projection", if is_isometric { "isometric" } else { "orthogonal" }.into()),
        ("tile", format!("{}x{}", view.tile.x, view.tile.y)),
        ("draw_order", if view.draw_order == DrawOrder::Depth { "depth" } else { "groups" }.into()),
    ]
}

fn write_layer(f: &mut Formatter<'_>, index: usize, layer: &LayerEntry) -> fmt::Result {
    write!(f, "layer {} {index}", Quoted(&layer.name))?;
    if layer.is_hidden {
        f.write_str(" hidden")?;
    }
    if let Some(plane) = layer.plane {
        write!(f, " plane={plane}")?;
    }
    if let Some(parallax) = layer.parallax {
        let ([x, y], [origin_x, origin_y]) =
            (parallax.factor.to_array(), parallax.origin.to_array());
        write!(f, " parallax={x},{y} origin={origin_x},{origin_y}")?;
        if parallax.is_scaled {
            f.write_str(" scaled")?;
        }
    }
    writeln!(f)
}

fn write_sheet(f: &mut Formatter<'_>, name: &str, sheet: &SheetEntry) -> fmt::Result {
    let name = Quoted(name);
    if let Some([width, height]) = sheet.size {
        writeln!(f, "sheet {name} {width}x{height}")?;
    }
    let frames = Vec::from_iter(&sheet.frames);
    for line in frames.chunk_by(|(a, _), (b, _)| *a / 64 == *b / 64) {
        write!(f, "art {name}")?;
        line.iter().try_for_each(|(number, frame)| write!(f, " {number}={:06x}", frame.art))?;
        writeln!(f)?;
    }

    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (tile, animation) in &sheet.animations {
        alike.entry((animation.is_covered, &animation.timing)).or_default().push((tile, animation));
    }
    for ((is_covered, timing), animations) in alike {
        let durations: Vec<String> = timing.0.iter().map(u64::to_string).collect();
        let word = if is_covered { "covered" } else { "animation" };
        write!(f, "{word} {name} {}", durations.join(","))?;
        animations.iter().try_for_each(|(tile, entry)| write!(f, " {tile}={:016x}", entry.art))?;
        writeln!(f)?;
    }
    Ok(())
}

/// A span lists only the labels that differ from the one before, and has no line if nothing does.
fn write_spans(f: &mut Formatter<'_>, run: &RunHashes) -> fmt::Result {
    let mut before: Option<&Span> = None;
    for (index, span) in run.spans.iter().enumerate() {
        if before != Some(span) {
            write!(f, "{}", run.ticks_of(index).start())?;
            write_hashes(f, &span.hashes)?;
            if before.is_none_or(|before| before.camera != span.camera) {
                write!(f, " camera={:06x}", span.camera)?;
            }
            let layers_before = before.map_or(&[][..], |before| &before.hashes.layers);
            write_layer_labels(f, layers_before, &span.hashes.layers)?;
        }
        before = Some(span);
    }
    Ok(())
}

fn write_hashes(f: &mut Formatter<'_>, hashes: &Hashes) -> fmt::Result {
    write!(f, " {:016x}", hashes.quads)?;
    hashes.pixels.map_or(Ok(()), |pixels| write!(f, " {pixels:016x}"))
}

/// Ends a line with the labels that are not as they were `before`.
fn write_layer_labels(
    f: &mut Formatter<'_>,
    before: &[(u32, Label)],
    now: &[(u32, Label)],
) -> fmt::Result {
    let mut changes: BTreeMap<u32, Option<Label>> =
        now.iter().map(|&(layer, label)| (layer, Some(label))).collect();
    for &(layer, label) in before {
        if *changes.entry(layer).or_insert(None) == Some(label) {
            changes.remove(&layer);
        }
    }
    for (layer, label) in changes {
        match label {
            Some(label) => write!(f, " {layer}={label:06x}")?,
            None => write!(f, " {layer}=-")?,
        }
    }
    writeln!(f)
}
