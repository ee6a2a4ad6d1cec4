//! The project as one task may see it, and the only maker of text that can be sent.
//!
//! The gate says what is not banned. The view says what is granted: it holds the masks that every release passes, and
//! lends them only to a file that the task lists or lets the model read.

use std::cell::OnceCell;
use std::rc::Rc;

use super::mask::{Masks, is_secret};
use super::{Gate, Released, Shown};
use crate::index::{Index, Source};
use crate::project::RelPath;
use crate::syntax::Language;

pub struct View<'p> {
    pub gate: Gate<'p>,
    pub(super) masks: Rc<Masks>,
    /// The files of which any unbanned part may be sent, in order.
    pub(super) readable: Vec<RelPath>,
    of_readable: OnceCell<Index>,
    of_programs: OnceCell<Index>,
    of_all: OnceCell<Index>,
}

impl<'p> View<'p> {
    pub(super) fn new(gate: Gate<'p>) -> Self {
        let (masks, readable, of_readable, of_programs, of_all) = Default::default();
        Self { gate, masks, readable, of_readable, of_programs, of_all }
    }

    pub(super) fn index(&self) -> &Index {
        self.of_readable.get_or_init(|| self.gate.index(self.readable.clone()))
    }

    /// All the project's unbanned programs. It is for checks, since nothing in it can be shown unless it is readable.
    pub fn all_programs(&self) -> &Index {
        let programs = || self.gate.sweep(&RelPath::default(), Language::is_program, &mut Vec::new());
        self.of_programs.get_or_init(|| self.gate.index(programs().unwrap_or_default()))
    }

    /// The same, with the files that are no programs.
    pub(super) fn all_files(&self) -> &Index {
        self.of_all.get_or_init(|| self.gate.index_of_all().unwrap_or_else(|_| self.gate.index(Vec::new())))
    }

    pub(super) fn may_read(&self, path: &RelPath) -> bool {
        self.readable.binary_search(path).is_ok()
    }

    /// `None` unless the task lets the model read the file.
    pub(super) fn show(&self, source: &Rc<Source>) -> Option<Shown> {
        self.may_read(&source.path).then(|| Shown::new(Rc::clone(source), &self.masks))
    }

    /// A file's text for people outside the project. Of a likely secret that a task has listed, that is none.
    pub fn release_for_sharing(&self, file: &Shown) -> Released {
        let end = if is_secret(&file.path) { 0 } else { file.code.text.len() };
        self.masks.release(&file.visible(&(0..end)))
    }
}
