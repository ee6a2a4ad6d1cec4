//! What a run tells its front end, and what it asks of it.

use std::time::Duration;

use crate::error::{Problem, Result};
use crate::journal::record::Record;
use crate::scope::Admitted;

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
        /// The reply so far.
        text: &'a str,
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
    /// The next words of an answer.
    Text(&'a str),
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

/// A front end that cannot ask says no.
pub trait Observer {
    fn event(&mut self, event: Event);

    fn review_plan(&mut self, _steps: &[String], _others: &[String]) -> Result<PlanReview> {
        Ok(PlanReview::Go)
    }

    fn review(&mut self, _about: &str, _diff: &str) -> Result<Review> {
        Ok(Review::Reject)
    }

    /// Whether the run may change `more` too, which are entries of a task.
    fn may_widen(&mut self, _more: &[String]) -> Result<bool> {
        Ok(false)
    }

    /// The last word before any file is written. An error ends the run.
    fn before_writing(&mut self, _changes: &[Admitted]) -> Result<()> {
        Ok(())
    }
}
