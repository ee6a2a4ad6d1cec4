//! One definition: its kind, name and parts.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::Span;

/// A definition's position in one `Code`. It indexes that code's definitions, and lists that run beside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionId(pub(super) usize);

impl<T> Index<DefinitionId> for [T] {
    type Output = T;

    fn index(&self, id: DefinitionId) -> &T {
        &self[id.0]
    }
}

impl<T> Index<DefinitionId> for Vec<T> {
    type Output = T;

    fn index(&self, id: DefinitionId) -> &T {
        &self[id.0]
    }
}

impl<T> IndexMut<DefinitionId> for Vec<T> {
    fn index_mut(&mut self, id: DefinitionId) -> &mut T {
        &mut self[id.0]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DefinitionKind {
    Function,
    Method,
    Constructor,
    Macro,
    Rule,
    Class,
    Struct,
    Enum,
    Interface,
    Type,
    Namespace,
    Constant,
    Variable,
    Field,
    Property,
    Impl,
    Prototype,
}

impl DefinitionKind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor | Self::Macro)
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Impl | Self::Namespace)
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Constant | Self::Variable | Self::Field | Self::Property)
    }

    /// It shares its name with the definition that people mean by that name.
    pub fn is_secondary(self) -> bool {
        matches!(self, Self::Impl | Self::Prototype)
    }

    pub fn label(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecorationKind {
    Comment,
    Attribute,
    Prefix,
}

/// A doc comment, decorator, attribute or `export` ahead of the definition proper.
#[derive(Clone, Debug)]
pub struct Decoration {
    pub kind: DecorationKind,
    /// Up to whatever comes next, so with the white space after it.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub name: String,
    /// Its type with any `*`, `ref` or `const`; its name where it has no type.
    pub kind: String,
    /// The type alone, as the grammar marks it.
    pub bare_kind: String,
    /// As written, without a default value.
    pub written: String,
    /// How many it declares: two in Go's `a, b int`.
    pub count: usize,
    /// A call may leave it out.
    pub is_optional: bool,
    /// It takes any number of arguments.
    pub is_variadic: bool,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub kind: DefinitionKind,
    /// The enclosing names and its own, outermost first.
    pub path: Vec<String>,
    /// `path` without namespaces.
    pub short_path: Vec<String>,
    /// The other names that it declares, as `int a, b;` does `b`.
    pub further_names: Vec<String>,
    pub params: Option<Vec<Param>>,
    /// Its header on one line, without values or comments.
    pub signature: String,
    pub parent: Option<DefinitionId>,
    /// What a grant covers.
    pub span: Span,
    /// What a ban covers: `span` and the comments that touch it.
    pub with_comments: Span,
    /// Without decorations, and without the `const` and `;` of a declaration around it.
    pub bare: Span,
    /// Such a declaration, when others share it. Then `span` has no `const` either.
    pub group: Option<Span>,
    /// Commas part it from its neighbours, as in an object literal.
    pub is_list_item: bool,
    /// How deep in the syntax tree it stands. One under an `if` is deeper than its siblings.
    pub depth: usize,
    pub decorations: Vec<Decoration>,
    pub name_span: Span,
    pub body: Option<Span>,
    pub docstring: Option<Span>,
}

impl Definition {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// The type or object that it is a member of.
    pub fn owner(&self) -> Option<&str> {
        self.short_path.iter().rev().nth(1).map(String::as_str)
    }

    /// Where it starts after its decorations.
    pub fn core_start(&self) -> usize {
        self.decorations.last().map_or(self.span.start, |decoration| decoration.span.end)
    }
}
