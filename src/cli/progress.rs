//! Shows a run as it goes: one live line on a terminal, plain lines when piped.

use std::io::IsTerminal;
use std::sync::mpsc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::stop_keys::StopKeys;
use super::{ask, print, summary};
use crate::cancel::{Cancel, POLL};
use crate::error::{Error, Result};
use crate::run::{Event, Observer, Review};
use crate::words;

pub struct Progress {
    cancel: Cancel,
    /// The caller prints the results itself, as JSON.
    is_quiet: bool,
    step: String,
    line: Option<ProgressBar>,
    /// In the menu, Enter and Esc stop the run.
    pub keys: Option<StopKeys>,
}

impl Progress {
    pub fn new(cancel: &Cancel, is_quiet: bool) -> Self {
        Self { cancel: cancel.clone(), is_quiet, step: String::new(), line: None, keys: None }
    }

    fn begin(&mut self, step: &str) {
        self.end(None);
        self.step = words::headline(&words::printable(step), 200);
        if !std::io::stderr().is_terminal() || std::env::var("TERM").is_ok_and(|term| term == "dumb") {
            return print::aside(print::DIM, "", &self.step);
        }
        let style = ProgressStyle::with_template("{spinner} {wide_msg} {prefix}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let line = ProgressBar::new_spinner().with_style(style).with_message(self.step.clone());
        line.enable_steady_tick(Duration::from_millis(100));
        self.line = Some(line);
    }

    /// Leaves the step on the screen, with its result if it has one.
    fn end(&mut self, result: Option<&str>) {
        match (self.line.take(), result) {
            (Some(line), result) => {
                line.finish_and_clear();
                print::aside(
                    print::DIM,
                    &[self.step.as_str()].into_iter().chain(result).collect::<Vec<_>>().join(": "),
                    "",
                );
            }
            (None, Some(result)) => print::aside(print::DIM, "", &format!("  {result}")),
            (None, None) => {}
        }
    }

    /// For a review whose answers are piped in. The end of the input rejects.
    fn read_line(&self) -> Result<String> {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            sender.send(std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default())
        });
        loop {
            self.cancel.check()?;
            if let Ok(line) = receiver.recv_timeout(POLL) {
                return Ok(line.trim().to_owned());
            }
        }
    }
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
            Event::Step(step) => self.begin(step),
            Event::Tokens { written, elapsed } => {
                let per_second = (written > 1).then(|| (written - 1) as f64 / elapsed.as_secs_f64().max(0.001));
                self.line.iter().for_each(|line| line.set_prefix(pace(written, per_second)));
            }
            Event::Answered { written, per_second } => self.end(Some(&pace(written, per_second))),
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

    fn review(&mut self, about: &str, diff: &str) -> Result<Review> {
        self.end(None);
        print::diff_lines(diff).for_each(|(style, line)| print::aside(style, line, ""));
        if !ask::has_terminal() {
            print::aside(print::BOLD, &format!("{about}: y to accept, n to reject, or a remark to send it back"), "");
            let line = self.read_line()?;
            return Ok(match line.to_lowercase().as_str() {
                "y" | "yes" | "a" | "accept" => Review::Accept,
                "" | "n" | "no" | "r" | "reject" => Review::Reject,
                _ => Review::SendBack(line),
            });
        }
        loop {
            match ask::one_of(&words::printable(about), &["Accept", "Reject", "Send back with a remark"])? {
                Some(0) => return Ok(Review::Accept),
                Some(1) => return Ok(Review::Reject),
                Some(_) => {
                    if let Some(remark) =
                        ask::text("Remark:", "What should be different?")?.filter(|remark| !remark.is_empty())
                    {
                        return Ok(Review::SendBack(remark));
                    }
                }
                None => {
                    return Err(Error::new(
                        crate::error::Kind::Declined,
                        "the review was left, so nothing was written",
                    ));
                }
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.end(None);
    }
}
