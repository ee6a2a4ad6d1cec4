//! Something that a change has left undone.

use super::Step;
use crate::error::Problem;
use crate::journal::record::{Warning, WarningKind};
use crate::scope::{Denial, Place, Released};

#[derive(Clone, Debug)]
pub struct LooseEnd {
    /// For the user. Its message also tells one loose end from another.
    pub warning: Warning,
    /// For the model.
    pub reason: Released,
    /// The step that would tie it up. `None` where the grant allows none.
    pub step: Option<Step>,
    pub severity: Severity,
    /// Why a file that the reply has could not be made.
    pub denial: Option<Denial>,
}

impl LooseEnd {
    pub fn new(warning: Warning, reason: Released, step: Option<Step>, severity: Severity) -> Self {
        Self { warning, reason, step, severity, denial: None }
    }

    pub fn is_in_imports(&self) -> bool {
        self.step.as_ref().is_some_and(|step| matches!(step.place, Place::Imports))
    }

    pub fn problem(&self) -> Problem {
        let path = self.warning.path.as_deref().unwrap_or_default();
        let cure = match (&self.step, self.warning.kind) {
            (Some(_), _) => "Say in the prompt what should become of it.".to_owned(),
            (None, WarningKind::NeedsFile) => self.denial.unwrap_or(Denial::NeedsTheKey).cure().to_owned(),
            (None, WarningKind::UnusedImport) => format!("Grant all of {path}, so that the import can go."),
            (None, WarningKind::UnknownName) => {
                format!(
                    "Allow an import in {path} with `imports: true` (--imports), or a definition with `new` (--new)."
                )
            }
            (None, _) => format!(
                "Grant that place in {path} too, unless it is locked. `inlane apply` writes the change as it is."
            ),
        };
        Problem::new(format!("the change is not whole: {}", self.warning.message)).cure(cure)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The code is known to be broken.
    Broken,
    /// It is probably broken, but inlane cannot see all that a compiler would.
    Suspect,
    /// Only a reader can tell. Once the model has looked, that settles it.
    Unsure,
}
