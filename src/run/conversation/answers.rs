//! What follows one reply: it lands or goes back, and the model hears of what is left.

use regex::Regex;

use super::changes;
use super::landing::Outcome;
use super::turns::{Conversation, Try};
use crate::dialect::conversation::targets;
use crate::dialect::conversation::wording::{self, list};
use crate::error::{Error, Result};
use crate::intent::{self, Origin};
use crate::journal::record::{StepOutcome, StepRecord};
use crate::model::{Completion, End};
use crate::reply::{self, Action, Block, Content};
use crate::run::refactors;
use crate::run::retry::Stop;
use crate::run::worker::Worker;
use crate::scope::{Place, Released, Workspace};
use crate::splice::Refusal;
use crate::words;

pub enum Next {
    /// Nothing is left that the model could be told.
    Close,
    Tell(Released),
    SendBack(Refusal),
}

/// A model may write on past its `show`, and make up the code that it has asked for.
fn drop_imagined_answers(actions: &mut Vec<Action>) {
    actions.dedup_by(|later, earlier| match (earlier, later) {
        (Action::Show(wanted), Action::Write(Block { headings, content: Content::Code(code), .. })) => {
            headings.is_empty() && words::identifiers(wanted).last().is_some_and(|name| words::mentions(code, name))
        }
        _ => false,
    });
}

