//! The screen after a run: keep its change, undo it, correct it, or try a larger model.

use crate::cli::App;
use crate::cli::arguments::ReversalFlags;
use crate::cli::commands::{history, models, running, undo};
use crate::cli::ui::{ask, print};
use crate::error::Result;
use crate::journal::Selection;
use crate::journal::record::{Outcome, Record};
use crate::model::is_same_model;
use crate::run::{Options, TaskList};

const KEEP: &str = "Keep it";
const LEAVE: &str = "Leave it";
const UNDO: &str = "Undo it";
const CORRECT: &str = "Correct it";
const LARGER: &str = "Try a larger model";

fn last_run(app: &App) -> Result<Option<Record>> {
    Ok(history::records(app, Some(1))?.pop())
}

/// Calls `start`, and asks about the run that it makes, and about each that follows from the answer.
pub fn after(app: &App, start: impl FnOnce() -> Result<()>) -> Result<()> {
    let before = last_run(app)?.map(|run| run.id);
    start()?;
    let is_open = |run: &Record| matches!(run.outcome, Outcome::Done | Outcome::Failed | Outcome::VerifyFailed);
    while let Some(run) =
        last_run(app)?.filter(|run| Some(run.id) > before && is_open(run) && !app.cancel.is_requested())
    {
        let choices: &[&str] = match run.outcome {
            Outcome::Done if run.undoable => &[KEEP, UNDO, CORRECT, LARGER],
            Outcome::Done => &[KEEP, CORRECT],
            _ => &[LEAVE, CORRECT, LARGER],
        };
        let take_back = || {
            let selection = Selection { run: Some(run.id), whole_plan: false };
            undo::reverse(app, Some(selection), ReversalFlags::default()).map(drop)
        };
        let (words, model) = match ask::one_of(&format!("Run {}:", run.id), choices)?.map(|index| choices[index]) {
            Some(UNDO) => return take_back(),
            Some(CORRECT) => match ask::text("What should be different?", "One plain sentence")? {
                Some(words) => (words, None),
                None => continue,
            },
            Some(LARGER) => match larger_model(app, run.model())? {
                Some(model) if run.outcome == Outcome::Done => take_back().map(|()| (String::new(), Some(model)))?,
                Some(model) => (String::new(), Some(model)),
                None => continue,
            },
            _ => break,
        };
        let options = Options { models: Vec::from_iter(model), ..Options::default() };
        running::run(app, TaskList::again(&app.project, &app.cancel, Some(run.id), &words, &[])?, options, true)?;
    }
    Ok(())
}

fn larger_model(app: &App, used: &str) -> Result<Option<String>> {
    let mut installed = models::ready(app)?.server.installed()?;
    let size = installed.iter().find(|model| is_same_model(&model.name, used)).and_then(|model| model.bytes);
    installed.retain(|model| !model.is_remote && !is_same_model(&model.name, used) && model.bytes >= size);
    installed.sort_by_key(|model| model.bytes);
    if installed.is_empty() {
        print::note("no larger model is installed; \"Models\" can pull one");
        return Ok(None);
    }
    let labels: Vec<String> =
        installed.iter().map(|model| format!("{}  {}", model.name, models::size(model))).collect();
    Ok(ask::one_of("Which model?", &labels)?.map(|index| installed.swap_remove(index).name))
}
