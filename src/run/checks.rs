//! The user's checks. They are fixed before the model is asked, so no edit can change which command runs.

use std::time::Duration;

use super::sandbox;
use crate::console::Confinement;
use crate::error::{Findings, Problem};
use crate::project::{Project, Verify};
use crate::scope::Scope;
use crate::task::Task;
use crate::words;

const DEFAULT_TIMEOUT_SECONDS: u64 = 600;

pub struct Checks {
    pub commands: Vec<String>,
    pub timeout: Duration,
    pub confinement: Option<Confinement>,
}

impl Checks {
    pub fn of(project: &Project, task: &Task, scope: &Scope, findings: &mut Findings) -> Self {
        let writable =
            |name: &str| project.relative(name).ok().filter(|named| scope.writable().any(|path| path == named));
        let commands = match task.verify.as_ref().or(project.settings.verify.as_ref()) {
            None => Vec::new(),
            Some(Verify::Commands(commands)) => commands.clone(),
            Some(Verify::Auto) => {
                findings.keep(automatic(project, &|name| writable(name).is_some())).into_iter().collect()
            }
        };
        for command in &commands {
            let mut arguments = command.split_whitespace();
            let definer = match arguments.next().unwrap_or("") {
                "npm" | "yarn" | "pnpm" => "package.json",
                "make" => "Makefile",
                "sh" | "bash" => arguments.next().unwrap_or(""),
                program => program,
            };
            if let Some(path) = writable(definer) {
                let problem = Problem::new(format!("the model may write {path}, which decides what `{command}` does"));
                findings.warn(
                    problem.cure("Its passing proves little. Take the file out of `write` unless that is the task."),
                );
            }
        }
        let seconds = task.verify_timeout.or(project.settings.verify_timeout).unwrap_or(DEFAULT_TIMEOUT_SECONDS);
        let confinement = (!commands.is_empty()).then(|| sandbox::of(project, task, findings)).flatten();
        Self { commands, timeout: Duration::from_secs(seconds), confinement }
    }
}

fn automatic(project: &Project, is_writable: &dyn Fn(&str) -> bool) -> Result<String, Problem> {
    let profiles = project.profiles().map_err(|error| Problem::new(error.cause()))?;
    let applying = profiles.iter().flat_map(|profile| &profile.verify).filter(|check| check.applies(project.root()));
    let mut trusted = applying.filter(|check| !(check.defines_command && is_writable(&check.when)));
    trusted.next().map(|check| check.command().to_owned()).ok_or_else(|| {
        let names = words::listing(profiles.iter().map(|profile| &profile.name), 5);
        Problem::new(format!("`verify: auto` finds no command here that the task cannot rewrite (profiles: {names})"))
            .cure("Give the command itself, as in `verify: pytest -q`.")
    })
}
