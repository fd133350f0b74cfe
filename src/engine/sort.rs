//! A stable sort by 32-bit keys that allocates nothing once it has room.
//!
//! The keys of a frame lie close together, so one counting pass usually sorts them.

/// The widest digit. Its counts take 64 KiB, which stays in cache.
const DIGIT_BITS: u32 = 14;

#[derive(Debug, Default)]
pub(super) struct Sorter {
    /// A key in the high half and its item in the low one.
    pairs: Vec<u64>,
    spare: Vec<u64>,
    counts: Vec<u32>,
}

impl Sorter {
    /// Makes room to sort this many items.
    pub(super) fn reserve(&mut self, items: usize) {
        for buffer in [&mut self.pairs, &mut self.spare] {
            buffer.reserve(items.saturating_sub(buffer.len()));
        }
        self.counts.reserve((1 << DIGIT_BITS) - self.counts.len());
    }

    /// Sorts `items` by `key`, keeping the order of equals.
    #[inline]
    pub(super) fn sort(&mut self, items: &mut [u32], key: impl Fn(u32) -> u32) {
        let (mut least, mut most, mut sorted) = (u32::MAX, 0, true);
        self.pairs.clear();
        self.pairs.extend(items.iter().map(|&item| {
            let key = key(item);
            sorted &= key >= most;
            (least, most) = (least.min(key), most.max(key));
            u64::from(key) << 32 | u64::from(item)
        }));
        if !sorted {
            self.sort_pairs(items, least, (most - least).ilog2() + 1);
        }
    }

    /// Radix sort on the `bits` low bits of each key's distance from `least`.
    fn sort_pairs(&mut self, items: &mut [u32], least: u32, bits: u32) {
        // With few items, clearing many counts would cost more than another pass.
        let passes = bits.div_ceil((items.len().ilog2() + 2).clamp(4, DIGIT_BITS));
        let width = bits.div_ceil(passes);
        for pass in 0..passes {
            let digit = |pair: u64| {
                ((((pair >> 32) as u32 - least) >> (pass * width)) & ((1 << width) - 1)) as usize
            };
            self.counts.clear();
            self.counts.resize(1 << width, 0);
            let counts = &mut self.counts[..];
            self.pairs.iter().for_each(|&pair| counts[digit(pair)] += 1);
            counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            let mut place = |pair: u64| {
                let next = &mut counts[digit(pair)];
                *next += 1;
                *next as usize - 1
            };
            if pass + 1 == passes {
                self.pairs.iter().for_each(|&pair| items[place(pair)] = pair as u32);
            } else {
                self.spare.resize(items.len(), 0);
                self.pairs.iter().for_each(|&pair| self.spare[place(pair)] = pair);
                std::mem::swap(&mut self.pairs, &mut self.spare);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut sorter = Sorter::default();
        for _ in 0..500 {
            let (length, spread) = (1 << random.u32(..14), u32::MAX >> random.u32(..32));
            let least = random.u32(..=u32::MAX - spread);
            let keys: Vec<u32> =
                (0..random.usize(..length)).map(|_| least + random.u32(..=spread)).collect();
            let mut expected: Vec<u32> = (0..keys.len() as u32).collect();
            random.shuffle(&mut expected);
            let mut actual = expected.clone();
            expected.sort_by_key(|&item| keys[item as usize]);
            sorter.sort(&mut actual, |item| keys[item as usize]);
            assert_eq!(actual, expected);
        }
    }
}
