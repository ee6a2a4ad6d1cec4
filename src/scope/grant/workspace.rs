//! All the writable files of a run, as it has changed them so far.
//!
//! A folder may grant thousands of files. Only the likeliest are parsed at first, and others when they are needed.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use super::refactored::Refactored;
use crate::index::rank::Survey;
use crate::index::resolve::Program;
use crate::index::{Source, Symbol};
use crate::locations;
use crate::project::RelPath;
use crate::scope::{Released, Scope, WorkingCopy};
use crate::syntax::{Code, DefinitionId, Language};

/// How many of a folder's files are opened before the model is asked.
const OPENED_AT_FIRST: usize = 12;

/// A file's position in a `Workspace`. Opening more files does not change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(usize);

#[derive(Clone)]
pub struct Workspace {
    copies: Vec<WorkingCopy>,
    /// The likeliest to need a change first.
    unopened: Vec<RelPath>,
    /// Of the files that folders and globs grant, for the prompt and the error.
    survey: Option<Rc<Survey>>,
    /// Each file that has gone, with the one that took its text.
    pub(super) successors: Vec<(FileId, FileId)>,
    refactors: Vec<Rc<Refactored>>,
    /// The files that nothing but renames has changed, as those left them.
    only_refactored: HashMap<FileId, Rc<Source>>,
}

impl Workspace {
    /// With only the files open that the task names.
    pub fn unranked(scope: &Scope) -> Self {
        let (survey, successors, refactors, only_refactored) = Default::default();
        Self {
            copies: scope.copies.clone(),
            unopened: scope.unopened.clone(),
            survey,
            successors,
            refactors,
            only_refactored,
        }
    }

    /// Opens the files that `error` points at, and those with the parts that `words` are the likeliest to be about.
    pub fn new(scope: &Scope, words: &str, error: &str) -> Self {
        let mut files = Self::unranked(scope);
        if scope.unopened.is_empty() {
            return files;
        }
        let index = scope.index_of_unopened();
        let survey = Survey::of(index, words);
        let hits = if index.paths().len() > OPENED_AT_FIRST { survey.hits(index) } else { Vec::new() };
        let mut seen = std::collections::HashSet::new();
        let ordered = hits.iter().map(|hit| &hit.source.path).chain(survey.files());
        files.unopened = ordered.filter(|&path| seen.insert(path)).cloned().collect();
        files.survey = Some(Rc::new(survey));
        files.open_blamed(scope, error);
        while files.copies.len() < scope.copies.len() + OPENED_AT_FIRST && !files.unopened.is_empty() {
            files.open(scope, &files.unopened[0].clone());
        }
        files
    }

    /// How rare the terms of `words` are: in all the granted files if that is known, or else in the open ones.
    pub fn survey(&self, words: &str) -> Rc<Survey> {
        match &self.survey {
            Some(survey) if survey.query.text.trim() == words.trim() && !self.unopened.is_empty() => Rc::clone(survey),
            _ => Rc::new(Survey::among(&self.iter().map(|copy| &**copy.source()).collect::<Vec<_>>(), words)),
        }
    }

    /// A definition as the open files see it.
    pub fn symbol(&self, home: &RelPath, code: &Code, id: DefinitionId) -> Symbol {
        Symbol::among(self.iter().map(|copy| (copy.path(), copy.code())), home, code, id)
    }

    /// `None` if the file is not granted, or turns out to be one that no sweep may take.
    pub fn open(&mut self, scope: &Scope, path: &RelPath) -> Option<FileId> {
        if let Some(at) = self.unopened.iter().position(|other| other == path) {
            self.unopened.remove(at);
            self.copies.extend(scope.view.grant_swept(path, &scope.around, &scope.raw_prompt));
        }
        self.ids().find(|&file| self[file].path() == path)
    }

    pub(in crate::scope) fn open_where(&mut self, scope: &Scope, is_wanted: impl Fn(&RelPath) -> bool) {
        let (wanted, others): (Vec<_>, _) = std::mem::take(&mut self.unopened).into_iter().partition(is_wanted);
        self.unopened = others;
        self.copies
            .extend(wanted.iter().filter_map(|path| scope.view.grant_swept(path, &scope.around, &scope.raw_prompt)));
    }

