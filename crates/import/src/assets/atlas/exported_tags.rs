//! Finding the frames of Aseprite's tags in its JSON export.
//!
//! Aseprite writes each tag with the numbers that its frames have in the editor, whatever it then
//! exports. They are not places in the list if empty frames were left out, if only some tags were
//! exported, or if the sheet holds several sprites. Only the frames' names tell: by default they are
//! `TITLE (LAYER) #TAG FRAME.aseprite`, without the parts that do not apply.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use laige_core::text::counted;

use super::numbered::{NumberedName, without_separator};
use crate::assets::tags::{Tag, TagFrames};

/// The frames of each tag in a list with these names, and warnings of what had to be guessed.
/// Names of a format of the user's own are trusted only if the export says that it is Aseprite's.
pub(super) fn place(
    tags: &[Tag],
    names: &[&str],
    is_aseprites: bool,
) -> (Vec<TagFrames>, Vec<String>) {
    let as_listed = || tags.iter().map(|tag| tag.in_list(names.len())).collect();
    let Some(export) = Export::read(tags, names, is_aseprites) else {
        return (as_listed(), Vec::new());
    };
    let mut guesses = Guesses::default();
    let frames = if export.has_a_run_for_each(tags) {
        export.runs.iter().map(|run| Ok(run.entries.clone())).collect()
    } else if export.may_be_one_whole_sprite(tags) {
        as_listed()
    } else if let Some(frames) = export.by_tag_names(tags, &mut guesses) {
        frames
    } else if let Some(frames) = export.by_numbers(tags, &mut guesses) {
        frames
    } else {
        guesses.unplaced = export.has_default_names;
        as_listed()
    };
    (frames, guesses.warnings())
}

/// Entries next to each other in the list, whose names differ only in a rising number.
struct Run<'a> {
    stem: &'a str,
    entries: Range<usize>,
}

struct Export<'a> {
    has_default_names: bool,
    /// Each entry's frame in the editor, from 0, if the names count frames of the whole sprite.
    numbers: Vec<usize>,
    runs: Vec<Run<'a>>,
}

