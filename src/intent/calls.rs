//! Whether a call still fits the function that it calls, by the number of its arguments.

use std::ops::RangeInclusive;

use crate::syntax::{Code, Definition, Span};

/// How many arguments a call may pass, the receiver aside.
pub fn arity(code: &Code, definition: &Definition) -> Option<RangeInclusive<usize>> {
    let params =
        definition.params.as_ref().filter(|_| definition.kind.is_callable() || definition.kind.is_secondary())?;
    let has_receiver = params.first().is_some_and(|first| code.rules().receivers.contains(&first.name));
    let own = &params[usize::from(has_receiver)..];
    let count = |is_counted: fn(bool) -> bool| -> usize {
        own.iter().filter(|param| is_counted(param.is_optional)).map(|param| param.count).sum()
    };
    let most = if own.iter().any(|param| param.is_variadic) { usize::MAX } else { count(|_| true) };
    Some(count(|is_optional| !is_optional)..=most)
}

/// How many arguments follow the name at `span`. `None` where it is not called, or spreads a list.
pub fn arguments(code: &Code, span: &Span) -> Option<usize> {
    let rest = code.text[span.end..].strip_prefix('(')?;
    let (mut depth, mut count, mut start) = (0, 0, 0);
    let (mut quote, mut is_escaped) = (None, false);
    for (at, c) in rest.char_indices().filter(|(at, _)| !code.is_in_comment(span.end + 1 + at)) {
        match (quote, c) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(mark), _) => quote = Some(mark).filter(|mark| *mark != c),
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') if depth > 0 => depth -= 1,
            (None, ',' | ')') if depth == 0 => {
                let argument = rest[start..at].trim();
                if argument.starts_with(['*', '.']) || argument.ends_with("...") {
                    return None;
                }
                (count, start) = (count + usize::from(!argument.is_empty()), at + 1);
                if c == ')' {
                    return Some(count);
                }
            }
            _ => {}
        }
    }
    None
}
