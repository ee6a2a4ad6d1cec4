//! `--review`: the user sees the plan before any step is done, and each step's change before the next.

use super::planner::Planner;
use crate::dialect::guided::{Agenda, Menu, Offer};
use crate::error::Result;
use crate::intent::{Origin, Ranking, Step};
use crate::journal::record::StepOutcome;
use crate::run::PlanReview;

/// Lets the user strike steps and add others until the plan is accepted.
pub fn plan(planner: &mut Planner, agenda: &mut Agenda) -> Result<()> {
    let (prepared, among) = (planner.asker.prepared, planner.files.ids().collect::<Vec<_>>());
    let renames_moves_and_removals = prepared.stated.leaves_a_choice;
    let offer =
        Offer { renames_moves_and_removals, other_files: None, is_small: false, ..planner.asker.fit().full_offer() };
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
