//! Frame names that end in a number, such as `walk_03.png` or `hero 12.aseprite`.

/// A name in three parts, any of which may be empty.
#[derive(Clone, Copy)]
pub(super) struct NumberedName<'a> {
    /// The stem and the digits together.
    pub(super) without_extension: &'a str,
    pub(super) stem: &'a str,
    pub(super) digits: &'a str,
    /// With its point.
    pub(super) extension: &'a str,
}

impl<'a> NumberedName<'a> {
    pub(super) fn of(name: &'a str) -> Self {
        let is_extension =
            |point: &usize| name[point + 1..].chars().all(|c| c.is_ascii_alphabetic());
        let (rest, extension) =
            name.split_at(name.rfind('.').filter(is_extension).unwrap_or(name.len()));
        let (stem, digits) =
            rest.split_at(rest.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        Self { without_extension: rest, stem, digits, extension }
    }

    pub(super) fn number(self) -> Option<u32> {
        self.digits.parse().ok()
    }
}

/// A stem without what parted it from its number.
pub(super) fn without_separator(stem: &str) -> &str {
    stem.trim_end_matches([' ', '_', '-', '.', '/', ':'])
}