impl<'a> Export<'a> {
    /// It is `None` if the names say nothing of Aseprite's frames.
    fn read(tags: &[Tag], names: &[&'a str], is_aseprites: bool) -> Option<Self> {
        let names: Vec<_> = names.iter().map(|name| NumberedName::of(name)).collect();
        let has_default_names = names.iter().all(is_default);
        let has_own_numbers = is_aseprites && names.iter().all(|name| name.number().is_some());
        if !has_default_names && !has_own_numbers {
            return None;
        }

        // Aseprite gives no number to the frame of a sprite or a tag that has only one.
        let mut numbers: Vec<usize> =
            names.iter().map(|it| frame_number(it, has_default_names)).collect();
        let (&lowest, &highest) = (numbers.iter().min()?, numbers.iter().max()?);
        // A format may count from 1. The tags show it, by ending one short of the last number.
        let last_tagged = tags.iter().map(|tag| tag.last).max()?;
        let counts_from_one = lowest == 1 && last_tagged + 1 == highest;
        if counts_from_one || (!has_default_names && last_tagged < highest) {
            numbers.iter_mut().for_each(|number| *number -= lowest);
        }

        let mut runs = Vec::<Run<'_>>::new();
        for (index, name) in names.iter().enumerate() {
            let stem = stem(name, has_default_names);
            match runs.last_mut() {
                Some(run) if run.stem == stem && numbers[index - 1] < numbers[index] => {
                    run.entries.end += 1;
                }
                _ => runs.push(Run { stem, entries: index..index + 1 }),
            }
        }
        // With a format such as `{tag}:{frame}`, the stem changes within one sprite.
        if !has_default_names && runs.len() > 1 && numbers.is_sorted_by(|a, b| a < b) {
            runs = vec![Run { stem: "", entries: 0..names.len() }];
        }
        Some(Self { has_default_names, numbers, runs })
    }

    /// Whether names of the user's own format, such as `{tag}_{tagframe}`, start counting anew for
    /// each tag in turn.
    fn has_a_run_for_each(&self, tags: &[Tag]) -> bool {
        let fits = |(run, tag): (&Run<'_>, &Tag)| run.entries.len() == tag.length();
        !self.has_default_names
            && self.runs.len() == tags.len()
            && self.runs.iter().zip(tags).all(fits)
    }

    /// Whether names of the user's own format give no sign that the tags do not count in the list.
    fn may_be_one_whole_sprite(&self, tags: &[Tag]) -> bool {
        let has_no_gap = |run: &Run<'_>| {
            self.numbers[run.entries.clone()].is_sorted_by(|number, next| number + 1 == *next)
        };
        !self.has_default_names
            && self.numbers[0] == 0
            && self.runs.iter().all(has_no_gap)
            && tags.iter().all(|tag| tag.last < self.numbers.len())
            && tags.is_sorted_by(are_in_order)
    }

    /// The tags' frames, if the names say which tag each frame is of.
    fn by_tag_names(&self, tags: &[Tag], guesses: &mut Guesses) -> Option<Vec<TagFrames>> {
        // Sprites may share a tag's name, and each of their layers has a run for it. Only the runs
        // of each sprite's first layer are kept.
        let mut by_name = HashMap::<&str, VecDeque<(&str, Range<usize>)>>::new();
        for run in &self.runs {
            let (sprite, name) = match run.stem.split_once(" #") {
                Some(parts) => parts,
                None if self.has_default_names => continue,
                None => ("", run.stem),
            };
            let runs = by_name.entry(name).or_default();
            if !runs.back().is_some_and(|(last, _)| are_layers_of_one_sprite(last, sprite)) {
                runs.push_back((sprite, run.entries.clone()));
            }
        }
        // A run that is longer than the tag is of a sprite that happens to have the tag's name.
        let has_run =
            |tag: &Tag| by_name.get(&*tag.name).is_some_and(|runs| runs[0].1.len() <= tag.length());
        if !tags.iter().any(has_run) {
            return None;
        }

        let mut frames = Vec::new();
        for tag in tags {
            let Some((_, entries)) = by_name.get_mut(&*tag.name).and_then(VecDeque::pop_front)
            else {
                frames.push(Err(format!("{}, and none of those was exported", tag.described())));
                continue;
            };
            if entries.len() < tag.length() {
                guesses.shortened.push(tag.name.clone());
            }
            frames.push(Ok(entries));
        }
        Some(frames)
    }

    /// The tags' frames, by the numbers in the names. It is `None` if the tags cannot be shared out
    /// among the sprites.
    fn by_numbers(&self, tags: &[Tag], guesses: &mut Guesses) -> Option<Vec<TagFrames>> {
        // Each sprite has a run for each of its layers, if those were exported apart.
        let sprites: Vec<&[Run<'_>]> =
            self.runs.chunk_by(|a, b| are_layers_of_one_sprite(a.stem, b.stem)).collect();
        let last_number = |run: &Run<'_>| self.numbers[run.entries.end - 1];
        let lengths: Vec<usize> = sprites
            .iter()
            .map(|runs| runs.iter().map(last_number).max().unwrap_or(0) + 1)
            .collect();
        let owners = match sprites.len() {
            1 => vec![0; tags.len()],
            _ => owners(tags, &lengths, guesses)?,
        };
        let skips_frames = self.runs.iter().any(|run| last_number(run) >= run.entries.len());

        let mut frames = Vec::new();
        for (tag, owner) in tags.iter().zip(owners) {
            // Without a sign that empty frames were left out, a tag past the end is stale, or else
            // the export is of a range of frames, which Aseprite numbers anew.
            if tag.first > tag.last || (tag.last >= lengths[owner] && !skips_frames) {
                frames.push(tag.in_list(lengths[owner]));
                continue;
            }
            // As where the tag's numbers count in the list, it plays the first layer.
            let layer = &sprites[owner][0].entries;
            let numbers = &self.numbers[layer.clone()];
            let start = layer.start + numbers.partition_point(|&number| number < tag.first);
            let end = layer.start + numbers.partition_point(|&number| number <= tag.last);
            if start == end {
                frames.push(Err(format!("{}, and none of those was exported", tag.described())));
                continue;
            } else if end - start < tag.length() {
                guesses.shortened.push(tag.name.clone());
            }
            frames.push(Ok(start..end));
        }
        Some(frames)
    }
}

/// Whether a name could be in Aseprite's default format. A sprite that was never saved has no
/// extension after its point.
fn is_default(name: &NumberedName<'_>) -> bool {
    let is_padded = name.digits.len() > 1 && name.digits.starts_with('0');
    let is_own_number = name.stem.ends_with(' ') && !is_padded;
    let is_frameless = name.digits.is_empty() || name.stem.contains(" #");
    [".aseprite", ".ase", "."].iter().any(|it| name.extension.eq_ignore_ascii_case(it))
        && (is_own_number || is_frameless)
}

/// In the default format a frame's number follows a space. Other digits are a tag's own.
fn has_frame_number(name: &NumberedName<'_>, is_default: bool) -> bool {
    !is_default || (name.stem.ends_with(' ') && !name.digits.is_empty())
}

fn frame_number(name: &NumberedName<'_>, is_default: bool) -> usize {
    name.number().filter(|_| has_frame_number(name, is_default)).unwrap_or(0) as usize
}

fn stem<'a>(name: &NumberedName<'a>, is_default: bool) -> &'a str {
    match (has_frame_number(name, is_default), is_default) {
        (true, true) => name.stem.strip_suffix(' ').unwrap_or(name.stem),
        (true, false) => without_separator(name.stem),
        (false, _) => name.without_extension,
    }
}

