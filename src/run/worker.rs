//! What a session needs of a model's work, in whichever dialect that is done.

use super::asker::Asker;
use super::retry::{Attempts, Basis, Setback, Stop};
use super::task_list::ListedTask;
use crate::intent::LooseEnd;
use crate::journal::record::WarningKind;
use crate::model::Prompt;
use crate::project::RelPath;
use crate::scope::Workspace;
use crate::syntax::Language;

#[derive(Clone, Copy)]
pub struct WorkOptions<'a> {
    pub temperature: f64,
    pub wants_review: bool,
    /// The tasks of the same command that follow.
    pub later: &'a [ListedTask],
}

impl WorkOptions<'_> {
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
