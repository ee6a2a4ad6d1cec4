//! How the checks fail without the edit, and whether that has anything to do with it.
//!
//! They are run so only once an attempt has gone wrong, so a run that succeeds never pays for it.

use std::collections::BTreeSet;

use super::verify::{self, Failure};
use crate::console::Progress;
use crate::error::{Error, Kind, Result};
use crate::journal::State;
use crate::locations;
use crate::project::RelPath;
use crate::run::Event;
use crate::run::context::RunContext;
use crate::scope::Workspace;

pub struct Baseline {
    pub failure: Failure,
    /// It lies in files that lead to nothing the task may change.
    pub is_unrelated: bool,
}

impl Baseline {
    /// `None` when the checks pass on the files as they are on disk.
    pub fn take(run: &mut RunContext, files: &Workspace, state: &State) -> Result<Option<Self>> {
        let earlier = run.record.checks.len();
        if !run.prepared.checks.is_empty() {
            run.observer.event(Event::Activity("trying the check without the edit"));
        }
        let failure = verify::without_the_edit(run, files, state);
        run.record.checks_without_edit = run.record.checks.split_off(earlier);
        let failure = match failure {
            // The edit may be what makes the command.
            Err(error) if error.kind == Kind::Verify => None,
            failure => failure?,
        };
        Ok(failure.map(|failure| Self {
            is_unrelated: run.prepared.error.is_empty() && !leads_to(run, &failure.output, files),
            failure,
        }))
    }

    /// The end of a run whose check fails only as it did before, so that no further attempt could mend it.
    pub fn explains(&self, now: &Failure, run: &RunContext, files: &Workspace) -> Option<Error> {
        let is_what_is_left =
            || now.failures.since(&self.failure.failures) == Progress::Better && !leads_to(run, &now.output, files);
        let cause =
            format!("{}; it fails so without the edit too, in code that the task does not reach", now.error.cause());
        let cure =
            format!("No edit was kept. Mend that first, or keep the edit with `inlane apply {}`.", run.record.id);
        (now.failures.were_all_in(&self.failure.failures) && (self.is_unrelated || is_what_is_left()))
            .then(|| Error::new(Kind::Verify, cause).cure(cure))
    }
}

/// Whether the files that `output` points at are granted, or name a file or a definition that is, however indirectly.
/// An output that points at no file might be about anything.
fn leads_to(run: &RunContext, output: &str, files: &Workspace) -> bool {
    let (index, found) = (run.prepared.scope.view.all_programs(), locations::find(output));
    let mut start: Vec<&RelPath> = index.paths().iter().filter(|path| found.iter().any(|at| at.is_in(path))).collect();
    if start.is_empty() {
        return true;
    }
    // A script that runs the checks may look at granted code itself.
    let commands = run.prepared.checks.for_change(files);
    let is_run = |path: &&RelPath| !path.is_of_tests() && commands.iter().any(|line| line.contains(path.as_str()));
    start.extend(index.paths().iter().filter(is_run));
    let defined = files.iter().flat_map(|copy| copy.leaves().into_iter().map(|id| copy.code().definitions[id].name()));
    let granted: BTreeSet<&str> = defined.chain(files.iter().map(|copy| copy.path().stem())).collect();
    index.leads_to(start, &granted, |path| run.prepared.scope.writable().any(|writable| writable == path))
}
