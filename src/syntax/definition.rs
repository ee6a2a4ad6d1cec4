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
    /// A call that holds a function: a test, a route or a handler.
    Call,
    /// A call that holds other calls, as `describe` does.
    Suite,
    Key,
    /// A mapping in a list.
    Item,
    Section,
    Element,
    Cell,
    Statement,
    Target,
    Lines,
}

impl DefinitionKind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor | Self::Macro | Self::Call)
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Impl | Self::Suite)
            || matches!(self, Self::Key | Self::Item | Self::Section | Self::Element)
            || self.is_namespace()
    }

    /// What it holds counts as top-level code.
    pub fn is_namespace(self) -> bool {
        matches!(self, Self::Namespace | Self::Cell)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Suite)
    }

    /// People leave it out when they name what it holds.
    pub(super) fn is_unspoken(self) -> bool {
        self.is_namespace() || self.is_call() || self == Self::Item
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
    /// `path` without the namespaces, calls and items around it.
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
    /// The function that it is handed to, as `memo` in `const Row = memo(...)`.
    pub wrapper: Option<Span>,
    /// A part of a document, or a region of a file, rather than a definition in a program.
    pub is_text: bool,
}

impl Definition {
    /// A part that no parser found, and that has no parent yet.
    pub(super) fn of_text(kind: DefinitionKind, path: Vec<String>, span: Span) -> Self {
        Self {
            kind,
            signature: path.join("."),
            short_path: path.clone(),
            path,
            further_names: Vec::new(),
            params: None,
            parent: None,
            with_comments: span.clone(),
            bare: span.clone(),
            name_span: span.start..span.start,
            span,
            group: None,
            is_list_item: false,
            depth: 0,
            decorations: Vec::new(),
            body: None,
            docstring: None,
            wrapper: None,
            is_text: true,
        }
    }

    /// Puts the names of `outer` before its own.
    pub(super) fn name_within(&mut self, outer: &Self) {
        let spoken = &outer.short_path[..outer.short_path.len() - usize::from(outer.kind.is_unspoken())];
        self.path.splice(0..0, outer.path.iter().cloned());
        self.short_path.splice(0..0, spoken.iter().cloned());
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Whether both are tests, or both routes of one router.
    pub fn is_like_call(&self, other: &Self) -> bool {
        let first_word = |call: &'_ Self| call.name().split(['.', '(']).next().map(str::to_owned);
        self.kind.is_call() && other.kind.is_call() && first_word(self) == first_word(other)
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
