//! The scopes of a file, what each declares, and how every name in it is used.
//!
//! A name counts as a use only where the language's `names.yaml` says that it is one. Anywhere else it is
//! `Role::Unexplained`, and may as well declare something, so nothing in its function can be proved about that name.

mod declaring;
mod description;
mod expression;
mod reading;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use serde::Deserialize;

pub use self::description::{Description, Reach, Tables};
use super::Span;

pub type ScopeId = usize;
pub const FILE_SCOPE: ScopeId = 0;

#[derive(Debug, Default)]
pub struct Names {
    pub scopes: Vec<Scope>,
    pub declarations: Vec<Declaration>,
    /// In order. A shorthand such as `{ port }` has two.
    pub mentions: Vec<Mention>,
    /// In order.
    pub strings: Vec<Span>,
    /// What the file itself stands for, as after `export default`.
    pub default_export: Option<Expression>,
    by_name: HashMap<String, Vec<usize>>,
    scope_of_node: HashMap<Span, ScopeId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScopeKind {
    /// A file, or a module in one. No name of the code around it is visible inside.
    #[default]
    Module,
    /// A namespace, which other files may add to.
    Package,
    Type,
    Function,
    Block,
}

#[derive(Debug, Default)]
pub struct Scope {
    pub kind: ScopeKind,
    pub span: Span,
    pub parent: Option<ScopeId>,
    pub body_start: usize,
    /// The one that gives it its name.
    pub declaration: Option<usize>,
    /// The types that it extends. For an object literal, the type that its place expects.
    pub bases: Vec<Expression>,
    /// The type that it adds members to, as Rust's `impl` does.
    pub owner: Option<Expression>,
    /// What it imports all the names of, each with its statement.
    pub wildcards: Vec<(Span, Expression)>,
    /// The modules that it imports under whatever name they give themselves.
    pub packages: Vec<Span>,
    pub package: Vec<String>,
    pub parameters: Vec<Expression>,
    pub returns: Expression,
    /// Anything with its members has this type, and need not say so.
    pub is_structural: bool,
    pub is_literal: bool,
    /// Inside it, `this` is whatever the caller makes it.
    pub rebinds_own_object: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Variable,
    Parameter,
    Function,
    Type,
    TypeParameter,
    /// Another name for a type.
    Alias,
    Variant,
    /// Of a record: a field and its accessor at once.
    Component,
    Module,
    Import,
    /// A name in a place that the description does not explain.
    Unexplained,
}

#[derive(Debug)]
pub struct Declaration {
    pub kind: Kind,
    pub name: Span,
    pub span: Span,
    pub scope: ScopeId,
    /// The scope that it opens.
    pub inner: Option<ScopeId>,
    /// Before this offset, the name means what it does without it.
    pub visible_from: usize,
    /// For a function, the type of its result.
    pub annotation: Option<Expression>,
    pub value: Expression,
}

/// What is needed of an expression or a type to tell which members it has.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Expression {
    #[default]
    Unknown,
    /// A string, a number or the like.
    Literal,
    Null,
    /// The mention that starts here.
    Name(usize),
    /// The module that this text spells.
    Module(Span),
    DefaultOf(Span),
    /// The type or function without a name that this node is.
    Anonymous(Span),
    Call(Box<Self>, Vec<Self>),
    Instance(Box<Self>),
    Generic(Box<Self>, Vec<Self>),
    ListOf(Box<Self>),
    /// What a loop over it gives, or what it wraps.
    Element(Box<Self>),
    Index(Box<Self>),
    Union(Vec<Self>),
    Intersection(Vec<Self>),
    Tuple(Vec<Self>),
    Nth(Box<Self>, usize),
    /// The type of a function's nth parameter.
    Parameter(Box<Self>, usize),
}

/// Some languages let a type, a method and a field share a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Space {
    #[default]
    Any,
    Type,
    Method,
    Field,
    /// The start of a full name, which nothing in the file can hide.
    Root,
}

#[derive(Debug)]
pub enum Role {
    Declares(usize),
    Bare,
    Member(Expression),
    /// A member of this type if that has such a one, and else a bare name.
    Key(Expression),
    /// `name=` in a call to this.
    Keyword(Expression),
    /// It means no definition, as a loop's label or a part of a module's path.
    Label,
    Unexplained,
}

/// Which half of a shorthand a mention is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Both,
    Key,
    Value,
}

#[derive(Debug)]
pub struct Mention {
    pub span: Span,
    pub scope: ScopeId,
    pub role: Role,
    pub space: Space,
    pub half: Half,
}

impl Names {
    /// The positions of the mentions that start at `at`, a key before its value.
    pub fn mentions_at(&self, at: usize) -> std::ops::Range<usize> {
        self.mentions.partition_point(|it| it.span.start < at)..self.mentions.partition_point(|it| it.span.start <= at)
    }

    /// The declarations of that name, in order.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn declared_in(&self, scope: ScopeId, name: &str) -> impl Iterator<Item = usize> {
        let all = self.named(name);
        let first = all.partition_point(|&id| self.declarations[id].scope < scope);
        all[first..].iter().copied().take_while(move |&id| self.declarations[id].scope == scope)
    }

    /// `scope` and those around it, from the inside out.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn scope_of_node(&self, node: &Span) -> Option<ScopeId> {
        self.scope_of_node.get(node).copied()
    }

    pub fn string_at(&self, at: usize) -> Option<&Span> {
        self.strings[..self.strings.partition_point(|it| it.start <= at)].last().filter(|it| at < it.end)
    }

    /// Whether only the code of one function can reach it by its name.
    pub fn is_local(&self, declaration: usize) -> bool {
        matches!(self.scopes[self.declarations[declaration].scope].kind, ScopeKind::Function | ScopeKind::Block)
    }
}
