//! The steps that inlane does without the model.

use super::asker::Asker;
use crate::error::{Error, Result};
use crate::intent::{Action, Step};
use crate::scope::Workspace;
use crate::splice::Refusal;
use crate::{refactor, words};

/// Whether the imports are right afterwards. `None` for a step that needs the model.
pub fn perform(asker: &mut Asker, files: &mut Workspace, step: &Step) -> Result<Option<bool>> {
    let (scope, text) = (&asker.prepared.scope, step.text(files));
    let failure = |refusal: Refusal| {
        Error::failed(format!("could not {}: {}", text.as_str(), refusal.obstacle())).cure(refusal.cure())
    };
    match (&step.action, step.place.definition_in(files[step.file].code())) {
        (Action::Remove, _) => refactor::remove(scope, files, step.file, &step.place).map_err(failure)?,
        (Action::Rename(Some(name)), Some(id)) => {
            refactor::rename(scope, files, step.file, id, name.as_str()).map_err(failure)?
        }
        (Action::Move(Some(to)), Some(id)) => {
            let name = files[step.file].code().definitions[id].name().to_owned();
            let moved = refactor::relocate(scope, files, step.file, id, *to).map_err(failure)?;
            note_on_move(&name, &moved.along).into_iter().for_each(|note| asker.note(note));
            return Ok(Some(moved.are_imports_mended));
        }
        _ => return Ok(None),
    }
    Ok(Some(true))
}

pub fn note_on_move(name: &str, along: &[String]) -> Option<String> {
    let others = words::listing(along, 8);
    (!along.is_empty())
        .then(|| format!("{others} moved with `{name}`, since the two files would otherwise import each other"))
}
