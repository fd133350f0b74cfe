//! The HTML report: one page that needs no server and no network, with the pictures beside it.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use askama::Template;
use laige_scene::golden::{Capture, Cause, Evidence, Outcome, Polygon};
use laige_scene::{Result, write_file};
use walkdir::WalkDir;

use super::{Run, headline};
use crate::status::{CommandResult, Failure, Status};
use crate::terminal::{plain, shown};

pub(crate) const PAGE: &str = "index.html";
/// More causes than this at one tick are only counted.
const MOST_CAUSES: usize = 200;

/// Where a report in `folder` expects the evidence.
pub(crate) fn evidence_folder(folder: &Path) -> PathBuf {
    folder.join("files")
}

/// Makes `folder` ready for a report, and gives the place for its evidence. A page that is not an
/// earlier report's is refused.
pub(crate) fn prepare(folder: &Path) -> CommandResult<PathBuf> {
    let (page, evidence) = (folder.join(PAGE), evidence_folder(folder));
    if page.is_file() && !is_report(&page) {
        let message = format!("--report: {} is not a report; choose another folder", shown(&page));
        return Err(Failure::Usage(message));
    }
    clear_evidence(&evidence);
    Ok(evidence)
}

fn is_report(page: &Path) -> bool {
    fs::read_to_string(page).is_ok_and(|text| text.contains("<title>laige-scene: "))
}

/// Removes an earlier report's evidence, and nothing else. What cannot be removed harms nothing.
pub(crate) fn clear_evidence(folder: &Path) {
    const ENDINGS: [&str; 5] =
        [".expected.png", ".actual.png", ".diff.png", ".expected.json", ".actual.json"];
    if !is_report(&folder.with_file_name(PAGE)) {
        return;
    }
    for entry in WalkDir::new(folder).contents_first(true).into_iter().flatten() {
        let is_evidence =
            ENDINGS.iter().any(|ending| entry.file_name().to_string_lossy().ends_with(ending));
        let _ =
            if is_evidence { fs::remove_file(entry.path()) } else { fs::remove_dir(entry.path()) };
    }
}

pub(crate) fn write(run: &Run, folder: &Path) -> Result<()> {
    write_titled(run, run.totals(), folder)
}

pub(crate) fn write_titled(run: &Run, totals: String, folder: &Path) -> Result<()> {
    let mut cases: Vec<CaseView> =
        run.outcomes.iter().map(|outcome| CaseView::new(run, outcome, folder)).collect();
    cases.sort_by_key(|case| case.status == "pass");
    let page = Page {
        totals,
        accept_all: run.accept_all(),
        cases,
        style: include_str!("../../templates/report.css"),
        script: include_str!("../../templates/report.js"),
    };
    write_file(folder.join(PAGE), |out| {
        Ok(out.write_all(page.render().map_err(io::Error::other)?.as_bytes())?)
    })
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    totals: String,
    accept_all: Option<String>,
    cases: Vec<CaseView>,
    style: &'static str,
    script: &'static str,
}

struct CaseView {
    name: String,
    status: &'static str,
    headline: String,
    /// Under its name in the list.
    first_cause: String,
    errors: Vec<String>,
    /// What no picture shows: missing and orphaned goldens, and causes between captures.
    notes: Vec<String>,
    accept: Option<String>,
    ticks: Vec<TickView>,
}

