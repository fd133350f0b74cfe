//! A timeline as text. A span lists only what differs from the one before, and a span in which
//! nothing does has no line.

use std::collections::BTreeMap;
use std::fmt;

use super::{Label, Span, Timeline};
use crate::base::error::{Problem, Result};
use crate::base::limits;
use crate::io::files::TRUNCATED;
use crate::io::text_file::TextFile;
use crate::snapshot::dump::Quoted;

const SIGNATURE: &str = "laige-scene timeline ";
const FRAMES_A_LINE: usize = 8;

impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SIGNATURE}1\nticks {} step {}\nview", self.last, self.step)?;
        self.view.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))?;
        for (index, name) in self.layers.iter().enumerate() {
            write!(f, "\nlayer {} {index}", Quoted(name))?;
        }
        for (sheet, frames) in &self.art {
            for (place, (frame, label)) in frames.iter().enumerate() {
                if place % FRAMES_A_LINE == 0 {
                    write!(f, "\nart {}", Quoted(sheet))?;
                }
                write!(f, " {frame}={label:06x}")?;
            }
        }
        let mut before: Option<&Span> = None;
        for (index, span) in self.spans.iter().enumerate() {
            if before != Some(span) {
                write!(f, "\n{} {:016x}", self.ticks_of(index).start(), span.hash)?;
                write_labels(f, before, span)?;
            }
            before = Some(span);
        }
        f.write_str("\nend\n")
    }
}

fn write_labels(f: &mut fmt::Formatter<'_>, before: Option<&Span>, span: &Span) -> fmt::Result {
    if before.is_none_or(|before| before.camera != span.camera) {
        write!(f, " camera={:06x}", span.camera)?;
    }
    let mut changes: BTreeMap<u32, Option<Label>> =
        span.layers.iter().map(|&(layer, label)| (layer, Some(label))).collect();
    for &(layer, label) in before.into_iter().flat_map(|before| before.layers.iter()) {
        if *changes.entry(layer).or_insert(None) == Some(label) {
            changes.remove(&layer);
        }
    }
    changes.into_iter().try_for_each(|(layer, label)| match label {
        Some(label) => write!(f, " {layer}={label:06x}"),
        None => write!(f, " {layer}=-"),
    })
}

impl Timeline {
    pub(crate) fn parse(source: &TextFile) -> Result<Self, Problem> {
        let text = source.text.as_str();
        let refuse = |line: &str, message: &str| {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            source.problem(start..start + line.len(), message)
        };
        let mut lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let first = lines.next().unwrap_or(text);
        match first.strip_prefix(SIGNATURE).and_then(|version| version.parse::<u64>().ok()) {
            Some(1) => {}
            Some(2..) => {
                return Err(refuse(
                    first,
                    "this timeline was made for a newer release of laige-scene",
                )
                .of_newer_release());
            }
            _ if SIGNATURE.starts_with(first.trim()) => return Err(refuse(first, TRUNCATED)),
            _ => return Err(refuse(first, "this is not a timeline")),
        }
        match lines.next_back() {
            Some("end") => {}
            Some(last) if lines.clone().any(|line| line == "end") => {
                return Err(refuse(last, "there is more after the timeline's end"));
            }
            last => return Err(refuse(last.unwrap_or(first), TRUNCATED)),
        }

        let mut timeline = Self {
            last: 0,
            step: 0,
            view: Vec::new(),
            layers: Vec::new(),
            art: BTreeMap::new(),
            spans: Vec::new(),
        };
        for line in lines {
            timeline
                .read_line(line)
                .ok_or_else(|| refuse(line, "this line of the timeline is damaged"))?;
        }
        let last = timeline
            .spans
            .last()
            .cloned()
            .ok_or_else(|| refuse(first, "the timeline has no tick"))?;
        timeline.spans.resize((timeline.last / timeline.step + 1) as usize, last);
        Ok(timeline)
    }

    fn read_line(&mut self, line: &str) -> Option<()> {
        let (word, rest) = line.split_once(char::is_whitespace)?;
        match word {
            "ticks" if self.step == 0 => {
                let [last, "step", step] = rest.split_whitespace().collect::<Vec<_>>()[..] else {
                    return None;
                };
                self.last = last.parse().ok().filter(|&last| last <= limits::TICK)?;
                self.step = step.parse().ok().filter(|&step| step == Self::step_for(self.last))?;
            }
            "view" => {
                self.view = pairs(rest)
                    .map(|pair| pair.map(|(name, value)| (name.into(), value.into())))
                    .collect::<Option<_>>()?
            }
            "layer" => {
                let (name, index) = quoted(rest)?;
                self.layers.push((index.trim().parse() == Ok(self.layers.len())).then_some(name)?);
            }
            "art" => {
                let (sheet, frames) = quoted(rest)?;
                let known = self.art.entry(sheet).or_default();
                for pair in pairs(frames) {
                    known.insert(pair?.0.parse().ok()?, hex(pair?.1, 6)? as Label);
                }
            }
            tick => self.read_span(tick.parse().ok()?, rest.trim_start())?,
        }
        Some(())
    }

    fn read_span(&mut self, tick: u32, rest: &str) -> Option<()> {
        let index = tick.checked_div(self.step)? as usize;
        if tick > self.last || !tick.is_multiple_of(self.step) || index < self.spans.len() {
            return None;
        }
        let before = self.spans.last().cloned();
        if index > 0 {
            self.spans.resize(index, before.clone()?);
        }
        let (hash, labels) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let mut camera = before.as_ref().map(|span| span.camera);
        let mut layers: BTreeMap<u32, Label> =
            before.iter().flat_map(|span| span.layers.iter().copied()).collect();
        for pair in pairs(labels) {
            let layer = |name: &str| {
                name.parse().ok().filter(|&layer: &u32| (layer as usize) < self.layers.len())
            };
            match pair? {
                ("camera", label) => camera = Some(hex(label, 6)? as Label),
                (name, "-") => _ = layers.remove(&layer(name)?),
                (name, label) => _ = layers.insert(layer(name)?, hex(label, 6)? as Label),
            }
        }
        self.spans.push(Span {
            hash: hex(hash, 16)?,
            camera: camera?,
            layers: layers.into_iter().collect(),
        });
        Some(())
    }
}

fn pairs(text: &str) -> impl Iterator<Item = Option<(&str, &str)>> {
    text.split_whitespace().map(|pair| pair.split_once('='))
}

fn hex(digits: &str, length: usize) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() == length)
}

/// A JSON string at the start of the text, and what follows it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let name = values.next()?.ok()?;
    Some((name, &text[values.byte_offset()..]))
}
