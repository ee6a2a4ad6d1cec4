//! The screens about past runs: history, undo and redo.

use crate::cli::App;
use crate::cli::arguments::ReversalFlags;
use crate::cli::commands::{history, undo};
use crate::cli::ui::{ask, print, summary};
use crate::error::Result;
use crate::journal::Selection;
use crate::journal::record::Record;
use crate::words;

const MOST_LISTED: usize = 200;

/// Shows what will change, and asks. Redoes when `selection` is `None`.
pub fn reverse(app: &App, selection: Option<Selection>) -> Result<()> {
    let has_conflicts = undo::reverse(app, selection, ReversalFlags { dry_run: true, force: false })?;
    let question = if has_conflicts { "Save your version aside and go ahead?" } else { "Go ahead?" };
    if ask::yes_or_no(question, !has_conflicts)? {
        undo::reverse(app, selection, ReversalFlags { dry_run: false, force: has_conflicts })?;
    }
    Ok(())
}

pub fn undo_last(app: &App) -> Result<()> {
    reverse(app, Some(Selection::default()))
}

pub fn browse(app: &App) -> Result<()> {
    loop {
        let records = history::records(app, Some(MOST_LISTED))?;
        if records.is_empty() {
            print::plain("No runs yet.");
            return Ok(());
        }
        let labels: Vec<String> = records
            .iter()
            .map(|run| format!("{} {}: {}", run.id, run.status(), words::headline(&run.prompt, 200)))
            .collect();
        let Some(index) = ask::one_of("Which run?", &labels)? else { return Ok(()) };
        let in_plan = records.iter().filter(|other| other.plan == records[index].plan).count() > 1;
        open(app, &records[index], in_plan)?;
    }
}

fn open(app: &App, record: &Record, in_plan: bool) -> Result<()> {
    print::problems(&record.errors);
    summary::print_result(record);
    let can_undo = record.stands() && record.undoable;
    let actions = ["Back", "Show the whole record", "Undo this run", "Undo its whole plan"];
    let offered = 2 + usize::from(can_undo) + usize::from(can_undo && in_plan);
    match ask::one_of(&format!("Run {}", record.id), &actions[..offered])? {
        None | Some(0) => Ok(()),
        Some(1) => history::show(app, Some(record.id), false),
        Some(action) => reverse(app, Some(Selection { run: Some(record.id), whole_plan: action == 3 })),
    }
}
