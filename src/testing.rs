//! What the unit tests share.

use std::fs;
use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use crate::error::Findings;
use crate::project::Project;
use crate::scope::{Expected, Scope, WorkingCopy, Workspace};
use crate::task::Task;

/// `INLANE_FUZZ=100` tries a hundred times as many cases.
pub fn seeded(cases: u32) -> Config {
    let cases = cases * std::env::var("INLANE_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn in_repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Compares a generated page with the committed one. `UPDATE_DOCS=1 cargo test` rewrites it.
pub fn assert_generated(path: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(in_repository(path), text).unwrap();
    }
    let committed = fs::read_to_string(in_repository(path)).unwrap_or_default();
    assert!(committed == text, "{path} is out of date; run `UPDATE_DOCS=1 cargo test`");
}

/// The name and text of each file in `fixtures/languages`, in order.
pub fn language_samples() -> Vec<(String, String)> {
    let entries = fs::read_dir(in_repository("fixtures/languages")).unwrap().map(Result::unwrap);
    let mut samples: Vec<_> = entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap()))
        .collect();
    samples.sort();
    samples
}

/// A scratch project.
pub struct Sandbox {
    pub project: Project,
    _folder: TempDir,
}

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self { project: Project::open(folder.path()).unwrap(), _folder: folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.project.root().join(name)
    }

    pub fn scope(&self, entry: &str, prompt: &str) -> (Scope<'_>, Workspace) {
        let scope = scope_in(&self.project, entry, prompt).unwrap();
        let files = Workspace::new(&scope, prompt, "");
        (scope, files)
    }

    /// The working copy for one entry under `write`.
    pub fn copy(&self, entry: &str, prompt: &str) -> WorkingCopy {
        copy_in(&self.project, entry, prompt).unwrap()
    }
}

fn scope_in<'p>(project: &'p Project, entry: &str, prompt: &str) -> crate::error::Result<Scope<'p>> {
    let task = Task::parse("task", &format!("prompt: {}\naccess: {{write: [{entry}]}}", crate::yaml::quote(prompt)))?;
    let mut findings: Findings = task.findings.clone();
    let scope = Scope::resolve(project, &task, &Expected::default(), &mut findings);
    findings.check().map(|()| scope)
}

pub fn copy_in(project: &Project, entry: &str, prompt: &str) -> crate::error::Result<WorkingCopy> {
    scope_in(project, entry, prompt).map(|mut scope| scope.copies.remove(0))
}
