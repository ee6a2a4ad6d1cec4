//! One task from start to end: each model of its ladder, and each model's attempts.

use std::time::Instant;

use super::asker::Asker;
use super::checker::{self, Checker};
use super::checks::{sandbox, verify};
use super::context::RunContext;
use super::conversation::Conversation;
use super::fit::Purpose;
use super::guided::Guided;
use super::jobs::{Backlog, Cleared, Clearing, Each, Job};
use super::landing::{Landing, Verdict};
use super::prepared::Prepared;
use super::retry::{Allowance, Attempts, Basis, RetryOptions, Stop};
use super::task_list::ListedTask;
use super::worker::{WorkOptions, Worker};
use super::{Environment, Event, Observer, Options, git, report, sharing, unaided};
use crate::dialect::Dialect;
use crate::error::{Error, Kind, Result};
use crate::intent::Step;
use crate::journal::record::{Outcome, Record, Warning, WarningKind};
use crate::journal::{Journal, Landed};
use crate::project::RelPath;
use crate::scope::Workspace;
use crate::task::{DEFAULT_ATTEMPTS, DEFAULT_TEMPERATURE, Task};
use crate::{limits, words};

pub struct Session<'a> {
    pub environment: Environment<'a>,
    pub journal: &'a Journal<'a>,
    pub task: &'a Task,
    pub options: &'a Options,
    /// Where the change is to be committed, if anywhere.
    pub branch: Option<&'a str>,
    /// The tasks of the command that follow.
    pub later: &'a [ListedTask],
}

/// The files as a run has changed them, and their commit unless it was a dry run.
type Success<'a> = (Workspace, Option<Landed<'a>>);

impl<'a> Session<'a> {
    /// The outer error means that the run could not even be recorded.
    pub fn run(
        &self,
        prepared: Result<Prepared<'a>>,
        backlog: Option<Backlog<'a>>,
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
            verify: task.given_verify.clone(),
            ..Record::default()
        };
        journal.state.save(&record)?;
        if !options.resume {
            self.job(started).forget_all();
        }
        let outcome = prepared.and_then(|mut prepared| {
            for warning in &prepared.warnings {
                observer.event(Event::Warning(warning));
                record.notes.push(warning.cause.clone());
                record.warnings.push(Warning::new(WarningKind::Task, warning.cause.clone()));
            }
            journal.state.keep_pins(&prepared.scope.view.gate.pins())?;
            record.follows = prepared.follow_up.as_ref().map(|follow_up| follow_up.earlier.id);
            let ((files, landed), remainder) = match backlog {
                Some(backlog) => self.clear(backlog, &mut prepared, &mut record, observer)?,
                None => {
                    (self.change(RunContext { environment, prepared: &prepared, observer, record: &mut record })?, None)
                }
            };
            record.outcome = if options.dry_run { Outcome::DryRun } else { Outcome::Done };
            if !options.dry_run {
                self.job(started).forget_all();
            }
            landed.map_or(Ok(()), |landed| self.conclude(&prepared, &files, landed, &mut record, observer))?;
            remainder.map_or(Ok(()), Err)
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

    fn job(&self, started: Instant) -> Job<'a> {
        Job {
            task: self.task,
            options: self.options,
            state: &self.journal.state,
            deadline: self.allowance(started, 1.0).deadline,
        }
    }

    fn change(&self, run: RunContext) -> Result<Success<'a>> {
        let prepared = run.prepared;
        if let Some(follow_up) = prepared.follow_up.as_ref().filter(|follow_up| follow_up.only_applies) {
            return self.apply(run, &follow_up.earlier);
        }
        match prepared.stated.order().filter(|_| self.goes_without_a_model()) {
            Some(order) => self.carry_out(run, order),
            None => self.try_each_model(prepared, run.record, run.observer),
        }
    }

