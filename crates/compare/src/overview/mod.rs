//! Showing a large picture as an overview of each side, and some places at full size.
//!
//! One repainted tileset may change dozens of maps of 30 million pixels each. Whole pictures of them
//! would take half a gigabyte, and tell a reviewer no more.

mod close_ups;
mod parts;
mod survey;

use laige_core::error::Result;
use laige_core::geometry::PixelRect;
use laige_core::picture::Image;

use crate::areas::changed_regions;
use crate::cause::Cause;
use crate::pixels::Pictures;
pub use parts::Parts;
use parts::{PART_SIDE, clear_picture};
pub use survey::MAX_SIDE;
use survey::{Survey, blank_overview, shrink};

/// The most pixels in the overview of a picture with no other side, which has no close-ups either.
const MAX_PIXELS_ALONE: u64 = 1 << 22;

/// Small pictures that stand for two large ones.
#[derive(PartialEq)]
pub struct Overview {
    /// The size that holds both whole pictures.
    pub size: [u32; 2],
    /// How many of their pixels along a side one pixel here stands for.
    pub scale: u32,
    /// The old side and the new, as far as they are at hand.
    pub pictures: [Option<Image>; 2],
    /// With both sides, it marks each pixel that stands for any that differs.
    pub marks: Option<Image>,
    /// Where those lie in the whole pictures.
    pub regions: Vec<[u32; 4]>,
    pub close_ups: Option<Sheets>,
}

/// Squares of both sides at full size, packed row by row.
#[derive(PartialEq)]
pub struct Sheets {
    /// The side of a square, and the corner of each in the whole pictures.
    pub side: u32,
    pub corners: Vec<[u32; 2]>,
    pub has_all_changes: bool,
    pub pictures: [Image; 2],
}

impl Overview {
    /// `causes` guide which places are shown up close.
    pub fn of(sides: [Option<Parts<'_>>; 2], causes: &[Cause]) -> Result<Self> {
        let sizes = Vec::from_iter(sides.iter().flatten().map(Parts::size));
        let size = [0, 1].map(|axis| sizes.iter().map(|size| size[axis]).max().unwrap_or(1));
        let (pictures, marks, regions, close_ups) = Default::default();
        let mut overview = Self { size, scale: 1, pictures, marks, regions, close_ups };
        match sides {
            [Some(old), Some(new)] => overview.add_both([old, new], causes)?,
            sides => {
                for (picture, side) in overview.pictures.iter_mut().zip(sides) {
                    let Some((scale, alone)) = side.map(alone).transpose()? else { continue };
                    (overview.scale, *picture) = (scale, Some(alone));
                }
            }
        }
        Ok(overview)
    }

    fn add_both(&mut self, mut sides: [Parts<'_>; 2], causes: &[Cause]) -> Result<()> {
        let Survey { scale, overviews, marks, changes } = Survey::of(&mut sides, self.size)?;
        self.regions = regions(&marks, scale, self.size)?;
        (self.scale, self.pictures, self.marks) = (scale, overviews.map(Some), Some(marks));
        let squares = changes.choose(causes);
        if !squares.is_empty() {
            let [old, new] = &mut sides;
            self.close_ups = Some(Sheets {
                side: close_ups::SIDE,
                corners: squares.iter().map(|square| square.corner.into()).collect(),
                has_all_changes: changes.lie_within(&squares),
                pictures: [close_ups::sheet(old, &squares)?, close_ups::sheet(new, &squares)?],
            });
        }
        Ok(())
    }
}

fn alone(mut side: Parts<'_>) -> Result<(u32, Image)> {
    let (scale, mut overview) = blank_overview(side.size(), MAX_PIXELS_ALONE)?;
    for part in PixelRect::of_size(side.size()).squares(PART_SIDE) {
        shrink(&side.read(part)?, part, scale, &mut overview)?;
    }
    Ok((scale, overview))
}

/// The regions of an overview's marks, in the pixels of the whole picture.
fn regions(marks: &Image, scale: u32, [width, height]: [u32; 2]) -> Result<Vec<[u32; 4]>> {
    let regions = changed_regions(Pictures::exact(&clear_picture(marks.size())?, marks));
    let enlarged = |region: [u32; 4]| {
        let [x, y, across, down] = region.map(|length| length * scale);
        [x, y, across.min(width - x), down.min(height - y)]
    };
    Ok(regions.into_iter().map(enlarged).collect())
}
