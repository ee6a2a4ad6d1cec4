//! Runs the user's checks, and says how they failed and what else they did.

use std::rc::Rc;
use std::time::Instant;

use super::readers::Readers;
use super::sandbox::{self, Runner};
use super::snapshot::{Changed, Snapshot};
use super::weakening;
use crate::console::{self, Ending, Failures};
use crate::error::{Error, Kind, Result};
use crate::journal::State;
use crate::journal::record::Check;
use crate::project::RelPath;
use crate::run::Event;
use crate::run::context::RunContext;
use crate::scope::{Released, WorkingCopy, Workspace};
use crate::words;

#[derive(Clone)]
pub struct Failure {
    pub error: Error,
    /// For the model.
    pub shown: Released,
    /// For finding the places that it points at.
    pub output: String,
    /// Not condensed.
    pub whole_output: Rc<str>,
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
    let checks = &run.prepared.checks;
    let (commands, mut doubts) = (checks.for_change(files), checks.doubts(run.environment.project, files));
    let failure = run_all(run, &commands, files, state, &mut doubts)?;
    if failure.is_none() {
        let weakened = if commands.is_empty() { Vec::new() } else { weakening::of(files) };
        doubts.extend(weakened.iter().map(|how| format!("the edit {how}")));
        run.record.verified = !commands.is_empty() && doubts.is_empty();
        run.record.doubts = doubts;
    }
    Ok(failure)
}

/// Runs the checks for the change in `files`, while that change is not on disk.
pub fn without_the_edit(run: &mut RunContext, files: &Workspace, state: &State) -> Result<Option<Failure>> {
    run_all(run, &run.prepared.checks.for_change(files), &run.prepared.files, state, &mut Vec::new())
}

fn run_all(
    run: &mut RunContext,
    commands: &[String],
    files: &Workspace,
    state: &State,
    doubts: &mut Vec<String>,
) -> Result<Option<Failure>> {
    if commands.is_empty() {
        return Ok(None);
    }
    let (confinement, project) = (run.prepared.checks.confinement.as_ref(), run.environment.project);
    run.record.unconfined = confinement.is_none();
    let steering = sandbox::steering_git(project);
    let snapshot = Snapshot::of(project, steering.clone());
    let present = snapshot.files();
    let read_only = [steering.clone(), run.prepared.scope.view.gate.locked_among(&present)].concat();
    let runner = Runner::new(project, confinement, &present, read_only)?;
    let guarded = sandbox::PROTECTED.into_iter().map(|name| RelPath::default().join(name)).chain(steering);
    let is_there = |path: &RelPath| project.absolute(path).symlink_metadata().is_ok();
    let absent: Vec<RelPath> = guarded.filter(|path| confinement.is_some() && !is_there(path)).collect();
    let is_watched = commands.iter().any(|command| run.prepared.checks.is_automatic(command));
    let readers = if is_watched { Readers::watch(project, files.changed().map(WorkingCopy::path)) } else { None };
    let mut verdicts = commands.iter().map(|command| run_one(run, command, &runner, doubts));
    let verdict = verdicts.find(|verdict| !matches!(verdict, Ok(None))).unwrap_or(Ok(None));
    let unread = readers.and_then(Readers::unread).unwrap_or_default();
    if doubts.is_empty() && !unread.is_empty() {
        doubts.push(format!("no check has read {}", words::listing(unread.iter().map(RelPath::as_str), 5)));
    }
    // A mount can only protect what is there.
    for path in absent.into_iter().filter(is_there) {
        let saved = state.set_aside(project, &path)?;
        run.note(format!("the sandbox does not let verify make {path}, so that was moved to {saved}"));
    }
    report_changes(run, &snapshot, files).and(verdict)
}

/// Fails if something locked is among them.
fn report_changes(run: &mut RunContext, snapshot: &Snapshot, files: &Workspace) -> Result<()> {
    let (project, gate) = (run.environment.project, &run.prepared.scope.view.gate);
    let mut others = snapshot.changed(project);
    let lock = |other: &Changed| {
        let now = project.read(&other.path).ok().flatten().unwrap_or_default();
        let texts = [other.lost.unwrap_or(&now), &now].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        gate.lock_against(&other.path, texts).map(|what| (other.path.clone(), what))
    };
    let locked: Vec<(RelPath, String)> = others.iter().filter_map(lock).collect();
    let is_edited =
        |path: &RelPath| files.changed().any(|copy| copy.path() == path) && locked.iter().all(|it| it.0 != *path);
    others.retain(|other| !run.record.changed_by_verify.contains(other.path.as_str()) && !is_edited(&other.path));
    if others.is_empty() {
        return Ok(());
    }
    let lost: Vec<(&RelPath, &[u8])> = others.iter().filter_map(|other| Some((&other.path, other.lost?))).collect();
    let way_back = match (!lost.is_empty()).then(|| State::keep_overwritten(project, run.record.id, &lost)) {
        None => "no undo restores it".to_owned(),
        Some(Ok(folder)) => format!("the earlier text is in {folder}"),
        Some(Err(error)) => format!("the earlier text is lost: {}", error.cause()),
    };
    let names = words::listing(others.iter().map(|other| other.path.as_str()), 10);
    run.note(format!("while verify ran, {names} changed too; that is no part of the edit, and {way_back}"));
    run.record.changed_by_verify.extend(others.iter().map(|other| other.path.to_string()));
    locked.first().map_or(Ok(()), |(_, what)| {
        Err(Error::new(Kind::Verify, format!("{what} is locked, and changed while the checks ran"))
            .cure(format!("No edit was kept, and {way_back}. Keep the checks from changing it, or lift the lock.")))
    })
}

fn run_one(run: &mut RunContext, command: &str, runner: &Runner, doubts: &mut Vec<String>) -> Result<Option<Failure>> {
    let (prepared, environment) = (run.prepared, run.environment);
    run.observer.event(Event::Activity(&format!("verifying with `{command}`")));
    let (started, timeout) = (Instant::now(), prepared.checks.timeout);
    let ending = runner.run(command, prepared.checks.is_automatic(command), timeout, environment.cancel)?;
    let Ending { exit_code, timed_out, .. } = ending;
    let seconds = started.elapsed().as_secs_f64();
    let check = Check { command: command.to_owned(), exit_code, timed_out, seconds, output: String::new() };
    if check.passed() {
        run.record.checks.push(check);
        doubts.extend(weakening::idle(command, &ending.output));
        return Ok(None);
    }
    let whole_output: Rc<str> = environment.project.without_root(&ending.output).into();
    let output = console::condense(&whole_output);
    let released = prepared.scope.release_output(&output, environment.cancel)?;
    run.record.checks.push(Check { output: released.as_str().to_owned(), ..check });
    if let Some(hint) = prepared.checks.confinement.as_ref().and_then(|confinement| confinement.hint(released.as_str()))
    {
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
    Ok(Some(Failure { error, shown, output, whole_output, failures: Failures::of(&ending.output), timed_out }))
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
