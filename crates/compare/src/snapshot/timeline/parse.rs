//! Reading a timeline of any version. Lines may end in any way, and blank ones are ignored.

use std::collections::BTreeMap;
use std::str::{FromStr, SplitWhitespace};
use std::sync::Arc;

use glam::DVec2;
use laige_core::color::Color;
use laige_core::error::Problem;
use laige_core::io::files::TRUNCATED;
use laige_core::io::text_file::TextFile;
use laige_core::limits;
use laige_frame::facts::Fact;
use laige_frame::hints::MapParallax;
use laige_frame::view::{DrawOrder, Projection, View};

use super::model::{
    AnimationEntry, Body, FrameEntry, Hashes, Label, LayerEntry, MapHashes, RunHashes, SheetEntry,
    Span, Timeline,
};
use super::write::SIGNATURE;
use crate::snapshot::map::TICKS;
use crate::snapshot::map::clocks::Timing;

impl Timeline {
    pub fn parse(file: &TextFile) -> Result<Self, Problem> {
        let text = file.text.as_str();
        let refuse = |line: &str, message: &str| {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            file.problem(start..start + line.len(), message)
        };
        let mut lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let first = lines.next().unwrap_or(text);
        let version = match first.strip_prefix(SIGNATURE).and_then(number::<u64>) {
            Some(version @ 1..=3) => version as u8,
            Some(4..) => {
                let message = "this timeline was made for a newer release of laige-scene";
                return Err(refuse(first, message).of_newer_release());
            }
            _ if SIGNATURE.starts_with(first.trim()) => return Err(refuse(first, TRUNCATED)),
            _ => return Err(refuse(first, "this is not a timeline")),
        };
        let end = match lines.next_back() {
            Some(end @ "end") => end,
            Some(last) if lines.clone().any(|line| line == "end") => {
                return Err(refuse(last, "there is more after the timeline's end"));
            }
            last => return Err(refuse(last.unwrap_or(first), TRUNCATED)),
        };

        let mut reader = Reader { version, ..Reader::default() };
        for line in lines {
            reader
                .line(line)
                .ok_or_else(|| refuse(line, "this line of the timeline is damaged"))?;
        }
        reader
            .finish()
            .ok_or_else(|| refuse(end, "the timeline lacks its view, or some of its hashes"))
    }
}

/// A timeline as far as it has been read. Each method gives `None` for a damaged line.
#[derive(Default)]
struct Reader {
    version: u8,
    owner: Option<String>,
    id: Option<String>,
    facts: Vec<Fact>,
    view: Option<View>,
    layers: Vec<LayerEntry>,
    sheets: BTreeMap<Arc<str>, SheetEntry>,
    body: Option<Body>,
}

impl Reader {
    fn line(&mut self, line: &str) -> Option<()> {
        let (word, rest) = line.split_once(char::is_whitespace)?;
        match (word, self.version) {
            ("ticks", _) if self.body.is_none() => self.body = Some(Body::Run(run(rest)?)),
            ("map", 2..) if self.body.is_none() => self.body = Some(Body::Map(map(rest)?)),
            ("view", _) if self.view.is_none() => self.view = Some(view(rest)?),
            ("owner", 3) if self.owner.is_none() => [self.owner] = strings(rest)?.map(Some),
            ("id", 3) if self.id.is_none() => [self.id] = strings(rest)?.map(Some),
            ("fact", 3) => {
                let [subject, name, value] = strings(rest)?;
                self.facts.push(Fact { subject, name, value, frame: None });
            }
            ("capture", 3) => self.capture(rest)?,
            ("layer", _) => self.layer(rest)?,
            ("sheet", 2..) => {
                let (sheet, mut words) = self.sheet(rest)?;
                sheet.size = Some(pair(words.next()?, 'x')?);
            }
            ("art", _) => {
                let (sheet, words) = self.sheet(rest)?;
                for word in words {
                    let (frame, art) = word.split_once('=')?;
                    let entry = FrameEntry { art: hex(art, 6)? as Label, origin: None };
                    sheet.frames.insert(number(frame)?, entry);
                }
            }
            ("animation" | "covered", 2..) => self.animations(rest, word == "covered")?,
            ("part", 2..) => self.part(rest.split_whitespace())?,
            (tick, _) => self.span(number(tick)?, rest.split_whitespace())?,
        }
        Some(())
    }

