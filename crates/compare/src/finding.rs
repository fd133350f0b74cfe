//! Causes as values. Everything that decides, sorts or merges causes works on these, and `words`
//! turns them into text last.
//!
//! In every pair of values here, the old one comes first.

use crate::pixels::PixelDifference;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use glam::I64Vec2;
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::{Corners, PixelRect};
use laige_core::texture::TexelRect;
use laige_engine::Blend;
use laige_frame::fields::FieldName;
use laige_frame::hints::MapParallax;
use laige_frame::id::QuadId;
use laige_frame::view::{Space, View};

use super::kind::CauseKind;
use crate::snapshot::map::clocks::Timing;
use crate::snapshot::state::{CameraState, SnapshotQuad};

/// One cause of a difference.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) subject: Subject,
    pub change: Change,
    /// About how many pixels it changed, if that is known. Only 0 is exact.
    pub pixels: Option<u64>,
    /// Where its first few hundred quads were, and where they are.
    pub(crate) outlines: [Vec<Corners>; 2],
    /// The sprites that moved only because it did, as its children or theirs.
    pub(crate) carried: Vec<QuadId>,
    /// The fields of the scene that are behind it.
    pub fields: Vec<FieldChange>,
}

/// A field of a scene. A value is `None` where the field has its default.
#[derive(Clone, Debug)]
pub struct FieldChange {
    /// The sprite that has the field, if the finding is about its whole layer.
    pub(crate) sprite: Option<QuadId>,
    pub name: FieldName,
    /// They are equal for a file that is named as it was, and has other art.
    pub values: [Option<String>; 2],
}

/// What changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    View,
    Camera,
    Quad(QuadId),
    Layer(Arc<str>),
    Sheet(Arc<str>),
    /// The layers among each other.
    Layers,
    /// A dump's groups and draw calls.
    Groups,
    /// The fields that a dump's quads have.
    Fields,
    Golden,
    Timeline,
    Tick(u32),
    /// A whole file or scene.
    Named(String),
}

/// How it changed.
#[derive(Clone, Debug)]
pub enum Change {
    View([View; 2]),
    Camera([Option<CameraState>; 2]),
    /// The colour that a game would show behind a map.
    Background([Option<Color>; 2]),
    TickRate([f64; 2]),
    Parallax([Option<MapParallax>; 2]),
    Art(ArtChange),
    /// Something that is guarded and not drawn.
    Fact(FactChange),
    /// These frames of a sheet have other UVs.
    Layout(BTreeSet<i64>),
    /// Several layers show the same frames of another sheet, as when a sheet is renamed.
    SheetReplaced {
        by: Arc<str>,
        layers: Vec<Arc<str>>,
    },
    /// The atlases that are gone, and those that are new.
    Regrouped([Vec<String>; 2]),

    /// One quad, or one object of several pieces.
    Quad(Box<QuadChange>),
    /// Quads that changed alike. `deltas` are those of the first.
    Quads {
        deltas: Vec<Delta>,
        are_alike: bool,
        count: usize,
        members: Members,
    },
    /// Several cells of a tile layer.
    Tiles(TileChange),
    /// Many of a recording's draws moved together, `count` of them by this many subpixels.
    Scroll {
        by: I64Vec2,
        count: usize,
        others: usize,
        textures: Vec<Arc<str>>,
    },
    /// The first notes of a recording that differ.
    Notes {
        tick: u32,
        notes: [Vec<Arc<str>>; 2],
    },

    /// What only a timeline's labels tell.
    Differs(Place),
    CameraDiffers {
        place: Place,
        layers: Vec<Arc<str>>,
    },
    LayersReordered(Place),
    /// The layer of the sprite that the camera follows differs.
    FollowedDiffers {
        place: Place,
        followed: QuadId,
    },
    /// A whole layer or scene is hidden, shown, added or removed.
    Whole(Delta),
    /// The last tick.
    Ends([u32; 2]),

    /// Only its `fields` are known to have changed.
    Fields(CauseKind),

    Guess(Guess),
    Remark(Remark),
}

