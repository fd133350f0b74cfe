//! What checking one scene found.

use std::collections::HashSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::evidence::Evidence;
use super::pixels::PixelDifference;
use crate::base::error::{Error, Problem};
use crate::base::text::{counted, printable, slashed};

/// The kinds of change that are told apart. It prints as its name in JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CauseKind {
    /// The view's size, background, projection, tile or draw order.
    View,
    /// The camera moved or zoomed.
    Camera,
    /// A frame's texels, or its place in its sheet.
    Art,
    /// A quad is gone.
    Removed,
    /// A quad is new.
    Added,
    /// A quad has another position, height or offset.
    Moved,
    /// A quad shows another frame.
    Frame,
    /// A quad has another tint, blend, material, flip, size or rotation.
    Restyled,
    /// Quads are drawn in another order, or have other keys.
    Reordered,
    /// The same quad has another id.
    Renamed,
    /// Something in a layer differs at a tick whose quads are not stored.
    Layer,
    /// Something else, which the detail says.
    Other,
}

impl fmt::Display for CauseKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A quad's four corners, in pixels.
pub type Polygon = [[f64; 2]; 4];

/// One reason for a difference. It prints as one line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// What kind of change it is.
    pub kind: CauseKind,
    /// What changed: a quad's id, `layer NAME`, `sheet NAME`, `camera` or `view`.
    pub subject: String,
    /// How it changed. This is for people, and its wording may change.
    pub detail: String,
    /// Where its first few hundred quads were.
    pub before: Vec<Polygon>,
    /// Where they are now.
    pub after: Vec<Polygon>,
}

impl Cause {
    pub(super) fn new(
        kind: CauseKind,
        subject: impl Into<String>,
        detail: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            subject: subject.into(),
            detail: detail.into(),
            before: Vec::new(),
            after: Vec::new(),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  {}", printable(&self.subject), printable(&self.detail))
    }
}

/// A tick whose picture or quads differ. It prints as a summary.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capture {
    /// The tick, unless two bare images were compared.
    pub tick: Option<u32>,
    /// How the pictures differ, if they do.
    pub pixels: Option<PixelDifference>,
    /// Why, with the most likely cause first.
    pub causes: Vec<Cause>,
}

impl fmt::Display for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(tick) = self.tick {
            write!(f, "capture {tick}: ")?;
        }
        match &self.pixels {
            Some(pixels) => pixels.fmt(f),
            None => f.write_str("the quads differ"),
        }
    }
}

/// The result for one scene, or for one pair of files.
///
/// It prints as its name and summary, and then its explanation:
///
/// ```text
/// scenes/cave.json   first differs at tick 17; capture 30: 212 pixels in 14×24 at (301, 160)
///   actors/hero  moved (4, 2) → (4.0625, 2), now in front of props/barrel
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// The scene's path, with `/` on every system.
    pub name: String,
    /// What kept it from being checked in full: a broken scene, a damaged golden, a driver's fault.
    pub errors: Vec<Error>,
    /// What is worth knowing, and fails nothing.
    pub warnings: Vec<Problem>,
    /// The first tick at which the timeline differs; in a long run, a short range that holds it.
    pub first_difference: Option<RangeInclusive<u32>>,
    /// The layers that differ there.
    pub layers: Vec<String>,
    /// The captures that differ, in order.
    pub captures: Vec<Capture>,
    /// The causes from all the captures and the timeline, each once, with the most likely first.
    pub causes: Vec<Cause>,
    /// Goldens that should exist and do not.
    pub missing: Vec<PathBuf>,
    /// Goldens that nothing claims.
    pub orphans: Vec<PathBuf>,
    /// Goldens that accepting wrote, or would write.
    pub written: Vec<PathBuf>,
    /// Orphans that accepting removed, or would remove.
    pub removed: Vec<PathBuf>,
    /// The files that were saved to show the differences.
    pub evidence: Vec<Evidence>,
}

impl Outcome {
    pub(super) fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Whether anything is different, missing or orphaned.
    pub fn differs(&self) -> bool {
        self.first_difference.is_some()
            || !(self.captures.is_empty()
                && self.causes.is_empty()
                && self.missing.is_empty()
                && self.orphans.is_empty())
    }

    /// Whether it has no error and no difference.
    pub fn passed(&self) -> bool {
        self.errors.is_empty() && !self.differs()
    }

    /// What differs, in one line; empty if nothing does.
    pub fn summary(&self) -> String {
        let mut parts = Vec::new();
        parts.extend(
            self.first_difference
                .as_ref()
                .map(|ticks| format!("first differs {}", at_ticks(ticks))),
        );
        parts.extend(self.captures.first().map(Capture::to_string));
        if self.captures.len() > 1 {
            parts.push(counted(self.captures.len() as u64 - 1, "more capture"));
        }
        for (files, noun) in [(&self.missing, "missing golden"), (&self.orphans, "orphan")] {
            parts.extend((!files.is_empty()).then(|| counted(files.len() as u64, noun)));
        }
        parts.join("; ")
    }

    /// The lines under the summary: the first causes, and the first missing and orphaned files.
    pub fn explanation(&self) -> Vec<String> {
        fn first_few(
            lines: impl ExactSizeIterator<Item = String>,
            noun: &str,
        ) -> impl Iterator<Item = String> {
            const MOST: usize = 8;
            let more = lines.len().checked_sub(MOST).filter(|&more| more > 0);
            lines.take(MOST).chain(more.map(|more| format!("and {}", counted(more as u64, noun))))
        }
        let file = |label: &'static str| {
            move |path: &PathBuf| format!("{label}  {}", printable(&slashed(path)))
        };
        (first_few(self.causes.iter().map(Cause::to_string), "more cause"))
            .chain(first_few(self.missing.iter().map(file("missing")), "more missing golden"))
            .chain(first_few(self.orphans.iter().map(file("orphan")), "more orphan"))
            .collect()
    }

    /// Lists the causes of the first capture, then what later ones and `others` add to them.
    pub(super) fn gather_causes(&mut self, others: Vec<Cause>) {
        let mut seen = HashSet::new();
        for (index, capture) in self.captures.iter().enumerate() {
            let fresh: Vec<&Cause> = capture
                .causes
                .iter()
                .filter(|cause| !seen.contains(&(cause.kind, &cause.subject)))
                .collect();
            seen.extend(fresh.iter().map(|cause| (cause.kind, &cause.subject)));
            self.causes.extend(fresh.into_iter().map(|cause| {
                match capture.tick.filter(|_| index > 0) {
                    Some(tick) => Cause::new(
                        cause.kind,
                        &cause.subject,
                        format!("{} (capture {tick})", cause.detail),
                    ),
                    None => cause.clone(),
                }
            }));
        }
        self.causes.extend(
            others.into_iter().filter(|cause| !seen.contains(&(cause.kind, &cause.subject))),
        );
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{}   {}", printable(&self.name), self.summary()).trim_end())?;
        self.explanation().iter().try_for_each(|line| write!(f, "\n  {line}"))?;
        self.errors.iter().try_for_each(|error| write!(f, "\n{error}"))
    }
}

/// `at tick 17`, or `in ticks 1200..1209`.
pub(super) fn at_ticks(ticks: &RangeInclusive<u32>) -> String {
    match (ticks.start(), ticks.end()) {
        (first, last) if first == last => format!("at tick {first}"),
        (first, last) => format!("in ticks {first}..{last}"),
    }
}
