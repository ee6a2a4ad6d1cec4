//! One task from start to end: each model of its ladder, and the stages of each model's try.

use std::time::Instant;

use super::asker::Asker;
use super::landing::{Landing, Verdict};
use super::prepared::Prepared;
use super::retry::{Attempts, Basis, Setback, Stage, Stop};
use super::worker::{Closed, Manner, Worker};
use super::{Environment, Event, Observer, Options, git, report, sharing};
use crate::error::{Error, Kind, Result};
use crate::journal::record::{Outcome, Record};
use crate::journal::{Journal, Landed};
use crate::scope::Workspace;
use crate::task::{DEFAULT_ATTEMPTS, DEFAULT_TEMPERATURE, Task};
use crate::words;

pub struct Session<'a> {
    pub environment: Environment<'a>,
    pub journal: &'a Journal<'a>,
    pub task: &'a Task,
    pub options: &'a Options,
    /// Whether no other task of the command follows.
    pub is_last: bool,
}

/// The files as a run has changed them, and their commit unless it was a dry run.
type Success<'a> = (Workspace, Option<Landed<'a>>);

impl<'a> Session<'a> {
    /// The outer error means that the run could not even be recorded.
    pub fn run(
        &self,
        prepared: Result<Prepared>,
        plan: Option<u64>,
        observer: &mut dyn Observer,
    ) -> Result<(Record, Result<()>)> {
        let Self { environment, journal, task, options, .. } = *self;
        let (started, id) = (Instant::now(), journal.state.next_run()?);
        let mut record = Record {
            id,
            plan: plan.unwrap_or(id),
            started: jiff::Timestamp::now(),
            task: task.name.clone(),
            task_text: task.text.clone(),
            prompt: task.prompt.clone(),
            ..Record::default()
        };
        journal.state.save(&record)?;
        let outcome = prepared.as_ref().map_err(Error::clone).and_then(|prepared| {
            let (files, landed) = self.try_each_model(prepared, &mut record, observer)?;
            record.outcome = if options.dry_run { Outcome::DryRun } else { Outcome::Done };
            landed.map_or(Ok(()), |landed| self.conclude(prepared, &files, landed, &mut record, observer))
        });
        if let (Err(error), Outcome::Unfinished) = (&outcome, record.outcome) {
            record.outcome = Outcome::of(error.kind);
        }
        record.errors = outcome.as_ref().err().map(|error| error.problems.clone()).unwrap_or_default();
        record.seconds = started.elapsed().as_secs_f64();
        let wants_report = task.report && !options.dry_run && record.outcome != Outcome::Interrupted;
        // The files are final by now, so a failure here must not pass for a failure of the run.
        let write_report =
            || report::write(journal, &sharing::shareable(environment.project, environment.cancel, &record)?);
        let saved = [journal.state.save(&record), if wants_report { write_report() } else { Ok(()) }];
        saved
            .iter()
            .filter_map(|saved| saved.as_ref().err())
            .flat_map(|error| &error.problems)
            .for_each(|problem| observer.event(Event::Warning(problem)));
        Ok((record, outcome))
    }

    /// Makes the git commit, and brings the journal and the record in line with what checks and hooks left on disk.
    fn conclude(
        &self,
        prepared: &Prepared,
        files: &Workspace,
        mut landed: Landed,
        record: &mut Record,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let mut settle = |landed: &mut Landed, record: &mut Record, during: &str| match landed.settle() {
            Ok(touched) if touched.is_empty() => {}
            Ok(touched) => {
                let names = words::listing(touched.iter().map(|path| path.as_str()), 5);
                let note = format!("{names} changed again while {during} ran; the diff shows what is on disk");
                observer.event(Event::Note(&note));
                record.notes.push(note);
                report::describe_disk(record, files, &prepared.scope);
            }
            Err(error) => error.problems.iter().for_each(|problem| observer.event(Event::Warning(problem))),
        };
        settle(&mut landed, record, "verify");
        if !self.options.commit {
            return Ok(());
        }
        let committed = git::commit(self.environment.project, record, landed.changes());
        settle(&mut landed, record, "git's hooks");
        committed.map(|hash| record.git_commit = Some(hash))
    }