    /// With `--keep-progress`, the files may be written though the run fails.
    fn clear(
        &self,
        backlog: Backlog<'a>,
        prepared: &mut Prepared<'a>,
        record: &mut Record,
        observer: &mut dyn Observer,
    ) -> Result<(Success<'a>, Option<Error>)> {
        let (environment, landing, job) = (self.environment, self.landing(), self.job(Instant::now()));
        let (files, error) = match (Clearing { environment, landing, job, prepared, record, observer }).clear(backlog) {
            Cleared::All(files, landed) => {
                self.keep_result(prepared, record, &files, true);
                return Ok(((files, landed), None));
            }
            Cleared::Part(files, error) => (files, error),
        };
        let has_progress = files.changed().next().is_some();
        if has_progress && self.options.keeps_progress && error.kind == Kind::Verify {
            prepared.checks.waive_verify(error.cause().to_owned());
            let written = self.write(RunContext { environment, prepared, observer, record }, files, Ok(()))?;
            return Ok((written, Some(error.cure("What was mended is written. `inlane undo` takes it back."))));
        }
        self.keep_result(prepared, record, &files, false);
        let cure = format!(
            "No edit was kept. `inlane apply {}` writes what was mended, as --keep-progress does at once.",
            record.id
        );
        Err(if has_progress && error.kind == Kind::Verify { error.cure(cure) } else { error })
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
        let (Some(branch), project) = (self.branch, self.environment.project) else { return Ok(()) };
        let steering = sandbox::steering_git(project);
        let mut changed = record.changed_by_verify.iter().filter_map(|path| RelPath::parse(path));
        if let Some(path) = changed.find(|path| steering.iter().any(|it| path.below(it).is_some())) {
            return Err(git::not_committed(&format!(
                "{path} changed while verify ran, and git would act on it. Read it first."
            )));
        }
        let committed = git::commit(project, branch, record, landed.changes())
            .map(|hash| (hash, git::strays(project, landed.changes())));
        settle(&mut landed, record, "git's hooks");
        let (hash, [lacking, added]) = committed?;
        record.git_commit = Some(hash.clone());
        if !added.is_empty() {
            let note = format!("a git hook has put {} into the commit too", words::listing(&added, 10));
            observer.event(Event::Note(&note));
            record.notes.push(note);
        }
        if lacking.is_empty() {
            return Ok(());
        }
        Err(Error::failed(format!(
            "a git hook has kept the edit to {} out of commit {hash}",
            words::listing(&lacking, 5)
        ))
        .cure("`git show` has the commit, and `git status` what is on disk."))
    }

