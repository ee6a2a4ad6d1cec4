//! How a task's requests fit a model: the window, and the room that is left for sweeps.

use super::prepared::Prepared;
use super::work::Work;
use crate::error::{Error, Result};
use crate::model::{Model, Thinking, window};
use crate::scope::Context;

/// Room that a run keeps for what later requests add: earlier edits, a remark, a check's output.
const LATER_TOKENS: usize = 400;
const CHECK_OUTPUT_TOKENS: usize = 1200;
pub const THINKING_TOKENS: usize = 4096;

pub struct Fit {
    pub work: Vec<Work>,
    pub window: usize,
    largest_request: usize,
    pub sweep_room: usize,
}

impl Fit {
    pub fn new(prepared: &Prepared, model: &Model, cap: Option<u64>) -> Result<Self> {
        let (scope, largest) = (&prepared.scope, window::largest(model, cap));
        let work = prepared.first_work(largest);
        let largest_request = prepared.largest_request(&work);
        if largest_request > largest {
            return Err(too_large(largest_request, largest));
        }
        let for_checks = if prepared.checks.commands.is_empty() { 0 } else { CHECK_OUTPUT_TOKENS };
        let for_thinking = if model.thinking == Thinking::Always { THINKING_TOKENS } else { 0 };
        let essential = scope.listed_tokens() + largest_request + LATER_TOKENS + for_checks + for_thinking;
        let sweep_window = if cap.is_some() {
            largest
        } else {
            largest.min(window::SWEEP_WINDOW.max(essential + window::SWEEP_WINDOW / 4))
        };
        let sweep_room = sweep_window.saturating_sub(essential);
        let window = window::choose(model, essential + scope.swept_tokens(sweep_room), cap);
        Ok(Self { work, window, largest_request, sweep_room: sweep_room.min(window.saturating_sub(essential)) })
    }

    pub fn context(&self, prepared: &Prepared) -> Result<Context> {
        prepared.scope.context(self.window - self.largest_request.min(self.window), self.sweep_room)
    }
}

fn too_large(needed: usize, window: usize) -> Error {
    Error::usage(format!("a target and its reply need about {needed} tokens, and the window holds {window}"))
        .cure("Grant a smaller piece with `func`, or use a larger window (--max-window) or model.")
}
