//! C strings that come with a hooked call.

use std::ffi::{CStr, c_char};

/// A C string that a library or the game gave, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

impl Text {
    /// The caller keeps `text` alive for as long as the result is used.
    pub(crate) const fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    /// The caller keeps a string at `start` for as long as the result is used.
    pub(crate) fn at(start: *const c_char) -> Self {
        Self(start)
    }

    pub(crate) fn as_ptr(self) -> *const c_char {
        self.0
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        if self.0.is_null() {
            return &[];
        }
        // SAFETY: It is a string, and it lives for as long as the call that it came with.
        unsafe { CStr::from_ptr(self.0) }.to_bytes()
    }

    /// Its first bytes, for a function that was given this length with it and needs no closing zero.
    pub(crate) fn first(&self, length: usize) -> &[u8] {
        if self.0.is_null() {
            return &[];
        }
        // SAFETY: The game passed that many bytes, which live for as long as its call.
        unsafe { std::slice::from_raw_parts(self.0.cast(), length) }
    }

    pub(crate) fn to_text(self) -> String {
        String::from_utf8_lossy(self.bytes()).into_owned()
    }
}
