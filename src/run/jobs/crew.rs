//! Has units done, several at once, and keeps those that are finished.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc;
use std::time::Instant;

use super::shift::{Ending, Shift};
use super::unit::Unit;
use crate::error::{Error, Kind, Result};
use crate::journal::record::{Record, StepOutcome, StepRecord, WarningKind};
use crate::journal::{Change, State, unified_diff};
use crate::limits;
use crate::project::{Project, Text};
use crate::run::context::RunContext;
use crate::run::retry::Stop;
use crate::run::{Environment, Event, Observer, Options, Review, landing};
use crate::scope::{Expected, Released, Workspace};
use crate::task::Task;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub task: &'a Task,
    pub options: &'a Options,
    pub state: &'a State,
    /// No unit is begun after it.
    pub deadline: Option<Instant>,
}

pub struct Answer {
    pub changes: Result<Vec<Change>>,
    pub steps: Vec<StepRecord>,
    /// It is an earlier run's.
    pub was_kept: bool,
}

/// How far the job is, for the user.
pub struct Tally {
    pub left: usize,
    pub total: usize,
    pub noun: &'static str,
}

impl Job<'_> {
    /// Tells it from other jobs.
    fn key(&self) -> String {
        format!("{}\n{:?}", self.task.prompt, self.task.verify)
    }

    pub fn forget(&self, unit: &Unit) {
        self.state.drop_unit(&self.key(), &unit.key);
    }

    pub fn forget_all(&self) {
        self.state.drop_units(&self.key());
    }

    /// An answer for each of `units`, which start from `files`. It fails only for what would fail every unit.
    pub fn have_done(
        &self,
        run: &mut RunContext,
        files: &Workspace,
        units: &[Unit],
        tally: &mut Tally,
    ) -> Result<Vec<Answer>> {
        let mut answers = self.ask(run, files, units, tally)?;
        for (unit, answer) in units.iter().zip(&mut answers).filter(|_| self.options.review) {
            self.review(run, files, unit, answer)?;
        }
        Ok(answers)
    }

    fn ask(&self, run: &mut RunContext, files: &Workspace, units: &[Unit], tally: &mut Tally) -> Result<Vec<Answer>> {
        let kept = |unit: &Unit| {
            Some(Answer { changes: Ok(self.state.unit(&self.key(), &unit.key)?), steps: Vec::new(), was_kept: true })
        };
        let mut answers: Vec<Option<Answer>> = units.iter().map(kept).collect();
        let (open, done): (Vec<_>, Vec<_>) = units.iter().enumerate().partition(|(at, _)| answers[*at].is_none());
        done.iter().for_each(|(_, unit)| tally.count(run.observer, unit, "done earlier"));
        let (shift, threads) =
            self.shift(run.environment, &run.prepared.scope.around, run.record.window, files, open)?;
        let (sender, receiver) = mpsc::channel::<Ending>();
        let mut endings = Vec::new();
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads).collect::<Vec<_>>() {
                let shift = &shift;
                let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
                _ = thread.spawn_scoped(scope, move || shift.serve(&sender));
            }
            for ending in receiver {
                let (unit, outcome) = (&units[ending.0], &ending.2);
                if let Some(changes) = outcome.as_ref().ok().filter(|_| !self.task.drop_backup) {
                    self.state.keep_unit(&self.key(), &unit.key, changes);
                }
                match outcome {
                    Ok(changes) => {
                        tally.count(run.observer, unit, if changes.is_empty() { "unchanged" } else { "changed" })
                    }
                    Err(Stop::OutOfAttempts(error)) => tally.count(run.observer, unit, error.cause()),
                    Err(Stop::Fatal(_)) => {}
                }
                endings.push(ending);
            }
        });
        endings.sort_by_key(|(at, ..)| *at);
        let mut fatal = run.environment.cancel.check().err();
        for (at, mut record, outcome) in endings {
            let steps = std::mem::take(&mut record.steps);
            absorb(run, &units[at], record, outcome.is_ok());
            match outcome {
                Ok(changes) => answers[at] = Some(Answer { changes: Ok(changes), steps, was_kept: false }),
                Err(Stop::OutOfAttempts(error)) => {
                    answers[at] = Some(Answer { changes: Err(error), steps, was_kept: false })
                }
                Err(Stop::Fatal(error)) => _ = fatal.get_or_insert(error),
            }
        }
        let mut seen = HashSet::new();
        run.record.sent.retain(|sent| seen.insert((sent.path.clone(), sent.form.clone())));
        if let Some(error) = fatal {
            run.note("the same command with --resume goes on from here".to_owned());
            return Err(error);
        }
        let not_begun =
            || Answer { changes: Err(Error::failed("it was not begun in time")), steps: Vec::new(), was_kept: false };
        Ok(answers.into_iter().map(|answer| answer.unwrap_or_else(not_begun)).collect())
    }

    /// With the number of threads for it.
    fn shift<'s>(
        &'s self,
        environment: Environment<'s>,
        around: &'s Expected,
        window: usize,
        files: &Workspace,
        units: Vec<(usize, &'s Unit)>,
    ) -> Result<(Shift<'s>, usize)> {
        let Environment { project, config, server, cancel } = environment;
        let names: HashSet<&str> = units.iter().map(|(_, unit)| unit.model.as_str()).collect();
        let models =
            names.into_iter().map(|name| Ok((name, server.model(name)?))).collect::<Result<HashMap<_, _>>>()?;
        let slots = models.values().map(|model| model.slots.unwrap_or(1)).min();
        let threads = self.options.jobs.or(slots).unwrap_or(1).clamp(1, limits::JOBS).min(units.len());
        let mut server = server.options.clone();
        // A server that takes fewer at once lets the others wait in silence.
        server.stall_timeout.value *= threads.max(1) as u64;
        let shift = Shift {
            base: landing::changes(files)?.into_iter().map(|change| (change.path.clone(), change)).collect(),
            window: window.into(),
            next: 0.into(),
            is_over: false.into(),
            around,
            task: self.task,
            deadline: self.deadline,
            project,
            config,
            cancel,
            server,
            models,
            units,
        };
        Ok((shift, threads))
    }

    /// A change that the user turns down leaves an answer without one.
    fn review(&self, run: &mut RunContext, files: &Workspace, unit: &Unit, answer: &mut Answer) -> Result<()> {
        let mut unit = unit.clone();
        while let Some(changes) = answer.changes.as_ref().ok().filter(|changes| !changes.is_empty()) {
            let diff: String = changes.iter().map(|change| diff_of(run.environment.project, change, 3)).collect();
            let verdict = run.observer.review(&unit.title, &diff)?;
            if !matches!(verdict, Review::Accept) {
                self.forget(&unit);
            }
            match verdict {
                Review::Accept => break,
                Review::Reject => {
                    answer.steps.iter_mut().for_each(|step| step.outcome = StepOutcome::Rejected);
                    answer.changes = Err(Error::new(Kind::Declined, "it was rejected in review"));
                }
                Review::SendBack(words) => {
                    let words = run.prepared.scope.release_remark(&words, run.environment.cancel)?;
                    unit.advice =
                        Released::fill("{}\nThe user has seen a try at this, and says: {}", &[&unit.advice, &words]);
                    let mut tally = Tally { left: unit.weight, total: unit.weight, noun: "change" };
                    *answer = self.ask(run, files, std::slice::from_ref(&unit), &mut tally)?.remove(0);
                }
            }
        }
        Ok(())
    }
}

