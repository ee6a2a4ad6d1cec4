//! Keeps the doc comment, decorators, attributes and `export` that a reply left out.

use crate::splice::replace::replace;
use crate::splice::splicer::Splicer;
use crate::splice::{Effect, Refusal};
use crate::syntax::{Code, Decoration, DecorationKind, Definition, DefinitionId, Span, lines};
use crate::words;

/// What makes two decorations the same one: `@app.route("/a")` is `@app.route("/b")`, and any comment is any other.
fn identity<'a>(code: &'a Code, decoration: &Decoration) -> &'a str {
    match decoration.kind {
        DecorationKind::Comment => "",
        _ => code.slice(&decoration.span).split('(').next().unwrap_or("").trim().trim_end_matches(']'),
    }
}

/// For each of the old decorations, where the new definition has it.
fn positions(file: &Code, before: &Definition, code: &Code, after: &Definition) -> Vec<Option<usize>> {
    let mut unclaimed: Vec<&Decoration> = after.decorations.iter().collect();
    let claim = |old: &Decoration| {
        let at = unclaimed.iter().position(|new| new.kind == old.kind && identity(code, new) == identity(file, old))?;
        Some(if old.kind == DecorationKind::Comment { unclaimed[at] } else { unclaimed.remove(at) }.span.start)
    };
    before.decorations.iter().map(claim).collect()
}

impl Splicer<'_> {
    /// `code` has the definition `new` in place of the file's definition `old`.
    pub fn restore_decorations(&self, old: DefinitionId, code: Code, new: DefinitionId) -> Result<Code, Refusal> {
        let file = self.file();
        let (before, after) = (&file.definitions[old], &code.definitions[new]);
        let may_go = |span: &Span| self.permits(Effect::Undecorated { id: old, span: span.clone() });
        if let Some(wrapper) = before.wrapper.as_ref().filter(|it| !words::mentions(code.text_of(new), file.slice(it)))
            && !may_go(wrapper)
        {
            return Err(Refusal::Dropped { name: file.slice(wrapper).to_owned() });
        }
        let positions = positions(file, before, &code, after);
        let first_of = |definition: &Definition, kind| {
            definition.decorations.iter().find(|decoration| decoration.kind == kind).map(|first| first.span.clone())
        };
        let first_prefix = first_of(after, DecorationKind::Prefix).map(|span| span.start);
        let mut insertions: Vec<(usize, String)> = Vec::new();
        for (index, lost) in before.decorations.iter().enumerate().filter(|(index, _)| positions[*index].is_none()) {
            // The lines of one comment stay or go together.
            let comment = first_of(before, DecorationKind::Comment).filter(|_| lost.kind == DecorationKind::Comment);
            if may_go(comment.as_ref().unwrap_or(&lost.span)) {
                continue;
            }
            let next_kept = positions[index..].iter().flatten().next().copied();
            let at = match lost.kind {
                DecorationKind::Comment if insertions.len() == index => after.span.start,
                DecorationKind::Prefix => next_kept.unwrap_or(after.core_start()),
                _ => next_kept.or(first_prefix).unwrap_or(after.core_start()),
            };
            insertions.push((at, file.slice(&lost.span).to_owned()));
        }
        insertions.extend(lost_docstring(file, before, &code, after).filter(|_| !before.docstring.iter().any(may_go)));
        if insertions.is_empty() {
            return Ok(code);
        }
        insertions.sort_by_key(|(at, _)| *at);
        let (mut text, mut done) = (String::new(), after.span.start);
        for (at, insertion) in insertions {
            text.extend([&code.text[done..at], &insertion]);
            done = at;
        }
        replace(&code, &(after.span.start..done), &text)
    }

    /// The same for every definition that `code` has in common with the file.
    pub fn restore_all_decorations(&self, mut code: Code) -> Result<Code, Refusal> {
        let file = self.file();
        let mut now = file.counterparts_in(&code);
        let has_any = |it: &Definition| !it.decorations.is_empty() || it.docstring.is_some() || it.wrapper.is_some();
        for old in file.ids().filter(|&id| has_any(&file.definitions[id]) && file.stands_alone(id)) {
            if let Some(new) = now[old].filter(|&new| code.text_of(new) != file.text_of(old)) {
                let length = code.text.len();
                code = self.restore_decorations(old, code, new)?;
                if code.text.len() != length {
                    now = file.counterparts_in(&code);
                }
            }
        }
        Ok(code)
    }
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
