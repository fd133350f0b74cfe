//! Reading blobs and trees through one long-lived `git cat-file --batch`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::command::{Git, path_of};
use laige_core::io::file_error::FileError;

/// The id of a commit, a tree or a blob, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ObjectId(pub(super) String);

impl ObjectId {
    /// Enough of it for people.
    pub(crate) fn short(&self) -> &str {
        self.0.get(..9).unwrap_or(&self.0)
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What a name in a tree stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    File(ObjectId),
    /// A symbolic link. Its blob is the path that it leads to.
    Link(ObjectId),
    Folder(ObjectId),
    /// A folder of the index, which has no id.
    Listed(Arc<Tree>),
    /// It has the id of a commit in another repository.
    Submodule(ObjectId),
}

impl Entry {
    pub(super) fn new(mode: &[u8], id: ObjectId) -> Self {
        match mode {
            b"40000" | b"040000" => Self::Folder(id),
            b"120000" => Self::Link(id),
            b"160000" => Self::Submodule(id),
            _ => Self::File(id),
        }
    }
}

pub(super) type Tree = BTreeMap<OsString, Entry>;

/// A repository's objects. The process starts at the first read.
#[derive(Debug)]
pub(super) struct Objects {
    git: Git,
    batch: Mutex<Option<Batch>>,
    /// By the id of a tree or of a commit. Commits share most of their trees.
    trees: Mutex<HashMap<ObjectId, Arc<Tree>>>,
}

impl Objects {
    pub(super) fn of(git: Git) -> Self {
        Self { git, batch: Mutex::default(), trees: Mutex::default() }
    }

    /// The bytes of a blob that has at most `limit` of them.
    pub(super) fn blob(&self, id: &ObjectId, limit: u64) -> Result<Vec<u8>, FileError> {
        self.read(&id.0, limit).map(|(_, bytes)| bytes)
    }

    /// The object that a name stands for. Asking the process that reads them saves starting another.
    pub(super) fn id_of(&self, name: &str) -> Option<ObjectId> {
        const MAX_BYTES: u64 = 1 << 28;
        if name.contains(['\n', '\r']) {
            return None;
        }
        self.read(name, MAX_BYTES).ok().map(|(id, _)| id)
    }

    /// The tree with this id, or the top tree of the commit with this id.
    pub(super) fn tree(&self, id: &ObjectId) -> Result<Arc<Tree>, FileError> {
        /// A long search of history would otherwise keep every tree that it has passed.
        const MAX_TREES: usize = 8_192;
        let trees = || self.trees.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree) = trees().get(id) {
            return Ok(Arc::clone(tree));
        }
        let (_, bytes) = self.read(&format!("{id}^{{tree}}"), u64::MAX)?;
        let tree = parse_tree(&bytes, id.0.len() / 2)
            .ok_or_else(|| FileError::Unavailable(format!("git's tree {id} is damaged")))?;
        let (tree, mut trees) = (Arc::new(tree), trees());
        if trees.len() >= MAX_TREES {
            trees.clear();
        }
        trees.insert(id.clone(), Arc::clone(&tree));
        Ok(tree)
    }

    fn read(&self, name: &str, limit: u64) -> Result<(ObjectId, Vec<u8>), FileError> {
        let unavailable = || {
            FileError::Unavailable(format!(
                "git cannot give its object {name}; in a partial clone, the remote must be in reach"
            ))
        };
        let mut slot = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        let mut batch = match slot.take() {
            Some(batch) => batch,
            None => Batch::start(&self.git).map_err(|_| unavailable())?,
        };
        // After a failure the process is dropped, since the rest of its answer is still to be read.
        let (id, size) = batch.request(name).ok().flatten().ok_or_else(unavailable)?;
        if size > limit {
            return Err(FileError::TooLarge(limit));
        }
        let bytes = batch.receive(size).map_err(|_| unavailable())?;
        *slot = Some(batch);
        Ok((id, bytes))
    }
}

/// The running `cat-file`. It also ends by itself when this process does, as its input closes.
#[derive(Debug)]
struct Batch {
    process: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Batch {
    fn start(git: &Git) -> io::Result<Self> {
        let mut command = git.command(["cat-file", "--batch"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        match (process.stdin.take(), process.stdout.take()) {
            (Some(requests), Some(answers)) => {
                Ok(Self { process, requests, answers: BufReader::new(answers) })
            }
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// Asks for an object, and gives its id and size. The answer opens with `ID TYPE SIZE`, or `NAME missing`.
    fn request(&mut self, name: &str) -> io::Result<Option<(ObjectId, u64)>> {
        self.requests.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let [id, _, size] = header.split_whitespace().collect::<Vec<_>>()[..] else {
            return Ok(None);
        };
        Ok(size.parse().ok().map(|size| (ObjectId(id.into()), size)))
    }

    fn receive(&mut self, size: u64) -> io::Result<Vec<u8>> {
        // A line end follows the object.
        let mut bytes = vec![0; size as usize + 1];
        self.answers.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Each entry of a tree is its mode in octal, a space, its name, a zero byte, and its id as bytes.
fn parse_tree(mut bytes: &[u8], id_length: usize) -> Option<Tree> {
    let mut tree = Tree::new();
    while !bytes.is_empty() {
        let (mode, rest) = bytes.split_at(memchr::memchr(b' ', bytes)?);
        let (name, rest) = rest[1..].split_at(memchr::memchr(0, &rest[1..])?);
        let (id, rest) = rest[1..].split_at_checked(id_length)?;
        tree.insert(path_of(name).into_os_string(), Entry::new(mode, ObjectId(hex(id))));
        bytes = rest;
    }
    Some(tree)
}

pub(super) fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| b"0123456789abcdef"[digit as usize] as char).collect()
}
