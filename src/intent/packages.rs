//! Unknown names in Java and C#, where a package, a namespace or a supertype gives names that no import spells out.

use std::collections::HashSet;

use super::Severity;
use crate::scope::{Scope, WorkingCopy, Workspace};
use crate::syntax::{Code, Span};
use crate::words;

pub fn unknown_names<'c>(scope: &Scope, files: &Workspace, copy: &'c WorkingCopy) -> Vec<(&'c Span, Severity)> {
    let (old, new) = (copy.original(), copy.code());
    let (used_before, defined) = (old.used_names(), new.defined_names());
    let may_be_new = |name: &str| {
        (!used_before.contains(name) || old.imports_name(name)) && !defined.contains(name) && !new.imports_name(name)
    };
    let is_new = |name: &str| {
        new.rules().is_builtin(name) == Some(false)
            && !words::assigns(&new.text, name)
            && !new.uses_of(name).any(|span| is_declared(new, span))
    };
    let mut seen = HashSet::new();
    let used =
        new.identifiers.iter().filter(|span| may_be_new(new.slice(span)) && (is_call(new, span) || is_type(new, span)));
    let fresh = used.filter(|span| seen.insert(new.slice(span)) && is_new(new.slice(span)));
    let judged = |span| match is_call(new, span) {
        true => (!may_inherit(new, span) && !has_open_import(new, "static")).then_some((span, Severity::Broken)),
        false => Some((span, of_type(scope, files, copy, span)?)),
    };
    fresh.filter_map(judged).collect()
}

fn around<'c>(code: &'c Code, span: &Span) -> (&'c str, &'c str) {
    (code.text[..span.start].trim_end(), &code.text[span.end..])
}

fn is_in_a_body(code: &Code, span: &Span) -> bool {
    let holder = code.definition_at(span.start).map(|id| &code.definitions[id]);
    holder.is_some_and(|it| it.kind.is_callable() && it.body.as_ref().is_some_and(|body| body.contains(&span.start)))
}

fn is_call(code: &Code, span: &Span) -> bool {
    let (before, after) = around(code, span);
    let is_pattern = before.ends_with(" is") || before.ends_with("case") || before.ends_with("instanceof");
    after.starts_with('(')
        && !before.ends_with(['.', '@', '['])
        && !before.ends_with("new")
        && !is_pattern
        && is_in_a_body(code, span)
}

fn is_type(code: &Code, span: &Span) -> bool {
    let ((before, after), name) = (around(code, span), code.slice(span));
    let declares = after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase));
    name.starts_with(char::is_uppercase)
        && name.contains(char::is_lowercase)
        && !before.ends_with('.')
        && (after.starts_with(['.', '<']) || before.ends_with('@') || before.ends_with("new") || declares)
}

/// As a variable or a parameter after its type, or as a type parameter.
fn is_declared(code: &Code, span: &Span) -> bool {
    let (before, after) = around(code, span);
    let is_type_parameter = before.ends_with(['<', ','])
        && !is_in_a_body(code, span)
        && (after.starts_with(['>', ',']) || after.starts_with(" extends"));
    let follows_a_type =
        before.ends_with(|c| words::is_identifier_char(c) || ">]?".contains(c)) && !before.ends_with("return");
    is_type_parameter || after.trim_start().starts_with("=>") || (follows_a_type && after.starts_with([')', ',', ';']))
}

/// An import such as `java.util.*` or `using System`, whose text has `word`.
fn has_open_import(code: &Code, word: &str) -> bool {
    code.imports.iter().any(|import| import.bindings.is_empty() && code.slice(&import.span).contains(word))
}

/// Whether a class around the name has members out of sight: from a supertype, another file or an annotation.
fn may_inherit(code: &Code, span: &Span) -> bool {
    let around = code.ids().filter(|&id| code.definitions[id].span.contains(&span.start));
    around.into_iter().any(|id| {
        let class = &code.definitions[id];
        let header =
            code.without_comments(&(class.span.start..class.body.as_ref().map_or(class.span.end, |it| it.start)));
        let says_more = header.contains([':', '@'])
            || ["extends", "implements", "partial"].iter().any(|it| words::mentions(&header, it));
        // A method inside a method belongs to an anonymous class.
        code.is_local(id) || (code.is_class(id) && says_more)
    })
}

fn package(code: &Code) -> &str {
    let found = code.rules().package.as_ref().and_then(|pattern| pattern.regex().captures(&code.text)?.get(1));
    found.map_or("", |name| name.as_str())
}

/// Whether the names of the package `other` need no further import in `code`.
fn sees(code: &Code, other: &str) -> bool {
    let is_outer = other.is_empty() || package(code).strip_prefix(other).is_some_and(|rest| rest.starts_with('.'));
    package(code) == other
        || (is_outer && code.rules().packages_nest)
        || [";", ".*"].iter().any(|end| has_open_import(code, &format!(" {other}{end}")))
}

/// `None` where the type is known, or may well be.
fn of_type(scope: &Scope, files: &Workspace, copy: &WorkingCopy, span: &Span) -> Option<Severity> {
    let (new, name) = (copy.code(), copy.code().slice(span));
    let others = scope.others_holding(&[name]);
    let closed = others.iter().filter(|it| files.iter().all(|copy| *copy.path() != it.path)).map(|it| &it.code);
    let open = files.iter().filter(|it| it.path() != copy.path()).map(WorkingCopy::code);
    let holders: Vec<&Code> = closed.chain(open).filter(|code| words::mentions(&code.text, name)).collect();
    let homes: Vec<&str> = holders.iter().filter(|code| code.defines(name)).map(|code| package(code)).collect();
    // Another file that gets by without an import shows that the name comes from out of sight.
    let gets_by = |code: &&Code| {
        code.uses_of(name).any(|span| is_type(code, span))
            && !code.imports_name(name)
            && !homes.iter().any(|home| sees(code, home))
    };
    let is_library_in_reach = has_open_import(new, "") || new.rules().packages_nest;
    if homes.iter().any(|home| sees(new, home)) || holders.iter().any(gets_by) {
        None
    } else if homes.is_empty() && scope.may_be_defined_beside(copy.path(), name) && holders.is_empty() {
        // A banned file may have it.
        None
    } else if (homes.is_empty() && is_library_in_reach) || may_inherit(new, span) {
        Some(Severity::Suspect)
    } else {
        Some(Severity::Broken)
    }
}
