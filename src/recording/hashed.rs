//! A recording's golden: the same recording, with hashes in the place of texels.
//!
//! It names the old side's draws at any tick. So that it is small, and the same from run to run,
//! keys are numbered afresh and draws that touch no pixel are left out. Its ticks hash as the
//! recording's do.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use super::line::{Header, Key, Line, QuadLine, Texels};
use super::player::{Purpose, Tape};
use crate::base::error::Result;
use crate::frame::surface::Surface;

/// Writes the golden's text.
pub(crate) fn write(tape: &Tape, out: &mut dyn Write) -> Result<()> {
    let mut player = tape.play(Purpose::Hashes)?;
    writeln!(out, "{}", Header { captures: None, ..player.header.clone() })?;
    let mut keys = Keys::default();
    while let Some(mut line) = player.next_line()? {
        match &mut line {
            Line::Texture { key, texels, .. } | Line::Update { key, texels, .. } => {
                *key = keys.number(key);
                if let Texels::Given(surface) = texels {
                    *surface = Surface::with_hash(surface.size, surface.hash, None);
                }
            }
            Line::Target(Some(key)) | Line::Quad(QuadLine { texture: Some(key), .. }) => {
                *key = keys.number(key);
            }
            Line::Free(key) => *key = keys.free(key),
            Line::Unsupported(_) => continue,
            _ => {}
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

/// Gives each live texture the least number that no other has.
#[derive(Default)]
struct Keys {
    live: HashMap<Key, i128>,
    freed: BTreeSet<i128>,
}

impl Keys {
    fn number(&mut self, key: &Key) -> Key {
        let next = self.live.len() as i128;
        let number = self.live.entry(key.clone());
        Key::Number(*number.or_insert_with(|| self.freed.pop_first().unwrap_or(next)))
    }

    fn free(&mut self, key: &Key) -> Key {
        let number = self.number(key);
        self.freed.extend(self.live.remove(key));
        number
    }
}
