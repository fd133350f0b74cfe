//! The end of what a program prints. It goes into reports, so the user's folders are left out of it.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

const MAX_LINES: usize = 10;
const MAX_BYTES: usize = 4096;

pub(crate) struct Output {
    tail: Arc<Mutex<VecDeque<u8>>>,
    /// It is disconnected when the pipe has ended.
    ended: mpsc::Receiver<()>,
    /// Each folder, and what stands for it.
    aliases: Vec<(String, &'static str)>,
}

impl Output {
    /// Reads a pipe on another thread. `aliases` are tried in order, and then the user's home.
    pub(crate) fn follow(mut reader: PipeReader, aliases: &[(&Path, &'static str)]) -> Self {
        let (tail, (sender, ended)) = (Arc::<Mutex<VecDeque<u8>>>::default(), mpsc::channel());
        let shared = tail.clone();
        std::thread::spawn(move || {
            let (_sender, mut chunk) = (sender, [0; 8192]);
            loop {
                let count = match reader.read(&mut chunk) {
                    Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => return,
                    Ok(count) => count,
                };
                let mut tail = shared.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend(&chunk[..count]);
                let excess = tail.len().saturating_sub(MAX_BYTES);
                tail.drain(..excess);
            }
        });
        let home = std::env::home_dir();
        let all = aliases.iter().copied().chain(home.as_deref().map(|home| (home, "~")));
        let spellings = all.flat_map(|(folder, alias)| {
            let plain = folder.components().collect();
            [Some(plain), folder.canonicalize().ok()]
                .into_iter()
                .flatten()
                .map(move |it| (it, alias))
        });
        let aliases = spellings
            .filter(|(folder, _)| folder.parent().is_some())
            .map(|(folder, alias)| (folder.to_string_lossy().into_owned(), alias));
        Self { tail, ended, aliases: aliases.collect() }
    }

    /// The last lines, once the program has ended.
    pub(crate) fn last_lines(&self) -> Vec<String> {
        // A process that it left behind may hold the pipe open.
        let _ = self.ended.recv_timeout(Duration::from_secs(1));
        let mut tail = self.tail.lock().unwrap_or_else(PoisonError::into_inner);
        let is_cut = tail.len() == MAX_BYTES;
        let mut text = String::from_utf8_lossy(tail.make_contiguous()).into_owned();
        for (folder, alias) in &self.aliases {
            text = replace_folder(&text, folder, alias);
        }
        let mut lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        // A line that was cut may hold the rest of a folder's path.
        if is_cut && lines.len() > 1 {
            lines.remove(0);
        }
        lines[lines.len().saturating_sub(MAX_LINES)..].iter().map(|&line| line.into()).collect()
    }
}

/// Replaces a folder's path where it is not a part of a longer name.
fn replace_folder(text: &str, folder: &str, alias: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(folder) {
        let end = at + folder.len();
        if !text[..at].ends_with(char::is_alphanumeric) && !text[end..].starts_with(is_in_name) {
            replaced.extend([&text[done..at], alias]);
            done = end;
        }
    }
    replaced + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_folders_are_replaced() {
        let text = "/root/a '/root' /rooted /var/root/b";
        assert_eq!(replace_folder(text, "/root", "~"), "~/a '~' /rooted /var/root/b");
    }
}
