//! Sheets: numbered frames, and the texels behind them.

use std::path::Path;
use std::sync::Arc;

use crate::base::color::Color;
use crate::engine::SheetLayout;
use crate::frame::style::Region;

#[derive(Debug)]
pub(crate) enum SheetFrames {
    Grid {
        texture: Option<u32>,
        size: [u32; 2],
        layout: SheetLayout,
    },
    /// `None` stands for a frame that cannot be used.
    List(Vec<Option<Region>>),
}

/// Where a sheet's frames come from.
#[derive(Debug)]
pub(crate) enum SheetOrigin {
    /// An image that is cut up, or an editor's tileset.
    Cut,
    /// One file each, by their paths as written.
    Images(Vec<String>),
    Color(Color),
}

#[derive(Debug)]
pub(crate) struct Sheet {
    pub(crate) name: String,
    /// An index into the scene's atlases.
    pub(crate) atlas: u32,
    pub(crate) frames: SheetFrames,
    pub(crate) origin: SheetOrigin,
    pub(crate) has_image: bool,
    /// The file that defines it, if it has one of its own, as a Tiled tileset may.
    pub(crate) file: Option<Arc<Path>>,
}

impl Sheet {
    pub(crate) fn frame_count(&self) -> u64 {
        match &self.frames {
            SheetFrames::Grid { layout, .. } => layout.frame_count(),
            SheetFrames::List(regions) => regions.len() as u64,
        }
    }

    /// A frame, if the sheet has it and it lies within the sheet.
    pub(crate) fn get(&self, frame: u64) -> Option<Region> {
        match self.frames {
            SheetFrames::Grid { texture, size, layout } => {
                let rect = layout.frame_rect(frame, size).ok()?;
                Some(Region { texture, rect, uv: rect.uv(size) })
            }
            SheetFrames::List(ref regions) => *regions.get(usize::try_from(frame).ok()?)?,
        }
    }

    /// A frame that the scene uses.
    pub(crate) fn region(&self, frame: u64) -> Region {
        self.get(frame).expect("loaders check every frame that a scene uses")
    }
}
