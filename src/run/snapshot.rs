//! The project's source files before the checks run, to tell afterwards which of them the checks changed.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::SystemTime;

use crate::project::{Project, RelPath};
use crate::syntax::Language;

/// Beyond this much, a file that was written again with the same text counts as changed.
const MOST_BYTES_READ: u64 = 32 << 20;

type Stamp = (u64, Option<SystemTime>);

pub struct Snapshot(BTreeMap<RelPath, (Stamp, Option<u64>)>);

fn stamps(project: &Project) -> BTreeMap<RelPath, Stamp> {
    let stamp = |path: RelPath| {
        let metadata = project.absolute(&path).symlink_metadata().ok()?;
        Some((path, (metadata.len(), metadata.modified().ok())))
    };
    project.source_files(&RelPath::default()).into_iter().flatten().filter_map(|file| stamp(file.path)).collect()
}

fn digest(project: &Project, path: &RelPath) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    project.read(path).ok()??.hash(&mut hasher);
    Some(hasher.finish())
}

impl Snapshot {
    pub fn of(project: &Project) -> Self {
        let mut read = 0;
        let with_digest = |(path, stamp): (RelPath, Stamp)| {
            read += stamp.0.max(4096);
            let digest = (read <= MOST_BYTES_READ).then(|| digest(project, &path)).flatten();
            (path, (stamp, digest))
        };
        Self(stamps(project).into_iter().map(with_digest).collect())
    }

    pub fn files(&self) -> impl Iterator<Item = &RelPath> {
        self.0.keys()
    }

    /// Changed, removed, or new and in a programming language: builds leave much else behind.
    pub fn changed(&self, project: &Project) -> Vec<RelPath> {
        let now = stamps(project);
        let differs = |(path, (stamp, was)): &(&RelPath, &(Stamp, Option<u64>))| {
            now.get(*path) != Some(stamp) && (was.is_none() || *was != digest(project, path))
        };
        let new = now.keys().filter(|path| !self.0.contains_key(*path) && Language::is_program(path));
        self.0.iter().filter(differs).map(|(path, _)| path).chain(new).cloned().collect()
    }
}
