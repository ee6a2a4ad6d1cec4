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

/// `text` without the arguments that it ends in.
fn callee(text: &str) -> Option<&str> {
    let mut depth = 0;
    let open = text.strip_suffix(')')?.rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth < 0
    })?;
    Some(&text[..open])
}

/// The word before the bracket that `at` stands in: `Cart` in `Cart(a, size=1)` and in `Cart { size: 1 }`.
pub fn called_around(code: &Code, at: usize) -> Option<&str> {
    let mut depth = 0;
    let open = code.text[..at].rfind(|c| {
        depth += i32::from(")]}".contains(c)) - i32::from("([{".contains(c));
        depth < 0
    })?;
    Some(last_word(code.text[..open].trim_end()))
}

/// Whether `text` surely ends in the name of a type. A capital alone may start a constant, a variant or Go's functions.
fn ends_in_a_type(code: &Code, text: &str) -> bool {
    let word = last_word(text);
    let before = &text[..text.len() - word.len()];
    let is_known = code.imports_name(word)
        || code.rules().is_builtin(word) == Some(true)
        || code.definitions.iter().any(|it| it.name() == word && it.kind.is_container());
    let is_spelled_so = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    is_spelled_so && (before.ends_with("new ") || (is_known && !before.ends_with(['.', ':', '>'])))
}

fn by_types<'a>(names: impl Iterator<Item = &'a str>, owners: &[String]) -> Verdict {
    let mut types = names.filter(|name| name.starts_with(char::is_uppercase)).peekable();
    match types.peek().copied() {
        None => Verdict::Unknown,
        Some(first) if owners.iter().any(|ours| ours == first) => Verdict::Ours,
        // `Optional[Cart]` is a cart, and `List<Cart>` is not.
        Some(_) if types.any(|name| owners.iter().any(|ours| ours == name)) => Verdict::Unknown,
        Some(_) => Verdict::Other,
    }
}

/// What the place `at`, where `variable` stands, says of its type: `x: T`, `x = T(`, `x *T` or `T x`.
fn declared(code: &Code, at: &Span, owners: &[String]) -> Verdict {
    let (start, end) = (lines::start(&code.text, at.start), lines::end(&code.text, at.end));
    let (head, tail) = (code.text[start..at.start].trim_end_matches([' ', '*', '&', '?']), &code.text[at.end..end]);
    let leading = head.rsplit(['(', ';', '{']).next().unwrap_or("");
    let leading = if head.ends_with('>') { leading } else { last_word(head) };
    let typed_before = by_types(words::identifiers(leading).filter(|_| head.len() + start < at.start), owners);
    let value = tail
        .trim_start()
        .strip_prefix(":=")
        .or(tail.trim_start().strip_prefix('=').filter(|rest| !rest.starts_with('=')));
    let typed_after = match value.map(str::trim_start) {
        Some(value) if value.starts_with(['"', '\'', '[', '{']) => Verdict::Other,
        Some(value) => {
            let maker = value.split(['(', '{', '<', ';']).next().unwrap_or("");
            let is_literal = value[maker.len()..].starts_with('{') && !maker.trim_end().contains(' ');
            // `Shop.open()` may give anything.
            let is_made = is_literal || maker.ends_with("new") || ends_in_a_type(code, maker.trim_end());
            match by_types(words::identifiers(maker), owners) {
                Verdict::Other if !is_made => Verdict::Unknown,
                made => made,
            }
        }
        None if tail.starts_with([':', ' ']) && !tail.starts_with("::") => {
            let written = tail.trim_start_matches([':', ' ', '&', '*', '"']).trim_start_matches("mut ");
            let is_type = tail.starts_with(':') || written.starts_with(char::is_uppercase);
            by_types(
                words::identifiers(written.split([',', ')', '=', ';', '{']).next().unwrap_or("")).filter(|_| is_type),
                owners,
            )
        }
        None => Verdict::Unknown,
    };
    if typed_before == Verdict::Unknown { typed_after } else { typed_before }
}

/// Whether `receiver`, the text before the member at `at`, is of one of the types in `owners`.
pub fn judge(code: &Code, at: usize, receiver: &str, owners: &[String]) -> Verdict {
    let holder = code.definition_at(at);
    let named = callee(receiver).unwrap_or(receiver);
    let word = last_word(named);
    if code.rules().is_own_object(word) {
        let around = holder.map(|id| &code.definitions[id]).map(|d| d.owner().unwrap_or(d.name()));
        return around.map_or(Verdict::Unknown, |owner| {
            if owners.iter().any(|ours| ours == owner) { Verdict::Ours } else { Verdict::Other }
        });
    }
    if owners.iter().any(|ours| ours == word) {
        return Verdict::Ours;
    }
    if ends_in_a_type(code, named) || receiver.ends_with(['"', '\'', '`']) {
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
            places.map(|span| declared(code, span, owners)).filter(|verdict| *verdict != Verdict::Unknown);
        let first = verdicts.next()?;
        Some(if verdicts.all(|verdict| verdict == first) { first } else { Verdict::Unknown })
    };
    let mut scopes = scopes.chain(std::iter::once(0..code.text.len())).filter(|_| !receiver.ends_with(')'));
    scopes.find_map(in_scope).unwrap_or(Verdict::Unknown)
}
