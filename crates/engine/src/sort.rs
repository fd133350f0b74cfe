//! A stable sort by 32-bit keys that allocates nothing once it has room.
//!
//! The keys of a frame lie close together, so one counting pass usually sorts them.

/// The bits in the widest radix digit that is worth using for so many items.
fn digit_bits(items: usize) -> u32 {
    // With few items, clearing many counts would cost more than another pass. The counts of 14 bits
    // stay in cache, and wider digits help only once the items no longer fit in cache.
    match items.max(4).ilog2() {
        bits @ ..12 => bits + 2,
        bits => (bits - 2).clamp(14, 17),
    }
}

#[derive(Debug, Default)]
pub(crate) struct Sorter {
    /// A key in the high half and its item in the low one. Both only grow.
    pairs: Vec<u64>,
    spare: Vec<u64>,
    counts: Vec<u32>,
}

impl Sorter {
    /// Makes room to sort this many items.
    pub(crate) fn reserve(&mut self, items: usize) {
        for buffer in [&mut self.pairs, &mut self.spare] {
            buffer.reserve(items.saturating_sub(buffer.len()));
        }
        self.counts.resize(self.counts.len().max(1 << digit_bits(items)), 0);
    }

    /// Sorts `items` by `key`, keeping the order of equals.
    #[inline]
    pub(crate) fn sort(&mut self, items: &mut [u32], key: impl Fn(u32) -> u32) {
        let widest = digit_bits(items.len());
        let counts = &mut self.counts[..1 << widest];
        counts.fill(0);
        let pairs = at_least(&mut self.pairs, items.len());

        // Count the low digits in the same pass. If the keys differ only in those, no other pass is
        // needed.
        let (mut min, mut max, mut sorted) = (u32::MAX, 0, true);
        for (pair, &item) in pairs.iter_mut().zip(&*items) {
            let key = key(item);
            sorted &= key >= max;
            (min, max) = (min.min(key), max.max(key));
            counts[key as usize & (counts.len() - 1)] += 1;
            *pair = u64::from(key) << 32 | u64::from(item);
        }
        if sorted {
            return;
        }
        let bits = (max - min).ilog2() + 1;
        if bits <= widest {
            let mask = counts.len() - 1;
            let (wrapped, first) = counts.split_at_mut(min as usize & mask);
            accumulate(wrapped, accumulate(first, 0));
            for &pair in &*pairs {
                items[take(&mut counts[(pair >> 32) as usize & mask])] = pair as u32;
            }
        } else {
            self.sort_in_passes(items, min, bits, bits.div_ceil(widest));
        }
    }

    /// Radix sort on the `bits` low bits of each key's distance from `least`.
    fn sort_in_passes(&mut self, items: &mut [u32], min: u32, bits: u32, passes: u32) {
        let width = bits.div_ceil(passes);
        let counts = &mut self.counts[..1 << width];
        let mut pairs = &mut self.pairs[..items.len()];
        let mut spare = at_least(&mut self.spare, items.len());
        for pass in 0..passes {
            let digit = |pair: u64| {
                ((((pair >> 32) as u32 - min) >> (pass * width)) & ((1 << width) - 1)) as usize
            };
            counts.fill(0);
            pairs.iter().for_each(|&pair| counts[digit(pair)] += 1);
            accumulate(counts, 0);
            pairs.iter().for_each(|&pair| spare[take(&mut counts[digit(pair)])] = pair);
            std::mem::swap(&mut pairs, &mut spare);
        }
        items.iter_mut().zip(pairs).for_each(|(item, pair)| *item = *pair as u32);
    }
}

fn at_least(buffer: &mut Vec<u64>, length: usize) -> &mut [u64] {
    buffer.resize(buffer.len().max(length), 0);
    &mut buffer[..length]
}

/// Turns each digit's count into the place of its first item, and gives the place after the last.
fn accumulate(counts: &mut [u32], start: u32) -> u32 {
    counts.iter_mut().fold(start, |start, count| start + std::mem::replace(count, start))
}

/// The place of a digit's next item.
#[inline]
fn take(next: &mut u32) -> usize {
    *next += 1;
    *next as usize - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut sorter = Sorter::default();
        for round in 0..500 {
            let length = 1 << if round % 50 == 0 { 20 } else { random.u32(..14) };
            let spread = u32::MAX >> random.u32(..32);
            let min = random.u32(..=u32::MAX - spread);
            let keys: Vec<u32> =
                (0..random.usize(..length)).map(|_| min + random.u32(..=spread)).collect();
            let mut expected: Vec<u32> = (0..keys.len() as u32).collect();
            random.shuffle(&mut expected);
            let mut actual = expected.clone();
            expected.sort_by_key(|&item| keys[item as usize]);
            sorter.reserve(keys.len());
            sorter.sort(&mut actual, |item| keys[item as usize]);
            assert_eq!(actual, expected);
        }
    }
}
