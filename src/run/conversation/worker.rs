//! One attempt in a conversation: replies land or go back until the model, and inlane, know of nothing left.

use super::answers::Next;
use super::turns::{Conversation, Try};
use crate::dialect::conversation::wording;
use crate::error::{Error, Result};
use crate::intent::{self, Origin};
use crate::journal::KeptConversation;
use crate::journal::record::{StepOutcome, StepRecord, Warning, WarningKind};
use crate::model::Prompt;
use crate::run::asker::Asker;
use crate::run::retry::{Attempts, Basis, Setback, Stop};
use crate::run::worker::Worker;
use crate::run::{Event, closing, refactors};
use crate::scope::{Denial, Released, Workspace};
use crate::splice::Refusal;
use crate::{limits, words};

impl<'a> Worker<'a> for Conversation<'a> {
    fn work(&mut self, basis: Basis, attempts: &mut Attempts) -> Result<Option<Setback>, Stop> {
        let prepared = self.asker.prepared;
        let is_repair = !prepared.checks.is_empty() && (attempts.failure().is_some() || !prepared.error.is_empty());
        let (mut next, mut this) =
            (self.begin(basis, attempts)?, Try { attempt: attempts.current(), is_repair, ..Try::default() });
        let (inherited, mut refusals) = (self.files.clone(), Vec::new());
        self.look_ups = 0;
        for _ in 0..limits::REPLIES {
            let Some(message) = next else { return self.close(&inherited) };
            this.is_last = attempts.is_last(this.attempt);
            let completion = self.say(&message, this.attempt, attempts.is_stuck())?;
            next = match self
                .answer(&completion, &this)
                .map_err(|stop| with_cure_of(stop, &refusals, &self.asker.record.warnings, &self.denied_files))?
            {
                Next::Close => None,
                Next::Tell(news) => {
                    this = Try { attempt: attempts.current(), refusal: None, ..this };
                    Some(news)
                }
                Next::SendBack(refusal) => {
                    let about = self.asker.fit().opening(prepared, self.asker.shared(), &self.files).about();
                    let error =
                        Error::failed(format!("no usable edit for {about}: {}", refusal.reason())).cure(refusal.cure());
                    self.asker.refuse(refusal.reason());
                    this.attempt = attempts.after_refusal(this.attempt, error)?;
                    refusals.push(refusal.clone());
                    Some(self.tell_of_refusal(this.refusal.insert(refusal), &completion.reply))
                }
            };
        }
        let cause = format!("the model has not finished after {} replies", limits::REPLIES);
        Err(Stop::OutOfAttempts(Error::failed(cause).cure("Split the task, or go on from here with `inlane again`.")))
    }

    fn parts(&mut self) -> (&mut Asker<'a>, &mut Workspace) {
        (&mut self.asker, &mut self.files)
    }

    fn has_rejections(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.outcome, StepOutcome::Struck | StepOutcome::Rejected))
    }

    fn request_for_tips(&self) -> Prompt {
        self.transcript.prompt(wording::tips())
    }

    fn finish(mut self: Box<Self>) -> Workspace {
        let prepared = self.asker.prepared;
        for stated in prepared.stated.steps.iter().filter(|step| step.action == intent::Action::Write) {
            let record = stated.record(&prepared.files, 1);
            let (was, is) =
                (stated.place.shown(&prepared.files[stated.file]), stated.place.shown(&self.files[stated.file]));
            let name = record.place.as_deref().map(|place| place.trim_start_matches("new "));
            let is_it = |step: &&mut StepRecord| {
                step.path == record.path
                    && name.is_none_or(|name| step.place.as_deref().is_some_and(|it| words::mentions(it, name)))
            };
            let mut own = self.steps.iter_mut().filter(is_it).peekable();
            if own.peek().is_some() {
                own.for_each(|step| step.planned_by.clone_from(&record.planned_by));
            } else if was == is && stated.origin == Origin::Task {
                let has_failed = self.files.changed().next().is_none();
                self.steps.push(StepRecord {
                    outcome: if has_failed { StepOutcome::Failed } else { StepOutcome::Unchanged },
                    ..record
                });
            }
        }
        self.asker.record.steps.append(&mut self.steps);
        if let Some(state) = self.state.filter(|_| self.has_begun) {
            let kept =
                KeptConversation { fingerprint: prepared.scope.fingerprint(), messages: self.transcript.messages() };
            state.keep_conversation(self.asker.record.id, &kept);
        }
        self.files
    }
}

