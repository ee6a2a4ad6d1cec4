//! Works through the targets of a round, with their reviews and what follows from each, and keeps the drafts.

use std::collections::VecDeque;

use super::Review;
use super::asker::Asker;
use super::attempts::Answer;
use super::report::diff_between;
use super::session::Stop;
use super::work::{Work, likely_reply};
use crate::edit::request::{self, Brief};
use crate::edit::{Edit, Job, Target, Wish};
use crate::error::{Error, Result};
use crate::scope::{Released, WorkingCopy};

#[derive(Clone)]
pub struct Asked {
    pub file: usize,
    pub target: Target,
    pub is_guess: bool,
}

impl Asked {
    pub fn again(&self) -> Work {
        Work::Edit { file: self.file, target: self.target.clone(), is_guess: self.is_guess }
    }
}

pub struct Editor<'a> {
    pub asker: Asker<'a>,
    pub drafts: Vec<WorkingCopy>,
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

impl Editor<'_> {
    pub fn with_brief<T>(&self, use_it: impl FnOnce(&Brief) -> T) -> T {
        use_it(&self.asker.prepared.brief(&self.asker.context.text, &self.drafts, &self.wish))
    }

    /// One round. `remark` goes with each target's first request.
    pub fn work_through(&mut self, work: Vec<Work>, remark: &Released) -> Result<(), Stop> {
        let first_attempt = self.attempt;
        let mut queue: VecDeque<(Work, u32)> = work.into_iter().map(|work| (work, first_attempt)).collect();
        self.asked.clear();
        while let Some((work, attempt)) = queue.pop_front() {
            self.asker.environment.cancel.check()?;

            let (next, attempt) = match work {
                Work::Choose { file } => (self.choose_targets(file, attempt)?, attempt),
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

    fn choose_targets(&mut self, file: usize, attempt: u32) -> Result<Vec<Work>> {
        let tried: Vec<Target> =
            self.tried.iter().filter(|tried| tried.file == file).map(|tried| tried.target.clone()).collect();
        let choice = self.with_brief(|brief| brief.where_to_edit(&self.drafts[file], &tried));
        if choice.prompt.choices.is_empty() {
            return Ok(Vec::new());
        }
        let about = format!("the place to edit in {}", self.drafts[file].path());
        let mut targets = choice.targets(self.asker.choose(&about, choice.prompt.clone(), attempt)?);
        if targets.len() > 1 || !self.can_retype(file) {
            targets.retain(|target| !matches!(target, Target::File));
        }
        Ok(targets.into_iter().map(|target| Work::guess(file, target)).collect())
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
                Answer::Instead(work) => return Ok((work, true)),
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
        let mut work: Vec<Work> = edit.follow_ups.into_iter().map(|target| Work::guess(file, target)).collect();
        for rename in &edit.renames {
            for (file, draft) in self.drafts.iter_mut().enumerate() {
                // A review must see every change, so there each use is a target.
                if !self.wants_review
                    && let Ok(edit) = Job::new(draft, &Target::File, &self.wish).follow(rename)
                {
                    *draft = edit.draft;
                }
                rename.stale_import(draft).into_iter().for_each(|note| self.asker.note(note));
                work.extend(rename.users(draft).into_iter().map(|target| Work::edit(file, target)));
            }
        }
        work
    }
}