    fn finish(mut self) -> Option<Timeline> {
        let view = self.view?;
        match self.body.as_mut()? {
            Body::Run(run) => {
                let last = run.spans.last()?.clone();
                run.spans.resize((run.last / run.step + 1) as usize, last);
            }
            Body::Map(map) if map.parts.len() != map.grid(&view).count() => return None,
            Body::Map(_) => {}
        }
        let Self { version, owner, id, mut facts, layers, sheets, body, .. } = self;
        // A merge may have put the lines in another order.
        facts.sort();
        Some(Timeline { version, owner, id, facts, view, layers, sheets, body: body? })
    }

    fn capture(&mut self, rest: &str) -> Option<()> {
        let Body::Run(run) = self.body.as_mut()? else { return None };
        let (draws, picture) = rest.trim_start().split_once(char::is_whitespace)?;
        run.captures.insert(hex(draws, 16)?, hex(picture.trim_start(), 16)?);
        Some(())
    }

    fn layer(&mut self, rest: &str) -> Option<()> {
        let (name, mut words) = quoted(rest)?;
        if number(words.next()?) != Some(self.layers.len()) {
            return None;
        }
        let mut layer = LayerEntry { name, is_hidden: false, parallax: None, plane: None };
        for word in words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("hidden", "") => layer.is_hidden = true,
                ("plane", plane) => layer.plane = Some(number(plane)?),
                ("parallax", factor) => {
                    let (factor, origin) = (pair(factor, ',')?.into(), DVec2::ZERO);
                    layer.parallax = Some(MapParallax { factor, origin, is_scaled: false });
                }
                ("origin", origin) => layer.parallax.as_mut()?.origin = pair(origin, ',')?.into(),
                ("scaled", "") => layer.parallax.as_mut()?.is_scaled = true,
                _ => return None,
            }
        }
        self.layers.push(layer);
        Some(())
    }

    /// The sheet that a line names, and the rest of the line.
    fn sheet<'a>(&mut self, rest: &'a str) -> Option<(&mut SheetEntry, SplitWhitespace<'a>)> {
        let (name, words) = quoted(rest)?;
        Some((self.sheets.entry(name).or_default(), words))
    }

    fn animations(&mut self, rest: &str, is_covered: bool) -> Option<()> {
        let (sheet, mut words) = self.sheet(rest)?;
        let timing = Timing(words.next()?.split(',').map(number).collect::<Option<_>>()?);
        for word in words {
            let (tile, art) = word.split_once('=')?;
            let (art, timing) = (hex(art, 16)?, timing.clone());
            let entry = AnimationEntry { art, timing, is_covered, frames: Vec::new() };
            sheet.animations.insert(number(tile)?, entry);
        }
        Some(())
    }

    fn part(&mut self, mut words: SplitWhitespace<'_>) -> Option<()> {
        let corner: [u32; 2] = pair(words.next()?, ',')?;
        let (hashes, _) = self.hashes(words, None)?;
        let (Body::Map(map), [width, _]) = (self.body.as_mut()?, self.view?.size) else {
            return None;
        };
        let (index, columns) = (map.parts.len() as u64, u64::from(width.div_ceil(map.side)));
        let expected = [index % columns, index / columns].map(|at| at * u64::from(map.side));
        map.parts.push(hashes);
        (corner.map(u64::from) == expected).then_some(())
    }

    fn span(&mut self, tick: u32, words: SplitWhitespace<'_>) -> Option<()> {
        let Body::Run(run) = self.body.as_ref()? else { return None };
        let (index, before) = ((tick / run.step) as usize, run.spans.last().cloned());
        if tick > run.last || !tick.is_multiple_of(run.step) || index < run.spans.len() {
            return None;
        }
        let (hashes, camera) = self.hashes(words, before.as_ref())?;
        let Body::Run(run) = self.body.as_mut()? else { return None };
        if index > 0 {
            run.spans.resize(index, before?);
        }
        run.spans.push(Span { hashes, camera: camera? });
        Some(())
    }

    /// A line's hashes and labels, and its camera's label. Labels that it lacks are as `before`.
    fn hashes(
        &self,
        mut words: SplitWhitespace<'_>,
        before: Option<&Span>,
    ) -> Option<(Hashes, Option<Label>)> {
        let quads = hex(words.next()?, 16)?;
        // In version 3, a scene that is checked by quads has no hashes of pixels.
        let is_hash_next = words.clone().next().is_some_and(|word| !word.contains('='));
        let has_pixels = match (self.version, &self.body) {
            (3, Some(Body::Run(_))) => is_hash_next,
            (version, _) => version > 1,
        };
        let pixels = if has_pixels { Some(hex(words.next()?, 16)?) } else { None };
        let mut camera = before.map(|span| span.camera);
        let mut layers: BTreeMap<u32, Label> =
            before.iter().flat_map(|span| span.hashes.layers.iter().copied()).collect();
        let layer =
            |index| number(index).filter(|&index: &u32| (index as usize) < self.layers.len());
        for word in words {
            match word.split_once('=')? {
                ("camera", label) => camera = Some(hex(label, 6)? as Label),
                (index, "-") => _ = layers.remove(&layer(index)?),
                (index, label) => _ = layers.insert(layer(index)?, hex(label, 6)? as Label),
            }
        }
        Some((Hashes { quads, pixels, layers: layers.into_iter().collect() }, camera))
    }
}

