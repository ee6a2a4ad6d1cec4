//! Works out what a task's checks may write, and runs them so.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use directories::BaseDirs;
use tempfile::TempDir;

use crate::cancel::Cancel;
use crate::console::{self, Confinement, Ending, Means};
use crate::error::{Doing, Findings, Problem, Result};
use crate::project::profile::Profile;
use crate::project::{Project, RelPath, SETTINGS_FILES, STATE_FOLDER, Sandbox};
use crate::run::git;

/// Whoever can write these can have code run later, outside the sandbox.
pub const PROTECTED: [&str; 4] = [".git", STATE_FOLDER, SETTINGS_FILES[0], SETTINGS_FILES[1]];
/// Each is a mount, and the time to set them up grows with the square of their number.
const MOST_LOCKS_MOUNTED: usize = 200;

/// `None` when the checks run unconfined. A sandbox that is asked for and cannot be had is an error in `findings`.
pub fn of(project: &Project, asked: Option<&Sandbox>, findings: &mut Findings) -> Option<Confinement> {
    let sandbox = match (asked, &project.settings.sandbox) {
        (Some(asked), Some(setting)) => Some(asked.within(setting)),
        (asked, setting) => asked.or(setting.as_ref()).cloned(),
    };
    if asked.zip(sandbox.as_ref()).is_some_and(|(asked, granted)| asked.exceeds(granted)) {
        let problem = Problem::new("a task cannot lift or widen the `sandbox` of inlane.yaml, so that one holds");
        findings.warn(problem.cure("Change it in inlane.yaml."));
    }
    let (means, allows_network, more) = match sandbox {
        None => (Means::best().ok()?, true, Vec::new()),
        Some(Sandbox { is_on: false, .. }) => return None,
        Some(sandbox) => {
            (findings.keep(Means::strict(sandbox.allows_network))?, sandbox.allows_network, sandbox.writable)
        }
    };
    let writable = more.iter().flat_map(|written| folders(project, written)).chain([project.root().to_owned()]);
    Some(Confinement { means, writable: writable.collect(), protected: Vec::new(), allows_network })
}

/// A path may start with `~`, `$CACHE` for the system's cache folder, `$ABOVE` for each folder above the root that
/// holds it, or any variable that is set.
fn folders(project: &Project, written: &str) -> Vec<PathBuf> {
    let (first, rest) = written.split_once('/').unwrap_or((written, ""));
    let start = match (first, first.strip_prefix('$')) {
        ("~", _) => BaseDirs::new().map(|known| known.home_dir().to_owned()),
        ("$CACHE", _) => BaseDirs::new().map(|known| known.cache_dir().to_owned()),
        ("$ABOVE", _) => {
            return project.root().ancestors().skip(1).map(|above| above.join(rest)).filter(|it| it.exists()).collect();
        }
        (_, Some(variable)) => std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from),
        _ => return vec![project.root().join(written)],
    };
    Vec::from_iter(start.map(|start| project.root().join(start).join(rest)))
}

/// What git runs or obeys at a commit and lies in the project: its hooks, wherever they are, and its settings.
pub fn steering_git(project: &Project) -> Vec<RelPath> {
    let mut paths = git::settings_files(project);
    if let Some(hooks) = git::hooks_folder(project) {
        paths.extend(
            hooks.read_dir().into_iter().flatten().flatten().map(|hook| hook.path()).filter(|it| it.is_symlink()),
        );
        // Husky's hooks, in `.husky/_`, run the scripts beside that folder.
        paths.push(if hooks.ends_with("_") { hooks.with_file_name("") } else { hooks });
    }
    let inside = paths.iter().filter_map(|path| project.real(&project.within_root(path)?).ok());
    inside.filter(|path| !path.is_root()).collect()
}

/// Runs the commands of one round of checks, which share a temporary folder.
pub struct Runner<'p> {
    project: &'p Project,
    confinement: Option<(Confinement, TempDir)>,
    /// The folders that were made in the project for caches, since a confined command could not make them. The outer ones are first.
    made: Vec<PathBuf>,
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        // This fails, as it should, for one that a command has used.
        self.made.iter().rev().for_each(|folder| _ = std::fs::remove_dir(folder));
    }
}

impl<'p> Runner<'p> {
    /// `files` are those of the project as it is now, and `read_only` what else must not change.
    pub fn new(
        project: &'p Project,
        confinement: Option<&Confinement>,
        files: &[RelPath],
        read_only: Vec<RelPath>,
    ) -> Result<Self> {
        let Some(confinement) = confinement else { return Ok(Self { project, confinement: None, made: Vec::new() }) };
        let (mut writable, own) = (confinement.writable.clone(), project.profiles().unwrap_or_default());
        writable.iter().for_each(|folder| _ = std::fs::create_dir_all(folder));
        let mut made = Vec::new();
        for profile in Profile::all()? {
            let is_used = own.iter().any(|it| it.name == profile.name)
                || files.iter().any(|file| profile.extensions.iter().any(|it| it == file.extension()));
            if !is_used {
                continue;
            }
            for cache in profile.caches.iter().flat_map(|written| folders(project, written)) {
                let missing: Vec<&Path> = cache.ancestors().take_while(|folder| !folder.exists()).collect();
                // A run in another project may be about to use one outside this project.
                made.extend(missing.into_iter().rev().filter(|it| it.starts_with(project.root())).map(Path::to_owned));
                _ = std::fs::create_dir_all(&cache);
                writable.push(cache);
            }
        }
        // A submodule has a `.git` of its own.
        let holders: BTreeSet<RelPath> = files.iter().flat_map(RelPath::folders).chain([RelPath::default()]).collect();
        let own_files = holders.iter().flat_map(|folder| PROTECTED.map(|name| folder.join(name)));
        let protected = own_files.chain(read_only.into_iter().take(MOST_LOCKS_MOUNTED)).map(|it| project.absolute(&it));
        let existing = |paths: Vec<PathBuf>| -> Vec<PathBuf> {
            let real = paths.iter().map(PathBuf::as_path).filter_map(|path: &Path| dunce::canonicalize(path).ok());
            real.collect::<BTreeSet<_>>().into_iter().collect()
        };
        let ready = Confinement {
            writable: existing(writable),
            protected: existing(protected.collect()),
            ..confinement.clone()
        };
        Ok(Self { project, confinement: Some((ready, tempfile::tempdir().doing("make a temporary folder")?)), made })
    }

    pub fn run(&self, line: &str, is_automatic: bool, timeout: Duration, cancel: &Cancel) -> Result<Ending> {
        // Python trusts its cache when a file has the same size within the same second, as two attempts may.
        // Without `CI`, some test scripts wait for changes and never end.
        let variables = [("PYTHONDONTWRITEBYTECODE", "1")].into_iter().chain(is_automatic.then_some(("CI", "true")));
        let prepare =
            |command: &mut std::process::Command| _ = command.current_dir(self.project.root()).envs(variables);
        let ending = match &self.confinement {
            Some((confinement, scratch)) => confinement.run(line, scratch.path(), prepare, timeout, cancel),
            None => {
                let mut command = console::shell(line);
                prepare(&mut command);
                console::run_detached(command, timeout, cancel)
            }
        };
        let ending = ending.doing(format_args!("start `{line}`"))?;
        cancel.check().map(|()| ending)
    }
}
