//! Writes a run's changes to disk and runs the checks. A change that fails them is taken back.

use super::asker::{Asker, Sampling};
use super::report;
use super::verify::{self, Failure};
use crate::error::{Error, Kind, Result};
use crate::journal::{Committed, Journal, Landed, Pending};
use crate::scope::{Admitted, WorkingCopy, Workspace};
use crate::splice;
use crate::task::{DEFAULT_TEMPERATURE, Task};
use crate::words;

/// How often the user may save a file again while the run is being applied on top.
const MOST_REBASES: usize = 3;

pub struct Landing<'a> {
    pub journal: &'a Journal<'a>,
    pub task: &'a Task,
    pub is_dry_run: bool,
}

pub enum Verdict<'j> {
    /// `None` for a dry run.
    Final(Option<Landed<'j>>),
    TakenBack(Failure),
}

impl<'a> Landing<'a> {
    pub fn commit_and_verify(&self, asker: &mut Asker, files: &mut Workspace) -> Result<Verdict<'a>> {
        if self.is_dry_run {
            return admitted(files).map(|_| Verdict::Final(None));
        }
        asker.environment.cancel.check()?;
        let pending = self.commit(asker, files)?;
        let failure = match self.verify(asker, files) {
            Ok(None) => asker.environment.cancel.check().and_then(|()| check_still_there(&pending)).err().map(Err),
            other => other.transpose(),
        };
        if let Some(failure) = failure {
            let rollback = pending.take_back();
            rollback.notes.iter().for_each(|note| asker.note(note.clone()));
            asker.record.changed_files = rollback.stuck.iter().map(|(path, _)| path.to_string()).collect();
            return rollback.error().map_or(failure, Err).map(Verdict::TakenBack);
        }
        let landed = pending.keep()?;
        asker.record.undoable = !self.task.drop_backup;
        if self.task.drop_backup {
            asker.note("`backup: false`: the copies are dropped, so this run cannot be undone".to_owned());
        }
        Ok(Verdict::Final(Some(landed)))
    }

    fn commit(&self, asker: &mut Asker, files: &mut Workspace) -> Result<Pending<'a>> {
        let conflict = |path: &dyn std::fmt::Display| {
            Error::failed(format!("{path} was changed meanwhile where the model changed it, so nothing was written"))
                .cure("Your version stands. `inlane show` has the model's reply; run the task again to redo it.")
        };
        for _ in 0..MOST_REBASES {
            let stale = match self.journal.commit(asker.record.id, &admitted(files)?, !self.task.drop_backup)? {
                Committed::Written(pending) => return Ok(pending),
                Committed::Stale(paths) => paths,
            };
            for file in files.ids().filter(|&file| stale.contains(files[file].path())).collect::<Vec<_>>() {
                let copy = &mut files[file];
                let fresh = copy.reopen(&asker.prepared.scope.gate).filter(|_| !copy.is_new_file());
                *copy = fresh.and_then(|fresh| splice::rebase(copy, &fresh)).ok_or_else(|| conflict(copy.path()))?;
                asker.note(format!("{} was saved meanwhile; the edit is applied on top of that", copy.path()));
            }
        }
        Err(conflict(&"a file"))
    }

    /// Also asks for tips, while an interruption can still take the change back.
    fn verify(&self, asker: &mut Asker, files: &Workspace) -> Result<Option<Failure>> {
        let prepared = asker.prepared;
        if let Some(failure) = verify::run(asker, files, &self.journal.state)? {
            return Ok(Some(failure));
        }
        let project = asker.environment.project;
        let read_only = |copy: &&WorkingCopy| {
            copy.is_changed() && project.dir().metadata(copy.path()).is_ok_and(|m| m.permissions().readonly())
        };
        files.iter().filter(read_only).for_each(|copy| {
            asker.note(format!("{} is read-only; it was edited as granted and stays read-only", copy.path()))
        });
        if self.task.tips {
            let prompt = asker.requests(files, &prepared.files).tips();
            let sampling = Sampling {
                attempt: 1,
                temperature: self.task.temperature.unwrap_or(DEFAULT_TEMPERATURE),
                likely_reply: 40,
                ..Sampling::default()
            };
            match asker.ask("tips", prompt, sampling, &mut |_| false) {
                Ok(completion) => asker.record.tips = report::tips(&completion),
                Err(error) if error.kind == Kind::Interrupted => return Err(error),
                Err(error) => asker.note(format!("there are no tips, because {}", error.cause())),
            }
        }
        Ok(None)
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

fn admitted(files: &Workspace) -> Result<Vec<Admitted>> {
    let admit = |copy: &WorkingCopy| {
        copy.admit().map_err(|breach| Error::failed(format!("the change to {} is not allowed: {breach}", copy.path())))
    };
    files.changed().map(admit).collect()
}
