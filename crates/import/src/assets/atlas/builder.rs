//! Making a sheet of an atlas's pages and frames, whatever format they were listed in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use laige_core::error::Problem;
use laige_core::flip::Flip;
use laige_core::text::counted;
use laige_core::texture::{Packing, TexelRect};
use laige_engine::Uv;
use laige_frame::style::Region;

use super::page::{Page, PageEntry, StatedSize};
use crate::assets::cut_sheet::{CutSheet, Unapplied};
use crate::assets::image_ref::ImageRef;
use crate::assets::images::Images;
use crate::assets::tags::{NamedAnimation, stale_warning};

/// Milliseconds for a frame that has no duration: Aseprite's own default.
pub(super) const DURATION: u32 = 100;

/// The maximum frames and pages in a libGDX or Starling atlas, where each takes only a few bytes.
pub(super) const MAX_FRAMES: usize = 1 << 20;
pub(super) const MAX_PAGES: usize = 1 << 12;
pub(super) const TOO_MANY_FRAMES: &str = "the atlas is past the limit of 1,048,576 frames";

/// The flips that stand a frame upright, by how it was turned when it was packed.
pub(super) const CLOCKWISE: Flip = Flip { transpose: true, x: false, y: true };
pub(super) const COUNTER_CLOCKWISE: Flip = Flip { transpose: true, x: true, y: false };
pub(super) const UPSIDE_DOWN: Flip = Flip { transpose: false, x: true, y: true };

/// One frame, as its format describes it.
#[derive(Clone, Copy)]
pub(super) struct PackedFrame {
    /// What is left of it after trimming, as it lies in the page.
    pub(super) rect: TexelRect,
    /// The flip that turns that rectangle upright.
    pub(super) flip: Flip,
    /// Where the upright part's top left belongs in the untrimmed frame.
    pub(super) offset: [i64; 2],
    /// The untrimmed frame's size.
    pub(super) size: [u32; 2],
}

impl PackedFrame {
    /// Whether the trimmed part sticks out of the frame that it was cut from.
    pub(super) fn overflows(&self) -> bool {
        let has_texels = !self.rect.size().contains(&0);
        has_texels && self.grown().1 != self.size
    }

    /// The offset and the size, once the frame is large enough for all of its texels. A frame with
    /// no size is one clear texel.
    fn grown(&self) -> ([u32; 2], [u32; 2]) {
        let kept = self.flip.size(self.rect.size());
        if kept.contains(&0) {
            return ([0; 2], self.size.map(|side| side.max(1)));
        }
        let (mut offset, mut size) = ([0; 2], [0; 2]);
        for axis in 0..2 {
            let start = self.offset[axis].min(0);
            let end = (self.offset[axis] + i64::from(kept[axis])).max(self.size[axis].into());
            // Any side that does not fit here is far past the limit of an image.
            offset[axis] = u32::try_from(self.offset[axis] - start).unwrap_or(u32::MAX);
            size[axis] = u32::try_from(end - start).unwrap_or(u32::MAX);
        }
        (offset, size)
    }
}

pub(super) struct AtlasBuilder<'i> {
    pub(super) images: &'i mut Images,
    /// The readers add the names and the animations themselves.
    pub(super) sheet: CutSheet,
    /// The scene's own image for the sheet, until the first page takes it.
    own_image: Option<(PathBuf, Problem)>,
    /// The image of the page that is being filled, unless it is missing.
    page: Option<ImageRef>,
    /// The page's unpacked frames. They are shared, since animations list one picture many times.
    unpacked: HashMap<(Packing, [u32; 2]), ImageRef>,
    /// The first frame that had to grow, and the number of others.
    grown: Option<(Problem, u64)>,
}

impl<'i> AtlasBuilder<'i> {
    pub(super) fn new(images: &'i mut Images, own_image: Option<(PathBuf, Problem)>) -> Self {
        let (sheet, unpacked) = (CutSheet::default(), HashMap::new());
        Self { images, sheet, own_image, page: None, unpacked, grown: None }
    }

    /// The number that the next frame gets.
    pub(super) fn next_frame(&self) -> u64 {
        self.sheet.regions.len() as u64
    }

