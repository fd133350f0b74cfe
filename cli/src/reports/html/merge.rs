//! Joining the reports of several shards into one.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use laige_core::io::output::note_input;

use super::folder::{
    PAGE, address, evidence_file, evidence_files, evidence_folder, prepare, prepared_page,
    read_report,
};
use super::model::{Address, FORMAT, Group, Report, Scene, State};
use super::of_run::MAX_REPAINTS;
use super::page;
use crate::paths::lies_within;
use crate::status::{CommandResult, Failure};
use crate::terminal::{self, counted, shown};

pub(crate) struct Merged {
    pub(crate) title: String,
    /// Which shards are in none of the reports, if any are.
    pub(crate) gap: Option<String>,
}

/// Writes one report of the scenes of all these.
pub(crate) fn merge(folders: &[PathBuf], out: &Path) -> CommandResult<Merged> {
    let mut reports = Vec::new();
    for folder in folders {
        let [theirs, ours] = [folder, out].map(evidence_folder);
        if lies_within(&ours, &theirs) || lies_within(&theirs, &ours) {
            let (out, folder) = (shown(out), shown(folder));
            return Err(Failure::Usage(format!("--out {out} overlaps {folder}; choose another")));
        }
        reports.push(read(folder)?);
    }
    let evidence = prepare(out)?;

    let mut merger = Merger::default();
    for (index, (mut report, folder)) in reports.into_iter().zip(folders).enumerate() {
        copy_files(&mut report, folder, &evidence.join((index + 1).to_string()), out)?;
        merger.add(report);
    }
    let mut report = merger.finish(folders.len());
    let gap = missing_shards(&report.shards);
    if let Some(gap) = &gap {
        report.title = format!("Incomplete, as {gap}. {}", report.title);
    }
    page::write(&report, &prepared_page(out))?;
    Ok(Merged { title: report.title, gap })
}

/// `shard 2 of 3 is missing`, or `shard 2 of 9 and 4 others are missing`.
fn missing_shards(shards: &BTreeSet<(u32, u32)>) -> Option<String> {
    let counts = BTreeSet::from_iter(shards.iter().map(|&(_, count)| count));
    let mut all = counts.iter().flat_map(|&count| (1..=count).map(move |index| (index, count)));
    let (index, count) = all.find(|shard| !shards.contains(shard))?;
    let total: u64 = counts.iter().copied().map(u64::from).sum();
    Some(match total.saturating_sub(shards.len() as u64 + 1) {
        0 => format!("shard {index} of {count} is missing"),
        others => format!("shard {index} of {count} and {} are missing", counted(others, "other")),
    })
}

fn read(folder: &Path) -> CommandResult<Report> {
    let refuse = |why: &str| Failure::Usage(format!("{}: {why}", shown(folder)));
    note_input(&folder.join(PAGE));
    let text = read_report(&folder.join(PAGE))
        .ok_or_else(|| refuse("this is not a report's folder, as `--report DIR` writes one"))?;
    let report = page::read(&text)
        .ok_or_else(|| refuse("this report is damaged, or from another release; write it again"))?;
    if report.is_unfinished {
        return Err(refuse("the run that began this report did not finish"));
    }
    Ok(report)
}

/// Copies the files that a report links to under `to`, and links to the copies instead. Only what
/// lies among its evidence is taken, whatever the page says.
fn copy_files(report: &mut Report, folder: &Path, to: &Path, out: &Path) -> CommandResult<()> {
    let files = evidence_files(folder).into_iter().map(|file| (address(&file, folder), file));
    let files: HashMap<Address, PathBuf> = files.collect();
    let (root, mut copies, mut lost) = (evidence_folder(folder), HashMap::new(), 0);
    let stills = report.scenes.iter_mut().flat_map(|scene| &mut scene.stills);
    let tiles = report.groups.iter_mut().flat_map(|group| &mut group.repaints);
    let tiles = tiles.flat_map(|tile| [&mut tile.before, &mut tile.after]);
    for link in stills.flat_map(|still| still.files()).chain(tiles) {
        let Some(old) = link.take() else { continue };
        let Some(file) = files.get(&old) else {
            lost += 1;
            continue;
        };
        let copy = to.join(file.strip_prefix(&root).unwrap_or(file));
        *link = Some(address(&copy, out));
        copies.insert(file, copy);
    }
    for (file, copy) in copies {
        let mut source = File::open(file)
            .map_err(|cause| Failure::Usage(format!("{}: cannot read it: {cause}", shown(file))))?;
        evidence_file(&copy).write(|out| Ok(io::copy(&mut source, out).map(drop)?))?;
    }
    if lost > 0 {
        terminal::warning(format_args!("{} lacks {}", shown(folder), counted(lost, "file")));
    }
    Ok(())
}

