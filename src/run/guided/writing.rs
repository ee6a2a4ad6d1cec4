//! The requests for one step's code: each refused reply earns another, told what was wrong.

use super::planner::confirmed;
use super::receiving::{Try, receive};
use crate::dialect::guided::{self, Agenda, Extent, Start, Weigher};
use crate::dialect::{OpenEffect, remark_on};
use crate::error::{Error, Kind, Result};
use crate::intent::{Action, Step};
use crate::journal::record::WarningKind;
use crate::model::{Habits, Prompt, Thinking};
use crate::refactor;
use crate::reply::{self, Reading};
use crate::run::asker::Asker;
use crate::run::retry::{Attempts, Stop};
use crate::run::second_opinion;
use crate::scope::{Addition, Place, Released, WorkingCopy, Workspace};
use crate::splice::{Effect, Refusal, Spliced};
use crate::wire::Reply;
use crate::words;

const MOST_QUESTIONS_ON_EFFECTS: usize = 2;

pub struct Writer<'w, 'a> {
    pub asker: &'w mut Asker<'a>,
    pub files: &'w Workspace,
    pub earlier_files: &'w Workspace,
    pub agenda: &'w Agenda,
    pub step: &'w Step,
    pub temperature: f64,
}

/// The files after a step, and what follows from it.
pub struct AfterStep {
    pub files: Workspace,
    pub notes: Vec<String>,
    pub warnings: Vec<(WarningKind, String)>,
    pub further_steps: Vec<Step>,
}

/// One reply, and what came of it.
struct Answer {
    reply: Reply,
    begun: Option<Released>,
    outcome: Result<AfterStep, Refusal>,
    further_steps: Vec<Step>,
}

impl Writer<'_, '_> {
    fn copy(&self) -> &WorkingCopy {
        &self.files[self.step.file]
    }

    /// Asks until a reply can be used or the attempts run out.
    pub fn write(&mut self, first_remark: &Released, attempts: &mut Attempts) -> Result<AfterStep, Stop> {
        self.check_decodable()?;
        let about = self.step.place.describe(self.copy());
        let (fit, prepared) = (self.asker.fit(), self.asker.prepared);
        let narrowest = fit.narrowest(prepared, self.files, self.step);
        let widest =
            if fit.has_room_for(prepared, self.files, self.step, Extent::Whole) { Extent::Whole } else { narrowest };
        let (attempt, model) = (attempts.current(), self.asker.model());
        let wants_thought = prepared.thinks.unwrap_or(attempts.is_stuck());
        let thinks = wants_thought && model.thinking != Thinking::Never;
        let can_be_begun = !thinks && !model.habits.ends_begun_replies && !model.habits.thinks_unasked;
        let extent = match narrowest {
            _ if attempt > 1 && attempts.is_last(attempt) => widest,
            Extent::Line if !can_be_begun => Extent::Changes,
            extent => extent,
        };
        if prepared.thinks == Some(true) && !thinks {
            self.asker.note(format!("`think` has no effect, since the server says that {} cannot", model.name));
        }
        let mut next = Try {
            attempt,
            is_last: attempts.is_last(attempt),
            remark: first_remark.clone(),
            start: if attempts.wants_diagnosis() && !thinks {
                Start::Diagnosis
            } else {
                Start::first(self.copy(), &self.step.place)
            },
            extent,
            thinks,
            temperature: self.temperature,
            doubted_line: None,
            resumed: None,
            quoted: None,
        };
        let mut further_steps = Vec::new();
        loop {
            let answer = self.converse(&mut next)?;
            further_steps.extend(answer.further_steps);
            let refusal = match answer.outcome {
                Ok(written) => {
                    let again = Try { remark: first_remark.clone(), start: Start::Fence, ..next };
                    let written = self.settle_doubt(written, again, attempts.allows_second_thoughts())?;
                    return Ok(AfterStep { further_steps, ..written });
                }
                Err(refusal) => refusal,
            };
            self.asker.refuse(refusal.reason());
            let error = Error::failed(format!("no usable edit for {about}: {}", refusal.reason())).cure(refusal.cure());
            // Asking narrowly was inlane's choice, so it does not use up the only attempt.
            let is_free = next.is_last && next.extent != widest;
            let attempt = match if is_free { Ok(next.attempt) } else { attempts.after_refusal(next.attempt, error) } {
                Err(_) if matches!(refusal, Refusal::Missing) && self.is_needless(next.attempt)? => {
                    let notes =
                        vec![format!("the model left out {about}, which nothing uses, and says that it is not needed")];
                    return Ok(AfterStep { files: self.files.clone(), notes, warnings: Vec::new(), further_steps });
                }
                attempt => attempt?,
            };
            let is_last = attempts.is_last(attempt);
            let outgrows_line = next.extent == Extent::Line && matches!(refusal, Refusal::Incomplete);
            let may_stay_narrow = !is_last && next.attempt <= attempts.current() && !outgrows_line;
            let extent = if may_stay_narrow { next.extent } else { widest };
            let is_moot =
                extent != next.extent && (outgrows_line || matches!(refusal, Refusal::Anchor { .. } | Refusal::CutOff));
            let remark = remark_on(&refusal, &answer.reply, &self.step.place.shown(self.copy()));
            next = Try {
                attempt,
                is_last,
                remark: Released::join([first_remark].into_iter().chain((!is_moot).then_some(&remark)), "\n"),
                start: next.start.after(&refusal),
                extent,
                thinks,
                temperature: self.temperature,
                doubted_line: if let Refusal::Syntax { line } = refusal { Some(line) } else { None },
                resumed: None,
                quoted: None,
            };
        }
    }

