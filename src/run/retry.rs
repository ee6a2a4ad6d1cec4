//! The attempts of one model at a task, and what follows each setback.

use std::time::Instant;

use super::checks::verify::Failure;
use crate::console::Progress;
use crate::error::{Error, Kind};
use crate::intent::Stated;
use crate::scope::{Place, Released};
use crate::task::DEFAULT_ATTEMPTS;

/// Where the steps of an attempt come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The task, and the model where the task leaves a choice.
    Task,
    SamePlaces,
    /// The failed check's output, read like any error.
    CheckOutput,
    /// The same, after a change that mended some failures and broke nothing. Later fresh starts keep that change.
    Progress,
    /// The first places again, or the suspect with this number, without the changes since the last progress.
    Afresh(Option<usize>),
    /// What the closing check found undone.
    LooseEnds,
    /// Other places, with every change taken back, since it may have been made in the wrong one.
    OtherPlaces,
    /// Short files are retyped, as a last resort.
    WholeFiles,
}

pub enum Setback {
    /// The files are as they were, or as they were when a check failed.
    NothingNew,
    CheckFailed(Failure),
    Unfinished(Error),
    /// The change skips or removes a part of the check. With what the model is told.
    Weakened(Error, Released),
}

pub enum Stop {
    /// The next model of the ladder may do better.
    OutOfAttempts(Error),
    Fatal(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        if error.is_the_models { Self::OutOfAttempts(error) } else { Self::Fatal(error) }
    }
}

/// How long one model may try.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub attempts: u32,
    pub deadline: Option<Instant>,
}

/// What the grant leaves open after a setback.
#[derive(Clone, Copy, Default)]
pub struct RetryOptions {
    /// Whether it has places beyond those that the task states.
    has_other_places: bool,
    /// Whether the first places were the model's choice, and so may be the wrong ones.
    were_chosen: bool,
    /// Whether the work is small enough to be given up and done again.
    can_restart: bool,
    suspects: usize,
}

impl RetryOptions {
    pub fn of(stated: &Stated) -> Self {
        let are_edits = stated.steps.iter().all(|step| matches!(step.place, Place::Definition(_)));
        Self {
            has_other_places: stated.leaves_a_choice,
            were_chosen: stated.needs_a_plan,
            can_restart: !stated.leaves_a_choice
                && are_edits
                && (stated.steps.len() == 1 || !stated.suspects.is_empty()),
            suspects: stated.suspects.len(),
        }
    }
}

/// Refused replies and setbacks spend the same attempts. Within one attempt, each step counts for itself.
pub struct Attempts {
    allowance: Allowance,
    options: RetryOptions,
    /// The attempt that the present steps started in, counted from 1.
    current: u32,
    /// The highest that any of them has reached.
    reached: u32,
    /// How the files fail as they are now.
    failure: Option<Failure>,
    /// How they fail at the point that a fresh start goes back to.
    best: Option<Failure>,
    /// The last failure of a check on an edit. It is what the user needs to hear of.
    verdict: Option<Error>,
    /// Setbacks since the last progress, and since the last fresh start.
    fruitless: u32,
    argued: u32,
    restarts: usize,
    remark: Released,
}

impl Attempts {
    pub fn new(allowance: Allowance, options: RetryOptions) -> Self {
        let (failure, best, verdict, remark) = Default::default();
        Self {
            allowance,
            options,
            current: 1,
            reached: 1,
            failure,
            best,
            verdict,
            fruitless: 0,
            argued: 0,
            restarts: 0,
            remark,
        }
    }

    /// The checks fail so without any edit, and the task is to mend that.
    pub fn start_from(&mut self, baseline: &Failure) {
        self.best.get_or_insert_with(|| baseline.clone());
    }

    pub fn current(&self) -> u32 {
        self.current
    }

    pub fn used(&self) -> u32 {
        self.reached
    }

    pub fn allows_retries(&self) -> bool {
        self.allowance.attempts > 1
    }

    /// Not in a repair: that must change lines which no prompt names, and its check judges the edit sooner.
    pub fn allows_second_thoughts(&self) -> bool {
        self.allows_retries() && self.best.is_none()
    }

    /// Whether it is time for last resorts. Within a time budget, they come round again and again.
    pub fn is_last(&self, attempt: u32) -> bool {
        attempt >= self.allowance.attempts
            || (self.allowance.deadline.is_some() && attempt.is_multiple_of(DEFAULT_ATTEMPTS))
    }