#[derive(Default)]
struct Merger {
    /// Each with the best place that it had in any report.
    groups: Vec<(usize, Group)>,
    /// By kind, subject and gist.
    places: HashMap<[String; 3], usize>,
    scenes: BTreeMap<String, Scene>,
    advice: Vec<String>,
    shards: BTreeSet<(u32, u32)>,
}

impl Merger {
    fn add(&mut self, report: Report) {
        let groups = report.groups.into_iter().enumerate();
        let places: Vec<usize> = groups.map(|(rank, group)| self.add_group(rank, group)).collect();
        for mut scene in report.scenes {
            renumber(&mut scene, &places);
            // A scene that several reports have is shown as it fared worst.
            if self.scenes.get(&scene.name).is_none_or(|other| scene.state < other.state) {
                self.scenes.insert(scene.name.clone(), scene);
            }
        }
        self.advice.extend(report.advice);
        self.shards.extend(report.shards);
    }

    fn add_group(&mut self, rank: usize, group: Group) -> usize {
        let identity = [&group.kind, &group.subject, &group.gist].map(String::clone);
        let place = *self.places.entry(identity).or_insert(self.groups.len());
        let Some((best, known)) = self.groups.get_mut(place) else {
            self.groups.push((rank, group));
            return place;
        };
        *best = rank.min(*best);
        // Each shard names only the tiles that its own scenes show.
        if known.detail != group.detail {
            known.detail = group.gist;
        }
        known.repaints.extend(group.repaints);
        known.repaints.sort_by_key(|tile| tile.frame);
        known.repaints.dedup_by_key(|tile| tile.frame);
        known.repaints.truncate(MAX_REPAINTS);
        place
    }

    fn finish(mut self, reports: usize) -> Report {
        let mut groups: Vec<_> = self.groups.into_iter().enumerate().collect();
        groups.sort_by_key(|&(_, (rank, _))| rank);
        let mut places = vec![0; groups.len()];
        for (new, &(old, _)) in groups.iter().enumerate() {
            places[old] = new;
        }
        let mut scenes: Vec<Scene> = self.scenes.into_values().collect();
        scenes.iter_mut().for_each(|scene| renumber(scene, &places));
        scenes.sort_by_key(|scene| scene.state);
        self.advice.sort();
        self.advice.dedup();
        Report {
            format: FORMAT,
            is_unfinished: false,
            title: title(&scenes, reports),
            shards: self.shards,
            advice: self.advice,
            groups: groups.into_iter().map(|(_, (_, group))| group).collect(),
            scenes,
        }
    }
}

fn renumber(scene: &mut Scene, places: &[usize]) {
    let of_causes = scene.causes.iter_mut().flat_map(|cause| &mut cause.group);
    scene.groups.iter_mut().chain(of_causes).for_each(|group| *group = places[*group]);
}

/// `4 scenes in 2 reports: 1 passed, 3 failed`.
fn title(scenes: &[Scene], reports: usize) -> String {
    let count = |states: &[State]| scenes.iter().filter(|it| states.contains(&it.state)).count();
    let [passed, broken, orphans] =
        [&[State::Pass, State::Same][..], &[State::Error], &[State::Orphan]].map(count);
    let mut line = counted(scenes.len() - orphans, "scene");
    if orphans > 0 {
        line += &format!(" and {}", counted(orphans, "orphaned folder"));
    }
    let failed = scenes.len() - passed - broken;
    line += &format!(" in {}: {passed} passed, {failed} failed", counted(reports, "report"));
    if broken > 0 {
        line += &format!(", {broken} with errors");
    }
    line
}
