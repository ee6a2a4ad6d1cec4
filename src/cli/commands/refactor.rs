//! `rename` and `move`: one definition, over the whole project.

use super::running;
use crate::cli::arguments::RefactorFlags;
use crate::cli::{App, Exit};
use crate::error::Result;
use crate::propose::orders::{self, Order};
use crate::run::{Options, TaskList};
use crate::task::{Proposal, Task};

pub fn refactor(app: &App, place: &str, order: Order, flags: RefactorFlags) -> Result<Exit> {
    let proposal = Proposal { verify: flags.verify, ..orders::proposal(&app.project, place, order)? };
    let mut list =
        TaskList::of(&app.project, &app.cancel, Task::parse(&format!("<{}>", order.verb()), &proposal.to_yaml())?)?;
    list.forget_lines();
    orders::check_understood(&list.findings, list.first_order().is_some(), place, order)?;
    let RefactorFlags { dry_run, strict, commit, model, .. } = flags;
    let options = Options { dry_run, strict, commit, models: model.models, is_unaided: true, ..Options::default() };
    running::run(app, list, options, false)
}
