//! Takes the moved text out of one file and puts it into the other.

use crate::splice::code::slot::{Slot, likely_class};
use crate::splice::replace::{parse, replace};
use crate::splice::{Refusal, insert};
use crate::syntax::indent::{self, Piece};
use crate::syntax::{Code, DefinitionId, contains, lines};

/// An empty `home` gets the package line or the namespace that the definition stood under.
pub fn opened(old: &Code, id: DefinitionId, home: &Code) -> Result<Code, Refusal> {
    if !home.text.trim().is_empty() {
        return Ok(home.clone());
    }
    let line_end = lines::usual_end(&old.text).unwrap_or("\n");
    let namespace = old.definitions[id]
        .parent
        .map(|it| &old.definitions[it])
        .filter(|it| it.kind.is_namespace() && old.rules().package.is_some());
    let declared = || {
        lines::around(&old.text, old.rules().package.as_ref()?.regex().captures(&old.text)?.get(1)?.start())
            .trim()
            .into()
    };
    let header: Vec<&str> = old.header.iter().map(|span| old.slice(span)).collect();
    let text = match namespace.and_then(|it| Some(it.core_start()..it.body.as_ref()?.start + 1)) {
        Some(opening) => format!("{}{line_end}}}", old.slice(&opening)),
        None if header.is_empty() => Option::<&str>::unwrap_or(declared(), "").to_owned(),
        None => header.join(&line_end.repeat(2)),
    };
    if text.is_empty() { Ok(home.clone()) } else { parse(home, text + line_end) }
}

/// With `package` in its package line, if it has one.
pub fn in_package(code: &Code, package: &[String]) -> Result<Code, Refusal> {
    let name = code.rules().package.as_ref().and_then(|it| it.regex().captures(&code.text)?.get(1));
    name.filter(|it| !package.is_empty() && it.as_str() != package.join("."))
        .map_or(Ok(code.clone()), |it| replace(code, &it.range(), &package.join(".")))
}

/// The old file without the definitions, and `home` with them.
pub fn transplant(old: &Code, moving: &[DefinitionId], mut home: Code) -> Result<(Code, Code), Refusal> {
    let mut left = old.clone();
    for &id in moving {
        home = put(&home, old, id)?;
    }
    // From the end, so that the others keep their places.
    for &id in moving.iter().rev() {
        left = insert::remove(&left, id)?;
    }
    Ok((left, home))
}

/// A member goes into the file's main class, and anything else after the last definition.
fn put(home: &Code, old: &Code, id: DefinitionId) -> Result<Code, Refusal> {
    let definition = &old.definitions[id];
    let keyword = definition
        .group
        .as_ref()
        .and_then(|group| crate::words::identifiers(&old.without_comments(group)).next().map(str::to_owned));
    let piece = Piece::new(old, definition.with_comments.clone());
    let class = definition.parent.filter(|&parent| old.is_class(parent)).and_then(|_| likely_class(home, None));
    let namespace =
        || home.ids().rfind(|&it| home.definitions[it].kind.is_namespace()).filter(|_| home.rules().package.is_some());
    let parent = class.or(home.home()).or_else(namespace);
    let is_peer = |&other: &DefinitionId| {
        home.stands_alone(other)
            && !home.statements.iter().chain(&home.exports).any(|span| contains(span, &home.definitions[other].span))
            && !home.definitions[other].kind.is_namespace()
            && home.definitions[other].group.is_none()
    };
    // What runs when the file is loaded may use it.
    let is_first = !home.defines(definition.name())
        && class.is_none()
        && home.rules().modules.as_ref().is_some_and(|it| it.circles_fail);
    let first_user = home
        .free_uses_of(definition.name())
        .next()
        .and_then(|span| home.definition_at(span.start))
        .filter(|_| is_first);
    let first_user = first_user.and_then(|user| home.lineage(user).filter(|&id| !home.definitions[id].is_text).last());
    let twin = home.children(parent).rfind(|&it| home.definitions[it].name() == definition.name());
    let slot = first_user.map(Slot::Before).or(twin.or(home.children(parent).rfind(is_peer)).map(Slot::After));
    let has_same_line_ends = lines::usual_end(&home.text).is_none_or(|end| Some(end) == lines::usual_end(&old.text));
    insert::put(home, slot.unwrap_or(parent.map_or(Slot::End, Slot::Into)), definition.kind.is_value(), |margin| {
        let text = if margin == piece.base() && has_same_line_ends {
            piece.text().to_owned()
        } else {
            indent::fit(home, margin, &piece)
        };
        // One of a group, as in Go's `const (...)`, needs the keyword of its own now.
        let own = old.slice(&definition.bare).lines().next().unwrap_or("");
        match (&keyword, text.rfind(own)) {
            (Some(keyword), Some(at)) => format!("{}{keyword} {}", &text[..at], &text[at..]),
            _ => text,
        }
    })
}
