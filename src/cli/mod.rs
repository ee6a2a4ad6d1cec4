//! The command line: its arguments, and which command they name.

mod app;
pub mod arguments;
pub mod commands;
#[cfg(test)]
mod reference;
pub mod ui;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

pub use self::app::{App, Exit};
use self::arguments::{Arguments, Command, Global, ModelAction};
use self::commands::{
    completions, doctor, edit, find, history, init, inspect, models, propose, questions, refactor, running, status,
    undo, watch,
};
use self::ui::{ask, print};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::journal::Selection;
use crate::project::Project;
use crate::propose::orders::Order;
use crate::propose::{places, question};
use crate::run::inquiry::Against;
use crate::task::schema;
use crate::{run, serve};

/// `menu` is passed in because it builds on this module.
pub fn main(menu: fn(App) -> Result<Exit>) -> ExitCode {
    let Arguments { command, global } =
        Arguments::try_parse_from(arguments::with_lists_apart(std::env::args_os().collect()))
            .unwrap_or_else(|mistake| refuse(&mistake));
    let exit = dispatch(command.unwrap_or(Command::Start), &global, menu).unwrap_or_else(|error| {
        print::error(&error);
        if global.json {
            print_as_json(&error);
        }
        error.exit_code()
    });
    ExitCode::from(exit)
}

fn print_as_json(error: &Error) {
    print::versioned(serde_json::json!({"exit_code": error.exit_code(), "errors": error.problems}));
}

/// Ends the process, as it does for `--help` too.
fn refuse(mistake: &clap::Error) -> ! {
    if mistake.use_stderr() && std::env::args_os().take_while(|word| word != "--").any(|word| word == "--json") {
        let text = mistake.to_string();
        let cause = text.split("\n\n").next().unwrap_or("").trim_start_matches("error: ");
        print_as_json(&Error::usage(cause.trim()).cure("`inlane help` lists the commands and their flags."));
    }
    mistake.exit()
}

fn dispatch(command: Command, global: &Global, menu: fn(App) -> Result<Exit>) -> Result<Exit> {
    let (folder, cancel) = (global.folder.as_deref().unwrap_or(Path::new(".")), Cancel::default());
    let app = || App::open(folder, global, &cancel);
    match command {
        Command::Start if !ask::has_terminal() => print::plain(&Arguments::command().render_long_help().to_string()),
        Command::Start => return menu(app()?),
        Command::Run { tasks, flags, resume, keep_going } => {
            let (app, options) = (app()?, run::Options { keep_going, resume, ..running::options(flags) });
            return running::run(&app, run::TaskList::load(&app.project, &app.cancel, &tasks, resume)?, options, false);
        }
        Command::Edit(arguments) => return edit::edit(&app()?, arguments, false),
        Command::Ask { places, prompt, ban, model } => {
            let app = app()?;
            questions::ask(&app, &question::task(&app.project, &prompt, &places, &ban)?, model.models)?
        }
        Command::Review { revision, staged, prompt, read, ban, model } => {
            let (app, against) = (
                app()?,
                revision.map_or(if staged { Against::Staged } else { Against::LastCommit }, Against::Revision),
            );
            let task = question::task(&app.project, prompt.as_deref().unwrap_or(question::REVIEW), &read, &ban)?;
            questions::review(&app, &task, &against, model.models)?
        }
        Command::Mcp { ban, lock, read_only, model } => {
            let limits = serve::Limits::new(&app()?.project, &ban, &lock, read_only)?;
            serve::mcp(limits, serve::Backend { flags: global.server(), models: model.models }, &cancel)?
        }
        Command::Acp { model } => serve::acp(&serve::Backend { flags: global.server(), models: model.models }, &cancel),
        Command::Rename { place, new_name, flags } => {
            return refactor::refactor(&app()?, &place, Order::Rename(&new_name), flags);
        }
        Command::Move { place, path, flags } => return refactor::refactor(&app()?, &place, Order::Move(&path), flags),
        Command::Again { words, run, verify, flags } => {
            let (app, (run, words)) = (app()?, numbered(run, &words));
            let list = run::TaskList::again(&app.project, &app.cancel, run, &words.join(" "), &verify)?;
            return running::run(&app, list, running::options(flags), false);
        }
        Command::Apply { run, commit } => {
            let (app, options) = (app()?, run::Options { commit, ..run::Options::default() });
            return running::run(&app, run::TaskList::applying(&app.project, &app.cancel, run)?, options, false);
        }
        Command::Watch { once: true, flags } => return watch::once(&app()?, &running::options(flags)),
        Command::Watch { once: false, flags } => return watch::watch(&app()?, &running::options(flags)),
        Command::Validate { tasks } => return inspect::validate(&app()?, &tasks),
        Command::Context { task, model } => inspect::context(&app()?, task, model.models)?,
        Command::Find { text, limit } => find::find(&app()?, &text, limit.get())?,
        Command::Symbols { paths } => inspect::symbols(&app()?, &paths)?,
        Command::Console { command } => return propose::console(&app()?, &command),
        Command::Draft { goal, model } => _ = propose::draft(&app()?, &goal.join(" "), model.models)?,
        Command::Fix { allow_tests, keep_progress, resume, flags, command } => {
            let options = run::Options { keeps_progress: keep_progress, resume, ..running::options(flags) };
            return propose::fix(&app()?, &command, allow_tests, options, false);
        }
        Command::Undo { run, plan, flags } => {
            _ = undo::reverse(&app()?, Some(Selection { run, whole_plan: plan }), flags)?
        }
        Command::Redo { flags } => _ = undo::reverse(&app()?, None, flags)?,
        Command::History { limit } => history::list(&app()?, limit)?,
        Command::Show { run, patch: true, .. } => history::show_patch(&app()?, run)?,
        Command::Show { run, md, .. } => history::show(&app()?, run, md)?,
        Command::Usage => history::usage(&app()?)?,
        Command::Init { path, profile } => {
            init::init(&folder.join(path.unwrap_or_default()), profile.as_deref(), global.json, &cancel)?
        }
        Command::Status => status::status(&app()?)?,
        Command::Doctor => return Ok(doctor::examine(app(), global)),
        Command::Models { action: None | Some(ModelAction::List) } => models::list(&app()?)?,
        Command::Models { action: Some(ModelAction::Pull { name }) } => models::pull(&app()?, &name)?,
        Command::Models { action: Some(ModelAction::Rm { name }) } => models::remove(&app()?, &name)?,
        Command::Models { action: Some(ModelAction::Default { name }) } => models::set_default(&app()?, &name)?,
        Command::Schema { settings } => print::json(&if settings { schema::of_settings() } else { schema::of_task() }),
        Command::Completions { shell, places: None } => print::plain(&completions::script(shell)),
        Command::Completions { places: Some(word), .. } => {
            places::completions(&Project::open(folder)?, &word).iter().for_each(|place| print::plain(place));
        }
    }
    Ok(0)
}

/// `again 12 "more"` names a run, as `undo 12` does. Unquoted words that start with a number do not.
fn numbered(run: Option<u64>, words: &[String]) -> (Option<u64>, &[String]) {
    match words.split_first().filter(|(_, rest)| run.is_none() && rest.len() <= 1) {
        Some((first, rest)) if let Ok(run) = first.parse() => (Some(run), rest),
        _ => (run, words),
    }
}
