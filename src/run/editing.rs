//! Works through the targets: asks for each, asks again when a reply is refused, and keeps the drafts.

use std::collections::{HashSet, VecDeque};

use super::Review;
use super::asker::{Asker, Sampling};
use super::report::diff_between;
use super::session::Stop;
use super::work::{CHOICE_TOKENS, Work, likely_reply};
use crate::edit::request::{self, Brief};
use crate::edit::{Edit, FenceWatch, Job, Refusal, Target, Verdict, Wish, locate};
use crate::error::{Error, Result};
use crate::model::{End, Prompt};
use crate::scope::{Draft, Released, Reply};

/// Added to the temperature each time the model repeats what was already turned down.
const HEAT_STEP: f64 = 0.35;

#[derive(Clone)]
pub struct Asked {
    pub file: usize,
    pub target: Target,
    pub is_guess: bool,
}

pub struct Editor<'a> {
    pub asker: Asker<'a>,
    pub drafts: Vec<Draft>,
    pub wish: Wish,
    /// Counted from 1 and shared by refusals and failed checks; within a round, each target counts for itself.
    pub attempt: u32,
    pub attempts: u32,
    pub temperature: f64,
    pub repeats: u32,
    pub wants_review: bool,
    pub has_rejected: bool,
    /// The targets of the last round, as they are now.
    pub asked: Vec<Asked>,
    /// Every target so far.
    pub tried: Vec<Asked>,
    /// Why the last target that was given up on failed.
    pub given_up: Option<Error>,
}

enum Answer {
    Edit(Box<Edit>),
    Instead(Vec<Target>),
    GivenUp,
}

