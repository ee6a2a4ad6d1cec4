//! Keeps the doc comment, decorators, attributes and `export` that a reply left out.

use super::splice::replace;
use super::{Refusal, Wish};
use crate::syntax::{Code, Decoration, DecorationKind, Definition, lines};
use crate::words;

const COMMENT_WORDS: &[&str] = &["comment", "doc", "docstring", "documentation", "javadoc", "jsdoc"];
const ATTRIBUTE_WORDS: &[&str] = &["decorator", "annotation"];

/// What makes two leads the same one: `@app.route("/a")` is `@app.route("/b")`, and any comment is any other.
fn identity<'a>(code: &'a Code, lead: &Decoration) -> &'a str {
    match lead.kind {
        DecorationKind::Comment => "",
        _ => code.slice(&lead.span).split('(').next().unwrap_or("").trim().trim_end_matches(']'),
    }
}

fn is_named(code: &Code, lead: &Decoration, wish: &Wish) -> bool {
    if lead.kind == DecorationKind::Comment {
        return removes_comments(wish);
    }
    let name = words::identifiers(identity(code, lead)).last().unwrap_or("").to_lowercase();
    let is_attribute = lead.kind == DecorationKind::Attribute;
    let is_quoted = is_attribute && wish.names(code.slice(&lead.span).trim());
    let is_spoken_of = wish.has_any(&[&name]) || (is_attribute && wish.has_any(ATTRIBUTE_WORDS));
    // "Return a default" and "the property's value" do not speak of `export default` or `@property`.
    is_quoted || (is_spoken_of && wish.may_remove()) || (name == "export" && wish.has_any(&["export", "unexport"]))
}

fn removes_comments(wish: &Wish) -> bool {
    wish.has_any(COMMENT_WORDS) && wish.may_remove()
}

/// `code` has the definition `new` in place of `file`'s definition `old`.
pub fn restore(file: &Code, old: usize, code: Code, new: usize, wish: &Wish) -> Result<(Code, usize), Refusal> {
    let (before, after) = (&file.definitions[old], &code.definitions[new]);
    let mut unclaimed: Vec<&Decoration> = after.decorations.iter().collect();
    let mut claim = |lead: &Decoration| {
        let at = unclaimed
            .iter()
            .position(|other| other.kind == lead.kind && identity(&code, other) == identity(file, lead))?;
        Some(if lead.kind == DecorationKind::Comment { unclaimed[at] } else { unclaimed.remove(at) }.span.start)
    };
    let places: Vec<Option<usize>> = before.decorations.iter().map(&mut claim).collect();
    let first_prefix =
        after.decorations.iter().find(|lead| lead.kind == DecorationKind::Prefix).map(|lead| lead.span.start);
    let mut insertions: Vec<(usize, String)> = Vec::new();
    for (index, lead) in before.decorations.iter().enumerate() {
        if places[index].is_none() && !is_named(file, lead, wish) {
            let next_kept = places[index..].iter().flatten().next().copied();
            let at = match lead.kind {
                DecorationKind::Comment if index == 0 || insertions.len() == index => after.span.start,
                DecorationKind::Prefix => next_kept.unwrap_or(after.core_start()),
                _ => next_kept.or(first_prefix).unwrap_or(after.core_start()),
            };
            insertions.push((at, file.slice(&lead.span).to_owned()));
        }
    }
    insertions.extend(lost_docstring(file, before, &code, after).filter(|_| !removes_comments(wish)));
    if insertions.is_empty() {
        return Ok((code, new));
    }
    insertions.sort_by_key(|(at, _)| *at);
    let (mut text, mut done) = (String::new(), after.span.start);
    for (at, insertion) in insertions {
        text.extend([&code.text[done..at], &insertion]);
        done = at;
    }
    let restored = replace(&code, &(after.span.start..done), &text)?;
    let new = code.counterparts_in(&restored)[new].ok_or(Refusal::Missing)?;
    Ok((restored, new))
}

/// Where the docstring goes back in, and its lines.
fn lost_docstring(file: &Code, before: &Definition, code: &Code, after: &Definition) -> Option<(usize, String)> {
    let docstring = before.docstring.as_ref().filter(|_| after.docstring.is_none())?;
    let body = after.body.as_ref().filter(|body| lines::begins_line(&code.text, body.start))?;
    let line_end = lines::usual_end(file.slice(&before.span)).unwrap_or("\n");
    let following = lines::trimmed(&file.text, docstring.end..before.span.end.max(docstring.end)).start;
    let breaks = file.text[docstring.end..following].matches('\n').count().max(1);
    // Comments that open the body stand before the grammar's block.
    let header_lines = code.without_comments(&(after.core_start()..body.start)).trim_end().lines().count();
    let after_header = lines::with_offsets(&code.text[after.core_start()..]).nth(header_lines);
    let at = after_header.map_or(body.start, |(at, _)| after.core_start() + at);
    let indent = lines::indent_at(&code.text, body.start);
    Some((lines::start(&code.text, at), format!("{indent}{}{}", file.slice(docstring), line_end.repeat(breaks))))
}
