//! A project's definitions of layers, entities and tilesets, which levels refer to by uid.

use std::collections::HashMap;

use laige_core::error::{Problem, Result};

use crate::element::Element;

/// One kind of a project's definitions, by uid.
pub(super) struct Definitions<'a> {
    /// What messages call one of them.
    what: &'static str,
    by_uid: HashMap<i32, Element<'a>>,
}

impl<'a> Definitions<'a> {
    pub(super) fn read(all: Element<'a>, list: &str, what: &'static str) -> Result<Self, Problem> {
        let entries = all.list(list)?.into_iter().map(|entry| Ok((entry.need("uid")?, entry)));
        Ok(Self { what, by_uid: entries.collect::<Result<_, Problem>>()? })
    }

    /// The definition whose uid is in a field of `user`.
    pub(super) fn of(&self, user: Element<'_>, field: &str) -> Result<Element<'a>, Problem> {
        let uid = user.need(field)?;
        let unknown = || user.problem_at(field, format!("no {} has the uid {uid}", self.what));
        self.by_uid.get(&uid).copied().ok_or_else(unknown)
    }
}
