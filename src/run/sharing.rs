//! A record as others may read it: past the same gate as a command's output.

use crate::cancel::Cancel;
use crate::error::{Findings, Result};
use crate::journal::record::Record;
use crate::project::Project;
use crate::scope::{Expected, Scope};
use crate::task::Task;

/// Masks the texts that `show --md` and the report quote, under the bans that its task and the project have now.
pub fn shareable(project: &Project, cancel: &Cancel, record: &Record) -> Result<Record> {
    let task = Task::parse(&record.task, &record.task_text).unwrap_or_default();
    // A task that no longer fits the project still has its bans.
    let scope = Scope::resolve(project, &task, &Expected::default(), &mut Findings::default());
    let mut record = record.clone();
    let Record { prompt, diff, diff_to_share, notes, tips, errors, checks, doubts, exchanges, warnings, .. } =
        &mut record;
    let mut texts = vec![prompt];
    match diff_to_share.take() {
        Some(gated) => *diff = gated,
        None => texts.push(diff),
    }
    texts.extend(notes.iter_mut().chain(tips).chain(doubts).chain(errors.iter_mut().map(|problem| &mut problem.cause)));
    texts.extend(warnings.iter_mut().map(|warning| &mut warning.message));
    texts.extend(checks.iter_mut().map(|check| &mut check.command));
    texts.extend(exchanges.iter_mut().filter_map(|exchange| exchange.refused.as_mut()));
    scope.make_shareable(&mut texts, cancel).map(|()| record)
}
