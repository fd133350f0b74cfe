//! A C array, which comes as a pointer with a length beside it.

use std::ffi::c_int;

/// An array that the game passed, with its length.
#[repr(transparent)]
pub(super) struct Array<T>(*const T);

impl<T> Clone for Array<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Array<T> {}

impl<T> Array<T> {
    pub(super) fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Its items. `count` is the length that came with it.
    pub(super) fn items(&self, count: c_int) -> &[T] {
        match usize::try_from(count) {
            // SAFETY: SDL's manual asks for `count` items there, and only the game makes one.
            Ok(count) if !self.0.is_null() => unsafe { std::slice::from_raw_parts(self.0, count) },
            _ => &[],
        }
    }
}