    fn try_each_model(
        &self,
        prepared: &Prepared,
        record: &mut Record,
        observer: &mut dyn Observer,
    ) -> Result<Success<'a>> {
        let temperature = self.task.temperature.unwrap_or(DEFAULT_TEMPERATURE);
        let each = Each::new(self.job(Instant::now()));
        let work_options = WorkOptions {
            temperature,
            wants_review: self.options.review,
            later: self.later,
            sweeper: Some(&each),
            is_one_of_many: false,
        };
        let (ladder, started) = (self.environment.ladder(self.task, self.options), Instant::now());
        let (mut failure, mut checker) = (None::<Error>, Checker::new(self.landing(), self.options));
        for (position, name) in ladder.iter().enumerate() {
            if let Some(failure) = &failure {
                observer.event(Event::Note(&format!("{}; moving up to {name}", failure.cause())));
            }
            record.warnings.retain(|warning| warning.kind == WarningKind::Task);
            record.models.push(name.clone());
            let model = self.environment.server.model(name)?;
            let asker = match Asker::new(self.environment, prepared, model, Purpose::Change, record, observer) {
                Err(error) if error.is_the_models => {
                    failure = Some(error);
                    continue;
                }
                asker => asker?,
            };
            let (mut worker, retries): (Box<dyn Worker>, _) = match asker.fit().dialect.value {
                Dialect::Conversation => {
                    let state = Some(&self.journal.state).filter(|_| !self.task.drop_backup);
                    (Box::new(Conversation::new(asker, work_options, state)), RetryOptions::default())
                }
                Dialect::Guided => (Box::new(Guided::new(asker, work_options)), RetryOptions::of(&prepared.stated)),
            };
            let share = (position + 1) as f64 / ladder.len() as f64;
            let mut attempts = Attempts::new(self.allowance(started, share), retries);
            let outcome = work_until_checked(&mut *worker, &mut attempts, &mut checker);
            let files = worker.finish();
            record.attempts += attempts.used();
            record.remaining_matches = each.remaining_matches(&files);
            self.keep_result(prepared, record, &files, outcome.is_ok());
            match outcome {
                Ok(landed) => return Ok((files, landed)),
                Err(Stop::Fatal(error)) => return Err(error),
                Err(Stop::OutOfAttempts(error)) => failure = Some(error),
            }
        }
        Err(failure.unwrap_or_else(|| Error::usage("no model is named")))
    }

    fn goes_without_a_model(&self) -> bool {
        let is_absent = || self.environment.server.model(&self.environment.ladder(self.task, self.options)[0]).is_err();
        self.options.is_unaided || (!self.options.review && is_absent())
    }

    fn carry_out(&self, mut run: RunContext, order: &Step) -> Result<Success<'a>> {
        let (mut files, model) =
            (run.prepared.files.clone(), self.environment.ladder(self.task, self.options).remove(0));
        let options = WorkOptions { later: self.later, ..WorkOptions::default() };
        let made = unaided::carry_out(&mut run, &mut files, order, &model, options)
            .and_then(|()| if self.options.strict { checker::refuse_warnings(run.record) } else { Ok(()) });
        self.write(run, files, made)
    }

    /// Writes the change that the prepared files hold already.
    fn apply(&self, run: RunContext, earlier: &Record) -> Result<Success<'a>> {
        (run.record.steps, run.record.planning) = (earlier.steps.clone(), earlier.planning.clone());
        let files = run.prepared.files.clone();
        self.write(run, files, Ok(()))
    }

    /// Commits and checks `files` once, if they were `made`. In any case the record keeps them.
    fn write(&self, mut run: RunContext, mut files: Workspace, made: Result<()>) -> Result<Success<'a>> {
        let landing = self.landing();
        let mut write = || {
            let pending = landing.commit(&mut run, &mut files)?;
            let checked = verify::run(&mut run, &files, &self.journal.state);
            match landing.settle(&mut run, pending, checked)? {
                Verdict::Kept(landed) => Ok(landed),
                Verdict::TakenBack(failure) => Err(failure.error),
            }
        };
        let landed = made.and_then(|()| (!self.options.dry_run).then(&mut write).transpose());
        self.keep_result(run.prepared, run.record, &files, landed.is_ok());
        Ok((files, landed?))
    }

    fn landing(&self) -> Landing<'a> {
        Landing { journal: self.journal, task: self.task }
    }

    fn keep_result(&self, prepared: &Prepared, record: &mut Record, files: &Workspace, succeeded: bool) {
        report::describe_changes(record, files, &prepared.scope, succeeded);
        if succeeded && !self.options.dry_run {
            self.journal.state.drop_result(record.id);
        } else {
            self.landing().keep_unwritten(record, files);
        }
    }

    /// `share` is how much of a time budget is spent when this model's turn ends.
    fn allowance(&self, started: Instant, share: f64) -> Allowance {
        let budget = self.options.budget.or(self.task.budget);
        let stated = self.task.attempts.filter(|_| self.options.budget.is_none());
        Allowance {
            attempts: stated.unwrap_or(if budget.is_some() { limits::ATTEMPTS_IN_A_BUDGET } else { DEFAULT_ATTEMPTS }),
            deadline: budget.map(|budget| started + budget.mul_f64(share)),
        }
    }
}

fn work_until_checked<'j>(
    worker: &mut dyn Worker,
    attempts: &mut Attempts,
    checker: &mut Checker<'j>,
) -> Result<Option<Landed<'j>>, Stop> {
    checker.start_with(worker.parts().1);
    let mut basis = Basis::Task;
    loop {
        let setback = match worker.work(basis, attempts)? {
            Some(setback) => setback,
            None => match checker.check(worker, attempts)? {
                Ok(landed) => return Ok(landed),
                Err(setback) => setback,
            },
        };
        basis = attempts.after(setback)?;
    }
}
