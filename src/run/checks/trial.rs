//! Runs the project's own checks on the project as it is.

use std::time::Duration;

use super::automatic::Automatic;
use super::commands::timeout_in;
use super::sandbox::{self, Runner};
use super::weakening;
use crate::cancel::Cancel;
use crate::console::Captured;
use crate::error::{Error, Findings, Result};
use crate::project::{Project, RelPath, Verify};
use crate::scope::Gate;

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// The first of the project's `verify` and `checks` that fails. They run confined, as they do after an edit.
pub fn first_failure(project: &Project, cancel: &Cancel) -> Result<Option<Captured>> {
    let (settings, mut findings) = (&project.settings, Findings::default());
    let mut commands: Vec<(String, bool)> = match &settings.verify {
        None => Vec::new(),
        Some(Verify::Commands(commands)) => commands.iter().map(|command| (command.clone(), false)).collect(),
        Some(Verify::Auto) => {
            Automatic::of(project, &[], &|_| false)?.commands_for(&[]).into_iter().map(|it| (it, true)).collect()
        }
    };
    commands.extend(settings.checks.iter().map(|check| (check.value.clone(), false)));
    if commands.is_empty() {
        return Err(Error::usage("the project has no check to run").cure("Its user can set `verify` in inlane.yaml."));
    }
    let (confinement, gate) = (sandbox::of(project, None, &mut findings), Gate::new(project, &[], &mut findings));
    findings.check()?;
    let files: Vec<RelPath> = project.source_files(&RelPath::default())?.into_iter().map(|file| file.path).collect();
    let runner = Runner::new(
        project,
        confinement.as_ref(),
        &files,
        [sandbox::steering_git(project), gate.locked_among(&files)].concat(),
    )?;
    for (command, is_automatic) in commands {
        let (time, ending) = (jiff::Timestamp::now(), runner.run(&command, is_automatic, timeout_in(project), cancel)?);
        if ending.exit_code != 0 || ending.timed_out {
            return Ok(Some(Captured {
                command,
                time,
                exit_code: ending.exit_code,
                output: project.without_root(&ending.output),
            }));
        }
    }
    Ok(None)
}

/// For `init`: the commands of `verify: auto`, if they passed. Otherwise why `auto` should stay off.
pub fn try_automatic_checks(
    project: &Project,
    cancel: &Cancel,
    announce: &dyn Fn(&str),
) -> Result<Result<Vec<String>, String>> {
    let files: Vec<RelPath> = project.source_files(&RelPath::default())?.into_iter().map(|file| file.path).collect();
    // Packages further down, such as examples, are tried when a task changes them.
    let Ok(automatic) = Automatic::of(project, &[], &|_| false) else {
        return Ok(Err("no check was found".to_owned()));
    };
    let (commands, confinement) = (automatic.commands_for(&[]), sandbox::of(project, None, &mut Findings::default()));
    let runner = Runner::new(project, confinement.as_ref(), &files, Vec::new())?;
    for command in &commands {
        announce(command);
        let ending = runner.run(command, true, TIME_LIMIT, cancel)?;
        if ending.timed_out {
            return Ok(Err(format!("`{command}` took more than {} s", TIME_LIMIT.as_secs())));
        } else if ending.exit_code != 0 {
            return Ok(Err(format!("`{command}` failed with exit code {}", ending.exit_code)));
        } else if let Some(doubt) = weakening::idle(command, &ending.output) {
            return Ok(Err(doubt));
        }
    }
    Ok(Ok(commands))
}
