//! What one splice works from, and what it has to report.

use super::code::elision;
use super::code::fragment::{Fragment, kinds};
use super::{Effect, Permits};
use crate::scope::WorkingCopy;
use crate::syntax::indent::Piece;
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
        let only_wraps = |id| {
            let old = fragment.original_of(id, self.file(), None).filter(|_| Some(id) != taken);
            old.is_some_and(|old| !self.is_complete(fragment, id, old))
        };
        fragment.pieces(|id| wraps_taken(id) || only_wraps(id))
    }

    /// Whether the reply's container has a version of every member of the file's, and may take its place as it is.
    pub fn is_complete(&self, fragment: &Fragment, id: DefinitionId, old: DefinitionId) -> bool {
        let (file, reply) = (self.file(), &fragment.code);
        let inside = |code: &Code, outer: DefinitionId| {
            let signature = |id: DefinitionId| {
                let params = if file.rules().has_overloads { kinds(&code.definitions[id]) } else { Vec::new() };
                format!("{} {params:?}", code.definitions[id].name())
            };
            let is_member =
                |id: &DefinitionId| *id != outer && code.lineage(*id).any(|it| it == outer) && code.stands_alone(*id);
            code.ids().filter(is_member).map(signature).collect::<Vec<_>>()
        };
        let mut written = inside(reply, id);
        let is_there =
            |name: String| written.iter().position(|it| *it == name).map(|at| written.swap_remove(at)).is_some();
        let is_abridged = || elision::check(file.text_of(old), &Piece::definition(reply, id)).is_err();
        self.copy.is_whole() && file.is_class(old) && inside(file, old).into_iter().all(is_there) && !is_abridged()
    }
}
