//! The pipeline: task, scope, ask, splice, admit, commit, verify, report. It emits events and prints nothing.

mod asker;
mod attempts;
pub mod drafting;
mod editing;
mod fit;
pub mod fix;
mod git;
mod plan;
mod prepared;
pub mod preview;
mod report;
mod retry;
mod session;
pub mod usage;
mod verify;
mod work;

use std::time::{Duration, Instant};

use serde::Serialize;

pub use self::plan::Plan;
pub use self::prepared::default_models;
use crate::cancel::Cancel;
use crate::console;
use crate::error::{Error, Kind, Problem, Result};
use crate::journal::Journal;
use crate::journal::record::Record;
use crate::model::Server;
use crate::project::Project;
use crate::project::user::UserConfig;

const LONG_RUN_SECONDS: u64 = 30;
const NOTIFY_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub dry_run: bool,
    pub review: bool,
    pub commit: bool,
    pub keep_going: bool,
    /// Replaces each task's models, unless empty.
    pub models: Vec<String>,
}

/// Everything outside the tasks that a run depends on.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub project: &'a Project,
    pub config: &'a UserConfig,
    pub server: &'a Server,
    pub cancel: &'a Cancel,
}

pub enum Event<'a> {
    Task { name: &'a str, position: usize, total: usize },
    Step(&'a str),
    Tokens { written: usize, elapsed: Duration },
    Answered { written: usize, per_second: Option<f64> },
    Note(&'a str),
    Warning(&'a Problem),
    Finished(&'a Record),
}

pub enum Review {
    Accept,
    Reject,
    SendBack(String),
}

pub trait Observer {
    fn event(&mut self, event: Event);
    fn review(&mut self, about: &str, diff: &str) -> Result<Review>;
}

#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub task: String,
    pub why: String,
}

pub enum Step {
    Ran(Box<Record>),
    Skipped(Skipped),
}

/// What became of each task of a plan, in order, and the first failure.
pub struct Summary {
    pub steps: Vec<Step>,
    pub failure: Option<Error>,
}

/// Fails only when nothing could be started. A task's failure is in the summary.
pub fn execute(
    environment: Environment,
    mut plan: Plan,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Summary> {
    let started = Instant::now();
    if options.commit && !options.dry_run {
        git::check_ready(environment.project, &plan.writable)?;
    }
    let journal = Journal::open(environment.project)?;
    journal.recovered.iter().for_each(|note| observer.event(Event::Note(note)));
    let mut summary = Summary { steps: Vec::new(), failure: None };
    let (mut failed, mut is_stopped) = (Vec::new(), false);
    let mut plan_id = plan.tasks.iter().find_map(|planned| Some(planned.done_by.as_ref()?.plan));
    for (position, planned) in plan.tasks.iter().enumerate() {
        let blocker = planned.needs.iter().find(|need| failed.contains(*need)).map(|&need| &plan.tasks[need].task.name);
        let why_not = match (&planned.done_by, blocker) {
            (Some(record), _) => Some(format!("done by run {}", record.id)),
            (None, Some(blocker)) => Some(format!("needs {blocker}")),
            (None, None) => is_stopped.then(|| "not started".to_owned()),
        };
        if let Some(why) = why_not {
            failed.extend(planned.done_by.is_none().then_some(position));
            summary.steps.push(Step::Skipped(Skipped { task: planned.task.name.clone(), why }));
            continue;
        }
        observer.event(Event::Task { name: &planned.task.name, position, total: plan.tasks.len() });
        // Later tasks are checked again, against the files as the earlier ones have left them.
        let prepared =
            plan.first.take().map_or_else(|| prepared::checked(environment.project, &planned.task, &plan.around), Ok);
        let (record, outcome) =
            session::run(environment, &journal, &planned.task, prepared, plan_id, options, observer)?;
        plan_id = Some(record.plan);
        observer.event(Event::Finished(&record));
        summary.steps.push(Step::Ran(Box::new(record)));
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
