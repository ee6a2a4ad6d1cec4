//! The end of an attempt: which loose ends fail it and which are warnings, and the imports that it has left unused.

use super::context::RunContext;
use super::refactors;
use super::worker::WorkOptions;
use crate::error::Error;
use crate::intent::closing::Inspection;
use crate::intent::{LooseEnd, Severity};
use crate::journal::record::{Warning, WarningKind};
use crate::scope::{WorkingCopy, Workspace};
use crate::syntax::Code;
use crate::{refactor, words};

const MOST_REPORTED: usize = 20;

/// The error, if the change is known to be broken. What the user has turned down in review is the user's to finish.
pub fn judge(
    run: &mut RunContext,
    files: &Workspace,
    inspection: &Inspection,
    has_rejections: bool,
    options: WorkOptions,
) -> Option<Error> {
    if options.is_one_of_many {
        return None;
    }
    let is_ours_to_mend = |end: &&LooseEnd| !has_rejections && options.answers_for(end);
    let problems: Vec<_> =
        inspection.broken().filter(is_ours_to_mend).take(MOST_REPORTED).map(LooseEnd::problem).collect();
    if !problems.is_empty() {
        return Some(Error { problems, ..Error::failed("") });
    }
    // Those of an earlier attempt may no longer hold.
    let is_loose_end = |warning: &mut Warning| {
        use WarningKind::{CallMismatch, Conflict, NotAdded, StaleUse, UnknownName, UnusedImport};
        matches!(warning.kind, CallMismatch | Conflict | NotAdded | StaleUse | UnknownName | UnusedImport)
    };
    for outdated in run.record.warnings.extract_if(.., is_loose_end) {
        run.record.notes.retain(|note| *note != outdated.message);
    }
    let is_worth_saying = |end: &&LooseEnd| end.severity != Severity::Unsure || end.step.is_none();
    for end in inspection.loose_ends.iter().filter(is_worth_saying).take(MOST_REPORTED) {
        run.warn(end.warning.clone());
    }
    refactors::note_mentions(run, files);
    None
}

/// Drops those whose last use has gone since the run began, or since the file was `inherited`.
pub fn drop_orphaned_imports(run: &mut RunContext, copy: &mut WorkingCopy, inherited: &Code) {
    for before in [&copy.original().clone(), inherited] {
        if let Ok((rest, names)) = refactor::drop_orphaned_imports(before, copy)
            && !names.is_empty()
        {
            run.note(format!("{} no longer uses {}, so that import is gone", rest.path(), words::listing(&names, 8)));
            *copy = rest;
        }
    }
}
