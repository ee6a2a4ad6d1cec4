//! Takes back a commit that is not final, and restores every file that can be restored.

use super::entry::{self, Action, Change, Entry, Stored};
use super::files::temporary;
use super::{Journal, disk, merge};
use crate::error::{Doing, Error, Result};
use crate::project::RelPath;
use crate::words;

#[derive(Default)]
pub struct Rollback {
    /// Where text was saved that stood in the way, such as a formatter's or the user's.
    pub notes: Vec<String>,
    /// The files that keep what something else has changed in them.
    pub altered: Vec<RelPath>,
    /// The files that could not be restored, and why.
    pub stuck: Vec<(RelPath, Error)>,
}

impl Rollback {
    pub fn error(&self) -> Option<Error> {
        let files = words::listing(self.stuck.iter().map(|(path, _)| path.as_str()), 5);
        let mut error = Error::failed(format!("{files} could not be restored, and may still hold the edit"));
        error.problems.extend(self.stuck.iter().flat_map(|(_, error)| error.problems.clone()));
        (!self.stuck.is_empty()).then_some(error)
    }
}

impl Journal<'_> {
    /// What takes `change` back, and whether that overwrites later work.
    fn restoration(&self, change: &Change) -> Result<(Change, bool)> {
        let current = self.current(&change.path)?;
        let is_torn = self.project.has_hard_links(&change.path)
            && current.as_deref().is_some_and(|now| merge::is_torn(change, now));
        let reverted = merge::without(change, current.as_deref(), self.project.settings.encoding);
        let after = if is_torn || reverted.has_conflict { change.before.clone() } else { reverted.bytes };
        Ok((Change { before: current, after, ..change.clone() }, reverted.has_conflict && !is_torn))
    }

    /// A file that cannot be written leaves the entry open, for the next command to try again. One that something else
    /// has taken the place of, such as a link, leaves it to `undo`.
    pub(super) fn revert(&self, entry: &Entry, changes: &[Change]) -> Rollback {
        let (mut rollback, mut may_work_later) = (Rollback::default(), false);
        for change in changes {
            let restored = self.restoration(change).and_then(|(restoration, overwrites)| {
                rollback.altered.extend((restoration.after != change.before).then(|| change.path.clone()));
                self.restore(restoration, overwrites, &mut rollback.notes).inspect_err(|_| may_work_later = true)
            });
            rollback.stuck.extend(restored.err().map(|error| (change.path.clone(), error)));
        }
        // The files are as they will stay. An entry that is still open is tidied by the next command.
        _ = match (rollback.stuck.is_empty(), may_work_later) {
            (true, _) => self.tidy(entry),
            (false, true) => self.remove_temporaries(entry),
            (false, false) => self.state.close_entry(entry),
        };
        rollback
    }

    fn restore(&self, restoration: Change, overwrites: bool, notes: &mut Vec<String>) -> Result<()> {
        if overwrites {
            notes.extend(self.save_aside(&restoration.path, restoration.before.as_deref())?);
        }
        if restoration.before == restoration.after {
            return Ok(());
        }
        self.replace(&[restoration])?.first().map_or(Ok(()), |path| {
            Err(Error::failed(format!("{path} changed while it was being restored"))
                .cure("Run `inlane status` to finish."))
        })
    }

    pub(super) fn save_aside(&self, path: &RelPath, bytes: Option<&[u8]>) -> Result<Option<String>> {
        let Some(bytes) = bytes else { return Ok(None) };
        let copy = format!("{}/{}", self.state.next_saved_folder()?, path.file_name());
        self.state.write(&copy, bytes)?;
        Ok(Some(format!("{path} had been changed where the run changed it; that text is saved as .inlane/{copy}")))
    }

    /// Removes all that an entry which did not last has left behind.
    pub(super) fn tidy(&self, entry: &Entry) -> Result<()> {
        self.remove_temporaries(entry)?;
        self.remove_folders(&entry.created_folders)?;
        self.state.remove_entry(entry.number)
    }

    fn remove_temporaries(&self, entry: &Entry) -> Result<()> {
        let remove = |file: &Stored| disk::remove_file(self.project.dir(), temporary(&file.path).as_ref());
        entry.files.iter().try_for_each(remove).doing("remove a temporary file")
    }

    /// `folders` are in order, so the deepest go first.
    pub(super) fn remove_folders(&self, folders: &[RelPath]) -> Result<()> {
        folders
            .iter()
            .rev()
            .filter(|folder| self.project.real(folder).is_ok_and(|real| real == **folder))
            .try_for_each(|folder| disk::remove_folder_if_empty(self.project.dir(), folder.as_ref()))
            .doing("remove a folder")
    }

    /// With the lock held, an open entry can only be that of a process which is gone.
    pub(super) fn revert_abandoned(&self) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for number in self.state.open_entries()?.into_iter().rev() {
            let Some(entry) = self.state.open_entry(number)? else { continue };
            let files = words::listing(entry.files.iter().map(|file| file.path.as_str()), 5);
            let (what, changes) = (format!("{:?}", entry.action).to_lowercase(), self.state.changes(&entry)?);
            if !changes.iter().any(|change| self.restoration(change).is_ok_and(|(_, overwrites)| overwrites)) {
                self.revert(&entry, &changes).error().map_or(Ok(()), Err)?;
                notes.push(format!("an unfinished {what} was taken back, which restored {files}"));
                continue;
            }
            self.remove_temporaries(&entry)?;
            self.state.close_entry(&entry)?;
            let way_back = if entry.action == Action::Undo { "redo" } else { "undo" };
            notes.push(format!(
                "an unfinished {what} of {files} was left in place, because you have edited the same lines since; \
                 `inlane {way_back} --force` takes it back, and the copies are in .inlane/{}",
                entry::folder(number)
            ));
        }
        Ok(notes)
    }
}
