//! The state that resolving a JSON scene carries from one of its sections to the next.

use std::collections::HashMap;

use laige_core::error::Problem;
use laige_model::appearance::SheetAnimation;

use super::names::Names;
use crate::assets::cut_sheet::MissingFiles;
use crate::builder::Builder;
use crate::map::LayerFilter;

/// A scene being resolved, and the names that it has defined so far.
pub(super) struct Resolver<'a> {
    pub(super) builder: Builder,
    pub(super) sheets: Names<'a>,
    pub(super) animations: Names<'a>,
    /// By sheet, for those whose data names their frames.
    pub(super) frame_names: HashMap<u32, Names<'a, u64>>,
    /// By sheet, for those that another tool has cut.
    pub(super) missing_files: HashMap<u32, MissingFiles>,
    /// The animations that sheets bring, until the scene's own are defined.
    pub(super) sheet_animations: Vec<(String, Result<SheetAnimation, Problem>)>,
    /// Those of them that cannot be played, each with the reason.
    pub(super) unplayable: HashMap<String, Problem>,
    pub(super) filter: LayerFilter,
}
