//! A world's patterns, which find the maps beside it and place them by the numbers in their names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use glam::{DVec2, IVec2};
use laige_core::error::{Problem, Result};
use laige_core::io::file_error::FileError;
use laige_core::io::store::FileStore;
use laige_core::limits::{PATTERN_BYTES, WORLD_PATTERNS};
use laige_core::text::thousands;
use regex_lite::{Regex, RegexBuilder};

use crate::element::Element;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// It has two groups, for x and y.
    regex: Regex,
    multiplier: DVec2,
    offset: DVec2,
    /// Where it is written.
    pub(super) place: Problem,
}

impl Pattern {
    pub(crate) fn all_of(world: Element<'_>) -> Result<Vec<Self>, Problem> {
        let written = world.list("patterns")?;
        if let Some(extra) = written.get(WORLD_PATTERNS) {
            let message = format!("the world is past the limit of {WORLD_PATTERNS} patterns");
            return Err(extra.problem(message));
        }
        written.into_iter().map(Self::read).collect()
    }

    fn read(element: Element<'_>) -> Result<Self, Problem> {
        // Matching takes time in proportion to this, whatever the expression.
        const COMPILED_BYTES: usize = 64 << 10;
        let text: String = element.need("regexp")?;
        let place = element.problem_at("regexp", "");
        if text.len() > PATTERN_BYTES {
            let limit = thousands(PATTERN_BYTES as u64);
            return Err(place.saying(format!("the expression is past the limit of {limit} bytes")));
        }
        let regex = match RegexBuilder::new(&text).size_limit(COMPILED_BYTES).build() {
            Ok(regex) => regex,
            Err(why) => return Err(place.saying(format!("cannot use this expression: {why}"))),
        };
        let groups = regex.captures_len() - 1;
        if groups != 2 {
            let message = format!("it must capture two numbers, x and y, and it captures {groups}");
            return Err(place.saying(message));
        }
        let multiplier = |field| match element.or(field, 1_i32)? {
            0 => Err(element.problem_at(field, "a multiplier cannot be 0")),
            value => Ok(f64::from(value)),
        };
        let multiplier = DVec2::new(multiplier("multiplierX")?, multiplier("multiplierY")?);
        let offset = position(element, ["offsetX", "offsetY"])?;
        Ok(Self { regex, multiplier, offset, place })
    }

    /// Where the file of this name lies in the world, in pixels, if the pattern matches any part of
    /// the name. As in Tiled, a group that holds no number counts as 0.
    pub(crate) fn position_of(&self, name: &str) -> Option<DVec2> {
        let groups = self.regex.captures(name)?;
        let number = |index| groups.get(index)?.as_str().trim().parse::<i32>().ok();
        let numbers = [1, 2].map(|index| f64::from(number(index).unwrap_or(0)));
        Some(DVec2::from(numbers) * self.multiplier + self.offset)
    }
}

/// Reads a position in whole pixels, which are 0 by default.
pub(super) fn position(element: Element<'_>, [x, y]: [&str; 2]) -> Result<DVec2, Problem> {
    Ok(IVec2::new(element.or(x, 0)?, element.or(y, 0)?).into())
}

/// The folder that a world's patterns are tried in.
pub(crate) fn folder_of(world: &Path) -> PathBuf {
    match world.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder.into(),
        _ => ".".into(),
    }
}

/// The names that patterns are tried on. Like Tiled, it passes over hidden files and sorts without
/// regard to letter case.
pub(crate) fn names_beside(world: &Path, store: &dyn FileStore) -> Result<Vec<String>, FileError> {
    let names = store.file_names_in(&folder_of(world))?.into_iter().flat_map(OsString::into_string);
    let mut names: Vec<String> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
    Ok(names)
}
