//! One call, and the reader of calls.

use std::borrow::Cow;

/// A function's name and arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Call<'a> {
    pub name: Cow<'a, str>,
    /// The arguments in order. A pointer to a few numbers is replaced by those numbers, and one to
    /// pixels, vertices or indices is its address. A number that is missing reads as 0.
    pub numbers: Vec<f64>,
    /// The contents of a buffer, or a text.
    pub bytes: Cow<'a, [u8]>,
}

/// The parts of a name such as `glColor4ubv` or `glUniformMatrix2x3fv`.
pub(crate) struct Family<'a> {
    /// Such as `glColor`.
    pub(crate) stem: &'a str,
    /// The components of a vector, or the columns and rows of a matrix.
    pub(crate) size: [usize; 2],
    /// Such as `ub`, or `Nub` where `glVertexAttrib` normalises.
    pub(crate) suffix: &'a str,
    pub(crate) is_vector: bool,
}

impl<'a> Call<'a> {
    /// Reads a call from the start of a stream, into the memory of an earlier call's `numbers`.
    ///
    /// It is three fields, each after its little-endian 32-bit length in bytes: the name, the numbers as
    /// little-endian doubles, and the bytes.
    pub fn read(stream: &mut &'a [u8], mut numbers: Vec<f64>) -> Option<Self> {
        let mut field = || {
            let length = stream.split_off(..4)?.try_into().ok().map(u32::from_le_bytes)?;
            stream.split_off(..length as usize)
        };
        let name = str::from_utf8(field()?).ok()?.into();
        numbers.clear();
        numbers.extend(field()?.as_chunks().0.iter().copied().map(f64::from_le_bytes));
        Some(Self { name, numbers, bytes: field()?.into() })
    }

    pub(crate) fn to_owned(&self) -> Call<'static> {
        let (name, bytes) = (self.name.to_string().into(), self.bytes.to_vec().into());
        Call { name, numbers: self.numbers.clone(), bytes }
    }

    pub fn number(&self, index: usize) -> f64 {
        self.numbers.get(index).copied().unwrap_or(0.0)
    }

    /// The numbers from this one on.
    pub fn rest(&self, index: usize) -> &[f64] {
        self.numbers.get(index..).unwrap_or_default()
    }

    /// An address, or an offset or a size in bytes.
    pub(crate) fn address(&self, index: usize) -> u64 {
        self.number(index) as u64
    }

    /// A name, an enumerant or a mask. A negative number wraps around, as it does in C.
    pub fn uint(&self, index: usize) -> u32 {
        self.number(index) as i64 as u32
    }

    pub fn uints<const N: usize>(&self, from: usize) -> [u32; N] {
        std::array::from_fn(|index| self.uint(from + index))
    }

    pub(crate) fn ints<const N: usize>(&self, from: usize) -> [i32; N] {
        self.uints(from).map(u32::cast_signed)
    }

    pub(crate) fn floats<const N: usize>(&self, from: usize) -> [f32; N] {
        std::array::from_fn(|index| self.number(from + index) as f32)
    }

    /// The names that a call such as `glDeleteBuffers` lists after their count.
    pub(crate) fn names(&self) -> impl Iterator<Item = u32> {
        (1..self.numbers.len()).map(|index| self.uint(index))
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub(crate) fn family(&self) -> Option<Family<'_>> {
        let size_at = self.name.bytes().position(|byte| matches!(byte, b'1'..=b'4'))?;
        let (stem, rest) = self.name.split_at(size_at);
        let digit = |byte: u8| usize::from(byte - b'0');
        let (size, rest) = match *rest.as_bytes() {
            [columns, b'x', rows @ b'2'..=b'4', ..] => ([digit(columns), digit(rows)], &rest[3..]),
            _ => ([digit(rest.as_bytes()[0]); 2], &rest[1..]),
        };
        let suffix = rest.strip_suffix('v').unwrap_or(rest);
        Some(Family { stem, size, suffix, is_vector: suffix != rest })
    }
}