/// A fact that changed, came or went.
#[derive(Clone, Debug)]
pub struct FactChange {
    pub name: String,
    pub values: [Option<String>; 2],
    /// How many more facts of the same subject came with it, or went with it.
    pub others: usize,
}

/// Where a timeline differs.
#[derive(Clone, Debug)]
pub enum Place {
    Ticks(RangeInclusive<u32>),
    Area(PixelRect),
}

/// One way in which a quad changed. Quads that changed alike have equal deltas.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Delta {
    Added,
    Removed,
    /// Its layer is hidden now, or was.
    Hidden,
    Shown,
    /// `by` is in Q16.16 cells, and `offset` in Q16.16 pixels.
    Moved {
        by: Option<I64Vec2>,
        height: Option<i64>,
        offset: Option<I64Vec2>,
    },
    Space([Space; 2]),
    /// It shows another frame, of the same sheet or of another.
    Frame([SheetFrame; 2]),
    /// It shows the same frame of another sheet.
    Sheet([Option<Arc<str>>; 2]),
    /// Its frame lies elsewhere in this sheet.
    Uv(Option<Arc<str>>),
    Tint([Color; 2]),
    Blend([Blend; 2]),
    Material([i64; 2]),
    Flip([Flip; 2]),
    /// The bits of each f64.
    Rotation([u64; 2]),
    IsFlat([Option<bool>; 2]),
    Size([Option<I64Vec2>; 2]),
    /// Its layer's depth.
    Depth([Option<i32>; 2]),
    /// Its key, though it has not moved.
    Key,
    /// Its place in the draw order, and nothing else.
    Order,
    /// Its id. If it is in another layer now, this is that layer.
    Renamed(Option<Arc<str>>),
    // Only placed quads have the rest. Their places and sizes are in subpixels.
    /// It shows a texture of this other name.
    Replaced(Arc<str>),
    Src([TexelRect; 2]),
    Shifted(I64Vec2),
    /// Its top and left edges.
    Edges([[I64Vec2; 2]; 2]),
    Premultiplied([bool; 2]),
    Clip([PixelRect; 2]),
    /// Its texture is a target that is cleared to another colour.
    Cleared([Color; 2]),
    Repainted {
        /// How many texels differ, and the box around them, if the old ones are at hand.
        texels: Option<(u64, [u32; 4])>,
        /// Whether the program draws nothing but this texture, which it composes itself.
        is_whole_picture: bool,
    },
    /// It has changed places in the order with this other one.
    Passed(Passed),
    Setting(Box<Setting>),
}

/// A change to a mesh's shader, or to one of its uniforms or fixed functions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    /// What it is told of, where that is not each texture that is drawn so.
    pub(crate) subject: Option<Arc<str>>,
    pub(crate) name: Arc<str>,
    pub(crate) values: Option<[String; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SheetFrame {
    pub sheet: Option<Arc<str>>,
    pub frame: Option<i64>,
}

#[derive(Clone, Debug)]
pub struct QuadChange {
    pub quads: [Option<SnapshotQuad>; 2],
    /// At least one, with the weightiest first.
    pub(crate) deltas: Vec<Delta>,
    /// Whether it is an object whose pieces changed in different ways.
    pub(crate) is_reshaped: bool,
    pub(crate) has_left_view: bool,
    pub passed: Option<Passed>,
}

/// A quad that another has changed places with in the draw order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Passed {
    /// Its id, or the name of its texture.
    pub other: Arc<str>,
    /// Whether the quad that passed it is in front of it now.
    pub is_in_front: bool,
}

/// Which quads changed alike.
#[derive(Clone, Debug)]
pub enum Members {
    /// All of a layer, and all of these other layers too.
    Layer(Vec<Arc<str>>),
    /// The scattered copies of one sprite.
    Copies,
    /// These sprites of a layer, each with what an editor calls it.
    Sprites(Vec<(QuadId, Option<Arc<str>>)>),
    /// Draws of one texture. The first has this id, and this top left in its target: as it was, unless
    /// it is new.
    Draws { at: I64Vec2, id: Option<Arc<str>> },
}

