//! The user's checks. They are fixed before the model is asked, so no edit can change which command runs.

use std::collections::BTreeSet;
use std::time::Duration;

use super::automatic::Automatic;
use super::sandbox;
use crate::console::Confinement;
use crate::error::{Findings, Problem};
use crate::project::{Policy, Project, RelPath, Standpoint, Verify};
use crate::scope::{Scope, WorkingCopy, Workspace};
use crate::task::Task;

const DEFAULT_TIMEOUT_SECONDS: u64 = 600;

#[derive(Default)]
pub struct Checks {
    /// The task's `verify`, unless that is `auto`.
    stated: Vec<String>,
    automatic: Option<Automatic>,
    /// The project's `checks`.
    required: Vec<String>,
    /// Why the task's `verify` does not run.
    waiver: Option<String>,
    pub timeout: Duration,
    pub confinement: Option<Confinement>,
}

/// How long a command may take when no task says otherwise.
pub fn timeout_in(project: &Project) -> Duration {
    Duration::from_secs(project.settings.verify_timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS))
}

/// The file that says what the command does.
fn definer(project: &Project, command: &str) -> Option<RelPath> {
    let mut arguments = command.split_whitespace();
    let name = match arguments.next()? {
        "npm" | "yarn" | "pnpm" => "package.json",
        "make" => "Makefile",
        "sh" | "bash" => arguments.next()?,
        program => program,
    };
    project.relative(name).ok()
}

impl Checks {
    pub fn of(project: &Project, task: &Task, scope: &Scope, findings: &mut Findings) -> Self {
        let required = project.settings.checks.iter().map(|command| command.value.clone()).collect();
        let timeout = task.verify_timeout.map_or(timeout_in(project), Duration::from_secs);
        let mut checks = Self { required, timeout, ..Self::default() };
        let writable: Vec<&RelPath> = scope.writable().collect();
        match task.verify.as_ref().or(project.settings.verify.as_ref()) {
            None => {}
            Some(Verify::Commands(commands)) => checks.stated.clone_from(commands),
            Some(Verify::Auto) => {
                checks.automatic = findings.keep(Automatic::of(project, &writable, &|path| writable.contains(&path)));
            }
        }
        for command in checks.stated.iter().chain(&checks.required) {
            if let Some(path) = definer(project, command).filter(|path| writable.contains(&path)) {
                let problem = Problem::new(format!("the model may write {path}, which decides what `{command}` does"));
                findings.warn(
                    problem.cure(
                        "If it does, a pass proves little. Take the file out of `write` unless that is the task.",
                    ),
                );
            }
        }
        if !checks.is_empty() {
            checks.confinement = sandbox::of(project, task.sandbox.as_ref(), findings);
        }
        checks
    }

    pub fn is_empty(&self) -> bool {
        self.stated.is_empty() && self.automatic.is_none() && self.required.is_empty()
    }

    pub fn is_automatic(&self, command: &str) -> bool {
        self.automatic.is_some() && !self.required.iter().any(|required| required == command)
    }

    pub fn waive_verify(&mut self, why: String) {
        (self.stated, self.automatic, self.waiver) = (Vec::new(), None, Some(why));
    }

    /// The commands to run for the change that `files` hold, in order.
    pub fn for_change(&self, files: &Workspace) -> Vec<String> {
        let changed: Vec<&RelPath> = files.changed().map(WorkingCopy::path).collect();
        let mut commands = self.automatic.as_ref().map_or(self.stated.clone(), |it| it.commands_for(&changed));
        let more: Vec<String> = self.required.iter().filter(|it| !commands.contains(it)).cloned().collect();
        commands.extend(more);
        commands
    }

    /// Why their passing would not verify that change.
    pub fn doubts(&self, project: &Project, files: &Workspace) -> Vec<String> {
        let mut doubts = Vec::from_iter(self.waiver.clone());
        for path in files.changed().map(WorkingCopy::path) {
            if self.automatic.as_ref().is_some_and(|automatic| automatic.misses(path)) {
                doubts.push(format!("`verify: auto` has no check for {path}"));
            }
            let mut defined = self.stated.iter().chain(&self.required);
            if let Some(command) = defined.find(|command| definer(project, command).as_ref() == Some(path)) {
                doubts.push(format!("the edit changes {path}, which decides what `{command}` does"));
            }
        }
        // Another settings file's commands are for its own root, and may be a stranger's.
        let folders: BTreeSet<RelPath> = files.changed().flat_map(|copy| copy.path().folders()).collect();
        let below = folders.iter().filter_map(|folder| Policy::below(project.root(), folder).ok()?);
        for policy in below.chain(project.policies.iter().filter(|it| it.standpoint != Standpoint::Root).cloned()) {
            let file = policy.checks.first().map(|check| &check.place.file);
            doubts.extend(file.map(|file| format!("the `checks` of {file} run only where that is the root")));
        }
        doubts
    }
}
