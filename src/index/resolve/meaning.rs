//! The answers that resolving gives: declarations, values and meanings.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;

use crate::index::Source;
use crate::project::RelPath;
use crate::syntax::names::{
    Declaration, Description, Expression, Kind, Names, Reach, Scope, ScopeId, ScopeKind, Space,
};
use crate::syntax::{Code, Language};

/// A value that may have more types is unknown.
pub(super) const MOST_ALTERNATIVES: usize = 16;

pub struct File {
    pub source: Rc<Source>,
    /// Empty where the language has no description of its names.
    pub names: Names,
    pub(super) meanings: RefCell<HashMap<usize, Meaning>>,
}

impl File {
    pub fn path(&self) -> &RelPath {
        &self.source.path
    }

    pub fn code(&self) -> &Code {
        &self.source.code
    }

    pub fn description(&self) -> &'static Description {
        static NONE: LazyLock<Description> = LazyLock::new(Description::default);
        self.code().language.and_then(Language::names).map_or(&NONE, |tables| tables.description)
    }
}

/// A declaration in a file. Two that are made by the same word are the same.
#[derive(Clone)]
pub struct Declared {
    pub file: Rc<File>,
    pub id: usize,
}

impl PartialEq for Declared {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Declared {
    pub fn get(&self) -> &Declaration {
        &self.file.names.declarations[self.id]
    }

    pub fn key(&self) -> (&RelPath, usize) {
        (self.file.path(), self.get().name.start)
    }

    pub fn name(&self) -> &str {
        self.file.code().slice(&self.get().name)
    }

    pub fn scope(&self) -> &Scope {
        &self.file.names.scopes[self.get().scope]
    }

    pub fn is_member(&self) -> bool {
        self.scope().kind == ScopeKind::Type && self.get().kind != Kind::TypeParameter
    }

    pub fn is_local(&self) -> bool {
        self.file.names.is_local(self.id)
    }

    /// What stands before its name: marks, modifiers and perhaps a type. Comments are left out.
    pub fn header(&self) -> String {
        let (code, declaration) = (self.file.code(), self.get());
        let definition = code.definitions.iter().find(|it| it.name_span == declaration.name);
        let start = definition.map_or(declaration.span.start, |it| it.span.start).min(declaration.name.start);
        code.without_comments(&(start..declaration.name.end))
    }

    /// The named type that it is a member of. Go's fields stand in a `struct` inside that.
    pub fn holder(&self) -> Option<Self> {
        let names = &self.file.names;
        let types = names.outwards(self.get().scope).take_while(|&it| names.scopes[it].kind == ScopeKind::Type);
        types.take(2).find_map(|it| names.scopes[it].declaration).map(|id| Self { id, file: Rc::clone(&self.file) })
    }
}

#[derive(Clone)]
pub struct ScopeIn {
    pub file: Rc<File>,
    pub id: ScopeId,
}

impl PartialEq for ScopeIn {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.file.path() == other.file.path()
    }
}

impl ScopeIn {
    pub fn get(&self) -> &Scope {
        &self.file.names.scopes[self.id]
    }

    pub fn declared(&self) -> Option<Declared> {
        self.get().declaration.map(|id| Declared { file: Rc::clone(&self.file), id })
    }
}

/// A type and an object of it are not told apart, since both lead to the same members.
#[derive(Clone, PartialEq)]
pub enum Value {
    Unknown,
    Null,
    Foreign(Foreign),
    /// It has the members of all of these.
    Types(Vec<ScopeIn>),
    Module(ScopeIn),
    Folder(RelPath),
    Tuple(Vec<Value>),
    AnyOf(Vec<Value>),
}

/// A type or a package that the project does not define.
#[derive(Clone, Default, PartialEq)]
pub struct Foreign {
    /// Empty for a literal or a list.
    pub path: Vec<String>,
    /// The types that it holds.
    pub arguments: Vec<Value>,
}

impl Foreign {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Whether it is one of the language's own.
    pub fn is_plain(&self, file: &File) -> bool {
        self.path.is_empty() || file.code().rules().is_builtin(self.name()) == Some(true)
    }

    pub fn is_container(&self, file: &File) -> bool {
        self.path.is_empty() || file.description().containers.has(self.name())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Type,
    Value,
}

impl Value {
    pub(super) fn foreign(path: Vec<String>, arguments: Vec<Self>) -> Self {
        Self::Foreign(Foreign { path, arguments })
    }