    /// One try, which takes several requests where the model must be led from its diagnosis or quote to the code.
    fn converse(&mut self, this: &mut Try) -> Result<Answer> {
        let (file, place) = (self.step.file, &self.step.place);
        let copy = &self.files[file];
        let is_edit =
            |answer: &Answer| answer.outcome.as_ref().is_ok_and(|it| it.files[file].code().text != copy.code().text);
        if let Some((begun, line)) = this.start.text(copy, place, this.extent).zip(self.obvious_line(this)) {
            return self.rewrite(this, &begun, line);
        }
        let mut answer = self.request(this)?;
        if answer.begun.is_some() && answer.reply.text().trim().is_empty() {
            self.asker.refuse("the begun reply was not continued, so the model is asked without one".to_owned());
            (this.start, this.extent) =
                (Start::Nothing, if this.extent == Extent::Line { Extent::Changes } else { this.extent });
            answer = self.request(this)?;
            let ends_begun_replies = !answer.reply.text().trim().is_empty();
            self.asker.learn(Habits { ends_begun_replies, ..self.asker.model().habits });
        }
        // A model often stops after its diagnosis. Asked anew, it would lose that and copy the faulty code.
        if answer.begun.is_some()
            && (matches!(answer.outcome, Err(Refusal::NoCode)) || (this.asks_for_quote() && !is_edit(&answer)))
            && let Some(resumed) = this.start.resumed(&answer.reply, copy, place, this.extent)
        {
            self.asker.refuse("the diagnosis came without code, so the model is asked to go on".to_owned());
            answer = self.request(&Try { resumed: Some(resumed), ..this.clone() })?;
        }
        let Some(begun) = answer.begun.clone().filter(|_| this.asks_for_quote() && !is_edit(&answer)) else {
            return Ok(answer);
        };
        match reply::quoted_lines(&place.shown(copy), answer.reply.text()) {
            Ok(lines) => self.rewrite(this, &begun, lines),
            Err(refusal) => Ok(Answer { outcome: Err(refusal), ..answer }),
        }
    }

    /// A guided model finds the line less often than the task's words do. It gets its turn when that has failed.
    fn obvious_line(&self, this: &Try) -> Option<Released> {
        let is_first = this.attempt == 1 && this.remark.is_empty() && self.step.reason.is_empty();
        let is_wanted = is_first && this.asks_for_quote();
        guided::likeliest_line(self.copy(), &self.step.place, self.asker.prepared.scope.prompt.as_str())
            .filter(|_| is_wanted)
    }

    /// Asks for the new version of `lines`, going on from the reply that was `begun` to quote them.
    fn rewrite(&mut self, this: &Try, begun: &Released, lines: Released) -> Result<Answer> {
        let (file, place) = (self.step.file, &self.step.place);
        let copy = &self.files[file];
        let resumed = guided::after_quote(begun, &lines, &self.asker.prepared.scope.prompt, copy);
        let answer = self.request(&Try { resumed: Some(resumed), quoted: Some(lines.clone()), ..this.clone() })?;
        let is_version = reply::is_version_of(lines.as_str(), place.shown(copy).as_str(), answer.reply.text());
        let is_whole = |written: &AfterStep| {
            is_version
                && !guided::needs_more_lines(
                    copy.code(),
                    written.files[file].code(),
                    place,
                    &self.asker.prepared.words(),
                )
        };
        let outcome = answer.outcome.and_then(|it| if is_whole(&it) { Ok(it) } else { Err(Refusal::Incomplete) });
        Ok(Answer { outcome, ..answer })
    }

