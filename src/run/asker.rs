//! One model in one run: its window, the shared context that fits it, and each request's place in the record.

use std::collections::HashMap;
use std::time::Instant;

use super::context::RunContext;
use super::fit::{ANSWER_TOKENS, Fit, Purpose};
use super::prepared::Prepared;
use super::{Environment, Event, Observer};
use crate::dialect::guided::Requests;
use crate::error::{Error, Result};
use crate::journal::record::{Exchange, Record, Warning, WarningKind};
use crate::model::{Completion, End, Flow, Habits, Model, Prompt, Request, Thinking, is_same_model, window};
use crate::reply;
use crate::scope::{Context, Released, Sent, Workspace};

/// Added to the temperature each time that a request is sent again word for word.
const HEAT_STEP: f64 = 0.35;
/// The makers' advice. Reasoning loops when it is nearly greedy.
const THINKING_TEMPERATURE: f64 = 0.6;
/// For reasoning that a model was not asked for, and has not shown before.
const STRAY_THOUGHT_TOKENS: usize = 4096;
const MOST_UNREADABLE_ANSWERS: u32 = 3;

/// How one request is to be answered.
#[derive(Clone, Copy, Default)]
pub struct Sampling {
    pub attempt: u32,
    pub temperature: f64,
    pub likely_reply: usize,
    /// What it would take to write the place in full, if that is more.
    pub longest_reply: usize,
    pub thinks: bool,
}

pub struct Asker<'a> {
    pub environment: Environment<'a>,
    pub prepared: &'a Prepared<'a>,
    pub observer: &'a mut dyn Observer,
    pub record: &'a mut Record,
    fit: Fit,
    shared: Context,
    model: Model,
    /// How often each question has been sent, after the same reply.
    times_sent: HashMap<String, u32>,
    /// A reply has run into its cap, perhaps for reasoning that had no marks yet.
    was_cut_short: bool,
}

impl<'a> Asker<'a> {
    pub fn new(
        environment: Environment<'a>,
        prepared: &'a Prepared<'a>,
        model: Model,
        purpose: Purpose,
        record: &'a mut Record,
        observer: &'a mut dyn Observer,
    ) -> Result<Self> {
        let fit = Fit::new(prepared, &model, environment.server.options.max_window.value, purpose)?;
        fit.dialect.value.planning().clone_into(&mut record.planning);
        if purpose != Purpose::Answer {
            environment.server.start_loading(&model, fit.window);
        }
        let shared = fit.context(prepared)?;
        let mut asker = Self {
            environment,
            prepared,
            observer,
            record,
            fit,
            shared,
            model,
            times_sent: HashMap::new(),
            was_cut_short: false,
        };
        asker.record_context();
        Ok(asker)
    }

    pub fn fit(&self) -> &Fit {
        &self.fit
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn learn(&mut self, habits: Habits) {
        if std::mem::replace(&mut self.model.habits, habits) != habits {
            self.environment.server.remember_habits(&self.model);
        }
    }

    pub fn context(&mut self) -> RunContext<'_> {
        RunContext {
            environment: self.environment,
            prepared: self.prepared,
            observer: self.observer,
            record: self.record,
        }
    }

