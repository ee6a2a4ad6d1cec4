//! The files that a question may be about, each read and parsed when it is needed.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use rayon::prelude::*;

use super::Source;
use crate::limits;
use crate::project::{Project, RelPath};
use crate::syntax::Code;

/// Fewer are not worth a thread.
const FILES_OF_A_THREAD: usize = 64;

pub struct Index {
    project: Project,
    /// In order.
    paths: Vec<RelPath>,
    /// Of the files that have banned parts, what may be searched.
    partial_texts: HashMap<RelPath, String>,
    opened: RefCell<HashMap<RelPath, Option<Rc<Source>>>>,
}

impl Index {
    /// `open` may be read in full. Of `partly_open`, the banned parts take no part in any answer.
    pub fn new(project: &Project, open: Vec<RelPath>, partly_open: Vec<Source>) -> Self {
        let mut paths: Vec<RelPath> = open.into_iter().chain(partly_open.iter().map(|it| it.path.clone())).collect();
        paths.sort_unstable();
        paths.dedup();
        let partial_texts = partly_open.iter().map(|it| (it.path.clone(), it.searchable().into_owned())).collect();
        let opened = partly_open.into_iter().map(|source| (source.path.clone(), Some(Rc::new(source))));
        Self { project: project.clone(), paths, partial_texts, opened: RefCell::new(opened.collect()) }
    }

    /// Those of `paths` that are in this one.
    pub fn among(&self, mut paths: Vec<&RelPath>) -> Self {
        paths.retain(|path| self.has(path));
        let (partly_open, open): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|it| self.partial_texts.contains_key(*it));
        let partly_open = self.open_all(partly_open).iter().map(|source| Source::clone(source)).collect();
        Self::new(&self.project, open.into_iter().cloned().collect(), partly_open)
    }

    pub fn paths(&self) -> &[RelPath] {
        &self.paths
    }

    pub fn has(&self, path: &RelPath) -> bool {
        self.paths.binary_search(path).is_ok()
    }

    /// What `look` finds in the text of each file that is `wanted`, in order. `start` makes what it keeps between files.
    pub fn skim_with<'i, S, T: Send>(
        &'i self,
        wanted: impl Fn(&RelPath) -> bool + Sync,
        start: impl Fn() -> S + Sync,
        look: impl Fn(&mut S, &'i RelPath, &str) -> Option<T> + Sync,
    ) -> Vec<T> {
        let (project, partial_texts) = (&self.project, &self.partial_texts);
        let text = |path| match partial_texts.get(path) {
            Some(text) => Some(Cow::from(text)),
            None => project.skim(path, limits::SOURCE_BYTES).map(Cow::from),
        };
        // Each thread takes every nth file, so that no one gets all the large ones.
        let (paths, threads) =
            (&self.paths, rayon::current_num_threads().min(self.paths.len().div_ceil(FILES_OF_A_THREAD)));
        let of_thread = |thread: usize| {
            let (mut state, own) = (start(), paths.iter().enumerate().skip(thread).step_by(threads));
            let found = own
                .filter(|(_, path)| wanted(path))
                .filter_map(|(at, path)| Some((at, look(&mut state, path, &text(path)?)?)));
            found.collect::<Vec<_>>()
        };
        let mut found: Vec<(usize, T)> = (0..threads).into_par_iter().flat_map_iter(of_thread).collect();
        found.sort_unstable_by_key(|(at, _)| *at);
        found.into_iter().map(|(_, found)| found).collect()
    }

    pub fn skim<'i, T: Send>(
        &'i self,
        wanted: impl Fn(&RelPath) -> bool + Sync,
        look: impl Fn(&'i RelPath, &str) -> Option<T> + Sync,
    ) -> Vec<T> {
        self.skim_with(wanted, || (), |(), path, text| look(path, text))
    }

    /// Those of `paths` that are in the index and can be parsed, in the same order.
    pub fn open_all<'a>(&self, paths: impl IntoIterator<Item = &'a RelPath>) -> Vec<Rc<Source>> {
        let paths: Vec<&RelPath> = paths.into_iter().filter(|path| self.has(path)).collect();
        let (project, mut opened) = (&self.project, self.opened.borrow_mut());
        let parse = |&path: &&RelPath| {
            let code = project.read_text(path).ok().flatten().and_then(|text| Code::of_file(path, text.text).ok());
            (path.clone(), code.map(|code| Source::new(path.clone(), code, &[])))
        };
        let new: Vec<&RelPath> = paths.iter().copied().filter(|path| !opened.contains_key(*path)).collect();
        let parsed: Vec<_> = new.par_iter().map(parse).collect();
        opened.extend(parsed.into_iter().map(|(path, source)| (path, source.map(Rc::new))));
        paths.into_iter().filter_map(|path| opened[path].clone()).collect()
    }

    pub fn open(&self, path: &RelPath) -> Option<Rc<Source>> {
        self.open_all([path]).pop()
    }
}