    fn try_each_model(
        &self,
        prepared: &Prepared,
        record: &mut Record,
        observer: &mut dyn Observer,
    ) -> Result<Success<'a>> {
        for warning in &prepared.warnings {
            observer.event(Event::Warning(warning));
            record.notes.push(warning.cause.clone());
        }
        let temperature = self.task.temperature.unwrap_or(DEFAULT_TEMPERATURE);
        let manner = Manner { temperature, wants_review: self.options.review, is_last_task: self.is_last };
        let mut failure: Option<Error> = None;
        for name in self.environment.ladder(self.task, self.options) {
            if let Some(failure) = &failure {
                observer.event(Event::Note(&format!("{}; moving up to {name}", failure.cause())));
            }
            record.models.push(name.clone());
            let model = self.environment.server.model(&name)?;
            let mut worker =
                Worker::new(Asker::new(self.environment, prepared, model, true, record, observer)?, manner);
            let allowed = self.task.attempts.unwrap_or(DEFAULT_ATTEMPTS);
            let mut attempts = Attempts::new(allowed, prepared.stated.leaves_a_choice, prepared.stated.needs_a_plan);
            let outcome = self.go_through_stages(&mut worker, &mut attempts);
            let files = worker.finish();
            record.attempts += attempts.used();
            report::describe_changes(record, &files, &prepared.scope, outcome.is_ok());
            match outcome {
                Ok(landed) => return Ok((files, landed)),
                Err(Stop::Fatal(error)) => return Err(error),
                Err(Stop::OutOfAttempts(error)) => failure = Some(error),
            }
        }
        Err(failure.unwrap_or_else(|| Error::usage("no model is named")))
    }

    fn go_through_stages(&self, worker: &mut Worker, attempts: &mut Attempts) -> Result<Option<Landed<'a>>, Stop> {
        let (mut stage, mut failed_diffs) = (Stage::Plan(Basis::Task), Vec::new());
        loop {
            stage = match stage {
                Stage::Plan(basis) => worker.plan(basis, attempts).map(|()| Stage::Work)?,
                Stage::Work => worker.work(attempts).map(|()| Stage::Close)?,
                Stage::Close => match worker.close(attempts)? {
                    Closed::Whole => Stage::Check,
                    Closed::MoreSteps => Stage::Work,
                    Closed::Unfinished(error) => attempts.after(Setback::Unfinished(error))?,
                },
                Stage::Check => match self.check(worker, &mut failed_diffs)? {
                    Ok(landed) => return Ok(landed),
                    Err(setback) => attempts.after(setback)?,
                },
            };
        }
    }

    /// Commits and verifies, unless the same change has failed before.
    fn check(
        &self,
        worker: &mut Worker,
        failed_diffs: &mut Vec<String>,
    ) -> Result<Result<Option<Landed<'a>>, Setback>> {
        let has_rejections = worker.has_rejections();
        let (asker, files) = worker.parts();
        let diff = report::diff_of(files);
        if diff.is_empty() || failed_diffs.contains(&diff) {
            if has_rejections {
                return Err(Error::new(Kind::Declined, "no change was accepted, so nothing was written"));
            }
            let what = if failed_diffs.is_empty() { "changes nothing" } else { "repeats code that failed its check" };
            asker.refuse(format!("the reply {what}"));
            return Ok(Err(Setback::NothingNew));
        }
        let landing = Landing { journal: self.journal, task: self.task, is_dry_run: self.options.dry_run };
        let failure = match landing.commit_and_verify(asker, files)? {
            Verdict::Final(landed) => return Ok(Ok(landed)),
            Verdict::TakenBack(failure) => failure,
        };
        asker.refuse(failure.error.cause().to_owned());
        failed_diffs.push(diff);
        Ok(Err(Setback::CheckFailed(failure)))
    }
}
