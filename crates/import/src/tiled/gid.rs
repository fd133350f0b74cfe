//! The numbers by which cells and objects name their tiles.

use laige_core::flip::Flip;

/// A global tile id in the low 28 bits, with four flip flags above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Gid(pub(super) u32);

impl Gid {
    pub(super) fn id(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    /// Its flip, and the degrees that it turns after that. On a hexagonal map the diagonal bit
    /// means 60°, and the bit below it 120°.
    pub(super) fn pose(self, hexagonal: bool) -> (Flip, f64) {
        let [x, y, diagonal, third] = [31, 30, 29, 28].map(|bit| self.0 >> bit & 1 == 1);
        let sixths = if hexagonal { u8::from(diagonal) + 2 * u8::from(third) } else { 0 };
        (Flip { x, y, transpose: diagonal && !hexagonal }, 60.0 * f64::from(sixths))
    }
}
