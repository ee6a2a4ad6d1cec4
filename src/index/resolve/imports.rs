//! What a file's imports lead to.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::meaning::{Context, Declared, File, Meaning, ScopeIn, Value};
use super::program::Program;
use crate::project::RelPath;
use crate::syntax::contains;
use crate::syntax::names::{Expression, FILE_SCOPE, Kind, Mention, Role, ScopeKind, Space};

impl Program<'_> {
    /// The value that a member is taken of.
    pub fn receiver(&self, file: &Rc<File>, of: &Expression) -> Value {
        self.value(file, of, Context::Value)
    }

    /// For an import under another name.
    pub fn imported_by(&self, import: &Declared) -> Meaning {
        match &import.get().value {
            name @ Expression::Name(_) => self.callees(&import.file, name),
            other => Meaning::Is(self.value(&import.file, other, Context::Value)),
        }
    }

    /// What `name` would mean outside the functions around `mention`, if nothing else is known of that.
    pub fn top_level(&self, file: &Rc<File>, name: &str, mention: &Mention) -> Meaning {
        let outside = Mention {
            span: mention.span.clone(),
            scope: FILE_SCOPE,
            role: Role::Bare,
            space: Space::Any,
            half: mention.half,
        };
        if matches!(mention.role, Role::Unexplained) { self.bare(file, &outside, name) } else { Meaning::Unknown }
    }

    /// Whether the module offers all that the file at `path` does, as after `export * from`.
    pub fn passes_on(&self, module: &ScopeIn, path: &RelPath) -> bool {
        let leads_there = |(_, source): &(_, Expression)| match self.value(&module.file, source, Context::Type) {
            Value::Module(other) => {
                other.file.path() == path || self.deeper(|| self.passes_on(&other, path)).unwrap_or(false)
            }
            _ => false,
        };
        module.get().wildcards.iter().any(leads_there)
    }

    /// The project's files that are run when this one is. An import of types alone runs none.
    pub fn loads(&self, file: &Rc<File>) -> BTreeSet<RelPath> {
        let (names, code) = (&file.names, file.code());
        let runs = |at: usize, scope: usize| {
            let is_for_a_checker = |it: &_| {
                contains(it, &(at..at)) && code.slice(it).lines().next().is_some_and(|it| it.contains("TYPE_CHECKING"))
            };
            names.outwards(scope).all(|it| names.scopes[it].kind != ScopeKind::Function)
                && !code.statements.iter().any(is_for_a_checker)
        };
        let is_a_type = |it: &Declared| {
            it.get().kind == Kind::Alias
                || it.get().inner.is_some_and(|inner| it.file.names.scopes[inner].is_structural && !code.is_offside())
        };
        let named =
            names.mentions.iter().enumerate().filter_map(|(at, it)| match (&it.role, runs(it.span.start, it.scope)) {
                (Role::Member(module @ Expression::Module(_)), true) => match self.meaning(file, at) {
                    Meaning::Is(inner) => Some(inner),
                    Meaning::Declared(all) if all.iter().all(is_a_type) => None,
                    _ => Some(self.receiver(file, module)),
                },
                _ => None,
            });
        let whole =
            names.declarations.iter().filter(|it| runs(it.name.start, it.scope)).filter_map(|it| match &it.value {
                Expression::Module(spelled) | Expression::DefaultOf(spelled) => {
                    Some(self.module(file, code.slice(spelled)))
                }
                _ => None,
            });
        let wildcards = names.scopes.iter().take(1).flat_map(|it| &it.wildcards).map(|(_, it)| self.receiver(file, it));
        let files = named
            .chain(whole)
            .chain(wildcards)
            .filter_map(|it| if let Value::Module(it) = it { Some(it.file.path().clone()) } else { None });
        files.filter(|it| it != file.path()).collect()
    }
}
