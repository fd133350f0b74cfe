//! The names that a scene defines, and the error for a name that it uses without defining.

use std::borrow::Cow;
use std::collections::BTreeMap;

use laige_core::io::json::Node;
use laige_core::text::suggestion;

pub(super) struct Names<'a, T = u32> {
    what: &'static str,
    /// `None` where the definition is wrong, and has been reported.
    defined: BTreeMap<Cow<'a, str>, Option<T>>,
}

impl<'a, T: Copy> Names<'a, T> {
    pub(super) fn new(what: &'static str) -> Self {
        Self { what, defined: BTreeMap::new() }
    }

    /// Returns whether the name is new. If not, it keeps its first meaning.
    pub(super) fn define(&mut self, name: impl Into<Cow<'a, str>>, meaning: Option<T>) -> bool {
        let name = name.into();
        let is_new = !self.has(&name);
        self.defined.entry(name).or_insert(meaning);
        is_new
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub(super) fn get(&self, name: &str) -> Option<T> {
        *self.defined.get(name)?
    }

    /// The meaning of a name that is used at `node`. An undefined one is reported there.
    pub(super) fn find(&self, (node, name): (Node<'_>, &str)) -> Option<T> {
        match self.defined.get(name) {
            Some(&meaning) => meaning,
            None => {
                node.refuse(format!("no {} named {name:?}{}", self.what, self.hint(node, name)))
            }
        }
    }

    fn hint(&self, node: Node<'_>, name: &str) -> String {
        const MAX_LISTED: usize = 8;
        let names = self.defined.keys().map(Cow::as_ref);
        let near = node.wants_hints().then(|| suggestion(name, names.clone())).flatten();
        near.unwrap_or_else(|| match self.defined.len() {
            0 => "; none is defined".into(),
            1..=MAX_LISTED => {
                let listed: Vec<String> = names.map(|name| format!("{name:?}")).collect();
                format!("; the choices are {}", listed.join(", "))
            }
            _ => String::new(),
        })
    }
}

/// Checks the name of a layer or a sprite.
pub(super) fn check_name(node: Node<'_>, name: &str) {
    if name.contains('/') {
        node.report("a name cannot hold \"/\", which separates a layer from its quad in an id");
    }
}
