//! A tile's animation.

use std::collections::HashMap;

use laige_core::error::{Problem, Result};
use laige_engine::animation::{Animation, Frames, PlayMode, TimeUnit};

use crate::element::{Element, Scalar};

/// The tile id and the milliseconds of each frame that can show. As in Tiled, an animation stops at
/// a frame whose duration is 0.
pub(super) fn frames(tile: Element<'_>) -> Result<Vec<(u32, u32)>, Problem> {
    let written = match tile {
        Element::Json(_) => tile.list("animation")?,
        Element::Xml(_) => match tile.child("animation")? {
            Some(animation) => animation.list("frame")?,
            None => Vec::new(),
        },
    };
    let mut frames = Vec::new();
    for frame in written {
        frames.push((frame.need("tileid")?, frame.or("duration", 0)?));
    }
    if frames.is_empty() && tile.is_xml() {
        frames = frames_in_properties(tile)?;
    }
    if let Some(halt) = frames.iter().position(|&(_, duration)| duration == 0) {
        frames.truncate(halt + 1);
    }
    Ok(frames)
}

/// Before Tiled had animations, The Mana World kept them in the properties `animation-frame0`,
/// `animation-delay0` and so on. Tiled still reads those from XML.
fn frames_in_properties(tile: Element<'_>) -> Result<Vec<(u32, u32)>, Problem> {
    const DELAY_MILLISECONDS: u32 = 10;
    let Some(properties) = tile.child("properties")? else { return Ok(Vec::new()) };
    let mut numbers = HashMap::new();
    for property in properties.list("property")? {
        let name = property.or("name", String::new())?;
        if name.starts_with("animation-") {
            // A property may hold any text, and Tiled takes what is no number for 0.
            numbers.insert(name, u32::read(&property.or("value", String::new())?).unwrap_or(0));
        }
    }
    let mut frames = Vec::new();
    while !numbers.is_empty()
        && let Some(&id) = numbers.get(&format!("animation-frame{}", frames.len()))
        && let Some(&delay) = numbers.get(&format!("animation-delay{}", frames.len()))
    {
        frames.push((id, delay.saturating_mul(DELAY_MILLISECONDS)));
    }
    Ok(frames)
}

/// The animation of these [`frames`], of which there is at least one.
pub(super) fn of_frames(frames: &[(u32, u32)], millisecond: TimeUnit) -> Animation {
    let mode = if matches!(frames, [.., (_, 0)]) { PlayMode::Once } else { PlayMode::Loop };
    let (ids, durations): (Vec<u64>, Vec<u32>) =
        frames.iter().map(|&(id, duration)| (u64::from(id), duration.max(1))).unzip();
    Animation::uneven(Frames::List(ids), &durations, millisecond, mode)
}
