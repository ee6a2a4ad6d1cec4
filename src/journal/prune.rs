//! Drops the oldest entries and records once they are old or take too much room.

use std::path::Path;
use std::time::{Duration, SystemTime};

use super::state::OVERWRITTEN;
use super::{Journal, disk, entry, record, results};
use crate::error::{Doing, Result};

pub struct Allowance {
    pub age: Duration,
    /// For the journal, the records and the unwritten results, each.
    pub bytes: u64,
    pub always_kept: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { age: Duration::from_secs(90 * 24 * 3600), bytes: 256 << 20, always_kept: 20 }
    }
}

impl Journal<'_> {
    pub fn prune(&self) -> Result<()> {
        self.prune_to(&Allowance::default())
    }

    pub(super) fn prune_to(&self, allowance: &Allowance) -> Result<()> {
        for number in self.excess(self.state.entry_numbers()?, entry::folder, allowance) {
            self.state.remove_entry(number)?;
        }
        for number in self.excess(self.state.run_numbers()?, record::path, allowance) {
            disk::remove_file(&self.state.dir(), Path::new(&record::path(number))).doing("prune the records")?;
        }
        let overwritten = |run| format!("{OVERWRITTEN}/{run}");
        for run in self.excess(self.state.numbers(OVERWRITTEN, "")?, overwritten, allowance) {
            disk::remove_tree(&self.state.dir(), Path::new(&overwritten(run))).doing("prune the overwritten texts")?;
        }
        let results = self.excess(self.state.numbers(results::FOLDER, "")?, results::folder, allowance);
        results.into_iter().for_each(|run| self.state.drop_result(run));
        self.state.drop_jobs_older_than(allowance.age);
        Ok(())
    }

    /// Always the oldest ones, so that what remains is a history without gaps.
    fn excess(&self, mut numbers: Vec<u64>, path: fn(u64) -> String, allowance: &Allowance) -> Vec<u64> {
        if numbers.len() <= allowance.always_kept {
            return Vec::new();
        }
        let (dir, mut bytes) = (&self.state.dir(), 0);
        let is_within = |(rank, number): &(usize, &u64)| {
            let Ok(metadata) = dir.metadata(path(**number)) else { return true };
            let inside = dir.read_dir(path(**number)).into_iter().flatten().flatten();
            bytes += metadata.len() + inside.filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>();
            let age = metadata.modified().ok().and_then(|time| SystemTime::now().duration_since(time.into_std()).ok());
            *rank < allowance.always_kept || (bytes <= allowance.bytes && age.is_none_or(|age| age <= allowance.age))
        };
        let kept = numbers.iter().rev().enumerate().take_while(is_within).count();
        numbers.truncate(numbers.len() - kept);
        numbers
    }
}
