//! The questions of `--review`: by keys on a terminal, and otherwise one line of standard input for each.

use std::sync::mpsc;

use super::{ask, print};
use crate::cancel::{Cancel, POLL};
use crate::error::{Error, Kind, Result};
use crate::run::{PlanReview, Review};
use crate::words;

pub struct Reviewer {
    cancel: Cancel,
    /// A line that said nothing about the plan, and so answers the next change.
    unused_line: Option<String>,
}

fn left() -> Error {
    Error::new(Kind::Declined, "the review was left, so nothing was written")
}

impl Reviewer {
    pub fn new(cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), unused_line: None }
    }

    /// At the end of the input nobody is left to ask, so that leaves the review.
    fn read_line(&mut self) -> Result<String> {
        if let Some(line) = self.unused_line.take() {
            return Ok(line);
        }
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(std::io::stdin().lines().next().and_then(Result::ok)));
        loop {
            self.cancel.check()?;
            if let Ok(line) = receiver.recv_timeout(POLL) {
                let ended = || {
                    Error::new(Kind::Declined, "the input ended before the review did, so nothing was written")
                        .cure("Give one line for each change.")
                };
                return line.map(|line| line.trim().to_owned()).ok_or_else(ended);
            }
        }
    }

    /// `others` are the steps that could be added.
    pub fn plan(&mut self, steps: &[String], others: &[String]) -> Result<PlanReview> {
        print::aside(print::BOLD, "The plan:", if steps.is_empty() { " nothing" } else { "" });
        steps.iter().zip(1..).for_each(|(step, number)| print::aside(print::DIM, &format!("{number:3}. "), step));
        if !ask::has_terminal() {
            return self.plan_from_input(steps, others);
        }
        // A lone step with no other to add is judged by its change.
        if steps.len() == 1 && others.is_empty() {
            return Ok(PlanReview::Go);
        }
        loop {
            let answer =
                match ask::one_of("The plan", &["Go ahead", "Strike a step", "Add a step"])?.ok_or_else(left)? {
                    0 => Some(PlanReview::Go),
                    1 if !steps.is_empty() => ask::one_of("Strike", steps)?.map(PlanReview::Strike),
                    2 if !others.is_empty() => ask::one_of("Add", others)?.map(PlanReview::Add),
                    _ => None,
                };
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
    }

    fn plan_from_input(&mut self, steps: &[String], others: &[String]) -> Result<PlanReview> {
        print::aside(
            print::BOLD,
            "`go`, `strike NUMBER`, `plan STEP` to add one, or the answer for the first change",
            "",
        );
        let line = self.read_line()?;
        match line.split_once(' ') {
            Some(("strike", number)) => match number.parse::<usize>() {
                Ok(number) if (1..=steps.len()).contains(&number) => Ok(PlanReview::Strike(number - 1)),
                _ => Err(Error::usage(format!("the plan has no step {number}"))
                    .cure("Give the number that stands before it.")),
            },
            Some(("plan", step)) => {
                let starts = [format!("{step} in "), format!("edit {step} in ")];
                let is_it = |other: &String| other == step || starts.iter().any(|start| other.starts_with(start));
                let unknown = || {
                    Error::usage(format!("`{step}` is no step that could be added"))
                        .cure(words::suggestion(step, others.iter().map(String::as_str)))
                };
                others.iter().position(is_it).map(PlanReview::Add).ok_or_else(unknown)
            }
            _ => {
                self.unused_line = Some(line).filter(|line| line != "go");
                Ok(PlanReview::Go)
            }
        }
    }

    pub fn change(&mut self, about: &str, diff: &str) -> Result<Review> {
        print::diff_aside(diff);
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
            match ask::one_of(&words::printable(about), &["Accept", "Reject", "Send back with a remark"])?
                .ok_or_else(left)?
            {
                0 => return Ok(Review::Accept),
                1 => return Ok(Review::Reject),
                _ => {
                    if let Some(remark) =
                        ask::text("Remark:", "What should be different?")?.filter(|remark| !remark.is_empty())
                    {
                        return Ok(Review::SendBack(remark));
                    }
                }
            }
        }
    }
}
