//! A task with all that can be settled before a model is asked: scope, error text, stated steps and checks.

use std::cell::OnceCell;

use regex::Regex;

use super::checks::Checks;
use crate::cancel::Cancel;
use crate::console;
use crate::error::{Findings, Problem, Result};
use crate::intent::{Action, Stated};
use crate::journal::State;
use crate::journal::record::Record;
use crate::project::form::Written;
use crate::project::{Planning, Project};
use crate::scope::{Expected, Released, Scope, Sight, Workspace};
use crate::task::Task;

const CAPTURED_OUTPUT: &str = "console.msg";

pub struct Prepared<'p> {
    pub scope: Scope<'p>,
    pub error: Released,
    pub files: Workspace,
    pub stated: Stated,
    pub each: Option<Regex>,
    pub planning: Planning,
    pub thinks: Option<bool>,
    pub temperature: Option<f64>,
    pub checks: Checks,
    pub warnings: Vec<Problem>,
    pub follow_up: Option<FollowUp>,
    /// What the model is told of the earlier run's change.
    pub last_change: Released,
    sight: OnceCell<Sight>,
}

/// The run that this one follows up on.
pub struct FollowUp {
    pub earlier: Record,
    /// Its change is written as it is, and no model is asked.
    pub only_applies: bool,
}

impl<'p> Prepared<'p> {
    /// Fails only when it is interrupted. Mistakes go to `all_findings`.
    pub fn new(
        project: &'p Project,
        cancel: &Cancel,
        task: &Task,
        around: &Expected,
        all_findings: &mut Findings,
    ) -> Result<Self> {
        let mut findings = task.findings.clone();
        let scope = Scope::resolve(project, task, around, &mut findings);
        let texts: Vec<String> =
            task.errors.iter().filter_map(|written| error_text(project, written, &mut findings)).collect();
        let condensed = console::condense(&texts.join("\n"));
        let error =
            if condensed.is_empty() { Released::default() } else { scope.release_output(&condensed, cancel)? };
        let checks = Checks::of(project, task, &scope, &mut findings);
        // Neither a pattern nor an order needs the files ranked, which takes a reading of them all.
        let mut files = Workspace::unranked(&scope);
        let known = if task.each.is_some() {
            Some(Stated::default())
        } else {
            Stated::of_an_order(&scope, &mut files, &condensed)
        };
        let stated = known.unwrap_or_else(|| {
            files = Workspace::new(&scope, &words(&scope, &error), &condensed);
            Stated::of(&scope, &mut files, &condensed)
        });
        if let Some(each) = task.each.as_ref().filter(|_| findings.errors.is_empty() && !around.has_earlier_work())
            && !has_a_match(&scope, &each.value)
        {
            let problem = Problem::new(format!("the pattern `{}` matches nothing that may change", each.value));
            findings.error(
                problem
                    .cure("It is a regular expression, and case counts. Banned and locked code takes no part.")
                    .at(&each.place),
            );
        }
        if stated.needs_a_plan || stated.steps.iter().any(|step| step.action == Action::Write) {
            scope.unseen().into_iter().for_each(|problem| findings.warn(problem));
        }
        findings.errors.into_iter().for_each(|problem| all_findings.error(problem));
        findings.warnings.iter().for_each(|problem| all_findings.warn(problem.clone()));
        let planning = task.planning.or(project.settings.planning).unwrap_or(Planning::Auto);
        Ok(Self {
            scope,
            error,
            files,
            stated,
            each: task.each.as_ref().map(|each| each.value.clone()),
            planning,
            thinks: task.thinks,
            temperature: task.temperature,
            checks,
            warnings: findings.warnings,
            follow_up: None,
            last_change: Released::default(),
            sight: OnceCell::new(),
        })
    }

    /// For a question, or for one unit of a big job.
    pub fn without_checks(scope: Scope<'p>, task: &Task, error: Released) -> Self {
        let mut files = Workspace::unranked(&scope);
        Self {
            stated: Stated::of(&scope, &mut files, error.as_str()),
            planning: task.planning.or(scope.view.gate.project().settings.planning).unwrap_or(Planning::Auto),
            thinks: task.thinks,
            temperature: task.temperature,
            scope,
            error,
            files,
            each: None,
            checks: Checks::default(),
            warnings: Vec::new(),
            follow_up: None,
            last_change: Released::default(),
            sight: OnceCell::new(),
        }
    }

    /// What places are ranked by.
    pub fn words(&self) -> String {
        words(&self.scope, &self.error)
    }

    /// What the steps that the task states need to be shown.
    pub fn sight(&self) -> &Sight {
        self.sight.get_or_init(|| {
            let targets: Vec<_> = self.stated.steps.iter().map(|step| (&self.files[step.file], &step.place)).collect();
            self.scope.sight(&targets, &self.words(), true)
        })
    }
}

fn has_a_match(scope: &Scope, pattern: &Regex) -> bool {
    let unopened = scope.unopened_matching(pattern).into_iter().filter_map(|path| scope.copy_of(path));
    scope.copies.iter().cloned().chain(unopened).any(|copy| !copy.matching_places(pattern).is_empty())
}

fn words(scope: &Scope, error: &Released) -> String {
    format!("{}\n{}", scope.prompt.as_str(), error.as_str())
}

pub fn checked<'p>(project: &'p Project, cancel: &Cancel, task: &Task, around: &Expected) -> Result<Prepared<'p>> {
    let mut findings = Findings::default();
    let prepared = Prepared::new(project, cancel, task, around, &mut findings)?;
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
