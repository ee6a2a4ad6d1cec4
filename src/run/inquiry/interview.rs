//! A conversation that goes on until the model has stopped looking things up.

use serde::Serialize;

use crate::dialect::inquiry;
use crate::error::{Error, Findings, Result};
use crate::journal::record::Record;
use crate::model::{End, Prompt};
use crate::reply;
use crate::run::asker::{Asker, Sampling};
use crate::run::fit::PROSE_TOKENS;
use crate::run::{Environment, Event, Observer, look_ups};
use crate::scope::{Expected, Released, Scope, Sent};
use crate::task::{DEFAULT_TEMPERATURE, Task};
use crate::{limits, words};

/// What was sent, and what that took.
#[derive(Default, Serialize)]
pub struct Cost {
    pub model: String,
    pub sent: Vec<Sent>,
    pub tokens_read: usize,
    pub tokens_cached: Option<usize>,
    pub tokens_written: usize,
}

impl From<Record> for Cost {
    fn from(record: Record) -> Self {
        let model = record.exchanges.last().map(|exchange| exchange.model.clone()).unwrap_or_default();
        let Record { sent, tokens_read, tokens_cached, tokens_written, .. } = record;
        Self { model, sent, tokens_read, tokens_cached, tokens_written }
    }
}

pub fn scope_of<'p>(environment: Environment<'p>, task: &Task, observer: &mut dyn Observer) -> Result<Scope<'p>> {
    let mut findings: Findings = task.findings.clone();
    let scope = Scope::resolve(environment.project, task, &Expected::default(), &mut findings);
    // A place that is not there would leave the model to guess.
    let (missing, others): (Vec<_>, Vec<_>) =
        findings.warnings.into_iter().partition(|it| it.place.as_ref().is_some_and(|at| at.file == task.name));
    (findings.warnings, findings.errors) = (others, [findings.errors, missing].concat());
    findings.errors.iter_mut().for_each(|problem| _ = problem.place.take_if(|at| at.file == task.name));
    findings.warnings.iter().for_each(|problem| observer.event(Event::Warning(problem)));
    findings.check().map(|()| scope)
}

pub struct Interview {
    prompt: Prompt,
    /// The turns that stay when the window is full.
    kept: usize,
    look_ups: usize,
}

impl Interview {
    pub fn new(asker: &Asker, instructions: Released) -> Self {
        let context = Some(asker.shared().text.clone()).filter(|text| !text.is_empty());
        let earlier = Vec::from_iter(context.map(|text| (text, Released::fixed(inquiry::READY))));
        Self {
            kept: earlier.len() + 1,
            prompt: Prompt { system: instructions, earlier, ..Prompt::default() },
            look_ups: 0,
        }
    }

    /// The first reply that is no look-up, without its reasoning.
    pub fn say(&mut self, asker: &mut Asker, about: &str, mut message: Released) -> Result<String> {
        for _ in 0..limits::REPLIES {
            self.prompt.question = message;
            while self.prompt.tokens() + PROSE_TOKENS > asker.fit().largest_window
                && self.prompt.earlier.len() > self.kept
            {
                self.prompt.earlier.remove(self.kept);
            }
            let sampling = Sampling {
                attempt: 1,
                temperature: DEFAULT_TEMPERATURE,
                likely_reply: PROSE_TOKENS,
                ..Sampling::default()
            };
            let completion = asker.ask(about, self.prompt.clone(), sampling, &mut |_| false)?;
            let own = reply::after_thinking(completion.reply.text()).trim();
            let text = reply::in_plain_form(own);
            let has_code = text.lines().any(|line| line.starts_with("```")) && text.lines().count() > 5;
            let asked: Vec<_> = text.lines().filter_map(inquiry::look_up_in).filter(|_| !has_code).collect();
            let said = Released::quoted_from(&completion.reply, own).unwrap_or(Released::fixed("..."));
            self.prompt.earlier.push((std::mem::take(&mut self.prompt.question), said));
            if asked.is_empty() && completion.end == End::Finished && !own.is_empty() {
                return Ok(own.to_owned());
            } else if asked.is_empty() {
                let how = if completion.end == End::Finished { "is empty" } else { "broke off" };
                return Err(Error::failed(format!("the model's answer {how}"))
                    .cure("Ask for less at once, or try another model."));
            }
            let files = &asker.prepared.files;
            let mut answers =
                look_ups::answer(asker, files, &asked, &completion.reply, &mut self.look_ups).unwrap_or_default();
            answers.extend((self.look_ups >= limits::LOOK_UPS).then(|| Released::fixed(inquiry::NO_MORE_LOOK_UPS)));
            message = Released::join(&answers, "\n\n");
        }
        Err(Error::failed(format!("the model has not answered after {}", words::count(limits::REPLIES, "request")))
            .cure("Name the places that it is about."))
    }
}
