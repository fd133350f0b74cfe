//! Prefix codes that are short for common symbols, in deflate's canonical form.

/// A symbol's bits, with the first in the lowest place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Code {
    pub(super) bits: u16,
    /// 0 for a symbol that is never used.
    pub(super) length: u8,
}

/// A complete code for symbols that come this often, with none longer than `longest` bits.
pub(super) fn codes<const N: usize>(counts: &[u32; N], longest: u8) -> [Code; N] {
    let mut leaves: Vec<(u32, usize)> = counts.iter().copied().zip(0..).collect();
    // Decoders refuse an incomplete code, so there must be two symbols even if fewer are used.
    let used = counts.iter().filter(|&&count| count > 0).count();
    leaves.retain(|&(count, _)| count > 0 || used < 2);
    leaves.sort_unstable();
    let leaves = &leaves[leaves.len() - used.max(2)..];

    // Raising the rarest symbols' counts flattens the tree, and hardly changes the common ones.
    let mut floor = 1;
    let depths = loop {
        let depths = depths(leaves.iter().map(|&(count, _)| count.max(floor)).collect());
        if depths.iter().all(|&depth| depth <= longest) {
            break depths;
        }
        floor *= 2;
    };

    let mut by_length: Vec<(u8, usize)> =
        depths.into_iter().zip(leaves.iter().map(|&(_, symbol)| symbol)).collect();
    by_length.sort_unstable();
    // The next free code, as a fraction of 2^16.
    let (mut codes, mut next) = ([Code::default(); N], 0_u16);
    for (length, symbol) in by_length {
        codes[symbol] = Code { bits: next.reverse_bits(), length };
        next = next.wrapping_add(1 << (16 - length));
    }
    codes
}

/// Each leaf's depth in the Huffman tree of these ascending weights.
fn depths(mut weights: Vec<u32>) -> Vec<u8> {
    // Joined nodes are appended. They ascend too, so the lightest node heads one of the two runs.
    let leaves = weights.len();
    let (mut leaf, mut joined) = (0, leaves);
    let mut parents = vec![0; 2 * leaves - 2];
    for parent in leaves..2 * leaves - 1 {
        let mut weight = 0;
        for _ in 0..2 {
            let is_leaf = leaf < leaves && weights.get(joined).is_none_or(|&w| weights[leaf] <= w);
            let lightest = if is_leaf { &mut leaf } else { &mut joined };
            weight += weights[*lightest];
            parents[*lightest] = parent;
            *lightest += 1;
        }
        weights.push(weight);
    }
    let mut depths = vec![0; weights.len()];
    for (node, &parent) in parents.iter().enumerate().rev() {
        depths[node] = depths[parent] + 1;
    }
    depths.truncate(leaves);
    depths
}
