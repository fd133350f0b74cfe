//! Reading a page's calls.
//!
//! A call is three little-endian words of 32 bits, and then its numbers as doubles and its bytes, with
//! zeros up to a whole word. The words are the number of its name, and how many numbers and bytes it has.
//! A call of name 0 gives its bytes as the name that its first number stands for from then on.

use std::borrow::Cow;

use foldhash::HashMap;
use laige_gl::{Call, Refusal};

use crate::Result;

#[derive(Default)]
pub(crate) struct Reader {
    names: HashMap<u32, String>,
}

impl Reader {
    /// Gives each call of a stream to `follow`.
    pub(crate) fn read(
        &mut self,
        mut stream: &[u8],
        mut follow: impl FnMut(&Call<'_>) -> Result,
    ) -> Result {
        let mut numbers = Vec::new();
        while !stream.is_empty() {
            let (name, doubles, bytes) =
                split(&mut stream).ok_or_else(|| Refusal::new("a call is cut short"))?;
            numbers.clear();
            numbers.extend(doubles.as_chunks().0.iter().copied().map(f64::from_le_bytes));
            let mut call = Call { name: Cow::Borrowed(""), numbers, bytes: bytes.into() };
            if name == 0 {
                let (number, text) = (call.uint(0), call.text());
                numbers = call.numbers;
                self.names.insert(number, text);
                continue;
            }
            let name = self.names.get(&name).ok_or_else(|| Refusal::new("a call has no name"))?;
            call.name = Cow::Borrowed(name);
            follow(&call)?;
            numbers = call.numbers;
        }
        Ok(())
    }
}

/// Takes the next call's name, numbers and bytes.
fn split<'a>(stream: &mut &'a [u8]) -> Option<(u32, &'a [u8], &'a [u8])> {
    let mut word = || stream.split_off(..4)?.try_into().ok().map(u32::from_le_bytes);
    let (name, count, length) = (word()?, word()? as usize, word()? as usize);
    let doubles = stream.split_off(..count.checked_mul(8)?)?;
    let padded = stream.split_off(..length.checked_next_multiple_of(4)?)?;
    Some((name, doubles, &padded[..length]))
}