    /// A name under `new` may be added. It need not be, if neither the prompt nor the code nor the model wants it.
    fn is_needless(&mut self, attempt: u32) -> Result<bool> {
        let Place::New(Addition { name: Some(name), .. }) = &self.step.place else { return Ok(false) };
        let own_name = name.as_str().rsplit(['.', ':']).next().unwrap_or("");
        if self.files.iter().any(|copy| words::mentions(&copy.code().text, own_name))
            || words::mentions(&self.asker.prepared.words(), own_name)
        {
            return Ok(false);
        }
        Ok(!confirmed(self.asker, self.files, self.earlier_files, &[Released::fill("add {}", &[name])], attempt)?[0])
    }

    /// Asks once more about an edit that looks like a slip. That is not counted as an attempt, since the edit can be used.
    fn settle_doubt(&mut self, first: AfterStep, again: Try, may_retry: bool) -> Result<AfterStep> {
        let remark = &again.remark;
        let (file, prompt) = (self.step.file, format!("{}\n{}", self.asker.prepared.words(), remark.as_str()));
        let doubt_about = |written: &AfterStep| guided::doubt(&self.files[file], written.files[file].code(), &prompt);
        let Some(doubt) = doubt_about(&first) else { return Ok(first) };
        let mut kept = first;
        if may_retry {
            self.asker.refuse(format!("asking once more, because {}", doubt.warning));
            let remark = Released::join([remark, &doubt.remark], "\n");
            match self.converse(&mut Try { remark, ..again.clone() }).map(|answer| answer.outcome) {
                Ok(Ok(second)) if second.files[file].code().text != self.copy().code().text => kept = second,
                Err(error) if error.kind != Kind::Server => return Err(error),
                _ => {}
            }
        }
        let doubt = guided::doubt(self.copy(), kept.files[file].code(), &prompt);
        kept.warnings.extend(doubt.map(|doubt| (WarningKind::Doubt, doubt.warning)));
        Ok(kept)
    }

