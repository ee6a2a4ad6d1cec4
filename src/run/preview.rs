//! What a run would send, worked out by the code that sends it.

use serde::Serialize;

use super::fit::{FirstRequest, Fit, Purpose};
use super::prepared::Prepared;
use super::{Environment, Options, TaskList, jobs};
use crate::dialect::Dialect;
use crate::error::{Error, Findings, Kind, Problem, Result};
use crate::journal::record::StepRecord;
use crate::model::{Model, Setting};
use crate::scope::{PolicyLine, Sent, Withheld};

/// The default model's limit, for when no server can be asked.
const ASSUMED_LIMIT: usize = 32_768;

#[derive(Serialize)]
pub struct Preview {
    pub task: String,
    pub model: String,
    pub window: usize,
    /// Why the window is only assumed, if it is.
    pub unchecked: Option<String>,
    /// It comes before the question in every request.
    pub shared: String,
    pub planning: Setting<Dialect>,
    /// The steps that the task itself states.
    pub steps: Vec<StepRecord>,
    pub requests: Vec<Request>,
    pub sent: Vec<Sent>,
    pub withheld: Vec<Withheld>,
    pub masked_tokens: usize,
    pub policy: Vec<PolicyLine>,
}

#[derive(Serialize)]
pub struct Request {
    pub about: String,
    pub system: String,
    /// The messages before the question, each with the reply that stands after it.
    pub earlier: Vec<[String; 2]>,
    pub question: String,
    pub begun: Option<String>,
    pub choices: Vec<String>,
    pub tokens: usize,
}

/// The first requests of the last task, which is the one that was named.
pub fn of_last_task(environment: Environment, mut list: TaskList, options: &Options) -> Result<Preview> {
    let task = &list.tasks.last().ok_or_else(|| Error::usage("no task was given"))?.task;
    let first = list.first.take().filter(|_| list.tasks.len() == 1);
    let prepared = first
        .map_or_else(|| super::prepared::checked(environment.project, environment.cancel, task, &list.around), Ok)?;
    let name = environment.ladder(task, options).remove(0);
    let looked_up = environment.server.model(&name);
    environment.cancel.check()?;
    let unchecked = looked_up.as_ref().err().map(|error| error.cause().to_owned());
    let assumed = || Model { name: name.clone(), limit: ASSUMED_LIMIT, ..Model::default() };
    let model = looked_up.unwrap_or_else(|_| assumed());
    let fit_of = |prepared| Fit::new(prepared, &model, environment.server.options.max_window.value, Purpose::Change);
    let unit = jobs::first_unit(&prepared, task, fit_of(&prepared)?.budgets.places).transpose()?;
    let prepared = unit.as_ref().unwrap_or(&prepared);
    let fit = fit_of(prepared)?;
    let mut context = fit.context(prepared)?;
    let (files, mut requests) = (&prepared.files, Vec::new());
    for FirstRequest { about, steps, prompt, .. } in fit.first_requests(prepared, &context) {
        context.sent.extend(steps.iter().map(|step| Sent::target(&files[step.file], &step.place)));
        let [system, question] = [&prompt.system, &prompt.question].map(|text| text.as_str().to_owned());
        let earlier =
            prompt.earlier.iter().map(|(said, reply)| [said, reply].map(|it| it.as_str().to_owned())).collect();
        let choices = prompt.choices.iter().map(|choice| choice.as_str().to_owned()).collect();
        let begun = prompt.begun.as_ref().map(|begun| begun.as_str().to_owned());
        requests.push(Request { about, system, earlier, question, begun, choices, tokens: prompt.tokens() });
    }
    Ok(Preview {
        task: task.name.clone(),
        model: name,
        window: fit.window,
        unchecked,
        shared: context.text.as_str().to_owned(),
        steps: fit.steps.iter().map(|step| step.record(files, 1)).collect(),
        planning: fit.dialect,
        requests,
        sent: context.sent,
        withheld: context.withheld,
        masked_tokens: prepared.scope.masked_tokens(),
        policy: prepared.scope.view.gate.policy(),
    })
}

/// Adds to the findings what only a server can tell: whether each model is there and each context fits.
///
/// The result is the exit code that those findings earn, when they are the only errors.
pub fn check_against_server(environment: Environment, list: &mut TaskList) -> Result<Kind> {
    let mut kind = if list.findings.errors.is_empty() { Kind::Server } else { Kind::Usage };
    if let Err(error) = environment.server.version() {
        environment.cancel.check()?;
        list.findings.warn(Problem::new(format!("the model and the window were not checked: {}", error.cause())));
        return Ok(Kind::Usage);
    }
    for listed in &list.tasks {
        let prepared = Prepared::new(
            environment.project,
            environment.cancel,
            &listed.task,
            &list.around,
            &mut Findings::default(),
        )?;
        for name in environment.ladder(&listed.task, &Options::default()) {
            let fits = |model| {
                Fit::new(&prepared, &model, environment.server.options.max_window.value, Purpose::Change)?
                    .context(&prepared)
            };
            let Err(error) = environment.server.model(&name).and_then(fits) else { continue };
            environment.cancel.check()?;
            kind = if error.kind == Kind::Usage { Kind::Usage } else { kind };
            let of_task =
                |problem: Problem| Problem { cause: format!("{}: {}", listed.task.name, problem.cause), ..problem };
            error.problems.into_iter().for_each(|problem| list.findings.error(of_task(problem)));
        }
    }
    Ok(kind)
}
