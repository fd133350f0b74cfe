//! Projects that were saved by a release before 0.9.
//!
//! From 0.6 on, much of the format is today's, so such a project is tried. If it fails, the reason
//! that is given is its version and not the first field that it lacks.

use laige_core::error::Problem;

use crate::element::Element;

/// A project that is older than 0.9.
pub(crate) struct OldProject {
    /// Its version and what to do about it, at its place.
    pub(crate) problem: Problem,
    pub(crate) is_worth_trying: bool,
}

pub(crate) fn old_project(project: Element<'_>) -> Option<OldProject> {
    let written = project.member("jsonVersion")?;
    // The first releases, which were called LEd, numbered their format 1.
    let (name, minor) = match written.as_str() {
        Some(version) => {
            let minor = version.strip_prefix("0.")?.split(['.', '-']).next()?.parse().ok()?;
            (format!("LDtk {version}"), minor)
        }
        None if written.text() == "1" => ("LEd, before LDtk 0.4".into(), 0_u32),
        None => return None,
    };
    if minor >= 9 {
        return None;
    }
    let problem = written.problem(format!(
        "this project is from {name}, and those before 0.9 are not supported; open it in a later \
         LDtk and save it"
    ));
    Some(OldProject { problem, is_worth_trying: minor >= 6 })
}
