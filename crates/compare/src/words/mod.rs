//! Turning findings into words. This is the last step, and no verdict reads the words.

pub(crate) mod art;
mod fields;
mod quads;
pub(crate) mod spell;

use laige_core::geometry::{Corners, PIXEL, PixelRect};
use laige_core::text::{counted, thousands};
use laige_engine::fixed::Decimal;
use laige_frame::facts::PLACE;
use laige_frame::hints::MapParallax;
use laige_frame::view::View;

use super::cause::{Cause, Polygon, SharedArt};
use super::finding::{Change, FactChange, Finding, Guess, Place, Remark, Subject, TimeShift};
use crate::snapshot::state::CameraState;
use crate::snapshot::timeline::view_settings;
use quads::Wording;
use spell::{
    at_ticks, excerpts, from_to, listed, listed_or_none, or_none, plain, point, several, stretches,
    subpixels,
};

/// A finding in words. Those of a whole map, whose view is given, are in its editor's terms.
pub fn cause(finding: &Finding, map_view: Option<View>) -> Cause {
    let [before, after] =
        finding.outlines.each_ref().map(|quads| quads.iter().map(polygon).collect());
    // A sheet that has another colour or names another file is one scene's edit, and no repaint.
    let is_redefined = finding.fields.iter().any(|field| field.values[0] != field.values[1]);
    let art = match (&finding.subject, &finding.change) {
        (Subject::Sheet(sheet), Change::Art(change)) if !is_redefined => Some(SharedArt {
            sheet: sheet.clone(),
            change: change.clone(),
            is_of_map: map_view.is_some(),
        }),
        _ => None,
    };
    let mut detail = detail(&finding.change, Wording { map_view });
    if !finding.carried.is_empty() {
        detail += &format!(", carrying {}", listed(&finding.carried));
    }
    if finding.others > 0 {
        detail += &format!("; and {} more like it", thousands(finding.others as u64));
    }
    if !finding.fields.is_empty() {
        let lead = if detail.is_empty() { "" } else { "; " };
        detail += &format!("{lead}{}", fields::changes(&finding.fields));
    }
    let area = match map_view {
        Some(view) => {
            finding.area.and_then(|area| area.intersection(PixelRect::of_size(view.size)))
        }
        None => finding.area,
    };
    Cause {
        kind: finding.kind(),
        subject: subject(&finding.subject),
        detail,
        ticks: finding.ticks.0.clone(),
        tick: finding.tick,
        pixels: finding.pixels,
        area: area.map(|area| [area.corner.x, area.corner.y, area.size.x, area.size.y]),
        before,
        after,
        repaints: Vec::new(),
        is_at_later_capture: false,
        topic: topic(finding),
        art,
    }
}

/// What a cause has in common with its kin: a layer, or being of a text or a fill.
fn topic(finding: &Finding) -> String {
    match finding.subject.layer() {
        Some(layer) => layer.into(),
        None if finding.is_of_text() => "text".into(),
        None if finding.is_of_fill() => "fill".into(),
        None => subject(&finding.subject),
    }
}

fn polygon(&Corners { origin, a, b }: &Corners) -> Polygon {
    [origin, origin + a, origin + a + b, origin + b]
        .map(|corner| (corner.as_dvec2() / PIXEL as f64).into())
}

fn subject(subject: &Subject) -> String {
    match subject {
        Subject::View => "view".into(),
        Subject::Camera => "camera".into(),
        Subject::Quad(id) => id.to_string(),
        Subject::Layer(name) => format!("layer {name}"),
        Subject::Sheet(name) => format!("sheet {name}"),
        Subject::Layers => "layers".into(),
        Subject::Groups => "groups".into(),
        Subject::Fields => "fields".into(),
        Subject::Golden => "golden".into(),
        Subject::Timeline => "timeline".into(),
        Subject::Tick(tick) => format!("tick {tick}"),
        Subject::Named(name) => name.clone(),
    }
}