    pub fn is_spent(&self, attempt: u32) -> bool {
        attempt >= self.allowance.attempts || self.allowance.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// In a repair, once plainly asking has not worked.
    pub fn wants_diagnosis(&self) -> bool {
        self.best.is_some() && self.fruitless > 0
    }

    pub fn is_stuck(&self) -> bool {
        self.fruitless >= DEFAULT_ATTEMPTS
    }

    /// What the model is told of the last setback.
    pub fn remark(&self) -> &Released {
        &self.remark
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// How the checks fail with the files as they are, if that is known.
    pub fn unmended(&self) -> Option<&Failure> {
        self.failure.as_ref().or(self.best.as_ref())
    }

    /// The attempt that a step goes on with after a refused reply in `attempt`.
    pub fn after_refusal(&mut self, attempt: u32, error: Error) -> Result<u32, Stop> {
        if self.is_spent(attempt) {
            return Err(Stop::OutOfAttempts(self.verdict.clone().unwrap_or(error)));
        }
        self.reached = self.reached.max(attempt + 1);
        Ok(attempt + 1)
    }

    pub fn after(&mut self, setback: Setback) -> Result<Basis, Stop> {
        let (basis, error) = match setback {
            Setback::Unfinished(error) => (Basis::LooseEnds, error),
            Setback::CheckFailed(failure) => {
                let error = self.verdict.insert(failure.error.clone()).clone();
                (self.after_failure(failure), error)
            }
            Setback::Weakened(error, remark) => {
                (self.fruitless, self.failure) = (self.fruitless + 1, self.best.clone());
                self.remark = Released::join(
                    self.best.iter().map(Failure::remark).collect::<Vec<_>>().iter().chain([&remark]),
                    "\n",
                );
                (Basis::Afresh(None), self.verdict.insert(error).clone())
            }
            Setback::NothingNew => {
                let cure = "Name the function to change, say more exactly what to do, or try a larger model.";
                let unchanged = Error::new(Kind::Failed, "the model changed nothing").cure(cure);
                (self.after_nothing_new(), self.verdict.clone().unwrap_or(unchanged))
            }
        };
        if self.is_spent(self.reached) {
            return Err(Stop::OutOfAttempts(error));
        }
        (self.current, self.reached) = (self.reached + 1, self.reached + 1);
        Ok(basis)
    }

    fn elsewhere(&self) -> Basis {
        if self.options.has_other_places && self.options.were_chosen { Basis::OtherPlaces } else { Basis::SamePlaces }
    }

    fn after_failure(&mut self, failure: Failure) -> Basis {
        let since = |earlier: &Option<Failure>| earlier.as_ref().map(|it| failure.failures.since(&it.failures));
        let (since_best, is_as_before) = (since(&self.best), since(&self.failure) == Some(Progress::Same));
        (self.remark, self.failure) = (failure.remark(), Some(failure));
        if since_best == Some(Progress::Better) {
            (self.best, self.fruitless, self.argued) = (self.failure.clone(), 0, 0);
            return Basis::Progress;
        }
        (self.fruitless, self.argued) = (self.fruitless + 1, self.argued + 1);
        // New code may need two rounds of mending. A repair that has gone astray is better begun again.
        let patience = if self.best.is_some() { 1 } else { 2 };
        if self.options.can_restart && (self.argued > patience || self.is_last_chance_of_suspects()) {
            self.restart()
        } else if is_as_before && self.options.were_chosen {
            self.elsewhere()
        } else {
            Basis::CheckOutput
        }
    }

    fn after_nothing_new(&mut self) -> Basis {
        self.fruitless += 1;
        if self.options.can_restart && (self.best.is_some() || self.options.suspects > 0) {
            // A model that finds no fault in the first place may be right. An odd count gives a suspect its turn.
            if self.verdict.is_none() && self.restarts == 0 {
                self.restarts = 1;
            }
            return self.restart();
        } else if self.failure.is_some() {
            return self.elsewhere();
        }
        let unchanged = Released::fixed("Your last answer changed nothing. Make the change.");
        self.remark =
            Released::join(self.best.iter().map(Failure::remark).collect::<Vec<_>>().iter().chain([&unchanged]), "\n");
        match self.options.has_other_places {
            true if self.is_last(self.reached + 1) => Basis::WholeFiles,
            true if self.options.were_chosen || self.reached > 1 => Basis::OtherPlaces,
            _ => Basis::SamePlaces,
        }
    }

    fn is_last_chance_of_suspects(&self) -> bool {
        self.options.suspects > 0 && self.restarts == 0 && self.reached + 1 >= self.allowance.attempts
    }

    /// The first places take turns with the suspects.
    fn restart(&mut self) -> Basis {
        self.restarts += usize::from(self.is_last_chance_of_suspects());
        let earlier = |failure: &Failure| Released::fill("An earlier try failed the check:\n{}", &[&failure.shown]);
        self.remark =
            self.best.as_ref().map(Failure::remark).or(self.failure.as_ref().map(earlier)).unwrap_or_default();
        let suspect = (self.restarts / 2).checked_rem(self.options.suspects).filter(|_| self.restarts % 2 == 1);
        (self.failure, self.argued, self.restarts) = (self.best.clone(), 0, self.restarts + 1);
        Basis::Afresh(suspect)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::console::Failures;

    const CHOSEN: RetryOptions =
        RetryOptions { has_other_places: true, were_chosen: true, can_restart: false, suspects: 0 };

    fn allowing(attempts: u32, options: RetryOptions) -> Attempts {
        Attempts::new(Allowance { attempts, deadline: None }, options)
    }

    fn failure(output: &str) -> Failure {
        let (error, failures) = (Error::new(Kind::Verify, output), Failures::of(output));
        Failure {
            error,
            shown: Released::default(),
            output: output.to_owned(),
            whole_output: output.into(),
            failures,
            timed_out: false,
        }
    }

    fn failed(output: &str) -> Setback {
        Setback::CheckFailed(failure(output))
    }

    #[test]
    fn a_repair_builds_on_progress_argues_once_and_takes_turns_with_its_suspects() {
        let mut attempts = allowing(9, RetryOptions { can_restart: true, suspects: 1, ..RetryOptions::default() });
        attempts.start_from(&failure("FAILED a\nFAILED b"));
        let checks =
            ["FAILED b", "FAILED c", "FAILED d", "FAILED b", "FAILED b", "FAILED c", "FAILED c"].map(failed).into();
        assert_eq!(
            outcomes(attempts, checks),
            [
                "Progress", "CheckOutput", "Afresh(None)", "CheckOutput", "Afresh(Some(0))", "CheckOutput",
                "Afresh(None)"
            ]
        );
    }

    #[test]
    fn a_suspect_is_tried_before_few_attempts_run_out() {
        let attempts = allowing(3, RetryOptions { can_restart: true, suspects: 1, ..RetryOptions::default() });
        assert_eq!(outcomes(attempts, vec![failed("a"), failed("b")]), ["CheckOutput", "Afresh(Some(0))"]);
    }

    #[test]
    fn a_spent_budget_ends_the_attempts() {
        let attempts =
            Attempts::new(Allowance { attempts: 9, deadline: Some(Instant::now()) }, RetryOptions::default());
        assert_eq!(outcomes(attempts, vec![failed("a")]), ["a"]);
    }

    fn outcomes(mut attempts: Attempts, setbacks: Vec<Setback>) -> Vec<String> {
        let outcome = |setback| match attempts.after(setback) {
            Ok(basis) => format!("{basis:?}"),
            Err(Stop::OutOfAttempts(error)) => error.cause().to_owned(),
            Err(Stop::Fatal(_)) => unreachable!(),
        };
        setbacks.into_iter().map(outcome).collect()
    }

    #[test]
    fn chosen_places_are_given_up_when_they_lead_nowhere() {
        let nothing = || vec![Setback::NothingNew, Setback::NothingNew, Setback::NothingNew];
        assert_eq!(
            outcomes(allowing(3, CHOSEN), nothing()),
            ["OtherPlaces", "WholeFiles", "the model changed nothing"]
        );
        assert_eq!(outcomes(allowing(4, RetryOptions::default()), nothing()), ["SamePlaces"; 3]);
        let checks = vec![failed("a"), failed("b"), failed("b"), Setback::NothingNew];
        assert_eq!(outcomes(allowing(4, CHOSEN), checks), ["CheckOutput", "CheckOutput", "OtherPlaces", "b"]);
    }

    #[test]
    fn a_refused_reply_spends_the_attempts_that_a_check_would_have() {
        let mut attempts = allowing(2, RetryOptions::default());
        assert!(matches!(attempts.after_refusal(1, Error::failed("no code")), Ok(2)));
        assert!(matches!(attempts.after_refusal(1, Error::failed("another step")), Ok(2)));
        assert!(attempts.after_refusal(2, Error::failed("no code")).is_err());
        assert_eq!(outcomes(attempts, vec![failed("a")]), ["a"]);
    }
}
