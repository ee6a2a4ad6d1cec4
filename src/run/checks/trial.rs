//! Tries the commands of `verify: auto` on the project as it is, for `init`.

use std::time::Duration;

use super::automatic::Automatic;
use super::sandbox::{self, Runner};
use super::weakening;
use crate::cancel::Cancel;
use crate::error::{Findings, Result};
use crate::project::{Project, RelPath};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// The commands, if they passed. Otherwise why `auto` should stay off.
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
