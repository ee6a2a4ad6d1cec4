//! Writes a run's changes to disk and runs the checks. A change that fails them is taken back.

use super::asker::{Asker, Sampling};
use super::verify::Failure;
use super::{Event, report};
use crate::error::{Error, Kind, Result};
use crate::journal::{Committed, Journal, Pending};
use crate::scope::{Admitted, WorkingCopy, Workspace};
use crate::splice;
use crate::task::{DEFAULT_TEMPERATURE, Task};

/// How often the user may save a file again while the run is being applied on top.
const MOST_REBASES: usize = 3;

pub struct Landing<'a> {
    pub journal: &'a Journal<'a>,
    pub task: &'a Task,
    pub is_dry_run: bool,
}

impl Landing<'_> {
    /// `None` when the change is final.
    pub fn commit_and_verify(&self, asker: &mut Asker, files: &mut Workspace) -> Result<Option<Failure>> {
        if self.is_dry_run {
            return admitted(files).map(|_| None);
        }
        asker.environment.cancel.check()?;
        let pending = self.commit(asker, files)?;
        let verdict = self.verify(asker, files).and_then(|failure| asker.environment.cancel.check().map(|()| failure));
        if !matches!(verdict, Ok(None)) {
            pending.take_back()?.into_iter().for_each(|note| asker.note(note));
            return verdict;
        }
        pending.keep()?;
        asker.record.undoable = !self.task.drop_backup;
        if self.task.drop_backup {
            asker.note("`backup: false`: the copies are dropped, so this run cannot be undone".to_owned());
        }
        Ok(None)
    }

    fn commit(&self, asker: &mut Asker, files: &mut Workspace) -> Result<Pending<'_>> {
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
        for command in &prepared.checks.commands {
            asker.observer.event(Event::Activity(&format!("verifying with `{command}`")));
            if let Some(failure) =
                prepared.checks.run(command, asker.environment, &prepared.scope, &mut asker.record.checks)?
            {
                return Ok(Some(failure));
            }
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

fn admitted(files: &Workspace) -> Result<Vec<Admitted>> {
    let admit = |copy: &WorkingCopy| {
        copy.admit().map_err(|breach| Error::failed(format!("the change to {} is not allowed: {breach}", copy.path())))
    };
    files.changed().map(admit).collect()
}
