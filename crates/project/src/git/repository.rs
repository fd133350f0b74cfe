//! A repository: its commits, and what differs between them and the working tree.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::command::{GitError, git, output, path_of};
use super::objects::{ObjectId, Objects};

/// A repository with a working tree. Paths that its methods take and give count from its root.
#[derive(Debug)]
pub(crate) struct Repository {
    /// Absolute, with no link in it.
    root: PathBuf,
    is_shallow: bool,
    pub(super) objects: Objects,
}

impl Repository {
    /// The repository that holds a path, which need not exist.
    pub(crate) fn holding(path: &Path) -> Result<Self, GitError> {
        let path = std::path::absolute(Path::new(".").join(path))?;
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path);
        let mut command = git(folder);
        command.args(["rev-parse", "--is-shallow-repository", "--show-toplevel"]);
        let answer = output(&mut command).map_err(|error| {
            // Where there is a `.git`, git's own words say more: it may belong to another user.
            let real = folder.canonicalize().unwrap_or_default();
            let has_git_folder = real.ancestors().any(|above| above.join(".git").exists());
            match error {
                GitError::Failed(_) if !has_git_folder => GitError::NoRepository,
                other => other,
            }
        })?;
        let mut lines = answer.strip_suffix(b"\n").unwrap_or(&answer).splitn(2, |&b| b == b'\n');
        let is_shallow = lines.next() == Some(b"true");
        let root = path_of(lines.next().ok_or(GitError::NoRepository)?);
        Ok(Self { objects: Objects::of(&root), root, is_shallow })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Whether it is a clone that lacks the older commits.
    pub(crate) fn is_shallow(&self) -> bool {
        self.is_shallow
    }

    /// The commit that a name such as `main` or `HEAD~2` stands for, if there is one.
    pub(crate) fn commit(&self, name: &str) -> Option<ObjectId> {
        // A name such as `:/text` would take the suffix for a part of itself.
        let name = if name.contains(':') { self.objects.id_of(name)?.0 } else { name.into() };
        self.objects.id_of(&format!("{name}^{{commit}}"))
    }

    pub(crate) fn merge_base(&self, a: &ObjectId, b: &ObjectId) -> Option<ObjectId> {
        one_id(&mut self.git(["merge-base", &a.0, &b.0]))
    }

    /// The commits up to `tip` that changed something under `folder`, newest first. Each comes with
    /// its nearest ancestors that are also in the list.
    pub(crate) fn commits_changing(
        &self,
        tip: &ObjectId,
        folder: &Path,
    ) -> Result<Vec<(ObjectId, Vec<ObjectId>)>, GitError> {
        let mut command = self.git(["rev-list", "--topo-order", "--parents", &tip.0, "--"]);
        let lines = output(command.arg(Path::new(".").join(folder)))?;
        let mut commits = Vec::new();
        for line in String::from_utf8_lossy(&lines).lines() {
            let mut ids = line.split(' ').map(|id| ObjectId(id.into()));
            commits.extend(ids.next().map(|commit| (commit, ids.collect())));
        }
        Ok(commits)
    }

    /// The files, links and submodules that differ between two commits.
    pub(crate) fn changes_between(
        &self,
        old: &ObjectId,
        new: &ObjectId,
    ) -> Result<Vec<PathBuf>, GitError> {
        let mut command = self.git(["diff-tree", "-r", "-z", "--name-only", "--no-renames"]);
        paths(command.args(["--ignore-submodules=none", &old.0, &new.0, "--"]))
    }

    /// The tracked paths that may differ between a commit and the working tree. The index is not
    /// refreshed, so a file that was only touched is listed too.
    pub(crate) fn changes_since(&self, commit: &ObjectId) -> Result<Vec<PathBuf>, GitError> {
        let mut command = self.git(["diff-index", "-z", "--name-only", "--no-renames"]);
        paths(command.args(["--ignore-submodules=untracked", &commit.0, "--"]))
    }

    /// The paths in the index. Their files may have been deleted since.
    pub(crate) fn tracked(&self) -> Result<Vec<PathBuf>, GitError> {
        paths(&mut self.git(["ls-files", "-z", "--cached"]))
    }

    /// The files that git neither tracks nor ignores.
    pub(crate) fn untracked(&self) -> Result<Vec<PathBuf>, GitError> {
        paths(&mut self.git(["ls-files", "-z", "--others", "--exclude-standard"]))
    }

    /// Whether git ignores a path.
    pub(crate) fn ignores(&self, path: &Path) -> bool {
        let mut command = self.git(["check-ignore", "--quiet", "--"]);
        // This one command refuses to be told that its paths are literal.
        output(command.env_remove("GIT_LITERAL_PATHSPECS").arg(Path::new(".").join(path))).is_ok()
    }

    /// A blob as it would be checked out at `path`. That is how Git LFS gives a pointer's file.
    pub(super) fn filtered(&self, blob: &ObjectId, path: &Path) -> Result<Vec<u8>, GitError> {
        output(self.git(["cat-file", "--filters", "--path"]).arg(path).arg(&blob.0))
    }

    fn git<const N: usize>(&self, arguments: [&str; N]) -> Command {
        let mut command = git(&self.root);
        command.args(arguments);
        command
    }
}

fn one_id(command: &mut Command) -> Option<ObjectId> {
    let text = String::from_utf8(output(command).ok()?).ok()?;
    let id = text.trim();
    let is_id = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id.then(|| ObjectId(id.into()))
}

/// The paths that a command prints, each ended by a zero byte. A conflicted file comes only once.
fn paths(command: &mut Command) -> Result<Vec<PathBuf>, GitError> {
    let list = output(command)?;
    let mut paths: Vec<PathBuf> =
        list.split(|&byte| byte == 0).filter(|path| !path.is_empty()).map(path_of).collect();
    paths.dedup();
    Ok(paths)
}
