//! Adds an item to a list parted by commas, or takes one out, in the list's own layout.

use super::{Span, lines};

/// What to delete so that `item` goes, with one of its commas.
pub fn span_to_remove(text: &str, item: &Span) -> Span {
    let (before, after) = (text[..item.start].trim_end(), text[item.end..].trim_start());
    match (before.strip_suffix(','), after.strip_prefix(',').map(str::trim_start)) {
        (_, Some(rest)) if !rest.starts_with([')', ']', '}']) => item.start..text.len() - rest.len(),
        (Some(earlier), _) => earlier.len()..item.end,
        (None, Some(rest)) => before.len()..text.len() - rest.len(),
        (None, None) => item.clone(),
    }
}

/// What to put at the end of `last` so that `item` follows it.
pub fn continuation(text: &str, last: &Span, item: &str) -> String {
    if lines::begins_line(text, last.start) {
        format!(",{}{}{item}", lines::usual_end(text).unwrap_or("\n"), lines::indent_at(text, last.start))
    } else {
        format!(", {item}")
    }
}

/// The items between the first `{` or `[` in `span` and its partner.
pub fn items(text: &str, span: &Span) -> Option<Vec<Span>> {
    let open = span.start + text[span.clone()].find(['{', '['])?;
    let (mut items, mut start, mut depth) = (Vec::new(), open + 1, 0);
    for (at, c) in text[open..span.end].char_indices().map(|(at, c)| (open + at, c)) {
        depth += i32::from("{[(".contains(c)) - i32::from("}])".contains(c));
        if depth == 0 || (depth == 1 && c == ',') {
            items.extend(Some(lines::trimmed(text, start..at)).filter(|item| !item.is_empty()));
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    Some(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_item_goes_without_leaving_a_comma_or_a_gap() {
        for (list, position, left) in [
            ("{ a, b, c }", 0, "{ b, c }"),
            ("{ a, b(1, 2), c }", 1, "{ a, c }"),
            ("[a, b]", 1, "[a]"),
            ("{\n  a,\n  b,\n}", 1, "{\n  a,\n}"),
            ("{\n  a,\n}", 0, "{}"),
        ] {
            let mut text = list.to_owned();
            text.replace_range(span_to_remove(list, &items(list, &(0..list.len())).unwrap()[position]), "");
            assert_eq!(text, left);
        }
    }
}