impl Conversation<'_> {
    pub(super) fn answer(&mut self, completion: &Completion, this: &Try) -> Result<Next, Stop> {
        let (scope, is_whole) = (&self.asker.prepared.scope, completion.end == End::Finished);
        let text = reply::in_plain_form(reply::after_thinking(completion.reply.text()));
        let broke_off = if completion.end == End::Loop { Refusal::Loop } else { Refusal::CutOff };
        let mut actions =
            match reply::actions_in(&text, &|headings| targets::holds_fences(scope, &self.files, headings)) {
                // Reasoning that never ended has only drafts.
                Ok(actions)
                    if is_whole || (!actions.is_empty() && !reply::may_be_draft(completion.reply.text(), false)) =>
                {
                    actions
                }
                Err(refusal) if is_whole => return Ok(Next::SendBack(refusal)),
                _ => return Ok(Next::SendBack(broke_off)),
            };
        // A sentence may start with "each" too.
        actions
            .retain(|it| !matches!(it, Action::Each(text) if self.offered.iter().all(|(offered, _)| offered != text)));
        if let Some(Action::Cannot(reason)) = actions.iter().find(|it| matches!(it, Action::Cannot(_))) {
            let cure = "Show it more with `read` (--read), or let it change more under `write`: a file, `func`, `new` or `imports`.";
            return Err(Stop::OutOfAttempts(
                Error::failed(format!("the model cannot do it: {}", words::headline(reason, 600))).cure(cure),
            ));
        } else if actions.is_empty() && targets::is_bare_code(&self.files, &text) {
            actions.push(Action::Write(Block { headings: Vec::new(), tag: "", content: Content::Code(&text) }));
        } else if actions.is_empty() {
            let may_be_done = !self.landed_replies.is_empty() && this.refusal.is_none();
            let question = wording::what_is_left(self.transcript.prompt(Released::default()));
            let is_done = may_be_done && self.choose("whether the task is done", question, this.attempt)?[0] == 0;
            return Ok(if is_done { Next::Close } else { Next::SendBack(Refusal::NoCode) });
        }
        drop_imagined_answers(&mut actions);
        let is_done = actions.contains(&Action::Done);
        let sweeps: Vec<Action> = actions.extract_if(.., |it| matches!(it, Action::Each(_))).collect();
        let (look_ups, edits): (Vec<Action>, Vec<Action>) = actions
            .into_iter()
            .filter(|it| *it != Action::Done)
            .partition(|it| matches!(it, Action::Show(_) | Action::Search(_)));
        if edits.is_empty() && look_ups.is_empty() && sweeps.is_empty() {
            // A model that has been sent back has not done what it meant to.
            return Ok(match &this.refusal {
                Some(refusal)
                    if !matches!(refusal, Refusal::NoCode | Refusal::NoLookUpsLeft) && !refusal.is_for_the_grant() =>
                {
                    Next::SendBack(refusal.clone())
                }
                _ => self.after_done(),
            });
        }
        let (before, is_repeated) = (self.files.clone(), self.landed_replies.contains(&format!("{edits:?}")));
        let mut news = Vec::new();
        if !is_repeated && !edits.is_empty() {
            let outcome = match self.land(&edits, completion, this)? {
                Ok(outcome) => outcome,
                Err(refusal) => return Ok(Next::SendBack(refusal)),
            };
            if !outcome.unseen.is_empty() {
                return Ok(self.show_first(outcome));
            }
            self.landed_replies.insert(format!("{edits:?}"));
            self.transcript
                .count_as_seen(&Released::quoted_from(&completion.reply, completion.reply.text()).unwrap_or_default());
            news = self.take(outcome, &before, this.attempt)?;
        }
        let is_wanted = |(text, _): &mut (String, Regex)| sweeps.contains(&Action::Each(text));
        for (_, pattern) in self.offered.extract_if(.., is_wanted).collect::<Vec<_>>() {
            self.sweep(&pattern)?;
            self.landed_replies.insert(pattern.to_string());
        }
        let answers = match self.look_up(&look_ups, &completion.reply) {
            None if edits.is_empty() => return Ok(Next::SendBack(Refusal::NoLookUpsLeft)),
            answers => answers.unwrap_or(vec![Released::fixed(wording::NO_MORE_LOOK_UPS)]),
        };
        let landed = self.what_landed(&before);
        // A model that is still looking things up knows that it has not finished.
        if look_ups.is_empty() {
            news.push(self.fresh_loose_ends());
        }
        news.extend(answers.into_iter().chain((!is_whole).then(|| Released::fixed(wording::WAS_CUT))));
        let is_a_unit = self.asker.prepared.scope.is_a_part();
        let has_finished =
            is_done || is_a_unit || landed.is_empty() || this.is_repair || self.has_changed_all_that_is_named();
        if has_finished && news.iter().all(Released::is_empty) {
            let is_judged = is_done || is_a_unit || this.is_repair || self.has_rejections();
            return match is_judged {
                true => Ok(Next::Close),
                false => self.close_unless_half_done(&text, !landed.is_empty(), this.attempt),
            };
        }
        let ending = Released::fixed(if edits.is_empty() && sweeps.is_empty() { "" } else { wording::GO_ON });
        Ok(Next::Tell(Released::join([&landed].into_iter().chain(&news).chain([&ending]), "\n\n")))
    }

    pub(super) fn sweep(&mut self, pattern: &Regex) -> Result<(), Stop> {
        let Some(sweeper) = self.options.sweeper else { return Ok(()) };
        sweeper.sweep(&mut self.asker, &mut self.files, pattern, &mut self.steps)?;
        self.best.0 = self.files.clone();
        Ok(())
    }

    fn after_done(&mut self) -> Next {
        let open = if self.files.changed().next().is_some() { self.fresh_loose_ends() } else { Released::default() };
        if open.is_empty() {
            Next::Close
        } else {
            Next::Tell(Released::join([&open, &Released::fixed(wording::GO_ON)], "\n\n"))
        }
    }

    fn fresh_loose_ends(&mut self) -> Released {
        if self.has_rejections() || self.files.changed().next().is_none() {
            return Released::default();
        }
        let mut ends = self.inspect().loose_ends;
        ends.retain(|end| self.options.answers_for(end) && self.told.insert(end.warning.message.clone()));
        self.tell_of(ends.iter())
    }

    /// Whether the model need not be asked if it is done: it has seen all that it may change, and changed each piece.
    fn has_changed_all_that_is_named(&self) -> bool {
        let prepared = self.asker.prepared;
        let is_changed = |step: &intent::Step| {
            matches!(step.place, Place::New(_))
                || step.place.shown(&prepared.files[step.file]) != step.place.shown(&self.files[step.file])
        };
        let is_settled = |file| {
            let (copy, first) = (&self.files[file], self.files.as_in(&prepared.files, file));
            !copy.is_whole()
                || (copy.code().text != first.code().text && self.transcript.has_seen(&Place::File.shown(&first)))
        };
        prepared.stated.steps.iter().filter(|step| step.origin == Origin::Task).all(is_changed)
            && self.files.unopened(&prepared.scope).len() == 0
            && self.files.ids().all(is_settled)
    }

    /// A version of code that the model has not seen is made up. It is shown the code, which costs no attempt.
    fn show_first(&mut self, outcome: Outcome) -> Next {
        let mut files = outcome.files;
        files.restore(&self.files);
        self.files = files;
        let code = self
            .unseen_code(outcome.unseen.iter().map(|(file, place)| (*file, place)), self.asker.fit().budgets.places);
        if code.is_empty() {
            return Next::SendBack(Refusal::NoPlace);
        }
        self.asker.refuse("the reply rewrites code that the model has not seen, so it is shown that".to_owned());
        let why = Released::fill(
            "Your reply rewrites code that you have not seen. {}",
            &[&Released::fixed(wording::NOTHING_LANDED)],
        );
        Next::Tell(Released::join([&why, &code], "\n\n"))
    }

    /// Makes the outcome the state of the files. Gives what the model must hear of beside what has landed.
    fn take(&mut self, outcome: Outcome, before: &Workspace, attempt: u32) -> Result<Vec<Released>> {
        let Outcome { files, notes, warnings, mut left_out, steps, hunks, retyped, denied_files, .. } = outcome;
        if !denied_files.is_empty() || !changes::between(before, &files).is_empty() {
            self.denied_files = denied_files;
        }
        self.files = files;
        refactors::ask_what_is_unknown(&mut self.asker, &mut self.files, attempt)?;
        self.landed_hunks.extend(hunks);
        self.retyped.retain(|&file| self.files[file].code().text == self.files.as_in(before, file).code().text);
        self.retyped.extend(retyped);
        notes.into_iter().for_each(|note| self.asker.note(note));
        warnings.into_iter().for_each(|warning| self.asker.context().warn(warning));
        left_out.retain(|it| self.told.insert(it.as_str().to_owned()));
        let heading = "Left out. If the task needs that and it is not allowed, reply `cannot:` with the reason.";
        let mut news = vec![list(heading, &left_out)];
        if steps.iter().any(|step| step.action == "move") {
            news.push(self.imports_since(before));
        }
        if self.options.wants_review {
            let verdicts = self.review(before, attempt)?;
            if !verdicts.remarks.is_empty() || news.iter().any(|it| !it.is_empty()) {
                news.push(list("The user has turned these down, so leave them:", &verdicts.rejected));
            }
            news.extend(verdicts.remarks);
        }
        let mut records: Vec<StepRecord> = changes::between(before, &self.files)
            .iter()
            .flat_map(|it| it.records(&self.files, attempt, StepOutcome::Changed))
            .collect();
        let is_part_of = |record: &StepRecord, step: &StepRecord| {
            let own_name = record.place.as_deref().and_then(|name| name.rsplit('.').next());
            record.action != "edit" && (record.place == step.place || own_name == step.to.as_deref())
        };
        records.retain(|record| !steps.iter().any(|step| is_part_of(record, step)));
        self.steps.extend(steps.into_iter().map(|step| StepRecord { attempt, ..step }).chain(records));
        Ok(news)
    }
}
