//! What a run tells its front end, and what it asks of it.

use std::time::Duration;

use crate::error::{Problem, Result};
use crate::journal::record::Record;

pub enum Event<'a> {
    Task {
        name: &'a str,
        position: usize,
        total: usize,
    },
    Activity(&'a str),
    /// The steps that are about to be done, where the task did not state them itself.
    Planned(&'a [String]),
    Tokens {
        written: usize,
        elapsed: Duration,
    },
    Answered {
        written: usize,
        per_second: Option<f64>,
    },
    /// A big job has got this far. `noun` is what it counts, in the singular, and `last` what has just happened.
    Progress {
        left: usize,
        total: usize,
        noun: &'static str,
        last: &'a str,
    },
    Note(&'a str),
    Warning(&'a Problem),
    Finished(&'a Record),
}

pub enum Review {
    Accept,
    Reject,
    SendBack(String),
}

pub enum PlanReview {
    Go,
    /// The position of a step.
    Strike(usize),
    /// The position of one that could be added.
    Add(usize),
}

pub trait Observer {
    fn review_plan(&mut self, steps: &[String], others: &[String]) -> Result<PlanReview>;
    /// Whether the run may change `more` too, which are entries of a task.
    fn may_widen(&mut self, more: &[String]) -> Result<bool>;
    fn event(&mut self, event: Event);
    fn review(&mut self, about: &str, diff: &str) -> Result<Review>;
}
