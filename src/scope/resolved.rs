//! A task that has been checked against its project.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::Screened;
use super::listed::Listed;
use super::{Expected, Released, View, Withheld, WorkingCopy};
use crate::index::{Index, Source};
use crate::project::RelPath;

pub struct Scope<'p> {
    pub view: Rc<View<'p>>,
    pub prompt: Released,
    pub(super) raw_prompt: String,
    pub around: Expected,
    /// The writable files that the task names or narrows, as they are before any edit.
    pub copies: Vec<WorkingCopy>,
    /// The other writable files.
    pub(super) unopened: Vec<RelPath>,
    /// The folders and globs under `write`, as the task has them.
    pub(super) write_patterns: Vec<String>,
    /// The folders with `create: true`.
    pub(super) creatable: Vec<RelPath>,
    pub(super) of_unopened: OnceCell<Index>,
    pub(super) listed: Vec<Listed>,
    /// What the task's own sweeps under `read` and `ref` take, and of that what those under `ref` do.
    pub(super) swept: Vec<RelPath>,
    pub(super) examples: Vec<RelPath>,
    pub(super) withheld: Vec<Withheld>,
    pub(super) numbers_lines: bool,
    /// For a part of a big job: the readable files that its first request draws on.
    pub(super) nearby: Option<Index>,
    /// The readable files that the prompt is the likeliest to be about.
    pub(super) likeliest: OnceCell<Vec<RelPath>>,
    pub(super) last_output: RefCell<Option<(String, Screened)>>,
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

    /// Whether another file of the same kind in the folder of `path` may give the name. One with banned text always may,
    /// so that the answer tells nothing of that text.
    pub fn may_be_defined_beside(&self, path: &RelPath, name: &str) -> bool {
        let (gate, folder) = (&self.view.gate, path.parent());
        let entries = std::fs::read_dir(gate.project.absolute(&folder)).into_iter().flatten().flatten();
        let mut beside: Vec<RelPath> =
            entries.filter_map(|entry| Some(folder.join(entry.file_name().to_str()?))).collect();
        beside.retain(|other| other != path && other.extension() == path.extension());
        beside.iter().any(|other| gate.clear(other).is_err() || !gate.bans.functions_in(other).is_empty())
            || !Index::new(gate.project, beside, Vec::new()).holders(&[name], |_| true).is_empty()
    }

    /// It differs between two runs if the policy, the readable files or the text of the listed ones do.
    pub fn fingerprint(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.view.gate.bans.patterns().for_each(|pattern| pattern.hash(&mut hasher));
        self.view.gate.bans.files_with_functions().for_each(|path| {
            self.view.gate.bans.functions_in(path).iter().for_each(|name| (path, &name.value).hash(&mut hasher));
        });
        let writable: HashSet<&RelPath> = self.writable().collect();
        self.view.readable.iter().filter(|path| !writable.contains(path)).for_each(|path| path.hash(&mut hasher));
        self.listed.iter().for_each(|listed| listed.section.as_str().hash(&mut hasher));
        format!("{:x}", hasher.finish())
    }

    pub fn swept_for_writing(&self) -> Released {
        self.view.masks.release(&self.write_patterns.join(", "))
    }

    pub fn may_read(&self, path: &RelPath) -> bool {
        self.view.may_read(path)
    }

    pub fn may_read_any(&self) -> bool {
        !self.view.readable.is_empty()
    }

    /// Whether the task names files or definitions to send.
    pub fn lists_code(&self) -> bool {
        self.listed.iter().any(|listed| !listed.is_rule)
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
