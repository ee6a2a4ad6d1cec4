//! The project's files before the checks run, to tell afterwards which of them the checks changed.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use crate::project::{Project, RelPath};
use crate::syntax::Language;

/// Beyond this much, no text is kept, and a file that was written again with the same text counts as changed.
const MOST_BYTES_KEPT: u64 = 32 << 20;

type Stamp = (u64, Option<SystemTime>);

pub struct Snapshot {
    files: BTreeMap<RelPath, (Stamp, Option<Vec<u8>>)>,
    /// Watched as well, wherever they lie.
    also: Vec<RelPath>,
}

pub struct Changed<'s> {
    pub path: RelPath,
    /// Its earlier text, if that has been kept and the file no longer starts with it.
    pub lost: Option<&'s [u8]>,
}

fn stamps(project: &Project, also: &[RelPath]) -> BTreeMap<RelPath, Stamp> {
    let stamp = |path: RelPath| {
        let metadata = project.absolute(&path).symlink_metadata().ok()?;
        Some((path, (metadata.len(), metadata.modified().ok())))
    };
    let files = project.lasting_files().into_iter().flatten().chain(also.iter().flat_map(|it| project.all_files(it)));
    files.filter_map(|file| stamp(file.path)).collect()
}

fn source_files(project: &Project) -> BTreeSet<RelPath> {
    project.source_files(&RelPath::default()).into_iter().flatten().map(|file| file.path).collect()
}

impl Snapshot {
    pub fn of(project: &Project, also: Vec<RelPath>) -> Self {
        let (mut stamps, sources) = (Vec::from_iter(stamps(project, &also)), source_files(project));
        // Git has no copy of what it ignores, and the smallest files are the likeliest to be written by hand.
        stamps.sort_by_cached_key(|(path, (size, _))| (size.max(&4096).ilog2(), sources.contains(path)));
        let mut kept = 0;
        let with_text = |(path, stamp): (RelPath, Stamp)| {
            kept += stamp.0.max(4096);
            let text = if kept <= MOST_BYTES_KEPT { project.read(&path).ok().flatten() } else { None };
            (path, (stamp, text))
        };
        Self { files: stamps.into_iter().map(with_text).collect(), also }
    }

    pub fn files(&self) -> Vec<RelPath> {
        self.files.keys().cloned().collect()
    }

    /// Changed, removed, or new and in a programming language: builds leave much else behind.
    pub fn changed(&self, project: &Project) -> Vec<Changed<'_>> {
        let (now, mut changed) = (stamps(project, &self.also), Vec::new());
        for (path, (_, was)) in self.files.iter().filter(|(path, (stamp, _))| now.get(*path) != Some(stamp)) {
            let is = project.read(path).ok().flatten();
            if was.is_none() || *was != is {
                let lost = was.as_deref().filter(|was| !is.as_deref().unwrap_or_default().starts_with(was));
                changed.push(Changed { path: path.clone(), lost });
            }
        }
        let new: Vec<RelPath> = now.into_keys().filter(|path| !self.files.contains_key(path)).collect();
        let sources = if new.is_empty() { BTreeSet::new() } else { source_files(project) };
        let matters = |path: &RelPath| {
            (sources.contains(path) && Language::is_program(path))
                || self.also.iter().any(|it| path.below(it).is_some())
        };
        changed.extend(new.into_iter().filter(matters).map(|path| Changed { path, lost: None }));
        changed
    }
}
