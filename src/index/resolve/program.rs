//! The files of one language, each parsed when a question first needs it.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use rayon::prelude::*;

use super::meaning::{File, ScopeIn};
use crate::index::occurrences::looks_defined;
use crate::index::{Index, Source};
use crate::project::RelPath;
use crate::syntax::names::Names;
use crate::syntax::{Code, Language};
use crate::words;

/// Where more files hold a name, only those in which it looks defined are searched for its declaration.
const MOST_HOLDERS_PARSED: usize = 24;

pub struct Program<'i> {
    pub(super) index: &'i Index,
    family: &'static str,
    /// The files whose text is not, or no longer, what is on disk. `None` for one that has gone.
    changed: BTreeMap<RelPath, Option<Rc<Source>>>,
    /// Of the files in the language, in order.
    texts: Vec<(RelPath, String)>,
    files: RefCell<HashMap<RelPath, Option<Rc<File>>>>,
    holders: RefCell<HashMap<String, Rc<[usize]>>>,
    pub(super) extensions: RefCell<HashMap<(RelPath, usize), Vec<ScopeIn>>>,
    /// Each file that names a package, with that name.
    pub(super) manifests: OnceCell<Vec<(RelPath, String)>>,
    pub(super) by_last_name: OnceCell<HashMap<String, Vec<RelPath>>>,
    pub(super) depth: Cell<usize>,
}

impl<'i> Program<'i> {
    pub fn new(index: &'i Index, language: &'static Language, changed: BTreeMap<RelPath, Option<Rc<Source>>>) -> Self {
        let family = language.family;
        let is_kin = |path: &RelPath| Language::candidates(path, "").any(|it| it.family == family);
        let replaced: Vec<&RelPath> = changed.keys().collect();
        let is_wanted = |path: &RelPath| is_kin(path) && replaced.binary_search(&path).is_err();
        let mut texts = index.skim(is_wanted, |path, text| Some((path.clone(), text.to_owned())));
        let own = changed.values().flatten().filter(|it| it.code.language.is_some_and(|it| it.family == family));
        texts.extend(own.map(|source| (source.path.clone(), source.code.text.clone())));
        texts.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let (files, holders, extensions, manifests, by_last_name, depth) = Default::default();
        Self { index, family, changed, texts, files, holders, extensions, manifests, by_last_name, depth }
    }

    pub fn paths(&self) -> impl Iterator<Item = &RelPath> {
        self.texts.iter().map(|(path, _)| path)
    }

    pub(super) fn is_kin(&self, code: &Code) -> bool {
        code.language.is_some_and(|it| it.family == self.family)
    }

    pub fn file(&self, path: &RelPath) -> Option<Rc<File>> {
        self.files(&[path]).pop()
    }

    pub(super) fn files(&self, paths: &[&RelPath]) -> Vec<Rc<File>> {
        let new: Vec<&RelPath> = paths.iter().copied().filter(|it| !self.files.borrow().contains_key(*it)).collect();
        if !new.is_empty() {
            let mut sources = self.index.open_all(new.iter().copied().filter(|it| !self.changed.contains_key(*it)));
            sources.extend(new.iter().filter_map(|it| self.changed.get(*it)?.clone()));
            let codes: Vec<Option<&Code>> =
                sources.iter().map(|it| self.is_kin(&it.code).then_some(&it.code)).collect();
            let names: Vec<Names> = codes.par_iter().map(|code| code.and_then(Names::of).unwrap_or_default()).collect();
            let mut files = self.files.borrow_mut();
            files.extend(new.into_iter().map(|path| (path.clone(), None)));
            for (source, names) in sources.into_iter().zip(names) {
                files.insert(source.path.clone(), Some(Rc::new(File { source, names, meanings: RefCell::default() })));
            }
        }
        paths.iter().filter_map(|path| self.files.borrow()[*path].clone()).collect()
    }

    fn holders_of(&self, name: &str) -> Rc<[usize]> {
        let find = || {
            (0..self.texts.len()).filter(|&at| name.is_empty() || words::mentions(&self.texts[at].1, name)).collect()
        };
        Rc::clone(self.holders.borrow_mut().entry(name.to_owned()).or_insert_with(find))
    }

    pub fn is_held(&self, name: &str) -> bool {
        !self.holders_of(name).is_empty()
    }

    pub fn is_held_elsewhere(&self, name: &str, path: &RelPath) -> bool {
        self.holders_of(name).iter().any(|&at| self.texts[at].0 != *path)
    }

    /// The files of the language that have `name` as a word, and whose path and text are `wanted`. All have "".
    pub fn holding(&self, name: &str, wanted: impl Fn(&RelPath, &str) -> bool) -> Vec<Rc<File>> {
        let holders = self.holders_of(name);
        let all = holders.iter().map(|&at| &self.texts[at]).filter(|(path, text)| wanted(path, text));
        self.files(&all.map(|(path, _)| path).collect::<Vec<_>>())
    }

    /// Those of them that may declare it.
    pub(super) fn declaring(&self, name: &str, wanted: impl Fn(&RelPath) -> bool) -> Vec<Rc<File>> {
        let count = self.holders_of(name).iter().filter(|&&at| wanted(&self.texts[at].0)).count();
        let is_parsed = |path: &RelPath| self.files.borrow().contains_key(path);
        let looks_so =
            |text: &str| words::occurrences(text, name).any(|at| looks_defined(text, &(at..at + name.len())));
        self.holding(name, |path, text| {
            wanted(path) && (count <= MOST_HOLDERS_PARSED || is_parsed(path) || looks_so(text))
        })
    }

    /// Every file, of whatever kind, that has `name` as a word.
    pub(super) fn all_holding(&self, name: &str) -> Vec<Rc<File>> {
        let is_of_the_language = |path: &RelPath| self.texts.binary_search_by(|it| it.0.cmp(path)).is_ok();
        let known: Vec<&RelPath> = self.paths().collect();
        let others = self.index.holders(&[name], |path| known.binary_search(&path).is_err());
        let mut paths: Vec<&RelPath> =
            others.iter().map(|it| it.path).filter(|it| !self.changed.contains_key(*it)).collect();
        let changed = self.changed.values().flatten().filter(|it| !is_of_the_language(&it.path));
        paths.extend(changed.filter(|it| words::mentions(&it.code.text, name)).map(|it| &it.path));
        paths.extend(self.holders_of(name).iter().map(|&at| &self.texts[at].0));
        paths.sort_unstable();
        self.files(&paths)
    }
}

impl Drop for Program<'_> {
    /// Meanings point at files, which hold meanings.
    fn drop(&mut self) {
        self.files.get_mut().values().flatten().for_each(|file| drop(file.meanings.take()));
    }
}
