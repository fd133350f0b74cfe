//! What `adopt` adds at the repository's root: lines in `.gitattributes`, and a workflow.

use std::fs;
use std::path::{Path, PathBuf};

use crate::paths::resolve;
use crate::status::{CommandResult, Failure};
use crate::terminal::{shown, slashed};

const WORKFLOW: &str = include_str!("../../../../templates/adopt/workflow.yml");

/// The root of the repository that holds a project, or the project's own folder if none does.
pub(super) struct RepositoryRoot {
    /// The way there from the working folder.
    path: PathBuf,
    real: PathBuf,
    /// The project's folder, from the root.
    project: PathBuf,
}

impl RepositoryRoot {
    pub(super) fn of(project: &Path) -> Self {
        let folder = resolve(project).unwrap_or_else(|| project.into());
        let real = folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(&folder);
        let here = resolve(Path::new("")).unwrap_or_default();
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
    pub(super) fn attributes(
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
        for folder in goldens.iter().filter_map(|folder| resolve(folder)) {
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

    /// The workflow's path and text. A second game in the repository gets a workflow of its own.
    pub(super) fn workflow(&self) -> (PathBuf, String) {
        let mut path = self.path.join(".github/workflows/laige-scene.yml");
        if self.project.as_os_str().is_empty() {
            return (path, WORKFLOW.replace("        working-directory: .\n", ""));
        }
        let folder = slashed(&self.project);
        // A JSON string is a YAML string too.
        let is_plain = folder.chars().all(|c| c.is_ascii_alphanumeric() || "/_-".contains(c))
            && folder.starts_with(char::is_alphabetic);
        let value = if is_plain { folder.clone() } else { serde_json::json!(folder).to_string() };
        let line = format!("working-directory: {value}");
        let is_ours = |text: String| text.lines().any(|other| other.trim() == line);
        if fs::read_to_string(&path).is_ok_and(|text| !is_ours(text)) {
            let name = folder.replace(|c: char| !c.is_alphanumeric(), "-");
            path.set_file_name(format!("laige-scene-{name}.yml"));
        }
        (path, WORKFLOW.replace("working-directory: .", &line))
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
