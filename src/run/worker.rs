//! What a session needs of a model's work, in whichever dialect that is done.

use regex::Regex;

use super::asker::Asker;
use super::retry::{Attempts, Basis, Setback, Stop};
use super::task_list::ListedTask;
use crate::intent::LooseEnd;
use crate::intent::closing::{Inspection, inspect, inspect_names};
use crate::journal::record::{StepRecord, WarningKind};
use crate::model::Prompt;
use crate::project::RelPath;
use crate::scope::{Scope, Workspace};
use crate::syntax::Language;

#[derive(Clone, Copy, Default)]
pub struct WorkOptions<'a> {
    pub temperature: f64,
    pub wants_review: bool,
    /// The tasks of the same command that follow.
    pub later: &'a [ListedTask],
    /// `None` within a unit.
    pub sweeper: Option<&'a dyn Sweeper>,
    /// It is a unit of `each`. Only once all are done can it be told what they leave undone.
    pub is_one_of_many: bool,
}

/// Does the task at every match of a pattern, in units that are workers themselves.
pub trait Sweeper {
    /// `steps` gets what was done, even if it fails.
    fn sweep(
        &self,
        asker: &mut Asker,
        files: &mut Workspace,
        pattern: &Regex,
        steps: &mut Vec<StepRecord>,
    ) -> Result<(), Stop>;
}

impl WorkOptions<'_> {
    pub fn inspect(&self, scope: &Scope, files: &mut Workspace) -> Inspection {
        if self.is_one_of_many { inspect_names(scope, files) } else { inspect(scope, files) }
    }

    /// Whether this task has to answer for the loose end. It need not if it cannot mend it and a later task can.
    pub fn answers_for(&self, end: &LooseEnd) -> bool {
        let Some(path) = end.warning.path.as_deref().and_then(RelPath::parse) else { return true };
        let shares_names = Language::candidates(&path, "").any(|language| language.rules.folder_shares_names);
        let may_define_it = |other: &RelPath| {
            end.warning.kind == WarningKind::UnknownName && shares_names && other.parent() == path.parent()
        };
        end.step.is_some()
            || !self.later.iter().flat_map(|task| &task.writable).any(|other| *other == path || may_define_it(other))
    }
}

pub trait Worker<'a> {
    /// Makes one attempt's change in memory. Without a setback it is whole, and ready for the checks.
    fn work(&mut self, basis: Basis, attempts: &mut Attempts) -> Result<Option<Setback>, Stop>;

    /// For the commit, which may move the changes on top of a file that was saved meanwhile.
    fn parts(&mut self) -> (&mut Asker<'a>, &mut Workspace);

    /// Whether the user has turned a change down in review.
    fn has_rejections(&self) -> bool;

    fn request_for_tips(&self) -> Prompt;

    /// Puts the steps into the record.
    fn finish(self: Box<Self>) -> Workspace;
}
