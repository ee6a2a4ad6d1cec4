//! `watch`: turns a saved comment into a run.

use std::time::Duration;

use super::running;
use crate::cli::ui::{ask, print};
use crate::cli::{App, Exit};
use crate::error::{Error, Kind, Result};
use crate::project::saves::Saves;
use crate::propose::arrivals::{self, Arrivals, TASK_NAME};
use crate::propose::comments::Comment;
use crate::run::{Options, TaskList, git};
use crate::task::Task;
use crate::words;

/// A lock that a crashed git has left must not stop the watch for good.
const MOST_SECONDS_FOR_GIT: usize = 30;

pub fn watch(app: &App, options: &Options) -> Result<Exit> {
    if options.commit {
        return Err(Error::usage("--commit cannot be used while watching, since a new comment is uncommitted work")
            .cure("Leave it off, and commit when you are content."));
    }
    app.cancel.catch_signals();
    let mut saves = Saves::watch(&app.project)?;
    let present = arrivals::present(&app.project)?;
    let mut arrivals = Arrivals::new(&app.project, &present)?;
    if !present.is_empty() {
        print::note(&format!(
            "{} there already; `inlane watch --once` takes those",
            words::count(present.len(), "comment")
        ));
    }
    print::aside(print::BOLD, "Watching", " for comments such as `# inlane: cap this at zero`. Ctrl+C stops.");
    loop {
        let changed = saves.next(&app.project, &app.cancel)?;
        // inlane.yaml may have gained a ban meanwhile.
        let outcome = App::open(app.project.start(), &app.global, &app.cancel).and_then(|app| {
            let mut fresh = arrivals.among(&app.project, &changed)?;
            if !fresh.is_empty() {
                wait_for_git(&app)?;
                fresh.retain(|comment| !arrivals::is_in_git(&app.project, comment));
            }
            carry_out_all(&app, &fresh, options)
        });
        app.cancel.check()?;
        outcome.err().iter().for_each(print::error);
    }
}

/// A checkout writes the files first, and tells the index of them last.
fn wait_for_git(app: &App) -> Result<()> {
    for _ in (0..MOST_SECONDS_FOR_GIT).take_while(|_| git::is_busy(&app.project)) {
        app.cancel.check()?;
        std::thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}

pub fn once(app: &App, options: &Options) -> Result<Exit> {
    let mut comments = arrivals::present(&app.project)?;
    if comments.is_empty() {
        print::aside(print::BOLD, "There is no comment that starts with `inlane:`.", "");
        return Ok(0);
    }
    comments.iter().for_each(|comment| print::aside(print::DIM, "found ", &comment.to_string()));
    let listed = comments.len();
    if !(app.global.yes || ask::has_terminal()) {
        comments.retain(|comment| !arrivals::is_in_git(&app.project, comment));
    } else if !ask::permission(app, "Make these edits?", true)? {
        comments.clear();
    }
    let exit = carry_out_all(app, &comments, options)?;
    if comments.len() < listed && exit == 0 {
        let cause = format!("{} not carried out", words::count(listed - comments.len(), "comment"));
        let cure = match ask::has_terminal() {
            true => "Delete those that you do not want, and run this again.",
            false => "One that is in git may be someone else's, so without a terminal it needs --yes.",
        };
        return Err(Error::new(Kind::Declined, cause).cure(cure));
    }
    Ok(exit)
}

/// The exit code of the first that fails.
fn carry_out_all(app: &App, comments: &[Comment], options: &Options) -> Result<Exit> {
    let mut first_failure = 0;
    for comment in comments {
        app.cancel.check()?;
        print::aside(print::BOLD, &comment.to_string(), "");
        let exit = carry_out(app, comment, options).unwrap_or_else(|error| {
            print::error(&error);
            error.exit_code()
        });
        first_failure = if first_failure == 0 { exit } else { first_failure };
    }
    Ok(first_failure)
}

fn carry_out(app: &App, comment: &Comment, options: &Options) -> Result<Exit> {
    let task = Task::parse(TASK_NAME, &comment.proposal()?.to_yaml())?;
    let mut list = TaskList::of(&app.project, &app.cancel, task)?;
    list.forget_lines();
    running::run(app, list, options.clone(), false)
}
