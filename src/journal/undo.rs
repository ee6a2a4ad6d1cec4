//! Undo and redo. Each is one more entry, so nothing that was ever on disk is lost by it.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{Action, Change, Entry};
use super::{Committed, Journal, State, merge, unified_diff};
use crate::error::{Error, Findings, Result};
use crate::project::{RelPath, Text};
use crate::scope::Gate;
use crate::words;

#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    /// `None` means the run that was applied last.
    pub run: Option<u64>,
    pub whole_plan: bool,
}

/// What an undo or a redo would do.
pub struct Reversal {
    action: Action,
    pub runs: Vec<u64>,
    /// Files where later work touches the same lines.
    pub conflicts: Vec<RelPath>,
    changes: Vec<Change>,
    folders: Vec<RelPath>,
}

impl Reversal {
    /// Each file, with what happens to it.
    pub fn files(&self) -> impl Iterator<Item = (&RelPath, &'static str)> {
        self.changes.iter().map(|change| (&change.path, if change.after.is_some() { "restored" } else { "removed" }))
    }

    /// Whether a definition that is banned now would differ.
    pub fn changes_banned_parts(&self, gate: &Gate) -> bool {
        let encoding = gate.project().settings.encoding;
        self.changes
            .iter()
            .any(|it| gate.bans_what_differs(&it.path, texts(it, encoding).map(Option::unwrap_or_default)))
    }

    pub fn diff(&self, encoding: Option<&'static encoding_rs::Encoding>) -> String {
        let of = |change: &Change| {
            let [before, after] = texts(change, encoding);
            unified_diff(change.path.as_str(), before.as_deref(), after.as_deref(), 3)
        };
        self.changes.iter().map(of).collect()
    }
}

fn texts(change: &Change, encoding: Option<&'static encoding_rs::Encoding>) -> [Option<String>; 2] {
    let text =
        |bytes: &Vec<u8>| Text::decode(bytes.clone(), encoding, &change.path).map(|it| it.text).unwrap_or_default();
    [&change.before, &change.after].map(|bytes| bytes.as_ref().map(text))
}

/// The closed entries, oldest first, and the newest one that could not be read.
struct Log {
    entries: Vec<Entry>,
    damaged: Option<(u64, Error)>,
}

impl Log {
    /// The last entry about each run, which tells whether it stands.
    fn latest(&self) -> BTreeMap<u64, &Entry> {
        self.entries.iter().flat_map(|entry| entry.runs.iter().map(move |&run| (run, entry))).collect()
    }

    /// A damaged entry might be the one that was meant, so nothing older is picked in its place.
    fn check_none_damaged_after(&self, number: u64) -> Result<()> {
        self.damaged.iter().find(|(damaged, _)| *damaged > number).map_or(Ok(()), |(_, error)| Err(error.clone()))
    }
}

impl State {
    fn log(&self) -> Result<Log> {
        let mut log = Log { entries: Vec::new(), damaged: None };
        for number in self.entry_numbers()? {
            match self.closed_entry(number) {
                Ok(entry) => log.entries.extend(entry),
                Err(error) => log.damaged = Some((number, error)),
            }
        }
        Ok(log)
    }

    /// Reads everything back, and says how many runs there are.
    pub fn check(&self) -> Result<usize> {
        self.open_entries()?.into_iter().try_for_each(|number| self.open_entry(number).map(drop))?;
        let log = self.log()?;
        log.check_none_damaged_after(0)?;
        log.entries.iter().filter(|entry| entry.keeps_copies).try_for_each(|entry| self.changes(entry).map(drop))?;
        self.captured()?;
        self.runs()?.try_fold(0, |runs, record| record.map(|_| runs + 1))
    }

    pub fn undone_runs(&self) -> Result<BTreeSet<u64>> {
        Ok(self
            .log()?
            .latest()
            .into_iter()
            .filter(|(_, entry)| entry.action == Action::Undo)
            .map(|(run, _)| run)
            .collect())
    }

    /// Capped so that the next run's number fits a `u32`, since `State::numbers` lists no larger one.
    pub(super) fn last_journalled_run(&self) -> Result<u64> {
        let last = self.entry_numbers()?.into_iter().rev().find_map(|number| self.closed_entry(number).ok()?);
        Ok(last.and_then(|entry| entry.runs.into_iter().max()).unwrap_or(0).min(u64::from(u32::MAX - 1)))
    }
}

