//! The rows for a whole game: `verify` of all its maps, and `review` of an edit to one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::desk::{Desk, exits, run};
use crate::generated;
use crate::table::{Table, Target};
use crate::timing::{Work, race, race_a_few_times};

pub fn generated(table: &mut Table) -> Result<()> {
    let desk = Desk::new()?;
    generated::game(&desk)?;
    measure(table, &desk, Path::new("maps"), "the generated game")
}

/// The same for a folder of Tiled maps in a git repository. It works on a copy of the checkout.
pub fn real(table: &mut Table, maps: &Path) -> Result<()> {
    let desk = Desk::new()?;
    let maps = maps.canonicalize()?;
    let root = maps.ancestors().find(|folder| folder.join(".git").exists());
    let root = root.with_context(|| format!("{} is not in a git repository", maps.display()))?;
    for file in files_under(root)? {
        let copy = desk.path(file.strip_prefix(root)?);
        fs::create_dir_all(copy.parent().context("a file has a folder")?)?;
        fs::copy(file, copy)?;
    }
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    measure(table, &desk, maps.strip_prefix(root)?, &name)
}

fn measure(table: &mut Table, desk: &Desk, folder: &Path, name: &str) -> Result<()> {
    let git =
        |line: &str| run(desk.program("git", &format!("-c user.name=bench -c user.email= {line}")));
    git("init")?;
    run(desk.ours("adopt"))?;
    git("add --all")?;
    git("commit --message adopt")?;

    // Only the maps that are guarded are drawn by the peer.
    let (folder, timelines) = (desk.path(folder), files_under(&desk.path("goldens"))?);
    let is_guarded = |map: &PathBuf| {
        let golden = map.strip_prefix(&folder).unwrap_or(map).join("timeline.txt");
        timelines.iter().any(|timeline| timeline.ends_with(&golden))
    };
    let mut maps: Vec<PathBuf> = files_under(&folder)?.into_iter().filter(is_guarded).collect();
    ensure!(!maps.is_empty(), "`adopt` guards no map of {name}");
    let times = race_a_few_times([exits(0, desk.ours("verify")), rasterize(desk, &maps)])?;
    let work = format!("`verify`, {} maps of {name}", maps.len());
    table.times(&work, "tmxrasterizer, each map once", times, Target::Faster(100.0));

    maps.sort_by_key(|map| fs::metadata(map).map_or(0, |file| file.len()));
    let middling = &maps[maps.len() / 2];
    edit(desk, middling)?;
    run(desk.ours("accept"))?;
    git("commit --all --message edit")?;
    let times = race([exits(1, desk.ours("review HEAD~1..HEAD")), exits(0, desk.ours("verify"))])?;
    table.times(
        &format!("`review`, one edited map of {name}"),
        "that `verify`",
        times,
        Target::AtMost(2.0),
    );
    Ok(())
}

/// Draws each map with a process of its own, as many at once as we have threads.
fn rasterize<'a>(desk: &'a Desk, maps: &'a [PathBuf]) -> Work<'a> {
    let draw = move |map: &PathBuf| {
        let mut command = Command::new("tmxrasterizer");
        let picture = desk.path(format!(".git/{}.png", rayon::current_thread_index().unwrap_or(0)));
        command.arg("--no-smoothing").arg(map).arg(picture).env("QT_QPA_PLATFORM", "offscreen");
        run(command)
    };
    Box::new(move |_| maps.par_iter().with_max_len(1).try_for_each(draw))
}

/// Swaps two tiles of a map whose layers are CSV, so that its picture changes. Other maps get their
/// first tile layer moved by a pixel.
fn edit(desk: &Desk, map: &Path) -> Result<()> {
    const CSV: &str = r#"encoding="csv">"#;
    let text = fs::read_to_string(map)?;
    let mut edits = Vec::new();
    for (start, _) in text.match_indices(CSV) {
        let (head, rest) = text.split_at(start + CSV.len());
        let (data, tail) = rest.split_at(rest.find('<').context("the map is cut short")?);
        let mut cells: Vec<&str> = data.split(',').collect();
        let middle = cells.len() / 2;
        if let Some(other) =
            (middle..cells.len()).find(|&at| cells[at].trim() != cells[middle].trim())
        {
            cells.swap(middle, other);
            edits.push(format!("{head}{}{tail}", cells.join(",")));
        }
    }
    edits.push(text.replacen("<layer ", r#"<layer offsetx="1" "#, 1));
    for edited in edits {
        fs::write(map, edited)?;
        if exits(1, desk.ours("review"))(0).is_ok() {
            return Ok(());
        }
    }
    anyhow::bail!("no edit changed the picture of {}", map.display())
}

/// All but git's own.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.ends_with(".git") {
            continue;
        } else if path.is_dir() {
            files.extend(files_under(&path)?);
        } else if path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}
