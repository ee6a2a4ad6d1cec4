//! Works out what a task's checks may write when they are confined.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use directories::BaseDirs;

use crate::console::Confinement;
use crate::error::{Findings, Problem};
use crate::project::{Project, RelPath, SETTINGS_FILE, STATE_FOLDER};
use crate::task::Task;

/// Whoever can write these can have code run later, outside the sandbox.
pub const PROTECTED: [&str; 3] = [".git", STATE_FOLDER, SETTINGS_FILE];

/// `None` when the checks run unconfined. A sandbox that is asked for and cannot be had is an error in `findings`.
pub fn of(project: &Project, task: &Task, findings: &mut Findings) -> Option<Confinement> {
    let setting = &project.settings.sandbox;
    let sandbox = task.sandbox.as_ref().map_or(setting.clone(), |asked| asked.within(setting));
    if task.sandbox.as_ref().is_some_and(|asked| asked.exceeds(&sandbox)) {
        let problem = Problem::new("a task cannot lift or widen the `sandbox` of inlane.yaml, so that one holds");
        findings.warn(problem.cure("Change it in inlane.yaml."));
    }
    if !sandbox.is_on {
        return None;
    }
    findings.keep(Confinement::probe());
    let caches = project.profiles().unwrap_or_default().into_iter().flat_map(|profile| profile.caches);
    let folders = caches.chain(sandbox.writable).filter_map(|written| folder(project, &written));
    let writable = folders.chain([project.root().to_owned()]).collect();
    Some(Confinement { writable, protected: Vec::new(), allows_network: sandbox.allows_network })
}

/// A path may start with `~`, `$CACHE` for the system's cache folder, or any variable. `None` if that is not set.
fn folder(project: &Project, written: &str) -> Option<PathBuf> {
    let (first, rest) = written.split_once('/').unwrap_or((written, ""));
    let start = match (first, first.strip_prefix('$')) {
        ("~", _) => BaseDirs::new()?.home_dir().to_owned(),
        ("$CACHE", _) => BaseDirs::new()?.cache_dir().to_owned(),
        (_, Some(variable)) => std::env::var_os(variable).filter(|value| !value.is_empty())?.into(),
        _ => return Some(project.root().join(written)),
    };
    Some(project.root().join(start).join(rest))
}

/// `confinement` for the project as it is now. Missing folders are made, since a command could not make them.
pub fn made_ready<'f>(
    confinement: &Confinement,
    project: &Project,
    files: impl Iterator<Item = &'f RelPath>,
) -> Confinement {
    let existing = |path: &PathBuf| {
        _ = std::fs::create_dir_all(path);
        dunce::canonicalize(path).ok()
    };
    // A submodule has a `.git` of its own.
    let folders: BTreeSet<&Path> = files.flat_map(|file| Path::new(file.as_str()).ancestors().skip(1)).collect();
    let candidates =
        folders.into_iter().chain([Path::new("")]).flat_map(|folder| PROTECTED.map(|name| folder.join(name)));
    let protected: BTreeSet<PathBuf> =
        candidates.filter_map(|path| dunce::canonicalize(project.root().join(path)).ok()).collect();
    Confinement {
        writable: confinement.writable.iter().filter_map(existing).collect(),
        protected: protected.into_iter().collect(),
        ..confinement.clone()
    }
}