/// Whether two stems are `TITLE (LAYER)` with the same title and different layers.
fn are_layers_of_one_sprite(a: &str, b: &str) -> bool {
    let title = |stem| str::split_once(stem, " (").map(|(title, _)| title);
    a != b && title(a).is_some() && title(a) == title(b)
}

/// Whether one sprite could list these two tags in turn: by their first frame, the longer first.
fn are_in_order(a: &Tag, b: &Tag) -> bool {
    (a.first, b.last) <= (b.first, a.last)
}

fn are_apart(a: &Tag, b: &Tag) -> bool {
    a.last < b.first
}

/// The sprite of each tag, given each sprite's number of frames.
///
/// Tags are listed sprite after sprite, and in order within each. That leaves an earliest and a
/// latest sprite for each tag. The earliest is taken, with a warning if the two differ. Tags that
/// overlap are rare, so a sprite is taken to have none if that can be.
fn owners(tags: &[Tag], lengths: &[usize], guesses: &mut Guesses) -> Option<Vec<usize>> {
    let forwards: Vec<&Tag> = tags.iter().collect();
    let backwards: Vec<&Tag> = tags.iter().rev().collect();
    let lengths_backwards: Vec<usize> = lengths.iter().rev().copied().collect();
    for may_share in [are_apart, are_in_order] {
        let Some(earliest) = first_fit(&forwards, lengths, &may_share) else { continue };
        let from_the_end = first_fit(&backwards, &lengths_backwards, &|a, b| may_share(b, a))?;
        for ((tag, early), late) in tags.iter().zip(&earliest).zip(from_the_end.iter().rev()) {
            if early + late + 1 != lengths.len() {
                guesses.ambiguous.push(tag.name.clone());
            }
        }
        return Some(earliest);
    }
    None
}

/// Gives each tag in turn to the first sprite that it can be of.
fn first_fit(
    tags: &[&Tag],
    lengths: &[usize],
    may_share: &dyn Fn(&Tag, &Tag) -> bool,
) -> Option<Vec<usize>> {
    let (mut sprite, mut owners) = (0, Vec::new());
    for (index, tag) in tags.iter().enumerate() {
        if index > 0 && !may_share(tags[index - 1], tag) {
            sprite += 1;
        }
        while tag.last >= *lengths.get(sprite)? {
            sprite += 1;
        }
        owners.push(sprite);
    }
    Some(owners)
}

/// The tags that may not play as they do in the editor.
#[derive(Default)]
struct Guesses {
    shortened: Vec<String>,
    ambiguous: Vec<String>,
    /// Whether the sheet holds several sprites, and the tags do not fit them.
    unplaced: bool,
}

impl Guesses {
    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.shortened.is_empty() {
            let tags = listed(&self.shortened);
            warnings.push(format!("the export leaves out frames of {tags}; the rest are played"));
        }
        if !self.ambiguous.is_empty() {
            warnings.push(format!(
                "the sheet holds several sprites, and does not say which has {}; the first that \
                 fits is played; export with --split-tags to make sure",
                listed(&self.ambiguous)
            ));
        }
        if self.unplaced {
            let message = "the sheet holds several sprites, and its tags do not fit them; their \
                           numbers are taken to count through the whole list";
            warnings.push(message.into());
        }
        warnings
    }
}

fn listed(tags: &[String]) -> String {
    const MAX_NAMED: usize = 8;
    let named: Vec<String> = tags.iter().take(MAX_NAMED).map(|tag| format!("{tag:?}")).collect();
    match tags.len() {
        1 => format!("tag {}", named[0]),
        ..=MAX_NAMED => format!("tags {}", named.join(", ")),
        all => {
            format!("tags {} and {}", named.join(", "), counted((all - MAX_NAMED) as u64, "other"))
        }
    }
}
