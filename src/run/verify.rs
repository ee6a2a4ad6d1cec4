//! Runs the user's checks, and says how they failed and what else they did.

use std::time::Instant;

use super::context::RunContext;
use super::snapshot::Snapshot;
use super::{Event, sandbox};
use crate::console::{self, Confinement, Ending, Failures};
use crate::error::{Doing, Error, Kind, Result};
use crate::journal::State;
use crate::journal::record::Check;
use crate::project::RelPath;
use crate::scope::{Released, Workspace};
use crate::words;

#[derive(Clone)]
pub struct Failure {
    pub error: Error,
    /// For the model.
    pub shown: Released,
    /// For finding the places that it points at.
    pub output: String,
    pub failures: Failures,
    pub timed_out: bool,
}

impl Failure {
    pub fn remark(&self) -> Released {
        let wording = match self.timed_out {
            true => "The check never ends with the code as it is now.\n{}\nFix that.",
            false => "The check fails with the code as it is now:\n{}\nFix that.",
        };
        Released::fill(wording, &[&self.shown])
    }
}

/// `None` when all passed. A command that could not be run is an error, since no edit can mend that.
pub fn run(run: &mut RunContext, files: &Workspace, state: &State) -> Result<Option<Failure>> {
    let (checks, project) = (&run.prepared.checks, run.environment.project);
    if checks.commands.is_empty() {
        return Ok(None);
    }
    let snapshot = Snapshot::of(project);
    let confinement = checks.confinement.as_ref().map(|it| sandbox::made_ready(it, project, snapshot.files()));
    let is_absent = |name: &&str| confinement.is_some() && project.root().join(name).symlink_metadata().is_err();
    let absent: Vec<&str> = sandbox::PROTECTED.into_iter().filter(is_absent).collect();
    let mut verdicts = checks.commands.iter().map(|command| run_one(run, command, confinement.as_ref()));
    let verdict = verdicts.find(|verdict| !matches!(verdict, Ok(None))).unwrap_or(Ok(None));
    // A mount can only protect what is there.
    for name in absent.into_iter().filter(|name| project.root().join(name).symlink_metadata().is_ok()) {
        let path = state.set_aside(project, name)?;
        run.note(format!("the sandbox does not let verify make {name}, so that was moved to {path}"));
    }
    let mut others = if run.environment.cancel.is_requested() { Vec::new() } else { snapshot.changed(project) };
    others.retain(|path| !files.changed().any(|copy| copy.path() == path));
    if !others.is_empty() {
        let names = words::listing(others.iter().map(RelPath::as_str), 10);
        run.note(format!(
            "while verify ran, {names} changed too; that is no part of the edit, and no undo restores it"
        ));
        run.record.changed_by_verify.extend(others.iter().map(RelPath::to_string));
    }
    verdict
}

fn run_one(run: &mut RunContext, command: &str, confinement: Option<&Confinement>) -> Result<Option<Failure>> {
    let (prepared, environment) = (run.prepared, run.environment);
    run.observer.event(Event::Activity(&format!("verifying with `{command}`")));
    let scratch = confinement.map(|_| tempfile::tempdir()).transpose().doing("make a temporary folder")?;
    let mut shell = match confinement.zip(scratch.as_ref()) {
        Some((confinement, scratch)) => confinement.shell(command, scratch.path()),
        None => console::shell(command),
    };
    // Python trusts its cache when a file has the same size within the same second, as two attempts may.
    shell.current_dir(environment.project.root()).env("PYTHONDONTWRITEBYTECODE", "1");
    let (started, timeout) = (Instant::now(), prepared.checks.timeout);
    let ending = console::run_detached(shell, timeout, environment.cancel).doing(format_args!("start `{command}`"))?;
    environment.cancel.check()?;
    let Ending { exit_code, timed_out, .. } = ending;
    let seconds = started.elapsed().as_secs_f64();
    let check = Check { command: command.to_owned(), exit_code, timed_out, seconds, output: String::new() };
    if check.passed() {
        run.record.checks.push(check);
        return Ok(None);
    }
    let output = console::condense(&environment.project.without_root(&ending.output));
    let released = prepared.scope.release_output(&output, environment.cancel)?;
    run.record.checks.push(Check { output: released.as_str().to_owned(), ..check });
    if let Some(hint) = confinement.and_then(|confinement| confinement.hint(&ending.output)) {
        run.note(hint);
    }
    // TAP ends in tallies, written as comments.
    let last_words =
        released.as_str().lines().rfind(|line| line.contains(char::is_alphabetic) && !line.starts_with('#'));
    let said = last_words.map_or(String::new(), |line| format!(": {}", line.trim()));
    if could_not_run(command, &ending) {
        let error = Error::new(Kind::Verify, format!("the verify command `{command}` could not be run{said}"));
        return Err(error.cure("No edit was kept. Install it, or correct `verify`."));
    }
    let how = match timed_out {
        true => format!("timed out after {} s", timeout.as_secs()),
        false => format!("failed with exit code {exit_code}{said}"),
    };
    let error = Error::new(Kind::Verify, format!("`{command}` {how}"))
        .cure("No edit was kept. `inlane show` has the last diff; `again` goes on from it, and `apply` writes it.");
    let shown =
        if timed_out && released.as_str().trim().is_empty() { Released::default() } else { released.fenced("") };
    Ok(Some(Failure { error, shown, output, failures: Failures::of(&ending.output), timed_out }))
}

/// The shell says so with 126 or 127, and cmd with 9009 or by quoting the name. The edited code can too, but then names another program.
fn could_not_run(command: &str, ending: &Ending) -> bool {
    let own_words = || command.split([' ', ';', '&', '|', '(']).filter(|word| !word.is_empty());
    let blames_own =
        |line: &str| own_words().any(|word| line.contains(&format!("{word}:")) || line.contains(&format!("'{word}'")));
    let lacks_module = own_words()
        .skip_while(|word| *word != "-m")
        .nth(1)
        .is_some_and(|module| ending.output.trim_end().ends_with(&format!(": No module named {module}")));
    let is_malformed = ending.exit_code == 2
        && ending.output.starts_with("sh: ")
        && ending.output.to_lowercase().contains("syntax error");
    lacks_module
        || is_malformed
        || (cfg!(windows)
            && (ending.exit_code == 9009 || ending.output.starts_with('\'') && blames_own(&ending.output)))
        || ([126, 127].contains(&ending.exit_code) && ending.output.lines().any(blames_own))
}