    /// Starts the page that the next frames are on.
    pub(super) fn add_page(&mut self, entry: &PageEntry) -> Result<(), Problem> {
        let page = match self.own_image.take() {
            Some((path, place)) => {
                let image = entry.add(&path, &place, self.images)?;
                Page::Found(entry.checked(image, self.images)?)
            }
            None => entry.find(self.images)?,
        };
        self.unpacked.clear();
        self.page = match page {
            Page::Found(image) => Some(image),
            Page::Missing(problem) => {
                self.warn_of_missing(&problem);
                let first = self.next_frame();
                self.sheet.missing.pages.push((first..first, problem));
                None
            }
        };
        self.sheet.image = self.sheet.image.or(self.page);
        // Some engines scale the frames by the stated size, which is not done here.
        if let (Some(StatedSize { size: size @ [width, height], .. }), Some(page)) =
            (&entry.size, self.page)
            && *size != page.size
        {
            let value = format!("{width}×{height}, of a {}×{} image", page.size[0], page.size[1]);
            self.sheet.unapplied.push(Unapplied::of_sheet("page size", value));
        }
        Ok(())
    }

    /// Notes that the list of a multipack's next frames is not there.
    pub(super) fn add_missing_list(&mut self, problem: Problem) {
        self.warn_of_missing(&problem);
        let first = self.next_frame();
        self.sheet.missing.list.get_or_insert((first, problem));
    }

    fn warn_of_missing(&mut self, problem: &Problem) {
        let message = format!("{}; its frames cannot be drawn", problem.message());
        self.images.warnings.push(problem.clone().saying(message));
    }

    /// Adds a frame to the last page, and gives its number. `place` says where it is listed.
    pub(super) fn add_frame(
        &mut self,
        name: &str,
        frame: PackedFrame,
        place: &dyn Fn() -> Problem,
    ) -> Result<u64, Problem> {
        let problem = |why: &str| place().saying(format!("frame {name:?}: {why}"));
        if frame.overflows() {
            match &mut self.grown {
                Some((_, others)) => *others += 1,
                None => self.grown = Some((problem("its texels lie outside its own size"), 0)),
            }
        }
        let region = match self.page {
            Some(page) => Some(self.region(page, frame).map_err(|why| problem(&why))?),
            None => {
                if let Some((frames, _)) = self.sheet.missing.pages.last_mut() {
                    frames.end += 1;
                }
                None
            }
        };
        self.sheet.regions.push(region);
        Ok(self.next_frame() - 1)
    }

    /// The texels of a frame, upright and untrimmed. A trimmed or rotated frame gets a texture of
    /// its own, though its UV still says where it lies in the page.
    fn region(&mut self, page: ImageRef, frame: PackedFrame) -> Result<Region, String> {
        let (PackedFrame { rect, flip, .. }, (offset, size)) = (frame, frame.grown());
        if !rect.fits(page.size) {
            let [width, height] = page.size;
            return Err(format!("it lies outside its {width}×{height} image"));
        }
        if flip == Flip::default()
            && rect.size() == size
            && let Some(region) = page.part(rect)
        {
            return Ok(region);
        }
        let packing = Packing { rect, flip, offset };
        let image = match self.unpacked.get(&(packing, size)) {
            Some(&image) => image,
            None => self.images.add_unpacked(page, packing, size)?,
        };
        self.unpacked.insert((packing, size), image);
        Ok(Region { uv: Uv::of(rect, page.size), ..image.whole() })
    }

    /// Adds an animation of these frames, for a format that has no durations.
    pub(super) fn add_sequence(&mut self, name: &str, frames: impl Iterator<Item = u64>) {
        let steps = frames.map(|frame| (frame, DURATION)).collect();
        self.sheet.animations.push(NamedAnimation::looping(name.into(), steps));
    }

    pub(super) fn finish(self, path: &Path) -> Result<CutSheet, Problem> {
        let Self { images, mut sheet, grown, .. } = self;
        if sheet.regions.is_empty() {
            return Err(Problem::new("the atlas has no frame").in_file(path));
        }
        if let Some((first, others)) = grown {
            let others = match others {
                0 => String::new(),
                _ => format!(", like {}", counted(others, "other frame")),
            };
            let message = format!("{}, so it grows to hold them{others}", first.message());
            images.warnings.push(first.saying(message));
        }
        images.warnings.extend(stale_warning(&sheet.animations));
        for NamedAnimation { playback, .. } in &mut sheet.animations {
            let mut frames = playback.iter().flat_map(|playback| playback.frames());
            let missing = frames.find_map(|frame| sheet.missing.page_of(frame));
            drop(frames);
            if let Some(problem) = missing {
                *playback = Err(problem.clone());
            }
        }
        sheet.file = Some(images.files.tidy(path).into());
        Ok(sheet)
    }
}
