//! Runs the tasks of one command in order.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::session::Session;
use super::{Environment, Event, Observer, Options, TaskList, git, prepared};
use crate::console;
use crate::error::{Error, Kind, Result};
use crate::journal::Journal;
use crate::journal::record::Record;

const LONG_RUN_SECONDS: u64 = 30;
const NOTIFY_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub task: String,
    pub why: String,
}

pub enum TaskOutcome {
    Ran(Box<Record>),
    Skipped(Skipped),
}

/// What became of each task of a list, in order, and the first failure.
pub struct Summary {
    pub tasks: Vec<TaskOutcome>,
    pub failure: Option<Error>,
}

/// Fails only when nothing could be started. A task's failure is in the summary.
pub fn execute(
    environment: Environment,
    mut list: TaskList,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Summary> {
    let started = Instant::now();
    git::check_none_left_out(environment.project, &list.writable)?;
    let commits = options.commit && !options.dry_run;
    let branch = commits.then(|| git::check_ready(environment.project, &list.writable)).transpose()?;
    let journal = Journal::open(environment.project)?;
    journal.recovered.iter().for_each(|note| observer.event(Event::Note(note)));
    let mut summary = Summary { tasks: Vec::new(), failure: None };
    let (mut failed, mut is_stopped) = (Vec::new(), false);
    let mut plan_id = list.tasks.iter().find_map(|listed| Some(listed.done_by.as_ref()?.plan));
    for (position, listed) in list.tasks.iter().enumerate() {
        let blocker = listed.needs.iter().find(|need| failed.contains(*need)).map(|&need| &list.tasks[need].task.name);
        let why_not = match (&listed.done_by, blocker) {
            (Some(record), _) => Some(format!("done by run {}", record.id)),
            (None, Some(blocker)) => Some(format!("needs {blocker}")),
            (None, None) => is_stopped.then(|| "not started".to_owned()),
        };
        if let Some(why) = why_not {
            failed.extend(listed.done_by.is_none().then_some(position));
            summary.tasks.push(TaskOutcome::Skipped(Skipped { task: listed.task.name.clone(), why }));
            continue;
        }
        observer.event(Event::Task { name: &listed.task.name, position, total: list.tasks.len() });
        // Later tasks are checked again, against the files as the earlier ones have left them.
        let prepared = list
            .first
            .take()
            .map_or_else(|| prepared::checked(environment.project, environment.cancel, &listed.task, &list.around), Ok);
        let (record, outcome) = Session {
            environment,
            journal: &journal,
            task: &listed.task,
            options,
            branch: branch.as_deref(),
            later: &list.tasks[position + 1..],
        }
        .run(prepared, list.backlog.take(), plan_id, observer)?;
        plan_id = Some(record.plan);
        observer.event(Event::Finished(&record));
        summary.tasks.push(TaskOutcome::Ran(Box::new(record)));
        if let Err(error) = outcome {
            failed.push(position);
            is_stopped = !options.keep_going || error.kind == Kind::Interrupted;
            summary.failure = summary.failure.take().filter(|_| error.kind != Kind::Interrupted).or(Some(error));
        }
    }
    if let Err(error) = journal.prune() {
        error.problems.iter().for_each(|problem| observer.event(Event::Warning(problem)));
    }
    drop(journal);
    notify(environment, &summary, started.elapsed(), observer);
    Ok(summary)
}

/// The outcome reaches the command through its environment, never its command line.
fn notify(environment: Environment, summary: &Summary, elapsed: Duration, observer: &mut dyn Observer) {
    let is_long = elapsed.as_secs() >= environment.config.notify_after.unwrap_or(LONG_RUN_SECONDS);
    let Some(line) = environment.config.notify.as_ref().filter(|_| is_long && !environment.cancel.is_requested())
    else {
        return;
    };
    let mut command = console::shell(line);
    command.current_dir(environment.project.root());
    command.env("INLANE_EXIT_CODE", summary.failure.as_ref().map_or(0, Error::exit_code).to_string());
    command.env("INLANE_SUMMARY", &*crate::words::printable(summary.failure.as_ref().map_or("done", Error::cause)));
    if !console::run_detached(command, NOTIFY_TIME, environment.cancel).is_ok_and(|ending| ending.exit_code == 0) {
        observer.event(Event::Note("the `notify` command in your config failed"));
    }
}
