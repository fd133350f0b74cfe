//! The old side of a failure, from git. Goldens may be only hashes, so the scene is loaded again as it
//! was in the commit that wrote its timeline.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::{Case, SceneKey};
use super::config::{ProjectFile, SuiteConfig, paths};
use super::store::Golden;
use crate::git::{Gap, GitError, ObjectId, Repository, Revision};
use laige_core::io::store::{Disk, FileStore};
use laige_core::limits::FILE_BYTES;
use laige_core::text::slashed;
use laige_frame::source::Source;
use laige_import::reach;

/// Why a scene cannot be had as it was accepted. It prints as one line that says what would tell more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NoHistory {
    Git(GitError),
    /// The commit that wrote the timeline may be older than the clone's oldest.
    ShallowClone,
    NotCommitted,
    /// The commit with this short id lacks something that the scene needs.
    Lacks(Gap, String),
    /// In the commit that wrote the timeline, the scene does not load, or gives another timeline.
    OtherScene,
}

impl fmt::Display for NoHistory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("To see the old picture and each change by name, ")?;
        match self {
            Self::Git(GitError::NotInstalled) => f.write_str("install git."),
            Self::Git(GitError::NoRepository) => {
                f.write_str("commit the scenes and their goldens to a git repository.")
            }
            Self::Git(failure) => write!(f, "mend this: {failure}"),
            Self::ShallowClone => f.write_str(
                "fetch this shallow clone's history: `git fetch --unshallow`, or `fetch-depth: 0` in CI.",
            ),
            Self::NotCommitted => {
                f.write_str("commit the goldens to git after accepting; these are not committed.")
            }
            Self::Lacks(Gap::Missing(path), commit) => write!(
                f,
                "commit each file with the goldens; {} is missing from commit {commit}.",
                slashed(path)
            ),
            Self::Lacks(Gap::LfsPointer(path), commit) => write!(
                f,
                "run `git lfs fetch --all`; in commit {commit}, {} is a Git LFS pointer.",
                slashed(path)
            ),
            Self::Lacks(Gap::Submodule(path), _) => write!(
                f,
                "keep pictures and quads too; git holds no old files of the submodule {}.",
                slashed(path)
            ),
            Self::OtherScene => f.write_str(
                "commit goldens together with the change that they accept; the commit that wrote \
                 these has a scene that does not give them.",
            ),
        }
    }
}

/// Finds old scenes. Git is first run when one is asked for, and then once for each suite.
#[derive(Debug, Default)]
pub(crate) struct History {
    /// By the suite's folder of goldens.
    logs: HashMap<PathBuf, Result<Log, NoHistory>>,
}

impl History {
    /// The scene as it was in the commit that wrote its stored timeline, and whether its own file has
    /// been edited since. The caller checks that it gives that timeline, and if not asks
    /// [`why_another`](Self::why_another).
    pub(crate) fn accepted_scene(
        &mut self,
        case: &Case,
    ) -> Result<(Box<dyn Source>, bool), NoHistory> {
        let log = self.log(case)?;
        let commit = log.writer_of(&timeline_of(case))?;
        let revision = Arc::new(log.revision(commit));
        let scene = case.former.as_ref().map_or(&case.place, |former| &former.place);
        let old = load(scene, &suite_at(&revision, &case.suite)).map_err(|_| {
            match (log.why_another(commit), revision.gaps().into_iter().next()) {
                (NoHistory::OtherScene, Some(gap)) => NoHistory::Lacks(gap, commit.short().into()),
                (reason, _) => reason,
            }
        })?;
        Ok((old, is_edited(case, &revision)))
    }

    /// Why the scene from [`accepted_scene`](Self::accepted_scene) gives another timeline.
    pub(crate) fn why_another(&mut self, case: &Case) -> NoHistory {
        let reason = self.log(case).and_then(|log| {
            let commit = log.writer_of(&timeline_of(case))?;
            Ok(log.why_another(commit))
        });
        reason.unwrap_or_else(|reason| reason)
    }

    fn log(&mut self, case: &Case) -> Result<&Log, NoHistory> {
        let goldens = &case.suite.goldens;
        let log = self.logs.entry(goldens.clone()).or_insert_with(|| Log::of(goldens));
        log.as_ref().map_err(NoHistory::clone)
    }
}

