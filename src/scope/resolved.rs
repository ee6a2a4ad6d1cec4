//! A task that has been checked against its project.

use super::listed::Listed;
use super::{Expected, Gate, Released, Source, Withheld, WorkingCopy};
use crate::project::RelPath;
use crate::syntax::Language;
use crate::{limits, words};

pub struct Scope<'p> {
    pub gate: Gate<'p>,
    pub prompt: Released,
    pub(super) raw_prompt: String,
    pub(super) around: Expected,
    /// The writable files that the task names or narrows, as they are before any edit.
    pub copies: Vec<WorkingCopy>,
    /// The other writable files.
    pub(super) unopened: Vec<RelPath>,
    pub(super) listed: Vec<Listed>,
    pub(super) swept: Vec<RelPath>,
    pub(super) withheld: Vec<Withheld>,
}

impl Scope<'_> {
    pub fn exists(&self, path: &RelPath) -> bool {
        self.gate.project.absolute(path).exists()
    }

    /// The project's unbanned source files that have one of `names` as a word. For checks: none of this is sent.
    pub fn others_holding<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = Source> + 'a {
        let all =
            (!names.is_empty()).then(|| self.gate.sweep(&RelPath::default(), Language::is_program, &mut Vec::new()));
        let holders = all.and_then(Result::ok).into_iter().flatten().filter(|path| self.holds(path, names));
        holders.filter_map(|path| self.gate.open_swept(&path).ok())
    }

    /// Whether another file of the same kind in the folder of `path` has the word.
    pub fn is_mentioned_beside(&self, path: &RelPath, name: &str) -> bool {
        let entries = std::fs::read_dir(self.gate.project.absolute(&path.parent())).into_iter().flatten().flatten();
        let mut others = entries.filter_map(|entry| Some(path.parent().join(entry.file_name().to_str()?)));
        others.any(|other| other != *path && other.extension() == path.extension() && self.holds(&other, &[name]))
    }

    pub(super) fn holds(&self, path: &RelPath, names: &[&str]) -> bool {
        let text = self.gate.project.skim(path, limits::SOURCE_BYTES);
        text.is_some_and(|text| names.iter().any(|name| words::mentions(&text, name)))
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
