//! What explaining one tick gives.

use crate::finding::Finding;
use crate::pixels::PixelDifference;

/// A tick that differs, and why.
#[derive(Default)]
pub(crate) struct TickFindings {
    /// The new side's tick. Two bare images have none.
    pub(crate) tick: Option<u32>,
    pub(crate) is_capture: bool,
    /// Whether the quads of both sides were at hand.
    pub(crate) has_quads: bool,
    /// Whether it is drawn over earlier ticks that differ, whose causes may then still show.
    pub(crate) is_carried_over: bool,
    pub(crate) pixels: Option<PixelDifference>,
    pub(crate) findings: Vec<Finding>,
}

impl TickFindings {
    /// Gives each finding this tick, and narrows its area to the pixels that differ.
    pub(crate) fn new(
        tick: Option<u32>,
        pixels: Option<PixelDifference>,
        mut findings: Vec<Finding>,
    ) -> Self {
        for finding in &mut findings {
            finding.tick = tick;
            if let (Some(differing), false) = (pixels.map(|it| it.area()), finding.is_harmless()) {
                finding.area =
                    finding.area.and_then(|own| own.intersection(differing)).or(Some(differing));
            }
        }
        Self { tick, pixels, findings, ..Self::default() }
    }
}
