//! The keyboard and the mouse that the game sees. The keyboard has the US layout on every machine.

use std::ffi::{CStr, CString};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicU16, Ordering::Relaxed};

use super::abi::{self, Message};
use crate::protocol::Action;
use crate::text::Text;

/// Whether each key is down, by scancode. The game keeps a pointer to this.
pub(crate) static KEYS: [AtomicU8; 512] = [const { AtomicU8::new(0) }; 512];

pub(crate) struct Mouse {
    pub(crate) position: [i32; 2],
    /// How far it has moved since the game last asked that.
    pub(crate) change: [i32; 2],
    pub(crate) buttons: u32,
    pub(crate) is_relative: bool,
    /// The last press since it moved: its button, its tick, and how many clicks it made.
    last_press: Option<(u8, u32, u8)>,
}

pub(crate) static MOUSE: Mutex<Mouse> = Mutex::new(Mouse {
    position: [0; 2],
    change: [0; 2],
    buttons: 0,
    is_relative: false,
    last_press: None,
});

/// `SDL_Keymod`. Keys change it, and so may the game.
pub(crate) static MODIFIERS: AtomicU16 = AtomicU16::new(0);

const SHIFT: u16 = 3;
const CONTROL_ALT_AND_GUI: u16 = 0xfc0;
const NUM_LOCK: u16 = 0x1000;
const CAPS_LOCK: u16 = 0x2000;
const SCROLL_LOCK: u16 = 0x8000;

/// The modifiers after a key has gone down or up.
fn modified(modifiers: u16, scancode: i32, down: bool) -> u16 {
    /// Control, shift, alt and GUI, on the left and then on the right.
    const HELD: [u16; 8] = [0x40, 0x1, 0x100, 0x400, 0x80, 0x2, 0x200, 0x800];
    match (scancode, down) {
        (224..232, true) => modifiers | HELD[scancode as usize - 224],
        (224..232, false) => modifiers & !HELD[scancode as usize - 224],
        (57, true) => modifiers ^ CAPS_LOCK,
        (71, true) => modifiers ^ SCROLL_LOCK,
        (83, true) => modifiers ^ NUM_LOCK,
        _ => modifiers,
    }
}

/// The scancode of the key that SDL calls `name`.
pub(crate) fn scancode(name: &str) -> Option<i32> {
    let name = CString::new(name).ok()?;
    Some(abi::SDL_GetScancodeFromName(Text::of(&name))).filter(|&scancode| scancode != 0)
}

impl Mouse {
    /// Changes the state of the devices as an action does, and gives the events that tell of it.
    pub(crate) fn apply(&mut self, action: &Action, tick: u32) -> Vec<Message> {
        match *action {
            Action::Key { ref name, down } => {
                scancode(name).map(|key| press_key(key, down)).unwrap_or_default()
            }
            Action::Move(position) => {
                let change = [0, 1].map(|axis| position[axis] - self.position[axis]);
                self.change = [0, 1].map(|axis| self.change[axis] + change[axis]);
                self.position = position;
                self.last_press =
                    self.last_press.filter(|_| change.iter().all(|step| step.abs() <= 2));
                vec![Message::Motion { position, change, buttons: self.buttons }]
            }
            Action::Button { button, down } => {
                /// The most ticks between the presses of a double click.
                const DOUBLE_CLICK: u32 = 30;
                let bit = 1 << (button - 1);
                self.buttons = if down { self.buttons | bit } else { self.buttons & !bit };
                let earlier = self.last_press.filter(|&(other, at, _)| {
                    other == button && (!down || tick - at < DOUBLE_CLICK)
                });
                let clicks = earlier.map_or(1, |(.., clicks)| clicks.saturating_add(down.into()));
                if down {
                    self.last_press = Some((button, tick, clicks));
                }
                vec![Message::Button { button, down, clicks, position: self.position }]
            }
            Action::Wheel(turn) => vec![Message::Wheel { turn, position: self.position }],
            Action::PadButton { .. } | Action::PadAxis { .. } => Vec::new(),
        }
    }
}

fn press_key(scancode: i32, down: bool) -> Vec<Message> {
    KEYS[scancode as usize].store(down.into(), Relaxed);
    let name = abi::SDL_GetScancodeName(scancode);
    let keycode = match name.bytes() {
        &[character] => character.to_ascii_lowercase().into(),
        _ => abi::SDL_GetKeyFromName(name),
    };
    let modifiers = modified(MODIFIERS.load(Relaxed), scancode, down);
    MODIFIERS.store(modifiers, Relaxed);
    let mut messages = vec![Message::Key { scancode, keycode, modifiers, down }];
    if down && modifiers & CONTROL_ALT_AND_GUI == 0 {
        let text = match name.bytes().strip_prefix(b"Keypad ") {
            Some(&[key @ (b'/' | b'*' | b'-' | b'+')]) => typed(key.into(), 0),
            Some(&[key]) if modifiers & NUM_LOCK != 0 => typed(key.into(), 0),
            _ => typed(keycode, modifiers),
        };
        messages.extend(text.map(Message::Text));
    }
    messages
}

/// The text that a key types.
fn typed(keycode: u32, modifiers: u16) -> Option<&'static CStr> {
    const PLAIN: &[u8] = br"`1234567890-=[]\;',./";
    const SHIFTED: &[u8] = br#"~!@#$%^&*()_+{}|:"<>?"#;
    /// Each character as a C string. SDL3's event only points to its text.
    static TEXTS: [[u8; 2]; 128] = {
        let (mut texts, mut character) = ([[0; 2]; 128], 0);
        while character < 128 {
            texts[character][0] = character as u8;
            character += 1;
        }
        texts
    };
    let mut character = u8::try_from(keycode).ok().filter(|key| (b' '..=b'~').contains(key))?;
    let is_locked = modifiers & CAPS_LOCK != 0 && character.is_ascii_alphabetic();
    if (modifiers & SHIFT != 0) != is_locked {
        let symbol = PLAIN.iter().position(|&plain| plain == character);
        character = symbol.map_or(character.to_ascii_uppercase(), |index| SHIFTED[index]);
    }
    CStr::from_bytes_with_nul(&TEXTS[usize::from(character)]).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shift_types_capitals_and_symbols() {
        let keys =
            [(b'a', 0), (b'a', 1), (b'/', 2), (b'\r', 0), (b'a', CAPS_LOCK | 1), (b'/', CAPS_LOCK)];
        let texts = keys.map(|(key, modifiers)| typed(key.into(), modifiers));
        assert_eq!(texts, [Some(c"a"), Some(c"A"), Some(c"?"), None, Some(c"a"), Some(c"/")]);
    }
}
