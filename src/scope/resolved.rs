//! A task that has been checked against its project.

use std::cell::OnceCell;
use std::rc::Rc;

use super::listed::Listed;
use super::{Expected, Released, View, Withheld, WorkingCopy};
use crate::index::{Index, Source};
use crate::project::RelPath;

pub struct Scope<'p> {
    pub view: View<'p>,
    pub prompt: Released,
    pub(super) raw_prompt: String,
    pub(super) around: Expected,
    /// The writable files that the task names or narrows, as they are before any edit.
    pub copies: Vec<WorkingCopy>,
    /// The other writable files.
    pub(super) unopened: Vec<RelPath>,
    pub(super) of_unopened: OnceCell<Index>,
    pub(super) listed: Vec<Listed>,
    /// What the task's own sweeps under `read` and `ref` take, and of that what those under `ref` do.
    pub(super) swept: Vec<RelPath>,
    pub(super) examples: Vec<RelPath>,
    pub(super) withheld: Vec<Withheld>,
}

impl<'p> Scope<'p> {
    pub fn exists(&self, path: &RelPath) -> bool {
        self.view.gate.project.absolute(path).exists()
    }

    pub(super) fn index_of_unopened(&self) -> &Index {
        if self.unopened == self.view.readable {
            return self.view.index();
        }
        self.of_unopened.get_or_init(|| self.view.gate.index(self.unopened.clone()))
    }

    /// The project's unbanned programs that have one of `names` as a word. For checks: none of this is sent.
    pub fn others_holding(&self, names: &[&str]) -> Vec<Rc<Source>> {
        if names.is_empty() {
            return Vec::new();
        }
        let index = self.view.all_programs();
        index.open_all(index.holders(names, |_| true).iter().map(|holder| holder.path))
    }

    /// Whether another file of the same kind in the folder of `path` has the word, banned or not. Only that is told.
    pub fn is_mentioned_beside(&self, path: &RelPath, name: &str) -> bool {
        let (project, folder) = (self.view.gate.project, path.parent());
        let entries = std::fs::read_dir(project.absolute(&folder)).into_iter().flatten().flatten();
        let beside = entries.filter_map(|entry| Some(folder.join(entry.file_name().to_str()?))).collect();
        let is_other = |other: &RelPath| other != path && other.extension() == path.extension();
        !Index::new(project, beside, Vec::new()).holders(&[name], is_other).is_empty()
    }

    pub fn may_read_several(&self) -> bool {
        self.view.readable.len() > 1
    }

    pub fn writable(&self) -> impl Iterator<Item = &RelPath> {
        self.copies.iter().map(WorkingCopy::path).chain(&self.unopened)
    }
}

impl Expected {
    /// Counts what `scope`'s task may create as present, for checking the tasks after it.
    pub fn expect_work_of(&mut self, scope: &Scope) {
        self.expected_files.extend(scope.unopened.iter().cloned());
        for copy in &scope.copies {
            if copy.is_whole() {
                self.expected_files.insert(copy.path().clone());
            }
            self.expected_names
                .extend(copy.new_names().iter().map(|name| (copy.path().clone(), name.last().to_owned())));
        }
    }
}
