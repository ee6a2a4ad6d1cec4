//! Writes several files all or nothing: journal first, then temporary files, then renames.

use std::io;
use std::path::Path;

use super::entry::{self, Action, Change, Entry, Stored};
use super::{Journal, disk, merge};
use crate::error::{Doing, Error, Result};
use crate::project::{REPORT_FILE, RelPath};
use crate::scope::Admitted;
use crate::words;

pub enum Committed<'j> {
    Written(Pending<'j>),
    /// These files are no longer as the run read them, so nothing was written.
    Stale(Vec<RelPath>),
}

/// A commit that is on disk but not final. If it is neither kept nor taken back, the next command takes it back.
#[must_use]
pub struct Pending<'j> {
    journal: &'j Journal<'j>,
    entry: Entry,
    changes: Vec<Change>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OnConflict {
    Leave,
    SaveAndRestore,
}

impl Pending<'_> {
    pub fn keep(self) -> Result<()> {
        let closed = self.journal.state.close_entry(&self.entry);
        closed.inspect_err(|_| _ = self.take_back())
    }

    /// Says where it saved any text that stood in the way, such as a formatter's or the user's.
    pub fn take_back(self) -> Result<Vec<String>> {
        self.journal.revert(&self.entry, &self.changes, OnConflict::SaveAndRestore).map(Option::unwrap_or_default)
    }
}

