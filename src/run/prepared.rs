//! A task with all that can be settled before a model is asked: scope, error text and checks.

use super::verify::Checks;
use super::{Environment, Options};
use crate::console;
use crate::edit::Wish;
use crate::error::{Findings, Problem, Result};
use crate::journal::State;
use crate::model::{DEFAULT_MODEL, Setting};
use crate::project::form::Written;
use crate::project::user::UserConfig;
use crate::project::{Project, SETTINGS_FILE};
use crate::scope::{Expected, Released, Scope};
use crate::task::Task;

const CAPTURED_OUTPUT: &str = "console.msg";

pub struct Prepared<'p> {
    pub scope: Scope<'p>,
    pub error: Released,
    pub wish: Wish,
    pub checks: Checks,
    pub warnings: Vec<Problem>,
}

impl<'p> Prepared<'p> {
    pub fn new(project: &'p Project, task: &Task, around: &Expected, all_findings: &mut Findings) -> Self {
        let mut findings = task.findings.clone();
        let scope = Scope::resolve(project, task, around, &mut findings);
        let texts: Vec<String> =
            task.errors.iter().filter_map(|written| error_text(project, written, &mut findings)).collect();
        let condensed = console::condense(&texts.join("\n"));
        let error = if condensed.is_empty() { Released::default() } else { scope.gate.release_output(&condensed) };
        let checks = Checks::of(project, task, &scope, &mut findings);
        findings.errors.into_iter().for_each(|problem| all_findings.error(problem));
        findings.warnings.iter().for_each(|problem| all_findings.warn(problem.clone()));
        Self { wish: Wish::new(&task.prompt, &condensed), scope, error, checks, warnings: findings.warnings }
    }
}

pub fn checked<'p>(project: &'p Project, task: &Task, around: &Expected) -> Result<Prepared<'p>> {
    let mut findings = Findings::default();
    let prepared = Prepared::new(project, task, around, &mut findings);
    findings.check().map(|()| prepared)
}

fn error_text(project: &Project, written: &Written<String>, findings: &mut Findings) -> Option<String> {
    if written.value != CAPTURED_OUTPUT {
        return Some(written.value.clone());
    }
    let captured = State::existing(project).and_then(|state| state.map_or(Ok(None), |state| state.captured()));
    let problem = match captured {
        Ok(Some(captured)) if !captured.output.trim().is_empty() => return Some(captured.output),
        Ok(Some(captured)) => {
            Problem::new(format!("the last captured command, `{}`, printed nothing", captured.command))
        }
        Ok(None) => Problem::new("`console.msg` stands for captured output, and none has been captured"),
        Err(error) => Problem::new(error.cause()),
    };
    findings.error(problem.cure("Run the failing command as `inlane console COMMAND` first.").at(&written.place));
    None
}

/// The models for a task that names none.
pub fn default_models(project: &Project, config: &UserConfig) -> Setting<Vec<String>> {
    let default = vec![DEFAULT_MODEL.to_owned()];
    let sources =
        [(&project.settings.models, SETTINGS_FILE), (&config.models, "your config"), (&default, "the default")];
    let (models, origin) = sources.into_iter().find(|(models, _)| !models.is_empty()).unwrap_or(sources[2]);
    Setting { value: with_ladders(project, models), origin }
}

fn with_ladders(project: &Project, names: &[String]) -> Vec<String> {
    names
        .iter()
        .flat_map(|name| project.settings.ladders.get(name).cloned().unwrap_or_else(|| vec![name.clone()]))
        .collect()
}

impl Environment<'_> {
    /// The models to try for `task`, in order. Never empty.
    pub fn ladder(&self, task: &Task, options: &Options) -> Vec<String> {
        match [&options.models, &task.models].into_iter().find(|models| !models.is_empty()) {
            Some(names) => with_ladders(self.project, names),
            None => default_models(self.project, self.config).value,
        }
    }
}
