//! Adds a definition to a file, or takes one out, with the blank lines that the file uses.

use super::Refusal;
use super::code::elision;
use super::code::fragment::Fragment;
use super::code::slot::{Hints, Slot, beside_its_group, slots};
use super::replace::{new_fault, replace};
use crate::syntax::indent::{self, Piece};
use crate::syntax::{Code, DefinitionId, Span, contains, lines};

pub fn add(file: &Code, fragment: &Fragment, new: DefinitionId, hints: Hints) -> Result<Code, Refusal> {
    let definition = &fragment.code.definitions[new];
    elision::check("", &Piece::new(&fragment.code, definition.core_start()..definition.with_comments.end))?;
    let mut piece = Piece::definition(&fragment.code, new);
    let mut slots = slots(file, fragment, new, hints);
    if let Some(group) = &definition.group {
        // It has no `const` of its own, so it joins its group in the file or brings that group along.
        match beside_its_group(file, fragment, new)? {
            _ if fragment.original_of(new, file, None).is_some() => return Ok(file.clone()),
            Some(slot) => slots = vec![slot],
            None => piece = Piece::new(&fragment.code, group.clone()),
        }
    }
    let mut refusal = None;
    for slot in slots {
        let code = put(file, slot, definition.kind.is_value(), |base| indent::fit(file, base, &piece))?;
        match new_fault(file, &code) {
            None => return Ok(code),
            Some(fault) => _ = refusal.get_or_insert(fault),
        }
    }
    Err(refusal.unwrap_or(Refusal::Missing))
}

/// `text_at` gives the definition's text for a margin, without the margin on its first line.
pub fn put(file: &Code, slot: Slot, is_value: bool, text_at: impl Fn(&str) -> String) -> Result<Code, Refusal> {
    let line_end = lines::usual_end(&file.text).unwrap_or("\n");
    let margin_of = |id: DefinitionId| lines::indent_at(&file.text, file.definitions[id].span.start);
    let gap = |id: DefinitionId| {
        let is_a_value = |id: &DefinitionId| file.definitions[*id].kind.is_value();
        let own = &file.definitions[id];
        // Values with a comment each are often set apart.
        let is_set_apart = || {
            let before = file.children(own.parent).take_while(|&other| other != id).last().filter(is_a_value);
            let gap =
                before.and_then(|it| file.text.get(file.definitions[it].with_comments.end..own.with_comments.start));
            file.is_in_comment(own.with_comments.start)
                && text_at("").contains('\n')
                && gap.is_some_and(|it| it.matches('\n').count() > 1)
        };
        line_end.repeat(match is_value && is_a_value(&id) {
            true => 1 + usize::from(is_set_apart()),
            false => breaks_between(file, own.parent),
        })
    };
    let comma = |id: DefinitionId| if file.definitions[id].is_list_item { "," } else { "" };
    let (at, text) = match slot {
        Slot::Before(id) => (
            file.definitions[id].with_comments.start,
            format!("{}{}{}{}", text_at(margin_of(id)), comma(id), gap(id), margin_of(id)),
        ),
        Slot::After(id) => {
            let (neighbour, text) =
                (&file.definitions[id], [&gap(id), margin_of(id), &text_at(margin_of(id))].concat());
            // A remark at the end of the neighbour's line comes after its comma.
            let has_remark = neighbour.span.end < neighbour.with_comments.end;
            (neighbour.with_comments.end, if has_remark { text + comma(id) } else { format!("{}{text}", comma(id)) })
        }
        Slot::End if file.text.trim().is_empty() => (0, text_at("") + line_end),
        Slot::End => (file.text.trim_end().len(), line_end.repeat(breaks_between(file, None)) + &text_at("")),
        Slot::Into(id) => {
            let (container, margin) =
                (&file.definitions[id], format!("{}{}", margin_of(id), indent::file_unit(file).unwrap_or("    ")));
            let member = format!("{line_end}{margin}{}", text_at(&margin));
            match container.body.as_ref().filter(|body| file.slice(body).starts_with('{')) {
                Some(body) if file.slice(body).contains('\n') => (body.start + 1, member),
                Some(body) => (body.start + 1, format!("{member}{line_end}{}", margin_of(id))),
                None if container.is_text => {
                    let end = container.body.as_ref().map_or(container.span.end, |body| body.end);
                    (file.text[..end].trim_end().len(), line_end.repeat(breaks_between(file, None)) + &text_at(""))
                }
                None if let Some(body) = container.body.as_ref().filter(|_| container.kind.is_call()) => {
                    (lines::end(&file.text, body.start), member)
                }
                None => (container.with_comments.end, format!("{line_end}{member}")),
            }
        }
    };
    replace(file, &(at..at), &text)
}

