//! Tells which of some files no process has opened. A check that never read a file has not checked it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::event::{AccessKind, EventKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::project::{Project, RelPath, STATE_FOLDER};

const PATIENCE: Duration = Duration::from_secs(2);

pub struct Readers {
    _watcher: RecommendedWatcher,
    opened: Receiver<PathBuf>,
    /// Opened last, so that its event says that all others have come.
    sentinel: PathBuf,
    files: Vec<(PathBuf, RelPath)>,
}

impl Readers {
    /// `None` where the system does not tell. Only Linux reports that a file was opened.
    pub fn watch<'f>(project: &Project, files: impl Iterator<Item = &'f RelPath>) -> Option<Self> {
        if !cfg!(target_os = "linux") {
            return None;
        }
        let (sender, opened) = mpsc::channel();
        let forward = move |event: notify::Result<notify::Event>| {
            let openings =
                event.into_iter().filter(|event| matches!(event.kind, EventKind::Access(AccessKind::Open(_))));
            openings.flat_map(|event| event.paths).for_each(|path| _ = sender.send(path));
        };
        let mut watcher = notify::recommended_watcher(forward).ok()?;
        let files: Vec<(PathBuf, RelPath)> = files.map(|path| (project.absolute(path), path.clone())).collect();
        let sentinel = project.root().join(STATE_FOLDER).join("version");
        for path in files.iter().map(|(path, _)| path).chain([&sentinel]) {
            watcher.watch(path, RecursiveMode::NonRecursive).ok()?;
        }
        Some(Self { _watcher: watcher, opened, sentinel, files })
    }

    pub fn unread(self) -> Option<Vec<RelPath>> {
        std::fs::File::open(&self.sentinel).ok()?;
        let mut opened = BTreeSet::new();
        while !opened.contains(&self.sentinel) {
            opened.insert(self.opened.recv_timeout(PATIENCE).ok()?);
        }
        // A command that opened the sentinel itself leaves more behind it.
        opened.extend(self.opened.try_iter());
        Some(self.files.into_iter().filter(|(path, _)| !opened.contains(path)).map(|(_, path)| path).collect())
    }
}
