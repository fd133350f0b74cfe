//! What one pass over a recording learns of it, so that a run which passes is never played again.
//!
//! A summary is made as a file is loaded, or by a [`Summariser`] while a game still runs.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use laige_core::limits;
use laige_frame::facts::{Fact, TimedFact};
use laige_frame::surface::{Content, Draw, Surface};

use crate::line::{Line, Texels};
use crate::state::State;
use crate::usage::Usage;

/// The most memory that the kept screens may hold. Any other is found by playing the recording.
const MAX_KEPT_BYTES: u64 = 256 << 20;

/// A recording's hashes and facts, and the screens of its captures.
#[derive(Default)]
pub struct Summary {
    /// Of each tick's screen.
    pub(crate) hashes: Vec<u64>,
    /// Of the first tick's.
    pub(crate) size: [u32; 2],
    /// The first version of the format that has every line.
    pub(crate) version: u32,
    pub(crate) usage: Usage,
    pub(crate) facts: Vec<Fact>,
    pub(crate) timed_facts: Option<Vec<TimedFact>>,
    last_screen: Option<Arc<Surface>>,
    /// Screens that can be drawn as they are, by their ticks.
    screens: BTreeMap<u32, Arc<Surface>>,
    /// The addresses of the surfaces that those hold, and their size.
    held: HashSet<usize>,
    held_bytes: u64,
    is_refuted: AtomicBool,
}

impl Summary {
    /// Whether playing the text has failed, or has given another hash. Only loading it then tells why.
    pub fn is_refuted(&self) -> bool {
        self.is_refuted.load(Relaxed)
    }

    pub(crate) fn refute(&self) {
        self.is_refuted.store(true, Relaxed);
    }

    pub(crate) fn screen(&self, tick: u32) -> Option<&Arc<Surface>> {
        self.screens.get(&tick)
    }

    pub(crate) fn add_tick(&mut self, screen: Arc<Surface>) {
        if self.hashes.is_empty() {
            self.size = screen.size;
        }
        self.hashes.push(screen.hash);
        self.last_screen = Some(screen);
    }

    /// Keeps the last tick's screen, if all its texels are at hand and there is room for them.
    pub(crate) fn keep_screen(&mut self) {
        let Some(screen) = self.last_screen.take() else { return };
        let (mut added, mut bytes) = (Vec::new(), self.held_bytes);
        for surface in screen.graph() {
            let address = std::ptr::from_ref(surface).addr();
            bytes += match &surface.content {
                Content::Absent => return,
                _ if self.held.contains(&address) => continue,
                Content::Texels(_) => surface.bytes(),
                Content::Drawn(pass) => pass.draws.iter().map(bytes_of).sum(),
                Content::Path(path) => {
                    path.polygons.iter().map(|it| size_of_val(&it[..]) as u64).sum()
                }
                Content::Color(_) => 0,
            };
            added.push(address);
        }
        if bytes <= MAX_KEPT_BYTES {
            self.held.extend(added);
            self.held_bytes = bytes;
            self.screens.insert(self.hashes.len() as u32 - 1, screen);
        }
    }

    /// Ends it, with the state that the last line has left.
    pub(crate) fn finish(&mut self, state: &State) {
        (self.facts, self.timed_facts) = (state.guard.facts(), state.guard.timed_facts());
        self.last_screen = None;
    }
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Summary({} ticks)", self.hashes.len())
    }
}

/// About how much memory a draw holds, apart from its textures.
fn bytes_of(draw: &Draw) -> u64 {
    let attributes = draw.as_mesh().into_iter().flat_map(|draw| draw.mesh.call.attributes.iter());
    (size_of::<Draw>() + attributes.map(|it| size_of_val(it.array.words())).sum::<usize>()) as u64
}

/// What came of a tick's lines, in a state that has applied them.
pub struct Applied {
    pub screen: Arc<Surface>,
    /// For each draw in turn, whether it can touch no pixel.
    pub idle_draws: Vec<bool>,
}

/// Makes the summary of lines that are being written, so that their text need not be parsed.
///
/// It gives up on a line that the reader would refuse or warn of, since only the reader knows its place.
pub struct Summariser {
    state: State,
    summary: Summary,
    /// Whether the screens come from another state, so that this one follows only the facts.
    takes_screens: bool,
}

impl Summariser {
    /// `size` is the header's.
    pub fn new(size: [u32; 2]) -> Option<Self> {
        let summary = Summary { version: 1, ..Summary::default() };
        is_allowed(size).then(|| Self {
            state: State::keeping_uploads(size),
            summary,
            takes_screens: false,
        })
    }

