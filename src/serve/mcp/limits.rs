//! What a caller may reach: what a sweep of the project takes, less what the user's flags ban or lock.

use std::path::PathBuf;

use crate::error::{FileLine, Findings, Result};
use crate::project::form::Written;
use crate::project::{Ban, Policy, Project, RelPath};
use crate::propose::places::{self, TypedPlace};
use crate::scope::Gate;
use crate::task::ProposedEntry;

pub struct Limits {
    root: PathBuf,
    policy: Policy,
    pub is_read_only: bool,
}

impl Limits {
    pub fn new(project: &Project, bans: &[String], locks: &[String], is_read_only: bool) -> Result<Self> {
        let of_flag = |flag: &str, typed: &[String]| -> Result<Vec<Ban>> {
            let written = |value: String| Written {
                place: FileLine { file: "inlane mcp".to_owned(), line: 1, text: format!("{flag} {value}") },
                value,
            };
            let ban = |entry: ProposedEntry| Ban {
                pattern: written(entry.path),
                functions: entry.functions.into_iter().map(written).collect(),
            };
            Ok(TypedPlace::bans_of(project, typed)?.into_iter().map(ban).collect())
        };
        // What git ignores is closed to a caller, so it may not change what git ignores.
        let locks = of_flag("--lock", &[locks, &["**/.gitignore".to_owned()]].concat())?;
        let policy = Policy { bans: of_flag("--ban", bans)?, locks, ..Policy::default() };
        let limits = Self { root: project.root().to_owned(), policy, is_read_only };
        gate_of(&limits.project()?)?;
        Ok(limits)
    }

    /// As it is now, since its settings may change while the server runs.
    pub fn project(&self) -> Result<Project> {
        let mut project = Project::rooted_at(&self.root)?;
        project.policies[0].bans.extend(self.policy.bans.iter().cloned());
        project.policies[0].locks.extend(self.policy.locks.iter().cloned());
        Ok(project)
    }
}

pub fn gate_of(project: &Project) -> Result<Gate<'_>> {
    let mut findings = Findings::default();
    let gate = Gate::new(project, &[], &mut findings);
    findings.check().map(|()| gate)
}

/// Whether a place is open to a caller.
pub struct Reach<'p> {
    pub gate: Gate<'p>,
    pub files: Vec<RelPath>,
}

impl<'p> Reach<'p> {
    pub fn of(project: &'p Project) -> Result<Self> {
        let gate = gate_of(project)?;
        Ok(Self { files: gate.sweep(&RelPath::default(), |_| true, &mut Vec::new())?, gate })
    }

    pub fn has(&self, path: &RelPath) -> bool {
        self.gate.check_is_open(path.as_str(), &self.files).is_ok()
    }

    /// The entries for `typed`. Each file is checked before anything is read from it, and again as the task will spell it.
    pub fn entries(&self, typed: &[String]) -> Result<Vec<ProposedEntry>> {
        let project = self.gate.project();
        typed.iter().try_for_each(|place| self.gate.check_is_open(places::split(project, place).0, &self.files))?;
        let entries = TypedPlace::entries_of(project, typed)?;
        entries.iter().try_for_each(|entry| self.gate.check_is_open(&entry.path, &self.files))?;
        Ok(entries)
    }
}
