//! Waits for files to be saved, without polling the disk.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Project, RelPath};
use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// An editor's save is several events, and the file is whole once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(200);
/// A log that grows without a pause must not hold the other files up.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub struct Saves {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Event>,
    folders: BTreeSet<PathBuf>,
}

fn cannot_watch(cause: notify::Error) -> Error {
    Error::failed(format!("could not watch the project: {cause}"))
        .cure("On Linux, raise fs.inotify.max_user_watches, or have git ignore the largest folders.")
}

impl Saves {
    pub fn watch(project: &Project) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let forward = move |event: notify::Result<notify::Event>| {
            event.into_iter().filter(|event| !event.kind.is_access()).for_each(|event| _ = sender.send(event));
        };
        let watcher = notify::recommended_watcher(forward).map_err(cannot_watch)?;
        let mut saves = Self { watcher, events, folders: BTreeSet::new() };
        if !cfg!(target_os = "linux") {
            saves.watcher.watch(project.root(), RecursiveMode::Recursive).map_err(cannot_watch)?;
        }
        saves.add_folders(project).map(|_| saves)
    }

    /// Gives those that are new. Linux has few watches and needs one for each folder, so ignored folders get none.
    fn add_folders(&mut self, project: &Project) -> Result<Vec<PathBuf>> {
        let new: Vec<PathBuf> =
            project.source_folders()?.into_iter().filter(|it| self.folders.insert(it.clone())).collect();
        for folder in new.iter().filter(|_| cfg!(target_os = "linux")) {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(cause) if matches!(cause.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(cannot_watch(cause));
                }
                // It may have gone already, or not be readable.
                _ => {}
            }
        }
        Ok(new)
    }

    /// The next files that have changed. Folders are watched rather than files, so a save by rename counts.
    pub fn next(&mut self, project: &Project, cancel: &Cancel) -> Result<BTreeSet<RelPath>> {
        let (mut paths, mut since, mut has_missed_some) = (BTreeSet::new(), None::<Instant>, false);
        while since.is_none_or(|since| since.elapsed() < LONGEST_WAIT) {
            cancel.check()?;
            match self.events.recv_timeout(QUIET) {
                Ok(event) => {
                    has_missed_some |= event.need_rescan();
                    paths.extend(event.paths);
                    since.get_or_insert_with(Instant::now);
                }
                Err(_) if since.is_some() => break,
                Err(_) => {}
            }
        }
        // A folder that was removed and made again needs a new watch.
        self.folders.retain(|folder| !has_missed_some && !folder.ancestors().any(|outer| paths.contains(outer)));
        if has_missed_some || paths.iter().any(|path| path.is_dir()) {
            let inside =
                self.add_folders(project)?.into_iter().flat_map(|folder| folder.read_dir().into_iter().flatten());
            paths.extend(inside.flatten().map(|entry| entry.path()));
        }
        let is_watched = |path: &&PathBuf| path.parent().is_some_and(|it| self.folders.contains(it)) && path.is_file();
        Ok(paths.iter().filter(is_watched).filter_map(|path| project.within_root(path)).collect())
    }
}