/// A model that gives up lacks what it was last refused, or what was left out of its reply.
fn with_cure_of(stop: Stop, refusals: &[Refusal], warnings: &[Warning], denied: &[(String, Denial)]) -> Stop {
    let left_out = warnings.iter().rfind(|it| it.kind == WarningKind::LeftOut).and_then(|it| it.path.as_ref());
    let cure = refusals.iter().rfind(|it| it.is_for_the_grant()).map(Refusal::cure);
    let cure = cure.or(denied.first().map(|(_, denial)| denial.cure().to_owned()));
    match (
        stop,
        cure.or(left_out
            .map(|path| format!("To let it change {path}, add that under `write`, or to the places of `edit`."))),
    ) {
        (Stop::OutOfAttempts(error), Some(cure)) => Stop::OutOfAttempts(error.cure(cure)),
        (stop, _) => stop,
    }
}

impl Conversation<'_> {
    /// What the model is told first in this attempt. `None` if it is not needed.
    fn begin(&mut self, basis: Basis, attempts: &Attempts) -> Result<Option<Released>, Stop> {
        Ok(Some(match basis {
            Basis::Task => {
                self.resume()?;
                let before = self.files.clone();
                let (prepared, mut remarks) = (self.asker.prepared, Vec::new());
                if let Some(order) = prepared.stated.order() {
                    self.asker.observer.event(Event::Planned(&[order.text(&self.files).as_str().to_owned()]));
                    self.steps.push(StepRecord { outcome: StepOutcome::Changed, ..order.record(&self.files, 1) });
                    refactors::perform(&mut self.asker.context(), &mut self.files, order)?;
                    refactors::ask_what_is_unknown(&mut self.asker, &mut self.files, 1)?;
                    if self.options.wants_review {
                        remarks = self.review(&before, 1)?.remarks;
                    }
                } else if let Some(pattern) = &prepared.each {
                    self.sweep(pattern)?;
                } else {
                    return Ok(Some(Released::default()));
                }
                let inspection = self.inspect();
                let open =
                    self.tell_of(inspection.loose_ends.iter().filter(|it| it.step.is_some() && !self.has_rejections()));
                self.told.extend(inspection.loose_ends.into_iter().map(|end| end.warning.message));
                let news = Released::join([&open].into_iter().chain(&remarks), "\n\n");
                if news.is_empty() {
                    return Ok(None);
                }
                Released::join([&self.what_landed(&before), &news, &Released::fixed(wording::GO_ON)], "\n\n")
            }
            Basis::LooseEnds => {
                let inspection = self.inspect();
                let way_out =
                    Released::fixed("The code is broken without that. Mend it, or reply `cannot:` with the reason.");
                Released::join([&self.tell_of(inspection.broken()), &way_out], "\n\n")
            }
            Basis::Afresh(_) => {
                self.files.restore(&self.best.0);
                let later =
                    self.steps.iter_mut().filter(|it| it.attempt > self.best.1 && it.outcome == StepOutcome::Changed);
                later.for_each(|step| step.outcome = StepOutcome::TakenBack);
                self.landed_replies.clear();
                Released::join([attempts.remark(), &Released::fixed(wording::TAKEN_BACK)], "\n")
            }
            Basis::CheckOutput | Basis::Progress => {
                if basis == Basis::Progress {
                    self.best = (self.files.clone(), attempts.current() - 1);
                }
                self.tell_of_failure(attempts.failure(), attempts.remark())
            }
            Basis::SamePlaces | Basis::OtherPlaces | Basis::WholeFiles => {
                let failure = attempts.unmended().map(|failure| failure.remark()).unwrap_or_default();
                Released::join([&failure, &Released::fixed(wording::NOTHING_CHANGED)], "\n")
            }
        }))
    }

    fn close(&mut self, inherited: &Workspace) -> Result<Option<Setback>, Stop> {
        for file in self
            .files
            .ids()
            .filter(|file| {
                self.files[*file].is_changed() && !self.retyped.contains(file) && !self.files.is_only_refactored(*file)
            })
            .collect::<Vec<_>>()
        {
            let inherited = self.files.as_in(inherited, file);
            closing::drop_orphaned_imports(&mut self.asker.context(), &mut self.files[file], inherited.code());
        }
        let (inspection, has_rejections) = (self.inspect(), self.has_rejections());
        if let Some(end) = inspection.broken().find(|end| end.warning.kind == WarningKind::NeedsFile) {
            return Err(Stop::OutOfAttempts(Error { problems: vec![end.problem()], ..Error::failed("") }));
        } else if self.files.changed().next().is_none() {
            return Ok(None);
        }
        match closing::judge(&mut self.asker.context(), &self.files, &inspection, has_rejections, self.options) {
            Some(error) if inspection.broken().any(|end| end.step.is_none()) => Err(Stop::OutOfAttempts(error)),
            unfinished => Ok(unfinished.map(Setback::Unfinished)),
        }
    }
}
