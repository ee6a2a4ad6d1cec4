//! Keeps lists of exports, such as `module.exports = { a, b }` and `__all__`, in step with the definitions.

use crate::splice::replace::replace;
use crate::splice::{Refusal, insert};
use crate::syntax::{Code, DecorationKind, DefinitionId, DefinitionKind, ImportStyle, lines, lists};
use crate::words;

pub fn remove(code: Code, name: &str) -> Result<Code, Refusal> {
    match code.export_of(name) {
        Some((_, Some(item))) => replace(&code, &lists::span_to_remove(&code.text, &item), ""),
        Some((statement, None)) => insert::remove_lines(&code, &statement),
        None => Ok(code),
    }
}

/// What stands before the list or the `=`: `module.exports` or `export`.
fn head(statement: &str) -> Vec<&str> {
    words::tokens(statement.split(['=', '{', '[']).next().unwrap_or(""))
}

/// Adds what `statement` exports. It joins a list with the same head, which loses nothing.
pub fn add(mut code: Code, statement: &str) -> Result<Code, Refusal> {
    let alike = |code: &Code| code.exports.iter().rfind(|old| head(code.slice(old)) == head(statement)).cloned();
    let items = |code: &Code| lists::items(&code.text, &alike(code)?).filter(|items| !items.is_empty());
    if let (Some(new_items), Some(_)) = (lists::items(statement, &(0..statement.len())), items(&code)) {
        for item in new_items.into_iter().map(|item| &statement[item]) {
            let (old, name) = (items(&code).unwrap_or_default(), words::identifiers(item).next());
            let is_there = old.iter().any(|old| words::identifiers(code.slice(old)).next() == name);
            if let Some(last) = old.last().filter(|_| !is_there && name.is_some() && !item.starts_with(['/', '.'])) {
                code = replace(&code, &(last.end..last.end), &lists::continuation(&code.text, last, item))?;
            }
        }
        return Ok(code);
    }
    let line_end = lines::usual_end(&code.text).unwrap_or("\n");
    let (at, breaks) = match (alike(&code), code.exports.last()) {
        // `module.exports = { b }` must not take the place of `module.exports = a`.
        (Some(old), _) if !words::identifiers(code.slice(&old)).all(|word| words::mentions(statement, word)) => {
            return Err(Refusal::Dropped { name: lines::one_line(code.slice(&old)) });
        }
        (Some(old), _) => return replace(&code, &old, &statement.replace('\n', line_end)),
        // A function may be exported before it is defined, but a variable has no value yet.
        (None, Some(last)) if !exports_a_value(&code, statement) => (lines::end(&code.text, last.end), 1),
        (None, _) => (code.text.trim_end().len(), 2),
    };
    replace(&code, &(at..at), &(line_end.repeat(breaks) + &statement.replace('\n', line_end)))
}

fn exports_a_value(code: &Code, statement: &str) -> bool {
    let mut defined = code.children(None).map(|id| &code.definitions[id]);
    defined
        .any(|d| words::mentions(statement, d.name()) && (d.bare.start == d.name_span.start || !d.kind.is_callable()))
}

/// Lets other files import the definition.
pub fn ensure(code: Code, id: DefinitionId, style: &ImportStyle) -> Result<Code, Refusal> {
    let definition = &code.definitions[id];
    let name = definition.name().to_owned();
    let has_prefix = definition.decorations.iter().any(|decoration| decoration.kind == DecorationKind::Prefix);
    if has_prefix || definition.kind == DefinitionKind::Impl || code.export_of(&name).is_some() {
        return Ok(code);
    }
    if let Some(prefix) = &style.export_prefix {
        let at = definition.group.as_ref().map_or(definition.core_start(), |group| group.start);
        let is_there = words::identifiers(&code.text[at..]).next() == words::identifiers(prefix).next();
        return if is_there { Ok(code) } else { replace(&code, &(at..at), prefix) };
    }
    let list = code.exports.iter().find_map(|statement| lists::items(&code.text, statement)?.pop());
    match (&style.export, list) {
        (Some(_), Some(last)) => replace(&code, &(last.end..last.end), &lists::continuation(&code.text, &last, &name)),
        (Some(form), None) => add(code, &form.replace("{name}", &name)),
        (None, _) => Ok(code),
    }
}
