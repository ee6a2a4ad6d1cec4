//! The fields and variants of a type, where a language's description has no definitions for them.

use super::receiver;
use crate::syntax::names::{Declaration, Kind, Names, ScopeKind};
use crate::syntax::{Code, DefinitionId, DefinitionKind, Name, Span, contains, lines};
use crate::words;

/// The names that the type `id` declared in `old`, and that its version `now` in `new` lacks.
pub fn lost<'c>(old: &'c Code, id: DefinitionId, new: &Code, now: DefinitionId) -> Vec<&'c str> {
    use DefinitionKind::{Enum, Interface, Struct, Type};
    let (definition, after) = (&old.definitions[id], new.without_comments(&new.definitions[now].span));
    let is_lost = |span: &&Span| {
        contains(&(definition.name_span.end..definition.span.end), span)
            && is_declared(old, span)
            && !old.definitions.iter().any(|member| member.name_span == **span)
            && !words::mentions(&after, old.slice(span))
    };
    let names = old.identifiers.iter().filter(|_| matches!(definition.kind, Struct | Enum | Interface | Type));
    names.filter(is_lost).map(|span| old.slice(span)).collect()
}

/// The members that the file's types declare and that are no definitions, each with the definition of its type.
fn all(code: &Code) -> Vec<(DefinitionId, Span)> {
    let names = Names::of(code).unwrap_or_default();
    let is_own = |it: &&Declaration| {
        let scope = &names.scopes[it.scope];
        scope.kind == ScopeKind::Type
            && !scope.is_literal
            && matches!(it.kind, Kind::Variable | Kind::Variant | Kind::Component | Kind::Function | Kind::Alias)
            && code.definitions.iter().all(|definition| definition.name_span != it.name)
    };
    let holder = |at: usize| {
        code.ids().rfind(|&id| {
            (code.is_class(id) || code.definitions[id].kind == DefinitionKind::Type)
                && code.definitions[id].span.contains(&at)
        })
    };
    names.declarations.iter().filter(is_own).filter_map(|it| Some((holder(it.name.start)?, it.name.clone()))).collect()
}

/// Where the type `id` first declares such a member.
pub fn declared(code: &Code, id: DefinitionId, name: &str) -> Option<Span> {
    all(code).into_iter().find(|(holder, span)| *holder == id && code.slice(span) == name).map(|(_, span)| span)
}

/// The types that have the one which `written` names, as `Cart.items` or as `items`.
pub fn holders(code: &Code, written: &str) -> Vec<DefinitionId> {
    let (owner, name) = written.rsplit_once(['.', ':']).map_or((None, written), |(owner, name)| (Some(owner), name));
    if !words::mentions(&code.text, name) {
        return Vec::new();
    }
    let is_owner = |id: DefinitionId| {
        owner.is_none_or(|it| Name::parse(it.trim_end_matches(':'), code).matches(&code.definitions[id]))
    };
    let mut ids: Vec<DefinitionId> =
        all(code).into_iter().filter(|(id, span)| code.slice(span) == name && is_owner(*id)).map(|it| it.0).collect();
    ids.dedup();
    ids
}

/// "Cart.items", for one that is declared on that line and nothing else is.
pub fn at_line(code: &Code, line: usize) -> Option<String> {
    let line = lines::span_of_line(&code.text, line)?;
    let is_taken = code.definitions.iter().any(|it| line.contains(&it.name_span.start));
    let (id, span) = all(code).into_iter().find(|(_, span)| line.contains(&span.start) && !is_taken)?;
    Some(format!("{}.{}", code.name_of(id), code.slice(&span)))
}

/// As `size` is in `size: u8`, `size int` and `int size;`, and `Dot` in `Dot(u8)`.
fn is_declared(code: &Code, span: &Span) -> bool {
    let (before, after) = (code.text[..span.start].trim_end(), &code.text[span.end..]);
    let is_qualifier = after.starts_with('.') || after.starts_with("::");
    let follows_its_type = after.starts_with([';', '[']) && !before.ends_with([':', '.', '|']);
    !is_qualifier && (after.starts_with([':', '?']) || follows_its_type || lines::begins_line(&code.text, span.start))
}

/// Where `code` may mean the member `name` of the type `owner`: after a dot, or in a literal of the type.
pub fn uses<'c>(code: &'c Code, owner: &'c str, name: &'c str) -> impl Iterator<Item = &'c Span> {
    let is_in_reach = words::mentions(&code.text, owner) || words::looks_like_code(name);
    code.uses_of(name).filter(move |span| {
        let is_call = code.text[span.end..].starts_with('(');
        let is_meant = match receiver::before(code, span) {
            Some(receiver) => !is_call || [owner, "Self"].contains(&receiver::last_word(receiver)),
            None => receiver::called_around(code, span.start).is_some_and(|word| [owner, "Self"].contains(&word)),
        };
        is_in_reach && is_meant
    })
}
