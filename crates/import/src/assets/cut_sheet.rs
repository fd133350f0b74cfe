//! A sheet that another tool has already cut into frames: an Aseprite file or an atlas.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use laige_core::error::Problem;
use laige_frame::style::Region;

use super::image_ref::ImageRef;
use super::tags::NamedAnimation;

#[derive(Default)]
pub(crate) struct CutSheet {
    /// The atlas that lists its frames.
    pub(crate) file: Option<Arc<Path>>,
    /// Its first page or picture that was found.
    pub(crate) image: Option<ImageRef>,
    /// By frame number. A frame on a page that is missing has none.
    pub(crate) regions: Vec<Option<Region>>,
    /// The frames that have names, each with its number. A repeated name keeps its first meaning.
    pub(crate) names: Vec<(String, u64)>,
    pub(crate) animations: Vec<NamedAnimation>,
    pub(crate) missing: MissingFiles,
    pub(crate) unapplied: Vec<Unapplied>,
}

/// A setting that a game's engine applies and a scene does not, such as a pivot. It is guarded as
/// a fact.
#[derive(Clone)]
pub(crate) struct Unapplied {
    /// The frame that has it, unless the whole sheet does.
    pub(crate) frame: Option<u64>,
    pub(crate) name: String,
    pub(crate) value: String,
}

impl Unapplied {
    pub(super) fn of_sheet(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { frame: None, name: name.into(), value: value.into() }
    }

    /// A setting of the frame that has this number, and this name if any.
    pub(super) fn of_frame(number: u64, frame: &str, setting: &str, value: String) -> Self {
        let name = match frame {
            "" => format!("{setting} of frame {number}"),
            _ => format!("{setting} of {frame}"),
        };
        Self { frame: Some(number), name, value }
    }
}

/// The files of an atlas that are not there. Each is a warning, until the scene needs it.
#[derive(Default)]
pub(crate) struct MissingFiles {
    /// Images, in order, each with the numbers of its frames.
    pub(super) pages: Vec<(Range<u64>, Problem)>,
    /// The first missing list of a multipack, and the number that its first frame would have had.
    /// Nothing tells how many frames it held, so no number from there on can be trusted.
    pub(super) list: Option<(u64, Problem)>,
}

impl MissingFiles {
    /// The missing image that a frame is on.
    pub(crate) fn page_of(&self, frame: u64) -> Option<&Problem> {
        let index = self.pages.partition_point(|(frames, _)| frames.end <= frame);
        let (frames, problem) = self.pages.get(index)?;
        frames.contains(&frame).then_some(problem)
    }

    /// The missing list without which nobody can tell which frame has this number.
    pub(crate) fn list_before(&self, frame: u64) -> Option<&Problem> {
        let (first, problem) = self.list.as_ref()?;
        (frame >= *first).then_some(problem)
    }

    /// The missing list that may have held a name that no other does.
    pub(crate) fn list(&self) -> Option<&Problem> {
        self.list.as_ref().map(|(_, problem)| problem)
    }
}
