//! `--review` in a conversation: the user sees what a reply would change, as a plan and then change by change.

use super::changes::{self, Change};
use super::turns::Conversation;
use crate::dialect::conversation::wording;
use crate::error::Result;
use crate::journal::record::StepOutcome;
use crate::run::{PlanReview, Review, report};
use crate::scope::{Place, Released, WorkingCopy, Workspace, fill};
use crate::splice::replace::{replace_all, revise};

const MOST_OFFERED: usize = 1000;

#[derive(Default)]
pub struct Verdicts {
    /// What the user has turned down, as the model is told.
    pub rejected: Vec<Released>,
    /// What the user wants done.
    pub remarks: Vec<Released>,
}

/// `old` with only these changes. `None` where they cannot do without the others.
fn with_only<'c>(old: &WorkingCopy, changes: impl Iterator<Item = &'c Change>) -> Option<WorkingCopy> {
    revise(old, replace_all(old.code(), changes.flat_map(|change| change.edits.clone()).collect()).ok()?).ok()
}

impl Conversation<'_> {
    /// Takes out of the files what the user turns down.
    pub(super) fn review(&mut self, before: &Workspace, attempt: u32) -> Result<Verdicts> {
        let (mut changes, mut verdicts, mut dropped) =
            (changes::between(before, &self.files), Verdicts::default(), Vec::new());
        if !changes.is_empty() && !std::mem::replace(&mut self.has_shown_plan, true) {
            dropped = self.review_plan(&mut changes, &mut verdicts)?;
        }
        let mut kept = Vec::new();
        for change in changes {
            let (about, old) = (change.text(&self.files), self.files.as_in(before, change.file));
            let alone = with_only(&old, [&change].into_iter()).unwrap_or_else(|| self.files[change.file].clone());
            match self.asker.observer.review(about.as_str(), &report::diff_between(old.code(), &alone))? {
                Review::Accept => {}
                Review::SendBack(words) => {
                    self.asker.refuse(format!("sent back in review: {words}"));
                    let words = self.asker.prepared.scope.release_remark(&words, self.asker.environment.cancel)?;
                    verdicts.remarks.push(fill("The user has seen your change ({}), and says: {}", &[&about, &words]));
                }
                Review::Reject => {
                    self.asker.refuse("rejected in review".to_owned());
                    dropped.push((change, StepOutcome::Rejected));
                    continue;
                }
            }
            kept.push(change);
        }
        for (change, outcome) in dropped {
            let old = self.files.as_in(before, change.file);
            verdicts.rejected.push(change.text(&self.files));
            self.steps.extend(change.records(&self.files, attempt, outcome));
            self.files[change.file] =
                with_only(&old, kept.iter().filter(|it| it.file == change.file)).unwrap_or_else(|| {
                    self.asker
                        .note(format!("the other changes to {} cannot do without that one, and go too", old.path()));
                    old
                });
        }
        Ok(verdicts)
    }

    /// Gives the changes that are struck. A step that the user adds is a remark to the model.
    fn review_plan(
        &mut self,
        changes: &mut Vec<Change>,
        verdicts: &mut Verdicts,
    ) -> Result<Vec<(Change, StepOutcome)>> {
        let places = self
            .files
            .iter()
            .flat_map(|copy| copy.leaves().into_iter().map(move |id| (copy, Place::definition(copy, id))));
        let step = |(copy, place): (&WorkingCopy, Place)| {
            (
                Released::fill("edit {} in {}", &[&place.label(copy), &copy.source().label()]),
                wording::title(copy, &place),
            )
        };
        let (mut others, mut struck): (Vec<_>, _) = (places.take(MOST_OFFERED).map(step).collect(), Vec::new());
        others.retain(|(text, _)| changes.iter().all(|change| change.text(&self.files) != *text));
        loop {
            let steps: Vec<String> =
                changes.iter().map(|change| change.text(&self.files).as_str().to_owned()).collect();
            let offered: Vec<String> = others.iter().map(|(text, _)| text.as_str().to_owned()).collect();
            match self.asker.observer.review_plan(&steps, &offered)? {
                PlanReview::Go => return Ok(struck),
                PlanReview::Strike(position) => struck.push((changes.remove(position), StepOutcome::Struck)),
                PlanReview::Add(position) => {
                    verdicts
                        .remarks
                        .push(fill("The user says that {} must change too.", &[&others.remove(position).1]));
                }
            }
        }
    }
}
