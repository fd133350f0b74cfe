//! Making names unique. Editors let two layers or tilesets share a name, but a quad's id must not.

use std::fmt::Display;

use foldhash::HashSet;

#[derive(Default)]
pub(crate) struct UniqueNames(HashSet<String>);

impl UniqueNames {
    /// The name itself the first time, and after that the name with `#` and `id`.
    pub(crate) fn claim(&mut self, name: &str, id: impl Display) -> String {
        let mut unique = name.to_owned();
        if self.0.contains(&unique) {
            unique = format!("{name}#{id}");
        }
        while !self.0.insert(unique.clone()) {
            unique = format!("{unique}#{}", self.0.len() + 1);
        }
        unique
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_unique_even_if_ids_repeat() {
        let mut names = UniqueNames::default();
        let claimed = [("a", 7), ("a", 9), ("a", 9), ("a#9", 1)].map(|(n, id)| names.claim(n, id));
        assert_eq!(claimed, ["a", "a#9", "a#9#3", "a#9#1"]);
    }
}
