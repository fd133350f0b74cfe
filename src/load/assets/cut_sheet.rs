//! A sheet that another tool has already cut into frames: an Aseprite file or an atlas.

use super::image_ref::ImageRef;
use super::tags::NamedAnimation;
use crate::frame::style::Region;

pub(in crate::load) struct CutSheet {
    /// Its first page or picture.
    pub(in crate::load) image: ImageRef,
    /// By frame number.
    pub(in crate::load) regions: Vec<Region>,
    /// The frames that have names, each with its number.
    pub(in crate::load) names: Vec<(String, u64)>,
    pub(in crate::load) animations: Vec<NamedAnimation>,
}
