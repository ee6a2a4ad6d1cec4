//! What a task may count on, though it is not on disk yet.

use std::collections::HashSet;

use crate::project::{Project, RelPath};

/// What the other tasks of the same command mean for this one.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    /// Their task files, which no task may write.
    pub task_files: HashSet<RelPath>,
    /// Files that an earlier task may create or add definitions to.
    pub(in crate::scope) expected_files: HashSet<RelPath>,
    pub(in crate::scope) expected_names: HashSet<(RelPath, String)>,
}

impl Expected {
    pub fn new(task_files: HashSet<RelPath>) -> Self {
        Self { task_files, ..Self::default() }
    }

    pub fn has_earlier_work(&self) -> bool {
        !(self.expected_files.is_empty() && self.expected_names.is_empty())
    }

    pub(in crate::scope) fn is_task_file(&self, project: &Project, path: &RelPath) -> bool {
        let is_linked = |task: &RelPath| project.has_hard_links(path) && project.is_same_file(task, path);
        self.task_files.iter().any(|task| task == path || is_linked(task))
    }

    pub(in crate::scope) fn expects(&self, path: &RelPath, name: &str) -> bool {
        self.expected_files.contains(path) || self.expected_names.contains(&(path.clone(), name.to_owned()))
    }
}
