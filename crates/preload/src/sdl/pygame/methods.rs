//! What takes the place of pygame's methods. Each lets pygame do the work, and only looks on: if it
//! cannot read the arguments, the pixels still reach the recording, without a name.

use super::python::{Call, FASTCALL, Object};
use crate::geometry::Rect;
use crate::names::Lineage;
use crate::protocol::Blend;
use crate::sdl::abi::Surface;
use crate::sdl::software::{self, Blit, Source, follow};
use crate::sdl::sources;
use crate::session::inside;

/// The blend for pygame's `special_flags`, unless they leave it to the source.
fn special_blend(flags: Option<Object>) -> Option<Blend> {
    match flags?.integer()? {
        1 | 6 => Some(Blend::BlitAdd),
        2 | 7 => Some(Blend::BlitSubtract),
        3 | 8 => Some(Blend::BlitMultiply),
        _ => None,
    }
}

fn read_blit(to: Option<Surface>, [from, dest, area, flags]: [Option<Object>; 4]) -> Option<Blit> {
    let position = match dest {
        Some(dest) => *dest.integers()?.first_chunk()?,
        None => [0; 2],
    };
    let area = match area {
        Some(area) => Some(area.rect()?),
        None => None,
    };
    let from = from?.surface()?;
    let mut blit = Blit::at(from, area, to?, position)?;
    if let Some(blend) = special_blend(flags) {
        (blit.blends, blit.tint) = (vec![blend], [255; 4]);
    } else if blit.blends[0] == Blend::BlitMmx {
        // pygame leaves a source with a key or run-length encoding to SDL.
        let is_own = inside(|| from.color_key().is_none() && !from.is_encoded());
        blit.blends.insert(if is_own { 0 } else { blit.blends.len() }, Blend::BlitPygame);
    }
    Some(blit)
}

/// Makes a call that does `blit`. If that is not known, the calls that it makes to SDL are followed.
fn make(blit: Option<Blit>, call: impl FnOnce() -> Option<Object>) -> Option<Object> {
    if blit.is_some() { follow(blit, call) } else { call() }
}

pub(super) fn blit(call: &Call) -> Option<Object> {
    let names = [c"source", c"dest", c"area", c"special_flags"];
    let arguments = std::array::from_fn(|index| call.argument(index, names[index]));
    make(read_blit(call.this(), arguments), || call.make())
}

/// `blits` and `fblits` are made one blit at a time.
pub(super) fn blits(call: &Call) -> Option<Object> {
    let is_fast = call.name == "fblits";
    let sequence =
        call.argument(0, c"blit_sequence").filter(|_| is_fast == (call.flags & FASTCALL != 0));
    let Some(items) = sequence.and_then(|sequence| sequence.iterate()) else { return call.make() };
    let rects = Object::list()?;
    for item in items {
        let mut arguments =
            std::array::from_fn(|index| item.item(index).filter(|it| !it.is_none()));
        if is_fast {
            arguments[3] = call.argument(1, c"special_flags");
        }
        let result = make(read_blit(call.this(), arguments), || call.make_with(item.in_tuple()?))?;
        result.item(0).iter().for_each(|rect| rects.push(rect));
    }
    if Object::has_raised() {
        return None;
    }
    let returns_rects = !is_fast && call.argument(1, c"doreturn").is_none_or(|it| it.is_true());
    if returns_rects { Some(rects) } else { Object::none() }
}

/// A plain fill goes through SDL. One with `special_flags` does not.
pub(super) fn fill(call: &Call) -> Option<Object> {
    let read = || {
        let blend = special_blend(call.argument(2, c"special_flags"))?;
        let mut color = [255; 4];
        for (channel, value) in color.iter_mut().zip(call.argument(0, c"color")?.integers()?) {
            *channel = value as u8;
        }
        let rect = call.argument(1, c"rect").and_then(|rect| rect.rect());
        Some(Blit {
            from: Source::Color(color),
            blends: vec![blend],
            ..Blit::fill(call.this()?, rect)?
        })
    };
    make(read(), || call.make())
}

pub(super) fn scroll(call: &Call) -> Option<Object> {
    let read = || {
        let by =
            [(0, c"dx"), (1, c"dy")].map(|(index, name)| call.argument(index, name)?.integer());
        let surface = call.this()?;
        let clip = inside(|| surface.clip());
        let dst = clip.moved(by.map(Option::unwrap_or_default));
        Some(Blit { clip, ..Blit::stretch(surface, Some(clip), surface, Some(dst))? })
    };
    make(read(), || call.make())
}

/// A function of `pygame.transform`.
pub(super) fn transform(call: &Call) -> Option<Object> {
    let from = call.argument(0, c"surface").and_then(|from| from.surface());
    let result = software::unfollowed(|| call.make())?;
    if let (Some(from), Some(to)) = (from, result.surface()) {
        software::derived(from, to);
    }
    Some(result)
}

/// Makes a call that draws on its first argument, and returns the rectangle that it touched.
fn drawing(call: &Call, surface: Option<Object>, name: Lineage) -> Option<Object> {
    let Some(surface) = surface.and_then(|surface| surface.surface()) else { return call.make() };
    software::drawing(surface, name, || {
        let result = call.make();
        let rect: Option<Rect> = result.as_ref().and_then(Object::rect);
        (result, rect)
    })
}

/// A function of `pygame.draw`.
pub(super) fn draw(call: &Call) -> Option<Object> {
    drawing(call, call.argument(0, c"surface"), Lineage::of(format!("draw.{}", call.name)))
}

fn text_argument(call: &Call, index: usize) -> Lineage {
    let text = call.argument(index, c"text").and_then(|text| text.text());
    text.map(|text| Lineage::of_text(&text)).unwrap_or_default()
}

/// `pygame.freetype` does not go through SDL_ttf.
pub(super) fn render(call: &Call) -> Option<Object> {
    let result = software::unfollowed(|| call.make())?;
    if let Some(surface) = result.item(0).and_then(|surface| surface.surface()) {
        sources::rename(surface, text_argument(call, 0));
    }
    Some(result)
}

pub(super) fn render_to(call: &Call) -> Option<Object> {
    drawing(call, call.argument(0, c"surf"), text_argument(call, 2))
}
