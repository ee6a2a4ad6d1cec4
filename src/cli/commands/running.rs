//! `run`: starts the tasks and prints how it ended.

use serde_json::json;

use super::models;
use crate::cli::arguments::RunFlags;
use crate::cli::ui::print;
use crate::cli::ui::progress::Progress;
use crate::cli::ui::stop_keys::StopKeys;
use crate::cli::{App, Exit};
use crate::error::{Error, Result};
use crate::run::{self, Options, Summary, TaskList, TaskOutcome};

pub fn options(flags: RunFlags) -> Options {
    Options {
        dry_run: flags.dry_run,
        review: flags.review,
        strict: flags.strict,
        commit: flags.commit,
        budget: flags.budget,
        jobs: flags.jobs.map(usize::from),
        models: flags.model.models,
        ..Options::default()
    }
}

/// With `stops_on_keys`, Enter and Esc stop the run as Ctrl+C does.
pub fn run(app: &App, list: TaskList, mut options: Options, stops_on_keys: bool) -> Result<Exit> {
    list.findings.check().inspect_err(|_| list.findings.warnings.iter().for_each(print::warning))?;
    app.cancel.catch_signals();
    let connection = app.connect()?;
    let environment = app.environment(&connection);
    let pending = list.tasks.iter().filter(|listed| listed.done_by.is_none());
    let wanted: Vec<String> = pending.map(|listed| environment.ladder(&listed.task, &options).remove(0)).collect();
    let is_named = !options.models.is_empty() || list.tasks.iter().any(|listed| !listed.task.models.is_empty());
    if list.needs_a_model() {
        options.models =
            models::offer_help(app, &connection, &wanted, is_named)?.map_or(options.models, |instead| vec![instead]);
    }
    let mut progress = Progress::new(&app.cancel, app.global.json);
    progress.says_yes = app.global.yes;
    if stops_on_keys {
        print::aside(print::DIM, "Enter or Esc stops the run.", "");
        progress.keys = Some(StopKeys::watch(&app.cancel));
    }
    let summary = run::execute(environment, list, &options, &mut progress)?;
    drop(progress);
    let exit_code = summary.failure.as_ref().map_or(0, Error::exit_code);
    if app.global.json {
        print_json(&summary, exit_code);
    } else if !matches!(summary.tasks[..], [TaskOutcome::Ran(_)]) {
        print_table(&summary);
    }
    Ok(exit_code)
}

fn print_json(summary: &Summary, exit_code: Exit) {
    let (mut runs, mut skipped) = (Vec::new(), Vec::new());
    for step in &summary.tasks {
        match step {
            TaskOutcome::Ran(record) => runs.push(record),
            TaskOutcome::Skipped(task) => skipped.push(task),
        }
    }
    let errors = summary.failure.as_ref().map_or(&[][..], |failure| &failure.problems);
    print::versioned(json!({"exit_code": exit_code, "errors": errors, "runs": runs, "skipped": skipped}));
}

fn print_table(summary: &Summary) {
    let row = |step: &TaskOutcome| match step {
        TaskOutcome::Ran(record) => vec![
            record.task.clone(),
            record.outcome.label(),
            record.model().to_owned(),
            record.attempts.to_string(),
            (record.tokens_read + record.tokens_written).to_string(),
            print::seconds(record.seconds),
        ],
        TaskOutcome::Skipped(skipped) => vec![skipped.task.clone(), format!("skipped: {}", skipped.why)],
    };
    print::plain("");
    print::table(
        &["task", "outcome", "model", "attempts", "tokens", "time"],
        &summary.tasks.iter().map(row).collect::<Vec<_>>(),
    );
}
