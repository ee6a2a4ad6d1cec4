//! How a task fits a model: its dialect, what it is shown, the window, and the room that is left for sweeps.

use super::prepared::Prepared;
use crate::budgets::Budgets;
use crate::dialect::conversation::{Opening, Transcript};
use crate::dialect::{Dialect, likely_reply};
use crate::error::{Error, Result};
use crate::intent::{Action, Ranking, Step};
use crate::model::{Model, Prompt, Setting, Thinking, window};
use crate::scope::{Context, Released, Workspace};

/// Room that a run keeps for what later requests add: earlier edits, a remark, a check's output.
const LATER_TOKENS: usize = 400;
const CHECK_OUTPUT_TOKENS: usize = 1200;
const THINKING_TOKENS: usize = 16_384;
pub const PROSE_TOKENS: usize = 1000;
pub const ANSWER_TOKENS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Change,
    /// A model of any size picks places from a list, and sees only names.
    Draft,
    /// It answers in words, and its first message is the caller's to fit.
    Answer,
}

pub struct FirstRequest {
    pub about: String,
    /// Those whose places it shows.
    pub steps: Vec<Step>,
    pub prompt: Prompt,
    /// How many tokens its reply is likely to take.
    pub reply: usize,
}

pub struct Fit {
    pub dialect: Setting<Dialect>,
    pub is_small: bool,
    /// Whether the task has the model think about all its code.
    pub thinks: bool,
    pub budgets: Budgets,
    /// The stated steps. For a guided model, in pieces where a place is too large for the window.
    pub steps: Vec<Step>,
    pub window: usize,
    pub largest_window: usize,
    largest_request: usize,
    pub sweep_room: usize,
}

impl Fit {
    pub fn new(prepared: &Prepared, model: &Model, cap: Option<u64>, purpose: Purpose) -> Result<Self> {
        let (scope, files, largest) = (&prepared.scope, &prepared.files, window::largest(model, cap));
        let mut dialect = Dialect::choose(model, prepared.planning);
        let is_small = dialect.value == Dialect::Guided;
        let mut budgets =
            Budgets::new(largest.saturating_sub(scope.listed_tokens()), model.habits.reading_speed, is_small);
        if purpose == Purpose::Draft {
            (dialect.value, budgets) = (Dialect::Guided, budgets.without_code());
        }
        if purpose == Purpose::Answer {
            let budgets = Budgets {
                declarations: 0,
                ..Budgets::new(largest.saturating_sub(scope.listed_tokens()), model.habits.reading_speed, false)
            };
            let first = scope.prompt.tokens() + PROSE_TOKENS;
            let window = window::choose(model, scope.listed_tokens() + first, cap);
            return Ok(Self {
                dialect,
                is_small,
                thinks: false,
                budgets,
                steps: Vec::new(),
                window,
                largest_window: largest,
                largest_request: first.min(largest),
                sweep_room: 0,
            });
        }
        let mut fit = Self {
            dialect,
            is_small,
            thinks: prepared.thinks == Some(true) && model.thinking != Thinking::Never,
            budgets,
            steps: prepared.stated.steps.clone(),
            window: largest,
            largest_window: largest,
            largest_request: 0,
            sweep_room: 0,
        };
        if fit.dialect.value == Dialect::Guided {
            fit.steps = prepared.stated.steps.iter().flat_map(|step| fit.fitted(prepared, files, step)).collect();
        }
        let requests = fit.first_requests(prepared, &Context::default());
        fit.largest_request = requests.iter().map(|it| it.prompt.tokens() + it.reply).max().unwrap_or(0);
        if fit.largest_request > largest {
            return Err(too_large(fit.largest_request, largest));
        }
        // A larger window later would mean loading the model again, and reading everything again.
        let for_checks = if prepared.checks.is_empty() { 0 } else { CHECK_OUTPUT_TOKENS };
        let later = LATER_TOKENS + for_checks + fit.thinking_room(model.will_think(fit.thinks));
        let essential = scope.listed_tokens() + fit.largest_request + later;
        let sweep_room = budgets.declarations.min(largest.saturating_sub(essential));
        let context = scope.context(|| prepared.sight(), largest - fit.largest_request, sweep_room)?;
        let swept = context.text.tokens().saturating_sub(scope.listed_tokens());
        Ok(Self { window: window::choose(model, essential + swept + fit.growth(prepared), cap), sweep_room, ..fit })
    }

    /// What later requests are likely to need beyond the first.
    fn growth(&self, prepared: &Prepared) -> usize {
        let files = &prepared.files;
        match self.dialect.value {
            Dialect::Conversation if prepared.scope.may_read_several() => 2 * self.budgets.look_up,
            Dialect::Guided if prepared.stated.leaves_a_choice => {
                let ranking = Ranking::new(files, &files.ids().collect::<Vec<_>>(), &prepared.words());
                let likeliest = ranking.places.iter().filter(|it| it.is_leaf).take(3);
                likeliest.map(|it| 2 * likely_reply(&files[it.file], &it.place)).max().unwrap_or(0)
            }
            _ => 0,
        }
    }

    pub fn thinking_room(&self, will_think: bool) -> usize {
        if will_think { THINKING_TOKENS.min(self.largest_window / 2) } else { 0 }
    }

    pub fn context(&self, prepared: &Prepared) -> Result<Context> {
        prepared.scope.context(|| prepared.sight(), self.largest_window - self.largest_request, self.sweep_room)
    }

    pub fn opening<'a>(&'a self, prepared: &'a Prepared, context: &'a Context, files: &'a Workspace) -> Opening<'a> {
        Opening {
            scope: &prepared.scope,
            stated: &prepared.stated,
            error: &prepared.error,
            last_change: &prepared.last_change,
            context,
            files,
            budgets: &self.budgets,
        }
    }

    /// The requests that are known before the model has answered.
    pub fn first_requests(&self, prepared: &Prepared, context: &Context) -> Vec<FirstRequest> {
        if self.dialect.value == Dialect::Guided {
            return self.first_guided_requests(prepared, &context.text);
        } else if self.steps.iter().any(|step| step.action != Action::Write) {
            return Vec::new();
        }
        let opening = self.opening(prepared, context, &prepared.files);
        let transcript = Transcript::new(&context.text, self.thinks);
        let prompt = transcript.prompt(opening.message(&transcript, &Released::default()));
        vec![FirstRequest { about: opening.about(), steps: self.steps.clone(), prompt, reply: opening.likely_reply() }]
    }
}

fn too_large(needed: usize, window: usize) -> Error {
    Error::usage(format!("a place and its reply need about {needed} tokens, and the window holds {window}"))
        .cure("Grant a smaller piece with `func`, or use a larger window (--max-window) or model.")
        .of_the_model()
}
