//! One task from start to end: each model of its ladder, each round of edits, commit and verify.

use std::time::Instant;

use super::asker::{Asker, Sampling};
use super::editing::Editor;
use super::prepared::Prepared;
use super::retry::{after_failed_check, after_no_progress};
use super::verify::Failure;
use super::{Environment, Event, Observer, Options, git, report};
use crate::edit::{self, Wish};
use crate::error::{Error, Kind, Result};
use crate::journal::record::{Outcome, Record};
use crate::journal::{Committed, Journal, Pending};
use crate::scope::{Admitted, Released, WorkingCopy};
use crate::task::{DEFAULT_ATTEMPTS, DEFAULT_TEMPERATURE, Task};

/// How often the user may save a file again while the run is being applied on top.
const MOST_REBASES: usize = 3;

pub enum Stop {
    /// The next model of the ladder may do better.
    OutOfAttempts(Error),
    Fatal(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

/// The outer error means that the run could not even be recorded.
pub fn run(
    environment: Environment,
    journal: &Journal,
    task: &Task,
    prepared: Result<Prepared>,
    plan: Option<u64>,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<(Record, Result<()>)> {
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
    let session = Session { environment, journal, task, options };
    let mut outcome = prepared.and_then(|prepared| session.climb(&prepared, &mut record, observer));
    record.outcome = match &outcome {
        Ok(()) if options.dry_run => Outcome::DryRun,
        Ok(()) => Outcome::Done,
        Err(error) => Outcome::of(error.kind),
    };
    if options.commit && record.outcome == Outcome::Done {
        outcome = git::commit(environment.project, &record).map(|hash| record.git_commit = Some(hash));
    }
    record.errors = outcome.as_ref().err().map(|error| error.problems.clone()).unwrap_or_default();
    record.seconds = started.elapsed().as_secs_f64();
    let wants_report = task.report && !options.dry_run && record.outcome != Outcome::Interrupted;
    // The files are final by now, so a failure here must not pass for a failure of the run.
    let saved = [journal.state.save(&record), if wants_report { report::write(journal, &record) } else { Ok(()) }];
    saved
        .iter()
        .filter_map(|saved| saved.as_ref().err())
        .flat_map(|error| &error.problems)
        .for_each(|problem| observer.event(Event::Warning(problem)));
    Ok((record, outcome))
}

struct Session<'a> {
    environment: Environment<'a>,
    journal: &'a Journal<'a>,
    task: &'a Task,
    options: &'a Options,
}

impl Session<'_> {
    fn climb(&self, prepared: &Prepared, record: &mut Record, observer: &mut dyn Observer) -> Result<()> {
        for warning in &prepared.warnings {
            observer.event(Event::Warning(warning));
            record.notes.push(warning.cause.clone());
        }
        let mut failure: Option<Error> = None;
        for name in self.environment.ladder(self.task, self.options) {
            if let Some(failure) = &failure {
                observer.event(Event::Note(&format!("{}; moving up to {name}", failure.cause())));
            }
            record.models.push(name.clone());
            let model = self.environment.server.model(&name)?;
            let mut editor = Editor {
                asker: Asker::new(self.environment, prepared, model, record, observer)?,
                drafts: prepared.scope.copies.clone(),
                wish: prepared.wish.clone(),
                attempt: 1,
                attempts: self.task.attempts.unwrap_or(DEFAULT_ATTEMPTS),
                temperature: self.task.temperature.unwrap_or(DEFAULT_TEMPERATURE),
                repeats: 0,
                wants_review: self.options.review,
                has_rejected: false,
                asked: Vec::new(),
                tried: Vec::new(),
                given_up: None,
            };
            let outcome = self.rounds(&mut editor);
            let (attempts, drafts) = (editor.attempt, editor.drafts);
            record.attempts += attempts;
            report::describe_changes(record, &drafts, outcome.is_ok());
            match outcome {
                Ok(()) => return Ok(()),
                Err(Stop::Fatal(error)) => return Err(error),
                Err(Stop::OutOfAttempts(error)) => failure = Some(error),
            }
        }
        failure.map_or(Ok(()), Err)
    }

    fn rounds(&self, editor: &mut Editor) -> Result<(), Stop> {
        let (mut work, mut remark) = (editor.asker.fit.work.clone(), Released::default());
        let mut failed: Option<Failure> = None;
        let mut turned_down: Vec<Vec<String>> = Vec::new();
        loop {
            let worked = editor.work_through(work, &remark);
            // The check is what the user needs to hear of, not the reply that failed to mend it.
            if let (Err(Stop::OutOfAttempts(_)), Some(failure)) = (&worked, &failed) {
                return Err(Stop::OutOfAttempts(failure.error.clone()));
            }
            worked?;
            let texts: Vec<String> = editor.drafts.iter().map(|draft| draft.code().text.clone()).collect();
            let is_fresh = editor.drafts.iter().any(WorkingCopy::is_changed) && !turned_down.contains(&texts);
            if is_fresh {
                let Some(failure) = self.commit_and_verify(editor)? else { return Ok(()) };
                editor.asker.refuse(failure.error.cause().to_owned());
                editor.wish = Wish::new(
                    &editor.wish.prompt,
                    &format!("{}\n{}", editor.asker.prepared.wish.error, failure.output),
                );
                turned_down.push(texts);
                failed = Some(failure);
            } else if editor.has_rejected {
                return Err(Error::new(Kind::Declined, "no change was accepted, so nothing was written").into());
            } else {
                let what = if failed.is_some() { "repeats code that failed its check" } else { "changes nothing" };
                editor.asker.refuse(format!("the reply {what}"));
                editor.repeats += 1;
            }
            if editor.attempt >= editor.attempts {
                let unchanged = || {
                    Error::failed("the model changed nothing")
                        .cure("Name the function to change, say more exactly what to do, or try a larger model.")
                };
                return Err(Stop::OutOfAttempts(
                    failed.map(|failure| failure.error).or(editor.given_up.take()).unwrap_or_else(unchanged),
                ));
            }
            editor.attempt += 1;
            (work, remark) = match &failed {
                Some(failure) if is_fresh => (after_failed_check(editor, failure), failure.remark.clone()),
                Some(failure) => (after_no_progress(editor), failure.remark.clone()),
                None => {
                    (after_no_progress(editor), Released::fixed("Your last answer changed nothing. Make the change."))
                }
            };
        }
    }

    /// `None` when the change is final.
    fn commit_and_verify(&self, editor: &mut Editor) -> Result<Option<Failure>> {
        if self.options.dry_run {
            return admitted(&editor.drafts).map(|_| None);
        }
        self.environment.cancel.check()?;
        let pending = self.commit(editor)?;
        let verdict = self.verify(editor).and_then(|failure| self.environment.cancel.check().map(|()| failure));
        if !matches!(verdict, Ok(None)) {
            pending.take_back()?.into_iter().for_each(|note| editor.asker.note(note));
            return verdict;
        }
        pending.keep()?;
        editor.asker.record.undoable = !self.task.drop_backup;
        if self.task.drop_backup {
            editor.asker.note("`backup: false`: the copies are dropped, so this run cannot be undone".to_owned());
        }
        Ok(None)
    }

    fn commit(&self, editor: &mut Editor) -> Result<Pending<'_>> {
        let conflict = |path: &dyn std::fmt::Display| {
            Error::failed(format!("{path} was changed meanwhile where the model changed it, so nothing was written"))
                .cure("Your version stands. `inlane show` has the model's reply; run the task again to redo it.")
        };
        for _ in 0..MOST_REBASES {
            let stale = match self.journal.commit(
                editor.asker.record.id,
                &admitted(&editor.drafts)?,
                !self.task.drop_backup,
            )? {
                Committed::Written(pending) => return Ok(pending),
                Committed::Stale(paths) => paths,
            };
            for draft in editor.drafts.iter_mut().filter(|draft| stale.contains(draft.path())) {
                let fresh = draft.reopen(&editor.asker.prepared.scope.gate).filter(|_| !draft.is_new_file());
                *draft = fresh.and_then(|fresh| edit::rebase(draft, &fresh)).ok_or_else(|| conflict(draft.path()))?;
                editor.asker.note(format!("{} was saved meanwhile; the edit is applied on top of that", draft.path()));
            }
        }
        Err(conflict(&"a file"))
    }

