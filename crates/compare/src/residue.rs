//! The pixels that differ where no finding reaches.

use laige_core::geometry::PixelRect;

use crate::edit::{MAX_OUTLINES, pixels_under};
use crate::finding::{Finding, Remark, Subject};
use crate::pixels::{Pictures, PixelDifference};

/// A finding for the pixels that lie outside all of `findings` and `covered`, if there are any.
///
/// A finding that has no place, such as a camera's move, accounts for every pixel.
pub(crate) fn unexplained(
    pictures: Pictures<'_>,
    difference: PixelDifference,
    findings: &[Finding],
    mut covered: Vec<PixelRect>,
) -> Option<Finding> {
    let view = PixelRect::of_size(pictures.size());
    for finding in findings.iter().filter(|finding| !finding.is_harmless()) {
        let area = finding.area?;
        if finding.outlines.iter().any(|quads| quads.len() == MAX_OUTLINES) {
            covered.push(area);
        } else {
            covered
                .extend(finding.outlines.iter().flatten().filter_map(|&it| pixels_under(it, view)));
        }
    }

    let bounds = difference.area();
    let index = |[x, y]: [u32; 2]| {
        (y - bounds.corner.y) as usize * bounds.size.x as usize + (x - bounds.corner.x) as usize
    };
    let mut is_covered = vec![false; bounds.area() as usize];
    // Filtering spreads a change by a pixel.
    let padded =
        |rect: &PixelRect| bounds.within(rect.corner.as_i64vec2() - 1, rect.end().as_i64vec2() + 1);
    for rect in covered.iter().filter_map(padded) {
        if rect == bounds {
            return None;
        }
        for y in rect.corner.y..rect.end().y {
            is_covered[index([rect.corner.x, y])..][..rect.size.x as usize].fill(true);
        }
    }

    let left = pictures.places().filter(|&pixel| !is_covered[index(pixel)]);
    let (count, area) = left
        .map(|pixel| (1, PixelRect { corner: pixel.into(), size: [1, 1].into() }))
        .reduce(|(count, area), (_, pixel)| (count + 1, area.union(pixel)))?;
    let bounds = [area.corner.x, area.corner.y, area.size.x, area.size.y];
    let finding =
        Finding::remark(Subject::Named("screen".into()), Remark::Unexplained { count, bounds });
    Some(Finding { pixels: Some(count), area: Some(area), ..finding })
}
