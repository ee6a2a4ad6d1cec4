//! The requests for one step's code: each refused reply earns another, told what was wrong.

use super::asker::{Asker, Sampling};
use super::planner::confirmed;
use super::retry::{Attempts, Stop};
use crate::error::{Error, Kind, Result};
use crate::intent::{self, Action, Agenda, OpenEffect, Step, Weigher};
use crate::model::{End, Prompt};
use crate::reply::{self, FenceWatch, Reading};
use crate::request::{Start, likely_reply, remark_on};
use crate::scope::{Addition, Place, Released, Reply, WorkingCopy, Workspace};
use crate::splice::{self, Effect, Refusal, Spliced};
use crate::words;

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
    pub further_steps: Vec<Step>,
}

/// One reply, and what came of it.
struct Answer {
    reply: Reply,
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
        let (mut remark, mut start, mut attempt) = (first_remark.clone(), Start::Fence, attempts.current());
        let mut further_steps = Vec::new();
        loop {
            let answer = self.request(&remark, start, attempt)?;
            further_steps.extend(answer.further_steps);
            let refusal = match answer.outcome {
                Ok(written) => {
                    let written = self.settle_doubt(written, first_remark, attempt, attempts.allows_retries())?;
                    return Ok(AfterStep { further_steps, ..written });
                }
                Err(refusal) => refusal,
            };
            self.asker.refuse(refusal.reason());
            let error = Error::failed(format!("no usable edit for {about}: {}", refusal.reason())).cure(refusal.cure());
            attempt = match attempts.after_refusal(attempt, error) {
                Err(_) if matches!(refusal, Refusal::Missing) && self.is_needless(attempt)? => {
                    let notes =
                        vec![format!("the model left out {about}, which nothing uses, and says that it is not needed")];
                    return Ok(AfterStep { files: self.files.clone(), notes, further_steps });
                }
                next => next?,
            };
            (remark, start) =
                (Released::join([first_remark, &remark_on(&refusal, &answer.reply)], "\n"), Start::after(&refusal));
        }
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
    fn settle_doubt(
        &mut self,
        first: AfterStep,
        remark: &Released,
        attempt: u32,
        may_retry: bool,
    ) -> Result<AfterStep> {
        let (file, prompt) = (self.step.file, format!("{}\n{}", self.asker.prepared.words(), remark.as_str()));
        let doubt_about = |written: &AfterStep| intent::doubt(&self.files[file], written.files[file].code(), &prompt);
        let Some(doubt) = doubt_about(&first) else { return Ok(first) };
        let action = doubt.action.as_ref().filter(|_| !self.asker.fit().is_guided()).cloned();
        if confirmed(self.asker, self.files, self.earlier_files, action.as_slice(), attempt)? == [true] {
            return Ok(first);
        }
        let mut kept = first;
        if may_retry {
            self.asker.refuse(format!("asking once more, because {}", doubt.warning));
            match self
                .request(&Released::join([remark, &doubt.remark], "\n"), Start::Fence, attempt)
                .map(|answer| answer.outcome)
            {
                Ok(Ok(second)) if second.files[file].code().text != self.copy().code().text => kept = second,
                Err(error) if error.kind != Kind::Server => return Err(error),
                _ => {}
            }
        }
        kept.notes.extend(intent::doubt(self.copy(), kept.files[file].code(), &prompt).map(|doubt| doubt.warning));
        Ok(kept)
    }

    fn request(&mut self, remark: &Released, start: Start, attempt: u32) -> Result<Answer> {
        let (files, step) = (self.files, self.step);
        let (copy, place, is_rename) = (&files[step.file], &step.place, matches!(step.action, Action::Rename(_)));
        let renaming = Released::fixed(if is_rename { "Give it its new name." } else { "" });
        let remark = Released::join([&step.reason, &renaming, remark], "\n");
        let begun = if is_rename { Start::Fence } else { start }.text(copy, place);
        let requests = self.asker.requests(files, self.earlier_files);
        let prompt = Prompt {
            begun: begun.clone(),
            ..self.asker.fit().code_request(&requests, step, &self.agenda.text(), &remark)
        };
        let (about, words, shown) =
            (place.describe(copy), format!("{}\n{}", self.asker.prepared.words(), remark.as_str()), prompt.user_text());
        let is_guided = self.asker.fit().is_guided();
        let mut weigher = Weigher::new(step, files, self.agenda, &words, shown.as_str(), is_guided);
        let read = |weigher: &Weigher, copy: &WorkingCopy, text: &str| {
            Reading { copy, place, permits: &|copy: &WorkingCopy, effect: &Effect| weigher.permits(copy, effect) }
                .read(begun.as_ref(), text)
        };
        let is_change = |outcome: &Result<Spliced, Refusal>| {
            outcome.as_ref().is_ok_and(|it| it.copy.code().text != copy.code().text)
        };
        // Reading on after a usable block costs time, so it is done only where a further block could be taken.
        let reads_on = !is_guided && copy.is_whole() && !matches!(place, Place::File);
        let (mut watch, mut usable) = (FenceWatch::default(), None::<usize>);
        self.asker.note_place(&about, place.shown(copy).tokens());
        let sampling = Sampling { attempt, temperature: self.temperature, likely_reply: likely_reply(copy, place) };
        let completion = self.asker.ask(&about, prompt, sampling, &mut |text| {
            if let Some(closed) = watch.advance(text).filter(|closed| is_change(&read(&weigher, copy, closed))) {
                usable = Some(closed.len());
            }
            usable.is_some_and(|end| !(reads_on && reply::may_go_on(&text[end..])))
        })?;
        weigher.forget();
        let reply = completion.reply;
        let text = match (usable, completion.end) {
            (_, End::Finished) => reply.text(),
            (Some(end), _) => &reply.text()[..end],
            (None, end) => {
                let refusal = if end == End::Loop { Refusal::Loop } else { Refusal::CutOff };
                return Ok(Answer { reply, outcome: Err(refusal), further_steps: Vec::new() });
            }
        };
        let mut outcome = read(&weigher, copy, text);
        let mut permitted = Vec::from_iter(weigher.planned_rename());
        if permitted.is_empty() {
            permitted = self.ask_about(weigher.to_ask(!is_change(&outcome)), &reply, attempt)?;
        }
        let (mut after, mut notes) = (files.clone(), Vec::new());
        for open in &permitted {
            notes.extend(
                open.action(&reply)
                    .filter(|_| !is_rename)
                    .map(|action| format!("the model takes the task to ask for this too: {}", action.as_str())),
            );
            let renamed =
                open.rename().and_then(|(place, to)| Some((place.definition_in(after[step.file].code())?, to)));
            if let Some(Err(refusal)) =
                renamed.map(|(id, to)| splice::rename(&self.asker.prepared.scope, &mut after, step.file, id, to))
            {
                return Ok(Answer { reply, outcome: Err(refusal), further_steps: Vec::new() });
            }
        }
        if !permitted.is_empty() {
            weigher.confirm(permitted);
            outcome = read(&weigher, &after[step.file], text);
        }
        // A small model's stray version of another function is mostly noise, unless it came in place of the one asked for.
        let further_steps = if is_guided && outcome.is_ok() { Vec::new() } else { weigher.further_steps() };
        let outcome = outcome.map(|spliced| {
            after[step.file] = spliced.copy;
            AfterStep { files: after, notes: [notes, spliced.notes].concat(), further_steps: Vec::new() }
        });
        Ok(Answer { reply, outcome, further_steps })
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