fn detail(change: &Change, wording: Wording) -> String {
    match change {
        Change::View(views) => view(views),
        Change::Camera([Some(old), Some(new)]) => camera(old, new),
        Change::Camera(_) => "is in only one of the dumps".into(),
        Change::Background([old, new]) => {
            format!("background {} → {}", or_none(*old, plain), or_none(*new, plain))
        }
        Change::TickRate([old, new]) => format!("tick rate {old} → {new}"),
        Change::Parallax([old, new]) => {
            format!("parallax {} → {}", or_none(*old, parallax), or_none(*new, parallax))
        }
        Change::Art(change) => art::in_one_scene(change, wording.map_view.is_some()),
        Change::Layout(frames) => {
            format!("layout changed: another uv for {}", several(wording.frame_noun(), frames))
        }
        Change::SheetReplaced { by, layers } => {
            format!("replaced by {by} in {}", several("layer", layers))
        }
        Change::Regrouped(atlases) => {
            format!("regrouped: atlas {}", from_to(atlases.each_ref(), listed_or_none))
        }
        Change::Quad(change) => wording.one_quad(change),
        Change::Quads { deltas, are_alike, count, members } => {
            wording.many_quads(deltas, *are_alike, *count, members)
        }
        Change::Tiles(change) => wording.tiles(change),
        Change::Scroll { by, count, others, textures } => {
            let (draws, by) = (counted(*count as u64, "draw"), subpixels(*by));
            let mut text = format!("scrolled: {draws} of {} moved by {by}", listed(textures));
            if *others > 0 {
                text += &format!(", and {} by other amounts", thousands(*others as u64));
            }
            text
        }
        Change::Shift(shift) => time_shift(shift),
        Change::Notes { tick, notes } => {
            let quoted =
                |notes: &Vec<_>| listed_or_none(notes.iter().map(|note| format!("{note:?}")));
            format!("{}, first at tick {tick}", from_to(notes.each_ref(), quoted))
        }
        Change::Whole(delta) => wording.deltas(std::slice::from_ref(delta)),
        Change::Differs(at) => format!("differs{}", place(at)),
        Change::CameraDiffers { place: at, layers } if layers.is_empty() => {
            format!("moved or zoomed{}", place(at))
        }
        Change::CameraDiffers { place: at, layers } => {
            format!("moved or zoomed{}, and with it {}", place(at), several("layer", layers))
        }
        Change::LayersReordered(at) => format!("reordered among each other{}", place(at)),
        Change::FollowedDiffers { place: at, followed } => {
            format!("differs{}, and the camera follows {followed}", place(at))
        }
        Change::Ends([old, new]) => format!("now ends at tick {new}, not {old}"),
        Change::Fields(_) => String::new(),
        Change::Fact(change) => fact(change),
        Change::Guess(what) => guess(what),
        Change::Remark(what) => remark(what),
    }
}

fn view(views: &[View; 2]) -> String {
    let [old, new] = views.each_ref().map(view_settings);
    let changed = old.iter().zip(&new).filter(|(old, new)| old != new);
    let settings = changed.map(|((name, old), (_, new))| format!("{name} {old} → {new}"));
    settings.collect::<Vec<_>>().join(", ")
}

fn camera(old: &CameraState, new: &CameraState) -> String {
    let mut parts = Vec::new();
    if old.position != new.position {
        parts.push(format!("moved {} → {}", point(old.position), point(new.position)));
    }
    if old.zoom != new.zoom {
        parts.push(format!("zoomed {} → {}", Decimal(old.zoom), Decimal(new.zoom)));
    }
    listed(parts)
}

fn parallax(MapParallax { factor, origin, is_scaled }: MapParallax) -> String {
    let mut text = format!("({}, {})", factor.x, factor.y);
    if origin.x != 0.0 || origin.y != 0.0 {
        text += &format!(" about ({}, {})", origin.x, origin.y);
    }
    if is_scaled {
        text += " with scaling";
    }
    text
}

fn fact(FactChange { name, values, others }: &FactChange) -> String {
    let text = match values {
        [Some(old), Some(new)] => format!("{name} {}", excerpts([old, new]).join(" → ")),
        // These two leave the position out, so that a summary joins all the maps of a new world.
        [None, _] if name == PLACE => "now holds the map".into(),
        [_, None] if name == PLACE => "no longer holds the map".into(),
        [Some(old), None] => format!("{name} {} is gone", excerpts([old, ""])[0]),
        [None, new] => {
            format!("{name} {} is new", excerpts(["", new.as_deref().unwrap_or_default()])[1])
        }
    };
    if *others > 0 { format!("{text}, with {others} more") } else { text }
}

