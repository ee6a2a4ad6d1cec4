//! A task that has been checked against its project.

use super::listed::Listed;
use super::{Expected, Gate, Released, Withheld, WorkingCopy};
use crate::project::RelPath;

pub struct Scope<'p> {
    pub gate: Gate<'p>,
    pub prompt: Released,
    /// One for each writable file, as it is before any edit.
    pub copies: Vec<WorkingCopy>,
    pub(super) listed: Vec<Listed>,
    pub(super) swept: Vec<RelPath>,
    pub(super) withheld: Vec<Withheld>,
}

impl Expected {
    /// Counts what `scope`'s task may create as present, for checking the tasks after it.
    pub fn expect_work_of(&mut self, scope: &Scope) {
        for copy in &scope.copies {
            if copy.is_whole() {
                self.expected_files.insert(copy.path().clone());
            }
            self.expected_names
                .extend(copy.new_names().iter().map(|name| (copy.path().clone(), name.last().to_owned())));
        }
    }
}
