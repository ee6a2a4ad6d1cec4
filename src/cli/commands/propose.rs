//! From a command or a goal to a task: `console`, `fix` and `draft`.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use super::{models, running};
use crate::cli::ui::progress::Progress;
use crate::cli::ui::{ask, print};
use crate::cli::{App, Exit};
use crate::console::{self, Captured, Ending};
use crate::error::{Doing, Error, Kind, Result};
use crate::journal::State;
use crate::run::{Options, TaskList, timeout_in};
use crate::task::Task;
use crate::{propose, words};

/// As from the `timeout` program.
const TIMED_OUT: i32 = 124;
const NOT_FOUND: Exit = 127;
const NOT_RUNNABLE: Exit = 126;

/// Runs the command where inlane was started, showing its output and keeping it. With a `timeout` it runs as a check
/// does, without input and in a process group of its own.
fn capture(
    app: &App,
    arguments: &[String],
    timeout: Option<Duration>,
    echo: &mut dyn Write,
) -> Result<std::io::Result<Captured>> {
    let line = console::command_line(arguments);
    let state = State::create(&app.project)?;
    // On Windows, only the shell finds `npm.cmd` and its like.
    let mut command = match arguments {
        [program, rest @ ..] if !rest.is_empty() && !cfg!(windows) => {
            let mut command = Command::new(program);
            command.args(rest);
            command
        }
        _ => console::shell(&line),
    };
    command.current_dir(app.project.start());
    app.cancel.catch_signals();
    let time = jiff::Timestamp::now();
    let mut echo = |bytes: &[u8]| _ = echo.write_all(bytes).and_then(|()| echo.flush());
    let mut ending = match timeout {
        Some(timeout) => console::run_watched(command, timeout, &app.cancel, &mut echo),
        None => console::run_attached(command, &app.cancel, &mut echo),
    };
    if let (Ok(ending @ Ending { timed_out: true, .. }), Some(timeout)) = (&mut ending, timeout) {
        let notice = format!("The command timed out after {} s", timeout.as_secs());
        print::note(&format!("{notice}; `verify_timeout` in inlane.yaml sets that limit"));
        (ending.exit_code, ending.output) = (TIMED_OUT, format!("{}{notice}.\n", ending.output));
    }
    let captured = ending.map(|ending| Captured {
        command: line,
        time,
        exit_code: ending.exit_code,
        output: app.project.without_root(&ending.output),
    });
    captured.iter().try_for_each(|captured| state.keep_captured(captured))?;
    Ok(captured)
}

fn could_not_start(arguments: &[String], cause: &dyn std::fmt::Display) -> Error {
    Error::usage(format!("could not run `{}`: {cause}", arguments[0])).cure("Check its name and your PATH.")
}

pub fn console(app: &App, arguments: &[String]) -> Result<Exit> {
    let mut echo: Box<dyn Write> =
        if app.global.json { Box::new(std::io::stderr()) } else { Box::new(std::io::stdout()) };
    match capture(app, arguments, None, &mut echo)? {
        Ok(captured) => {
            if app.global.json {
                print::json(&captured);
            }
            Ok(u8::try_from(captured.exit_code).unwrap_or(1))
        }
        Err(cause) => {
            print::error(&could_not_start(arguments, &cause));
            Ok(if cause.kind() == std::io::ErrorKind::NotFound { NOT_FOUND } else { NOT_RUNNABLE })
        }
    }
}

pub fn fix(app: &App, arguments: &[String], allow_tests: bool, options: Options, stops_on_keys: bool) -> Result<Exit> {
    let captured = capture(app, arguments, Some(timeout_in(&app.project)), &mut std::io::stderr())?
        .map_err(|cause| could_not_start(arguments, &cause))?;
    app.cancel.check()?;
    match captured.exit_code {
        0 if app.global.json => print::versioned(json!({"exit_code": 0, "errors": [], "runs": [], "skipped": []})),
        0 => print::styled(print::GOOD, "The command passes, so there is nothing to fix."),
        126 | 127 | 9009 => return Err(could_not_start(arguments, &"the shell did not find it, or may not run it")),
        _ => return mend(app, &captured, allow_tests, options, stops_on_keys),
    }
    Ok(0)
}

fn mend(app: &App, captured: &Captured, allow_tests: bool, options: Options, stops_on_keys: bool) -> Result<Exit> {
    // Checks run in the root, and the command may depend on where it was typed.
    let verify =
        console::in_folder(&app.project.within_root(app.project.start()).unwrap_or_default(), &captured.command);
    let (mut proposal, backlog) =
        propose::repair::of(&app.project, captured, &verify, allow_tests, options.keeps_progress)?;
    if proposal.write.is_empty() {
        let error = Error::failed("the output points at no function of this project that may be changed");
        if !ask::has_terminal() {
            return Err(
                error.cure("Run this in a terminal to pick the functions, or write a task with `err: console.msg`.")
            );
        }
        print::note(error.cause());
        proposal.write =
            crate::cli::ui::pick::grants(app)?.ok_or_else(|| Error::new(Kind::Declined, "nothing was picked"))?;
    }
    let text = proposal.to_yaml();
    print::aside(print::BOLD, "\nThe proposed task:\n", &text);
    let mut list = TaskList::of(&app.project, &app.cancel, Task::parse("<fix>", &text)?)?;
    if let Some(backlog) = &backlog {
        let [findings, places] = [(backlog.listing.count(), "finding"), (backlog.listing.groups.len(), "place")]
            .map(|(count, noun)| words::count(count, noun));
        print::aside(print::BOLD, &format!("{findings} in {places}"), ", each of which is asked for by itself.");
    }
    list.backlog = backlog;
    list.findings.check()?;
    if !ask::permission(app, "Run it?", true)? {
        return Err(Error::new(Kind::Declined, "the task was not run")
            .cure("Save the text above as a task file, or add --yes."));
    }
    running::run(app, list, options, stops_on_keys)
}

/// The task files that it wrote, by their paths from the root.
pub fn draft(app: &App, goal: &str, models: Vec<String>) -> Result<Vec<String>> {
    let connection = app.connect()?;
    let environment = app.environment(&connection);
    let mut options = Options { models, ..Options::default() };
    let wanted = environment.ladder(&Task::default(), &options);
    options.models = models::offer_help(app, &connection, &wanted[..1], !options.models.is_empty())?
        .map_or(options.models, |instead| vec![instead]);
    let files = propose::draft::draft(environment, goal, &options, &mut Progress::new(&app.cancel, true))?;
    let name = |file: &PathBuf| app.project.within_root(file).unwrap_or_default().to_string();
    let names: Vec<String> = files.iter().map(name).collect();
    if app.global.json {
        print::versioned(json!({"tasks": names}));
        return Ok(names);
    }
    for (file, name) in files.iter().zip(&names) {
        print::styled(print::BOLD, name);
        print::plain(&std::fs::read_to_string(file).doing(format_args!("read {name}"))?);
    }
    let last = names.last().map_or("", String::as_str);
    print::styled(
        print::GOOD,
        &format!("Wrote {}. Check the grants, then: inlane run {last}", words::count(names.len(), "task")),
    );
    Ok(names)
}