/// Whether a scene's own file has other lines than in a revision. A level may have a file of its own.
fn is_edited(case: &Case, revision: &Revision) -> bool {
    let mut file = case.scene.clone();
    if case.place.level.is_some() {
        let mut files = reach(&case.scene, &case.options).files.into_iter();
        file = files.find(|file| file.extension() == Some("ldtkl".as_ref())).unwrap_or(file);
    }
    let (Ok(old), Ok(new)) = (revision.read(&file, FILE_BYTES), Disk.read(&file, FILE_BYTES))
    else {
        return true;
    };
    // Git may have changed the ends of lines as it checked the file out.
    let [old, new] = [&old, &new].map(|bytes| bytes.iter().filter(|&&byte| byte != b'\r'));
    !old.eq(new)
}

fn timeline_of(case: &Case) -> PathBuf {
    let folder = case.former.as_ref().map_or(&case.goldens, |former| &former.goldens);
    folder.join(Golden::Timeline.file_name())
}

/// The suite as a revision's own project file has it, under the same flags. If the revision has no
/// such suite, today's settings are the best guess.
fn suite_at(revision: &Arc<Revision>, today: &SuiteConfig) -> SuiteConfig {
    let mut suite = today.clone();
    if let Some(path) = &today.project_file
        && revision.is_file(path)
        && let Ok(file) = ProjectFile::read_from(&**revision, path)
        && let Some(old) = file.suites.iter().find(|old| old.goldens == today.stored.goldens)
    {
        suite.stored = old.clone();
        if today.given.scenes.is_none() {
            suite.scenes = old.scenes.clone().unwrap_or(suite.scenes);
        }
    }
    suite.base_options = suite.base_options.store(revision.clone());
    suite
}

fn load(scene: &SceneKey, suite: &SuiteConfig) -> laige_core::error::Result<Box<dyn Source>> {
    laige_import::load(&suite.scenes.join(&scene.file), &scene.picked_in(suite.load_options()))
}

/// The commits that changed a folder of goldens.
#[derive(Debug)]
struct Log {
    repository: Arc<Repository>,
    newest: ObjectId,
    /// Each commit's nearest ancestors among these commits.
    parents: HashMap<ObjectId, Vec<ObjectId>>,
}

impl Log {
    fn of(goldens: &Path) -> Result<Self, NoHistory> {
        let repository = Repository::holding(goldens).map_err(NoHistory::Git)?;
        let head = repository.commit("HEAD").ok_or(NoHistory::NotCommitted)?;
        let folder = paths::within(&Disk.identity(goldens), repository.root());
        let folder = folder.ok_or(NoHistory::NotCommitted)?;
        let commits = repository.commits_changing(&head, &folder).map_err(NoHistory::Git)?;
        let (newest, _) = commits.first().cloned().ok_or(NoHistory::NotCommitted)?;
        Ok(Self {
            repository: Arc::new(repository),
            newest,
            parents: commits.into_iter().collect(),
        })
    }

    fn revision(&self, commit: &ObjectId) -> Revision {
        Revision::new(&self.repository, commit, commit.short())
    }

    /// The commit that gave a file the text that it has on disk.
    fn writer_of(&self, file: &Path) -> Result<&ObjectId, NoHistory> {
        let file = &Disk.identity(file);
        let newest = self.revision(&self.newest);
        // A checkout may have changed the line ends.
        let text = |store: &dyn FileStore| {
            let mut bytes = store.read(file, FILE_BYTES).ok()?;
            bytes.retain(|&byte| byte != b'\r');
            Some(bytes)
        };
        let committed = text(&newest);
        if committed.is_none() || committed != text(&Disk) {
            return Err(NoHistory::NotCommitted);
        }
        // As `git log FILE` does, follow whichever parent already had this very file.
        let (blob, mut commit) = (newest.blob(file), &self.newest);
        let has_blob = |parent: &&ObjectId| self.revision(parent).blob(file) == blob;
        while let Some(parent) = self.parents_of(commit).iter().find(has_blob) {
            commit = parent;
        }
        Ok(commit)
    }

    fn parents_of(&self, commit: &ObjectId) -> &[ObjectId] {
        self.parents.get(commit).map_or(&[], Vec::as_slice)
    }

    /// The oldest commit of a shallow clone seems to have written every file that it holds.
    fn why_another(&self, commit: &ObjectId) -> NoHistory {
        if self.repository.is_shallow() && self.parents_of(commit).is_empty() {
            NoHistory::ShallowClone
        } else {
            NoHistory::OtherScene
        }
    }
}