    /// Whether nothing of the project can come out of it.
    pub(super) fn is_all_foreign(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Foreign(Foreign { arguments: parts, .. }) | Self::Tuple(parts) | Self::AnyOf(parts) => {
                parts.iter().all(Self::is_all_foreign)
            }
            _ => false,
        }
    }

    pub(super) fn any_of(all: impl IntoIterator<Item = Self>) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for value in all {
            for part in if let Self::AnyOf(parts) = value { parts } else { vec![value] } {
                if part == Self::Unknown || kept.len() > MOST_ALTERNATIVES {
                    return Self::Unknown;
                } else if part != Self::Null && !kept.contains(&part) {
                    kept.push(part);
                }
            }
        }
        if kept.len() > 1 { Self::AnyOf(kept) } else { kept.pop().unwrap_or(Self::Null) }
    }

    /// What has the members of all of them. What is not the project's drops out, unless that is all.
    pub(super) fn all_of(all: Vec<Self>) -> Self {
        let types: Vec<ScopeIn> =
            all.iter().flat_map(|it| if let Self::Types(types) = it { types.clone() } else { Vec::new() }).collect();
        match all.into_iter().next() {
            _ if !types.is_empty() => Self::Types(types),
            Some(first @ Self::Foreign(_)) => first,
            _ => Self::Unknown,
        }
    }
}

#[derive(Clone)]
pub enum Meaning {
    /// Several where a name is declared again, or where a value may have one of several types.
    Declared(Vec<Declared>),
    /// A module, or the object itself.
    Is(Value),
    /// Something that the project does not define, with what is known of its value.
    Foreign(Value),
    /// A bare name that nothing in sight declares.
    Undeclared,
    Unknown,
}

impl Meaning {
    /// What something means that may mean any of `all`.
    pub(super) fn any_of(all: impl IntoIterator<Item = Self>) -> Self {
        let merge = |a: Self, b: Self| match (a, b) {
            (Self::Declared(mut a), Self::Declared(b)) => {
                a.extend(b);
                Self::Declared(a)
            }
            (Self::Foreign(a), Self::Foreign(b)) => Self::Foreign(Value::any_of([a, b])),
            _ => Self::Unknown,
        };
        all.into_iter().reduce(merge).unwrap_or(Self::Unknown)
    }

    pub fn declarations(&self) -> &[Declared] {
        if let Self::Declared(all) = self { all } else { &[] }
    }
}

pub(super) fn is_in_space(declared: &Declared, space: Space) -> bool {
    let separates = declared.file.description().separate_methods;
    match (declared.get().kind, space) {
        (Kind::Import | Kind::Unexplained, _) => true,
        (Kind::Variable | Kind::Parameter | Kind::Function | Kind::Component, Space::Type) => false,
        (kind, Space::Method) if separates => matches!(kind, Kind::Function | Kind::Component),
        (Kind::Function, Space::Field) => !separates,
        _ => true,
    }
}

pub(super) fn declared_in(file: &Rc<File>, scope: ScopeId, name: &str, space: Space) -> Vec<Declared> {
    let all = file.names.declared_in(scope, name).map(|id| Declared { file: Rc::clone(file), id });
    all.filter(|it| is_in_space(it, space)).collect()
}

/// In Rust a module and a function may share a name. Before `::` it means the one, and elsewhere the other.
pub(super) fn without_needless_modules(mut found: Vec<Declared>, space: Space) -> Vec<Declared> {
    let is_module = |it: &Declared| it.get().kind == Kind::Module && it.file.description().reach == Reach::ModuleTree;
    if found.iter().any(is_module) && !found.iter().all(is_module) {
        found.retain(|it| is_module(it) == (space == Space::Type));
    }
    found
}

/// The mention of what an import brings in, if it keeps that name.
pub(super) fn original_of(import: &Declared) -> Option<usize> {
    let (Kind::Import, Expression::Name(at)) = (import.get().kind, &import.get().value) else { return None };
    let position = import.file.names.mentions_at(*at).last()?;
    (import.file.code().slice(&import.file.names.mentions[position].span) == import.name()).then_some(position)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Proved to mean the definition.
    Ours,
    /// Proved not to.
    Other,
    /// Only a reader can tell.
    Unknown,
    /// Prose in which the word can mean nothing else.
    Documented,
    /// Prose that may be about it. No program reads that.
    Mentioned,
}
