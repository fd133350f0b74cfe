//! A report's folder. Nothing in it is replaced or removed unless it can be shown to be a report's.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use laige_core::io::output::Output;
use walkdir::WalkDir;

use super::model::{Address, FORMAT, Report};
use super::page;
use crate::paths::lies_within;
use crate::status::{CommandResult, Failure};
use crate::terminal::shown;

pub(crate) const PAGE: &str = "index.html";

const ENDINGS: [&str; 8] = [
    ".expected.png",
    ".patch.png",
    ".actual.png",
    ".diff.png",
    ".expected.json",
    ".actual.json",
    ".before.png",
    ".after.png",
];

/// Where a report in `folder` expects the evidence.
pub(crate) fn evidence_folder(folder: &Path) -> PathBuf {
    folder.join("files")
}

/// The page of a folder that [`prepare`] has made a report's.
pub(super) fn prepared_page(folder: &Path) -> Output {
    // Among the scenes, it may have been opened since to see what it holds.
    Output::updated(folder.join(PAGE))
}

/// Makes `folder` ready for a report, and gives the place for its evidence. An earlier report is
/// removed, and a folder where some other file would be in the way is refused.
pub(crate) fn prepare(folder: &Path) -> CommandResult<PathBuf> {
    prepare_beside(folder, &[])
}

/// The same, for a command whose `inputs` may be files of the earlier report. Those are left.
pub(crate) fn prepare_beside(folder: &Path, inputs: &[&Path]) -> CommandResult<PathBuf> {
    let (file, evidence) = (folder.join(PAGE), evidence_folder(folder));
    let in_the_way = |file: &Path| {
        Failure::Usage(format!("{} is not a report's; choose another folder", shown(file)))
    };
    let page = Output::chosen(&file, |file| read_report(file).is_some());
    let earlier = read_report(&file);
    if earlier.is_none() && file.symlink_metadata().is_ok() {
        return Err(in_the_way(&file));
    }
    page.check()?;
    let files = evidence_files(folder);
    if let (None, Some(file)) = (&earlier, files.iter().find(|file| is_named_as_ours(file))) {
        return Err(in_the_way(file));
    }

    let linked: HashSet<&str> = earlier.iter().flat_map(|page| page.split('"')).collect();
    for file in files {
        let earlier_file = if linked.contains(&*address(&file, folder)) {
            Output::chosen(&file, |_| true)
        } else if is_named_as_ours(&file) {
            // A run that was cut short has left files that no page links to.
            evidence_file(&file)
        } else {
            continue;
        };
        // What cannot be removed harms nothing.
        if !inputs.iter().any(|input| lies_within(&file, input)) && earlier_file.remove().is_ok() {
            let above = file.ancestors().skip(1).take_while(|above| above.starts_with(&evidence));
            let _ = above.into_iter().try_for_each(fs::remove_dir);
        }
    }
    // From here on the folder is known to be a report's, however the run ends.
    let title = "The run did not finish.".into();
    page::write(
        &Report { format: FORMAT, is_unfinished: true, title, ..Report::default() },
        &page,
    )?;
    Ok(evidence)
}

/// A picture or a dump among a report's evidence. It replaces only one that we wrote.
pub(super) fn evidence_file(path: &Path) -> Output {
    if path.extension().is_some_and(|extension| extension == "png") {
        return Output::picture(path);
    }
    Output::chosen(path, |file| {
        fs::read(file).is_ok_and(|bytes| bytes.starts_with(br#"{"version":1,"frames":["#))
    })
}

/// A page, if it is a report.
pub(super) fn read_report(file: &Path) -> Option<String> {
    let file = Some(file).filter(|file| file.is_file())?;
    fs::read_to_string(file).ok().filter(|text| page::is_report(text))
}

/// The files among a report's evidence whose names end as those of evidence do. No link is followed.
pub(super) fn evidence_files(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(evidence_folder(folder)).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    files.filter(|file| stem(file).is_some()).collect()
}

fn stem(file: &Path) -> Option<String> {
    let name = file.file_name()?.to_string_lossy();
    ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).map(String::from)
}

/// Whether a run could write a file of this name: a number or a compared file's, and an ending.
fn is_named_as_ours(file: &Path) -> bool {
    const COMPARED: [&str; 9] = ["json", "png", "apng", "bmp", "gif", "tga", "webp", "jpg", "jpeg"];
    let Some(stem) = stem(file) else { return false };
    match stem.rsplit_once('.') {
        Some((_, extension)) => COMPARED.contains(&&*extension.to_lowercase()),
        None => stem.len() >= 6 && stem.bytes().all(|byte| byte.is_ascii_digit()),
    }
}

/// A file's address from the page in `folder`, whatever its name holds.
pub(super) fn address(file: &Path, folder: &Path) -> Address {
    let mut address = String::from(".");
    for part in file.strip_prefix(folder).unwrap_or(file) {
        address.push('/');
        address += &page::percent_encoded(part.as_encoded_bytes(), b"-._");
    }
    address
}