impl Journal<'_> {
    pub fn commit(&self, run: u64, admitted: &[Admitted], keeps_copies: bool) -> Result<Committed<'_>> {
        let change = |file: &Admitted| Change {
            path: file.path().clone(),
            before: file.before().map(<[u8]>::to_vec),
            after: Some(file.after().to_vec()),
            mode: None,
        };
        self.write(Action::Run, vec![run], admitted.iter().map(change).collect(), keeps_copies)
    }

    /// The report is inlane's own file, so it is not journalled. A link in its place is replaced, not followed.
    pub fn write_report(&self, text: &str) -> Result<()> {
        disk::create(self.project.dir(), Path::new(REPORT_FILE), text.as_bytes(), None)
            .map(drop)
            .doing(format_args!("write {REPORT_FILE}"))
    }

    pub(super) fn write(
        &self,
        action: Action,
        runs: Vec<u64>,
        mut changes: Vec<Change>,
        keeps_copies: bool,
    ) -> Result<Committed<'_>> {
        let mut created_folders = Vec::new();
        for change in &mut changes {
            change.mode = self.mode_of(&change.path).or(change.mode);
            let folders = std::iter::successors(Some(change.path.parent()), |folder| Some(folder.parent()));
            let is_missing =
                |folder: &RelPath| change.after.is_some() && !folder.is_root() && !self.project.dir().exists(folder);
            created_folders.extend(folders.take_while(is_missing));
        }
        created_folders.sort();
        created_folders.dedup();
        let number = self.state.entry_numbers()?.last().map_or(1, |last| last + 1);
        let files = changes.iter().map(Stored::of).collect();
        let entry = Entry { number, action, runs, time: jiff::Timestamp::now(), files, created_folders, keeps_copies };
        if let Err(error) = self.state.begin_entry(&entry, &changes) {
            _ = self.state.remove_entry(number);
            return Err(error);
        }
        match self.replace(&changes) {
            Ok(stale) if stale.is_empty() => Ok(Committed::Written(Pending { journal: self, entry, changes })),
            Ok(stale) => self.tidy(&entry).map(|()| Committed::Stale(stale)),
            Err(error) => {
                // If this fails too, the entry stays open for the next command.
                _ = self.revert(&entry, &changes, OnConflict::SaveAndRestore);
                Err(error)
            }
        }
    }

    /// Makes each file its `after`, unless one is no longer its `before`: then those are returned.
    fn replace(&self, changes: &[Change]) -> Result<Vec<RelPath>> {
        let dir = self.project.dir();
        let in_place: Vec<bool> = changes.iter().map(|change| self.project.has_hard_links(&change.path)).collect();
        // All the space is taken before the first file changes.
        for (change, _) in changes.iter().zip(&in_place).filter(|(_, in_place)| !**in_place) {
            self.stage(change).doing(format_args!("write {}", change.path))?;
        }
        let mut stale = Vec::new();
        for change in changes {
            if self.current(&change.path)? != change.before {
                stale.push(change.path.clone());
            }
        }
        for (change, in_place) in changes.iter().zip(in_place).filter(|_| stale.is_empty()) {
            let path = change.path.as_ref();
            match &change.after {
                None => disk::remove_file(dir, path),
                Some(bytes) if in_place => disk::overwrite(dir, path, bytes),
                Some(_) => disk::rename(dir, temporary(&change.path).as_ref(), path),
            }
            .doing(format_args!("write {}", change.path))?;
            disk::sync_folder(dir, change.path.parent().as_ref());
        }
        Ok(stale)
    }

    fn stage(&self, change: &Change) -> io::Result<()> {
        let (Some(bytes), dir) = (&change.after, self.project.dir()) else { return Ok(()) };
        if !dir.is_dir(change.path.parent()) {
            disk::create_folder(dir, change.path.parent().as_ref(), false)?;
        }
        let file =
            disk::create(dir, temporary(&change.path).as_ref(), bytes, self.mode_of(&change.path).or(change.mode))?;
        let Ok(old) = dir.metadata(&change.path) else { return Ok(()) };
        #[cfg(unix)]
        {
            use cap_std::fs::MetadataExt;
            // Only root may give a file away, and only root needs to.
            _ = std::os::unix::fs::fchown(&file, Some(old.uid()), Some(old.gid()));
        }
        file.set_permissions(old.permissions())
    }

    fn mode_of(&self, path: &RelPath) -> Option<u32> {
        #[cfg(unix)]
        return self
            .project
            .dir()
            .metadata(path)
            .ok()
            .map(|metadata| cap_std::fs::MetadataExt::mode(&metadata) & 0o777);
        #[cfg(not(unix))]
        return self.project.dir().metadata(path).ok().and(None);
    }

    /// A path that has become a link is refused: it may lead to a file that no run was granted.
    pub(super) fn current(&self, path: &RelPath) -> Result<Option<Vec<u8>>> {
        if !self.project.real(path).is_ok_and(|real| real == *path) {
            let cause = format!("{path} now leads somewhere else, through a link");
            return Err(Error::failed(cause).cure("Put a regular file in its place and try again."));
        }
        self.project.read(path)
    }

    /// `None` when a conflict was left as it is.
    fn revert(&self, entry: &Entry, changes: &[Change], on_conflict: OnConflict) -> Result<Option<Vec<String>>> {
        let (mut restorations, mut notes) = (Vec::new(), Vec::new());
        for change in changes {
            let current = self.current(&change.path)?;
            let is_torn = self.project.has_hard_links(&change.path)
                && current.as_deref().is_some_and(|now| merge::is_torn(change, now));
            let restored = match merge::without(change, current.as_deref()) {
                _ if is_torn => change.before.clone(),
                Ok(restored) => restored,
                Err(_) if on_conflict == OnConflict::Leave => return Ok(None),
                Err(_) => {
                    notes.extend(self.save_aside(&change.path, current.as_deref())?);
                    change.before.clone()
                }
            };
            if restored != current {
                restorations.push(Change { before: current, after: restored, ..change.clone() });
            }
        }
        if let Some(path) = self.replace(&restorations)?.first() {
            return Err(Error::failed(format!("{path} changed while it was being restored"))
                .cure("Run `inlane status` to finish."));
        }
        self.tidy(entry).map(|()| Some(notes))
    }

    pub(super) fn save_aside(&self, path: &RelPath, bytes: Option<&[u8]>) -> Result<Option<String>> {
        let Some(bytes) = bytes else { return Ok(None) };
        let number = self.state.numbers("saved", "")?.last().map_or(1, |last| last + 1);
        let copy = format!("saved/{number}/{}", path.file_name());
        self.state.write(&copy, bytes)?;
        Ok(Some(format!("{path} had been changed where the run changed it; that text is saved as .inlane/{copy}")))
    }

    /// Removes all that an entry which did not last has left behind.
    fn tidy(&self, entry: &Entry) -> Result<()> {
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
        let unlinked =
            folders.iter().rev().filter(|folder| self.project.real(folder).is_ok_and(|real| real == **folder));
        unlinked
            .into_iter()
            .try_for_each(|folder| disk::remove_folder_if_empty(self.project.dir(), folder.as_ref()))
            .doing("remove a folder")
    }

    /// With the lock held, an open entry can only be that of a process which is gone.
    pub(super) fn revert_abandoned(&self) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for number in self.state.open_entries()?.into_iter().rev() {
            let Some(entry) = self.state.open_entry(number)? else { continue };
            let files = words::listing(entry.files.iter().map(|file| file.path.as_str()), 5);
            let what = format!("{:?}", entry.action).to_lowercase();
            if self.revert(&entry, &self.state.changes(&entry)?, OnConflict::Leave)?.is_some() {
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

/// Beside the file, so that the rename stays on one file system; of fixed length, so that any name fits.
fn temporary(path: &RelPath) -> RelPath {
    path.parent().join(&format!(".inlane-{}.tmp", &entry::hash(path.file_name().as_bytes())[..12]))
}