impl Journal<'_> {
    pub fn plan_undo(&self, selection: Selection) -> Result<Reversal> {
        let log = self.state.log()?;
        let latest = log.latest();
        let standing = || latest.iter().filter(|(_, entry)| entry.action != Action::Undo);
        let last = standing().max_by_key(|(run, entry)| (entry.number, **run));
        let run = match (selection.run, last) {
            (Some(run), _) => run,
            (None, last) => {
                log.check_none_damaged_after(last.map_or(0, |(_, entry)| entry.number))?;
                *last
                    .ok_or_else(|| Error::failed("there is nothing to undo").cure("`inlane history` lists the runs."))?
                    .0
            }
        };
        let plan_of = |run: u64| self.state.record(run).ok().map(|record| record.plan);
        let plan = plan_of(run).filter(|_| selection.whole_plan);
        let is_meant = |other: &u64| *other == run || (plan.is_some() && plan_of(*other) == plan);
        let runs: Vec<u64> = standing().map(|(run, _)| *run).filter(is_meant).collect();
        if runs.is_empty() {
            log.check_none_damaged_after(0)?;
            let why =
                if latest.contains_key(&run) { "is undone already" } else { "changed no file, or has been pruned" };
            return Err(Error::failed(format!("run {run} {why}")).cure("`inlane history` lists the runs."));
        }
        let entry_of =
            |&run: &u64| match log.entries.iter().find(|entry| entry.action == Action::Run && entry.runs == [run]) {
                Some(entry) if entry.keeps_copies => Ok(entry),
                Some(_) => Err(Error::failed(format!("run {run} cannot be undone: its task said `backup: false`"))
                    .cure(format!("`inlane show {run}` has its diff. An earlier run can be undone by its number."))),
                None => Err(Error::failed(format!("the copies of run {run} have been pruned or are damaged"))),
            };
        let entries = runs.iter().rev().map(entry_of).collect::<Result<Vec<_>>>()?;
        let mut reversal = self.reverse(Action::Undo, runs, &entries)?;
        reversal.folders.extend(reversal.runs.iter().flat_map(|run| latest[run].created_folders.iter().cloned()));
        reversal.folders.sort();
        Ok(reversal)
    }

    pub fn plan_redo(&self) -> Result<Reversal> {
        let log = self.state.log()?;
        let last =
            log.latest().into_values().filter(|entry| entry.action == Action::Undo).max_by_key(|entry| entry.number);
        log.check_none_damaged_after(last.map_or(0, |entry| entry.number))?;
        let entry =
            last.ok_or_else(|| Error::failed("there is nothing to redo").cure("`redo` takes back an `undo`."))?;
        self.reverse(Action::Redo, entry.runs.clone(), &[entry])
    }

    /// Takes `entries` back one after the other, in memory.
    fn reverse(&self, action: Action, runs: Vec<u64>, entries: &[&Entry]) -> Result<Reversal> {
        let (mut planned, mut conflicts) = (BTreeMap::<RelPath, Change>::new(), Vec::new());
        for entry in entries {
            for change in self.state.changes(entry)? {
                let on_disk = self.current(&change.path)?;
                let untouched = Change { before: on_disk.clone(), after: on_disk, ..change.clone() };
                let file = planned.entry(change.path.clone()).or_insert(untouched);
                let reverted = merge::without_breaking(&change, file.after.as_deref(), self.project.settings.encoding);
                conflicts.extend(reverted.has_conflict.then(|| change.path.clone()));
                file.after = if reverted.has_conflict { change.before } else { reverted.bytes };
            }
        }
        conflicts.sort();
        conflicts.dedup();
        let changes: Vec<Change> = planned.into_values().filter(|change| change.before != change.after).collect();
        self.refuse_locked(&changes)?;
        let folders = entries.iter().flat_map(|entry| entry.created_folders.iter().cloned()).collect();
        Ok(Reversal { action, runs, conflicts, changes, folders })
    }

    fn refuse_locked(&self, changes: &[Change]) -> Result<()> {
        let gate = Gate::new(self.project, &[], &mut Findings::default());
        let lock = |change: &Change| {
            gate.lock_against(
                &change.path,
                texts(change, self.project.settings.encoding).map(Option::unwrap_or_default),
            )
        };
        changes.iter().find_map(lock).map_or(Ok(()), |what| {
            Err(Error::usage(format!("this would change {what}, which is locked, so nothing was changed"))
                .cure("Take the lock out of the settings first. `inlane doctor` shows where it is written."))
        })
    }

    /// With `force`, text that conflicts is saved first; the notes say where.
    pub fn apply(&self, reversal: &Reversal, force: bool) -> Result<Vec<String>> {
        if !force && !reversal.conflicts.is_empty() {
            let files = words::listing(reversal.conflicts.iter().map(RelPath::as_str), 5);
            return Err(Error::failed(format!("later edits to {files} conflict with this, so nothing was changed"))
                .cure("Take those edits back first, or add --force, which saves the current text and then restores."));
        }
        let mut notes = Vec::new();
        for change in reversal.changes.iter().filter(|change| reversal.conflicts.contains(&change.path)) {
            notes.extend(self.save_aside(&change.path, change.before.as_deref())?);
        }
        match self.write(reversal.action, reversal.runs.clone(), reversal.changes.clone(), true)? {
            Committed::Written(pending) => _ = pending.keep()?,
            Committed::Stale(paths) => {
                let files = words::listing(paths.iter().map(RelPath::as_str), 5);
                return Err(
                    Error::failed(format!("{files} changed just now, so nothing was written")).cure("Try again.")
                );
            }
        }
        // The files are final by now, and an empty folder that stays does no harm.
        _ = self.remove_folders(&reversal.folders);
        Ok(notes)
    }
}
