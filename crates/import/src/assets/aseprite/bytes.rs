//! The little-endian values that an Aseprite file is made of, by the names in its specification.

use std::borrow::Cow;

/// The bytes ran out before a value's end.
pub(super) struct CutShort;

impl From<CutShort> for String {
    fn from(_: CutShort) -> Self {
        "the file is damaged or cut short".into()
    }
}

/// The bytes that have not been read yet.
pub(super) struct Bytes<'a>(pub(super) &'a [u8]);

impl<'a> Bytes<'a> {
    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8], CutShort> {
        self.0.split_off(..count).ok_or(CutShort)
    }

    pub(super) fn skip(&mut self, count: usize) -> Result<(), CutShort> {
        self.take(count).map(drop)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], CutShort> {
        let (first, rest) = self.0.split_first_chunk().ok_or(CutShort)?;
        self.0 = rest;
        Ok(*first)
    }

    pub(super) fn byte(&mut self) -> Result<u8, CutShort> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn word(&mut self) -> Result<u16, CutShort> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn short(&mut self) -> Result<i16, CutShort> {
        self.array().map(i16::from_le_bytes)
    }

    pub(super) fn dword(&mut self) -> Result<u32, CutShort> {
        self.array().map(u32::from_le_bytes)
    }

    /// A width and a height, each in a word.
    pub(super) fn size(&mut self) -> Result<[u32; 2], CutShort> {
        Ok([self.word()?.into(), self.word()?.into()])
    }

    /// A name changes no pixel, so one that is not UTF-8 is still read.
    pub(super) fn string(&mut self) -> Result<Cow<'a, str>, CutShort> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?))
    }

    /// A frame or a chunk: what follows a length that counts its own four bytes.
    pub(super) fn block(&mut self) -> Result<Self, CutShort> {
        let length = (self.dword()? as usize).checked_sub(4).ok_or(CutShort)?;
        self.take(length).map(Self)
    }
}