impl Editor<'_> {
    fn with_brief<T>(&self, use_it: impl FnOnce(&Brief) -> T) -> T {
        use_it(&self.asker.prepared.brief(&self.asker.context.text, &self.drafts, &self.wish))
    }

    /// One round. `remark` goes with each target's first request.
    pub fn work_through(&mut self, work: Vec<Work>, remark: &Released) -> Result<(), Stop> {
        let first_attempt = self.attempt;
        let mut queue: VecDeque<(Work, u32)> = work.into_iter().map(|work| (work, first_attempt)).collect();
        self.asked.clear();
        while let Some((work, attempt)) = queue.pop_front() {
            self.asker.environment.cancel.check()?;
            let is_optional = self.drafts.len() > 1;
            let (next, attempt) = match work {
                Work::Choose { file } => (self.choose_targets(file, is_optional, attempt)?, attempt),
                Work::ChooseFiles(files) => (self.choose_files(&files, attempt)?, attempt),
                Work::Edit { file, target, is_guess } => {
                    let code = self.drafts[file].code();
                    let is_done =
                        self.asked.iter().any(|asked| asked.file == file && asked.target.covers(&target, code));
                    if is_done || target.span_in(code).is_none() || self.is_there_by_now(file, &target) {
                        continue;
                    }
                    let (mut reached, asked) = (attempt, Asked { file, target, is_guess });
                    let outcome = self.edit(asked, remark, &mut reached);
                    self.attempt = self.attempt.max(reached);
                    let (next, is_redirect) = outcome?;
                    (next, if is_redirect { reached } else { first_attempt })
                }
            };
            next.into_iter().rev().for_each(|work| queue.push_front((work, attempt)));
        }
        Ok(())
    }

    /// A new definition may have come with the reply for another target.
    fn is_there_by_now(&self, file: usize, target: &Target) -> bool {
        let (draft, Target::New(Some(name))) = (&self.drafts[file], target) else { return false };
        let name = crate::syntax::Name::parse(name.as_str(), draft.code());
        draft.code().definitions.iter().any(|definition| name.matches(definition))
    }

    fn choose_targets(&mut self, file: usize, is_optional: bool, attempt: u32) -> Result<Vec<Work>> {
        let tried: Vec<Target> =
            self.tried.iter().filter(|tried| tried.file == file).map(|tried| tried.target.clone()).collect();
        let mut choice =
            self.with_brief(|brief| brief.where_to_edit(&self.drafts[file], &tried, is_optional, CHOICE_TOKENS));
        if choice.targets.is_empty() {
            return Ok(Vec::new());
        }
        let mut chosen =
            self.asker.choose(&format!("the place to edit in {}", self.drafts[file].path()), choice.prompt, attempt)?;
        if chosen.is_empty() {
            chosen.push(0);
        }
        let mut targets: Vec<Target> = chosen.into_iter().map_while(|index| choice.targets[index].take()).collect();
        if targets.len() > 1 || !self.can_retype(file) {
            targets.retain(|target| !matches!(target, Target::File));
        }
        Ok(targets.into_iter().map(|target| Work::Edit { file, target, is_guess: true }).collect())
    }

    fn choose_files(&mut self, files: &[usize], attempt: u32) -> Result<Vec<Work>> {
        let prompt = self
            .with_brief(|brief| brief.which_files(&files.iter().map(|&file| &self.drafts[file]).collect::<Vec<_>>()));
        let chosen = self.asker.choose("the files to edit", prompt, attempt)?;
        Ok(chosen
            .into_iter()
            .flat_map(|index| Work::in_file(&self.asker.prepared.scope, files[index], &self.wish))
            .collect())
    }

    pub fn can_retype(&self, file: usize) -> bool {
        let draft = &self.drafts[file];
        let prompt = self.with_brief(|brief| brief.edit(draft, &Target::File, &Released::default()));
        request::undecodable_line(draft, &Target::File).is_none()
            && self.asker.fits_largest_window(&prompt, likely_reply(draft, &Target::File))
    }

    /// The work that follows from it, and whether that work replaces it.
    fn edit(&mut self, mut asked: Asked, remark: &Released, attempt: &mut u32) -> Result<(Vec<Work>, bool), Stop> {
        let (file, before, mut remark) = (asked.file, self.drafts[asked.file].clone(), remark.clone());
        let about = asked.target.describe(&before);
        self.tried.push(asked.clone());
        let mut consequences = Vec::new();
        loop {
            let edit = match self.obtain(&asked, &remark, attempt)? {
                Answer::Edit(edit) => edit,
                Answer::Instead(targets) => {
                    return Ok((
                        targets.into_iter().map(|target| Work::Edit { file, target, is_guess: true }).collect(),
                        true,
                    ));
                }
                Answer::GivenUp => return Ok((Vec::new(), false)),
            };
            (self.drafts[file], asked.target) = (edit.draft.clone(), edit.target.clone());
            consequences.push(*edit);
            if !self.wants_review || self.drafts[file].code().text == before.code().text {
                break;
            }
            match self.asker.observer.review(&about, &diff_between(before.code(), &self.drafts[file]))? {
                Review::Accept => break,
                Review::SendBack(words) if !matches!(asked.target, Target::Removal(_)) => {
                    self.asker.refuse(format!("sent back in review: {words}"));
                    self.wish = Wish::new(&format!("{}\n{words}", self.wish.prompt), &self.wish.error);
                    remark = Released::fill("Also: {}", &[&self.asker.prepared.scope.gate.release_instruction(&words)]);
                }
                _ => {
                    self.asker.refuse("rejected in review".to_owned());
                    (self.drafts[file], self.has_rejected) = (before, true);
                    return Ok((Vec::new(), false));
                }
            }
        }
        self.asked.push(asked);
        Ok((consequences.into_iter().flat_map(|edit| self.follow_up(file, edit)).collect(), false))
    }

    fn follow_up(&mut self, file: usize, edit: Edit) -> Vec<Work> {
        edit.notes.into_iter().chain(edit.doubt.map(|doubt| doubt.warning)).for_each(|note| self.asker.note(note));
        let mut work: Vec<Work> =
            edit.follow_ups.into_iter().map(|target| Work::Edit { file, target, is_guess: true }).collect();
        for (old, new) in &edit.renames {
            for other in 0..self.drafts.len() {
                let job =
                    Job { draft: &self.drafts[other], target: &Target::Imports, wish: &self.wish, removable: &[] };
                if let Some(Ok(edit)) =
                    (other != file && job.draft.is_whole() && !self.wants_review).then(|| job.follow_rename(old, new))
                {
                    self.drafts[other] = edit.draft;
                }
                work.extend(
                    locate::users(&self.drafts[other], old).into_iter().map(|target| Work::edit(other, target)),
                );
            }
        }
        work
    }

    /// Asks until a reply can be used or the attempts run out.
    fn obtain(&mut self, asked: &Asked, first_remark: &Released, attempt: &mut u32) -> Result<Answer, Stop> {
        let (draft, target) = (self.drafts[asked.file].clone(), &asked.target);
        let about = target.describe(&draft);
        let failure = |refusal: &Refusal| {
            Error::failed(format!("no usable edit for {about}: {}", refusal.reason())).cure(refusal.cure())
        };
        if let Target::Removal(_) = target {
            let edit = Job { draft: &draft, target, wish: &self.wish, removable: &[] }
                .remove()
                .map_err(|refusal| failure(&refusal))?;
            self.asker.note(format!("{about} is removed, as the prompt asks"));
            return Ok(Answer::Edit(Box::new(edit)));
        }
        check_decodable(&draft, target)?;
        let (mut remark, mut starts_with_name) = (first_remark.clone(), false);
        let (mut doubted, mut refused): (Option<Edit>, HashSet<String>) = Default::default();
        loop {
            let (reply, outcome) = match (self.request(&draft, target, &remark, starts_with_name, *attempt), &doubted) {
                (Err(error), Some(_)) if error.kind == crate::error::Kind::Server => {
                    (Reply::default(), Err(Refusal::NoCode))
                }
                (outcome, _) => outcome?,
            };
            let refusal = match (outcome, doubted.take()) {
                (Ok(edit), Some(first)) if !edit.is_change => return Ok(Answer::Edit(Box::new(first))),
                (Err(_), Some(first)) => return Ok(Answer::Edit(Box::new(first))),
                (Ok(edit), first) => match edit.doubt.clone().filter(|_| first.is_none() && self.attempts > 1) {
                    // A second opinion is not counted as an attempt: the first reply can still be used.
                    Some(doubt) => {
                        self.asker.refuse(format!("asking once more, because {}", doubt.warning));
                        (remark, doubted) = (Released::join([first_remark, &doubt.remark], "\n"), Some(edit));
                        continue;
                    }
                    None => return Ok(Answer::Edit(Box::new(edit))),
                },
                (Err(refusal), None) => refusal,
            };
            self.asker.refuse(refusal.reason());
            if *attempt >= self.attempts {
                return self.give_up(asked, &refusal, failure(&refusal));
            }
            *attempt += 1;
            if let Refusal::Elsewhere(targets) = &refusal
                && (asked.is_guess || *attempt == self.attempts)
            {
                return Ok(Answer::Instead(targets.clone()));
            }
            self.repeats += u32::from(!refused.insert(reply.text().to_owned()));
            remark = Released::join([first_remark, &refusal.remark(&reply)], "\n");
            starts_with_name = refusal.wants_a_start();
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
        draft: &Draft,
        target: &Target,
        remark: &Released,
        starts_with_name: bool,
        attempt: u32,
    ) -> Result<(Reply, Result<Edit, Refusal>)> {
        let begun = Brief::start_of_reply(draft, target, starts_with_name);
        let prompt = Prompt { begun: begun.clone(), ..self.with_brief(|brief| brief.edit(draft, target, remark)) };
        let (about, wish) = (target.describe(draft), self.wish.clone());
        self.asker.note_target(&about, request::shown(draft, target).tokens());
        let sampling = Sampling {
            attempt,
            temperature: (self.temperature + HEAT_STEP * f64::from(self.repeats)).min(self.temperature.max(1.0)),
            seed: (self.repeats > 0).then(|| self.asker.record.exchanges.len() as u32 + 1),
            likely_reply: likely_reply(draft, target),
        };
        let job = Job { draft, target, wish: &wish, removable: &[] };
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
        }
        Ok((completion.reply, verdict.outcome))
    }
}

fn check_decodable(draft: &Draft, target: &Target) -> Result<()> {
    request::undecodable_line(draft, target).map_or(Ok(()), |line| {
        Err(Error::usage(format!("{}:{line} has bytes that are not UTF-8, inside the text to be edited", draft.path()))
            .cure("Name the file's encoding in inlane.yaml, as in `encoding: windows-1252`."))
    })
}
