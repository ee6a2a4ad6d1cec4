//! Writes a run's changes to disk, and keeps them or takes them back once the checks have run.

use super::checks::verify::Failure;
use super::context::RunContext;
use crate::error::{Error, Result};
use crate::journal::record::Record;
use crate::journal::{Change, Committed, Journal, Landed, Pending};
use crate::scope::{Admitted, WorkingCopy, Workspace};
use crate::task::Task;
use crate::{splice, words};

/// How often the user may save a file again while the run is being applied on top.
const MOST_REBASES: usize = 3;

pub struct Landing<'a> {
    pub journal: &'a Journal<'a>,
    pub task: &'a Task,
}

pub enum Verdict<'j> {
    Kept(Landed<'j>),
    TakenBack(Failure),
}

impl<'a> Landing<'a> {
    /// `checked` is what came of the checks: nothing, if they passed.
    pub fn settle(
        &self,
        run: &mut RunContext,
        pending: Pending<'a>,
        checked: Result<Option<Failure>>,
    ) -> Result<Verdict<'a>> {
        let failure = match checked {
            Ok(None) => run.environment.cancel.check().and_then(|()| check_still_there(&pending)).err().map(Err),
            other => other.transpose(),
        };
        if let Some(failure) = failure {
            let rollback = pending.take_back();
            rollback.notes.iter().for_each(|note| run.note(note.clone()));
            run.record.changed_by_verify.extend(rollback.altered.iter().map(ToString::to_string));
            run.record.changed_files = rollback.stuck.iter().map(|(path, _)| path.to_string()).collect();
            return rollback.error().map_or(failure, Err).map(Verdict::TakenBack);
        }
        let (landed, project) = (pending.keep()?, run.environment.project);
        for path in landed.changes().iter().map(|change| &change.path) {
            if project.dir().metadata(path).is_ok_and(|metadata| metadata.permissions().readonly()) {
                run.note(format!("{path} is read-only; it was edited as granted and stays read-only"));
            }
        }
        run.record.undoable = !self.task.drop_backup;
        if self.task.drop_backup {
            run.note("`backup: false`: the copies are dropped, so this run cannot be undone".to_owned());
        }
        Ok(Verdict::Kept(landed))
    }

    /// Stores a change that is not on disk, for `apply` and `again`.
    pub fn keep_unwritten(&self, record: &mut Record, files: &Workspace) {
        let result = admitted(files).ok().filter(|files| !files.is_empty() && !self.task.drop_backup);
        if let Some(Err(error)) = result.map(|files| self.journal.state.keep_result(record.id, &files)) {
            record.notes.push(format!("`inlane apply` cannot write this run's change: {}", error.cause()));
        }
    }

    pub fn commit(&self, run: &mut RunContext, files: &mut Workspace) -> Result<Pending<'a>> {
        run.environment.cancel.check()?;
        let conflict = |path: &dyn std::fmt::Display| {
            Error::failed(format!("{path} was changed meanwhile where the model changed it, so nothing was written"))
                .cure("Your version stands. `inlane show` has the model's reply; run the task again to redo it.")
        };
        for _ in 0..MOST_REBASES {
            let changes = admitted(files)?;
            run.observer.before_writing(&changes)?;
            let stale = match self.journal.commit(run.record.id, &changes, !self.task.drop_backup)? {
                Committed::Written(pending) => return Ok(pending),
                Committed::Stale(paths) => paths,
            };
            for file in files.ids().filter(|&file| stale.contains(files[file].path())).collect::<Vec<_>>() {
                let copy = &mut files[file];
                let fresh =
                    copy.reopen(&run.prepared.scope.view.gate).filter(|_| !copy.is_new_file() && !copy.is_removed());
                *copy = fresh.and_then(|fresh| splice::rebase(copy, &fresh)).ok_or_else(|| conflict(copy.path()))?;
                run.note(format!("{} was saved meanwhile; the edit is applied on top of that", copy.path()));
            }
        }
        Err(conflict(&"a file"))
    }
}

fn check_still_there(pending: &Pending) -> Result<()> {
    let lost = pending.lost();
    if lost.is_empty() {
        return Ok(());
    }
    let files = words::listing(lost.iter().map(|path| path.as_str()), 5);
    Err(Error::failed(format!("the edit to {files} was overwritten while verify ran, so the run was taken back"))
        .cure("An editor may have saved an older text over it. Reload the file there, and run the task again."))
}

pub fn changes(files: &Workspace) -> Result<Vec<Change>> {
    Ok(admitted(files)?.iter().map(Change::from).collect())
}

pub fn admitted(files: &Workspace) -> Result<Vec<Admitted>> {
    let admit = |copy: &WorkingCopy| {
        copy.admit().map_err(|breach| Error::failed(format!("the change to {} is not allowed: {breach}", copy.path())))
    };
    files.changed().map(admit).collect()
}
