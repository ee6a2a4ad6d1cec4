//! `undo` and `redo`.

use serde_json::json;

use crate::cli::App;
use crate::cli::arguments::ReversalFlags;
use crate::cli::ui::print;
use crate::error::{Error, Result};
use crate::journal::{Journal, Reversal, Selection, State};
use crate::words;

/// Undoes `undo`, or redoes when that is `None`. The result is whether later edits conflict with it.
pub fn reverse(app: &App, undo: Option<Selection>, flags: ReversalFlags) -> Result<bool> {
    let (verb, past) = if undo.is_some() { ("undo", "Undid") } else { ("redo", "Redid") };
    if State::existing(&app.project)?.is_none() {
        let error = Error::failed(format!("there is nothing to {verb}"));
        return Err(error.cure(format!("No run has been made in {}.", app.project.root().display())));
    }
    app.cancel.catch_signals();
    let journal = Journal::open(&app.project)?;
    let reversal = undo.map_or_else(|| journal.plan_redo(), |selection| journal.plan_undo(selection))?;
    if !flags.dry_run {
        journal.apply(&reversal, flags.force)?.iter().for_each(|note| print::note(note));
    }
    let Reversal { runs, conflicts, .. } = &reversal;
    if app.global.json {
        let files: Vec<_> = reversal.files().map(|(path, change)| json!({"path": path, "change": change})).collect();
        print::versioned(json!({"runs": runs, "files": files, "conflicts": conflicts, "dry_run": flags.dry_run}));
    } else if flags.dry_run {
        print::diff(&reversal.diff(app.project.settings.encoding));
        conflicts.iter().for_each(|path| print::note(&format!("later edits to {path} conflict with this")));
        print::styled(print::BOLD, &format!("Would {verb} {}", summary(&reversal)));
    } else {
        print::styled(print::GOOD, &format!("{past} {}", summary(&reversal)));
    }
    Ok(!conflicts.is_empty())
}

fn summary(reversal: &Reversal) -> String {
    let noun = if reversal.runs.len() == 1 { "run" } else { "runs" };
    let runs = words::listing(reversal.runs.iter().map(u64::to_string), 10);
    let files: Vec<String> = reversal.files().map(|(path, change)| format!("{path} {change}")).collect();
    let files = if files.is_empty() { "the files were already so".to_owned() } else { words::listing(files, 20) };
    format!("{noun} {runs}: {files}")
}
