//! The fields and variants of a type, where a language's description has no definitions for them.

use super::receiver;
use crate::syntax::{Code, DefinitionId, DefinitionKind, Span, contains, lines};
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
