//! Writes several files all or nothing: the journal first, then the files. It is final once the entry is closed.

use super::entry::{Action, Change, Entry, Stored};
use super::rollback::Rollback;
use super::{Journal, merge};
use crate::error::{Error, Result};
use crate::project::RelPath;
use crate::scope::Admitted;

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

/// A commit that is final.
pub struct Landed<'j>(Pending<'j>);

impl<'j> Pending<'j> {
    /// The files that no longer hold their change, as after an editor has saved an older text over it.
    pub fn lost(&self) -> Vec<&RelPath> {
        let journal = self.journal;
        let is_lost = |change: &&Change| {
            let reverted =
                |now: Option<Vec<u8>>| merge::without(change, now.as_deref(), journal.project.settings.encoding);
            journal.current(&change.path).map(reverted).ok().is_none_or(|reverted| reverted.was_lost)
        };
        self.changes.iter().filter(is_lost).map(|change| &change.path).collect()
    }

    pub fn keep(self) -> Result<Landed<'j>> {
        match self.renew().and_then(|()| self.journal.state.close_entry(&self.entry)) {
            Ok(()) => Ok(Landed(self)),
            Err(error) => Err(self.take_back().error().unwrap_or(error)),
        }
    }

    pub fn take_back(self) -> Rollback {
        // The copies are in memory too, so the files can be restored without the journal.
        _ = self.renew();
        self.journal.revert(&self.entry, &self.changes)
    }

    /// A check may have removed `.inlane`, as `git clean` does.
    fn renew(&self) -> Result<()> {
        if self.journal.renew()? { self.journal.state.begin_entry(&self.entry, &self.changes) } else { Ok(()) }
    }
}

impl Landed<'_> {
    pub fn changes(&self) -> &[Change] {
        &self.0.changes
    }

    /// Counts what a formatter has made of the change as part of it, so that an undo finds no conflict there.
    /// What else has happened to the files stays apart. Gives the files that had changed.
    pub fn settle(&mut self) -> Result<Vec<RelPath>> {
        let Pending { journal, entry, changes } = &mut self.0;
        let mut touched = Vec::new();
        for change in changes.iter_mut() {
            let Some(now) = journal.current(&change.path).ok().flatten() else { continue };
            if change.after.as_ref() != Some(&now) {
                let reverted = merge::without(change, Some(&now), journal.project.settings.encoding);
                change.before = if reverted.was_only_formatted { change.before.take() } else { reverted.bytes };
                change.after = Some(now);
                touched.push(change.path.clone());
            }
        }
        if !touched.is_empty() {
            let outdated = entry.number;
            *entry = Entry { number: outdated + 1, files: changes.iter().map(Stored::of).collect(), ..entry.clone() };
            journal.state.begin_entry(entry, changes)?;
            journal.state.close_entry(entry)?;
            journal.state.remove_entry(outdated)?;
        }
        Ok(touched)
    }
}

impl Journal<'_> {
    pub fn commit(&self, run: u64, admitted: &[Admitted], keeps_copies: bool) -> Result<Committed<'_>> {
        self.refuse_two_names(admitted)?;
        self.write(Action::Run, vec![run], admitted.iter().map(Change::from).collect(), keeps_copies)
    }

    /// The second write would replace the first.
    fn refuse_two_names(&self, admitted: &[Admitted]) -> Result<()> {
        let linked: Vec<&Admitted> = admitted.iter().filter(|file| self.project.has_hard_links(file.path())).collect();
        for (index, a) in linked.iter().enumerate() {
            let is_rival = |b: &&&Admitted| a.after() != b.after() && self.project.is_same_file(a.path(), b.path());
            if let Some(b) = linked[..index].iter().find(is_rival) {
                let cause =
                    format!("{} and {} are one file, and each was edited, so nothing was written", b.path(), a.path());
                return Err(Error::failed(cause).cure("Grant it under one of its names."));
            }
        }
        Ok(())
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
            Err(error) => Err(self.revert(&entry, &changes).error().unwrap_or(error)),
        }
    }
}
