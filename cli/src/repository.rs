//! What `init` and `adopt` add at the repository's root: lines in `.gitattributes`, and a workflow.

use std::fs;
use std::path::{Path, PathBuf};

use laige_core::io::output::real_path;

use crate::status::{CommandResult, Failure};
use crate::terminal::{shown, slashed};

/// The root of the repository that holds a project, or the project's own folder if none does.
pub(crate) struct RepositoryRoot {
    /// The way there from the working folder.
    path: PathBuf,
    real: PathBuf,
    /// The project's folder, from the root.
    project: PathBuf,
}

impl RepositoryRoot {
    pub(crate) fn of(project: &Path) -> Self {
        let folder = real_path(project).unwrap_or_else(|| project.into());
        let real = folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(&folder);
        let here = real_path(Path::new("")).unwrap_or_default();
        let path = match here.strip_prefix(real) {
            Ok(below) => below.iter().map(|_| "..").collect(),
            Err(_) if real == folder => project.into(),
            Err(_) => real.strip_prefix(&here).unwrap_or(real).into(),
        };
        Self {
            path,
            real: real.into(),
            project: folder.strip_prefix(real).unwrap_or(&folder).into(),
        }
    }

    /// The path of `.gitattributes`, and its bytes with the lines for these folders of goldens added.
    /// There are no bytes if it has all those lines.
    pub(crate) fn attributes(
        &self,
        goldens: &[PathBuf],
    ) -> CommandResult<(PathBuf, Option<Vec<u8>>)> {
        let path = self.path.join(".gitattributes");
        let mut bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            Err(cause) => return Err(Failure::Usage(format!("{}: {cause}", shown(&path)))),
        };
        let old = String::from_utf8_lossy(&bytes).into_owned();
        let mut lines = Vec::new();
        for folder in goldens.iter().filter_map(|folder| real_path(folder)) {
            let Ok(folder) = folder.strip_prefix(&self.real) else { continue };
            let text = "linguist-generated text eol=lf";
            for (name, attributes) in
                [("timeline.txt", text), ("*.json", text), ("*.png", "binary")]
            {
                lines.push(format!("{} {attributes}", pattern(folder, name)));
            }
        }
        lines.retain(|line| !old.lines().any(|other| other.trim() == line));
        if lines.is_empty() {
            return Ok((path, None));
        }
        let end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        if !old.is_empty() && !old.ends_with('\n') {
            bytes.extend(end.bytes());
        }
        let comment =
            "# laige-scene: GitHub folds the goldens' text, and no line end is converted.";
        bytes.extend(format!("{comment}{end}{}{end}", lines.join(end)).bytes());
        Ok((path, Some(bytes)))
    }

    /// The path and the text of the project's workflow, which GitHub looks for only at the root. A
    /// second game in the repository gets a workflow of its own.
    pub(crate) fn workflow(&self, template: &str) -> (PathBuf, String) {
        const KEY: &str = "working-directory: ";
        let folder = slashed(&self.project);
        // A JSON string is a YAML string too.
        let is_plain = folder.chars().all(|c| c.is_ascii_alphanumeric() || "/_-".contains(c))
            && folder.starts_with(char::is_alphabetic)
            && !["true", "false", "null"].contains(&&*folder.to_lowercase());
        let value = if is_plain { folder.clone() } else { serde_json::json!(folder).to_string() };
        let text = if folder.is_empty() {
            template.replace(&format!("        {KEY}.\n"), "")
        } else {
            template.replace(&format!("{KEY}."), &format!("{KEY}{value}"))
        };

        let is_another_games = |other: String| {
            let mut folders = other.lines().filter_map(|line| line.trim().strip_prefix(KEY));
            if folder.is_empty() {
                folders.next().is_some()
            } else {
                !folders.any(|it| it == value)
            }
        };
        let mut path = self.path.join(".github/workflows/laige-scene.yml");
        if fs::read_to_string(&path).is_ok_and(is_another_games) {
            let name = if folder.is_empty() { "root" } else { &folder };
            let name = name.replace(|c: char| !c.is_alphanumeric(), "-");
            path.set_file_name(format!("laige-scene-{name}.yml"));
        }
        (path, text)
    }
}

/// A pattern of `.gitattributes` for the files called `name` at any depth of a folder.
fn pattern(folder: &Path, name: &str) -> String {
    let mut pattern = String::new();
    for c in slashed(folder).chars() {
        match c {
            // A space would end the pattern.
            ' ' => pattern.push_str("[[:space:]]"),
            '*' | '?' | '[' | '\\' | '#' | '!' | '"' => pattern.extend(['\\', c]),
            _ => pattern.push(c),
        }
    }
    format!("{pattern}/**/{name}")
}
