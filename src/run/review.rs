//! `--review`: the user sees the plan before any step is done, and each step's change before the next.

use super::planner::Planner;
use super::{PlanReview, report};
use crate::error::Result;
use crate::intent::{Agenda, Menu, Offer, Origin, Ranking, Step};
use crate::journal::record::StepOutcome;
use crate::scope::Workspace;

/// Lets the user strike steps and add others until the plan is accepted.
pub fn plan(planner: &mut Planner, agenda: &mut Agenda) -> Result<()> {
    let (prepared, among) = (planner.asker.prepared, planner.files.ids().collect::<Vec<_>>());
    let renames_moves_and_removals = prepared.stated.leaves_a_choice;
    let offer =
        Offer { renames_moves_and_removals, other_files: None, is_guided: false, ..planner.asker.fit().full_offer() };
    let menu = Menu::new(
        &prepared.scope,
        planner.files,
        &among,
        &Ranking::new(planner.files, &among, &prepared.words()),
        offer,
    );
    loop {
        let text = |step: &Step| step.text(planner.files).as_str().to_owned();
        let (turns, steps): (Vec<_>, Vec<String>) =
            agenda.pending().into_iter().map(|(turn, step)| (turn, text(step))).unzip();
        let (addable, others): (Vec<&Step>, Vec<String>) =
            menu.steps().map(|step| (step, text(step))).filter(|(_, text)| !steps.contains(text)).unzip();
        match planner.asker.observer.review_plan(&steps, &others)? {
            PlanReview::Go => return Ok(()),
            PlanReview::Strike(position) => agenda.settle(turns[position], StepOutcome::Struck),
            PlanReview::Add(position) => {
                if let Some(step) = planner.completed(Step { origin: Origin::User, ..addable[position].clone() })? {
                    agenda.add(step, planner.files);
                }
            }
        }
    }
}

/// All that differs between two states of the files.
pub fn diff(before: &Workspace, after: &Workspace) -> String {
    let changed = after
        .ids()
        .map(|file| (after.as_in(before, file), &after[file]))
        .filter(|(old, new)| old.code().text != new.code().text);
    changed.map(|(old, new)| report::diff_between(old.code(), new)).collect()
}
