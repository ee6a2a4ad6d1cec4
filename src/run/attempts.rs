//! The requests for one target: each refused reply earns another, told what was wrong.

use std::collections::HashSet;

use super::asker::Sampling;
use super::editing::{Asked, Editor};
use super::session::Stop;
use super::work::{Work, likely_reply};
use crate::edit::{Edit, FenceWatch, Job, Refusal, Start, Target, Verdict, request};
use crate::error::{Error, Kind, Result};
use crate::model::{End, Prompt};
use crate::scope::{Released, Reply, WorkingCopy};

/// Added to the temperature each time the model repeats what was already turned down.
const HEAT_STEP: f64 = 0.35;

pub enum Answer {
    Edit(Box<Edit>),
    /// The target seems to be the wrong one.
    Instead(Vec<Work>),
    GivenUp,
}

impl Editor<'_> {
    /// Asks until a reply can be used or the attempts run out.
    pub fn obtain(&mut self, asked: &Asked, first_remark: &Released, attempt: &mut u32) -> Result<Answer, Stop> {
        let (draft, target) = (self.drafts[asked.file].clone(), &asked.target);
        let about = target.describe(&draft);
        let failure = |refusal: &Refusal| {
            Error::failed(format!("no usable edit for {about}: {}", refusal.reason())).cure(refusal.cure())
        };
        if let Target::Removal(_) = target {
            let edit = Job::new(&draft, target, &self.wish).remove().map_err(|refusal| failure(&refusal))?;
            self.asker.note(format!("{about} is removed, as the prompt asks"));
            return Ok(Answer::Edit(Box::new(edit)));
        }
        check_decodable(&draft, target)?;
        // A model that got nowhere may need to change what stands before the name.
        let mut start = if self.repeats == 0 { Start::first(&draft, target, &self.wish) } else { Start::Fence };
        let mut remark = first_remark.clone();
        let mut refused = HashSet::new();
        loop {
            let (reply, outcome) = self.request(&draft, target, &remark, start, *attempt)?;
            let refusal = match outcome {
                Ok(edit) => {
                    return Ok(Answer::Edit(Box::new(
                        self.settle_doubt(&draft, target, edit, first_remark, *attempt)?,
                    )));
                }
                Err(refusal) => refusal,
            };
            self.asker.refuse(refusal.reason());
            if *attempt >= self.attempts {
                return self.give_up(asked, &refusal, failure(&refusal));
            }
            *attempt += 1;
            if let Some(work) = other_places(asked, &refusal, *attempt == self.attempts) {
                return Ok(Answer::Instead(work));
            }
            self.repeats += u32::from(!refused.insert(reply.text().to_owned()));
            remark = Released::join([first_remark, &refusal.remark(&reply)], "\n");
            start = refusal.next_start();
        }
    }

    /// Asks once more about an edit that a guard doubts. That is not counted as an attempt, since `edit` can be used.
    fn settle_doubt(
        &mut self,
        draft: &WorkingCopy,
        target: &Target,
        edit: Edit,
        remark: &Released,
        attempt: u32,
    ) -> Result<Edit> {
        let Some(doubt) = edit.doubt.as_ref().filter(|_| self.attempts > 1) else { return Ok(edit) };
        self.asker.refuse(format!("asking once more, because {}", doubt.warning));
        match self.request(draft, target, &Released::join([remark, &doubt.remark], "\n"), Start::Fence, attempt) {
            Ok((_, Ok(second))) if second.is_change => Ok(second),
            Err(error) if error.kind != Kind::Server => Err(error),
            _ => Ok(edit),
        }
    }

    /// A target that inlane inferred, or that only may be added, can stay away without failing the rest.
    fn give_up(&mut self, asked: &Asked, refusal: &Refusal, error: Error) -> Result<Answer, Stop> {
        let draft = &self.drafts[asked.file];
        let is_needed = match &asked.target {
            Target::New(Some(name)) => {
                crate::words::mentions(&draft.code().text, name.as_str().rsplit(['.', ':']).next().unwrap_or(""))
            }
            _ => !draft.is_whole(),
        };
        if is_needed || !matches!(refusal, Refusal::Missing | Refusal::Elsewhere(_)) {
            return Err(Stop::OutOfAttempts(error));
        }
        self.asker.note(format!("the model gave no version of {}", asked.target.describe(draft)));
        self.given_up = Some(error);
        Ok(Answer::GivenUp)
    }

    fn request(
        &mut self,
        draft: &WorkingCopy,
        target: &Target,
        remark: &Released,
        start: Start,
        attempt: u32,
    ) -> Result<(Reply, Result<Edit, Refusal>)> {
        let begun = start.text(draft, target);
        let prompt = Prompt { begun: begun.clone(), ..self.with_brief(|brief| brief.edit(draft, target, remark)) };
        let (about, wish) = (target.describe(draft), self.wish.clone());
        self.asker.note_target(&about, request::shown(draft, target).tokens());
        let sampling = Sampling {
            attempt,
            temperature: (self.temperature + HEAT_STEP * f64::from(self.repeats)).min(self.temperature.max(1.0)),
            seed: (self.repeats > 0).then(|| self.asker.record.exchanges.len() as u32 + 1),
            likely_reply: likely_reply(draft, target),
        };
        let job = Job::new(draft, target, &wish);
        let (mut watch, mut early) = (FenceWatch::default(), None::<Verdict>);
        let completion = self.asker.ask(&about, prompt, sampling, &mut |text| {
            if let Some(text) = watch.advance(text) {
                early = Some(job.judge(begun.as_ref(), text))
                    .filter(|verdict| verdict.outcome.as_ref().is_ok_and(|edit| edit.is_change));
            }
            early.is_some()
        })?;
        let text = completion.reply.text();
        let mut verdict = match (early, completion.end) {
            (Some(verdict), _) => verdict,
            (None, End::Length) => return Ok((completion.reply, Err(Refusal::CutOff))),
            (None, End::Loop) => return Ok((completion.reply, Err(Refusal::Loop))),
            (None, _) => job.judge(begun.as_ref(), text),
        };
        if !verdict.unsure.is_empty() {
            let prompt = self.with_brief(|brief| brief.which_to_remove(draft, &verdict.unsure));
            let chosen = self.asker.choose("what the prompt asks to remove", prompt, attempt)?;
            let removable: Vec<usize> =
                chosen.into_iter().map_while(|index| verdict.unsure.get(index.checked_sub(1)?).copied()).collect();
            verdict = Job { removable: &removable, ..job }.judge(begun.as_ref(), text);
            for &id in removable.iter().filter(|_| verdict.outcome.is_ok()) {
                let gone = Target::definition(draft, id).describe(draft);
                self.asker.note(format!("{gone} is removed, since the model takes the prompt to ask for that"));
            }
        }
        Ok((completion.reply, verdict.outcome))
    }
}

/// Where to go on when a refusal suggests that the task belongs elsewhere in the file.
fn other_places(asked: &Asked, refusal: &Refusal, is_last_attempt: bool) -> Option<Vec<Work>> {
    match refusal {
        Refusal::Elsewhere(targets) if asked.is_guess || is_last_attempt => {
            Some(targets.iter().map(|target| Work::guess(asked.file, target.clone())).collect())
        }
        Refusal::NoCode | Refusal::Missing
            if asked.is_guess && is_last_attempt && !matches!(asked.target, Target::File) =>
        {
            Some(vec![Work::Choose { file: asked.file }])
        }
        _ => None,
    }
}

fn check_decodable(draft: &WorkingCopy, target: &Target) -> Result<()> {
    request::undecodable_line(draft, target).map_or(Ok(()), |line| {
        Err(Error::usage(format!("{}:{line} has bytes that are not UTF-8, inside the text to be edited", draft.path()))
            .cure("Name the file's encoding in inlane.yaml, as in `encoding: windows-1252`."))
    })
}
