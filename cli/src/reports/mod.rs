//! The results of a run, for people and for CI. In each format, names from users' files stay text.

pub(crate) mod github;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod junit;
mod shell;
pub(crate) mod text;

use laige_scene::golden::Outcome;

pub(crate) use shell::Accepting;

use crate::status::Status;
use crate::terminal::{counted, plain};

pub(crate) struct Run {
    /// The cases in order, and then the orphaned folders.
    pub(crate) outcomes: Vec<Outcome>,
    /// What one case is.
    pub(crate) noun: &'static str,
    pub(crate) renderer: Option<String>,
    /// Present if the differences can be accepted.
    pub(crate) accepting: Option<Accepting>,
}

impl Run {
    pub(crate) fn cases(&self) -> usize {
        self.outcomes.iter().filter(|outcome| !is_orphaned_folder(outcome)).count()
    }

    /// The outcomes whose [`Status::word`] is this.
    fn count(&self, word: &str) -> usize {
        self.outcomes.iter().filter(|outcome| Status::of_outcome(outcome).word() == word).count()
    }

    /// `3 scenes: 2 passed, 1 failed`.
    fn totals(&self) -> String {
        let folders = self.outcomes.len() - self.cases();
        let folders = if folders > 0 {
            format!(" and {}", counted(folders, "orphaned folder"))
        } else {
            String::new()
        };
        let errors = Some(self.count("error"))
            .filter(|&count| count > 0)
            .map(|count| format!(", {count} with errors"));
        let drawn =
            self.renderer.as_ref().map(|renderer| format!("; drawn by {}", plain(renderer)));
        let (cases, passed, failed) =
            (counted(self.cases(), self.noun), self.count("pass"), self.count("fail"));
        format!(
            "{cases}{folders}: {passed} passed, {failed} failed{}{}",
            errors.unwrap_or_default(),
            drawn.unwrap_or_default()
        )
    }

    /// The command that accepts these outcomes, if any of them differs.
    fn accept_command<'a>(
        &self,
        outcomes: impl IntoIterator<Item = &'a Outcome>,
    ) -> Option<String> {
        const MOST_NAMED: usize = 6;
        let (accepting, differing) = (
            self.accepting.as_ref()?,
            Vec::from_iter(outcomes.into_iter().filter(|outcome| outcome.differs())),
        );
        // Only a run with no filter removes orphaned folders.
        let by_name = differing.len() <= MOST_NAMED
            && !differing.iter().any(|outcome| is_orphaned_folder(outcome));
        let names: Vec<String> = differing.iter().map(|outcome| outcome.name.clone()).collect();
        (!names.is_empty())
            .then(|| accepting.command(if by_name { &names } else { &accepting.filters }))
    }
}

fn is_orphaned_folder(outcome: &Outcome) -> bool {
    outcome.name.ends_with('/')
}

/// What is wrong, in one line.
fn headline(outcome: &Outcome) -> String {
    let first_error = outcome.errors.first().map(|error| error.problems()[0].to_string());
    let first_cause = || outcome.causes.first().map(ToString::to_string);
    first_error
        .or(Some(outcome.summary()).filter(|summary| !summary.is_empty()))
        .or_else(first_cause)
        .unwrap_or_default()
}