pub fn diff_of(project: &Project, change: &Change, context: usize) -> String {
    let text = |bytes: &Option<Vec<u8>>| {
        Some(Text::decode(bytes.clone()?, project.settings.encoding, &change.path).ok()?.text)
    };
    unified_diff(change.path.as_str(), text(&change.before).as_deref(), text(&change.after).as_deref(), context)
}

fn absorb(run: &mut RunContext, unit: &Unit, record: Record, has_succeeded: bool) {
    let job = &mut *run.record;
    record.exchanges.into_iter().for_each(|exchange| job.add(exchange));
    job.look_ups.extend(record.look_ups);
    job.sent.extend(record.sent);
    job.window = job.window.max(record.window);
    job.models.extend((!job.models.contains(&unit.model)).then(|| unit.model.clone()));
    if job.planning.is_empty() {
        job.planning = record.planning;
    }
    if has_succeeded {
        record.warnings.into_iter().for_each(|warning| run.warn(warning));
        record.notes.into_iter().for_each(|note| run.note(note));
    } else {
        // It tells the user where the model would have mended it.
        record.warnings.into_iter().filter(|it| it.kind == WarningKind::LeftOut).for_each(|it| run.note(it.message));
    }
}

impl Tally {
    fn count(&mut self, observer: &mut dyn Observer, unit: &Unit, outcome: &str) {
        self.left = self.left.saturating_sub(unit.weight);
        self.tell(observer, &format!("{}: {outcome}", unit.title));
    }

    pub fn tell(&self, observer: &mut dyn Observer, last: &str) {
        observer.event(Event::Progress { left: self.left, total: self.total, noun: self.noun, last });
    }
}
