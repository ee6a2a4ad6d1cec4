//! From a failed command to the task that mends it: one conversation, or a backlog.

use super::backlog;
use super::fix::{self, Proposer};
use crate::console::Captured;
use crate::error::Result;
use crate::project::{Project, RelPath};
use crate::run::jobs::Backlog;
use crate::task::Proposal;

/// `verify` is the command as it runs in the root. With `keeps_progress`, even one place is a backlog.
pub fn of<'p>(
    project: &'p Project,
    captured: &Captured,
    verify: &str,
    allow_tests: bool,
    keeps_progress: bool,
) -> Result<(Proposal, Option<Backlog<'p>>)> {
    let output = anstream::adapter::strip_str(&captured.output).to_string();
    let backlog = backlog::of(project, &output, verify, allow_tests)?;
    let places = backlog.listing.groups.len();
    // Read by itself, a linter's finding in a test would pass for a failure of the code under test.
    let lints_a_test =
        backlog.listing.findings().any(|it| !it.is_test && RelPath::parse(&it.path).is_some_and(|it| it.is_of_tests()));
    if places <= 1 && !lints_a_test {
        // One fault is best mended in one conversation, which remembers what it has tried.
        let mut proposal = fix::propose(&Proposer::new(project, verify, allow_tests)?, &output);
        if output.trim().is_empty() {
            (proposal.uses_console, proposal.prompt) = (false, format!("Make this command pass: {}", captured.command));
        }
        if places == 0 || !(proposal.write.is_empty() || keeps_progress) {
            return Ok((proposal, None));
        }
    }
    Ok((backlog.proposal.clone(), Some(backlog)))
}
