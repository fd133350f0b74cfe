//! Finding runs of pixels that have come before.

/// How far back deflate can refer, in bytes.
const WINDOW: usize = 1 << 15;
const PIXEL: usize = 4;
/// The bytes that the table of long repeats is keyed by.
const LONG: usize = 16;
const TABLE_BITS: u32 = 12;

/// An LZ77 sequence: some literal bytes, and then a match.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sequence {
    pub(super) literals: u32,
    /// At least 4, but for a last sequence that copies nothing.
    pub(super) length: u32,
    pub(super) distance: u16,
}

/// Where some bytes were last seen, by their hash. Places wrap around, as only distances matter.
struct Table([u16; 1 << TABLE_BITS]);

impl Table {
    /// Notes that `key` is at `place`, and guesses how far back it was before.
    #[inline]
    fn swap(&mut self, key: u64, place: usize) -> usize {
        let slot = key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - TABLE_BITS);
        let before = std::mem::replace(&mut self.0[slot as usize], place as u16);
        (place as u16).wrapping_sub(before).into()
    }
}

#[derive(Default)]
pub(super) struct Matcher {
    sequences: Vec<Sequence>,
    /// For each column, the distance of the last long copy over it. The tiles of a map repeat at
    /// the same distances in each of their rows.
    above: Vec<u16>,
}

impl Matcher {
    /// Cuts filtered rows of `width` pixels into sequences, taking the longest of three guesses at
    /// each pixel. A copy covers whole pixels of one row.
    pub(super) fn sequences(&mut self, bytes: &[u8], width: usize) -> &[Sequence] {
        let (mut short, mut long) = (Table([0; _]), Table([0; _]));
        let stride = 1 + PIXEL * width;
        self.sequences.clear();
        self.above.clear();
        self.above.resize(width, if stride <= WINDOW { stride } else { PIXEL } as u16);

        let mut done = 0;
        for first in (1..bytes.len()).step_by(stride) {
            let (mut at, end) = (first, first + PIXEL * width);
            while at < end
                && let Some(next) = bytes[at..].first_chunk::<LONG>()
            {
                let (next, column) = (u128::from_le_bytes(*next), (at - first) / PIXEL);
                let guesses = [
                    short.swap((next as u32).into(), at),
                    long.swap(
                        next as u64 ^ ((next >> 64) as u64).rotate_left(29).wrapping_mul(31),
                        at,
                    ),
                    self.above[column].into(),
                ];
                let (mut length, mut distance) = (0, 0);
                for guess in guesses {
                    if guess != distance && (1..=WINDOW.min(at)).contains(&guess) {
                        let shared = shared_pixels(&bytes[at..end], &bytes[at - guess..]) * PIXEL;
                        if shared > length {
                            (length, distance) = (shared, guess);
                        }
                    }
                }
                if length == 0 {
                    at += PIXEL;
                    continue;
                }
                if length >= 2 * LONG {
                    self.above[column..column + length / PIXEL].fill(distance as u16);
                }
                self.sequences.push(Sequence {
                    literals: (at - done) as u32,
                    length: length as u32,
                    distance: distance as u16,
                });
                at += length;
                done = at;
            }
        }
        self.sequences.push(Sequence {
            literals: (bytes.len() - done) as u32,
            length: 0,
            distance: 0,
        });
        &self.sequences
    }
}

/// The number of whole pixels that `bytes` starts with and `earlier`, which is no shorter, does too.
#[inline]
fn shared_pixels(bytes: &[u8], earlier: &[u8]) -> usize {
    let (blocks, rest) = bytes.as_chunks::<16>();
    for (index, (own, other)) in blocks.iter().zip(earlier.as_chunks().0).enumerate() {
        let difference = u128::from_le_bytes(*own) ^ u128::from_le_bytes(*other);
        if difference != 0 {
            return 4 * index + difference.trailing_zeros() as usize / 32;
        }
    }
    let done = bytes.len() - rest.len();
    (done + rest.iter().zip(&earlier[done..]).take_while(|(own, other)| own == other).count())
        / PIXEL
}
