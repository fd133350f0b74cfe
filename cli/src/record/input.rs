//! Reading and checking an input file before the game is started.

use std::path::Path;

use super::fault::{Fault, InputMistake};
use super::input_file::{Action, Input};

/// The file's text, with a plain `\n` after each line.
pub(super) fn read(path: &Path) -> Result<String, Fault> {
    let text =
        laige_core::io::text_file::read_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
    for (number, line) in (1..).zip(text.lines()) {
        Input::parse(line)
            .map_err(|it| Fault::Input(path.into(), number, InputMistake::Syntax(it)))?;
    }
    Ok(text)
}

/// Only the game's SDL knows the names of keys, so it is the recorder that finds a wrong one.
pub(super) fn unknown_key(path: &Path, text: &str, number: u32) -> Fault {
    let line = (1..).zip(text.lines()).find(|(other, _)| *other == number).unwrap_or_default().1;
    let name = match Input::parse(line) {
        Ok(Some(Input { action: Action::Key { name, .. }, .. })) => name,
        _ => String::new(),
    };
    Fault::Input(path.into(), number, InputMistake::UnknownKey(name))
}
