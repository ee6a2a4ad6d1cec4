//! Shows a run as it goes: one live line on a terminal, plain lines when piped.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::review::Reviewer;
use super::stop_keys::StopKeys;
use super::{ask, print, summary};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::run::{Event, Observer, PlanReview, Review};
use crate::words;

pub struct Progress {
    cancel: Cancel,
    reviewer: Reviewer,
    /// The caller prints the results itself, as JSON.
    is_quiet: bool,
    activity: String,
    line: Option<ProgressBar>,
    /// Of a big job. It is hidden while anything else is said.
    bar: Option<ProgressBar>,
    pub says_yes: bool,
    /// In the menu, Enter and Esc stop the run.
    pub keys: Option<StopKeys>,
}

impl Progress {
    pub fn new(cancel: &Cancel, is_quiet: bool) -> Self {
        Self {
            cancel: cancel.clone(),
            reviewer: Reviewer::new(cancel),
            is_quiet,
            activity: String::new(),
            line: None,
            bar: None,
            says_yes: false,
            keys: None,
        }
    }

    fn begin(&mut self, activity: &str) {
        self.end(None);
        self.activity = words::headline(&words::printable(activity), 200);
        if !is_live() {
            return print::aside(print::DIM, "", &self.activity);
        }
        let style = ProgressStyle::with_template("{spinner} {wide_msg} {prefix}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let line = ProgressBar::new_spinner().with_style(style).with_message(self.activity.clone());
        line.enable_steady_tick(Duration::from_millis(100));
        self.line = Some(line);
    }

    fn advance(&mut self, left: usize, total: usize, noun: &str, last: &str) {
        let (still, last) =
            (format!("{} left to ask for", words::count(left, noun)), words::headline(&words::printable(last), 200));
        if self.bar.is_none() {
            self.end(None);
        }
        if !is_live() {
            return print::aside(print::DIM, "", &format!("{last}; {still}"));
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {bar:24} {prefix}{time}  {wide_msg}");
            let time = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                if !state.eta().is_zero() {
                    _ = write!(out, ", about {:#}", HumanDuration(state.eta()));
                }
            };
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).with_key("time", time);
            let bar = ProgressBar::new(total as u64).with_style(style);
            bar.set_position((total - left) as u64);
            bar.reset_eta();
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        bar.set_length(total as u64);
        bar.set_position((total - left) as u64);
        bar.set_prefix(still);
        bar.set_message(last);
    }

    /// Leaves the activity on the screen, with its result if it has one.
    fn end(&mut self, result: Option<&str>) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
        match (self.line.take(), result) {
            (Some(line), result) => {
                line.finish_and_clear();
                print::aside(
                    print::DIM,
                    &[self.activity.as_str()].into_iter().chain(result).collect::<Vec<_>>().join(": "),
                    "",
                );
            }
            (None, Some(result)) => print::aside(print::DIM, "", &format!("  {result}")),
            (None, None) => {}
        }
    }
}

fn is_live() -> bool {
    std::io::stderr().is_terminal() && !std::env::var("TERM").is_ok_and(|term| term == "dumb")
}

fn pace(written: usize, per_second: Option<f64>) -> String {
    words::count(written, "token") + &per_second.map_or(String::new(), |rate| format!(", {rate:.1}/s"))
}

impl Observer for Progress {
    fn event(&mut self, event: Event) {
        match event {
            Event::Task { total: 1, .. } => {}
            Event::Task { name, position, total } => {
                print::aside(print::BOLD, &format!("[{}/{total}] {name}", position + 1), "")
            }
            Event::Activity(activity) => self.begin(activity),
            Event::Planned(steps) => {
                self.end(None);
                steps.iter().for_each(|step| print::aside(print::DIM, "plan: ", step));
            }
            Event::Tokens { written, elapsed, .. } => {
                let per_second = (written > 1).then(|| (written - 1) as f64 / elapsed.as_secs_f64().max(0.001));
                self.line.iter().for_each(|line| line.set_prefix(pace(written, per_second)));
            }
            Event::Answered { written, per_second } => self.end(Some(&pace(written, per_second))),
            Event::Progress { left, total, noun, last } => self.advance(left, total, noun, last),
            Event::Text(_) if self.is_quiet => {}
            Event::Text(text) => {
                self.end(None);
                print::piece(text);
            }
            Event::Note(note) => {
                self.end(None);
                print::note(note);
            }
            Event::Warning(problem) => {
                self.end(None);
                print::warning(problem);
            }
            Event::Finished(record) => {
                self.end(None);
                let was_watching = self.keys.take().is_some();
                print::problems(&record.errors);
                if !self.is_quiet {
                    summary::print_result(record);
                }
                self.keys = was_watching.then(|| StopKeys::watch(&self.cancel));
            }
        }
    }

    fn review_plan(&mut self, steps: &[String], others: &[String]) -> Result<PlanReview> {
        self.end(None);
        self.reviewer.plan(steps, others)
    }

    fn may_widen(&mut self, more: &[String]) -> Result<bool> {
        self.end(None);
        print::aside(print::BOLD, "The check now points at more, so the task would also change:", "");
        more.iter().for_each(|entry| print::aside(print::DIM, "  ", entry));
        let was_watching = self.keys.take().is_some();
        let is_allowed = self.says_yes || (ask::has_terminal() && ask::yes_or_no("Allow it?", true)?);
        self.keys = was_watching.then(|| StopKeys::watch(&self.cancel));
        Ok(is_allowed)
    }

    fn review(&mut self, about: &str, diff: &str) -> Result<Review> {
        self.end(None);
        self.reviewer.change(about, diff)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.end(None);
    }
}