    pub fn open_blamed(&mut self, scope: &Scope, error: &str) {
        let blamed = locations::find(error);
        self.open_where(scope, |path| blamed.iter().any(|location| location.is_in(path)));
    }

    /// Opens every granted file that has one of `names` as a word.
    pub fn open_holding(&mut self, scope: &Scope, names: &[&str]) {
        if !self.unopened.is_empty() {
            let holders = scope.index_of_unopened().holders(names, |_| true);
            self.open_where(scope, |path| holders.binary_search_by_key(&path, |holder| holder.path).is_ok());
        }
    }

    /// Each file that has not been opened, with its name for the model.
    pub fn unopened<'a>(&'a self, scope: &'a Scope) -> impl ExactSizeIterator<Item = (&'a RelPath, Released)> {
        self.unopened.iter().map(|path| (path, scope.view.masks.release(path.as_str())))
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = FileId> + Clone + use<> {
        (0..self.copies.len()).map(FileId)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &WorkingCopy> + Clone {
        self.copies.iter()
    }

    pub fn changed(&self) -> impl DoubleEndedIterator<Item = &WorkingCopy> + Clone {
        self.iter().filter(|copy| copy.is_changed())
    }

    pub fn has_several(&self) -> bool {
        self.copies.len() + self.unopened.len() > 1
    }

    /// The file as `earlier` had it, which is as it is on disk if that had not opened it.
    pub fn as_in(&self, earlier: &Self, file: FileId) -> WorkingCopy {
        earlier.copies.get(file.0).cloned().unwrap_or_else(|| self[file].reset())
    }

    /// Takes back every change since `earlier`. Files stay open.
    pub fn restore(&mut self, earlier: &Self) {
        self.copies = self.ids().map(|file| self.as_in(earlier, file)).collect();
        self.successors.clone_from(&earlier.successors);
        self.refactors.clone_from(&earlier.refactors);
        self.only_refactored.clone_from(&earlier.only_refactored);
    }

    pub(super) fn push(&mut self, copy: WorkingCopy) -> FileId {
        self.copies.push(copy);
        FileId(self.copies.len() - 1)
    }

    pub fn by_path(&self) -> HashMap<RelPath, FileId> {
        self.ids().map(|file| (self[file].path().clone(), file)).collect()
    }

    /// All the project's unbanned files in that language, with the run's changes. It is for checks: none of it is sent.
    pub fn program<'s>(&self, scope: &'s Scope, language: &'static Language) -> Program<'s> {
        let exists = |copy: &WorkingCopy| !copy.is_removed() && (!copy.is_new_file() || copy.is_changed());
        let own = self.iter().map(|copy| (copy.path().clone(), exists(copy).then(|| copy.snapshot())));
        Program::new(scope.view.all_files(), language, own.collect())
    }

    /// The renames and moves so far, in order.
    pub fn refactors(&self) -> &[Rc<Refactored>] {
        &self.refactors
    }

    /// For one that has made all the changes since `before`.
    pub fn note_refactor(&mut self, before: &Self, refactored: Refactored) {
        self.refactors.push(Rc::new(refactored.clone()));
        self.replace_refactor(before, self.refactors.len() - 1, refactored);
    }

    pub fn replace_refactor(&mut self, before: &Self, at: usize, refactored: Refactored) {
        let was_clean = |file: &FileId| {
            before.copies.get(file.0).is_none_or(|it| !it.is_changed() || before.is_only_refactored(*file))
        };
        let clean =
            self.ids().filter(|file| self[*file].is_changed() && was_clean(file) && !refactored.new_name.is_empty());
        self.only_refactored = clean.map(|file| (file, self[file].snapshot())).collect();
        self.refactors[at] = Rc::new(refactored);
    }

    pub fn is_only_refactored(&self, file: FileId) -> bool {
        self.only_refactored.get(&file).is_some_and(|then| Rc::ptr_eq(then, self[file].source().shared()))
    }
}

impl Index<FileId> for Workspace {
    type Output = WorkingCopy;

    fn index(&self, file: FileId) -> &WorkingCopy {
        &self.copies[file.0]
    }
}

impl IndexMut<FileId> for Workspace {
    fn index_mut(&mut self, file: FileId) -> &mut WorkingCopy {
        &mut self.copies[file.0]
    }
}
