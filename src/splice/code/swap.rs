//! Puts the reply's version of one definition in place of the file's.

use super::elision;
use super::fragment::Fragment;
use crate::splice::splicer::Splicer;
use crate::splice::{Refusal, replace};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DecorationKind, Definition, DefinitionId, DefinitionKind, lines};
use crate::words;

impl Splicer<'_> {
    /// `old` is the file's definition, and `code` the file as the splice has changed it so far.
    pub fn swap(&self, code: Code, old: DefinitionId, reply: &Code, version: DefinitionId) -> Result<Code, Refusal> {
        let id = self.file().counterparts_in(&code)[old].ok_or(Refusal::Missing)?;
        let (mut was, new) = (Piece::definition(&code, id), &reply.definitions[version]);
        let mut is = Piece::definition(reply, version);
        // A comment after a body without a closing bracket is outside it, but may be what replaced its end.
        elision::check(was.text(), &Piece::new(reply, new.core_start()..new.with_comments.end))?;
        let names_a_file = |text: &str| {
            let said = text.trim_matches(|c: char| !c.is_alphanumeric());
            !said.contains(' ') && said.contains('.') && !was.text().contains(said)
        };
        let comment = new.decorations.first().filter(|first| first.kind == DecorationKind::Comment);
        if let Some(label) = comment.filter(|comment| names_a_file(reply.slice(&comment.span))) {
            is.span.start = label.span.end;
        }
        // The `#if` that a directive among the decorations belongs to may stand outside the definition.
        let after_directives = |code: &Code, it: &Definition| {
            let mut rows = lines::with_offsets(&code.text[it.span.start..it.name_span.start.max(it.span.start)]);
            let last = rows
                .by_ref()
                .filter(|(_, line)| code.rules().has_directives && line.trim_start().starts_with('#'))
                .last();
            last.map(|(at, line)| lines::trimmed(&code.text, it.span.start + at + line.len()..it.span.end).start)
        };
        if let (Some(start), None) = (after_directives(&code, &code.definitions[id]), after_directives(reply, new)) {
            let own = new.decorations.iter().find(|it| it.kind != DecorationKind::Comment);
            (was, is.span.start) =
                (Piece::new(&code, start..was.span.end), own.map_or(new.core_start(), |it| it.span.start));
        }
        if new.kind.is_value() {
            let value = new.body.as_ref().map_or("", |body| reply.slice(body));
            self.check_items(self.file().definitions[old].body.as_ref(), value)?;
        }
        keep_declaration(&code.definitions[id], &mut was, new, &mut is)?;
        let Some((swapped, span)) = replace::piece(&was, &is)? else { return Ok(code) };
        let is_it = |other: &DefinitionId| {
            let found = &swapped.definitions[*other];
            (span.contains(&found.bare.start) || span.contains(&found.name_span.start))
                && found.path == code.definitions[id].path
                && found.span.end + 1 >= span.end
        };
        let lost = || replace::new_fault(&code, &swapped).unwrap_or(Refusal::Missing);
        let spliced = swapped.ids().find(is_it).ok_or_else(lost)?;
        check_inner_functions(&code, id, &swapped, spliced)?;
        self.restore_decorations(old, swapped, spliced)
    }
}

/// Narrows the pieces so that the file keeps its `const` and `;` where the reply lacks them or they are shared.
fn keep_declaration(was: &Definition, old: &mut Piece, is: &Definition, new: &mut Piece) -> Result<(), Refusal> {
    let are_declarators = [was, is].iter().all(|definition| definition.bare.start == definition.name_span.start);
    let keyword = old.code.text[was.core_start()..was.bare.start].trim();
    let lost_keyword = !keyword.is_empty() && is.core_start() == is.bare.start;
    if are_declarators && (was.group.is_some() != is.group.is_some() || lost_keyword) {
        (*old, *new) = (Piece::new(old.code, was.bare.clone()), Piece::new(new.code, is.bare.clone()));
    } else if is.group.is_some() && !are_declarators {
        return Err(Refusal::Missing);
    } else if was.bare.end < was.span.end && old.text().ends_with(';') && !new.text().ends_with(';') && are_declarators
    {
        old.span.end -= 1;
    }
    Ok(())
}

/// Of several versions, the one in the definition's position among its twins, or else the last that differs.
pub fn pick_version(fragment: &Fragment, file: &Code, id: DefinitionId) -> Option<DefinitionId> {
    let mut versions = fragment.versions_of(file, id);
    let (wanted, own) = (&file.definitions[id], words::tokens(file.text_of(id)));
    let has_same_params = |&version: &DefinitionId| fragment.code.definitions[version].params == wanted.params;
    if file.rules().has_overloads && versions.iter().any(has_same_params) {
        versions.retain(has_same_params);
    }
    let is_twin = |other: &Definition| other.path == wanted.path && other.params == wanted.params;
    let twins: Vec<DefinitionId> = file.ids().filter(|&other| is_twin(&file.definitions[other])).collect();
    let differs = |version: &&DefinitionId| words::tokens(fragment.code.text_of(**version)) != own;
    match twins.iter().position(|&twin| twin == id) {
        Some(position) if twins.len() == versions.len() => Some(versions[position]),
        _ => versions.iter().rfind(differs).or(versions.first()).copied(),
    }
}

/// A function inside a function must not vanish while the new code still calls it.
fn check_inner_functions(file: &Code, id: DefinitionId, code: &Code, spliced: DefinitionId) -> Result<(), Refusal> {
    let body = code.without_comments(&code.definitions[spliced].span);
    let inner =
        file.children(Some(id)).filter(|&inner| !file.stands_alone(inner)).map(|inner| &file.definitions[inner]);
    let mut names = inner.filter(|inner| inner.kind == DefinitionKind::Function).map(Definition::name);
    names
        .find(|name| words::mentions(&body, name) && !code.defines(name) && !words::assigns(&body, name))
        .map_or(Ok(()), |name| Err(Refusal::Dropped { name: name.to_owned() }))
}
