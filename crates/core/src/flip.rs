//! Mirroring and transposing a frame.

use std::fmt;

/// How a frame is mirrored: transposed first, then along x, then along y. It prints as `xyd`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flip {
    pub x: bool,
    pub y: bool,
    pub transpose: bool,
}

impl Flip {
    /// A frame's size as it is drawn.
    pub fn size<T>(self, [width, height]: [T; 2]) -> [T; 2] {
        if self.transpose { [height, width] } else { [width, height] }
    }
}

impl fmt::Display for Flip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = [(self.x, "x"), (self.y, "y"), (self.transpose, "d")];
        letters.iter().filter(|(set, _)| *set).try_for_each(|(_, letter)| f.write_str(letter))
    }
}
