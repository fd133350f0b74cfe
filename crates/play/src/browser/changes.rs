//! A tick's calls are mostly those of the tick before, and the browser is slow to pass on what a page
//! sends. So the page sends only the words that have changed.
//!
//! In little-endian words of 32 bits, that is how many words the calls have, and then a group for each 16
//! of them. A group starts with a mask. Its low half marks the words that follow it, and its high half
//! those that have become 0, which is the low word of any small whole number's double. A new page marks
//! every word.

/// The calls of the last tick.
#[derive(Default)]
pub(super) struct Earlier(Vec<[u8; 4]>);

impl Earlier {
    /// Gives the calls after these changes, unless those are cut short.
    pub(super) fn apply(&mut self, changes: &[u8]) -> Option<Vec<u8>> {
        let mut given = changes.as_chunks::<4>().0.iter().copied();
        let count = u32::from_le_bytes(given.next()?) as usize;
        if count.div_ceil(16) > given.len() {
            return None;
        }
        self.0.resize(count, [0; 4]);
        for words in self.0.chunks_mut(16) {
            let mut bits = u32::from_le_bytes(given.next()?);
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                *words.get_mut(bit % 16)? = if bit < 16 { given.next()? } else { [0; 4] };
                bits &= bits - 1;
            }
        }
        Some(self.0.as_flattened().to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_are_not_marked_stay() {
        let mut earlier = Earlier::default();
        assert_eq!(earlier.apply(b"\x02\0\0\0\x03\0\0\0abcdefgh").unwrap(), b"abcdefgh");
        assert_eq!(earlier.apply(b"\x03\0\0\0\x04\0\x01\0IJKL").unwrap(), b"\0\0\0\0efghIJKL");
        assert_eq!(earlier.apply(b"\x03\0\0\0\x05\0\0\0ABCD"), None);
        assert_eq!(earlier.apply(b"\xff\xff\xff\xff"), None);
    }
}
