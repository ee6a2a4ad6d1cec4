//! Puts a batch of a backlog's changes to the real check.

use super::crew::{Answer, Job};
use super::findings::{Listing, Triage};
use super::sifting::Bench;
use crate::error::Result;
use crate::intent::closing::inspect;
use crate::journal::{Change, Landed};
use crate::run::checks::verify;
use crate::run::context::RunContext;
use crate::run::landing::{Landing, Verdict};
use crate::run::worker::WorkOptions;
use crate::run::{checker, closing, replay};
use crate::scope::Workspace;

/// Writes a batch, runs the check, and takes the batch back unless that has passed.
pub struct OnDisk<'b, 'r, 'p> {
    pub run: &'b mut RunContext<'r>,
    pub landing: &'b Landing<'p>,
    pub job: Job<'b>,
    pub triage: &'b mut Triage<'p>,
    pub answers: &'b [Answer],
    pub kept: Workspace,
    pub last: Workspace,
    /// Until the first check, `last` holds it already.
    pub first_batch: Option<&'b [usize]>,
    pub landed: Option<Landed<'p>>,
}

impl OnDisk<'_, '_, '_> {
    /// What only shows in all the changes together.
    fn judge(&mut self) -> Result<()> {
        let inspection = inspect(&self.run.prepared.scope, &mut self.last);
        closing::judge(self.run, &self.last, &inspection, false, WorkOptions::default()).map_or(Ok(()), Err)?;
        if self.job.options.strict { checker::refuse_warnings(self.run.record) } else { Ok(()) }
    }
}

impl Bench for OnDisk<'_, '_, '_> {
    fn check(&mut self, candidates: &[usize]) -> Result<Option<Listing>> {
        if self.first_batch.take() != Some(candidates) {
            let changes: Vec<Change> =
                candidates.iter().flat_map(|&at| self.answers[at].changes.iter().flatten().cloned()).collect();
            self.last = replay::onto(&self.run.prepared.scope, &self.kept, &changes)?;
        }
        let pending = self.landing.commit(self.run, &mut self.last)?;
        let checked = verify::run(self.run, &self.last, &self.landing.journal.state);
        let listing = checked.iter().flatten().next().map(|failure| {
            let output = if failure.timed_out { "The check never ends." } else { &failure.whole_output };
            (self.triage)(output)
        });
        let checked =
            checked.and_then(|failure| if failure.is_none() { self.judge().map(|()| None) } else { Ok(failure) });
        if let Verdict::Kept(landed) = self.landing.settle(self.run, pending, checked)? {
            self.landed = Some(landed);
            self.keep();
        }
        listing.transpose()
    }

    fn keep(&mut self) {
        self.kept = self.last.clone();
    }
}
