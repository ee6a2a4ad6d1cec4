//! Guesses the type of `x` in `x.name` from how `x` is declared nearby.

use crate::syntax::{Code, Span, lines};
use crate::words::{self, is_identifier_char};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Ours,
    Other,
    Unknown,
}

/// What stands before the `.`, `->` or `::` that precedes `span`. `None` for a bare name.
pub fn before<'c>(code: &'c Code, span: &Span) -> Option<&'c str> {
    let text = code.text[..span.start].trim_end();
    let rest = ["?.", ".", "->", "::"].iter().find_map(|mark| text.strip_suffix(mark))?;
    let is_return_type = text.ends_with("->") && code.text[..span.start].ends_with(' ');
    (!rest.ends_with('.') && !is_return_type && !code.is_in_comment(text.len() - 1))
        .then(|| rest.trim_end().trim_end_matches('!'))
}

pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_identifier_char).len()..]
}

/// `Cart` in `new Cart(a, b)`.
fn callee(text: &str) -> Option<&str> {
    let mut depth = 0;
    let open = text.strip_suffix(')')?.rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth < 0
    })?;
    Some(last_word(&text[..open]))
}

fn by_types<'a>(names: impl Iterator<Item = &'a str>, family: &[String]) -> Verdict {
    let mut types = names.filter(|name| name.starts_with(char::is_uppercase)).peekable();
    match types.peek().copied() {
        None => Verdict::Unknown,
        Some(first) if family.iter().any(|ours| ours == first) => Verdict::Ours,
        // `Optional[Cart]` is a cart, and `List<Cart>` is not.
        Some(_) if types.any(|name| family.iter().any(|ours| ours == name)) => Verdict::Unknown,
        Some(_) => Verdict::Other,
    }
}

/// What the place `at`, where `variable` stands, says of its type: `x: T`, `x = T(`, `x *T` or `T x`.
fn declared(code: &Code, at: &Span, family: &[String]) -> Verdict {
    let (start, end) = (lines::start(&code.text, at.start), lines::end(&code.text, at.end));
    let (head, tail) = (code.text[start..at.start].trim_end_matches([' ', '*', '&', '?']), &code.text[at.end..end]);
    let leading = head.rsplit(['(', ';', '{']).next().unwrap_or("");
    let leading = if head.ends_with('>') { leading } else { last_word(head) };
    let typed_before = by_types(words::identifiers(leading).filter(|_| head.len() + start < at.start), family);
    let value = tail
        .trim_start()
        .strip_prefix(":=")
        .or(tail.trim_start().strip_prefix('=').filter(|rest| !rest.starts_with('=')));
    let typed_after = match value.map(str::trim_start) {
        Some(value) if value.starts_with(['"', '\'', '[', '{']) => Verdict::Other,
        Some(value) => {
            let maker = value.split(['(', '{', '<', ';']).next().unwrap_or("");
            let made = by_types(words::identifiers(maker), family);
            // `Shop.open()` may give anything.
            if made == Verdict::Other
                && !last_word(maker.trim_end()).starts_with(char::is_uppercase)
                && !maker.ends_with("new")
            {
                Verdict::Unknown
            } else {
                made
            }
        }
        None if tail.starts_with([':', ' ']) && !tail.starts_with("::") => {
            let written = tail.trim_start_matches([':', ' ', '&', '*', '"']).trim_start_matches("mut ");
            let is_type = tail.starts_with(':') || written.starts_with(char::is_uppercase);
            by_types(
                words::identifiers(written.split([',', ')', '=', ';', '{']).next().unwrap_or("")).filter(|_| is_type),
                family,
            )
        }
        None => Verdict::Unknown,
    };
    if typed_before == Verdict::Unknown { typed_after } else { typed_before }
}

/// Whether `receiver`, the text before the member at `at`, is of one of the types in `family`.
pub fn judge(code: &Code, at: usize, receiver: &str, family: &[String]) -> Verdict {
    let holder = code.definition_at(at);
    let word = callee(receiver).unwrap_or(last_word(receiver));
    if code.rules().is_own_object(word) {
        let around = holder.map(|id| &code.definitions[id]).map(|d| d.owner().unwrap_or(d.name()));
        return around.map_or(Verdict::Unknown, |owner| {
            if family.iter().any(|ours| ours == owner) { Verdict::Ours } else { Verdict::Other }
        });
    }
    if family.iter().any(|ours| ours == word)
        || word.starts_with(char::is_uppercase)
            && code.definitions.iter().all(|d| d.name() != word || d.kind.is_container())
    {
        return if family.iter().any(|ours| ours == word) { Verdict::Ours } else { Verdict::Other };
    }
    if receiver.ends_with(['"', '\'', '`']) {
        return Verdict::Other;
    }
    // The nearest declaration wins: in the function, then in its class, then at the top level.
    let is_field = receiver[..receiver.len() - last_word(receiver).len()].ends_with(['.', '>']);
    let scopes = holder.into_iter().flat_map(|id| code.lineage(id)).map(|id| code.definitions[id].span.clone());
    let is_in_reach = |span: &Span| {
        let other = code.definition_at(span.start);
        let is_member = code.text[..span.start].ends_with(['.', '>']);
        let is_shared = other.is_none_or(|id| !code.definitions[id].kind.is_callable());
        is_shared || if is_field { is_member } else { other == holder && !is_member }
    };
    let in_scope = |scope: Span| {
        let places = code.uses_of(word).filter(|span| scope.contains(&span.start) && is_in_reach(span));
        let mut verdicts =
            places.map(|span| declared(code, span, family)).filter(|verdict| *verdict != Verdict::Unknown);
        let first = verdicts.next()?;
        Some(if verdicts.all(|verdict| verdict == first) { first } else { Verdict::Unknown })
    };
    let mut scopes = scopes.chain(std::iter::once(0..code.text.len())).filter(|_| !receiver.ends_with(')'));
    scopes.find_map(in_scope).unwrap_or(Verdict::Unknown)
}
