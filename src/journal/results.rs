//! The change of a dry run or a failed run, kept so that it can be written later.

use std::path::Path;

use super::entry::{Action, Change, Stored};
use super::{State, disk};
use crate::error::Result;
use crate::scope::Admitted;

pub(super) const FOLDER: &str = "results";
const LIST: &str = "files.json";

pub(super) fn folder(run: u64) -> String {
    format!("{FOLDER}/{run}")
}

impl State {
    pub fn keep_result(&self, run: u64, files: &[Admitted]) -> Result<()> {
        let changes: Vec<Change> = files.iter().map(Change::from).collect();
        self.drop_result(run);
        self.write_copies(&folder(run), &changes)?;
        self.write_json(&format!("{}/{LIST}", folder(run)), &changes.iter().map(Stored::of).collect::<Vec<_>>())
    }

    /// One that stays does no harm, and is pruned in time.
    pub fn drop_result(&self, run: u64) {
        _ = disk::remove_tree(&self.dir(), Path::new(&folder(run)));
    }

    /// What a run changed, or would have. Empty where that is nothing, or its copies have not been kept.
    pub fn result(&self, run: u64) -> Result<Vec<Change>> {
        let mut entries =
            self.entry_numbers()?.into_iter().rev().filter_map(|number| self.closed_entry(number).ok()?);
        if let Some(entry) = entries.find(|entry| entry.action == Action::Run && entry.runs == [run]) {
            return if entry.keeps_copies { self.changes(&entry) } else { Ok(Vec::new()) };
        }
        let files: Option<Vec<Stored>> = self.read_json(&format!("{}/{LIST}", folder(run)))?;
        self.read_copies(&folder(run), &files.unwrap_or_default())
    }
}