fn run(rest: &str) -> Option<RunHashes> {
    let [last, "step", step] = rest.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let last = number(last).filter(|&last| last <= limits::TICK)?;
    let step = number(step).filter(|&step| step == RunHashes::step_for(last))?;
    Some(RunHashes::new(last, last, step))
}

fn map(rest: &str) -> Option<MapHashes> {
    let settings = settings(rest)?;
    let is_side = |side: &u32| MapHashes::SIDES.contains(side) && side.is_power_of_two();
    Some(MapHashes {
        ticks: number(settings.get("ticks")?).filter(|ticks| TICKS.contains(ticks))?,
        tick_rate: number(settings.get("tick_rate")?)?,
        side: number(settings.get("part")?).filter(is_side)?,
        background: match settings.get("background") {
            Some(color) => Some(Color::parse(color)?),
            None => None,
        },
        parts: Vec::new(),
    })
}

fn view(rest: &str) -> Option<View> {
    let settings = settings(rest)?;
    let is_side = |side: &u32| (1..=limits::MAP_SIDE).contains(side);
    let is_tile_side = |side: &f64| (0.0..=limits::MAP_SIDE.into()).contains(side);
    Some(View {
        size: pair(settings.get("size")?, 'x').filter(|size| size.iter().all(is_side))?,
        background: Color::parse(settings.get("background")?)?,
        projection: match *settings.get("projection")? {
            "isometric" => Projection::Isometric,
            "orthogonal" => Projection::Orthogonal,
            _ => return None,
        },
        tile: pair(settings.get("tile")?, 'x').filter(|tile| tile.iter().all(is_tile_side))?.into(),
        draw_order: match *settings.get("draw_order")? {
            "depth" => DrawOrder::Depth,
            "groups" => DrawOrder::Groups,
            _ => return None,
        },
    })
}

fn settings(text: &str) -> Option<BTreeMap<&str, &str>> {
    text.split_whitespace().map(|setting| setting.split_once('=')).collect()
}

fn number<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

fn pair<T: FromStr>(text: &str, between: char) -> Option<[T; 2]> {
    let (x, y) = text.split_once(between)?;
    Some([number(x)?, number(y)?])
}

fn hex(digits: &str, length: usize) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() == length)
}

/// The N JSON strings that make up the text.
fn strings<const N: usize>(text: &str) -> Option<[String; N]> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<String>();
    values.collect::<Result<Vec<_>, _>>().ok()?.try_into().ok()
}

/// A JSON string at the start of the text, and the words that follow it.
fn quoted(text: &str) -> Option<(Arc<str>, SplitWhitespace<'_>)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let name = values.next()?.ok()?;
    Some((name.into(), text[values.byte_offset()..].split_whitespace()))
}
