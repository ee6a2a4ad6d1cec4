//! The user's checks. They are fixed before the model is asked, so no edit can change which command runs.

use std::time::{Duration, Instant};

use super::Environment;
use crate::console;
use crate::error::{Doing, Error, Findings, Kind, Problem, Result};
use crate::journal::record::Check;
use crate::project::{Project, Verify};
use crate::scope::{Released, Scope};
use crate::task::Task;
use crate::words;

const DEFAULT_TIMEOUT_SECONDS: u64 = 600;

pub struct Checks {
    pub commands: Vec<String>,
    timeout: Duration,
}

#[derive(Clone)]
pub struct Failure {
    pub error: Error,
    /// For the model.
    pub remark: Released,
    /// For finding the places that it points at.
    pub output: String,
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
        Self { commands, timeout: Duration::from_secs(seconds) }
    }

    /// `None` when it passed. A command that could not be run is an error, since no edit can mend that.
    pub fn run(
        &self,
        command: &str,
        environment: Environment,
        scope: &Scope,
        record: &mut Vec<Check>,
    ) -> Result<Option<Failure>> {
        let mut shell = console::shell(command);
        // Python trusts its cache when a file has the same size within the same second, as two attempts may.
        shell.current_dir(environment.project.root()).env("PYTHONDONTWRITEBYTECODE", "1");
        let started = Instant::now();
        let ending =
            console::run_detached(shell, self.timeout, environment.cancel).doing(format_args!("start `{command}`"))?;
        environment.cancel.check()?;
        let seconds = started.elapsed().as_secs_f64();
        let mut check = Check {
            command: command.to_owned(),
            exit_code: ending.exit_code,
            timed_out: ending.timed_out,
            seconds,
            output: String::new(),
        };
        if check.passed() {
            record.push(check);
            return Ok(None);
        }
        let root = format!("{}{}", environment.project.root().display(), std::path::MAIN_SEPARATOR);
        let output = console::condense(&ending.output.replace(&root, ""));
        let released = scope.gate.release_output(&output);
        check.output = released.as_str().to_owned();
        let said = check
            .output
            .lines()
            .rfind(|line| line.contains(char::is_alphabetic))
            .map_or(String::new(), |line| format!(": {}", line.trim()));
        record.push(check);
        if could_not_run(command, &ending) {
            let error = Error::new(Kind::Verify, format!("the verify command `{command}` could not be run{said}"));
            return Err(error.cure("The files are as they were. Install it, or correct `verify`."));
        }
        let (how, wording) = match ending.timed_out {
            true => (
                format!("timed out after {} s", self.timeout.as_secs()),
                "The check never ends with the code as it is now.\n{}\nFix that.",
            ),
            false => (
                format!("failed with exit code {}{said}", ending.exit_code),
                "The check fails with the code as it is now:\n{}\nFix that.",
            ),
        };
        let error = Error::new(Kind::Verify, format!("`{command}` {how}"))
            .cure("The files are as they were. `inlane show` has the last diff and the output.");
        Ok(Some(Failure { error, remark: Released::fill(wording, &[&released.fenced("")]), output }))
    }
}

fn automatic(project: &Project, is_writable: &dyn Fn(&str) -> bool) -> Result<String, Problem> {
    let profiles = project.profiles().map_err(|error| Problem::new(error.cause()))?;
    let applying = profiles.iter().flat_map(|profile| &profile.verify).filter(|check| check.applies(project.root()));
    let mut trusted = applying.filter(|check| !(check.defines_command && is_writable(&check.when)));
    trusted.next().map(|check| check.run.clone()).ok_or_else(|| {
        let names = words::listing(profiles.iter().map(|profile| &profile.name), 5);
        Problem::new(format!("`verify: auto` finds no command here that the task cannot rewrite (profiles: {names})"))
            .cure("Give the command itself, as in `verify: pytest -q`.")
    })
}

/// The shell says so with 126 or 127, and cmd with 9009. The edited code can too, but then names another program.
fn could_not_run(command: &str, ending: &console::Ending) -> bool {
    let own_words = || command.split([' ', ';', '&', '|', '(']).filter(|word| !word.is_empty());
    let blames_own =
        |line: &str| own_words().any(|word| line.contains(&format!("{word}:")) || line.contains(&format!("'{word}'")));
    let lacks_module = own_words()
        .skip_while(|word| *word != "-m")
        .nth(1)
        .is_some_and(|module| ending.output.trim_end().ends_with(&format!(": No module named {module}")));
    let is_malformed = ending.exit_code == 2
        && ending.output.starts_with("sh: ")
        && ending.output.to_lowercase().contains("syntax error");
    lacks_module
        || is_malformed
        || ([126, 127, 9009].contains(&ending.exit_code) && ending.output.lines().any(blames_own))
}
