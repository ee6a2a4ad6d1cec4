//! The stages of one model's try at a task, and what follows each setback.
//!
//! ```text
//! Plan ─→ Work ─→ Close ─→ Check ─→ done
//!  ↑       ↑────────┤ more steps │
//!  └────────────────┴────────────┴─ a setback, while attempts are left
//! ```

use super::verify::Failure;
use crate::error::{Error, Kind};
use crate::scope::Released;

pub enum Stage {
    Plan(Basis),
    Work,
    Close,
    Check,
}

/// Where the steps of an attempt come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The task, and the model where the task leaves a choice.
    Task,
    SamePlaces,
    /// The failed check's output, read like any error.
    CheckOutput,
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
}

pub enum Stop {
    /// The next model of the ladder may do better.
    OutOfAttempts(Error),
    Fatal(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

/// Refused replies and setbacks spend the same attempts. Within one attempt, each step counts for itself.
pub struct Attempts {
    allowed: u32,
    /// The attempt that the present steps started in, counted from 1.
    current: u32,
    /// The highest that any of them has reached.
    reached: u32,
    /// Whether the grant has places beyond those that the task states.
    has_other_places: bool,
    /// Whether the first places were the model's choice, and so may be the wrong ones.
    were_chosen: bool,
    failure: Option<Failure>,
    remark: Released,
}

impl Attempts {
    pub fn new(allowed: u32, has_other_places: bool, were_chosen: bool) -> Self {
        Self {
            allowed,
            current: 1,
            reached: 1,
            has_other_places,
            were_chosen,
            failure: None,
            remark: Released::default(),
        }
    }

    pub fn current(&self) -> u32 {
        self.current
    }

    pub fn used(&self) -> u32 {
        self.reached
    }

    pub fn allows_retries(&self) -> bool {
        self.allowed > 1
    }

    pub fn is_last(&self, attempt: u32) -> bool {
        attempt >= self.allowed
    }

    /// What the model is told of the last setback.
    pub fn remark(&self) -> &Released {
        &self.remark
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// The attempt that a step goes on with after a refused reply in `attempt`.
    pub fn after_refusal(&mut self, attempt: u32, error: Error) -> Result<u32, Stop> {
        if attempt >= self.allowed {
            // The check is what the user needs to hear of, not the reply that failed to mend it.
            return Err(Stop::OutOfAttempts(self.failure.as_ref().map_or(error, |failure| failure.error.clone())));
        }
        self.reached = self.reached.max(attempt + 1);
        Ok(attempt + 1)
    }

    pub fn after(&mut self, setback: Setback) -> Result<Stage, Stop> {
        let is_last = self.reached + 1 == self.allowed;
        let elsewhere = if self.has_other_places { Basis::OtherPlaces } else { Basis::SamePlaces };
        let (basis, error) = match setback {
            Setback::Unfinished(error) => (Basis::LooseEnds, error),
            Setback::CheckFailed(failure) => {
                let is_as_before = self.failure.as_ref().is_some_and(|last| last.output == failure.output);
                let error = failure.error.clone();
                (self.remark, self.failure) = (failure.remark.clone(), Some(failure));
                (if is_as_before && self.were_chosen { elsewhere } else { Basis::CheckOutput }, error)
            }
            Setback::NothingNew if let Some(failure) = &self.failure => {
                (if self.were_chosen { elsewhere } else { Basis::SamePlaces }, failure.error.clone())
            }
            Setback::NothingNew => {
                self.remark = Released::fixed("Your last answer changed nothing. Make the change.");
                let basis = match self.has_other_places {
                    true if is_last => Basis::WholeFiles,
                    true if self.were_chosen || self.reached > 1 => Basis::OtherPlaces,
                    _ => Basis::SamePlaces,
                };
                let cure = "Name the function to change, say more exactly what to do, or try a larger model.";
                (basis, Error::new(Kind::Failed, "the model changed nothing").cure(cure))
            }
        };
        if self.reached >= self.allowed {
            return Err(Stop::OutOfAttempts(error));
        }
        (self.current, self.reached) = (self.reached + 1, self.reached + 1);
        Ok(Stage::Plan(basis))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failed(output: &str) -> Setback {
        let error = Error::new(Kind::Verify, output);
        Setback::CheckFailed(Failure { error, remark: Released::default(), output: output.to_owned() })
    }

    fn outcomes(mut attempts: Attempts, setbacks: Vec<Setback>) -> Vec<String> {
        let outcome = |setback| match attempts.after(setback) {
            Ok(Stage::Plan(basis)) => format!("{basis:?}"),
            Err(Stop::OutOfAttempts(error)) => error.cause().to_owned(),
            _ => unreachable!(),
        };
        setbacks.into_iter().map(outcome).collect()
    }

    #[test]
    fn chosen_places_are_given_up_when_they_lead_nowhere() {
        let nothing = || vec![Setback::NothingNew, Setback::NothingNew, Setback::NothingNew];
        assert_eq!(
            outcomes(Attempts::new(3, true, true), nothing()),
            ["OtherPlaces", "WholeFiles", "the model changed nothing"]
        );
        assert_eq!(outcomes(Attempts::new(4, false, false), nothing()), ["SamePlaces"; 3]);
        let checks = vec![failed("a"), failed("b"), failed("b"), Setback::NothingNew];
        assert_eq!(outcomes(Attempts::new(4, true, true), checks), ["CheckOutput", "CheckOutput", "OtherPlaces", "b"]);
    }

    #[test]
    fn a_refused_reply_spends_the_attempts_that_a_check_would_have() {
        let mut attempts = Attempts::new(2, false, false);
        assert!(matches!(attempts.after_refusal(1, Error::failed("no code")), Ok(2)));
        assert!(matches!(attempts.after_refusal(1, Error::failed("another step")), Ok(2)));
        assert!(attempts.after_refusal(2, Error::failed("no code")).is_err());
        assert_eq!(outcomes(attempts, vec![failed("a")]), ["a"]);
    }
}