    /// Follows the lines of one tick, up to its `present`. Their maker may have `applied` them already.
    /// If it has at the first tick, it must have at each.
    pub fn add_tick(mut self, lines: &[Line], applied: Option<&Applied>) -> Option<Self> {
        self.takes_screens |= self.summary.hashes.is_empty() && applied.is_some();
        let applied = if self.takes_screens { Some(applied?) } else { None };
        let mut idle_draws = applied.into_iter().flat_map(|applied| &applied.idle_draws);
        for line in lines {
            match line {
                Line::Unsupported(_) | Line::Texture { texels: Texels::Image(_), .. } => {
                    return None;
                }
                Line::Screen(size) | Line::Texture { texels: Texels::Blank(size), .. }
                    if !is_allowed(*size) =>
                {
                    return None;
                }
                Line::Texture { texels: Texels::Given(surface), .. }
                    if !is_allowed(surface.size) =>
                {
                    return None;
                }
                _ => {}
            }
            self.summary.version = self.summary.version.max(line.version());
            let is_idle = match (line, applied) {
                (Line::Fact { .. }, _) | (_, None) => self.state.apply(line).ok()?,
                _ => line.is_draw() && *idle_draws.next()?,
            };
            if !is_idle {
                self.summary.usage.note(line);
            }
        }
        let own = self.state.present();
        self.summary.add_tick(applied.map_or(own, |applied| applied.screen.clone()));
        Some(self)
    }

    /// Keeps the screen of the last tick, which is a capture.
    pub fn keep_screen(&mut self) {
        self.summary.keep_screen();
    }

    pub fn finish(mut self) -> Summary {
        self.summary.finish(&self.state);
        self.summary
    }
}

fn is_allowed(size: [u32; 2]) -> bool {
    size.iter().all(|side| (1..=limits::SIDE).contains(side))
}

#[cfg(test)]
mod tests {
    use laige_core::color::Color;
    use laige_core::io::store::Disk;
    use laige_core::texture::TexelRect;
    use laige_frame::source::Source;
    use laige_render::Renderer;

    use super::*;
    use crate::line::Key;
    use crate::quad_reader;
    use crate::source::{RecordingSource, Settings};
    use crate::stream::Location;

    const HEADER: &str = "{\"recording\": 1, \"size\": [8, 8]}\n";
    const LAST: u32 = 99;

    /// Each tick changes one texel of a texture and draws it, so the texture's chain grows long.
    fn ticks() -> Vec<Vec<Line>> {
        let (key, quad) = (Key::Number(1), br#"{"draw": 1, "dst": [0, 0, 8, 8]}"#);
        let tick = |tick: u32| {
            let texels = Texels::Given(Surface::of_rgba([1, 1], &[tick as u8, 0, 0, 255]).unwrap());
            let rect = TexelRect { x: tick % 8, y: tick / 8 % 8, width: 1, height: 1 };
            let draw = Line::Quad(quad_reader::read(quad).unwrap().0);
            vec![Line::Update { key: key.clone(), rect, texels }, Line::Clear(Color::BLACK), draw]
        };
        let mut ticks = Vec::from_iter((0..=LAST).map(tick));
        ticks[0].insert(0, Line::Texture { key, name: None, texels: Texels::Blank([8, 8]) });
        ticks
    }

    fn load(text: &str, summary: Option<Arc<Summary>>) -> RecordingSource {
        let memory = Some(text.as_bytes().into());
        let location = Location { path: "game.jsonl".into(), store: Arc::new(Disk), memory };
        RecordingSource::load(location, Settings { summary, ..Settings::default() }).unwrap()
    }

    #[test]
    fn a_summary_gives_the_hashes_and_the_captures_without_the_text() {
        let (mut text, mut summariser) = (String::from(HEADER), Summariser::new([8, 8]).unwrap());
        for lines in ticks() {
            text.extend(lines.iter().chain([&Line::Present]).map(|line| format!("{line}\n")));
            summariser = summariser.add_tick(&lines, None).unwrap();
        }
        summariser.keep_screen();
        let summary = Arc::new(summariser.finish());
        let (parsed, summarised) = (load(&text, None), load(HEADER, Some(summary.clone())));
        assert_eq!(summarised.tick_hashes(), parsed.tick_hashes());

        let [expected, actual] = [parsed.cursor(), summarised.capture_cursor()]
            .map(|mut cursor| Renderer::cpu().picture_of(cursor.seek(LAST).unwrap()).unwrap());
        assert!(expected == actual && !summary.is_refuted());
        // Any other tick is played from the text, and this text has none.
        assert!(summarised.capture_cursor().seek(1).is_err() && summary.is_refuted());
    }

    #[test]
    fn screens_are_taken_at_every_tick_or_at_none() {
        let (lines, given) = ([Line::Clear(Color::WHITE)], Surface::of_color([8, 8], Color::BLACK));
        let given = Applied { screen: given, idle_draws: Vec::new() };
        let hashes = |screens: [Option<&Applied>; 2]| {
            let add = |it: Summariser, applied| it.add_tick(&lines, applied);
            Some(screens.into_iter().try_fold(Summariser::new([8, 8])?, add)?.finish().hashes)
        };
        let own = Surface::of_color([8, 8], Color::WHITE).hash;
        assert_eq!(hashes([Some(&given); 2]), Some(vec![given.screen.hash; 2]));
        assert_eq!(hashes([None, Some(&given)]), Some(vec![own; 2]));
        assert_eq!(hashes([Some(&given), None]), None);
    }

    #[test]
    fn a_line_that_the_reader_refuses_ends_the_summary() {
        for line in [Line::Free(Key::Number(7)), Line::Screen([0, 8])] {
            assert!(Summariser::new([8, 8]).unwrap().add_tick(&[line], None).is_none());
        }
    }
}