    pub fn requests<'r>(&'r self, files: &'r Workspace, earlier_files: &'r Workspace) -> Requests<'r> {
        self.fit.requests(self.prepared, &self.shared.text, files, earlier_files)
    }

    fn record_context(&mut self) {
        let context = &self.shared;
        (self.record.window, self.record.sent, self.record.withheld) =
            (self.fit.window, context.sent.clone(), context.withheld.clone());
        super::report::shorten(&mut self.record.withheld);
    }

    pub fn shared(&self) -> &Context {
        &self.shared
    }

    pub fn note(&mut self, note: String) {
        self.context().note(note);
    }

    pub fn note_sent(&mut self, sent: Sent) {
        if !self.record.sent.iter().any(|other| other.path == sent.path && other.form == sent.form) {
            self.record.sent.push(sent);
        }
    }

    /// Marks the last reply as not used.
    pub fn refuse(&mut self, why: String) {
        self.observer.event(Event::Note(&why));
        if let Some(last) = self.record.exchanges.last_mut() {
            last.refused = Some(why);
        }
    }

    /// `has_enough` sees the reply so far and may end it.
    pub fn ask(
        &mut self,
        about: &str,
        prompt: Prompt,
        sampling: Sampling,
        has_enough: &mut dyn FnMut(&str) -> bool,
    ) -> Result<Completion> {
        self.ask_if_it_fits(about, prompt, sampling, has_enough)?.ok_or_else(|| self.too_large())
    }

    pub fn too_large(&self) -> Error {
        self.prepared.scope.too_large(&format!("the request does not fit the window of {} tokens", self.fit.window))
    }

    pub fn ask_if_it_fits(
        &mut self,
        about: &str,
        mut prompt: Prompt,
        sampling: Sampling,
        has_enough: &mut dyn FnMut(&str) -> bool,
    ) -> Result<Option<Completion>> {
        let again = if sampling.attempt > 1 { format!(", attempt {}", sampling.attempt) } else { String::new() };
        self.observer.event(Event::Activity(&format!("asking {} for {about}{again}", self.model.name)));
        let reply_room = sampling.likely_reply + self.fit.thinking_room(self.model.will_think(sampling.thinks));
        while prompt.tokens() + reply_room > self.fit.window && self.make_room(&mut prompt, reply_room)? {}
        let sent = [prompt.earlier.last().map(|(_, reply)| reply), Some(&prompt.question), prompt.begun.as_ref()];
        let sent: String = sent.into_iter().flatten().map(Released::as_str).collect();
        let repeats = *self.times_sent.entry(sent).and_modify(|times| *times += 1).or_default();
        let first = match self.model.will_think(sampling.thinks) {
            true => self.prepared.temperature.unwrap_or(THINKING_TEMPERATURE),
            false => sampling.temperature,
        };
        let temperature = (first + HEAT_STEP * f64::from(repeats)).min(first.max(1.0));
        let (sampling, seed) =
            (Sampling { temperature, ..sampling }, (repeats > 0).then(|| self.record.exchanges.len() as u32 + 1));
        loop {
            let completion = self.exchange(about, &prompt, sampling, seed, has_enough)?;
            if completion.end != End::PromptTooLong {
                self.learn_from(&completion, &prompt, sampling);
                self.was_cut_short |= completion.end == End::Length;
                return Ok(Some(completion));
            }
            self.refuse("the server found the prompt too long for the window".to_owned());
            if !self.make_room(&mut prompt, sampling.likely_reply)? {
                return Ok(None);
            }
        }
    }

    fn learn_from(&mut self, completion: &Completion, prompt: &Prompt, sampling: Sampling) {
        let has_thought = !completion.thought.trim().is_empty() || reply::has_thought(completion.reply.text());
        // A schema or a begun reply leaves no room for a thought, and a cut may come before its closing mark.
        let was_free = prompt.choices.is_empty() && prompt.begun.is_none() && completion.end == End::Finished;
        if (has_thought || was_free) && !sampling.thinks && self.model.thinking != Thinking::Always {
            self.learn(Habits { thinks_unasked: has_thought, ..self.model.habits });
        }
        // Later requests are read from the server's cache. Only a real change is kept, so budgets stay steady.
        let is_news = |speed: &usize| self.model.habits.reading_speed.is_none_or(|old| old.abs_diff(*speed) > old / 3);
        if let Some(speed) = completion.reading_speed.filter(is_news)
            && self.record.exchanges.len() == 1
            && !self.prepared.scope.is_a_part()
        {
            self.learn(Habits { reading_speed: Some(speed), ..self.model.habits });
        }
    }

    /// Gives up half the sweep, if there is any.
    fn halve_sweep(&mut self) -> Result<bool> {
        let swept = self.shared.text.tokens().saturating_sub(self.prepared.scope.listed_tokens() + 50);
        if swept == 0 || self.fit.sweep_room == 0 {
            return Ok(false);
        }
        self.fit.sweep_room = swept.min(self.fit.sweep_room) / 2;
        self.shared = self.fit.context(self.prepared)?;
        self.record_context();
        Ok(true)
    }

    /// For a conversation whose first request the server has found too long.
    pub fn show_less(&mut self) -> Result<()> {
        self.fit.budgets = self.fit.budgets.halved();
        self.halve_sweep().map(drop)
    }

    /// When the estimate was too low: gives up half the prompt's sweep, or else takes a larger window, if it can.
    fn make_room(&mut self, prompt: &mut Prompt, likely_reply: usize) -> Result<bool> {
        if !prompt.shared.is_empty() && self.halve_sweep()? {
            prompt.shared = self.shared.text.clone();
            return Ok(true);
        }
        let needed = (prompt.tokens() + likely_reply).max(self.fit.window + 1);
        let larger = window::choose(&self.model, needed, self.environment.server.options.max_window.value);
        self.record.window = larger.max(self.fit.window);
        Ok(std::mem::replace(&mut self.fit.window, self.record.window) < larger)
    }

    fn exchange(
        &mut self,
        about: &str,
        prompt: &Prompt,
        sampling: Sampling,
        seed: Option<u32>,
        has_enough: &mut dyn FnMut(&str) -> bool,
    ) -> Result<Completion> {
        let may_think = self.model.thinking != Thinking::Never || self.was_cut_short;
        let for_thought = self.fit.thinking_room(self.model.will_think(sampling.thinks));
        let for_thought = for_thought.max(if may_think { STRAY_THOUGHT_TOKENS } else { 0 });
        // Enough for code that triples, more on a retry, and never endless.
        let for_code = sampling.likely_reply.max(sampling.longest_reply) * 3 * sampling.attempt.clamp(1, 3) as usize;
        let reply_cap = (for_code + for_thought).min(self.fit.window);
        let request = Request {
            model: &self.model,
            prompt,
            window: self.fit.window,
            reply_cap,
            temperature: sampling.temperature,
            seed,
            thinks: sampling.thinks,
            thought_cap: for_thought,
        };
        let (started, mut so_far, mut writing_time) = (Instant::now(), String::new(), 0.0);
        let outcome = self.environment.server.complete(&request, &mut |progress| {
            so_far += &progress.text[so_far.len()..];
            writing_time = progress.elapsed.as_secs_f64();
            self.observer.event(Event::Tokens {
                text: progress.text,
                written: progress.tokens,
                elapsed: progress.elapsed,
            });
            if has_enough(progress.text) { Flow::Stop } else { Flow::Continue }
        });
        let mut exchange = Exchange {
            model: self.model.name.clone(),
            about: about.to_owned(),
            attempt: sampling.attempt,
            question: prompt.question.as_str().to_owned(),
            reply: so_far,
            refused: outcome.as_ref().err().map(|error| error.cause().to_owned()),
            seconds: started.elapsed().as_secs_f64(),
            ..Exchange::default()
        };
        if let Ok(completion) = outcome.clone() {
            let Completion { reply, answered_by, tokens_read, tokens_cached, tokens_written, tokens_estimated, .. } =
                completion;
            exchange = Exchange {
                reply: reply.text().to_owned(),
                answered_by,
                tokens_read,
                tokens_cached,
                tokens_written,
                tokens_estimated,
                ..exchange
            };
            let per_second = (writing_time > 0.05).then(|| tokens_written.saturating_sub(1) as f64 / writing_time);
            self.observer.event(Event::Answered { written: tokens_written, per_second });
        }
        if let Some(other) = exchange.answered_by.as_ref().filter(|other| !is_same_model(other, &exchange.model)) {
            let message = format!("`{other}` answered, though `{}` was asked", exchange.model);
            self.context().warn(Warning::new(WarningKind::OtherModel, message));
        }
        self.record.add(exchange);
        outcome
    }

    /// The positions of the choices that the model makes. An answer that cannot be read is asked for again.
    pub fn choose(&mut self, about: &str, mut prompt: Prompt, attempt: u32) -> Result<Vec<usize>> {
        let sampling =
            Sampling { attempt, likely_reply: ANSWER_TOKENS.max(prompt.most_choices * 8), ..Sampling::default() };
        for tries in 0..MOST_UNREADABLE_ANSWERS {
            // A model that starts to repeat itself has said all it has to say.
            let is_repeating = |text: &str| {
                let chosen = prompt.chosen(reply::after_thinking(text));
                chosen
                    .split_last()
                    .is_some_and(|(last, earlier)| earlier.contains(last) && text.trim_start().starts_with('{'))
            };
            let completion = self
                .ask(about, prompt.clone(), sampling, &mut |text| text.ends_with(['"', ',']) && is_repeating(text))?;
            let mut chosen: Vec<usize> = Vec::new();
            for index in prompt.chosen(answer_in(&completion)) {
                chosen.extend((!chosen.contains(&index)).then_some(index));
            }
            if !chosen.is_empty() {
                return Ok(chosen);
            }
            self.refuse("the answer names none of the choices".to_owned());
            let form = Released::fixed("Answer in this form, with the exact words: {\"answer\": [\"...\"]}");
            prompt.question = Released::join([&prompt.question].into_iter().chain((tries == 0).then_some(&form)), "\n");
        }
        Err(Error::failed(format!("the model's answer for {about} could not be read"))
            .cure("Name the definitions with `func`, or try another model. `inlane show` has the answers.")
            .of_the_model())
    }
}

/// Some servers put the JSON in the field for reasoning. Names that reasoning merely weighs are no answer.
fn answer_in(completion: &Completion) -> &str {
    let (text, is_json) =
        (reply::after_thinking(completion.reply.text()), |text: &str| text.trim_start().starts_with('{'));
    match completion.end {
        _ if text.trim().is_empty() && is_json(&completion.thought) => &completion.thought,
        End::Length | End::Loop if !is_json(text) => "",
        _ => text,
    }
}
