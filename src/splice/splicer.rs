//! What one splice works from, and what it has to report.

use super::code::fragment::Fragment;
use super::{Effect, Permits};
use crate::scope::WorkingCopy;
use crate::syntax::{Code, DefinitionId};

pub struct Splicer<'a> {
    pub copy: &'a WorkingCopy,
    pub permits: Permits<'a>,
    /// What was dropped from the reply, and why.
    pub notes: Vec<String>,
}

impl<'a> Splicer<'a> {
    /// The file before the splice. The ids and spans in effects are this code's.
    pub fn file(&self) -> &'a Code {
        self.copy.code()
    }

    pub fn permits(&self, effect: Effect) -> bool {
        (self.permits)(self.copy, &effect)
    }

    pub fn note_dropped(&mut self, what: &str, why: &str) {
        self.notes.push(format!("the reply's {what} was dropped: {why}"));
    }

    /// The reply's definitions, without the classes that only wrap them.
    pub fn pieces(&self, fragment: &Fragment, taken: Option<DefinitionId>) -> Vec<DefinitionId> {
        let wraps_taken = |id| taken.is_some_and(|taken| fragment.code.lineage(taken).skip(1).any(|outer| outer == id));
        let is_known = |id| Some(id) != taken && fragment.original_of(id, self.file(), None).is_some();
        fragment.pieces(|id| wraps_taken(id) || is_known(id))
    }
}