    fn request(&mut self, this: &Try) -> Result<Answer> {
        let (files, step, attempt) = (self.files, self.step, this.attempt);
        let (copy, place, is_rename) = (&files[step.file], &step.place, matches!(step.action, Action::Rename(_)));
        let renaming = Released::fixed(if is_rename { "Give it its new name." } else { "" });
        let diagnosis =
            Released::fixed(if this.start == Start::Diagnosis { "First say why in one sentence." } else { "" });
        let remark = Released::join([&step.reason, &renaming, &this.remark, &diagnosis], "\n");
        let start = match this.start {
            _ if this.thinks || self.asker.model().habits.ends_begun_replies => Start::Nothing,
            Start::Name if is_rename => Start::Fence,
            start => start,
        };
        let begun = this.resumed.clone().or_else(|| start.text(copy, place, this.extent));
        let read_after = match &this.quoted {
            Some(lines) => Some(Released::fill("<<<<<<< OLD\n{}=======\n", &[lines])),
            None => begun.clone().filter(|_| !this.asks_for_quote()),
        };
        let requests = self.asker.requests(files, self.earlier_files);
        let prompt = self.asker.fit().code_request(&requests, step, this.extent, &self.agenda.text(), &remark);
        let prompt = if this.thinks { prompt.for_reasoning() } else { Prompt { begun: begun.clone(), ..prompt } };
        let (words, shown) = (format!("{}\n{}", self.asker.prepared.words(), remark.as_str()), prompt.user_text());
        let mut weigher = Weigher::new(step, files, self.agenda, &words, shown.as_str());
        let read = |weigher: &Weigher, copy: &WorkingCopy, text: &str| {
            let permits = &|copy: &WorkingCopy, effect: &Effect| weigher.permits(copy, effect);
            Reading { copy, place, permits, takes_changes: this.extent.is_changes() }.read(read_after.as_ref(), text)
        };
        let is_change = |outcome: &Result<Spliced, Refusal>| {
            outcome.as_ref().is_ok_and(|it| it.copy.code().text != copy.code().text)
        };
        let (reply, usable) =
            receive(self.asker, copy, place, prompt, this, &|text| is_change(&read(&weigher, copy, text)))?;
        weigher.forget();
        let text = match &usable {
            Ok(text) => text.as_str(),
            Err(refusal) => {
                return Ok(Answer { reply, begun, outcome: Err(refusal.clone()), further_steps: Vec::new() });
            }
        };
        let (mut outcome, mut after, mut notes) = (read(&weigher, copy, text), files.clone(), Vec::new());
        let mut unparsed = None;
        if let Err(Refusal::Syntax { line }) = &outcome
            && !copy.code().rules().is_exact
            && let Ok(lenient) = read(&weigher, &copy.lenient(), text)
            && lenient.copy.code().text != copy.code().text
            && let Some(note) = second_opinion::overrule(self.asker, copy, &lenient.copy, this.complaint(line))
        {
            (after[step.file], outcome, unparsed) = (copy.lenient(), Ok(lenient), Some(note));
        }
        // What one answer permits may bring further effects to light.
        for _ in 0..MOST_QUESTIONS_ON_EFFECTS {
            let mut permitted = Vec::from_iter(weigher.planned_rename());
            if permitted.is_empty() {
                permitted = self.ask_about(weigher.next_to_ask(!is_change(&outcome)), &reply, attempt)?;
            }
            if permitted.is_empty() {
                break;
            }
            match self.make_renames(&permitted, &mut after, &reply) {
                Ok(said) => notes.extend(said),
                Err(refusal) => return Ok(Answer { reply, begun, outcome: Err(refusal), further_steps: Vec::new() }),
            }
            weigher.confirm(permitted);
            outcome = read(&weigher, &after[step.file], text);
        }
        notes.extend(weigher.note_on_what_stays().filter(|_| is_change(&outcome)));
        // A small model's stray version of another function is mostly noise, unless it came in place of the one asked for.
        let further_steps = if outcome.is_ok() { Vec::new() } else { weigher.further_steps() };
        let outcome = outcome.map(|spliced| {
            after[step.file] = if unparsed.is_some() { spliced.copy.strict() } else { spliced.copy };
            let left_out = spliced.notes.into_iter().map(|note| (WarningKind::LeftOut, note));
            let warnings = left_out.chain(unparsed.map(|note| (WarningKind::Unparsed, note))).collect();
            AfterStep { files: after, notes, warnings, further_steps: Vec::new() }
        });
        Ok(Answer { reply, begun, outcome, further_steps })
    }

    /// Makes the renames among the `permitted` effects, and gives a note for each effect that the step did not plan.
    fn make_renames(
        &self,
        permitted: &[OpenEffect],
        files: &mut Workspace,
        reply: &Reply,
    ) -> Result<Vec<String>, Refusal> {
        let (file, is_planned) = (self.step.file, matches!(self.step.action, Action::Rename(_)));
        let mut notes = Vec::new();
        for open in permitted {
            let renamed = open.rename().and_then(|(place, to)| Some((place.definition_in(files[file].code())?, to)));
            match renamed.map(|(id, to)| {
                refactor::rename(&self.asker.prepared.scope, files, refactor::Target { file, id, member: None }, to)
            }) {
                Some(Err(refusal)) if is_planned => return Err(refusal),
                // It only looked like a rename, and counts as a removal and an addition.
                Some(Err(_)) => continue,
                _ => {}
            }
            let action = open.action(reply).filter(|_| !is_planned);
            notes.extend(action.map(|it| format!("the model takes the task to ask for this too: {}", it.as_str())));
        }
        Ok(notes)
    }

    /// Those of the effects that the model says the task asks for.
    fn ask_about(&mut self, effects: Vec<OpenEffect>, reply: &Reply, attempt: u32) -> Result<Vec<OpenEffect>> {
        let (effects, actions): (Vec<OpenEffect>, Vec<Released>) =
            effects.into_iter().filter_map(|open| open.action(reply).map(|action| (open, action))).unzip();
        let answers = confirmed(self.asker, self.files, self.earlier_files, &actions, attempt)?;
        Ok(effects.into_iter().zip(answers).filter_map(|(open, is_asked)| is_asked.then_some(open)).collect())
    }

    fn check_decodable(&self) -> Result<()> {
        let copy = self.copy();
        self.step.place.span_in(copy.code()).and_then(|span| copy.undecodable_line(&span)).map_or(Ok(()), |line| {
            Err(Error::usage(format!(
                "{}:{line} has bytes that are not UTF-8, inside the text to be edited",
                copy.path()
            ))
            .cure("Name the file's encoding in inlane.yaml, as in `encoding: windows-1252`."))
        })
    }
}
