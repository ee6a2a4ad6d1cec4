//! Finds the names that new code uses, and that nothing in sight defines or imports.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::rc::Rc;

use super::{Severity, packages};
use crate::index::Source;
use crate::scope::{Scope, WorkingCopy, Workspace};
use crate::syntax::names::{Names, Role};
use crate::syntax::{Binding, Code, DefinitionId, DefinitionKind, Import, Span, contains, lines};
use crate::words;

/// The first use of each. Only languages whose description lists their built-in names have any.
pub fn unknown_names<'c>(scope: &Scope, files: &Workspace, copy: &'c WorkingCopy) -> Vec<(&'c Span, Severity)> {
    let (old, new) = (copy.original(), copy.code());
    if new.rules().package.is_some() {
        return packages::unknown_names(scope, files, copy);
    }
    if new.imports.iter().any(|import| new.slice(&import.span).contains('*') && import.bindings.is_empty()) {
        return Vec::new();
    }
    let defines_at_top = |other: &WorkingCopy, name: &str| {
        other.code().top_level().any(|id| other.code().definitions[id].name() == name)
    };
    let is_of_a_neighbour = |name: &str| {
        files.iter().any(|other| other.path().parent() == copy.path().parent() && other.code().defines(name))
            || scope.may_be_defined_beside(copy.path(), name)
    };
    // An import may give a name in a way that the grammar's description does not cover.
    let may_give = |name: &str, import: &Import| {
        !new.is_offside()
            && words::mentions(new.slice(&import.span), name)
            && import.bindings.iter().all(|it| new.slice(&it.original) != name)
    };
    let (used_before, defined_before, defined) = (old.used_names(), old.defined_names(), new.defined_names());
    // Python's description explains the ways to bind a name, but for the parameters of a `type` statement.
    let names = LazyCell::new(|| new.is_offside().then(|| Names::of(new)).flatten());
    let is_only_read = |name: &str| {
        names.as_ref().is_some_and(|names| {
            let is_read =
                |span: &Span| names.mentions_at(span.start).any(|at| matches!(names.mentions[at].role, Role::Bare));
            let may_declare = |span: &Span| lines::around(&new.text, span.start).trim_start().starts_with("type ");
            names.named(name).is_empty()
                && !name.starts_with("__")
                && !words::assigns(&new.text, name)
                && new.uses_of(name).all(|span| is_read(span) && !may_declare(span))
        })
    };
    let is_unknown = |name: &str| {
        let was_free = || used_before.contains(name) && !old.imports_name(name) && !defined_before.contains(name);
        if defined.contains(name) || was_free() || new.rules().is_builtin(name) != Some(false) || new.imports_name(name)
        {
            return false;
        }
        let is_constant = name.len() > 1 && !name.contains(char::is_lowercase);
        let is_read_alone = (is_constant || files.iter().any(|other| defines_at_top(other, name)))
            && !words::assigns(&new.text, name)
            && new.uses_of(name).count() == new.free_uses_of(name).count();
        // Any other use may be the one that declares it.
        let is_use = |span: &Span| {
            !is_declared(new, span) && (is_reached_into(new, span) || (is_read_alone && is_a_value(new, span)))
        };
        (new.uses_of(name).all(is_use) || is_only_read(name))
            && !new.imports.iter().any(|import| may_give(name, import))
            && !(new.rules().folder_shares_names && is_of_a_neighbour(name))
    };
    let mut seen = HashSet::new();
    let origins = new.counterparts_in(old);
    // Outside a class, `self` is a name like any other.
    let is_stray_receiver = |span: &&Span| {
        let holder = || {
            new.definition_at(span.start).filter(|&id| origins[id].is_none() && new.definitions[id].owner().is_none())
        };
        let name = new.slice(span);
        new.rules().receivers.iter().any(|it| it == name)
            && new.text[span.end..].starts_with('.')
            && holder().is_some_and(|id| {
                new.definitions[id].kind.is_callable()
                    && new
                        .uses_of(name)
                        .filter(|it| contains(&new.definitions[id].span, it))
                        .all(|it| is_reached_into(new, it))
            })
    };
    if new.is_offside()
        && origins.contains(&None)
        && let Some(span) = new.identifiers.iter().find(is_stray_receiver)
    {
        return vec![(span, Severity::Broken)];
    }
    let unknown = new.identifiers.iter().filter(|span| seen.insert(new.slice(span)) && is_unknown(new.slice(span)));
    unknown
        .map(|span| (span, if is_proved(scope, copy, span) { Severity::Broken } else { Severity::Suspect }))
        .collect()
}

