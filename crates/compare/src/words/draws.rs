//! Words for how a recording's draws changed.

use std::sync::Arc;

use glam::I64Vec2;
use laige_core::flip::Flip;
use laige_core::geometry::{PIXEL, PixelRect};
use laige_core::text::{counted, thousands};
use laige_core::texture::TexelRect;

use super::spell::listed;
use crate::draws::change::{DrawChange, DrawDelta};

pub(super) fn detail(change: &DrawChange) -> String {
    match change {
        DrawChange::Draws { count, deltas, are_alike, at, id } => {
            let how = deltas.iter().map(delta).collect::<Vec<_>>().join(", ");
            let place = match id {
                Some(id) => format!("{id:?} at {}", pixels(*at)),
                None => format!("at {}", pixels(*at)),
            };
            match (count, are_alike) {
                (1, _) => format!("{how}, drawn {place}"),
                (_, true) => {
                    format!("{how}, in {} draws such as the one {place}", thousands(*count as u64))
                }
                (_, false) => {
                    format!("{how}, drawn {place}; and {}", counted(*count as u64 - 1, "more draw"))
                }
            }
        }
        DrawChange::Scroll { by, count, others, textures } => {
            let (draws, by) = (counted(*count as u64, "draw"), pixels(*by));
            let mut text = format!("scrolled: {draws} of {} moved by {by}", listed(textures));
            if *others > 0 {
                text += &format!(", and {} by other amounts", thousands(*others as u64));
            }
            text
        }
        DrawChange::Notes { tick, notes } => {
            let [old, new] = notes.each_ref().map(|notes| quoted(notes));
            format!("{old} → {new}, first at tick {tick}")
        }
    }
}

fn delta(delta: &DrawDelta) -> String {
    match delta {
        DrawDelta::Added => "added".into(),
        DrawDelta::Removed => "removed".into(),
        // A recorder names rendered text by what it says.
        DrawDelta::Replaced(name) if is_text(name) => format!("text changed to {name}"),
        DrawDelta::Replaced(name) => format!("replaced by {name}"),
        DrawDelta::Src([old, new]) => {
            format!("another frame: src {} → {}", texels(*old), texels(*new))
        }
        DrawDelta::Moved(by) => format!("moved by {}", pixels(*by)),
        DrawDelta::Edges([old, new]) => format!("size {} → {}", edges(*old), edges(*new)),
        DrawDelta::Tint([old, new]) => format!("tint {old} → {new}"),
        DrawDelta::Blend([old, new]) => format!("blend {old} → {new}"),
        DrawDelta::Flip([old, new]) => format!("flip {} → {}", flip(*old), flip(*new)),
        DrawDelta::Premultiplied(true) => "now premultiplied".into(),
        DrawDelta::Premultiplied(false) => "no longer premultiplied".into(),
        DrawDelta::Clip([old, new]) => format!("clip {} → {}", clip(*old), clip(*new)),
        DrawDelta::Cleared([old, new]) => format!("cleared to {old} → {new}"),
        DrawDelta::Art { repaint, is_whole_picture } => {
            let mut text = String::from("art changed");
            if let Some((count, [x, y, width, height])) = repaint {
                text +=
                    &format!(": {} in {width}×{height} at ({x}, {y})", counted(*count, "texel"));
            }
            if *is_whole_picture {
                text += " (the whole picture is this one texture, so no draw in it can be named)";
            }
            text
        }
        DrawDelta::Passed { other, is_in_front: true } => {
            format!("reordered: now in front of {other}")
        }
        DrawDelta::Passed { other, is_in_front: false } => format!("reordered: now behind {other}"),
    }
}

fn is_text(name: &str) -> bool {
    ["text ", "text:", "\""].iter().any(|start| name.starts_with(start))
}

fn quoted(notes: &[Arc<str>]) -> String {
    if notes.is_empty() {
        "none".into()
    } else {
        listed(notes.iter().map(|note| format!("{note:?}")))
    }
}

/// Subpixels as `(1, -0.5)`.
fn pixels(subpixels: I64Vec2) -> String {
    let pixels = subpixels.as_dvec2() / PIXEL as f64;
    format!("({}, {})", pixels.x, pixels.y)
}

fn edges([a, b]: [I64Vec2; 2]) -> String {
    if a.y != 0 || b.x != 0 {
        return format!("{} by {}", pixels(a), pixels(b));
    }
    format!("{}×{}", a.x as f64 / PIXEL as f64, b.y as f64 / PIXEL as f64)
}

fn texels(rect: TexelRect) -> String {
    format!("{:?}", rect.to_array())
}

fn clip(PixelRect { corner, size }: PixelRect) -> String {
    format!("{:?}", [corner.x, corner.y, size.x, size.y])
}

fn flip(flip: Flip) -> String {
    if flip == Flip::default() { "none".into() } else { flip.to_string() }
}
