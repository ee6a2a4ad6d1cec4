//! Makes a change that was worked out elsewhere in a run's working copies, on top of later work and within the grant.

use crate::error::{Error, Result};
use crate::journal::{Change, with_change};
use crate::project::Text;
use crate::scope::{Scope, WorkingCopy, Workspace};
use crate::syntax::Code;

fn refusal(change: &Change, why: &str) -> Error {
    Error::failed(format!("the change to {} {why}", change.path))
}

fn conflict(change: &Change) -> Error {
    refusal(change, "conflicts with later work")
}

pub fn onto(scope: &Scope, files: &Workspace, changes: &[Change]) -> Result<Workspace> {
    let (mut files, project) = (files.clone(), scope.view.gate.project());
    for change @ Change { path, .. } in changes {
        let not_granted = || refusal(change, "is no longer granted");
        let file = match (&change.before, &change.after) {
            (before, None) if *before != project.read(path)? => return Err(conflict(change)),
            (_, None) => {
                files.remove(scope, path).map_err(|_| not_granted())?;
                continue;
            }
            _ if let Some(file) = files.open(scope, path) => file,
            (None, Some(after)) => {
                let format = Text::decode(after.clone(), project.settings.encoding, path)?.format;
                files.create_as(scope, path, format).map_err(|_| not_granted())?
            }
            _ => return Err(not_granted()),
        };
        files[file] = onto_copy(scope, &files[file], change)?;
    }
    Ok(files)
}

pub fn onto_copy(scope: &Scope, copy: &WorkingCopy, change: &Change) -> Result<WorkingCopy> {
    let (encoding, path) = (scope.view.gate.project().settings.encoding, &change.path);
    let not_allowed = |breach| refusal(change, &format!("is not allowed: {breach}"));
    let code_in = |bytes: Vec<u8>| Code::of_file(path, Text::decode(bytes, encoding, path)?.text);
    let current = copy.bytes().map_err(not_allowed)?;
    let merged = code_in(with_change(change, current.as_deref(), encoding).ok_or_else(|| conflict(change))?)?;
    if merged.faults.len() > copy.code().faults.len()
        && merged.faults.len() > code_in(change.after.clone().unwrap_or_default())?.faults.len()
    {
        return Err(conflict(change));
    }
    copy.revise(copy.code().revised(merged.text).map_err(|cause| refusal(change, &cause))?).map_err(not_allowed)
}
