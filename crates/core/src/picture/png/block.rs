//! Writing sequences as a deflate block with codes of its own (RFC 1951, section 3.2.7).

use super::huffman::{Code, codes};
use super::matcher::Sequence;

/// Bytes, the end of a block, and lengths share one alphabet.
const SYMBOLS: usize = 286;
const END: usize = 256;
const DISTANCES: usize = 30;
/// One less than deflate allows, so that a pixel's four codes go into a word at once.
const LONGEST_CODE: u8 = 14;
const LONGEST_COPY: u32 = 258;
/// More than any block's header and ending take.
const FRAMING_BYTES: usize = 640;

/// A number as deflate writes it: a symbol for its range, and `extra` bits for its place in that.
#[derive(Clone, Copy)]
struct Ranged {
    symbol: usize,
    extra: u32,
    place: u32,
}

impl Ranged {
    /// Ranges double in size after each 2^`kept` symbols.
    #[inline]
    fn new(number: u32, kept: u32) -> Self {
        let extra = (number | 1 << kept).ilog2() - kept;
        let symbol = ((extra << kept) + (number >> extra)) as usize;
        Self { symbol, extra, place: number & ((1 << extra) - 1) }
    }

    #[inline]
    fn length(bytes: u32) -> Self {
        let ranged = match bytes {
            LONGEST_COPY => Self { symbol: 28, extra: 0, place: 0 },
            _ => Self::new(bytes - 3, 2),
        };
        Self { symbol: END + 1 + ranged.symbol, ..ranged }
    }

    #[inline]
    fn distance(bytes: u16) -> Self {
        Self::new(u32::from(bytes) - 1, 1)
    }

    /// Its bits, and their number.
    #[inline]
    fn coded(self, codes: &[Code]) -> (u64, u32) {
        let Code { bits, length } = codes[self.symbol];
        (u64::from(bits) | u64::from(self.place) << length, u32::from(length) + self.extra)
    }
}

/// Hands each sequence's literals to `literals`, and its copy to `copy` in lengths that deflate has.
#[inline]
fn walk<T>(
    mut bytes: &[u8],
    sequences: &[Sequence],
    state: &mut T,
    literals: impl Fn(&mut T, &[u8]),
    copy: impl Fn(&mut T, Ranged, Ranged),
) {
    for sequence in sequences {
        let (plain, rest) = bytes.split_at(sequence.literals as usize);
        literals(state, plain);
        bytes = &rest[sequence.length as usize..];
        let mut left = sequence.length;
        while left > 0 {
            // What is left over must be a copy too, and the shortest is 3 bytes.
            let length = if left > LONGEST_COPY { LONGEST_COPY.min(left - 3) } else { left };
            copy(state, Ranged::length(length), Ranged::distance(sequence.distance));
            left -= length;
        }
    }
}

pub(super) struct Block<'a> {
    bytes: &'a [u8],
    sequences: &'a [Sequence],
    symbols: [Code; SYMBOLS],
    distances: [Code; DISTANCES],
    bits: usize,
}

impl<'a> Block<'a> {
    pub(super) fn new(bytes: &'a [u8], sequences: &'a [Sequence]) -> Self {
        let mut counts = ([0; SYMBOLS], [0; DISTANCES], 0);
        walk(
            bytes,
            sequences,
            &mut counts,
            |(symbols, ..), plain| plain.iter().for_each(|&byte| symbols[usize::from(byte)] += 1),
            |(symbols, distances, extra), length, distance| {
                symbols[length.symbol] += 1;
                distances[distance.symbol] += 1;
                *extra += (length.extra + distance.extra) as usize;
            },
        );
        let (mut symbol_counts, distance_counts, extra) = counts;
        symbol_counts[END] = 1;
        let symbols = codes(&symbol_counts, LONGEST_CODE);
        let distances = codes(&distance_counts, LONGEST_CODE);
        let coded =
            symbol_counts.iter().zip(&symbols).chain(distance_counts.iter().zip(&distances));
        let bits: usize =
            coded.map(|(&count, code)| count as usize * usize::from(code.length)).sum();
        Self { bytes, sequences, symbols, distances, bits: bits + extra }
    }