#[derive(Clone, Debug)]
pub struct TileChange {
    pub added: usize,
    pub removed: usize,
    pub changed: usize,
    /// How the first of the changed cells did, and whether they all did so.
    pub(crate) deltas: Vec<Delta>,
    pub(crate) are_alike: bool,
    /// The least and the greatest cell of each region, with the largest first.
    pub regions: Vec<[I64Vec2; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArtChange {
    pub(crate) edit: ArtEdit,
    /// The image, or for an animation the tileset.
    pub file: Option<Arc<Path>>,
    pub frames: BTreeSet<u64>,
    /// Whether the one frame is all of its image.
    pub(crate) is_whole_image: bool,
    /// The first few quads that show those frames, and how many do.
    pub(crate) shown_by: (Vec<QuadId>, usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum ArtEdit {
    Repainted,
    /// It was blank.
    Painted,
    /// It is blank now.
    Erased,
    /// The frames have changed places within their sheet.
    Repacked,
    Retimed([Timing; 2]),
    /// An animation plays other frames.
    Resequenced,
    /// A still tile is animated now, or an animated one is still.
    Animated,
    Stilled,
}

/// A cause that is guessed from the pixels alone.
#[derive(Clone, Debug)]
pub enum Guess {
    /// The quads are as they were, so the background has changed.
    Background,
    /// The quads are as they were, so this frame's art has most likely changed.
    Art {
        frame: u64,
        shown_by: QuadId,
    },
    BackgroundShows,
    Shows {
        sheet: Arc<str>,
        frame: u64,
    },
}

/// A remark on a difference that no quad or art accounts for.
#[derive(Clone, Debug)]
pub enum Remark {
    /// Only one of two dumps has these fields.
    FieldsLacking(Vec<&'static str>),
    OtherScreenGeometry,
    OtherSizeOrCorner,
    CrossedEdge(QuadId),
    DrawCalls([Option<i64>; 2]),
    /// A stored dump is not that of its tick alone.
    WrongDump(u32),
    /// A stored picture differs, though the timeline does not.
    PictureEdited,
    /// A capture that a script names differs from its namesake, and so do so many others.
    NamedCapture {
        tick: u32,
        pixels: PixelDifference,
        others: usize,
    },
    /// One timeline is a run's, and the other a map's.
    OtherKindOfTimeline,
    /// A tick that only the first dump has, or only the second.
    OnlyInDump {
        is_first: bool,
    },
    /// A file that only the first folder has, or only the second.
    OnlyInFolder {
        is_first: bool,
        folder: String,
    },
    RenamedFrom(String),
    /// A scene that is still there, and that no suite covers any more.
    NoLongerCovered,
    /// A map that no suite covers: a new one, or one that had this name while a suite did.
    NotCovered(Option<String>),
    /// The sides differ, and nothing more is known.
    NoCauseFound,
}

impl Finding {
    pub fn new(subject: Subject, change: Change) -> Self {
        Self {
            subject,
            change,
            pixels: None,
            outlines: Default::default(),
            carried: Vec::new(),
            fields: Vec::new(),
        }
    }

    pub fn remark(subject: Subject, remark: Remark) -> Self {
        Self::new(subject, Change::Remark(remark))
    }

    /// Whether it is known to have changed no pixel.
    pub(crate) fn is_harmless(&self) -> bool {
        self.pixels == Some(0)
    }

    /// What findings are sorted by: those that changed the most pixels come first, then those that
    /// may have changed some, and last those that changed none.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (self.is_harmless(), Reverse(self.pixels))
    }

    /// Two findings from different ticks are one cause if they have the same identity.
    pub fn identity(&self) -> (CauseKind, &Subject) {
        (self.kind(), &self.subject)
    }

    pub fn kind(&self) -> CauseKind {
        match &self.change {
            Change::View(_) | Change::Background(_) | Change::TickRate(_) => CauseKind::View,
            Change::Camera(_) | Change::CameraDiffers { .. } | Change::Scroll { .. } => {
                CauseKind::Camera
            }
            Change::Parallax(_) => CauseKind::Moved,
            Change::Fields(kind) => *kind,
            Change::Fact(fact) => match fact.values {
                [None, _] => CauseKind::Added,
                [_, None] => CauseKind::Removed,
                _ => CauseKind::Other,
            },
            Change::Art(_) | Change::Layout(_) | Change::Guess(Guess::Art { .. }) => CauseKind::Art,
            Change::SheetReplaced { .. } => CauseKind::Frame,
            Change::Regrouped(_) => CauseKind::Restyled,
            Change::Quad(quad) if quad.is_reshaped => CauseKind::Restyled,
            Change::Quad(quad) => quad.deltas[0].kind(),
            Change::Quads { deltas, .. } => deltas[0].kind(),
            Change::Tiles(tiles) if tiles.changed >= tiles.added.max(tiles.removed) => {
                tiles.deltas[0].kind()
            }
            Change::Tiles(tiles) if tiles.added >= tiles.removed => CauseKind::Added,
            Change::Tiles(_) => CauseKind::Removed,
            Change::Differs(_) | Change::FollowedDiffers { .. } => CauseKind::Layer,
            Change::LayersReordered(_) => CauseKind::Reordered,

            Change::Whole(delta) => delta.kind(),
            Change::Guess(Guess::Background | Guess::BackgroundShows)
            | Change::Remark(Remark::CrossedEdge(_)) => CauseKind::View,
            Change::Remark(
                Remark::OnlyInDump { is_first } | Remark::OnlyInFolder { is_first, .. },
            ) => {
                if *is_first {
                    CauseKind::Removed
                } else {
                    CauseKind::Added
                }
            }
            Change::Remark(Remark::NotCovered(None)) => CauseKind::Added,
            Change::Remark(Remark::NoLongerCovered | Remark::NotCovered(Some(_))) => {
                CauseKind::Removed
            }
            Change::Remark(Remark::RenamedFrom(_)) => CauseKind::Renamed,
            Change::Ends(_)
            | Change::Notes { .. }
            | Change::Guess(Guess::Shows { .. })
            | Change::Remark(_) => CauseKind::Other,
        }
    }
}

impl Subject {
    /// The same, with a copy's sprite in place of the copy.
    pub(crate) fn whole(&self) -> Self {
        match self {
            Self::Quad(id) => Self::Quad(id.whole()),
            other => other.clone(),
        }
    }

    /// The layer that it is, or is in.
    pub(crate) fn layer(&self) -> Option<&str> {
        match self {
            Self::Layer(layer) => Some(layer),
            Self::Quad(id) => Some(id.layer()),
            _ => None,
        }
    }
}

impl ArtEdit {
    /// Whether texels changed, and not only an animation.
    pub(crate) fn is_to_image(&self) -> bool {
        matches!(self, Self::Repainted | Self::Painted | Self::Erased | Self::Repacked)
    }
}

impl Delta {
    pub(crate) fn kind(&self) -> CauseKind {
        match self {
            Self::Added | Self::Shown => CauseKind::Added,
            Self::Removed | Self::Hidden => CauseKind::Removed,
            Self::Moved { .. } | Self::Shifted(_) | Self::Space(_) => CauseKind::Moved,
            Self::Frame(_) | Self::Sheet(_) | Self::Replaced(_) | Self::Src(_) => CauseKind::Frame,
            Self::Uv(_) | Self::Repainted { .. } => CauseKind::Art,
            Self::Tint(_)
            | Self::Blend(_)
            | Self::Material(_)
            | Self::Flip(_)
            | Self::Rotation(_)
            | Self::IsFlat(_)
            | Self::Size(_)
            | Self::Edges(_)
            | Self::Premultiplied(_)
            | Self::Clip(_)
            | Self::Setting(_)
            | Self::Cleared(_) => CauseKind::Restyled,
            Self::Depth(_) | Self::Key | Self::Order | Self::Passed(_) => CauseKind::Reordered,
            Self::Renamed(_) => CauseKind::Renamed,
        }
    }
}
