//! The finished units of a big job that has not ended well, kept for `--resume`.

use std::path::Path;
use std::time::Duration;

use super::entry::{Change, Stored, hash};
use super::{State, disk};

const FOLDER: &str = "units";
const LIST: &str = "files.json";
const DIGITS: usize = 24;

fn of_job(job: &str) -> String {
    format!("{FOLDER}/{}", &hash(job.as_bytes())[..DIGITS])
}

fn of_unit(job: &str, unit: &str) -> String {
    format!("{}/{}", of_job(job), &hash(unit.as_bytes())[..DIGITS])
}

/// These are a cache: a unit that is missing or damaged is asked for again. `job` and `unit` are texts that tell them.
impl State {
    pub fn keep_unit(&self, job: &str, unit: &str, changes: &[Change]) {
        self.drop_unit(job, unit);
        let (folder, list) = (of_unit(job, unit), changes.iter().map(Stored::of).collect::<Vec<_>>());
        _ = self.write_copies(&folder, changes).and_then(|()| self.write_json(&format!("{folder}/{LIST}"), &list));
    }

    pub fn unit(&self, job: &str, unit: &str) -> Option<Vec<Change>> {
        let folder = of_unit(job, unit);
        self.read_copies(&folder, &self.read_json::<Vec<Stored>>(&format!("{folder}/{LIST}")).ok()??).ok()
    }

    pub fn drop_unit(&self, job: &str, unit: &str) {
        _ = disk::remove_tree(&self.dir(), Path::new(&of_unit(job, unit)));
    }

    pub fn drop_units(&self, job: &str) {
        _ = disk::remove_tree(&self.dir(), Path::new(&of_job(job)));
    }

    pub(super) fn drop_jobs_older_than(&self, age: Duration) {
        for job in self.dir().read_dir(FOLDER).into_iter().flatten().flatten() {
            let changed = job.metadata().and_then(|metadata| metadata.modified());
            if changed.is_ok_and(|time| time.into_std().elapsed().is_ok_and(|elapsed| elapsed > age)) {
                _ = disk::remove_tree(&self.dir(), &Path::new(FOLDER).join(job.file_name()));
            }
        }
    }
}
