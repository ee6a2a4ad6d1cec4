//! A definition in a file.

use std::rc::Rc;

use super::Source;
use crate::syntax::{Definition, DefinitionId, DefinitionKind, contains};
use crate::words;

#[derive(Clone)]
pub struct Site {
    pub source: Rc<Source>,
    pub id: DefinitionId,
}

impl PartialEq for Site {
    fn eq(&self, other: &Self) -> bool {
        self.source.path == other.source.path && self.id == other.id
    }
}

impl Site {
    pub fn definition(&self) -> &Definition {
        &self.source.code().definitions[self.id]
    }

    pub fn name(&self) -> String {
        self.source.code().name_of(self.id)
    }

    pub fn is_test(&self) -> bool {
        let code = self.source.code();
        let is_marked = |id: DefinitionId| {
            let first = words::parts(code.definitions[id].name()).next().unwrap_or("").to_lowercase();
            ["test", "tests"].contains(&first.as_str()) || code.is_marked_as_test(id)
        };
        self.source.path.is_of_tests() || code.lineage(self.id).any(is_marked)
    }

    /// Whether using it runs code, as a function or a property does.
    pub fn is_run(&self) -> bool {
        self.definition().kind.is_callable() || self.definition().kind == DefinitionKind::Property
    }

    pub fn is_class(&self) -> bool {
        self.source.code().is_class(self.id)
    }

    /// For a class, its constructors. Anything else stands for itself.
    pub fn entrances(&self) -> Vec<Self> {
        let code = self.source.code();
        let constructors = code.children(Some(self.id)).filter(|&id| code.is_constructor(id));
        let visible = constructors.filter(|&id| !self.source.is_hidden(id));
        if self.is_class() { visible.map(|id| Self { id, ..self.clone() }).collect() } else { vec![self.clone()] }
    }

    /// The methods that its file gives this class, or the class of this method.
    pub fn methods(&self) -> Vec<Self> {
        let class = if self.is_class() { Some(self.definition().name()) } else { self.definition().owner() };
        let all =
            self.source.code().ids().filter(|&id| !self.source.is_hidden(id)).map(|id| Self { id, ..self.clone() });
        all.filter(|site| site.is_run() && class.is_some() && site.definition().owner() == class).collect()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let holds = |outer: &Self, inner: &Self| contains(&outer.definition().span, &inner.definition().span);
        self.source.path == other.source.path && (holds(self, other) || holds(other, self))
    }
}