fn time_shift(TimeShift { offset, added, skipped }: &TimeShift) -> String {
    let ticks = counted(offset.unsigned_abs(), "tick");
    let when = match offset {
        ..0 => format!("{ticks} earlier"),
        0 => "on time again".into(),
        1.. => format!("{ticks} later"),
    };
    let mut text = format!("the same pictures, {when}");
    if let Some(skipped) = skipped {
        text += &format!(", without the old {}", stretches(std::slice::from_ref(skipped)));
    }
    if !added.is_empty() {
        text += &format!(", with the new {}", stretches(added));
    }
    text
}

/// A place with a space before it, or nothing where the cause's own ticks give it.
fn place(place: &Place) -> String {
    match place {
        Place::Run => String::new(),
        Place::Ticks(ticks) => format!(" {}", at_ticks(ticks)),
        Place::Area(area) => {
            let ([x, y], [width, height]) = (area.corner.to_array(), area.size.to_array());
            format!(" within {width}×{height} pixels at ({x}, {y})")
        }
    }
}

fn guess(guess: &Guess) -> String {
    match guess {
        Guess::Background => "the background changed".into(),
        Guess::BackgroundShows => "the background shows where the pixels differ".into(),
        Guess::Art { frame, shown_by } => {
            format!("art changed, most likely in frame {frame}, shown by {shown_by}")
        }
        Guess::Shows { sheet, frame } => {
            format!("shows {sheet} frame {frame} where the pixels differ")
        }
    }
}

fn remark(remark: &Remark) -> String {
    match remark {
        Remark::FieldsLacking(fields) => format!(
            "only one dump has {}; to compare the rest, use --ignore {}",
            listed(fields),
            fields.join(",")
        ),
        Remark::OtherScreenGeometry => "has another screen geometry".into(),
        Remark::OtherSizeOrCorner => "has another size or corner".into(),
        Remark::CrossedEdge(id) => {
            format!("shows another part of the scene: {id} crossed its edge")
        }
        Remark::DrawCalls([old, new]) if old == new => "have other counts".into(),
        Remark::DrawCalls([old, new]) => {
            format!("draw calls {} → {}", or_none(*old, plain), or_none(*new, plain))
        }
        Remark::WrongDump(tick) => format!("the stored dump is not that of tick {tick} alone"),
        Remark::PictureEdited => {
            "the quads and their art are as they were: the stored picture was \
                                  edited, or not accepted with the rest"
                .into()
        }
        Remark::OtherKindOfTimeline => {
            "one is hashed tick by tick, and the other as a whole map".into()
        }
        Remark::OnlyInDump { is_first } => {
            format!("is only in the {} dump", if *is_first { "first" } else { "second" })
        }
        Remark::OnlyInFolder { folder, .. } => format!("is only in {folder}"),
        Remark::NamedCapture { tick, pixels, others: 0 } => {
            format!("differs, now at tick {tick}: {pixels}")
        }
        Remark::NamedCapture { tick, pixels, others } => {
            format!(
                "differs, now at tick {tick}: {pixels}; {}",
                counted(*others as u64, "more named capture")
            )
        }
        Remark::RenamedFrom(name) => format!("renamed from {name}"),
        Remark::NoLongerCovered => "is no longer covered by any suite".into(),
        Remark::NotCovered(None) => {
            "is new, and no suite covers it; run `laige-scene adopt`".into()
        }
        Remark::NotCovered(Some(name)) => {
            format!("was {name}, and is no longer covered; update laige-scene.toml")
        }
        Remark::Unexplained { count, bounds: [x, y, width, height] } => {
            format!("no other cause accounts for {} in {width}×{height} at ({x}, {y})", counted(*count, "pixel"))
        }
        Remark::Merged => "lists the map's layers and art as they are, and has other hashes, as after a merge \
                           of two branches that each accepted a change; look at the map, and accept it".into(),
        Remark::OtherDepths => "have other depths, in the same order".into(),
        Remark::OtherLevel => "is not the one that had this name: its iid is another".into(),
        Remark::NoCauseFound => "differs, and no cause was found".into(),
    }
}
