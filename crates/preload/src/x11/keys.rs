//! Keys by SDL's names, as scripts give them, and by X's.

use std::ffi::CString;

use super::xlib;
use crate::text::Text;

/// Each name of SDL's that is longer than a character and is not X's too, with X's.
const RENAMED: &str = "Backspace=BackSpace,Space=space,CapsLock=Caps_Lock,PageUp=Prior,PageDown=Next,\
    PrintScreen=Print,ScrollLock=Scroll_Lock,Numlock=Num_Lock,Application=Menu,Left Shift=Shift_L,\
    Right Shift=Shift_R,Left Ctrl=Control_L,Right Ctrl=Control_R,Left Alt=Alt_L,Right Alt=Alt_R,\
    Left GUI=Super_L,Right GUI=Super_R,Keypad Enter=KP_Enter,Keypad /=KP_Divide,Keypad *=KP_Multiply,\
    Keypad -=KP_Subtract,Keypad +=KP_Add,Keypad .=KP_Delete,Keypad 0=KP_Insert,Keypad 1=KP_End,\
    Keypad 2=KP_Down,Keypad 3=KP_Next,Keypad 4=KP_Left,Keypad 5=KP_Begin,Keypad 6=KP_Right,\
    Keypad 7=KP_Home,Keypad 8=KP_Up,Keypad 9=KP_Prior";
const SAME: &str = "Return Escape Tab Pause Insert Home End Delete Left Right Up Down \
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12";
/// The keys whose name is a character. That character, in lower case, is also the keysym.
const CHARACTERS: &str = r"ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890`-=[]\;',./";

/// Each key's name, and its keysym when Shift is up.
fn all() -> impl Iterator<Item = (&'static str, usize)> {
    let renamed = RENAMED.split(',').filter_map(|pair| pair.split_once('='));
    let named =
        renamed.chain(SAME.split_whitespace().map(|name| (name, name))).map(|(name, own)| {
            (name, xlib::XStringToKeysym(Text::of(&CString::new(own).unwrap_or_default())))
        });
    let characters = CHARACTERS.bytes().enumerate();
    characters
        .map(|(at, byte)| (&CHARACTERS[at..=at], byte.to_ascii_lowercase().into()))
        .chain(named)
}

pub(crate) fn keysym(name: &str) -> Option<usize> {
    all().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, keysym)| keysym)
}

pub(crate) fn name(keysym: usize) -> Option<&'static str> {
    all().find(|&(_, other)| other == keysym).map(|(name, _)| name)
}