/// Whether nothing out of sight can give the name: no host, macro, notebook kernel or package of another name.
fn is_proved(scope: &Scope, copy: &WorkingCopy, span: &Span) -> bool {
    let (old, new, name) = (copy.original(), copy.code(), copy.code().slice(span));
    let line = lines::around(&new.text, span.start);
    let is_path = new.text[span.end..].starts_with("::") && !name.starts_with(char::is_uppercase);
    let is_idle = |binding: &Binding| {
        !old.imports_name(new.slice(&binding.name)) && new.uses_of(new.slice(&binding.name)).next().is_none()
    };
    let may_be_its_package =
        new.rules().folder_shares_names && new.imports.iter().flat_map(|it| &it.bindings).any(is_idle);
    if new.has_regions() || is_path || may_be_its_package || line.trim_start().starts_with("#[") {
        return false;
    } else if old.imports_name(name) || new.rules().builtins_are_all {
        // What a macro is given need not be code, and one at the top level may define anything.
        let is_macro_call = |text: &str| ["!(", "![", "!{", "! {"].iter().any(|call| text.contains(call));
        return !is_macro_call(&new.text[lines::start(&new.text, span.start)..span.start])
            && !new.statements.iter().any(|it| is_macro_call(lines::around(&new.text, it.start)));
    }
    // The host has globals without number, but what a module of the project exports is none of them.
    let exports_it = |other: &Rc<Source>| {
        let is_it =
            |id: DefinitionId| other.code.definitions[id].name() == name && other.code.text_of(id).contains("export ");
        other.path != *copy.path() && (other.code.export_of(name).is_some() || other.code.top_level().any(is_it))
    };
    !new.imports.is_empty() && scope.others_holding(&[name]).iter().any(exports_it)
}

fn is_qualified(code: &Code, span: &Span) -> bool {
    let before = code.text[..span.start].trim_end();
    before.ends_with('.') || before.ends_with("::")
}

/// Called, followed by a member, or used as a JSX tag.
fn is_reached_into(code: &Code, span: &Span) -> bool {
    let (before, after) = (code.text[..span.start].trim_end(), &code.text[span.end..]);
    let is_tag = (before.ends_with('<') && after.starts_with([' ', '/', '\n'])) || before.ends_with("</");
    let is_tag = is_tag && code.slice(span).starts_with(char::is_uppercase);
    !is_qualified(code, span)
        && !before.ends_with('[')
        && (is_tag || after.starts_with(['(', '.']) || after.starts_with("::"))
}

/// Passed, assigned, returned or computed with: it follows an opening bracket, a comma, an operator or `return`.
fn is_a_value(code: &Code, span: &Span) -> bool {
    let (before, after) = (code.text[..span.start].trim_end(), code.text[span.end..].trim_start());
    let in_pattern = code.text[lines::start(&code.text, span.start)..lines::end(&code.text, span.end)].contains("=>");
    (before.ends_with(|c| "(,=+-*/%<>".contains(c)) || before.ends_with("return") || before.ends_with(" in"))
        && !is_qualified(code, span)
        && !(in_pattern || before.ends_with('<') && !before.ends_with(" <"))
        && (!after.starts_with(':') || code.is_offside())
}

/// `enum Shape { Dot(u8) }` and `{ run(): void }` declare a name in the shape of a call.
fn is_declared(code: &Code, span: &Span) -> bool {
    let holder = code.definition_at(span.start).map(|id| code.definitions[id].kind);
    let is_in_a_type = holder.is_some_and(|kind| kind.is_container() || kind == DefinitionKind::Type);
    let rest = &code.text[span.end..lines::end(&code.text, span.end)];
    let has_return_type = !code.is_offside() && rest.split_once(')').is_some_and(|(_, after)| after.starts_with(':'));
    has_return_type
        || (is_in_a_type && (holder == Some(DefinitionKind::Enum) || lines::begins_line(&code.text, span.start)))
}