    /// Also asks for tips, while an interruption can still take the change back.
    fn verify(&self, editor: &mut Editor) -> Result<Option<Failure>> {
        let prepared = editor.asker.prepared;
        let asker = &mut editor.asker;
        for command in &prepared.checks.commands {
            asker.observer.event(Event::Step(&format!("verifying with `{command}`")));
            if let Some(failure) =
                prepared.checks.run(command, self.environment, &prepared.scope, &mut asker.record.checks)?
            {
                return Ok(Some(failure));
            }
        }
        let read_only = |draft: &&WorkingCopy| {
            draft.is_changed()
                && self.environment.project.dir().metadata(draft.path()).is_ok_and(|m| m.permissions().readonly())
        };
        editor.drafts.iter().filter(read_only).for_each(|draft| {
            asker.note(format!("{} is read-only; it was edited as granted and stays read-only", draft.path()))
        });
        if self.task.tips {
            let prompt = prepared.brief(&asker.context.text, &editor.drafts, &editor.wish).tips();
            let sampling = Sampling { attempt: 1, temperature: editor.temperature, seed: None, likely_reply: 40 };
            match asker.ask("tips", prompt, sampling, &mut |_| false) {
                Ok(completion) => asker.record.tips = report::tips(&completion),
                Err(error) if error.kind == Kind::Interrupted => return Err(error),
                Err(error) => asker.note(format!("there are no tips, because {}", error.cause())),
            }
        }
        Ok(None)
    }
}

fn admitted(drafts: &[WorkingCopy]) -> Result<Vec<Admitted>> {
    let admit = |draft: &WorkingCopy| {
        draft
            .admit()
            .map_err(|breach| Error::failed(format!("the change to {} is not allowed: {breach}", draft.path())))
    };
    drafts.iter().filter(|draft| draft.is_changed()).map(admit).collect()
}