    /// The size of its sequences.
    pub(super) fn bits(&self) -> usize {
        self.bits
    }

    /// Its bytes. They end on a whole byte, so that blocks can be joined as they are.
    pub(super) fn write(&self, is_last: bool) -> Vec<u8> {
        let mut bytes = vec![0; self.bits / 8 + FRAMING_BYTES];
        let mut out = BitWriter { bytes: &mut bytes, at: 0, pending: 0, count: 0 };
        out.put(u64::from(is_last) | 0b100, 3);
        self.write_codes(&mut out);
        walk(
            self.bytes,
            self.sequences,
            &mut out,
            |out, plain| {
                let (pixels, rest) = plain.as_chunks::<4>();
                let code = |byte: u8| self.symbols[usize::from(byte)];
                pixels.iter().for_each(|pixel| out.put_codes(pixel.map(code)));
                rest.iter().for_each(|&byte| out.put_codes([code(byte)]));
            },
            |out, length, distance| {
                let (length, distance) =
                    (length.coded(&self.symbols), distance.coded(&self.distances));
                out.put(length.0 | distance.0 << length.1, length.1 + distance.1);
            },
        );
        out.put_codes([self.symbols[END]]);
        if !is_last {
            // An empty stored block is the one thing that pads to a byte.
            out.put(0, 3);
            out.pad();
            out.put(0xffff_0000, 32);
        }
        out.pad();
        let length = out.at;
        bytes.truncate(length);
        bytes
    }

    /// Writes the lengths of both codes, with runs of zeros shortened, in a third code.
    fn write_codes(&self, out: &mut BitWriter<'_>) {
        const ORDER: [usize; 19] =
            [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
        let lengths: Vec<u8> =
            self.symbols.iter().chain(&self.distances).map(|c| c.length).collect();
        let mut steps = Vec::new();
        for run in lengths.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(138)) {
            match (usize::from(run[0]), run.len() as u32) {
                (0, count @ 11..) => steps.push(Ranged { symbol: 18, extra: 7, place: count - 11 }),
                (0, count @ 3..) => steps.push(Ranged { symbol: 17, extra: 3, place: count - 3 }),
                (symbol, _) => {
                    steps.extend(run.iter().map(|_| Ranged { symbol, extra: 0, place: 0 }))
                }
            }
        }
        let mut counts = [0; ORDER.len()];
        steps.iter().for_each(|step| counts[step.symbol] += 1);
        let codes = codes(&counts, 7);

        out.put(SYMBOLS as u64 - 257, 5);
        out.put(DISTANCES as u64 - 1, 5);
        out.put(ORDER.len() as u64 - 4, 4);
        ORDER.iter().for_each(|&symbol| out.put(codes[symbol].length.into(), 3));
        for step in steps {
            let (bits, count) = step.coded(&codes);
            out.put(bits, count);
        }
    }
}

/// Packs bits from the lowest up, into bytes that have a word to spare.
struct BitWriter<'a> {
    bytes: &'a mut [u8],
    at: usize,
    /// The `count` bits, fewer than 8, that do not yet fill the byte at `at`.
    pending: u64,
    count: u32,
}

impl BitWriter<'_> {
    /// Writes at most 56 bits.
    #[inline]
    fn put(&mut self, bits: u64, count: u32) {
        self.pending |= bits << self.count;
        self.count += count;
        // Storing the whole word each time is cheaper than asking whether it is due.
        self.bytes[self.at..self.at + 8].copy_from_slice(&self.pending.to_le_bytes());
        self.at += (self.count / 8) as usize;
        self.pending >>= self.count & !7;
        self.count &= 7;
    }

    #[inline]
    fn put_codes<const N: usize>(&mut self, codes: [Code; N]) {
        let (bits, count) = codes.iter().fold((0, 0), |(bits, count), code| {
            (bits | u64::from(code.bits) << count, count + u32::from(code.length))
        });
        self.put(bits, count);
    }

    fn pad(&mut self) {
        self.put(0, (8 - self.count) % 8);
    }
}
