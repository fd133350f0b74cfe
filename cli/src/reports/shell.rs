//! The `accept` command to paste into a shell.

use std::fmt::Write;

use laige_scene::printable;

pub(crate) struct Accepting {
    /// Long flags, each with its value if it takes one.
    pub(crate) flags: Vec<(String, Option<String>)>,
    /// The filters of the run.
    pub(crate) filters: Vec<String>,
}

impl Accepting {
    pub(super) fn command(&self, filters: &[String]) -> String {
        let mut words = vec!["laige-scene accept".to_owned()];
        // A name that starts with a hyphen must not be taken for a flag.
        words.extend(filters.iter().map(|name| {
            if name.starts_with('-') { quoted(&format!("./{name}")) } else { quoted(name) }
        }));
        words.extend(self.flags.iter().map(|(flag, value)| match value {
            Some(value) => format!(
                "--{flag}{}{}",
                if value.starts_with('-') { '=' } else { ' ' },
                quoted(value)
            ),
            None => format!("--{flag}"),
        }));
        words.join(" ")
    }
}

/// One word for a POSIX shell, on one line.
fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "/._-+,:@".contains(c)) {
        word.into()
    } else if printable(word) == word {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        let mut escaped = String::new();
        for byte in word.bytes() {
            let _ = match byte {
                b' '..=b'~' if !br"\'".contains(&byte) => escaped.write_char(byte.into()),
                _ => write!(escaped, "\\{byte:03o}"),
            };
        }
        format!("$'{escaped}'")
    }
}