/// One tick of a case.
struct TickView {
    label: String,
    summary: String,
    size: [u32; 2],
    /// The box around the pixels that differ.
    bounds: Option<[u32; 4]>,
    causes: Vec<CauseView>,
    more_causes: usize,
    /// Each pane's kind and its picture's address.
    panes: Vec<(&'static str, String)>,
    /// Each file's description and its address.
    files: Vec<(&'static str, String)>,
}

struct CauseView {
    kind: String,
    subject: String,
    detail: String,
    /// SVG paths.
    before: String,
    after: String,
}

impl CaseView {
    fn new(run: &Run, outcome: &Outcome, folder: &Path) -> Self {
        let mut ticks = Vec::new();
        for capture in &outcome.captures {
            let evidence = outcome
                .evidence
                .iter()
                .find(|evidence| evidence.tick == capture.tick || evidence.tick.is_none());
            ticks.push(TickView::new(Some(capture), evidence, folder));
        }
        let is_shown = |evidence: &Evidence| {
            outcome
                .captures
                .iter()
                .any(|capture| evidence.tick.is_none() || evidence.tick == capture.tick)
        };
        let others = outcome.evidence.iter().filter(|evidence| !is_shown(evidence));
        ticks.extend(others.map(|evidence| TickView::new(None, Some(evidence), folder)));

        let headline = if outcome.same_picture {
            "It changed, with the same picture.".into()
        } else if outcome.passed() {
            "Everything matches.".into()
        } else {
            outcome.summary()
        };
        Self {
            name: plain(&outcome.name),
            status: Status::of_outcome(outcome).word(),
            headline,
            first_cause: first_cause(outcome),
            errors: outcome.errors.iter().map(ToString::to_string).collect(),
            notes: notes(outcome),
            accept: run.accept_one(outcome),
            ticks,
        }
    }
}

fn first_cause(outcome: &Outcome) -> String {
    outcome.causes.first().map_or_else(|| headline(outcome), Cause::to_string)
}

/// What none of an outcome's pictures shows.
fn notes(outcome: &Outcome) -> Vec<String> {
    let pictured = outcome.captures.iter().flat_map(|capture| &capture.causes);
    let pictured: HashSet<_> = pictured.map(|cause| (cause.kind, &cause.subject)).collect();
    let others = outcome.causes.iter().filter(|it| !pictured.contains(&(it.kind, &it.subject)));
    let mut notes: Vec<String> = others.take(MOST_CAUSES).map(Cause::to_string).collect();
    notes.extend(outcome.missing.iter().map(|path| format!("missing  {}", shown(path))));
    notes.extend(outcome.orphans.iter().map(|path| format!("orphan  {}", shown(path))));
    notes.extend(outcome.warnings.iter().map(|warning| format!("warning  {warning}")));
    notes.extend(outcome.advice.iter().map(plain));
    notes
}

impl TickView {
    fn new(capture: Option<&Capture>, evidence: Option<&Evidence>, folder: &Path) -> Self {
        let evidence = evidence.cloned().unwrap_or_default();
        let linked = |files: &[(&'static str, &Option<PathBuf>)]| {
            files
                .iter()
                .filter_map(|&(name, path)| Some((name, address(path.as_ref()?, folder))))
                .collect()
        };
        let causes = capture.map_or(&[][..], |capture| &capture.causes);
        let tick = capture.and_then(|capture| capture.tick).or(evidence.tick);
        let pixels = capture.and_then(|capture| capture.pixels);
        Self {
            label: tick.map_or("files".into(), |tick| format!("tick {tick}")),
            summary: match (capture, pixels) {
                (_, Some(pixels)) => format!("{pixels}, by up to {} levels", pixels.levels),
                (Some(_), None) => "The quads differ.".into(),
                (None, None) if evidence.actual.is_none() => "It is what was drawn before.".into(),
                (None, None) if evidence.expected.is_some() => String::new(),
                (None, None) => {
                    "Nothing is stored to hold this against; it is what is drawn now.".into()
                }
            },
            size: evidence.size,
            bounds: pixels.map(|pixels| pixels.bounds),
            causes: causes.iter().take(MOST_CAUSES).map(CauseView::new).collect(),
            more_causes: causes.len().saturating_sub(MOST_CAUSES),
            panes: linked(&[
                ("expected", &evidence.expected),
                ("actual", &evidence.actual),
                ("diff", &evidence.diff),
            ]),
            files: linked(&[
                ("expected picture", &evidence.expected),
                ("actual picture", &evidence.actual),
                ("expected quads", &evidence.expected_dump),
                ("actual quads", &evidence.actual_dump),
            ]),
        }
    }
}

impl CauseView {
    fn new(cause: &Cause) -> Self {
        let path = |polygons: &[Polygon]| {
            let corners =
                |polygon: &Polygon| polygon.map(|[x, y]| format!("{x:.1},{y:.1}")).join(" ");
            polygons.iter().map(|polygon| format!("M{}z", corners(polygon))).collect()
        };
        let (subject, detail) = (plain(&cause.subject), plain(&cause.detail));
        Self {
            kind: cause.kind.to_string(),
            subject,
            detail,
            before: path(&cause.before),
            after: path(&cause.after),
        }
    }
}

/// A file's address from the page, whatever its name holds.
fn address(file: &Path, folder: &Path) -> String {
    let mut address = String::from(".");
    for part in file.strip_prefix(folder).unwrap_or(file) {
        address.push('/');
        for &byte in part.as_encoded_bytes() {
            let is_plain = byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
            let _ = if is_plain {
                address.write_char(byte.into())
            } else {
                write!(address, "%{byte:02X}")
            };
        }
    }
    address
}