/// How many line ends part the definitions under `parent`.
pub fn breaks_between(file: &Code, parent: Option<DefinitionId>) -> usize {
    let members: Vec<_> = file.children(parent).map(|id| &file.definitions[id]).collect();
    let gaps = members.windows(2).filter(|pair| !pair[1].kind.is_value() && !pair[1].kind.is_secondary());
    let mut blank = gaps
        .filter_map(|pair| file.text.get(pair[0].with_comments.end..pair[1].with_comments.start))
        .filter(|gap| gap.trim_start_matches(',').trim().is_empty());
    let usual = if parent.is_none_or(|id| file.definitions[id].is_text) && file.is_offside() { 3 } else { 2 };
    blank.next_back().map_or(usual, |gap| gap.matches('\n').count().max(1))
}

pub fn remove(file: &Code, id: DefinitionId) -> Result<Code, Refusal> {
    let (span, text) = (&file.removable_span(id), &file.text);
    let enclosing_body = file.definitions[id].parent.and_then(|parent| file.definitions[parent].body.as_ref());
    if let Some(filler) = &file.rules().empty_body
        && enclosing_body.is_some_and(|body| contains(span, body))
    {
        return replace(file, span, filler);
    }
    let (start, end) = (text[..span.start].trim_end().len(), lines::trimmed(text, span.end..text.len()).start);
    let is_first =
        start == 0 || file.definitions[id].parent.is_some_and(|parent| file.children(Some(parent)).next() == Some(id));
    let (before, after) = (&text[start..span.start], &text[span.end..end]);
    // The gap that stays is the one that suits what follows: a closing bracket, the file's end, or a sibling.
    let keeps_before = file.slice(span).ends_with(',') && !lines::begins_line(text, span.start)
        || is_first && end < text.len() && lines::indent_at(text, end) == lines::indent_at(text, span.start);
    replace(file, &(start..end), if keeps_before { before } else { after })
}

/// Takes out the lines that `span` fills. The wider of the gaps around them stays.
pub fn remove_lines(file: &Code, span: &Span) -> Result<Code, Refusal> {
    let text = &file.text;
    let rest = text[span.end..lines::end(text, span.end)].trim_start();
    let has_remark = file.is_in_comment(lines::end(text, span.end) - rest.len());
    let last = if has_remark { lines::end(text, span.end) } else { span.end };
    let (start, end) = (text[..span.start].trim_end().len(), lines::trimmed(text, last..text.len()).start);
    let (before, after) = (&text[start..span.start], &text[last..end]);
    let gap = match before.rfind('\n').filter(|_| before.matches('\n').count() > after.matches('\n').count()) {
        _ if start == 0 => String::new(),
        Some(at) if end < text.len() && !text[end..].starts_with([')', '}']) => {
            format!("{}{}", &before[..=at], after.rsplit('\n').next().unwrap_or(""))
        }
        _ if text[..start].ends_with('(') && end < text.len() && !text[end..].starts_with(')') => before.to_owned(),
        _ => after.to_owned(),
    };
    replace(file, &(start..end), &gap)
}
